"""Statements in a report that are easy to get wrong."""

import re
from functools import cache

import pytest
from support import ROOT, solution, write_files

import grader

LAUNCHER = (ROOT / "reference/launcher/solution/matmul.cu").read_text()


@cache
def sample(name):
    return grader.grade_submission(ROOT / "submissions" / name, grader.load_rubric("mp1.1"), device="cpu")


@pytest.fixture
def graded(tmp_path):
    return lambda files, rubric: grader.grade_submission(
        write_files(tmp_path, files), grader.load_rubric(rubric), device="cpu"
    )


def test_one_mistake_is_one_finding_with_the_better_hint():
    (found,) = [each for each in sample("transposed").findings if each.code == "transposed-result"]
    assert found.severity == "error" and re.search("row|column", found.hint)


def test_the_lesson_on_coalescing_names_the_most_scattered_line():
    (lesson,) = [each for each in sample("transposed").details.lessons if "sector" in each.answer]
    assert "16 sectors" in lesson.answer


def test_an_unset_sum_keeps_its_name_and_the_picture_shows_the_loads_that_were_written(graded):
    result = graded(solution(edit={"float sum = 0.0f": "float sum"}), "mp1.1")
    assert all(count == 16 for row in result.details.pictures.loads_m for count in row)
    assert result.details.pictures.loads_m
    said = " ".join(f"{each.title} {each.message}" for each in result.findings)
    assert "variable sum" in said and "Sum" not in said


def test_an_input_that_was_cleared_is_not_called_missing(graded):
    cleared = LAUNCHER.replace("    dim3 block(", "    cudaMemset((void*)M, 0, 4 * rows * inner);\n    dim3 block(")
    findings = graded({"matmul.cu": cleared}, "launcher").findings
    assert "M is changed" in [each.title for each in findings]
    assert not any("leads to" in each.message for each in findings)
