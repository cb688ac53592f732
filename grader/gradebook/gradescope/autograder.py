"""Runs on Gradescope: `prepare ROOT` as the image is built, and `grade ROOT` for each submission."""

import sys
import time
from datetime import datetime
from pathlib import Path

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from grader import grading, model_solution, sandbox
from grader.errors import UsageError
from grader.gradebook.gradescope.results import results
from grader.intake import Upload, late_adjustment, read_path
from grader.result import Result
from grader.rubric.schema import Rubric
from grader.totals import totalled


class _GradescopeUser(Struct):
    """One submitter, in submission_metadata.json."""

    email: str | None = None
    sid: str | int | None = None
    name: str | None = None


class _GradescopeMetadata(Struct):
    """The fields of submission_metadata.json that a late policy needs."""

    created_at: datetime | None = None
    users: list[_GradescopeUser] = []


def prepare(root: Path) -> None:
    """Checks that the model solution earns full marks in this image."""
    model_solution.check_model_solution(_rubric(root), "cpu")


def grade(root: Path) -> None:
    """Grades the submission and writes results.json.

    An exception leaves the results that run_autograder wrote first, which have no score.
    """
    started = time.monotonic()
    rubric = _rubric(root)
    if not sandbox.hides_private_files():
        raise UsageError("there is no Landlock here, nor a way to change user, so student code could read the rubric")
    print("The sandbox lacks:", ", ".join(sandbox.missing_layers()) or "nothing")
    submission = read_path(root / "submission", rubric)
    graded = grading.grade(submission, rubric, "cpu")
    full = _with_lateness(graded.result, rubric, root)
    public = grading.grade(submission, rubric, "cpu", "self-check", known=graded.evidence).result
    written = results(full, public, rubric) | {"execution_time": round(time.monotonic() - started)}
    draft = root / "results" / "draft.json"
    draft.write_bytes(msgspec.json.format(msgspec.json.encode(written)))
    draft.replace(draft.with_name("results.json"))


def _rubric(root: Path) -> Rubric:
    """Loads the rubric that was packed into the autograder. One in the student's upload is never read."""
    return msgspec.json.decode((root / "source" / "rubric.json").read_bytes(), type=Rubric)


def _with_lateness(result: Result, rubric: Rubric, root: Path) -> Result:
    if rubric.late is None:
        return result
    path = root / "submission_metadata.json"
    metadata = (
        msgspec.json.decode(path.read_bytes(), type=_GradescopeMetadata) if path.exists() else _GradescopeMetadata()
    )
    # A group has one score, so any member's extension counts.
    ids = tuple(str(id) for user in metadata.users for id in (user.sid, user.email, user.name) if id)
    upload = Upload(result.student, (), submitted_at=metadata.created_at, aliases=ids)
    line = late_adjustment(upload, rubric.late, result.score or 0, result.max_score)
    return totalled(replace(result, adjustments=(*result.adjustments, line))) if line else result


if __name__ == "__main__":
    try:
        {"prepare": prepare, "grade": grade}[sys.argv[1]](Path(sys.argv[2]))
    except UsageError as error:
        sys.exit(f"mmgrade: {error}")
