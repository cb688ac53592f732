"""Turns what a reviewer decides into changes for the store to save."""

from collections.abc import Sequence
from datetime import datetime

from msgspec.structs import replace

from grader.classroom.overrides import Deduction, EntryKey, NamedAdjustment, Override, mend_names, score_after
from grader.classroom.typed import match_name
from grader.errors import UsageError
from grader.review.scores import TypedScores, read_adjustment, read_points_off
from grader.review.state import Case, ClassState, stamp_of
from grader.review.store import EntryChange


def give_scores(state: ClassState, cases: Sequence[Case], typed: TypedScores, reviewer: str) -> list[EntryChange]:
    """Returns the changes that give each case its criterion's score."""
    return [change_to(case, scored(state, case, typed, reviewer)) for case in cases]


def scored(
    state: ClassState, case: Case, typed: TypedScores, reviewer: str, ticked: Sequence[Deduction] | None = None
) -> Override:
    """Returns the decision for a score. `ticked` takes the place of the case's own deductions.

    Deductions stay if they come to the score, and an earlier comment stays if the score shown stands.
    """
    criterion, new = case.criterion, new_override(case, reviewer)
    old = case.override if case.override and case.is_decided else new
    score, mends = typed.scores[criterion.id], mend_names(state.overrides.of(case.student))
    mend = mends.get(criterion.id, "") if case.is_decided else ""
    deductions = old.deductions if ticked is None else tuple(ticked)
    deductions = deductions if score == score_after(deductions, criterion.max_score) else ()
    comment = typed.comment
    if comment is None:
        comment = old.comment if score == criterion.score or mend else ""
    if old is not new and (score, deductions, comment) == (
        old.points(criterion.max_score),
        old.deductions,
        old.comment,
    ):
        return old
    # A new score does not undo a mend or a choice of version.
    new = replace(old, by=new.by, at=new.at, upload=new.upload, comment=comment, deductions=deductions, mend=mend)
    return replace(new, score=None, out_of=0) if deductions else replace(new, score=score, out_of=criterion.max_score)


def take_back(state: ClassState, cases: Sequence[Case]) -> list[EntryChange]:
    """Returns the changes that remove these decisions, so that the grader's own marks stand. A mend goes whole."""
    whole = {each.mark: each for case in cases for each in (*state.mended_with(case), case)}
    return [change_to(case, None) for case in whole.values() if case.override]


def change_deduction(state: ClassState, criterion: str, typed: str, replaces: Deduction | None) -> EntryChange:
    """Returns the change that adds a deduction, or changes one for everyone who has it. With no text, it goes."""
    if criterion not in state.record.max_scores:
        raise UsageError(f'The rubric has no criterion "{criterion}".')
    existing, max_score = state.overrides.deductions.get(criterion, {}), state.record.max_scores[criterion]
    unused = next(name for number in range(1, len(existing) + 2) if (name := f"d{number}") not in existing)
    key = EntryKey("deductions", criterion, replaces.name if replaces else unused)
    if replaces and not typed.strip():
        return EntryChange(key, stamp_of(replaces), None)
    points, comment = read_points_off(typed, max_score)
    if not comment:
        raise UsageError("After the points, say what they are for, as in: 5 The stores are counted too.")
    return EntryChange(key, stamp_of(replaces), Deduction(key.name, points, max_score, comment))


def adjust(state: ClassState, student: str, typed: str, reviewer: str) -> EntryChange:
    """Returns the change that sets a named bonus or penalty, typed as "-20 Copying: the reason". 0 removes it."""
    points, name, comment = read_adjustment(typed, state.result(student).max_score)
    existing = state.overrides.adjustments_of(student)
    key = EntryKey("adjustments", student, match_name(name, existing) or name)
    if not points and key.name not in existing:
        raise UsageError(f'There is no adjustment "{name}" to remove.')
    entry = replace(existing.get(key.name, NamedAdjustment(0)), points=points, comment=comment, by=reviewer, at=_now())
    return EntryChange(key, state.stamp(key), entry if points else None)


def new_override(case: Case, reviewer: str) -> Override:
    """Returns a decision with no score yet, which records who made it, when, and on which upload."""
    return Override(by=reviewer, at=_now(), upload=case.result.upload_digest)


def change_to(case: Case, override: Override | None) -> EntryChange:
    """Returns the change that puts this decision on the case, provided that nobody has changed the case since."""
    return EntryChange(EntryKey("students", *case.mark), case.stamp, override and override.as_written())


def _now() -> str:
    return datetime.now().astimezone().isoformat(" ", "minutes")
