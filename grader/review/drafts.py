"""A decision that is still being made in the page. What it would give and what it saves are worked out alike."""

from collections.abc import Sequence
from typing import Annotated, NamedTuple

from msgspec import Meta, Struct
from msgspec.structs import replace

from grader.classroom.overrides import Deduction, Override, score_after
from grader.errors import UsageError
from grader.review.deciding import change_to, scored
from grader.review.scores import UnclearScore, read_scores
from grader.review.showing import is_not_found
from grader.review.state import Case, ClassState
from grader.review.store import EntryChange, check_deductions
from grader.totals import rounded


class ShownCase(NamedTuple):
    """One case of an item, as the page showed it."""

    student: str
    criterion: str
    stamp: str
    score: float  # with no deduction ticked


class Draft(Struct, frozen=True):
    """An item as it was shown, and all that the reviewer has typed and ticked on it."""

    cases: Annotated[list[ShownCase], Meta(min_length=1)]
    suggests: bool = True  # the scores shown may be accepted as they are
    deductions: list[Deduction] = []
    comment: str = ""  # of the decision that was shown
    typed: str = ""
    by: str = ""

    @property
    def ticked(self) -> list[tuple[str, Deduction]]:
        """Each deduction that is ticked, with its criterion."""
        return [(id, each) for id in {shown.criterion for shown in self.cases} for each in self.deductions]

    def stamped(self, changes: Sequence[EntryChange]) -> list[EntryChange]:
        """Returns the changes, to be saved only if the cases are still as they were shown."""
        stamps = {(shown.student, shown.criterion): shown.stamp for shown in self.cases}
        return [replace(change, stamp=stamps.get(change.key[1:], change.stamp)) for change in changes]


class Preview(Struct, frozen=True):
    """What saving a draft would give each student of its item."""

    total: float | None  # None, with a `problem`, if it cannot be saved
    scores: dict[str, float] = {}
    comment: str = ""  # as the student would read it, deductions included
    problem: str = ""


def draft_of(cases: Sequence[Case]) -> Draft:
    """Returns the draft that an item starts with: its decision, or else the grader's suggestion."""
    first = cases[0]
    criteria = [case.criterion for case in cases if case.student == first.student]
    answers = [criterion.answer for criterion in criteria if criterion.answer]
    decided = first.override if first.override and first.is_decided else Override()
    deductions = list(decided.deductions)
    # Words in which no value was read have no suggestion, and one habitual key must not give them zero.
    suggests = (
        first.is_decided
        or not first.is_open
        or any(criterion.score for criterion in criteria)
        or any(answer.value for answer in answers)
        or (len(answers) == len(criteria) and all(map(is_not_found, answers)))
    )
    shown = [ShownCase(*c.mark, c.stamp, c.criterion.max_score if deductions else c.criterion.score) for c in cases]
    return Draft(shown, suggests, deductions, decided.comment)


def changes_for(state: ClassState, draft: Draft) -> list[EntryChange]:
    """Returns the changes that save a draft."""
    return draft.stamped([change_to(case, override) for case, override in _decisions(state, draft)])


def preview_of(state: ClassState, draft: Draft) -> Preview:
    """Returns what saving a draft would give."""
    check_deductions(state, draft.ticked)
    one_student = [shown for shown in draft.cases if shown.student == draft.cases[0].student]
    try:
        decisions = _decisions(state, replace(draft, cases=one_student))
    except UnclearScore as error:
        return Preview(None, problem=str(error))
    scores = {case.criterion.id: override.points(case.criterion.max_score) for case, override in decisions}
    case, override = decisions[0]
    return Preview(rounded(sum(scores.values())), scores, override.comment_for_student(case.criterion.max_score))


def _decisions(state: ClassState, draft: Draft) -> list[tuple[Case, Override]]:
    cases = []
    for shown in draft.cases:
        case = state.case(shown.student, shown.criterion)
        if not 0 <= shown.score <= (max_score := case.criterion.max_score):
            raise UsageError(f"{shown.criterion} is now out of {max_score:g}. Reload the page.")
        score = score_after(draft.deductions, max_score) if draft.deductions else shown.score
        # If another reviewer is overruled, their comment must not stay beside this score.
        override = case.override and replace(case.override, comment=draft.comment)
        cases.append(replace(case, criterion=replace(case.criterion, score=score), override=override))
    typed = read_scores(draft.typed.strip() or "a", list({c.criterion.id: c.criterion for c in cases}.values()))
    if typed.accepts and not (draft.suggests or draft.deductions):
        raise UnclearScore("The grader suggests no score here. Press f, 0, s or a deduction's number.")
    return [(case, scored(state, case, typed, draft.by, draft.deductions)) for case in cases]
