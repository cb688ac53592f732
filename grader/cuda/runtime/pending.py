"""What unfinished work has touched, so that using it too early shows, and shows the same way on every run.

The host's copy of managed and pinned memory gets a result only when the host has waited for the work that made it.
Until then the pages are protected, and a fault on them names the line that came too early. Likewise, work that relies
on unfinished work in another stream is noticed. Memory is tracked in words of four bytes.
"""

from collections.abc import Iterator
from itertools import pairwise
from mmap import PAGESIZE, PROT_READ, PROT_WRITE

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from grader.cuda.devices.interface import Device
from grader.cuda.runtime.channel import Channel
from grader.cuda.runtime.failures import Frames
from grader.cuda.runtime.memory import Region
from grader.cuda.runtime.streams import Streams, Work

Mask = NDArray[np.bool_]
WORD = 4
PIECE = 4 << 20  # the most bytes that are moved at once
_CLOSED, _OPEN = 0, PROT_READ | PROT_WRITE


class Use(Struct, frozen=True):
    """What a piece of work did to a run of words, from the word `first` on."""

    first: int
    read: Mask
    written: Mask
    changed: Mask  # writing the value that was already there depends on no order


class Early(Struct, frozen=True):
    address: int
    frames: Frames
    work: Frames
    by_stream: bool = False


class _Marks:
    """For each word, the number of the last work to write it and to read it."""

    def __init__(self, region: Region) -> None:
        words = words_in(region.size)
        self.writer = np.zeros(words, np.int32)  # where the host shares the region, 0 once the host has the value
        self.reader = np.zeros(words, np.int32)
        self.pages: NDArray[np.int64] | None = None  # their protections; None if they must be worked out again


def words_in(size: int) -> int:
    return -(-size // WORD)


class Pending:
    def __init__(self, device: Device, channel: Channel, streams: Streams) -> None:
        self.early: dict[tuple[Frames, Region], Early] = {}
        self._device = device
        self._channel = channel
        self._streams = streams
        self._marks: dict[Region, _Marks] = {}

    def tracks(self, region: Region) -> bool:
        return region.host is not None or self._streams.several

    def forget(self, region: Region) -> None:
        self._marks.pop(region, None)

    def upload(self, region: Region, offset: int, size: int) -> None:
        """Gives the device what the host has written, except where the device's own value is the newer."""
        if region.host is None:
            return
        marks = self._marks.get(region)
        for start, length, words in _pieces(region, offset, size):
            data = self._channel.read(region.host + start, length)
            if marks and marks.writer[words].any():
                data = _blend(marks.writer[words] != 0, self._device.read(region.address + start, length), data)
            self._device.write(region.address + start, data)

    def note(self, region: Region, work: Work, use: Use, by_kernel: bool = False) -> None:
        if not self.tracks(region):
            return
        if region not in self._marks:
            self._marks[region] = _Marks(region)
        marks = self._marks[region]
        window = slice(use.first, use.first + len(use.read))
        writer, reader = marks.writer[window], marks.reader[window]
        if by_kernel:  # two kernels that update the same words may be using atomics
            self._check_order(region, work, use.first, writer * (use.read & ~use.written))
            self._check_order(region, work, use.first, reader * (use.changed & (reader != writer)))
        else:
            self._check_order(region, work, use.first, writer * (use.read | use.changed))
            self._check_order(region, work, use.first, reader * use.changed)
        reader[use.read] = work.number
        writer[use.written] = work.number
        if region.host is None:
            writer[use.written & ~use.changed] = 0
        marks.pages = None

    def deliver(self) -> None:
        """Gives the host the results of the work that it has now waited for."""
        finished = self._streams.finished
        for region, marks in list(self._marks.items()):
            ready = finished[marks.writer] & (marks.writer != 0)
            for start, length, words in _pieces(region, 0, region.size):
                if region.host is not None and ready[words].any():
                    ours = self._device.read(region.address + start, length)
                    theirs = self._channel.read(region.host + start, length)
                    self._channel.write(region.host + start, _blend(ready[words], ours, theirs))
            marks.writer[ready] = 0
            marks.pages = None
            if not marks.writer.any() and finished[marks.reader].all():
                del self._marks[region]

    def open_pages(self) -> None:
        """While a call is served, our own commands must reach all of the program's memory."""
        for region in self._marks:
            if region.mapped:
                self._channel.protect(region.address, region.size, _OPEN)

    def close_pages(self) -> None:
        for region, marks in self._marks.items():
            if region.mapped:
                pages = self._pages(marks)
                edges = [0, *(np.flatnonzero(np.diff(pages)) + 1).tolist(), len(pages)]
                for start, end in pairwise(edges):
                    self._channel.protect(region.address + start * PAGESIZE, (end - start) * PAGESIZE, pages[start])

    def explains_fault(self, address: int, frames: Frames) -> bool:
        """Whether the fault was on a page that we closed. If so, the page is opened enough for the program to go on."""
        for region, marks in self._marks.items():
            page, word = (address - region.address) // PAGESIZE, (address - region.address) // WORD
            if not region.mapped or not 0 <= page < len(pages := self._pages(marks)) or pages[page] == _OPEN:
                continue
            writing = pages[page] == PROT_READ
            number = 0 if word >= len(marks.writer) else marks.writer[word] or (marks.reader[word] if writing else 0)
            if self._streams.finished[number]:  # only a neighbour of what the work uses
                pages[page] = _OPEN if writing else PROT_READ
            else:
                self._record(region, Early(address, frames, self._streams.frames[number]))
                pages[:] = _OPEN
            return True
        return False

    def host_reads(self, region: Region, offset: int, size: int, frames: Frames) -> None:
        """For the product, which we read on the program's behalf."""
        if region.host is not None and (marks := self._marks.get(region)):
            number = marks.writer[offset // WORD : words_in(offset + size)].max(initial=0)
            if number:
                self._record(region, Early(region.host + offset, frames, self._streams.frames[number]))

    def _check_order(self, region: Region, work: Work, first: int, numbers: NDArray[np.int32]) -> None:
        if not self._streams.several:
            return
        for number in set(numbers[~self._streams.finished[numbers]].tolist()):
            if not self._streams.precedes(number, work):
                address = region.address + WORD * (first + int(np.argmax(numbers == number)))
                frames = self._streams.frames
                self._record(region, Early(address, frames[work.number], frames[number], by_stream=True))
                return

    def _record(self, region: Region, early: Early) -> None:
        self.early.setdefault((early.frames, region), early)

    def _pages(self, marks: _Marks) -> NDArray[np.int64]:
        if marks.pages is None:
            starts = np.arange(0, len(marks.writer), PAGESIZE // WORD)
            written = np.logical_or.reduceat(marks.writer != 0, starts)
            read = np.logical_or.reduceat(~self._streams.finished[marks.reader], starts)
            marks.pages = np.where(written, _CLOSED, np.where(read, PROT_READ, _OPEN))
        return marks.pages


def differing(before: bytes, after: bytes) -> Mask:
    """By word."""
    unequal = np.frombuffer(before, np.uint8) != np.frombuffer(after, np.uint8)
    return np.pad(unequal, (0, -len(unequal) % WORD)).view(np.uint32).astype(np.bool_)


def _pieces(region: Region, offset: int, size: int) -> Iterator[tuple[int, int, slice]]:
    """The whole words that hold these bytes, a few at a time: where each piece starts, its size, and its words."""
    end = min(words_in(offset + size) * WORD, region.size)
    for start in range(offset - offset % WORD, end, PIECE):
        length = min(PIECE, end - start)
        yield start, length, slice(start // WORD, words_in(start + length))


def _blend(words: Mask, chosen: bytes, otherwise: bytes) -> bytes:
    choice = np.repeat(words, WORD)[: len(chosen)]
    return np.where(choice, np.frombuffer(chosen, np.uint8), np.frombuffer(otherwise, np.uint8)).tobytes()
