"""What there is to review, in which order, and what one decision can cover."""

from collections import defaultdict
from collections.abc import Hashable, Iterable

from msgspec import Struct

from grader.classroom.overrides import meant, unknown
from grader.errors import UsageError
from grader.review.ledger import Case, Ledger


class Item(Struct, frozen=True):
    criterion: str
    students: tuple[str, ...]
    reopened: bool = False  # shown even if it is no longer open


def agenda(ledger: Ledger, criterion: str | None, student: str | None) -> list[Item]:
    """Code comes first, a student at a time, since a fix can change an answer's key. Then a question at a time."""
    ids = list(ledger.course.rubric.max_scores)
    only = criterion and _named(criterion, ids, "criterion")
    if student:
        reopened = _named(student, ledger.course.students, "student")
        return [Item(case.criterion.id, (reopened,), True) for case in ledger.cases([(reopened, only)])]
    groups: dict[Hashable, list[str]] = defaultdict(list)
    order: dict[Hashable, tuple[str, int]] = {}
    for case in ledger.cases((student, only) for student in ledger.course.students):
        if case.criterion.status == "review":
            groups[likeness(case)].append(case.student)
            order[likeness(case)] = (case.criterion.id, ids.index(case.criterion.id) if case.criterion.answer else -1)
    ranked = sorted(groups, key=lambda key: (order[key][1], -len(groups[key])))
    return [Item(order[key][0], tuple(groups[key])) for key in ranked]


def likeness(case: Case) -> Hashable:
    """The same words may be right for one kernel and wrong for another, so the key must be the same too."""
    criterion, answer = case.criterion, case.criterion.answer
    if answer is None or not answer.group or answer.unreadable or criterion.decision:
        return criterion.id, case.student
    return criterion.id, answer.group, answer.key, criterion.score


def _named(typed: str, known: Iterable[str], kind: str) -> str:
    names = list(known)
    name = meant(typed, names)
    if name is None:
        raise UsageError(f"--{kind}: {unknown(kind, typed, names)}")
    return name
