"""The instructor's decisions, as `overrides.yaml` holds them."""

from collections.abc import Mapping, Sequence
from typing import Any, Literal, NamedTuple

from msgspec import Struct
from msgspec.structs import asdict, replace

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
    mend: str = ""  # the same in all the decisions that came from one edit or choice of version

    @property
    def diff(self) -> str:
        """The reviewer's edit. One that would give the solution away is kept in the note."""
        return self.fix or (self.note if self.note.startswith("--- ") else "")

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
        if not self.deductions:
            return self
        return replace(self, deductions=tuple(Deduction(deduction.name) for deduction in self.deductions))


class NamedAdjustment(Struct, frozen=True, omit_defaults=True):
    """A bonus or a penalty on one student's total."""

    points: float  # negative for a penalty
    comment: str = ""
    by: str = ""
    at: str = ""
    note: str = ""  # for staff only


Entry = Override | Deduction | NamedAdjustment
ENTRY_KINDS: dict[str, type[Entry]] = {"students": Override, "adjustments": NamedAdjustment, "deductions": Deduction}


class EntryKey(NamedTuple):
    """Where an entry stands in the file."""

    section: Literal["students", "adjustments", "deductions"]
    owner: str  # a student, or for a deduction its criterion
    name: str  # a criterion, or the name of an adjustment or a deduction


class Overrides(Struct, frozen=True):
    """The whole file."""

    students: dict[str, dict[str, Override]] = {}  # by student, then by criterion
    adjustments: dict[str, dict[str, NamedAdjustment]] = {}  # by student, then by name
    deductions: dict[str, dict[str, Deduction]] = {}  # by criterion, then by name

    def of(self, student: str) -> dict[str, Override]:
        """Returns one student's decisions, by criterion."""
        return self.students.get(student, {})

    def adjustments_of(self, student: str) -> dict[str, NamedAdjustment]:
        """Returns one student's bonuses and penalties, by name."""
        return self.adjustments.get(student, {})

    def only(self, student: str) -> "Overrides":
        """Returns the entries that are about one student."""
        return Overrides({student: self.of(student)}, {student: self.adjustments_of(student)})

    def entries(self) -> dict[EntryKey, Entry]:
        """Returns every entry, as it is written."""
        sections: dict[Any, dict[str, dict[str, Entry]]] = asdict(self)
        return {
            EntryKey(section, owner, name): entry.as_written() if isinstance(entry, Override) else entry
            for section, owners in sections.items()
            for owner, named in owners.items()
            for name, entry in named.items()
        }


def mend_names(overrides: Mapping[str, Override]) -> dict[str, str]:
    """Returns, by criterion, the name of the edit or choice of version that each of a student's decisions came from."""
    # Decisions that name no mend belong to the one that was saved with them, by the same person and with their comment.
    names = {id: one.mend or (one.at and f"{one.at} {one.by} {one.comment}") for id, one in overrides.items()}
    mends = {names[id] for id, one in overrides.items() if one.mend or one.diff or one.version}
    return {id: name for id, name in names.items() if name and name in mends}


def mended_with(overrides: Mapping[str, Override], criterion: str) -> list[str]:
    """Returns all the criteria that one edit or choice of version decided, if this is one of them."""
    mends = mend_names(overrides)
    return [id for id in mends if mends[id] == mends.get(criterion)]


def score_after(deductions: Sequence[Deduction], max_score: float) -> float:
    """Returns full marks less the deductions, and never less than 0."""
    return rounded(max(0, max_score - sum(deduction.points_off(max_score) for deduction in deductions)))


def _rescaled(points: float, out_of: float, max_score: float) -> float:
    """Returns the same share of `max_score` as `points` is of `out_of`. With no `out_of`, points stay points."""
    return min(rounded(points * max_score / out_of), max_score) if out_of else points
