"""Works out what there is to review, in which order, and what one decision can cover."""

from collections import defaultdict
from collections.abc import Hashable, Mapping

from msgspec import Struct

from grader.review.showing import has_nothing_to_grade
from grader.review.state import Case, ClassState


class ReviewItem(Struct, frozen=True):
    """What one decision covers: one criterion of a group of students, or several criteria of one student."""

    students: tuple[str, ...]
    criteria: tuple[str, ...]
    is_question: bool = False  # listed under its criterion: a written question, or a group such as estimated speeds


def open_items(
    state: ClassState, criterion: str | None = None, pulled_out: Mapping[tuple[str, str], int] | None = None
) -> list[ReviewItem]:
    """Returns all that is open. A (student, criterion) in `pulled_out` is grouped only with those of the same number.

    Code and odd uploads come first, since a mend can change an answer's key. Then comes a question at a time, with its
    largest group first and what was pulled out last.
    """
    numbers = pulled_out or {}
    groups: dict[Hashable, list[Case]] = defaultdict(list)
    for student in state.record.students:
        if state.result(student).status == "review":
            for id, case in state.cases_of(student).items():
                if case.is_open and criterion in (None, id):
                    groups[cause_of(case), numbers.get((student, id))].append(case)
    position = {id: number for number, id in enumerate(state.record.max_scores)}

    def order(item: ReviewItem) -> tuple[int, int, int]:
        student, id = item.students[0], item.criteria[0]
        return position[id] if item.is_question else -1, numbers.get((student, id), 0), -len(item.students)

    return sorted(map(item_of, groups.values()), key=order)


def student_items(state: ClassState, student: str, criterion: str | None = None) -> list[ReviewItem]:
    """Returns an item for each of a student's criteria, open or not, as for a regrade request."""
    return [item_of([case]) for id, case in state.cases_of(student).items() if criterion in (None, id)]


def item_of(cases: list[Case]) -> ReviewItem:
    """Returns the item that covers these cases."""
    students = tuple(dict.fromkeys(case.student for case in cases))
    criteria = tuple(dict.fromkeys(case.criterion.id for case in cases))
    is_question = len(criteria) == 1 and (cases[0].criterion.answer is not None or len(students) > 1)
    return ReviewItem(students, criteria, is_question)


def cause_of(case: Case) -> Hashable:
    """Returns a value that is equal for open cases that one decision can cover."""
    criterion, answer = case.criterion, case.criterion.answer
    if has_nothing_to_grade(case.result) and not _has_own_answer(case):
        return "upload", case.student
    if answer and answer.group and not answer.unreadable and not criterion.decision:
        # The same words may be right for one kernel and wrong for another, so the key must be the same too.
        return "answer", criterion.id, answer.group, answer.key, criterion.score
    if criterion.group and not criterion.decision:
        return "code", criterion.id, criterion.group, criterion.score
    if answer and answer.unreadable and not (answer.is_manual and answer.words):
        return "files to open", case.student, answer.unreadable
    if answer and (answer.words or answer.is_manual):
        return case.student, criterion.id
    return "reason", case.student, answer is None, criterion.reason


def _has_own_answer(case: Case) -> bool:
    """Returns whether the student answered this question. Stray text, such as a link, stands under every question."""
    answer = case.criterion.answer
    if answer is None or not answer.words:
        return False
    texts = {criterion.answer.words for criterion in case.result.criteria.values() if criterion.answer}
    return bool(answer.value) or len(texts) > 1
