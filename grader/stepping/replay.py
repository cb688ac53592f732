"""Makes one launch of a surveyed run again, and records some of its blocks."""

from collections.abc import Collection
from math import prod
from typing import NamedTuple

from msgspec.structs import replace

from grader.cuda.devices.cpu.recording import RecordingCpuDevice
from grader.cuda.devices.interface import Launch
from grader.cuda.devices.timeline import LaunchTimeline
from grader.cuda.ptx import parse_module
from grader.stepping.arrays import ShownArray, shown_arrays
from grader.stepping.survey import Survey

MOST_STEPS = 10_000
MOST_STEPS_IF_ENDLESS = 1_000
_MOST_THREADS = 12_288  # that run in lock step, so that their blocks share their steps
_MOST_TERMS = 64**3  # of the product, in all the blocks that are recorded beside those asked for


class RecordedLaunch(NamedTuple):
    """Some blocks of a launch, step by step."""

    number: int  # among the run's launches
    launch: Launch
    blocks: tuple[int, ...]
    timeline: LaunchTimeline
    arrays: dict[int, ShownArray]  # by address, as the launch found them
    is_optimised: bool  # so that it has no variables


def record_launch(
    run: Survey, debug_ptx: str, number: int, threads: Collection[int], traced: int | None
) -> RecordedLaunch:
    """Records the blocks of these threads, and as many others as are cheap. `traced` has its products listed."""
    launch, fault = run.calls.launches[number], run.calls.reports[number].fault
    size, count = prod(launch.block), prod(launch.grid)
    wanted = sorted({thread // size for thread in threads}) or [0]
    cheap = 0 if fault else min(_MOST_THREADS // size, count * _MOST_TERMS // prod(run.test_input.shape), count)
    blocks = sorted([*wanted, *[block for block in range(cheap) if block not in wanted][: max(cheap - len(wanted), 0)]])
    ptx = debug_ptx if launch.entry in parse_module(debug_ptx).functions else run.calls.ptx
    most_steps = MOST_STEPS_IF_ENDLESS if fault and fault.kind == "never-finishes" else MOST_STEPS
    for chosen in dict.fromkeys((tuple(blocks), tuple(wanted))):
        device = RecordingCpuDevice(run.calls.ptx)
        run.calls.replay_before(number, device)
        some = replace(launch, blocks=chosen if len(chosen) < count else None, trace_thread=traced)
        timeline = device.record(ptx, some, most_steps)
        if timeline.cut_at != "values":
            break
    arrays = shown_arrays(run, number, timeline, device)
    return RecordedLaunch(
        number, launch, chosen, timeline, arrays, is_optimised=bool(timeline.steps) and not timeline.scopes
    )
