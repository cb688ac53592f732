"""Serves a program's requests in turn until it ends, and takes its result.

CUDA calls go to `CudaContext`. The other requests come from the loader, libwb, Thrust, Python and the crash handler.
"""

import signal
from collections.abc import Callable
from contextlib import suppress

import msgspec
from msgspec.structs import replace

from grader.cuda.python.messages import FAILURES, CudaSource, NumbaKernel
from grader.cuda.runtime import calls  # noqa: F401 (registers the handlers)
from grader.cuda.runtime.context import CudaContext
from grader.cuda.runtime.errors import KILLED, CallStack, RunEnded, broke_protocol, crashed, unsupported
from grader.cuda.runtime.host.channel import HostRequest, decoded_message, signed
from grader.cuda.runtime.state.modules import LoadedModules
from grader.cuda.runtime.trace import CallFunction, Ending, HostJob, RunMain
from grader.records import Buffer, same_bytes

_MAX_RESULT_ELEMENTS = 1 << 24
_MAX_IMPORTS = 16  # as in wb.cpp
_WB_ELEMENT_BYTES = 4
_MAX_MODULE_BYTES, _MAX_EXCEPTION = 4 << 20, 2500
_MAX_LACK = 400  # bytes; it may end in a path of ours that the sandbox refused, which must stay whole


class RequestLoop:
    """One run of a job. Afterwards, the public attributes hold what `HostRun` describes under the same names."""

    def __init__(self, cuda: CudaContext, job: HostJob, has_next: bool, modules: LoadedModules | None) -> None:
        self.result: Buffer | None = None
        self.result_dims: tuple[int, int] | None = None
        self.result_address: int | None = None
        self.buffer_addresses: list[int] = []
        self.changed_buffers: tuple[int, ...] = ()
        self.awaits_next = False  # the function has returned, and the program waits to be told to call it again
        self._has_next = has_next
        self._cuda, self._job, self._modules = cuda, job, modules
        self._last_request = self._bad_result = ""
        self._exit: RunEnded | None = None  # set once the code returns or calls exit(), while the process winds up

    def run(self) -> RunEnded:
        """Serves requests until the job ends or is stopped, and returns how it ended."""
        try:
            self._cuda.host.answer(1)  # to the loader's first request, or to the last call's return
            while not (self._exit and self.awaits_next):
                self._serve(self._cuda.host.next_request())
            return self._exit
        except RunEnded as ended:
            ended.__traceback__ = ended.__context__ = None  # their frames would keep the device in a cycle
            # Once a called function has returned, what the static destructors do no longer matters.
            if self._exit and (isinstance(self._job, CallFunction) or ended.ending.kind == "exited"):
                return self._exit
            if ended.ending.kind in ("timed-out", "flooded") and not ended.ending.place:
                stack = ended.stack or self._cuda.host.interrupt()
                return RunEnded(replace(ended.ending, interrupted=True), stack)
            return ended

    def _serve(self, request: HostRequest) -> None:
        cuda, answer = self._cuda, 0
        cuda.stack = request.stack
        try:
            cuda.meter.count_request()
            cuda.pending.unprotect_pages()
            if request.name in _OTHER_HANDLERS:
                answer = _OTHER_HANDLERS[request.name](self, request) or 0
            else:
                answer = cuda.serve(request)
        except RunEnded as ended:
            if ended.ending.kind in ("crashed", "unsupported", "flooded", "timed-out") or ended.stack:
                ended.stack = cuda.stack
            if ended.ending.kind == "crashed" and self._exit is None:
                self._read_output_buffer(())
            raise
        self._last_request = request.name if request.name != "cudaFreeAsync" else self._last_request
        cuda.pending.protect_pages()
        if not self.awaits_next:
            cuda.host.answer(answer)

    def _start_call(self, request: HostRequest) -> int:
        if not isinstance(self._job, CallFunction) or self.buffer_addresses:
            raise broke_protocol()
        sizes, integers = [len(buffer) for buffer in self._job.buffers], self._job.integers
        self._cuda.host.start_call()
        self._cuda.host.store(request.words[0], f"{len(sizes)}q", *sizes)
        self._cuda.host.store(request.words[1], f"{len(integers)}q", *integers)
        return len(sizes)

    def _fill_buffer(self, request: HostRequest) -> None:
        address, index = request.words[:2]
        if index >= len(self._job.buffers):
            raise broke_protocol()
        if isinstance(self._job, CallFunction):
            if index != len(self.buffer_addresses):
                raise broke_protocol()
            self.buffer_addresses.append(address)
            self.result_address = address if index == self._job.output else self.result_address
        if not self._cuda.dry_run:
            self._cuda.host.write(address, self._job.buffers[index])

    def _on_exit(self, request: HostRequest) -> None:
        if self._exit is None:
            self._read_output_buffer(request.stack)
            ending = Ending("returned" if request.name == "returned" else "exited", request.words[0] & 255)
            ending = replace(ending, cause="bad-result", detail=self._bad_result) if self._bad_result else ending
            self._exit = RunEnded(ending, request.stack)
            self.awaits_next = self._has_next and request.name == "returned"
        # Hardware may lose the output of a kernel that nothing waited for. We show it.
        self._cuda.host.print("".join(text for _, text in self._cuda.kernel_output))
        self._cuda.kernel_output.clear()

    def _on_signal(self, request: HostRequest) -> None:
        number, address, has_address = request.words[:3]
        if number >= signal.NSIG:
            raise broke_protocol()
        host, pending, loans = self._cuda.host, self._cuda.pending, self._cuda.loans
        if has_address and (host.handle_page_fault(address) or pending.handle_page_fault(address, request.stack)):
            return
        if not self._cuda.memory.find(address) and loans.has_foreign_pointer:
            raise unsupported("functor-pointer")
        if not has_address:
            raise crashed(number)
        if not loans.handle_page_fault(address):
            raise crashed(number, address)

    def _start_algorithm(self, request: HostRequest) -> None:
        cuda = self._cuda
        cuda.wait()  # Thrust's algorithms end before they return, and so does the work before them
        cuda.request = request
        variables = () if cuda.dry_run else cuda.symbols.variables(managed=False)
        cuda.loans.open({request.base + each.offset: cuda.variable(each) for each in variables})

    def _on_lacking_code(self, request: HostRequest) -> None:
        raise unsupported("lacking", request.payload[:_MAX_LACK].decode(errors="replace"))

    def _load_module(self, request: HostRequest) -> int:
        address, size, reply, room = request.words[:4]
        if self._modules is None or size > _MAX_MODULE_BYTES:
            raise unsupported("lacking", "a module of this size")
        wanted = decoded_message(self._cuda.host.read(address, size), CudaSource | NumbaKernel)
        answer = msgspec.msgpack.encode(self._modules.load(wanted, request.stack))
        if len(answer) > room:
            raise unsupported("lacking", "a module with so many kernels")
        self._cuda.host.write(reply, answer)
        return len(answer)

    def _on_result(self, request: HostRequest) -> None:
        """Notes where the array that a function returns is, or else what it returns in place of one."""
        self.result_address, self._bad_result = request.words[0] or None, request.text

    def _on_exception(self, request: HostRequest) -> None:
        errors = self._modules.last_errors if self._modules and self._last_request == "module" else ()
        if lack := next((each for each in errors if each.kind == "unsupported"), None):
            raise RunEnded(Ending("unsupported", KILLED, lack.message, lack.place, cause="lacking"))
        if errors:
            raise RunEnded(Ending("crashed", 1, errors[0].message, errors[0].place, cause="compile"))
        cause = FAILURES[request.words[0] % len(FAILURES)]
        raise RunEnded(Ending("crashed", 1, request.payload[:_MAX_EXCEPTION].decode(errors="replace"), cause=cause))

    def _on_load_failure(self, request: HostRequest) -> None:
        # The loader's own message holds this machine's paths, so it is left out.
        was_opened = request.words[0]
        if was_opened and isinstance(self._job, RunMain):
            raise RunEnded(Ending("no-main", 1))
        raise unsupported("unloadable")

    def _on_wb_import(self, request: HostRequest) -> None:
        address, position = request.words[:2]
        if isinstance(self._job, RunMain) and position < _MAX_IMPORTS:
            self.buffer_addresses += [0] * (position + 1 - len(self.buffer_addresses))
            self.buffer_addresses[position] = address

    def _on_wb_solution(self, request: HostRequest) -> None:
        address, rows, cols = request.words[0], signed(request.words[1]), signed(request.words[2])
        if isinstance(self._job, CallFunction):
            return
        self.result, self.result_dims, self.result_address = None, (rows, cols), address
        if address and min(rows, cols) > 0 and rows * cols <= _MAX_RESULT_ELEMENTS:
            self._read_result(address, _WB_ELEMENT_BYTES * rows * cols, request.stack)
        elif min(rows, cols) == 0 and max(rows, cols) <= _MAX_RESULT_ELEMENTS:  # as the course's skeleton leaves them
            self.result = b""

    def _read_output_buffer(self, stack: CallStack) -> None:
        if isinstance(self._job, CallFunction) and self.result_address and not self._cuda.dry_run:
            with suppress(RunEnded):  # the program has freed the buffer, or is gone
                self._read_result(self.result_address, len(self._job.buffers[self._job.output or 0]), stack)
                self.changed_buffers = tuple(filter(self._has_changed, self._job.kept))

    def _has_changed(self, index: int) -> bool:
        given = self._job.buffers[index]
        return not same_bytes(self._cuda.host.read_some(self.buffer_addresses[index], len(given)), given)

    def _read_result(self, address: int, size: int, stack: CallStack) -> None:
        if self._cuda.dry_run:
            return
        if found := self._cuda.memory.find(address):
            self._cuda.pending.check_host_read(*found, size, stack)
        self.result = self._cuda.host.read(address, size)


# A table of bound methods would put each loop in a cycle, and its device would stay until Python looks for garbage.
_OTHER_HANDLERS: dict[str, Callable[[RequestLoop, HostRequest], int | None]] = {
    "call": RequestLoop._start_call,
    "buffer": RequestLoop._fill_buffer,
    "returned": RequestLoop._on_exit,
    "exit": RequestLoop._on_exit,
    "signal": RequestLoop._on_signal,
    "unloadable": RequestLoop._on_load_failure,
    "wbImport": RequestLoop._on_wb_import,
    "wbSolution": RequestLoop._on_wb_solution,
    "wbTime": lambda loop, _: loop._cuda.wait(),  # libwb's timers wait for the device
    "lend": RequestLoop._start_algorithm,
    "lacking": RequestLoop._on_lacking_code,
    "module": RequestLoop._load_module,
    "result": RequestLoop._on_result,
    "raised": RequestLoop._on_exception,
}
