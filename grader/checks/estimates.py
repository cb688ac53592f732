"""Puts the estimated times into the words and figures of a result."""

from math import prod

from grader.experiments.evidence import SizeEstimate
from grader.performance.gpu import WARP
from grader.performance.records import KernelTime
from grader.result import Estimate, EstimateParts, LineCost, RooflinePoint
from grader.wording import sentence

_L1_BYTES_A_CYCLE = 128
_SMALLEST_LINE = 0.01  # of the whole time


def shown_estimate(estimate: SizeEstimate, part_id: str, shows_counts: bool) -> Estimate:
    """Returns an estimate as a result holds it. Without `shows_counts` it has only the time and what limits it."""
    shape, time = estimate.shape, estimate.time
    size = shape[0] if len(set(shape)) == 1 else shape
    if time is None:
        note = sentence("speed.unknown", why=sentence(f"speed.unknown-{estimate.unknown}"), place=estimate.place)
        return Estimate(size, estimate.gpu.name, None, None, note, part_id)
    return Estimate(
        size=size,
        gpu=estimate.gpu.name,
        milliseconds=_rounded(time.milliseconds),
        limited_by=sentence(f"speed.{time.limited_by}"),
        note=" ".join(sentence(f"speed.rough-{doubt}") for doubt in time.doubts),
        part=part_id,
        why=_parts(estimate, time) if shows_counts else None,
    )


def _parts(estimate: SizeEstimate, time: KernelTime) -> EstimateParts:
    gpu, flops = estimate.gpu, 2 * prod(estimate.shape)
    gigacycles = gpu.sms * gpu.megahertz / 1000  # of all SMs, in a second
    kernels = {"yours": time, "plain": estimate.plain, "reference": estimate.reference}
    limits = sorted(time.limits.items(), key=lambda limit: -limit[1])
    return EstimateParts(
        meaning=sentence(f"speed.{time.limited_by}-meaning"),
        limits={sentence(f"speed.{limit}"): _rounded(milliseconds) for limit, milliseconds in limits},
        lines=tuple(
            LineCost(line.place, sentence(f"speed.{line.limit}"), _rounded(line.milliseconds))
            for line in time.lines
            if line.milliseconds >= _SMALLEST_LINE * time.milliseconds
        ),
        roofline={
            name: RooflinePoint(_rounded(flops / kernel.loaded_bytes), _rounded(flops / kernel.milliseconds / 1e6))
            for name, kernel in kernels.items()
            if kernel and kernel.loaded_bytes
        },
        peak_gflops=_rounded(2 * WARP * gigacycles / time.multiply_add_cycles),
        dram_gigabytes_per_second=gpu.dram_gigabytes_per_second,
        l1_gigabytes_per_second=_rounded(_L1_BYTES_A_CYCLE * gigacycles),
        registers=time.registers,
        spilled_bytes=time.spilled_bytes,
        occupancy=_rounded(time.resident_warps / gpu.warps_per_sm),
    )


def _rounded(value: float) -> float:
    return float(f"{value:.3g}")
