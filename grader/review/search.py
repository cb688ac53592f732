"""Finds the student or the criterion that a reviewer names."""

import re
import unicodedata

from grader.classroom.outputs import with_name
from grader.classroom.typed import match_name, unknown_name_message
from grader.errors import UsageError
from grader.review.state import ClassState

_MOST_NAMESAKES_LISTED = 10


def find_criterion(state: ClassState, typed: str) -> str:
    """Returns the id of the criterion that was typed."""
    ids = list(state.record.max_scores)
    id = match_name(typed, ids)
    if id is None:
        raise UsageError(f"--criterion: {unknown_name_message('criterion', typed, ids)}")
    return id


def find_student(state: ClassState, typed: str) -> str:
    """Returns the id of the one student who has that id or name."""
    if id := match_name(typed, state.record.students):
        return id
    names = {student: state.student_record(student).upload.name for student in state.record.students}
    found = search_students(state, typed, whole_words=True)
    found = [student for student in found if _words(names[student]) == _words(typed)] or found
    if len(found) == 1:
        return found[0]
    if not found:
        raise UsageError(
            f"--student: {unknown_name_message('student', typed, [*names, *filter(None, names.values())])}"
        )
    listed = "; ".join(with_name(student, names[student]) for student in found[:_MOST_NAMESAKES_LISTED])
    raise UsageError(f'--student: "{typed}" fits {len(found)} students, so give the id: {listed}')


def search_students(state: ClassState, typed: str, whole_words: bool = False) -> list[str]:
    """Returns the students whose id or name has every typed word, in any order, letter case and accents aside."""
    wanted = _words(typed)

    def fits(student: str) -> bool:
        upload = state.student_record(student).upload
        words = _words(" ".join((student, upload.name, *upload.aliases)))
        return wanted <= words if whole_words else all(any(part in word for word in words) for part in wanted)

    return [student for student in state.record.students if fits(student)]


def _words(name: str) -> set[str]:
    plain = "".join(letter for letter in unicodedata.normalize("NFKD", name) if not unicodedata.combining(letter))
    return set(re.findall(r"[^\W_]+", plain.casefold()))
