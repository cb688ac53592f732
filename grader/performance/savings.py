"""Asks the model how much faster a launch would be with one thing mended, so that advice can be put in order."""

from math import prod

from msgspec.structs import replace

from grader.cuda.compiler.artefacts import KernelResources
from grader.cuda.devices.cpu.profiling.records import AccessCount, BlockProfile
from grader.cuda.devices.interface import Launch
from grader.performance.gpu import WARP, GpuModel
from grader.performance.model import launch_time
from grader.performance.records import AccessSaving, KernelTime


def time_with_savings(
    launch: Launch, block: BlockProfile, resources: KernelResources, gpu: GpuModel, dram_bytes: int
) -> KernelTime:
    """Returns the time of a launch, with what the accesses of its costliest lines and its occupancy add to it."""
    time = launch_time(launch, block, resources, gpu, dram_bytes)
    costly, savings = {line.place for line in time.lines}, []
    for place, space, kind in dict.fromkeys((each.place, each.space, each.kind) for each in block.accesses):
        if place in costly:
            same = {each for each in block.accesses if (each.place, each.space, each.kind) == (place, space, kind)}
            accesses = tuple(_at_no_cost(each) if each in same else each for each in block.accesses)
            mended = launch_time(launch, replace(block, accesses=accesses), resources, gpu, dram_bytes)
            savings.append(AccessSaving(place, space, kind, time.milliseconds - mended.milliseconds))
    roomy = replace(gpu, blocks_per_sm=gpu.warps_per_sm)
    when_full = launch_time(launch, replace(block, shared_bytes=0), resources, roomy, dram_bytes).milliseconds
    lanes_in_use = prod(launch.block) / (prod(launch.block) + -prod(launch.block) % WARP)
    return replace(time, access_savings=tuple(savings), occupancy_saving=time.milliseconds - when_full * lanes_in_use)


def _at_no_cost(access: AccessCount) -> AccessCount:
    """No order of the threads spares a block the first load of each sector."""
    return replace(access, wavefronts=0, cache_lines=0, l2_sectors=access.l2_sectors * (access.kind == "read"))
