"""How points add up."""

from collections.abc import Iterable, Mapping
from decimal import ROUND_HALF_UP, Decimal

from msgspec.structs import replace

from grader.result import Criterion, CriterionStatus, Result, Section


def rounded(points: float) -> float:
    """To a tenth, halves up, as a person would."""
    return float(Decimal(f"{points:.6f}").quantize(Decimal("0.1"), ROUND_HALF_UP))


def status_of(score: float, max_score: float) -> CriterionStatus:
    return "passed" if score >= max_score else "partial" if score > 0 else "failed"


def section_of(id: str, title: str, criteria: Iterable[Criterion]) -> Section:
    members = tuple(criteria)
    return Section(
        id, rounded(sum(c.score for c in members)), rounded(sum(c.max_score for c in members)), members, title
    )


def totalled(result: Result, changed: Mapping[str, Criterion] | None = None) -> Result:
    """The result with some criteria replaced, and its sums and status made to follow from its parts."""
    if not result.sections:
        return result
    changed = changed or {}
    sections = tuple(section_of(s.id, s.title, (changed.get(c.id, c) for c in s.criteria)) for s in result.sections)
    points = sum(section.score for section in sections) + sum(line.points for line in result.adjustments)
    is_open = any(criterion.status == "review" for section in sections for criterion in section.criteria)
    return replace(
        result,
        sections=sections,
        score=rounded(max(points, 0)),
        max_score=rounded(sum(section.max_score for section in sections)),
        status="review" if is_open else "graded",
    )
