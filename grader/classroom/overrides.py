"""The instructor's decisions, as `overrides.yaml` holds them."""

from collections.abc import Sequence

from msgspec import Struct
from msgspec.structs import replace

from grader.totals import rounded
from grader.wording import sentence

FORMAT = 1
EMPTY_FILE = f"""\
# Your decisions. Grading never rewrites this file, and `mmgrade review` adds to it.
# After editing it, run `mmgrade grade` or `mmgrade review` again. An entry under `students` looks like this:
#   ID:
#     q2: {{score: 15, out_of: 20, comment: "Right method, slip in the last step."}}
format: {FORMAT}
students:
"""


class Deduction(Struct, frozen=True, omit_defaults=True):
    """Points and a comment that many students' decisions on one criterion can share."""

    name: str
    points: float = 0
    out_of: float = 0  # the criterion's points when this was written; 0 if that was not recorded
    comment: str = ""

    def points_off(self, max_score: float) -> float:
        """Returns what it costs, now that the criterion is worth `max_score`."""
        return _rescaled(self.points, self.out_of, max_score)


class Override(Struct, frozen=True, omit_defaults=True):
    """A decision on one criterion of one student. It gives either a score or deductions from full marks."""

    score: float | None = None
    out_of: float = 0  # the criterion's points when this was decided; 0 if that was not recorded
    deductions: tuple[Deduction, ...] = ()
    comment: str = ""
    by: str = ""
    at: str = ""
    upload: str = ""  # the digest of the upload that was decided on
    version: str = ""  # which of the upload's rival copies of the code is graded
    penalty: float = 0  # taken off the total, for a fix
    fix: str = ""  # a diff, which the student sees
    note: str = ""  # for staff only

    def points(self, max_score: float) -> float:
        """Returns the score, now that the criterion is worth `max_score`."""
        if self.score is None:
            return score_after(self.deductions, max_score)
        return _rescaled(self.score, self.out_of, max_score)

    def comment_for_student(self, max_score: float) -> str:
        """Returns a line for each deduction, and then the comment."""
        lines = [
            sentence("classroom.deduction", points=deduction.points_off(max_score), comment=deduction.comment)
            for deduction in self.deductions
        ]
        return "\n".join(filter(None, [*lines, self.comment]))

    def as_written(self) -> "Override":
        """Returns only what its own entry says, which stays the same when a deduction is edited."""
        return replace(self, deductions=tuple(Deduction(deduction.name) for deduction in self.deductions))


class Overrides(Struct, frozen=True):
    """The whole file."""

    students: dict[str, dict[str, Override]] = {}  # by student, then by criterion
    deductions: dict[str, dict[str, Deduction]] = {}  # by criterion, then by name

    def of(self, student: str) -> dict[str, Override]:
        """Returns one student's decisions, by criterion."""
        return self.students.get(student, {})

    def with_override(self, student: str, criterion: str, override: Override | None) -> "Overrides":
        """Returns the file with one decision added or replaced, or removed if `override` is None."""
        entries = {id: entry for id, entry in {**self.of(student), criterion: override}.items() if entry}
        return replace(self, students={**self.students, student: entries})

    def with_deduction(self, criterion: str, deduction: Deduction) -> "Overrides":
        """Returns the file with one deduction added or replaced."""
        named = {**self.deductions.get(criterion, {}), deduction.name: deduction}
        return replace(self, deductions={**self.deductions, criterion: named})


def score_after(deductions: Sequence[Deduction], max_score: float) -> float:
    """Returns full marks less the deductions, and never less than 0."""
    return rounded(max(0, max_score - sum(deduction.points_off(max_score) for deduction in deductions)))


def _rescaled(points: float, out_of: float, max_score: float) -> float:
    """Returns the same share of `max_score` as `points` is of `out_of`. With no `out_of`, points stay points."""
    return min(rounded(points * max_score / out_of), max_score) if out_of else points
