"""The records under DIR/.mmgrade/, from which the outputs can be drawn again without the uploads."""

from msgspec import Raw, Struct

from grader.classroom.decisions import Sighting
from grader.classroom.overrides import Override
from grader.intake import Upload
from grader.records import DeviceKind
from grader.reports import ClassNotes
from grader.result import Result
from grader.rubric.schema import Rubric

Scores = dict[str, float | None]  # by criterion, and TOTAL
TOTAL = ""


class Examined(Struct, frozen=True):
    """evidence/ID: what running the upload showed."""

    experiments: str
    submission: str  # a digest of all of it
    evidence: Raw  # decoded only if both are still the same


class Judged(Struct, frozen=True):
    """marks/ID: the result before any decision or late penalty."""

    result: Result
    upload: Upload  # less its files: when it came, and the student's other names
    sightings: dict[str, Sighting] = {}
    applied: dict[str, Override] = {}  # the decisions that the student's files show


class Course(Struct, frozen=True):
    """class: the last grading."""

    rubric: Rubric
    device: DeviceKind
    students: tuple[str, ...]
    notes: ClassNotes
    scores: dict[str, Scores] = {}  # as last told to the instructor, so that an interrupted regrade hides no change
    model_checked: str = ""  # the experiments under which the model solution earned full marks
    finished: bool = False
