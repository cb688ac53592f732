"""The Python API, which the package offers under its own name."""

from os import PathLike
from pathlib import Path

from grader.errors import UsageError
from grader.result import Criterion, Finding, Result, Section
from grader.result_file import read_result_as
from grader.rubric.load import load_rubric
from grader.rubric.schema import Rubric

__all__ = ["Criterion", "Finding", "Result", "Rubric", "Section", "grade_submission", "load_rubric", "read_result"]


def grade_submission(
    path: str | PathLike[str], rubric: Rubric, *, device: str = "auto", allow_weak_sandbox: bool = False
) -> Result:
    """Grades one folder or archive, and writes nothing. Overrides and late penalties are `mmgrade grade`'s to apply."""
    from grader import grading, sandbox
    from grader.intake import read_path

    if (missing := sandbox.missing_layers()) and not allow_weak_sandbox:
        raise UsageError(f"this machine lacks {' and '.join(missing)}; pass allow_weak_sandbox=True to go on without")
    return grading.grade(read_path(Path(path), rubric), rubric, grading.choose_device(device)).result


def read_result(path: str | PathLike[str]) -> Result:
    """Reads a result.json of this version or an earlier one."""
    return read_result_as(Path(path), Result)
