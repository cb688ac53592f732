"""Starts the program's sandboxed process, moves bytes to and from it, and watches its limits."""

import fcntl
import os
import select
import signal
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, ExitStack, closing, contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

from grader.cuda.runtime.errors import RunEnded, crashed, flooded, timed_out
from grader.cuda.runtime.host.output import ProgramOutput
from grader.cuda.runtime.host.terminal import TerminalInput
from grader.cuda.runtime.trace import Ending
from grader.errors import UsageError
from grader.sandbox import ConfinedProcess, Limit, Limits, Policy, start, usage
from grader.sandbox.process import open_pipe

_WIDE_PIPE_BYTES = 1 << 20
_CHECK_EVERY = 0.05  # seconds of waiting for the program, between checks of its limits
_NEXT_LINE_AFTER = 0.002  # seconds; many lines may have been pasted
_GRACE_CHECKS = 60  # how many such checks an interrupted program gets, to say where it is
_STACK_SIGNAL = signal.SIGSTKFLT  # asks the program for its call stack. Nothing else sends this signal.


class Pipes(NamedTuple):
    """The program's ends of its channel and its standard streams."""

    requests: int
    commands: int
    stdin: int
    stdout: int
    stderr: int


Starter = Callable[[Pipes], AbstractContextManager[ConfinedProcess]]


class HostProcess:
    """A running program. Every wait also reads its output and checks its limits, so it can never block us."""

    def __init__(
        self, child: ConfinedProcess, limits: Limits, requests: int, commands: int, outputs: Sequence[int]
    ) -> None:
        self.output = ProgramOutput(limits.output_bytes)
        self.stdout = outputs[0]
        self.terminal: TerminalInput | None = None
        self._child = child
        self._limits = limits
        self._requests = requests
        self._commands = commands
        self._outputs = set(outputs)
        self._received = bytearray()
        self._until_check = _CHECK_EVERY
        self._idle = 0.0
        self._grace_checks_left = 0

    def receive(self, size: int) -> bytes:
        """Returns the next `size` bytes from the request pipe. Raises `RunEnded` if the program ends first."""
        while len(self._received) < size:
            self._wait(self._requests, select.POLLIN)
            piece = os.read(self._requests, max(1 << 16, min(size, _WIDE_PIPE_BYTES)))
            if not piece:
                raise self._await_ending()
            self._received += piece
        data = bytes(self._received[:size])
        del self._received[:size]
        return data

    def send(self, data: bytes) -> None:
        """Writes to the command pipe. Raises `RunEnded` if the program ends first."""
        rest = memoryview(data)
        while rest:
            try:
                rest = rest[os.write(self._commands, rest) :]
            except BlockingIOError:
                self._wait(self._commands, select.POLLOUT)
            except BrokenPipeError:
                raise self._await_ending() from None

    def interrupt(self) -> None:
        """Signals a program that has passed a limit to report its call stack, and gives it a moment to do so."""
        self._grace_checks_left = _GRACE_CHECKS
        self._child.send_signal(_STACK_SIGNAL)

    def drain(self) -> None:
        """Reads the output that a stopped program left in its pipes."""
        for pipe in self._outputs:
            os.set_blocking(pipe, False)
            with suppress(BlockingIOError):
                self.output.add(pipe, os.read(pipe, 1 << 20))

    def _wait(self, pipe: int, event: int) -> None:
        while not self._poll(pipe, event, self._until_check):
            if self._until_check <= 0:
                self._check_limits(pipe, event)

    def _poll(self, pipe: int, event: int, seconds: float) -> bool:
        """Waits for `event` on `pipe` or for output, which it reads. Returns whether `pipe` is ready."""
        poller = select.poll()
        for output in self._outputs:
            poller.register(output, select.POLLIN)
        poller.register(pipe, event)
        began = time.monotonic()
        ready = {ready for ready, _ in poller.poll(max(seconds, 0) * 1000)}
        self._until_check -= time.monotonic() - began
        for output in ready & self._outputs:
            data = os.read(output, 1 << 16)
            self.output.add(output, data)
            if not self._grace_checks_left:
                self.output.check_size()
            if not data:
                self._outputs.remove(output)
        return pipe in ready

    def _check_limits(self, pipe: int, event: int) -> None:
        """Raises `RunEnded` if the program has passed a limit.

        Idle time is sampled only while we wait for the program. It adds up over the run, so that a CUDA call between
        two sleeps does not reset it.
        """
        self._until_check = _CHECK_EVERY
        if self._grace_checks_left == 1:
            raise self._past_limit("idle")
        if self._grace_checks_left:
            self._grace_checks_left -= 1
            return
        self._child.reset_idle_time()
        if limit := self._child.exceeded_limit():
            raise self._past_limit(limit)
        used = usage.of_processes(self._child.process.pid)
        if not used.is_runnable and not self._poll(pipe, event, 0):  # it may just have begun to wait for us
            self._idle += _CHECK_EVERY
        # Not before it waits, since what is typed ahead may be for the shell.
        if self.terminal and used.has_sleeper and not self._poll(pipe, event, 0) and self.terminal.pass_on():
            self._until_check = _NEXT_LINE_AFTER
        if self._idle >= self._limits.idle_seconds:
            raise self._past_limit("idle")

    def _await_ending(self) -> RunEnded:
        """Waits for a program that has closed the pipe to end, and returns how it did."""
        self._wait(self._child.process.fileno(), select.POLLIN)
        status = self._child.process.wait()
        if limit := self._child.exceeded_limit():
            return self._past_limit(limit)
        return RunEnded(Ending("exited", status)) if status >= 0 else crashed(-status)

    def _past_limit(self, limit: Limit) -> RunEnded:
        if limit == "cpu":
            return timed_out("cpu-time", self._limits.cpu_seconds)
        if limit == "idle":
            return timed_out("idle-time", self._limits.idle_seconds)
        if limit == "output":
            return flooded("files", self._limits.file_bytes)
        return flooded("threads")


def loader(program: Path, library: Path, arguments: Sequence[str], policy: Policy) -> Starter:
    """Returns what starts the loader, `program`, on a library. `arguments` are as native/loader.cpp describes."""
    if os.statvfs(library).f_flag & os.ST_NOEXEC:
        raise UsageError(f"Programs may not run from {library.parent}. Set TMPDIR to a folder where they may.")

    def started(pipes: Pipes) -> AbstractContextManager[ConfinedProcess]:
        return start([program, library, *arguments], policy, (*pipes[2:], pipes.requests, pipes.commands))

    return started


@contextmanager
def start_program(starter: Starter, limits: Limits, interactive: bool, typed: bytes = b"") -> Iterator[HostProcess]:
    """Starts a program with pipes to us."""
    with ExitStack() as ours:
        with ExitStack() as theirs:
            requests, their_requests = open_pipe(ours, theirs)
            their_commands, commands = open_pipe(theirs, ours)
            os.set_blocking(commands, False)
            if interactive:  # for large matrices. A user's pipes share a quota, so other runs keep the usual size.
                with suppress(OSError):
                    for each in (requests, commands):
                        fcntl.fcntl(each, fcntl.F_SETPIPE_SZ, _WIDE_PIPE_BYTES)
            # One pipe keeps the order of the two streams. Two are needed only if the user sends them to two places.
            apart = interactive and not os.path.sameopenfile(1, 2)
            outputs = [open_pipe(ours, theirs) for _ in range(2 if apart else 1)]
            running = ours.enter_context(ExitStack())
            terminal = ours.enter_context(closing(TerminalInput())) if interactive and os.isatty(0) else None
            stdin = terminal.theirs if terminal else 0 if interactive else _holding(typed, theirs)
            pipes = Pipes(their_requests, their_commands, stdin, outputs[0][1], outputs[-1][1])
            child = running.enter_context(starter(pipes))
        process = HostProcess(child, limits, requests, commands, [reading for reading, _ in outputs])
        process.terminal = terminal
        if interactive:
            for (reading, _), stream in zip(outputs, (sys.stdout, sys.stderr), strict=False):
                process.output.relay(reading, stream)
        yield process
        running.close()
        process.drain()


def _holding(data: bytes, stack: ExitStack) -> int:
    """Returns a file descriptor from which the program reads these bytes, and then the end of its input."""
    reading, writing = os.pipe()
    stack.callback(os.close, reading)
    os.set_blocking(writing, False)
    os.write(writing, data)  # as much as the pipe holds
    os.close(writing)
    return reading
