"""The part of a result that the class page and grades.csv need, so that whole results need not be kept in memory."""

from msgspec import Struct

from grader.reports.phrases import clipped, cost_of, criterion_titles, title_of, worst_first
from grader.reports.speed import SpeedSummary, speed_summaries
from grader.result import CriterionStatus, Result, Severity

TITLE_CHARACTERS = 120
REASON_CHARACTERS = 300


class CriterionSummary(Struct, frozen=True):
    """One student's score on one criterion."""

    id: str
    title: str
    score: float
    max_score: float
    status: CriterionStatus
    question: str = ""  # what a person must decide, while it is in review
    decided: bool = False  # by the instructor


class FindingSummary(Struct, frozen=True):
    """One finding, without its message or its place."""

    code: str
    title: str
    severity: Severity
    cost: float


class StudentSummary(Struct, frozen=True):
    """One student's row of the class page and of grades.csv."""

    student: str
    name: str
    status: str
    score: float | None
    max_score: float
    marks: tuple[CriterionSummary, ...] = ()
    findings: tuple[FindingSummary, ...] = ()  # worst first
    adjustments: dict[str, float] = {}  # by id, such as "late". With the marks, they add up to the score.
    speeds: tuple[SpeedSummary, ...] = ()


def summarise(result: Result) -> StudentSummary:
    """Returns the summary of a result, with long titles and reasons cut short."""
    titles = criterion_titles(result)
    marks = tuple(
        CriterionSummary(
            id=criterion.id,
            title=titles[criterion.id],
            score=criterion.score,
            max_score=criterion.max_score,
            status=criterion.status,
            question=clipped(criterion.reason, REASON_CHARACTERS) if criterion.status == "review" else "",
            decided=criterion.decision is not None and not criterion.decision.stale,
        )
        for criterion in result.criteria.values()
    )
    findings = tuple(
        FindingSummary(finding.code, clipped(title_of(finding), TITLE_CHARACTERS), finding.severity, cost_of(finding))
        for finding in worst_first(result.findings)
    )
    return StudentSummary(
        student=result.student,
        name=result.student_name,
        status=result.status,
        score=result.score,
        max_score=result.max_score,
        marks=marks,
        findings=findings,
        adjustments=_adjustments(result),
        speeds=tuple(speed_summaries(result)),
    )


def _adjustments(result: Result) -> dict[str, float]:
    """Sums the adjustments by kind. "floor" is what is given back where penalties would take the score below zero."""
    totals: dict[str, float] = {}
    for line in result.adjustments:
        totals[line.id] = totals.get(line.id, 0) + line.points
    below_zero = -round(sum(section.score for section in result.sections) + sum(totals.values()), 2)
    return totals | {"floor": below_zero} if result.score == 0 and below_zero > 0 else totals
