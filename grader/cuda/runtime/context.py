"""The state of CUDA in one run, and how a call is served: its handler, its error and its line in the trace."""

from collections.abc import Callable
from typing import NamedTuple, TypeVar

from msgspec.structs import replace

from grader.cuda.compiler.artefacts import Symbol
from grader.cuda.devices.interface import Device, Launch
from grader.cuda.runtime.budget import Budget, Meter
from grader.cuda.runtime.channel import Channel, Request, garbled
from grader.cuda.runtime.failures import Error, Frames, Refused
from grader.cuda.runtime.memory import Memory, Region
from grader.cuda.runtime.pending import Pending
from grader.cuda.runtime.program import Program
from grader.cuda.runtime.recorder import Recorder
from grader.cuda.runtime.streams import Clock, Streams, Work
from grader.cuda.runtime.trace import Call, CallKind

# Takes the context, then as many of the request's words as it names. Returns a code only if it is no new failure.
Handler = TypeVar("Handler", bound=Callable[..., Error | None])


class _Entry(NamedTuple):
    kind: CallKind
    handler: Callable[..., Error | None]


HANDLERS: dict[str, _Entry] = {}  # filled once, as grader/cuda/runtime/calls/ is imported


def handles(kind: CallKind, *names: str) -> Callable[[Handler], Handler]:
    def register(handler: Handler) -> Handler:
        HANDLERS.update(dict.fromkeys(names, _Entry(kind, handler)))
        return handler

    return register


class Context:
    def __init__(self, program: Program, device: Device, host: Channel, budget: Budget, check_launches: bool) -> None:
        self.program = program
        self.device = device
        self.host = host
        self.check_launches = check_launches
        self.meter = Meter(budget)
        self.memory = Memory(device, host)
        self.streams = Streams(budget.requests)
        self.pending = Pending(device, host, self.streams)
        self.recorder = Recorder()
        self.request = Request("", (), (), b"", 0)
        self.frames: Frames = ()  # of the call being served
        self.last_error = Error.Success
        # A kernel's fault. Nothing runs after it, and every call that needs the device fails with it.
        self.sticky = Error.Success
        self.printed: list[tuple[int, str]] = []  # kernels' output, by the number of the work, until it is waited for
        self.finished_launches: set[Launch] = set()
        self.polled: set[int] = set()
        self.limits = {0: 1024, 1: 1 << 20, 2: 8 << 20}  # by cudaLimit: stack, printf and heap
        self._variables: dict[Symbol, Region] = {}
        self._call = Call("", "other", None)

    def serve(self, request: Request) -> Error:
        if request.name not in HANDLERS:
            raise garbled()
        kind, handler = HANDLERS[request.name]
        self.request, self.frames, self._call = request, request.frames, Call(request.name, kind, None)
        inherited = self.sticky if kind != "query" else Error.Success
        try:
            given = handler(self, *request.words[: handler.__code__.co_argcount - 1])
            if given is not None:
                return given
            if inherited and self.sticky:
                return self.fail(self.sticky, "kernel-fault", inherited=True)
            return Error.Success
        except Refused as refusal:
            self.fail(refusal.error, refusal.cause)
            return inherited or refusal.error
        finally:
            self.recorder.add(self._call, self.frames)

    def note(self, **fields: object) -> None:
        """Adds to the record of the call being served."""
        self._call = replace(self._call, **fields)

    def fail(self, error: Error, cause: str, inherited: bool = False) -> Error:
        self.note(error=error.spelled, cause=cause, inherited=inherited)
        if error != Error.NotReady:
            self.last_error = error
        return error

    def give(self, pointer: int, layout: str, *values: float) -> None:
        """Stores a call's result where the program asked."""
        if not pointer:
            raise Refused("null-result")
        self.host.store(pointer, layout, *values)

    def enqueue(self, stream: int) -> Work:
        return self.streams.add(stream, self.frames)

    def wait(self, clock: Clock | None = None) -> None:
        """The host waits for this work, or for all."""
        clock = self.streams.everything() if clock is None else clock
        if not clock:
            return
        self.streams.finish(clock)
        self.pending.deliver()
        finished = self.streams.finished
        if text := "".join(text for number, text in self.printed if finished[number]):
            self.host.print(text)
            self.printed = [(number, text) for number, text in self.printed if not finished[number]]

    def release(self, region: Region) -> None:
        self.pending.forget(region)
        self.memory.release(region)

    def variable(self, symbol: Symbol) -> Region:
        """If the device side did not build, or dropped a variable that no kernel uses, plain memory stands in."""
        if symbol not in self._variables:
            name = self.program.ptx_name(symbol)
            host = self.request.base + symbol.offset if symbol.is_managed else None
            if found := self.device.variable(name) if name else None:
                self._variables[symbol] = self.memory.add(Region("variable", *found, self.frames, None, host))
            else:
                self._variables[symbol] = self.memory.allocate("variable", symbol.size, self.frames)
        return self._variables[symbol]
