"""Judges one graded part: its scores, its findings, and the details that a report shows."""

from msgspec import Struct
from msgspec.structs import replace

from grader.answers import KernelFacts
from grader.checks import details
from grader.checks.advice import advise
from grader.checks.assessment import Findings
from grader.checks.code import assess_code
from grader.checks.criteria.speed import shown_timing
from grader.checks.estimates import shown_estimate
from grader.checks.scoring import score_criterion, without_cost
from grader.experiments.evidence import CodeEvidence, KernelRun
from grader.result import Criterion, Details, Estimate
from grader.rubric.criteria import LEAST_LOSS, Advice
from grader.rubric.schema import GradedPart, criterion_id
from grader.rubric.sizes import shape_range
from grader.totals import rounded


class JudgedPart(Struct, frozen=True):
    """One graded part's share of a result."""

    criteria: tuple[Criterion, ...]
    findings: Findings = ()
    details: Details = Details()
    kernel: KernelFacts | None = None  # for marking the written answers
    estimates: tuple[Estimate, ...] = ()


def judge_part(
    part_id: str, part: GradedPart, evidence: CodeEvidence, advice: Advice, *, review_reason: str, shows_counts: bool
) -> JudgedPart:
    """Scores the evidence on one part. A `review_reason`, such as two rival files, sends all its criteria to review."""
    assessed = assess_code(evidence, part, shows_counts)
    criteria, findings = [], [without_cost(remark) for remark in assessed.remarks]
    for id, settings in part.criteria.by_id().items():
        assessment = assessed.criteria[id]
        if review_reason:
            assessment = replace(assessment, review_reason=review_reason, group="")
        criterion, found = score_criterion(criterion_id(part_id, id), settings, assessment, _least_loss(part))
        criteria.append(criterion)
        findings += found

    own, shown, best = evidence.main.own, details.run_to_show(evidence), assessed.best_launch
    launch_line = next((call.place for call in own.trace.launches), None) if own else None
    time = next((estimate.time for estimate in evidence.estimates if estimate.time), None)
    notes, lessons = advise(shown, launch_line, advice, time) if shown else ((), ())
    if shown and shown.right:  # speed is no concern until the product is right
        findings += notes
    printed = evidence.main_run or own
    return JudgedPart(
        tuple(criteria),
        tuple(replace(found, parts=(part_id,) if part_id else ()) for found in findings),
        Details(
            pictures=details.pictures(evidence, shows_counts),
            timeline=details.timeline(evidence),
            sweep=details.sweep_rows(evidence, best.failed_sizes if best else []),
            lessons=lessons,
            timings=tuple(map(shown_timing, evidence.timings)),
            output=printed.output if printed else "",
            kernel_output=details.kernel_output(evidence),
        ),
        _kernel_facts(best.main) if best else None,
        tuple(shown_estimate(estimate, part_id, shows_counts) for estimate in evidence.estimates),
    )


def part_not_run(part_id: str, part: GradedPart, reason: str, findings: Findings = ()) -> JudgedPart:
    """Returns a part that was never run, with all its criteria sent to review."""
    criteria = tuple(
        Criterion(criterion_id(part_id, id), 0, settings.points, "review", settings.title or id, reason)
        for id, settings in part.criteria.by_id().items()
    )
    return JudgedPart(criteria, findings)


def _least_loss(part: GradedPart) -> float:
    if shape_range(part.code) is None:
        return 0
    share = part.criteria.thread_ids.least_loss if part.criteria.thread_ids else LEAST_LOSS
    return rounded(share * sum(criterion.points for criterion in part.criteria.by_id().values()))


def _kernel_facts(run: KernelRun) -> KernelFacts:
    # A kernel that strays out of bounds is not the one that its author meant to describe, whatever its product.
    is_right = run.right and all(hazard.kind != "out-of-bounds" for hazard in run.hazards)
    return KernelFacts(is_right, details.measured(run), run.shape, run.geometry.block, run.work.counts.shared_bytes)
