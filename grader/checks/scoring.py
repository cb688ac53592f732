"""Applies the rubric's weights to assessments, and tells each finding what it cost."""

from collections import defaultdict
from collections.abc import Iterable, Mapping

from msgspec.structs import asdict, replace

from grader.checks.assessment import Assessment
from grader.result import SEVERITIES, Cost, Criterion, Finding, Item
from grader.rubric.criteria import Weighted
from grader.totals import rounded, status_of
from grader.wording import sentence


def score_criterion(
    id: str, settings: Weighted, assessment: Assessment, least_loss: float
) -> tuple[Criterion, list[Finding]]:
    """Returns a criterion's score and its findings. The first cause of each item's loss is charged with that loss.

    `least_loss` is the points that a fault at only some sizes costs at least, if its item is worth that much.
    """
    stated: Mapping[str, float] = asdict(weights) if (weights := getattr(settings, "items", None)) else {}
    total_weight = sum(stated.get(item.id, 1) for item in assessment.items)
    items, findings = [], [without_cost(remark) for remark in assessment.remarks]
    for item in assessment.items:
        weight = stated.get(item.id, 1) / total_weight if total_weight else 1 / len(assessment.items)
        worth = settings.points * weight
        lost = max(worth * (1 - item.share), min(worth, least_loss) * item.by_size)
        title, note = item.title or sentence(f"criteria.{item.id}"), item.causes[0].title if item.causes else ""
        items.append(Item(item.id, title, worth - lost, worth, note))
        for position, cause in enumerate(item.causes):
            costs = (Cost(id, lost),) if position == 0 else ()
            findings.append(replace(cause, severity="error", costs=costs) if lost else without_cost(cause))
    score = rounded(sum(item.score for item in items))
    criterion = Criterion(
        id=id,
        score=score,
        max_score=settings.points,
        status="review" if assessment.review_reason else status_of(score, settings.points),
        title=settings.title or id,
        reason=assessment.review_reason or assessment.reason,
        group=assessment.group,
        items=tuple(replace(item, score=round(item.score, 2), max_score=round(item.max_score, 2)) for item in items),
    )
    return criterion, findings


def without_cost(found: Finding) -> Finding:
    """Returns a finding that costs no points. It is then at most a warning."""
    return replace(found, severity="warning") if found.severity == "error" else found


def merge_findings(findings: Iterable[Finding]) -> tuple[Finding, ...]:
    """Returns one finding for each mistake, however many inputs, criteria or parts it showed in, costliest first."""
    alike: dict[object, list[Finding]] = defaultdict(list)
    for found in findings:
        alike[found.code, found.title, found.file, found.line].append(found)
    merged = [_merged(group) for group in alike.values()]
    return tuple(sorted(merged, key=lambda f: (SEVERITIES.index(f.severity), -sum(cost.points for cost in f.costs))))


def _merged(group: list[Finding]) -> Finding:
    totals: dict[str, float] = defaultdict(float)
    for cost in (cost for found in group for cost in found.costs):
        totals[cost.criterion] += cost.points
    return replace(
        min(group, key=lambda found: SEVERITIES.index(found.severity)),
        costs=tuple(Cost(criterion, rounded(points)) for criterion, points in totals.items()),
        parts=tuple(dict.fromkeys(part for found in group for part in found.parts)),
    )
