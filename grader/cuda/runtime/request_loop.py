"""Serves a program's requests in turn until it ends, and takes its result.

CUDA calls go to `CudaContext`. The other requests come from the loader, from libwb, and from the crash handler.
"""

import signal
from collections.abc import Callable
from contextlib import suppress

from msgspec.structs import replace

from grader.cuda.runtime import calls  # noqa: F401 (registers the handlers)
from grader.cuda.runtime.context import CudaContext
from grader.cuda.runtime.errors import CallStack, RunEnded, broke_protocol, crashed, unsupported
from grader.cuda.runtime.host.channel import HostRequest, signed
from grader.cuda.runtime.trace import CallFunction, Ending, RunMain

_MAX_RESULT_ELEMENTS = 1 << 24
_MAX_IMPORTS = 16  # as in wb.cpp
_WB_ELEMENT_BYTES = 4


class RequestLoop:
    """One run of a job. Afterwards, the public attributes hold what `HostRun` describes under the same names."""

    def __init__(self, cuda: CudaContext, job: CallFunction | RunMain) -> None:
        self.result: bytes | None = None
        self.result_dims: tuple[int, int] | None = None
        self.result_address: int | None = None
        self.buffer_addresses: list[int] = []
        self._cuda = cuda
        self._job = job
        self._exit: RunEnded | None = None  # set once the code returns or calls exit(), while the process winds up
        self._other_handlers: dict[str, Callable[[HostRequest], None]] = {
            "buffer": self._fill_buffer,
            "returned": self._on_exit,
            "exit": self._on_exit,
            "signal": self._on_signal,
            "unloadable": self._on_load_failure,
            "wbImport": self._on_wb_import,
            "wbSolution": self._on_wb_solution,
            "wbTime": lambda _: cuda.wait(),  # libwb's timers wait for the device
        }

    def run(self) -> RunEnded:
        """Serves requests until the program ends or is stopped, and returns how it ended."""
        self._await_loader()
        try:
            while True:
                self._serve(self._cuda.host.next_request())
        except RunEnded as ended:
            # Once a called function has returned, what the static destructors do no longer matters.
            if self._exit and (isinstance(self._job, CallFunction) or ended.ending.kind == "exited"):
                return self._exit
            if ended.ending.kind in ("timed-out", "flooded") and not ended.ending.place:
                stack = ended.stack or self._cuda.host.interrupt()
                return RunEnded(replace(ended.ending, interrupted=True), stack)
            return ended

    def _await_loader(self) -> None:
        """Answers the loader's first request. None of the program has run yet, so a failure here is ours."""
        try:
            self._cuda.host.next_request()
            self._cuda.host.answer()
        except RunEnded as ended:
            raise OSError(f"The program loader did not start (status {ended.ending.status}).") from None

    def _serve(self, request: HostRequest) -> None:
        cuda, answer = self._cuda, 0
        cuda.stack = request.stack
        try:
            cuda.meter.count_request()
            cuda.pending.unprotect_pages()
            if request.name in self._other_handlers:
                self._other_handlers[request.name](request)
            else:
                answer = cuda.serve(request)
        except RunEnded as ended:
            if ended.ending.kind in ("crashed", "unsupported", "flooded", "timed-out") or ended.stack:
                ended.stack = cuda.stack
            if ended.ending.kind == "crashed" and self._exit is None:
                self._read_output_buffer(())
            raise
        cuda.pending.protect_pages()
        cuda.host.answer(answer)

    def _fill_buffer(self, request: HostRequest) -> None:
        index, address = len(self.buffer_addresses), request.words[0]
        if not isinstance(self._job, CallFunction) or index >= len(self._job.buffers):
            raise broke_protocol()
        self.buffer_addresses.append(address)
        if not self._cuda.dry_run:
            self._cuda.host.write(address, self._job.buffers[index])
        if index == self._job.output:
            self.result_address = address

    def _on_exit(self, request: HostRequest) -> None:
        if self._exit is None:
            self._read_output_buffer(request.stack)
            ending = Ending("returned" if request.name == "returned" else "exited", request.words[0] & 255)
            self._exit = RunEnded(ending, request.stack)
        # Hardware may lose the output of a kernel that nothing waited for. We show it.
        self._cuda.host.print("".join(text for _, text in self._cuda.kernel_output))
        self._cuda.kernel_output.clear()

    def _on_signal(self, request: HostRequest) -> None:
        number, address, has_address = request.words[:3]
        if number >= signal.NSIG:
            raise broke_protocol()
        if not (has_address and self._cuda.pending.handle_page_fault(address, request.stack)):
            raise crashed(number, address if has_address else None)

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
        if isinstance(self._job, CallFunction) and self._job.output is not None and self.result_address:
            with suppress(RunEnded):  # the program has freed the buffer, or is gone
                self._read_result(self.result_address, len(self._job.buffers[self._job.output]), stack)

    def _read_result(self, address: int, size: int, stack: CallStack) -> None:
        if self._cuda.dry_run:
            return
        if found := self._cuda.memory.find(address):
            self._cuda.pending.check_host_read(*found, size, stack)
        self.result = self._cuda.host.read(address, size)
