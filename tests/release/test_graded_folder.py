"""A folder that the first release graded can still be read, reviewed, exported and regraded."""

import csv
import json
import shutil
import zipfile
from pathlib import Path

import msgspec
import pytest
from small_class import SmallClass

import grader

CLASS = Path(__file__).parent / "class"
RELEASED = {"1": ("100", "graded"), "2": ("72.5", "review"), "3": ("55", "review"), "4": ("93", "graded")}
RELEASED["5"] = ("55", "review")
MEND = r"sed -i s/M.element\\[/M.elements[/"


@pytest.fixture
def course(tmp_path):
    """Only the graded folder: the download and the rubric are elsewhere."""
    course = SmallClass(tmp_path)
    shutil.copytree(CLASS / "grades", course.out)
    return course


def exported(course):
    filled, reports = course.out.parent / "filled.csv", course.out.parent / "reports.zip"
    options = ["--gradebook", CLASS / "gradebook.csv", "--out", filled, "--reports", reports, "--late-policy", "ours"]
    course.command(["export", course.out, *options])
    with filled.open(newline="") as file, zipfile.ZipFile(reports) as bundle:
        return [row[-1] for row in csv.reader(file)][2:], len(bundle.namelist())


def holds(new, old):
    """Whether `new` has all that `old` has. It may have more fields."""
    if isinstance(old, dict):
        return all(holds(new[key], value) for key, value in old.items())
    return len(new) == len(old) and all(map(holds, new, old)) if isinstance(old, list) else new == old


@pytest.mark.parametrize("student", RELEASED)
def test_a_result_is_read_whole(student):
    path = CLASS / "grades" / student / "result.json"
    assert holds(json.loads(msgspec.json.encode(grader.read_result(path))), json.loads(path.read_text()))


def test_it_is_exported_without_the_download(course):
    assert exported(course) == (["100", "", "", "93", "", ""], 2)


def test_it_is_reviewed_to_the_end_without_the_download(course):
    assert "Scores that changed" not in course.review("")
    assert course.scores() == RELEASED
    assert "16 or 32" in course.review("10 Choose one.\n", "--student", "2", "--criterion", "q1")
    assert "answers.png" in course.review("f\nf\nf\n", "--student", "5", "--criterion", "q1")
    for student, criterion in (("5", "q2"), ("5", "q3"), ("3", "q3")):
        course.review("f\n", "--student", student, "--criterion", criterion)
    assert "Still open in the class: 0" in course.review("e\n4 A misspelt field.\n", VISUAL=MEND)
    assert exported(course) == (["100", "82.5", "96", "93", "100", ""], 5), "the late penalty of 2 still applies"
    assert "# Typed by hand." in (course.out / "overrides.yaml").read_text()


def test_a_regrade_keeps_every_decision(course):
    course.uploads, course.rubric = CLASS / "download.zip", CLASS / "course.yaml"
    printed = course.grade("--roster", CLASS / "gradebook.csv")
    assert "No score changed" in printed and "open again" not in printed
    # The answers are in prose, which now waits for a person, with the same scores.
    assert course.scores() == {student: (score, "review") for student, (score, _) in RELEASED.items()}
    assert (course.out / "overrides.yaml").read_bytes() == (CLASS / "grades/overrides.yaml").read_bytes()
    assert [line["points"] for line in course.result("4")["adjustments"]] == [-5]
