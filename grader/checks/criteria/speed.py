"""The criterion `speed`: the time at the rubric's large sizes. With no GPU, an estimate suggests a score."""

from math import prod
from typing import Any

from msgspec import Struct

from grader.checks.assessment import Assessment, Findings, ItemScore
from grader.checks.findings.phrases import size_words
from grader.experiments.evidence import CodeEvidence, GpuTiming, SizeEstimate
from grader.records import Shape
from grader.result import Timing
from grader.rubric.criteria import Speed, SpeedTier
from grader.rubric.schema import shape_of
from grader.wording import finding, sentence

_SAFE_FACTOR = 2  # an estimate is taken to be no further off than this


class _TimeAtSize(Struct, frozen=True):
    """The milliseconds that one size is scored on."""

    shape: Shape
    student: float
    reference: float
    cublas: float
    estimate: SizeEstimate | None = None  # that they are from; None if they were measured


def assess_speed(evidence: CodeEvidence, speed: Speed, kernel_faults: Findings) -> Assessment:
    """Assesses each large size that has points as one item. Unless all were measured, a person confirms the score."""
    estimates = {estimate.shape: estimate for estimate in evidence.estimates}
    items, times, doubts = [], [], []
    for timing in evidence.timings:
        size = size_words(timing.shape)
        if speed.tiers and not _tiers_at(speed, timing.shape):
            continue
        lacks_cublas = not timing.cublas and any(tier.share_of_cublas for tier in _tiers_at(speed, timing.shape))
        if timing.student and lacks_cublas:
            doubts.append(sentence("speed.no-cublas"))
            timing = GpuTiming(timing.shape, "needs-a-gpu")
        if time := _time_to_score(timing, estimates.get(timing.shape), evidence.spec.m.type):
            times.append(time)
            items.append(_item(time, speed))
            continue
        items.append(ItemScore(size, 0, kernel_faults, size))
        if timing.outcome == "needs-a-gpu":
            doubts.append(f"{sentence('speed.not-estimated', size=size)} {sentence('speed.needs-a-gpu')}")
        elif timing.outcome != "not-timed" or not kernel_faults:
            doubts.append(sentence(f"speed.{timing.outcome}"))
    figures = [sentence("speed.time-at-size", **_facts(time)) for time in times]
    estimated = [time.estimate for time in times if time.estimate]
    if doubts or not estimated:
        return Assessment(tuple(items), reason=" ".join(figures), review_reason=" ".join(doubts[:1]))
    is_clear = all(_is_far_from_an_edge(time, speed) for time in times if time.estimate)
    doubt = sentence("speed.far-from-an-edge" if is_clear else "speed.near-an-edge", gpu=estimated[0].gpu.name)
    return Assessment(tuple(items), review_reason=" ".join([doubt, *figures]), group="estimated" if is_clear else "")


def _time_to_score(timing: GpuTiming, estimate: SizeEstimate | None, element_type: str) -> _TimeAtSize | None:
    if timing.student and timing.reference:
        return _TimeAtSize(timing.shape, timing.student, timing.reference, timing.cublas or 0)
    if timing.outcome in ("needs-a-gpu", "too-slow") and estimate and estimate.time and estimate.reference:
        cublas = estimate.gpu.cublas_milliseconds(prod(timing.shape), element_type)
        return _TimeAtSize(timing.shape, estimate.time.milliseconds, estimate.reference.milliseconds, cublas, estimate)
    return None


def _item(time: _TimeAtSize, speed: Speed) -> ItemScore:
    share, size = _share(time.student, time, speed), size_words(time.shape)
    best_tier = max(_tiers_at(speed, time.shape), key=lambda tier: tier.share, default=None)
    wanted = _limit(best_tier, time) if best_tier else time.reference / speed.share_of_reference
    return ItemScore(size, share, (finding("speed.slow", "error", wanted=wanted, **_facts(time)),) * (share < 1), size)


def _share(milliseconds: float, time: _TimeAtSize, speed: Speed) -> float:
    """Returns the share of a size's points that this time would earn."""
    if not speed.tiers:
        return min(1.0, time.reference / milliseconds / speed.share_of_reference)
    reached = [tier.share for tier in _tiers_at(speed, time.shape) if milliseconds <= _limit(tier, time)]
    return max(reached, default=0)


def _is_far_from_an_edge(time: _TimeAtSize, speed: Speed) -> bool:
    is_rough = bool(time.estimate and time.estimate.time and time.estimate.time.doubts)
    at_best, at_worst = (_share(time.student * factor, time, speed) for factor in (1 / _SAFE_FACTOR, _SAFE_FACTOR))
    return at_best == at_worst and not is_rough


def _tiers_at(speed: Speed, shape: Shape) -> list[SpeedTier]:
    return [tier for tier in speed.tiers if tier.size is None or shape_of(tier.size) == shape]


def _limit(tier: SpeedTier, time: _TimeAtSize) -> float:
    """Returns the most milliseconds that reach a tier."""
    if tier.share_of_cublas:
        return time.cublas / tier.share_of_cublas
    return 2 * prod(time.shape) / tier.gflops / 1e6 if tier.gflops else tier.milliseconds or 0


def _facts(time: _TimeAtSize) -> dict[str, Any]:
    return {"size": size_words(time.shape), "milliseconds": time.student, "is_estimate": time.estimate is not None}


def shown_timing(timing: GpuTiming) -> Timing:
    """Returns a timing as reports show it, in GFLOP/s."""
    rates = [
        round(2 * prod(timing.shape) / milliseconds / 1e6, 1) if milliseconds else None
        for milliseconds in (timing.student, timing.reference, timing.cublas)
    ]
    return Timing(timing.shape, "" if timing.outcome == "timed" else sentence(f"speed.{timing.outcome}"), *rates)
