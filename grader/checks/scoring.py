"""Applies the rubric's weights to assessments, and tells each finding what it cost."""

from collections import defaultdict
from collections.abc import Iterable, Mapping

from msgspec.structs import asdict, replace

from grader.checks.marks import Assessment
from grader.result import SEVERITIES, Cost, Criterion, Finding, Item
from grader.rubric.criteria import Weighted
from grader.totals import rounded, status_of
from grader.wording import sentence


def scored(id: str, settings: Weighted, assessment: Assessment) -> tuple[Criterion, list[Finding]]:
    stated: Mapping[str, float] = asdict(items) if (items := getattr(settings, "items", None)) else {}
    weights = [stated.get(mark.id, 1) for mark in assessment.marks]
    shown, findings = [], [_free(remark) for remark in assessment.remarks]
    for mark, weight in zip(assessment.marks, weights, strict=True):
        worth = settings.points * weight / sum(weights)
        lost = worth * (1 - mark.share)
        title = mark.title or sentence(f"criteria.{mark.id}")
        note = mark.causes[0].title if mark.causes else ""
        shown.append(Item(mark.id, title, worth - lost, worth, note))
        for position, cause in enumerate(mark.causes):
            costs = (Cost(id, lost),) if position == 0 else ()
            findings.append(replace(cause, severity="error", costs=costs) if lost else _free(cause))
    score = rounded(sum(item.score for item in shown))
    criterion = Criterion(
        id=id,
        score=score,
        max_score=settings.points,
        status="review" if assessment.doubt else status_of(score, settings.points),
        title=settings.title or id,
        reason=assessment.doubt or assessment.reason,
        items=tuple(replace(item, score=round(item.score, 2), max_score=round(item.max_score, 2)) for item in shown),
    )
    return criterion, findings


def folded(findings: Iterable[Finding]) -> tuple[Finding, ...]:
    """One finding for a mistake that was seen on several inputs or under several criteria. The costliest come first."""
    alike: dict[object, list[Finding]] = defaultdict(list)
    for found in findings:
        alike[found.code, found.title, found.file, found.line].append(found)
    merged = [_merged(group) for group in alike.values()]
    return tuple(sorted(merged, key=lambda f: (SEVERITIES.index(f.severity), -sum(cost.points for cost in f.costs))))


def _merged(group: list[Finding]) -> Finding:
    totals: dict[str, float] = defaultdict(float)
    for cost in (cost for found in group for cost in found.costs):
        totals[cost.criterion] += cost.points
    worst = min(group, key=lambda found: SEVERITIES.index(found.severity))
    return replace(worst, costs=tuple(Cost(criterion, rounded(points)) for criterion, points in totals.items()))


def _free(found: Finding) -> Finding:
    return replace(found, severity="warning") if found.severity == "error" else found
