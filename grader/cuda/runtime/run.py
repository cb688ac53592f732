"""Runs a program's host code from start to end, and returns the trace."""

import re
import tempfile
from collections.abc import Callable, Collection, Generator, Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import Literal, TypeVar

from msgspec.structs import replace

from grader.cuda import native
from grader.cuda.compiler.artefacts import DeviceSide, HostSide
from grader.cuda.devices.interface import Device
from grader.cuda.runtime.context import CudaContext
from grader.cuda.runtime.errors import CallStack, RunEnded
from grader.cuda.runtime.host.channel import Channel
from grader.cuda.runtime.host.lazy_channel import LazyChannel
from grader.cuda.runtime.host.line_table import StackLines, source_lines
from grader.cuda.runtime.host.process import HostProcess, loader, start_program
from grader.cuda.runtime.host.python_process import guest, require_libraries
from grader.cuda.runtime.limits import RunLimits
from grader.cuda.runtime.request_loop import RequestLoop
from grader.cuda.runtime.state.modules import LoadedModules, python_lines
from grader.cuda.runtime.state.recorder import CallRecorder
from grader.cuda.runtime.state.symbols import HostSymbols
from grader.cuda.runtime.timing import LaunchTimer, nominal_time
from grader.cuda.runtime.trace import Allocation, Call, CallFunction, EarlyAccess, HostJob, HostRun, RunMain
from grader.sandbox import Policy

_Record = TypeVar("_Record", Call, Allocation)
# "lazy" moves large data only if the program looks at it. "none" checks and records every call, and runs no kernel.
Transfers = Literal["real", "lazy", "none"]
# What the C and C++ libraries print before they abort a program.
_WHY_ABORTED = re.compile(
    r"Assertion `(?P<assert>.{0,2000})' failed\.\n|throwing an instance of '(?P<exception>.{0,2000})'\n"
)
Watch = Callable[[Call], None]
OnLoad = Callable[[DeviceSide], None]


class _WatchedRecorder(CallRecorder):
    """Shows each call to a watcher as it records it."""

    def __init__(self, host: HostSide, watch: Watch) -> None:
        super().__init__()
        self._host, self._watch = host, watch
        self._lines: dict[CallStack, StackLines] = {}

    def add(self, call: Call, stack: CallStack) -> None:
        super().add(call, stack)
        if stack not in self._lines:
            self._lines |= _lines_of(self._host, [stack])
        self._watch(_with_lines(call, self._lines[stack]))


def run_host(
    host: HostSide,
    code: DeviceSide,
    device: Device,
    job: HostJob,
    *,
    check_launches: bool = True,
    launch_timer: LaunchTimer = nominal_time,
    watch: Watch | None = None,
    on_load: OnLoad = lambda _: None,
) -> HostRun:
    """Runs the job in the sandbox, with its kernels on `device`.

    Whatever the program does, the result is a HostRun: an exception is our own failure. Without `check_launches`,
    launches that hardware would refuse go to the device too. `launch_timer` gives event timers each launch's time.
    `watch` gets each CUDA call, with its lines, as soon as it has been served. `on_load` gets all of a Python program's
    kernels whenever it has loaded more.
    """
    (run,) = run_in_turn(
        host,
        code,
        device,
        [job],
        check_launches=check_launches,
        launch_timer=launch_timer,
        watch=watch,
        on_load=on_load,
    )
    return run


def run_in_turn(
    host: HostSide,
    code: DeviceSide,
    device: Device,
    jobs: Sequence[HostJob],
    transfers: Transfers = "real",
    *,
    check_launches: bool = True,
    launch_timer: LaunchTimer = nominal_time,
    watch: Watch | None = None,
    on_load: OnLoad = lambda _: None,
) -> Generator[HostRun, None, None]:
    """Makes several calls in one process, and yields the run of each before the next starts.

    It stops early if the process ends, as it does after `main`.
    """
    first, limits = jobs[0], RunLimits.of(jobs)
    if host.python:
        host = replace(host, python=host.python.with_program(replace(host.python.program, prints=code.prints)))
    with ExitStack() as stack:
        if not isinstance(first, RunMain):
            first = RunMain((), Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="mmgrade-"))))
        policy = Policy(first.folder, first.readable, limits.process, first.variables)
        if host.python:
            starter, policy = guest(host.python.program, first.arguments, policy)
        else:
            assert host.library is not None, "only a host side that built can run"
            arguments = ["main", first.program_name, *first.arguments] if first is jobs[0] else ["call"]
            program, library = native.built().loader, host.library.absolute()
            readable = (program.parent, library, *first.readable)
            starter = loader(program, library, arguments, replace(policy, readable=readable))
        with start_program(starter, policy.limits, first.interactive, first.typed) as process:
            channel = (LazyChannel if transfers == "lazy" else Channel)(process, limits.argument_bytes)
            symbols, is_dry = HostSymbols(host, code), transfers == "none"
            modules = (
                LoadedModules(host.python, device, symbols, code.is_debug, is_dry, on_load) if host.python else None
            )
            cuda = CudaContext(symbols, device, channel, limits, check_launches, launch_timer, is_dry)
            if watch:
                cuda.recorder = _WatchedRecorder(host, watch)
            _await_loader(channel, process)
            for number, job in enumerate(jobs, 1):
                loop = RequestLoop(cuda, job, number < len(jobs) and isinstance(job, CallFunction), modules)
                ended = loop.run()
                if not loop.awaits_next:
                    break
                yield _trace(host, cuda, loop, ended, "", modules)
                cuda.start_next_call()
        if host.python:
            require_libraries(ended.ending.detail, policy.folder)
    process.output.add(process.stdout, "".join(text for _, text in cuda.kernel_output).encode(errors="replace"))
    yield _trace(host, cuda, loop, ended, process.output.text, modules)


def _lines_of(host: HostSide, stacks: Collection[CallStack]) -> dict[CallStack, StackLines]:
    if host.python:
        return {stack: python_lines(host.python, stack) for stack in stacks}
    assert host.library
    return source_lines(host.library.absolute(), stacks)


def _await_loader(channel: Channel, process: HostProcess) -> None:
    """Waits for the loader's first request. None of the program has run yet, so a failure here is ours."""
    try:
        channel.next_request()
    except RunEnded as ended:
        process.drain()
        said = process.output.text[-1000:].strip()
        raise OSError(f"The program loader did not start (status {ended.ending.status}). {said}".strip()) from None


def _trace(
    host: HostSide, cuda: CudaContext, loop: RequestLoop, ended: RunEnded, output: str, modules: LoadedModules | None
) -> HostRun:
    """Gathers what the run recorded, with source lines in place of call stacks."""
    calls, blocks, early = cuda.recorder.calls(), cuda.memory.all_blocks, cuda.pending.early_uses.values()
    stacks = {ended.stack, *(stack for _, stack in calls), *(block.stack for block in blocks)}
    stacks.update(stack for use in early for stack in (use.stack, use.work_stack))
    lines = _lines_of(host, stacks)
    ending, last = ended.ending, lines[ended.stack]
    if ending.place is None:
        ending = replace(ending, place=last.place, callers=last.callers, driver_line=last.driver_line)
    if ending.detail == "SIGABRT" and (said := _WHY_ABORTED.search(output)):
        ending = replace(ending, cause=said.lastgroup or "", detail=said[said.lastgroup or 0])
    # Python frees what is left by itself.
    allocations = [(Allocation(b.kind, b.address, b.size, None, b.freed or bool(host.python)), b.stack) for b in blocks]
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
        changed_buffers=loop.changed_buffers,
        modules=modules.program(with_errors=ending.cause == "compile") if modules else None,
    )


def _with_lines(record: _Record, lines: StackLines) -> _Record:
    return replace(record, place=lines.place, callers=lines.callers, by_driver=lines.driver_line is not None)
