"""The records under DIR/.mmgrade/, from which the outputs can be drawn again without the uploads or the rubric.

Later versions must read them. Give a new field a default. For any other change, raise FORMAT and add a migration.
"""

from msgspec import Raw, Struct

from grader.classroom.overrides import NamedAdjustment, Override
from grader.intake import Upload
from grader.records import DeviceKind
from grader.result import Result
from grader.rubric.late import LatePolicy

FORMAT = 2
TOTAL = ""  # the key of the total among a student's scores
Scores = dict[str, float | None]  # by criterion, and TOTAL


class GradingNotes(Struct, frozen=True):
    """What the last grading had to tell the instructor about the class as a whole."""

    unclaimed: tuple[str, ...] = ()  # files of the download that are nobody's
    not_submitted: tuple[str, ...] = ()
    missing_layers: tuple[str, ...] = ()  # of the sandbox
    changes: tuple[str, ...] = ()
    warnings: tuple[str, ...] = ()
    identical: tuple[tuple[str, ...], ...] = ()  # groups of students who handed in the same work


class ClassRecord(Struct, frozen=True, kw_only=True):
    """`class`: the last grading."""

    title: str
    max_scores: dict[str, float]  # by criterion, in the order of the report
    late: LatePolicy | None  # has the keys of `late` in a rubric file
    rubric_files: dict[str, str]  # the rubric in its file format, loaded only to grade an edited copy
    device: DeviceKind
    students: tuple[str, ...]
    notes: GradingNotes
    scores: dict[str, Scores] = {}  # as last told to the instructor, so that an interrupted regrade hides no change
    model_checked: str = ""  # the digest of the experiments under which the model solution earned full marks
    finished: bool = False
    rubric_option: str = ""  # `--rubric` as it was typed, or the default's name
    needed_roster: str = ""  # `--roster` as it was typed, if it decided any student's id or lateness


class OverrideFirstSeen(Struct, frozen=True):
    """An entry typed by hand names no upload, so this records which one was there when it first appeared."""

    override: Override
    upload: str


class SuggestedMend(Struct, frozen=True):
    """An edit that the grader found and graded. It is for staff only, and so it is kept out of the result."""

    diff: str
    sources: dict[str, str]  # the files that it changes, edited
    scores: dict[str, float]  # what the edited code earns, by criterion
    mends_build: bool  # the code did not compile without it
    version: str = ""  # the rival copy that it edits, or "" for the upload as it was read


class StudentRecord(Struct, frozen=True):
    """`marks/ID`: one student's result before any decision or late penalty."""

    result: Result
    upload: Upload  # without its files: when it came, and the student's other names
    first_seen: dict[str, OverrideFirstSeen] = {}
    applied: dict[str, Override] = {}  # the decisions that the student's report and result.json show
    versions: dict[str, Result] = {}  # the result for each rival copy of the code, by its path in the upload
    mends: tuple[SuggestedMend, ...] = ()
    applied_adjustments: dict[str, NamedAdjustment] = {}


class EvidenceRecord(Struct, frozen=True):
    """`evidence/ID`: what running the upload showed. It is only a cache, so it has no migrations."""

    experiments_digest: str
    submission_digest: str
    evidence: dict[str, Raw]  # by rival copy, and "" for the upload as it was read; decoded only if the digests match
