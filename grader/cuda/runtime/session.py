"""One run, request by request: the loader's and libwb's requests, crashes, and the result."""

import signal
from collections.abc import Callable
from contextlib import suppress

from msgspec.structs import replace

from grader.cuda.runtime import calls  # noqa: F401 (registers the handlers)
from grader.cuda.runtime.budget import KILLED
from grader.cuda.runtime.channel import Request, garbled, signed
from grader.cuda.runtime.context import Context
from grader.cuda.runtime.failures import Ended, Frames
from grader.cuda.runtime.process import crash
from grader.cuda.runtime.trace import CallFunction, Ending, RunMain

_MAX_RESULT_CELLS = 1 << 24
_MAX_IMPORTS = 16  # as in wb.cpp


class Session:
    def __init__(self, cuda: Context, job: CallFunction | RunMain) -> None:
        self.result: bytes | None = None
        self.result_dims: tuple[int, int] | None = None
        self.result_address: int | None = None
        self.buffer_addresses: list[int] = []
        self._cuda = cuda
        self._job = job
        self._left: Ended | None = None  # the code has returned or called exit(), and the process is winding up
        self._own: dict[str, Callable[[Request], None]] = {
            "buffer": self._fill_buffer,
            "returned": self._leave,
            "exit": self._leave,
            "signal": self._signalled,
            "unloadable": self._unloadable,
            "wbImport": self._imported,
            "wbSolution": self._solved,
            "wbTime": lambda _: cuda.wait(),  # as in libwb's CUDA build
        }

    def run(self) -> Ended:
        self._greet()
        try:
            while True:
                self._serve(self._cuda.host.next_request())
        except Ended as ended:
            has_result = isinstance(self._job, CallFunction)  # and then the static destructors are of no account
            if self._left and (has_result or ended.ending.kind == "exited"):
                return self._left
            if ended.ending.kind in ("timed-out", "flooded") and not ended.ending.place:
                frames = ended.frames or self._cuda.host.interrupt()
                return Ended(replace(ended.ending, interrupted=True), frames)
            return ended

    def _greet(self) -> None:
        """No code of the student's has run yet, so a failure here is ours."""
        try:
            self._cuda.host.next_request()
            self._cuda.host.answer()
        except Ended as ended:
            raise OSError(f"The grader's loader did not start (status {ended.ending.status}).") from None

    def _serve(self, request: Request) -> None:
        cuda, answer = self._cuda, 0
        cuda.frames = request.frames
        try:
            cuda.meter.count_request()
            cuda.pending.open_pages()
            if request.name in self._own:
                self._own[request.name](request)
            else:
                answer = cuda.serve(request)
        except Ended as ended:
            if ended.ending.kind in ("crashed", "unsupported", "flooded", "timed-out") or ended.frames:
                ended.frames = cuda.frames
            if ended.ending.kind == "crashed":
                self._salvage()
            raise
        cuda.pending.close_pages()
        cuda.host.answer(answer)

    def _fill_buffer(self, request: Request) -> None:
        index, address = len(self.buffer_addresses), request.words[0]
        if not isinstance(self._job, CallFunction) or index >= len(self._job.buffers):
            raise garbled()
        self.buffer_addresses.append(address)
        self._cuda.host.write(address, self._job.buffers[index])
        if index == self._job.output:
            self.result_address = address

    def _leave(self, request: Request) -> None:
        if self._left is None:
            self._take_output(request.frames)
            ending = Ending("returned" if request.name == "returned" else "exited", request.words[0] & 255)
            self._left = Ended(ending, request.frames)
        # Hardware may lose the output of a kernel that nothing waited for. We show it.
        self._cuda.host.print("".join(text for _, text in self._cuda.printed))
        self._cuda.printed.clear()

    def _signalled(self, request: Request) -> None:
        number, address, has_address = request.words[:3]
        if number >= signal.NSIG:
            raise garbled()
        if not (has_address and self._cuda.pending.explains_fault(address, request.frames)):
            raise Ended(crash(number, address if has_address else None))

    def _unloadable(self, request: Request) -> None:
        """The loader's own words hold this machine's paths, so they are left out."""
        if request.words[0] and isinstance(self._job, RunMain):
            raise Ended(Ending("no-main", 1))
        raise Ended(Ending("unsupported", KILLED, cause="unloadable"))

    def _imported(self, request: Request) -> None:
        address, position = request.words[:2]
        if isinstance(self._job, RunMain) and position < _MAX_IMPORTS:
            self.buffer_addresses += [0] * (position + 1 - len(self.buffer_addresses))
            self.buffer_addresses[position] = address

    def _solved(self, request: Request) -> None:
        address, rows, cols = request.words[0], signed(request.words[1]), signed(request.words[2])
        if isinstance(self._job, CallFunction):
            return
        self.result, self.result_dims, self.result_address = None, (rows, cols), address
        if address and min(rows, cols) > 0 and rows * cols <= _MAX_RESULT_CELLS:
            self._take(address, 4 * rows * cols, request.frames)
        elif min(rows, cols) == 0 and max(rows, cols) <= _MAX_RESULT_CELLS:  # as the course's skeleton leaves them
            self.result = b""

    def _salvage(self) -> None:
        if self._left is None:
            self._take_output(())

    def _take_output(self, frames: Frames) -> None:
        if isinstance(self._job, CallFunction) and self._job.output is not None and self.result_address:
            with suppress(Ended):  # the program has freed the buffer, or is gone
                self._take(self.result_address, len(self._job.buffers[self._job.output]), frames)

    def _take(self, address: int, size: int, frames: Frames) -> None:
        if found := self._cuda.memory.find(address):
            self._cuda.pending.host_reads(*found, size, frames)
        self.result = self._cuda.host.read(address, size)
