"""`tiling` and `speed`, and the counts that the written answers are marked against."""

from grader.checks import kernel
from grader.checks.marks import Assessment, Findings, Mark, passed_unless, size_words
from grader.experiments.evidence import CodeEvidence, KernelRun
from grader.result import Measured
from grader.rubric.criteria import Speed, Tiling
from grader.wording import finding, sentence


def measured(trial: KernelRun | None) -> Measured:
    if trial is None or trial.fault:
        return Measured()
    rows, inner, cols = trial.shape
    counts = trial.work.counts
    per_element = round(trial.work.input_loads / (rows * inner + inner * cols), 4)
    return Measured(per_element, counts.busiest_global_loads, counts.busiest_flops)


def assess_tiling(
    trial: KernelRun | None, evidence: CodeEvidence, tiling: Tiling, kernel_faults: Findings, shows_counts: bool
) -> Assessment:
    """Few loads only count as reuse if the kernel still does all the work."""
    if trial is None or not kernel.earns_points(trial):
        return Assessment((Mark("reuse", 0, kernel_faults),))
    rows, inner, cols = trial.shape
    counts, plain_loads = trial.work.counts, 2 * rows * inner * cols
    facts = {
        "size": size_words(trial.shape),
        "loads": counts.global_loads,
        "plain": plain_loads,
        "allowed": int(plain_loads * tiling.max_share_of_loads),
        "shows_counts": shows_counts,
    }
    place = kernel.line_of(trial, "read", evidence)
    causes: Findings = ()
    if not trial.work.loaded_all or not (trial.right or counts.multiplies >= rows * inner * cols):
        causes = (*kernel.why_wrong(trial, evidence), finding("threads.incomplete", "error", place))
    elif counts.global_loads > plain_loads * tiling.max_share_of_loads:
        causes = (finding("threads.no-reuse", "error", place, "", **facts),)
    return Assessment((passed_unless("reuse", causes),), reason="" if causes else sentence("criteria.reused", **facts))


def assess_speed(evidence: CodeEvidence, speed: Speed, kernel_faults: Findings) -> Assessment:
    marks = []
    for timing in evidence.timings:
        size = size_words(timing.shape)
        if timing.student and timing.reference:
            share = min(1.0, timing.student / timing.reference / speed.share_of_reference)
            slow = finding("threads.slow", "error", timing=timing, size=size, wanted=speed.share_of_reference)
            marks.append(Mark(size, share, (slow,) if share < 1 else (), size))
        else:
            marks.append(Mark(size, 0, kernel_faults, size))
    untimed = [timing.note for timing in evidence.timings if not timing.student]
    return Assessment(tuple(marks), doubt=untimed[0] if untimed and not kernel_faults else "")
