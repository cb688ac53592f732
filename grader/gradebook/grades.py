"""Reads the grades from a folder that `mmgrade grade` wrote."""

from pathlib import Path

from msgspec import Struct

from grader.errors import UsageError
from grader.result_file import read_result_as


class ExportedGrade(Struct, frozen=True):
    """The fields of a Result that a gradebook needs, so that a large class need not be held whole."""

    student: str
    status: str
    score: float | None
    max_score: float
    assignment: str = ""
    student_name: str = ""
    origin: str = ""
    rubric_digest: str = ""
    self_check: bool = False

    @property
    def system(self) -> str:
        """The course system that the upload came from, or ""."""
        return self.origin.partition(":")[0]

    @property
    def label(self) -> str:
        """What that system called the upload."""
        return self.origin.partition(":")[2]

    @property
    def shown(self) -> str:
        """The student as messages name them: "ID" or "ID (Name)"."""
        return f"{self.student} ({self.student_name})" if self.student_name else self.student

    @property
    def is_final(self) -> bool:
        """Whether there is a score, with no decision still open."""
        return self.status == "graded" and self.score is not None


def read_grades(folder: Path) -> list[ExportedGrade]:
    """Reads every student's result.json under the folder."""
    grades = [_read(path) for path in sorted(folder.glob("*/result.json"))]
    if not grades:
        raise UsageError(f"{folder} holds no results. Name the folder that `mmgrade grade --out` wrote")
    return grades


def stale_result_warnings(folder: Path, grades: list[ExportedGrade]) -> list[str]:
    """Returns a warning for each sign that `grade` would now write other results."""
    warnings = []
    overrides, table = folder / "overrides.yaml", folder / "grades.csv"
    if overrides.exists() and table.exists() and overrides.stat().st_mtime > table.stat().st_mtime:
        warnings.append("overrides.yaml has changed since the last grading. Run `mmgrade grade` again to apply it.")
    if len({grade.rubric_digest for grade in grades} - {""}) > 1:
        warnings.append("These results come from more than one rubric. Run `mmgrade grade` again, to its end.")
    return warnings


def _read(path: Path) -> ExportedGrade:
    grade = read_result_as(path, ExportedGrade)
    if grade.self_check:
        raise UsageError(f"{path} was written by `mmgrade check`, so it is no grade")
    return grade
