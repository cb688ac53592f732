"""Applies the instructor's decisions and the late penalty to an automatic result. Every function here is pure."""

from collections.abc import Iterator, Mapping

from msgspec.structs import replace

from grader.classroom.overrides import Override, Overrides, mended_with
from grader.classroom.stored import OverrideFirstSeen, StudentRecord
from grader.intake import late_adjustment
from grader.result import Adjustment, Cost, Criterion, Decision, Finding, PointsOff, Result
from grader.rubric.late import LatePolicy
from grader.totals import rounded, section_of, status_of, totalled
from grader.wording import sentence

_VERDICT_CODES = ("wrong-answer", "missing-answer")  # these findings say nothing but that the mark was lost


def final_result(
    record: StudentRecord, overrides: Overrides, max_scores: Mapping[str, float], late: LatePolicy | None
) -> Result:
    """Returns the result as the student gets it. After a grader error, that takes a decision on every criterion."""
    student = record.result.student
    if record.result.status == "grader_error" and overrides.of(student).keys() != max_scores.keys():
        return record.result
    result = decided_result(record, overrides.of(student), max_scores)
    penalty = late_adjustment(record.upload, late, result.score or 0, result.max_score)
    lines = [penalty] if penalty else []
    lines += [Adjustment("named", name, a.points, a.comment) for name, a in overrides.adjustments_of(student).items()]
    return totalled(replace(result, adjustments=(*result.adjustments, *lines))) if lines else result


def decided_result(record: StudentRecord, overrides: Mapping[str, Override], max_scores: Mapping[str, float]) -> Result:
    """Returns the result with the decisions applied. One that was made on another upload reopens its criterion."""
    current = current_overrides(record, overrides)
    result = automatic_result(record, overrides)
    if result.status == "grader_error":
        undecided = (Criterion(id, 0, points, "review") for id, points in max_scores.items())
        result = totalled(replace(result, sections=(section_of("decided", sentence("classroom.by-hand"), undecided),)))
    criteria = result.criteria
    changed = {id: _overridden(criteria[id], overrides, id not in current) for id in criteria if id in overrides}
    if not changed:
        return result
    penalties = [
        Adjustment("fix", sentence("classroom.fix-penalty", diff=override.diff), -override.penalty, override.comment)
        for override in current.values()
        if override.penalty
    ]
    findings = tuple(_with_reduced_costs(result.findings, {id: changed[id] for id in changed if id in current}))
    if all(criterion.score >= criterion.max_score for criterion in (criteria | changed).values()):
        findings = tuple(replace(f, severity="warning") if f.severity == "error" else f for f in findings)
    return totalled(replace(result, findings=findings, adjustments=(*result.adjustments, *penalties)), changed)


def automatic_result(record: StudentRecord, overrides: Mapping[str, Override]) -> Result:
    """Returns the grader's own result, for the version of the code that a reviewer chose if there was a choice."""
    return record.versions.get(chosen_version(record, overrides), record.result)


def chosen_version(record: StudentRecord, overrides: Mapping[str, Override]) -> str:
    """Returns the rival copy of the code that a reviewer chose, or an empty string."""
    versions = (override.version for override in current_overrides(record, overrides).values())
    return next((version for version in versions if version in record.versions), "")


def current_overrides(record: StudentRecord, overrides: Mapping[str, Override]) -> dict[str, Override]:
    """Returns the decisions that were made on the upload that the student has now."""
    digest = record.result.upload_digest
    seen = first_seen(overrides, record.first_seen, digest)
    return {id: override for id, override in overrides.items() if (override.upload or seen[id].upload) in (digest, "")}


def first_seen(
    overrides: Mapping[str, Override], earlier: Mapping[str, OverrideFirstSeen], upload_digest: str
) -> dict[str, OverrideFirstSeen]:
    """Returns the upload that each hand-typed entry belongs to. A new or changed one belongs to `upload_digest`."""
    typed = {id: override.as_written() for id, override in overrides.items() if not override.upload}
    return {
        id: earlier[id] if id in earlier and earlier[id].override == entry else OverrideFirstSeen(entry, upload_digest)
        for id, entry in typed.items()
    }


def _overridden(criterion: Criterion, overrides: Mapping[str, Override], stale: bool) -> Criterion:
    override, together = overrides[criterion.id], mended_with(overrides, criterion.id) or [criterion.id]
    score, comment = override.points(criterion.max_score), override.comment_for_student(criterion.max_score)
    deductions = tuple(PointsOff(each.points_off(criterion.max_score), each.comment) for each in override.deductions)
    penalty = sum(overrides[id].penalty for id in together)
    decision = Decision(
        score, criterion.score, comment, override.by, override.at, stale, override.fix, deductions, penalty
    )
    if stale:
        reason = f"{sentence('classroom.stale', score=score)} {criterion.reason}".strip()
        return replace(criterion, status="review", reason=reason, decision=decision)
    return replace(criterion, score=score, status=status_of(score, criterion.max_score), decision=decision)


def _with_reduced_costs(findings: tuple[Finding, ...], decided: Mapping[str, Criterion]) -> Iterator[Finding]:
    """Yields the findings, claiming no more points than the decisions left lost. One that costs nothing is no error."""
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
            # An answer that was not found is only a warning until a person has confirmed the loss.
            is_confirmed = any(cost.criterion in decided for cost in costs) and finding.code in _VERDICT_CODES
            yield replace(finding, costs=costs or finding.costs, severity="error" if is_confirmed else finding.severity)
        elif finding.code not in _VERDICT_CODES:
            yield replace(finding, costs=(), severity="warning")
