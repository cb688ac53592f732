"""From the automatic result to the final one: the instructor's decisions, then the late penalty. All of it is pure."""

from collections.abc import Iterator, Mapping

from msgspec import Struct
from msgspec.structs import replace

from grader.classroom.overrides import Override
from grader.result import Adjustment, Cost, Criterion, Decision, Finding, Result
from grader.totals import rounded, section_of, status_of, totalled
from grader.wording import sentence

_VERDICTS = ("wrong-answer", "missing-answer")  # these say nothing but that the mark was lost


class Sighting(Struct, frozen=True):
    """An entry typed by hand names no upload, so we remember which one was there when it first appeared."""

    override: Override
    upload: str


def sightings(overrides: Mapping[str, Override], earlier: Mapping[str, Sighting], upload: str) -> dict[str, Sighting]:
    """`upload` is the digest of the last one graded, whose report is what the instructor has seen."""
    return {
        id: earlier[id] if id in earlier and earlier[id].override == override else Sighting(override, upload)
        for id, override in overrides.items()
        if not override.upload
    }


def decided(result: Result, overrides: Mapping[str, Override], seen: Mapping[str, Sighting]) -> Result:
    criteria = result.criteria
    present = {id: override for id, override in overrides.items() if id in criteria}
    current = {id: o for id, o in present.items() if (o.upload or seen[id].upload) in (result.upload_digest, "")}
    if not present:
        return result
    changed = {id: _overridden(criteria[id], override, id not in current) for id, override in present.items()}
    penalties = [
        Adjustment("fix", sentence("classroom.fix-penalty"), -override.penalty, override.comment)
        for override in current.values()
        if override.penalty
    ]
    findings = tuple(_reconciled(result.findings, {id: changed[id] for id in current}))
    if all(criterion.score >= criterion.max_score for criterion in (criteria | changed).values()):
        findings = tuple(replace(f, severity="warning") if f.severity == "error" else f for f in findings)
    return totalled(replace(result, findings=findings, adjustments=(*result.adjustments, *penalties)), changed)


def left_to_the_instructor(failed: Result, max_scores: Mapping[str, float]) -> Result:
    """Where the grader cannot cope with an upload, a decision on every criterion still makes a grade."""
    criteria = (Criterion(id, 0, points, "review") for id, points in max_scores.items())
    return totalled(replace(failed, sections=(section_of("decided", sentence("classroom.by-hand"), criteria),)))


def _overridden(criterion: Criterion, override: Override, stale: bool) -> Criterion:
    decision = Decision(
        override.score, criterion.score, override.comment, override.by, override.at, stale, override.fix
    )
    if stale:
        reason = f"{sentence('classroom.stale', score=override.score)} {criterion.reason}".strip()
        return replace(criterion, status="review", reason=reason, decision=decision)
    status = status_of(override.score, criterion.max_score)
    return replace(criterion, score=override.score, status=status, decision=decision)


def _reconciled(findings: tuple[Finding, ...], decided: Mapping[str, Criterion]) -> Iterator[Finding]:
    """Findings claim no more points than the decisions left lost, and one that now costs nothing is no error."""
    claimed = dict.fromkeys(decided, 0.0)
    for cost in (cost for finding in findings for cost in finding.costs if cost.criterion in decided):
        claimed[cost.criterion] += cost.points
    lost = {id: criterion.max_score - criterion.score for id, criterion in decided.items()}

    def reduced(cost: Cost) -> Cost:
        id = cost.criterion
        if id not in decided or not cost.points:
            return cost
        # Shares of what is left, so that rounding never makes the parts exceed the whole.
        points = min(cost.points, rounded(lost[id] * cost.points / max(claimed[id], cost.points)))
        claimed[id] -= cost.points
        lost[id] -= points
        return Cost(id, points)

    for finding in findings:
        costs = tuple(cost for cost in map(reduced, finding.costs) if cost.points > 0)
        if costs or not any(cost.criterion in decided for cost in finding.costs):
            yield replace(finding, costs=costs or finding.costs)
        elif finding.code not in _VERDICTS:
            yield replace(finding, costs=(), severity="warning")
