"""The part of a result that the class page and grades.csv need, so that whole results need not be kept in memory."""

from collections.abc import Iterator

from msgspec import Struct

from grader.reports.phrases import clipped, cost_of, criterion_titles, for_staff, is_wrong_value, title_of, worst_first
from grader.reports.speed import SpeedSummary, speed_summaries
from grader.result import SEVERITIES, Criterion, CriterionStatus, Result, Severity
from grader.wording import sentence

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
    """One finding without its message or its place, one wrong answer, or one deduction."""

    code: str
    title: str
    severity: Severity
    cost: float
    is_named: bool = False  # the instructor wrote it, as a near miss or a deduction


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
            question=clipped(for_staff(criterion.reason), REASON_CHARACTERS) if criterion.status == "review" else "",
            decided=criterion.decision is not None and not criterion.decision.stale,
        )
        for criterion in result.criteria.values()
    )
    # Only a mark that the grader made final has a finding, so wrong answers are counted from the marks.
    wrong = {id for id, criterion in result.criteria.items() if is_wrong_value(criterion)}
    findings = [
        FindingSummary(each.code, clipped(for_staff(title_of(each)), TITLE_CHARACTERS), each.severity, cost_of(each))
        for each in worst_first(result.findings)
        if not (each.code == "wrong-answer" and any(cost.criterion in wrong for cost in each.costs))
    ]
    findings += [each for id, criterion in result.criteria.items() for each in _mistakes(criterion, titles[id])]
    return StudentSummary(
        student=result.student,
        name=result.student_name,
        status=result.status,
        score=result.score,
        max_score=result.max_score,
        marks=marks,
        findings=tuple(sorted(findings, key=lambda each: SEVERITIES.index(each.severity))),
        adjustments=_adjustments(result),
        speeds=tuple(speed_summaries(result)),
    )


def _mistakes(criterion: Criterion, title: str) -> Iterator[FindingSummary]:
    """Yields a written answer's wrong value, whether or not it went through review, and each deduction."""
    answer, decision, is_open = criterion.answer, criterion.decision, criterion.status == "review"
    if answer and is_wrong_value(criterion):
        lost = (criterion.max_score - criterion.score) / max(len(answer.near_misses), 1)
        for said in map(for_staff, answer.near_misses) if answer.near_misses else [answer.value]:
            name = clipped(f"{title}: {said}", REASON_CHARACTERS)
            yield FindingSummary(
                "wrong-answer", name, "warning" if is_open else "error", lost, bool(answer.near_misses)
            )
    for each in decision.deductions if decision and not is_open else ():
        name = sentence("report.deduction-on-class-page", title=title, points=each.points, comment=each.comment)
        yield FindingSummary("deduction", clipped(name, REASON_CHARACTERS), "error", each.points, True)


def _adjustments(result: Result) -> dict[str, float]:
    """Sums the adjustments by kind. "floor" is what is given back where penalties would take the score below zero."""
    totals: dict[str, float] = {}
    for line in result.adjustments:
        totals[line.id] = totals.get(line.id, 0) + line.points
    below_zero = -round(sum(section.score for section in result.sections) + sum(totals.values()), 2)
    return totals | {"floor": below_zero} if result.score == 0 and below_zero > 0 else totals
