"""Turns what a reviewer decides into changes for the store to save."""

from collections.abc import Sequence
from datetime import datetime

from msgspec.structs import replace

from grader.classroom.overrides import Deduction, Override
from grader.review.scores import TypedScores
from grader.review.state import Case
from grader.review.store import OverrideChange


def give_scores(cases: Sequence[Case], typed: TypedScores, reviewer: str) -> list[OverrideChange]:
    """Returns the changes that give each case its criterion's score."""
    return [change_to(case, _scored(case, typed.scores[case.criterion.id], typed.comment, reviewer)) for case in cases]


def give_deductions(cases: Sequence[Case], deductions: Sequence[Deduction], reviewer: str) -> list[OverrideChange]:
    """Returns the changes that give each case full marks less these deductions."""
    return [change_to(case, replace(_amended(case, reviewer), deductions=tuple(deductions))) for case in cases]


def take_back(cases: Sequence[Case]) -> list[OverrideChange]:
    """Returns the changes that remove these decisions, so that the grader's own marks stand again."""
    return [change_to(case, None) for case in cases if case.override]


def new_override(case: Case, reviewer: str) -> Override:
    """Returns a decision with no score yet, which records who made it, when, and on which upload."""
    now = datetime.now().astimezone().isoformat(" ", "minutes")
    return Override(by=reviewer, at=now, upload=case.result.upload_digest)


def change_to(case: Case, override: Override | None) -> OverrideChange:
    """Returns the change that puts this decision on the case, provided that nobody has changed the case since."""
    return OverrideChange(case.student, case.criterion.id, case.stamp, override)


def _scored(case: Case, score: float, comment: str, reviewer: str) -> Override:
    """Returns the decision for a score. If the score stands as it was decided, so do the reasons for it."""
    override = replace(_amended(case, reviewer), comment=comment)
    if case.override and case.is_decided and score == case.criterion.score:
        override = replace(override, comment=comment or case.override.comment, deductions=case.override.deductions)
    return override if override.deductions else replace(override, score=score, out_of=case.criterion.max_score)


def _amended(case: Case, reviewer: str) -> Override:
    """Returns a new decision that keeps any mend or choice of version, since a new score does not undo those."""
    new, old = new_override(case, reviewer), case.override
    if old is None or not case.is_decided:
        return new
    return replace(new, version=old.version, fix=old.fix, penalty=old.penalty, note=old.note)
