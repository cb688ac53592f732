"""The example rubric of each other course, with its own solution and starter."""

import pytest
from support import ROOT

import grader

EXAMPLES = sorted(path.parent.name for path in (ROOT / "examples").glob("*/rubric.yaml"))


def upload_of(rubric, files):
    return {f"{rubric.code.folder or 'work'}/{name}": text for name, text in files.items()}


@pytest.mark.parametrize("example", EXAMPLES)
def test_the_solution_earns_everything_and_the_starter_nothing(example, grade, device_kind):
    rubric = grader.load_rubric(ROOT / "examples" / example / "rubric.yaml")
    readme = {"README.md": "Build it with make.\n"}
    solved = grade(rubric, upload_of(rubric, rubric.code.starter | rubric.code.solution) | readme, device_kind)
    code = [criterion for id, criterion in solved.criteria.items() if not id.endswith("speed")]
    assert {criterion.status for criterion in code} == {"passed"}, solved.findings
    assert [found for found in solved.findings if found.severity != "note" and found.code != "slow"] == []
    if device_kind == "cpu":
        untouched = grade(rubric, upload_of(rubric, rubric.code.starter))
        assert untouched.criteria and all(
            criterion.score == 0 for id, criterion in untouched.criteria.items() if id != "cuda_calls"
        )


def test_the_students_own_defines_and_grid_are_used(grade):
    rubric = grader.load_rubric(ROOT / "examples/ucsd-cse260/rubric.yaml")
    files = rubric.code.solution | {"OPTIONS.txt": "-DBLOCKDIM_X=8\n", "Makefile": "all:\n\ttouch ran\n"}
    result = grade(rubric, files)
    assert (result.criteria["demo"].status, result.details.pictures.block) == ("passed", (8, 8, 1))
