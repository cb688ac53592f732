"""Runs a program's host code from start to end, and returns the trace."""

import tempfile
from contextlib import ExitStack
from pathlib import Path
from typing import TypeVar

from msgspec.structs import replace

from grader.cuda import native
from grader.cuda.compiler.artefacts import DeviceSide, HostSide
from grader.cuda.devices.interface import Device
from grader.cuda.runtime.context import CudaContext
from grader.cuda.runtime.errors import RunEnded
from grader.cuda.runtime.host.channel import Channel
from grader.cuda.runtime.host.line_table import StackLines, source_lines
from grader.cuda.runtime.host.process import start_loader
from grader.cuda.runtime.limits import RunLimits
from grader.cuda.runtime.request_loop import RequestLoop
from grader.cuda.runtime.state.symbols import HostSymbols
from grader.cuda.runtime.timing import LaunchTimer, nominal_time
from grader.cuda.runtime.trace import Allocation, Call, CallFunction, EarlyAccess, HostRun, RunMain
from grader.sandbox import Policy

_Record = TypeVar("_Record", Call, Allocation)


def run_host(
    host: HostSide,
    code: DeviceSide,
    device: Device,
    job: CallFunction | RunMain,
    *,
    check_launches: bool = True,
    launch_timer: LaunchTimer = nominal_time,
    dry_run: bool = False,
) -> HostRun:
    """Runs the job in the sandbox, with its kernels on `device`.

    Whatever the program does, the result is a HostRun: an exception is our own failure. Without `check_launches`,
    launches that hardware would refuse go to the device too. `launch_timer` gives event timers each launch's time.
    A `dry_run` checks and records every call, but runs no kernel and moves no data.
    """
    assert host.library is not None, "only a host side that built can run"
    library, limits = host.library.absolute(), RunLimits.of(job)
    readable: tuple[Path, ...] = (native.built().loader.parent, library)
    with ExitStack() as stack:
        if isinstance(job, RunMain):
            folder, readable, interactive = job.folder, readable + job.readable, job.interactive
            arguments = ["main", job.program_name, *job.arguments]
        else:
            folder, interactive = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="mmgrade-"))), False
            arguments = ["call", *map(str, (len(job.buffers), *map(len, job.buffers), *job.integers))]
        with start_loader(library, arguments, Policy(folder, readable, limits.process), interactive) as process:
            channel = Channel(process, limits.argument_bytes)
            cuda = CudaContext(HostSymbols(host, code), device, channel, limits, check_launches, launch_timer, dry_run)
            loop = RequestLoop(cuda, job)
            ended = loop.run()
    process.output.add(process.stdout, "".join(text for _, text in cuda.kernel_output).encode(errors="replace"))
    return _trace(library, cuda, loop, ended, process.output.text)


def _trace(library: Path, cuda: CudaContext, loop: RequestLoop, ended: RunEnded, output: str) -> HostRun:
    """Gathers what the run recorded, with source lines in place of call stacks."""
    calls, blocks, early = cuda.recorder.calls(), cuda.memory.all_blocks, cuda.pending.early_uses.values()
    stacks = {ended.stack, *(stack for _, stack in calls), *(block.stack for block in blocks)}
    stacks.update(stack for use in early for stack in (use.stack, use.work_stack))
    lines = source_lines(library, stacks)
    ending, last = ended.ending, lines[ended.stack]
    if ending.place is None:
        ending = replace(ending, place=last.place, callers=last.callers, driver_line=last.driver_line)
    allocations = [(Allocation(b.kind, b.address, b.size, None, b.freed), b.stack) for b in blocks]
    early_accesses = []
    for use in early:
        work = lines[use.work_stack].place
        # With no line of its own, the access is our reading of the result, and the work is the place to look.
        early_accesses.append(EarlyAccess(use.address, lines[use.stack].place or work, work, use.by_stream))
    return HostRun(
        ending=ending,
        output=output,
        calls=tuple(_with_lines(call, lines[stack]) for call, stack in calls),
        allocations=tuple(_with_lines(allocation, lines[stack]) for allocation, stack in allocations),
        early_accesses=tuple(early_accesses),
        result=loop.result,
        result_dims=loop.result_dims,
        result_address=loop.result_address,
        buffer_addresses=tuple(loop.buffer_addresses),
    )


def _with_lines(record: _Record, lines: StackLines) -> _Record:
    return replace(record, place=lines.place, callers=lines.callers, by_driver=lines.driver_line is not None)
