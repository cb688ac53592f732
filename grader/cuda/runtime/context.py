"""The state of CUDA in one run, and the serving of one CUDA call."""

from collections.abc import Callable
from typing import NamedTuple, TypeVar

from msgspec.structs import replace

from grader.cuda.compiler.artefacts import Parameter, Symbol
from grader.cuda.devices.interface import Device, Launch, LaunchReport
from grader.cuda.runtime.errors import CallFailed, CallStack, CudaError, Status, broke_protocol
from grader.cuda.runtime.host.channel import Channel, HostRequest
from grader.cuda.runtime.limits import RunLimits, UsageMeter
from grader.cuda.runtime.state.libraries import Libraries
from grader.cuda.runtime.state.loans import Loans
from grader.cuda.runtime.state.memory import UNSET, MemoryBlock, MemoryMap
from grader.cuda.runtime.state.pending import PendingWork
from grader.cuda.runtime.state.recorder import CallRecorder
from grader.cuda.runtime.state.streams import Streams, StreamWork, VectorClock
from grader.cuda.runtime.state.symbols import HostSymbols
from grader.cuda.runtime.timing import LaunchTimer
from grader.cuda.runtime.trace import Call, CallKind

# A handler takes the context, and then as many of the call's arguments as it has parameters. It raises CallFailed if
# the call fails. It returns an error code only to report a state, as cudaGetLastError and cudaStreamQuery do.
Handler = TypeVar("Handler", bound=Callable[..., CudaError | None])
_Error = TypeVar("_Error", bound=Status)


class RegisteredHandler(NamedTuple):
    """The function that serves a CUDA call, and the kind of call that the trace lists it as."""

    kind: CallKind
    handler: Callable[..., CudaError | None]
    status: Status | None  # what a library's call returns in place of any error of the runtime


HANDLERS: dict[str, RegisteredHandler] = {}  # filled once, as grader/cuda/runtime/calls/ is imported


def handles(kind: CallKind, *names: str, status: Status | None = None) -> Callable[[Handler], Handler]:
    """Returns a decorator that registers a function as the handler of the CUDA calls with these names."""

    def register(handler: Handler) -> Handler:
        HANDLERS.update(dict.fromkeys(names, RegisteredHandler(kind, handler, status)))
        return handler

    return register


class CudaContext:
    """Everything that handlers work on. `host` is the channel to the program, and `device` runs its kernels."""

    def __init__(
        self,
        symbols: HostSymbols,
        device: Device,
        host: Channel,
        limits: RunLimits,
        check_launches: bool,
        launch_timer: LaunchTimer,
        dry_run: bool,
    ) -> None:
        self.symbols = symbols
        self.device = device
        self.host = host
        self.check_launches = check_launches
        self.launch_timer = launch_timer
        self.dry_run = dry_run
        self.limits = limits
        self.meter = UsageMeter(limits)
        self.memory = MemoryMap(device, host, limits, 0 if dry_run else UNSET)
        self.streams = Streams(limits.requests)
        self.pending = PendingWork(device, host, self.streams)
        self.libraries = Libraries()
        self.loans = Loans(device, host, self.memory)
        self.passed_as: dict[int, tuple[int, Parameter]] = {}  # by a pointer from Python: its position and parameter
        self.recorder = CallRecorder()
        self.request = HostRequest("", (), (), b"", 0)
        self.stack: CallStack = ()  # of the call being served
        self.last_error = CudaError.Success
        # A kernel's fault. Nothing runs after it, and every call that needs the device fails with it.
        self.sticky_error = CudaError.Success
        self.kernel_output: list[
            tuple[int, str]
        ] = []  # kernels' output, by the number of the work, until it is waited for
        self.finished_launches: set[Launch] = set()
        self.last_launch: tuple[StreamWork, LaunchReport] | None = None
        self.polled: set[int] = set()  # the numbers of the work that a query has already found unfinished
        self.device_limits = {0: 1024, 1: 1 << 20, 2: 8 << 20}  # by cudaLimit: stack, printf and heap
        self._variables: dict[Symbol, MemoryBlock] = {}
        self._call = Call("", "other", None)

    def serve(self, request: HostRequest) -> Status:
        """Calls the handler of a CUDA call, records the call, and returns the error code for the program."""
        if request.name not in HANDLERS:
            raise broke_protocol()
        kind, handler, status = HANDLERS[request.name]
        self.request, self.stack, self._call = request, request.stack, Call(request.name, kind, None)
        inherited = self.sticky_error if kind != "query" else CudaError.Success
        try:
            returned = handler(self, *request.words[: handler.__code__.co_argcount - 1])
            if returned is not None:
                return returned
            if inherited and self.sticky_error:
                return self.fail(status or self.sticky_error, "kernel-fault", inherited=True)
            return CudaError.Success
        except CallFailed as failure:
            error = self.fail(
                status if status and isinstance(failure.error, CudaError) else failure.error, failure.cause
            )
            return inherited if inherited and not status else error
        finally:
            self.recorder.add(self._call, self.stack)

    def start_next_call(self) -> None:
        """Forgets the record of the function call that has ended. What it left on the device stays."""
        self.recorder = CallRecorder()
        self.memory.all_blocks = [block for block in self.memory.all_blocks if not block.freed]

    def record(self, **fields: object) -> None:
        """Sets fields of the `Call` record of the call being served."""
        self._call = replace(self._call, **fields)

    def fail(self, error: _Error, cause: str, inherited: bool = False) -> _Error:
        """Records that the call being served failed, and returns the error."""
        self.record(error=error.full_name, cause=cause, inherited=inherited)
        if isinstance(error, CudaError) and error != CudaError.NotReady:
            self.last_error = error
        return error

    def return_value(self, pointer: int, layout: str, *values: float) -> None:
        """Stores values at one of the call's output pointers. `layout` is a format of the struct module."""
        if not pointer:
            raise CallFailed("null-result")
        self.host.store(pointer, layout, *values)

    def enqueue(self, stream: int) -> StreamWork:
        """Adds the call being served to a stream, as a new piece of work."""
        return self.streams.add(stream, self.stack)

    def wait(self, clock: VectorClock | None = None) -> None:
        """Makes the host wait for this work, or for all work. Its results and its printed output then arrive."""
        clock = self.streams.all_work() if clock is None else clock
        if not clock:
            return
        self.streams.finish(clock)
        self.pending.deliver_results()
        finished = self.streams.finished
        if text := "".join(text for number, text in self.kernel_output if finished[number]):
            self.host.print(text)
            self.kernel_output = [(number, text) for number, text in self.kernel_output if not finished[number]]

    def release(self, block: MemoryBlock) -> None:
        """Frees a block, and forgets any unfinished work on it."""
        self.pending.forget(block)
        self.memory.release(block)

    def variable(self, symbol: Symbol) -> MemoryBlock:
        """Returns the memory of a `__device__`, `__constant__` or `__managed__` variable.

        If the device side did not build, or dropped a variable that no kernel uses, plain memory stands in, with
        the initial value of the host's copy.
        """
        if symbol not in self._variables:
            name = self.symbols.ptx_name(symbol)
            host = self.request.base + symbol.offset if symbol.is_managed else None
            if found := self.device.variable(name) if name else None:
                self._variables[symbol] = self.memory.add(MemoryBlock("variable", *found, self.stack, None, host))
            else:
                self._variables[symbol] = block = self.memory.allocate("variable", symbol.size, self.stack)
                if any(initial := bytes(self.host.read_some(self.request.base + symbol.offset, symbol.size))):
                    self.device.write(block.address, initial)
        return self._variables[symbol]
