"""Adds up points."""

from collections.abc import Iterable, Mapping
from decimal import ROUND_HALF_UP, Decimal

from msgspec.structs import replace

from grader.result import Cost, Criterion, CriterionStatus, Finding, Result, Section


def rounded(points: float) -> float:
    """Rounds to a tenth of a point, with halves going up."""
    return float(Decimal(f"{points:.6f}").quantize(Decimal("0.1"), ROUND_HALF_UP))


def status_of(score: float, max_score: float) -> CriterionStatus:
    """Returns the status of a criterion whose score is final."""
    return "passed" if score >= max_score else "partial" if score > 0 else "failed"


def section_of(id: str, title: str, criteria: Iterable[Criterion]) -> Section:
    """Returns a section with these criteria, and their sums."""
    members = tuple(criteria)
    return Section(
        id, rounded(sum(c.score for c in members)), rounded(sum(c.max_score for c in members)), members, title
    )


def totalled(result: Result, changed: Mapping[str, Criterion] | None = None) -> Result:
    """Returns the result with any `changed` criteria replaced, and with its sums and status worked out again."""
    if not result.sections:
        return result
    changed = changed or {}
    sections = tuple(section_of(s.id, s.title, (changed.get(c.id, c) for c in s.criteria)) for s in result.sections)
    points = sum(section.score for section in sections) + sum(line.points for line in result.adjustments)
    is_open = any(criterion.status == "review" for section in sections for criterion in section.criteria)
    return replace(
        result,
        sections=sections,
        findings=_with_exact_costs(result.findings, (c for section in sections for c in section.criteria)),
        score=rounded(max(points, 0)),
        max_score=rounded(sum(section.max_score for section in sections)),
        status="review" if is_open else "graded",
    )


def _with_exact_costs(findings: tuple[Finding, ...], criteria: Iterable[Criterion]) -> tuple[Finding, ...]:
    """Corrects each criterion's largest cost for rounding, so that three thirds of 25 points do not come to 24.9."""
    corrected = list(findings)
    for criterion in criteria:
        costs = [
            (cost, index) for index, f in enumerate(findings) for cost in f.costs if cost.criterion == criterion.id
        ]
        if not costs or criterion.decision:
            continue
        error = round(criterion.max_score - criterion.score - sum(cost.points for cost, _ in costs), 2)
        largest, index = max(costs, key=lambda pair: pair[0].points)
        # Each cost, and the score, was rounded by at most half a tenth. A larger gap has some other cause.
        if error and abs(error) <= 0.05 * (len(costs) + 1) and largest.points + error > 0:
            exact = Cost(criterion.id, round(largest.points + error, 2))
            own = tuple(exact if cost is largest else cost for cost in corrected[index].costs)
            corrected[index] = replace(corrected[index], costs=own)
    return tuple(corrected)
