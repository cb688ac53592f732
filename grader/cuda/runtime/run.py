"""Runs a host side from start to end, and turns what was seen into a HostRun."""

import tempfile
from contextlib import ExitStack
from pathlib import Path
from typing import TypeVar

from msgspec.structs import replace

from grader.cuda.compiler.artefacts import DeviceSide, HostSide
from grader.cuda.devices.interface import Device
from grader.cuda.native import built
from grader.cuda.runtime.budget import Budget
from grader.cuda.runtime.channel import Channel
from grader.cuda.runtime.context import Context
from grader.cuda.runtime.failures import Ended, Frames
from grader.cuda.runtime.lines import Whence, places_of
from grader.cuda.runtime.process import started
from grader.cuda.runtime.program import Program
from grader.cuda.runtime.session import Session
from grader.cuda.runtime.trace import Allocation, Call, CallFunction, EarlyAccess, HostRun, RunMain
from grader.sandbox import Policy

_Record = TypeVar("_Record", Call, Allocation)
_PROGRAM_NAME = "./matrixmul"


def run_host(
    host: HostSide, code: DeviceSide, device: Device, job: CallFunction | RunMain, *, check_launches: bool = True
) -> HostRun:
    """Whatever the program does, the result is a HostRun. An exception is the grader's own failure.

    Without `check_launches`, launches that hardware would refuse go to the device too.
    """
    assert host.library is not None, "only a host side that built can run"
    library, budget = host.library.absolute(), Budget.of(job)
    readable: tuple[Path, ...] = (built().loader.parent, library)
    with ExitStack() as stack:
        if isinstance(job, RunMain):
            folder, readable, interactive = job.folder, readable + job.readable, job.interactive
            arguments = ["main", _PROGRAM_NAME, *job.arguments]
        else:
            folder, interactive = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="mmgrade-"))), False
            arguments = ["call", *map(str, (len(job.buffers), *map(len, job.buffers), *job.integers))]
        with started(library, arguments, Policy(folder, readable, budget.process), interactive) as process:
            cuda = Context(Program(host, code), device, Channel(process, budget.payload_bytes), budget, check_launches)
            session = Session(cuda, job)
            ended = session.run()
    process.output.add(process.stdout, "".join(text for _, text in cuda.printed).encode(errors="replace"))
    return _with_places(library, cuda, session, ended, process.output.text)


def _with_places(library: Path, cuda: Context, session: Session, ended: Ended, output: str) -> HostRun:
    calls, regions, early = cuda.recorder.calls(), cuda.memory.regions, cuda.pending.early.values()
    stacks: set[Frames] = {ended.frames, *(frames for _, frames in calls)}
    stacks.update(frames for each in early for frames in (each.frames, each.work))
    stacks.update(region.frames for region in regions)
    at = places_of(library, stacks)
    ending = ended.ending
    if ending.place is None:
        ending = replace(ending, place=at[ended.frames].place, callers=at[ended.frames].callers)
        ending = replace(ending, driver_line=at[ended.frames].driver_line)
    return HostRun(
        ending=ending,
        output=output,
        calls=tuple(_placed(call, at[frames]) for call, frames in calls),
        allocations=tuple(
            _placed(Allocation(each.kind, each.address, each.size, None, each.freed), at[each.frames])
            for each in regions
        ),
        early_accesses=tuple(
            # With no line of its own, the access is our reading of the result, and the work is the place to look.
            EarlyAccess(each.address, at[each.frames].place or at[each.work].place, at[each.work].place, each.by_stream)
            for each in early
        ),
        result=session.result,
        result_dims=session.result_dims,
        result_address=session.result_address,
        buffer_addresses=tuple(session.buffer_addresses),
    )


def _placed(record: _Record, at: Whence) -> _Record:
    return replace(record, place=at.place, callers=at.callers, by_driver=at.driver_line is not None)
