import pytest
import yaml
from support import write_files

import grader
from grader import grading
from grader.intake import read_path

# Two small inputs and one other size keep each grading short.
FEW_SIZES = {
    "size": 32,
    "other_sizes": [[5, 19, 18]],
    "large_sizes": [],
    "inputs": {"square": {"size": 32}, "ragged": {"size": [18, 7, 21]}},
}


@pytest.fixture
def rubric_of(tmp_path):
    """Loads a rubric with no questions that extends a built-in one with these keys."""

    def load(extends="launcher", *, code=None, solution=None, **keys):
        base = {"format": 1, "name": "declared", "extends": extends, "code": {"inputs": None}, "questions": None}
        code = FEW_SIZES | (code or {}) | ({"solution": "solution"} if solution else {})
        files = {"base.yaml": yaml.safe_dump(base)}
        files["rubric.yaml"] = yaml.safe_dump({"extends": "base.yaml", "code": code, **keys}, sort_keys=False)
        write_files(tmp_path, files | {f"solution/{name}": text for name, text in (solution or {}).items()})
        return grader.load_rubric(tmp_path / "rubric.yaml")

    return load


@pytest.fixture
def grade(tmp_path_factory):
    def grade(rubric, files, device="cpu"):
        """Grades with no search for the line, which changes no score and would take most of these tests' time."""
        submission = read_path(write_files(tmp_path_factory.mktemp("upload"), files), rubric)
        return grading.grade(submission, rubric, device, "edited-copy").result

    return grade
