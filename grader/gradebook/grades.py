"""Reads the grades from a folder that `mmgrade grade` wrote, as they stand now."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from grader.classroom.decision_file import LostChoice
from grader.classroom.folder import GradedFolder
from grader.errors import UsageError
from grader.reports import student_page
from grader.result import Result
from grader.result_file import read_result_as
from grader.review.store import ReviewStore
from grader.totals import totalled
from grader.wording import sentence


class ExportedGrade(Struct, frozen=True):
    """The fields of a Result that a gradebook needs."""

    student: str
    status: str
    score: float | None
    max_score: float
    student_name: str
    origin: str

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


class CurrentGrades(Struct, frozen=True):
    """The class's results, with every decision in them."""

    folder: Path
    results: dict[str, Result]
    changes: tuple[str, ...] = ()  # the scores that had yet to be brought up to date
    unlike_reports: frozenset[str] = frozenset()  # students whose report.html shows another result

    @property
    def grades(self) -> list[ExportedGrade]:
        """What a gradebook needs of each result."""
        fields = ExportedGrade.__struct_fields__
        return [ExportedGrade(*(getattr(result, name) for name in fields)) for result in self.results.values()]

    @property
    def late(self) -> list[str]:
        """The students who have a late penalty."""
        return [
            id for id, r in self.results.items() if any(line.id == "late" and line.points for line in r.adjustments)
        ]

    def without_late_penalties(self) -> "CurrentGrades":
        """Returns the grades as they would be had everyone been on time."""
        on_time = {
            id: totalled(replace(result, adjustments=tuple(line for line in result.adjustments if line.id != "late")))
            for id, result in self.results.items()
            if any(line.id == "late" for line in result.adjustments)
        }
        return replace(self, results=self.results | on_time, unlike_reports=frozenset(on_time))

    def report(self, student: str) -> bytes:
        """Returns a student's report."""
        if student in self.unlike_reports:
            return student_page(self.results[student]).encode()
        return (self.folder / student / "report.html").read_bytes()


@contextmanager
def current_grades(folder: Path, lost: LostChoice | None) -> Iterator[CurrentGrades]:
    """Yields the grades, which nothing changes meanwhile. Raises UsageError if they may be out of date."""
    if GradedFolder(folder).class_file.exists():
        with ReviewStore(folder).held_current(lost) as (state, changes):
            yield CurrentGrades(folder, {id: state.result(id) for id in sorted(state.record.students)}, changes)
    else:
        yield CurrentGrades(folder, _results_alone(folder))


def _results_alone(folder: Path) -> dict[str, Result]:
    """Reads a folder that holds only students' results, such as one gathered by a script."""
    results = {path: read_result_as(path, Result) for path in sorted(folder.glob("*/result.json"))}
    if not results:
        raise UsageError(f"{folder} holds no results. Name the folder that `mmgrade grade --out` wrote")
    if own_check := next((path for path, result in results.items() if result.self_check), None):
        raise UsageError(f"{own_check} was written by `mmgrade check`, so it is no grade")
    if GradedFolder(folder).overrides.exists():
        raise UsageError(sentence("export.no-store", folder=folder))
    if len({result.rubric_digest for result in results.values()} - {""}) > 1:
        raise UsageError("These results come from more than one rubric. Run `mmgrade grade` again, to its end.")
    return {result.student: result for result in results.values()}
