"""The student's process, confined: bytes to it and from it, its output, and the limits that it passes."""

import codecs
import ctypes
import os
import select
import signal
import subprocess
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import TextIO

from grader.cuda.native import built
from grader.cuda.runtime.budget import KILLED, MIB
from grader.cuda.runtime.failures import Ended
from grader.cuda.runtime.trace import Ending
from grader.sandbox import Child, Limits, Policy, start, usage
from grader.text import escape_control_characters

_LOOK_EVERY = 0.05  # seconds spent waiting for the program
_LAST_LOOKS = 60  # for an interrupted program to say where it is
_WHERE = signal.SIGSTKFLT  # asks that. Nothing else sends it.
_KEPT_OUTPUT = MIB
_ADDR_NO_RANDOMIZE = 0x0040000


class Output:
    """What the program prints. In an interactive run it is passed on as it comes."""

    def __init__(self, limit: int) -> None:
        self._kept = bytearray()
        self._limit = limit
        self._size = 0
        self._relays: dict[int, tuple[TextIO, codecs.IncrementalDecoder]] = {}

    def relay(self, pipe: int, stream: TextIO) -> None:
        self._relays[pipe] = stream, codecs.getincrementaldecoder("utf-8")("backslashreplace")

    def add(self, pipe: int, data: bytes) -> None:
        self._kept += data[: _KEPT_OUTPUT - len(self._kept)]
        self._size += len(data)
        if pipe in self._relays:
            stream, decoder = self._relays[pipe]
            stream.write(escape_control_characters(decoder.decode(data, final=not data)))
            stream.flush()

    def check(self) -> None:
        if self._size > self._limit:
            raise Ended(Ending("flooded", KILLED, cause="output", amount=self._limit))

    @property
    def text(self) -> str:
        return self._kept.decode(errors="replace")


class Process:
    """Every wait also drains the program's output and watches its limits, so nothing that it does can block us."""

    def __init__(self, child: Child, limits: Limits, requests: int, commands: int, outputs: Sequence[int]) -> None:
        self.output = Output(limits.output_bytes)
        self.stdout = outputs[0]
        self._child = child
        self._limits = limits
        self._requests = requests
        self._commands = commands
        self._outputs = set(outputs)
        self._received = bytearray()
        self._until_look = _LOOK_EVERY
        self._idle = 0.0
        self._looks_left = 0

    def receive(self, size: int) -> bytes:
        while len(self._received) < size:
            self._wait(self._requests, select.POLLIN)
            piece = os.read(self._requests, 1 << 16)
            if not piece:
                raise Ended(self._fate())
            self._received += piece
        data = bytes(self._received[:size])
        del self._received[:size]
        return data

    def send(self, data: bytes) -> None:
        rest = memoryview(data)
        while rest:
            try:
                rest = rest[os.write(self._commands, rest) :]
            except BlockingIOError:
                self._wait(self._commands, select.POLLOUT)
            except BrokenPipeError:
                raise Ended(self._fate()) from None

    def interrupt(self) -> None:
        """The program has passed a limit, and gets a moment more."""
        self._looks_left = _LAST_LOOKS
        if self._child.process.poll() is None:
            with suppress(OSError):
                keeper = self._child.process.pid
                for program in Path(f"/proc/{keeper}/task/{keeper}/children").read_bytes().split():
                    os.kill(int(program), _WHERE)

    def drain(self) -> None:
        """Takes what a program that has been stopped left in its output pipes."""
        for pipe in self._outputs:
            os.set_blocking(pipe, False)
            with suppress(BlockingIOError):
                self.output.add(pipe, os.read(pipe, 1 << 20))

    def _wait(self, pipe: int, event: int) -> None:
        while not self._poll(pipe, event, self._until_look):
            if self._until_look <= 0:
                self._look(pipe, event)

    def _poll(self, pipe: int | None, event: int, seconds: float) -> bool:
        poller = select.poll()
        for output in self._outputs:
            poller.register(output, select.POLLIN)
        if pipe is not None:
            poller.register(pipe, event)
        began = time.monotonic()
        ready = {ready for ready, _ in poller.poll(max(seconds, 0) * 1000)}
        self._until_look -= time.monotonic() - began
        for output in ready & self._outputs:
            data = os.read(output, 1 << 16)
            self.output.add(output, data)
            if not self._looks_left:
                self.output.check()
            if not data:
                self._outputs.remove(output)
        return pipe in ready

    def _look(self, pipe: int | None, event: int) -> None:
        """Idleness is sampled only while we wait for the program, and adds up: a CUDA call does not excuse a sleep."""
        self._until_look = _LOOK_EVERY
        if self._looks_left == 1:
            raise Ended(self._past("idle"))
        if self._looks_left:
            self._looks_left -= 1
            return
        self._child.active()
        if limit := self._child.exceeded():
            raise Ended(self._past(limit))
        asleep = not usage.of_processes(self._child.process.pid).is_runnable
        if asleep and not self._poll(pipe, event, 0):  # it may just have begun to wait for us
            self._idle += _LOOK_EVERY
        if self._idle >= self._limits.idle_seconds:
            raise Ended(self._past("idle"))

    def _fate(self) -> Ending:
        """How the program ends, now that it has closed the pipe."""
        pause = 0.0002
        while (status := self._child.process.poll()) is None:
            if self._outputs:
                self._poll(None, 0, _LOOK_EVERY)
            else:
                time.sleep(pause := min(2 * pause, _LOOK_EVERY))
                self._until_look -= pause
            if self._until_look <= 0:
                self._look(None, 0)
        if limit := self._child.exceeded():
            return self._past(limit)
        return Ending("exited", status) if status >= 0 else crash(-status)

    def _past(self, limit: str) -> Ending:
        if limit == "cpu":
            return Ending("timed-out", KILLED, cause="cpu-time", amount=self._limits.cpu_seconds)
        if limit == "idle":
            return Ending("timed-out", KILLED, cause="idle-time", amount=self._limits.idle_seconds)
        if limit == "output":
            return Ending("flooded", KILLED, cause="files", amount=self._limits.file_bytes)
        return Ending("flooded", KILLED, cause="threads")


def crash(number: int, address: int | None = None) -> Ending:
    name = signal.Signals(number).name if number in set(signal.Signals) else f"signal {number}"
    return Ending("crashed", 128 + number % 128, name, address=address)


@contextmanager
def started(library: Path, arguments: Sequence[str], policy: Policy, interactive: bool) -> Iterator[Process]:
    """Starts the loader on the student's library. `arguments` are as grader/cuda/native/loader.cpp describes."""
    with ExitStack() as ours:
        with ExitStack() as theirs, _fixed_addresses():
            requests, their_requests = _pipe(ours, theirs)
            their_commands, commands = _pipe(theirs, ours)
            os.set_blocking(commands, False)
            # One pipe keeps the order of the two streams. Two are needed only if the user sends them to two places.
            apart = interactive and not os.path.sameopenfile(1, 2)
            outputs = [_pipe(ours, theirs) for _ in range(2 if apart else 1)]
            running = ours.enter_context(ExitStack())
            child = running.enter_context(
                start(
                    [built().loader, str(their_requests), str(their_commands), library, *arguments],
                    policy,
                    pass_fds=(their_requests, their_commands),
                    stdin=None if interactive else subprocess.DEVNULL,
                    stdout=outputs[0][1],
                    stderr=outputs[-1][1],
                )
            )
        process = Process(child, policy.limits, requests, commands, [reading for reading, _ in outputs])
        if interactive:
            for (reading, _), stream in zip(outputs, (sys.stdout, sys.stderr), strict=False):
                process.output.relay(reading, stream)
        yield process
        running.close()
        process.drain()


def _pipe(reader: ExitStack, writer: ExitStack) -> tuple[int, int]:
    reading, writing = os.pipe()
    reader.callback(os.close, reading)
    writer.callback(os.close, writing)
    return reading, writing


@contextmanager
def _fixed_addresses() -> Iterator[None]:
    """A variable that was never set often holds part of an old pointer, which must not differ from run to run.

    The setting is this thread's, and children inherit it. Some containers refuse it, and the loader's zeroing of the
    stack is then all that there is.
    """
    personality = ctypes.CDLL(None).personality
    before = personality(0xFFFFFFFF)
    personality(before | _ADDR_NO_RANDOMIZE)
    try:
        yield
    finally:
        personality(before)
