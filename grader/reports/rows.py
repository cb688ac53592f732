"""The little that the class page and grades.csv need of a result, so that a class's results need not be held."""

from msgspec import Struct

from grader.reports.phrases import clipped, cost_of, title_of, worst_first
from grader.result import CriterionStatus, Result, Severity

TITLE_CHARACTERS = 120
REASON_CHARACTERS = 300


class Mark(Struct, frozen=True):
    id: str
    title: str
    score: float
    max_score: float
    status: CriterionStatus
    question: str = ""  # what a person must decide, while it is in review
    decided: bool = False  # by the instructor


class Mention(Struct, frozen=True):
    code: str
    title: str
    severity: Severity
    cost: float


class Row(Struct, frozen=True):
    student: str
    name: str
    status: str
    score: float | None
    max_score: float
    marks: tuple[Mark, ...] = ()
    findings: tuple[Mention, ...] = ()  # worst first
    adjustment: float = 0


def summarise(result: Result) -> Row:
    marks = tuple(
        Mark(
            id=criterion.id,
            title=criterion.title or criterion.id,
            score=criterion.score,
            max_score=criterion.max_score,
            status=criterion.status,
            question=clipped(criterion.reason, REASON_CHARACTERS) if criterion.status == "review" else "",
            decided=criterion.decision is not None and not criterion.decision.stale,
        )
        for criterion in result.criteria.values()
    )
    findings = tuple(
        Mention(finding.code, clipped(title_of(finding), TITLE_CHARACTERS), finding.severity, cost_of(finding))
        for finding in worst_first(result.findings)
    )
    adjustment = sum(line.points for line in result.adjustments)
    return Row(
        result.student, result.student_name, result.status, result.score, result.max_score, marks, findings, adjustment
    )
