"""Finds the student or the criterion that a reviewer names."""

import re
import unicodedata
from enum import IntEnum, auto

from grader.classroom.outputs import with_name
from grader.classroom.typed import match_name, unknown_name_message
from grader.errors import UsageError
from grader.review.state import ClassState

_MOST_NAMESAKES_LISTED = 10


class _Fit(IntEnum):
    """How what was typed fits a student, from best to worst."""

    ID = auto()
    ID_IN_ANY_CASE = auto()
    OTHER_ID = auto()
    NAME = auto()
    WHOLE_WORDS = auto()
    PARTS_OF_WORDS = auto()


def find_criterion(state: ClassState, typed: str) -> str:
    """Returns the id of the criterion that was typed."""
    ids = list(state.record.max_scores)
    id = match_name(typed, ids)
    if id is None:
        raise UsageError(f"--criterion: {unknown_name_message('criterion', typed, ids)}")
    return id


def find_student(state: ClassState, typed: str) -> str:
    """Returns the id of the one student who has that id or name."""
    names = {student: state.student_record(student).upload.name for student in state.record.students}
    fits = {student: fit for student, fit in _fits(state, typed).items() if fit < _Fit.PARTS_OF_WORDS}
    found = [student for student, fit in fits.items() if fit == min(fits.values())]
    if len(found) == 1:
        return found[0]
    if not found:
        raise UsageError(
            f"--student: {unknown_name_message('student', typed, [*names, *filter(None, names.values())])}"
        )
    listed = "; ".join(with_name(student, names[student]) for student in found[:_MOST_NAMESAKES_LISTED])
    raise UsageError(f'--student: "{typed}" fits {len(found)} students, so give the id: {listed}')


def search_students(state: ClassState, typed: str) -> list[str]:
    """Returns the students whose id or name has every typed word, letter case and accents aside, the best first."""
    fits = _fits(state, typed)
    return sorted(fits, key=fits.__getitem__)


def _fits(state: ClassState, typed: str) -> dict[str, _Fit]:
    typed, wanted, fits = typed.strip(), _words(typed), {}
    for student in state.record.students:
        upload = state.student_record(student).upload
        words = _words(" ".join((student, upload.name, *upload.aliases)))
        holds = {
            _Fit.ID: typed == student,
            _Fit.ID_IN_ANY_CASE: typed.casefold() == student.casefold(),
            _Fit.OTHER_ID: typed.casefold() in map(str.casefold, upload.aliases),
            _Fit.NAME: wanted and wanted == _words(upload.name),
            _Fit.WHOLE_WORDS: wanted <= words,
            _Fit.PARTS_OF_WORDS: all(any(part in word for word in words) for part in wanted),
        }
        if fit := next((fit for fit in holds if holds[fit]), None):
            fits[student] = fit
    return fits


def _words(name: str) -> set[str]:
    plain = "".join(letter for letter in unicodedata.normalize("NFKD", name) if not unicodedata.combining(letter))
    return set(re.findall(r"[^\W_]+", plain.casefold()))
