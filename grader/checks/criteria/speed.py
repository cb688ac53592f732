"""The criterion `speed`: the kernel's time on a GPU at the rubric's large sizes."""

from math import prod

from grader.checks.assessment import Assessment, Findings, ItemScore
from grader.checks.findings.phrases import size_words
from grader.experiments.evidence import CodeEvidence, GpuTiming
from grader.result import Timing
from grader.rubric.criteria import Speed
from grader.wording import finding, sentence


def assess_speed(evidence: CodeEvidence, speed: Speed, kernel_faults: Findings) -> Assessment:
    """Assesses each large size as one item. A sound kernel that could not be timed goes to review."""
    timings = [shown_timing(timing) for timing in evidence.timings]
    items = []
    for timing in timings:
        size = size_words(timing.shape)
        if timing.student and timing.reference:
            share = min(1.0, timing.student / timing.reference / speed.share_of_reference)
            slow = finding("threads.slow", "error", timing=timing, size=size, wanted=speed.share_of_reference)
            items.append(ItemScore(size, share, (slow,) if share < 1 else (), size))
        else:
            items.append(ItemScore(size, 0, kernel_faults, size))
    untimed = [timing.note for timing in timings if not timing.student]
    return Assessment(tuple(items), review_reason=untimed[0] if untimed and not kernel_faults else "")


def shown_timing(timing: GpuTiming) -> Timing:
    """Returns a timing as reports show it, in GFLOP/s."""
    rates = [
        round(2 * prod(timing.shape) / milliseconds / 1e6, 1) if milliseconds else None
        for milliseconds in (timing.student, timing.reference, timing.cublas)
    ]
    return Timing(timing.shape, "" if timing.outcome == "timed" else sentence(f"advice.{timing.outcome}"), *rates)
