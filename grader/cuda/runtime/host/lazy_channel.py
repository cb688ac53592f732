"""A channel that keeps large writes on our side until the program touches them.

Most host code only hands its matrices on to CUDA, so tens of megabytes need never cross the pipe.
"""

from mmap import PAGESIZE, PROT_READ, PROT_WRITE

from grader.cuda.runtime.host.channel import Channel
from grader.cuda.runtime.host.process import HostProcess
from grader.cuda.runtime.limits import MIB
from grader.records import Buffer

_LARGE = MIB // 4
_NO_ACCESS = 0


class LazyChannel(Channel):
    """Protects the whole pages of a large write instead of filling them. The first touch then brings the data.

    A system call on such a page fails, so a fault that is seen through this channel must be confirmed without it.
    """

    chunk_bytes = 1024 * MIB  # so that a matrix stays in one piece

    def __init__(self, process: HostProcess, payload_limit: int) -> None:
        super().__init__(process, payload_limit)
        self._held: dict[int, memoryview] = {}  # by address
        self._mapped: dict[int, int] = {}  # the sizes of managed and pinned memory, whose protections are not ours

    def write(self, address: int, data: Buffer) -> None:
        """Writes small data, and the ends of large data."""
        if len(self._held.get(address, b"")) == len(data):  # what it replaces is never needed
            self._held.pop(address, None)
        self._deliver_overlapping(address, len(data))
        if len(data) < _LARGE or any(0 <= address - start < size for start, size in self._mapped.items()):
            super().write(address, data)
            return
        view = self._held[address] = memoryview(data)
        first, last = _whole_pages(address, len(view))
        super().write(address, view[:first])
        super().write(address + last, view[last:])
        self.protect(address + first, last - first, _NO_ACCESS)

    def read_some(self, address: int, size: int) -> Buffer:
        """Reads from what is held, if the program has left that alone."""
        for start, view in self._held.items():
            if size >= _LARGE and start <= address <= start + len(view) - size and self._is_untouched(start):
                return view[address - start :][:size]
        self._deliver_overlapping(address, size)
        return super().read_some(address, size)

    def map(self, address: int, size: int, pattern: int) -> bool:
        """Maps pages, which are always written at once."""
        self._mapped[address] = size
        return super().map(address, size, pattern)

    def handle_page_fault(self, address: int) -> bool:
        """Delivers the data that the program reached for."""
        return self._deliver_overlapping(address, 1)

    def start_call(self) -> None:
        """Drops all that is held."""
        for start, view in self._held.items():
            first, last = _whole_pages(start, len(view))
            self.protect(start + first, last - first, PROT_READ | PROT_WRITE)
        self._held.clear()

    def _is_untouched(self, start: int) -> bool:
        """Returns whether the ends are as we wrote them, and the pages between still protected."""
        view = self._held[start]
        first, last = _whole_pages(start, len(view))
        ends = super().read_some(start, first + 1), super().read_some(start + last, len(view) - last)
        return ends == (bytes(view[:first]), bytes(view[last:]))

    def _deliver_overlapping(self, address: int, size: int) -> bool:
        starts = [start for start, view in self._held.items() if start - size < address < start + len(view)]
        for start in starts:
            view = self._held.pop(start)
            first, last = _whole_pages(start, len(view))
            if not super().read_some(start + first, 1):  # or else it was freed, and the pages have a new owner
                self.protect(start + first, last - first, PROT_READ | PROT_WRITE)
                super().write(start + first, view[first:last])
        return bool(starts)


def _whole_pages(address: int, size: int) -> tuple[int, int]:
    """Returns the offsets between which a range consists of whole pages."""
    return -address % PAGESIZE, size - (address + size) % PAGESIZE
