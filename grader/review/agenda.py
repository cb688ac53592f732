"""Works out what there is to review, in which order, and what one decision can cover."""

from collections import defaultdict
from collections.abc import Hashable, Mapping, Sequence

from msgspec import Struct
from msgspec.structs import replace

from grader.classroom.decisions import automatic_result
from grader.review.showing import has_nothing_to_grade, is_not_found
from grader.review.state import Case, ClassState

Mark = tuple[str, str]  # a student and a criterion


class ReviewItem(Struct, frozen=True):
    """What one decision covers: one criterion of a group of students, or several criteria of one student."""

    students: tuple[str, ...]
    criteria: tuple[str, ...]
    is_question: bool = False  # listed under its criterion: a written question, or a group such as estimated speeds

    def covers(self, mark: Mark) -> bool:
        """Returns whether the mark is one of the item's."""
        return mark[0] in self.students and mark[1] in self.criteria


class Agenda:
    """What is open, in an order that no decision changes, so that going on from an item never skips another.

    Code and odd uploads come first, since a mend can change an answer's key. Then comes a question at a time, with the
    group that the grader made largest first. What is pulled out of a group comes straight after it.
    """

    def __init__(self, state: ClassState, pulled_out: Mapping[Mark, int] | None = None) -> None:
        """A mark in `pulled_out` is grouped only with those of the same number."""
        self._pulled_out = pulled_out or {}
        self._as_graded = _items_as_graded(state)
        self._ranks = {
            (student, id): rank
            for rank, item in enumerate(self._as_graded)
            for student in item.students
            for id in item.criteria
        }
        groups: dict[Hashable, list[Case]] = defaultdict(list)
        for student in state.record.students:
            if state.result(student).status == "review":
                for id, case in state.cases_of(student).items():
                    if case.is_open:
                        groups[cause_of(case), self._place((student, id))].append(case)
        self._groups = sorted(groups.values(), key=lambda cases: self._place(cases[0].mark))

    def items(self, criterion: str | None = None) -> list[ReviewItem]:
        """Returns the open items, or what they hold of one criterion."""
        groups = ([case for case in cases if criterion in (None, case.criterion.id)] for cases in self._groups)
        return [self._item(cases) for cases in groups if cases]

    def item_from(self, items: Sequence[ReviewItem], mark: Mark | None, step: int) -> ReviewItem | None:
        """Returns the item `step` places from the mark's. If that is decided, the next one stands in its place."""
        if not items or mark is None:
            return items[0] if items else None
        at = next((at for at, item in enumerate(items) if item.covers(mark)), None)
        if at is None:
            at = sum(self._place((item.students[0], item.criteria[0])) < self._place(mark) for item in items)
            step = min(step, 0)
        return items[max(at + step, 0) % len(items)]  # after the last comes whatever was skipped

    def _place(self, mark: Mark) -> tuple[int, int]:
        return self._ranks.get(mark, 0), self._pulled_out.get(mark, 0)

    def _item(self, cases: list[Case]) -> ReviewItem:
        item = item_of(cases)
        return replace(item, is_question=item.is_question or self._as_graded[self._ranks[cases[0].mark]].is_question)


def _items_as_graded(state: ClassState) -> list[ReviewItem]:
    """Returns the items that there were before any decision, in order. Each other mark that was decided has one too."""
    groups: dict[Hashable, list[Case]] = defaultdict(list)
    for student in state.record.students:
        overrides = state.overrides.of(student)
        result = automatic_result(state.student_record(student), overrides)
        for criterion in result.criteria.values():
            if criterion.status == "review":
                groups[cause_of(case := Case(result, criterion, None))].append(case)
        for id in overrides:
            if id not in result.criteria or result.criteria[id].status != "review":
                groups[student, id, "final"].append(state.case(student, id))
    position = {id: number for number, id in enumerate(state.record.max_scores)}
    items = map(item_of, groups.values())
    return sorted(items, key=lambda item: (position[item.criteria[0]] if item.is_question else -1, -len(item.students)))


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
        return "answer", criterion.id, answer.group, is_not_found(answer) or answer.key, criterion.score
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
