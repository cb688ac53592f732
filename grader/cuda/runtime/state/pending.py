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
from grader.cuda.runtime.errors import CallStack
from grader.cuda.runtime.host.channel import Channel
from grader.cuda.runtime.state.memory import UNSET, MemoryBlock
from grader.cuda.runtime.state.streams import Streams, StreamWork
from grader.records import Buffer

Mask = NDArray[np.bool_]
WORD = 4
_CHUNK_BYTES = 4 << 20  # the most bytes that are moved at once
_MOST_EDGES = 512
_NO_ACCESS, _FULL_ACCESS = 0, PROT_READ | PROT_WRITE


class WordUse(Struct, frozen=True):
    """What a piece of work did to a run of words, from the word `first` on."""

    first: int
    read: Mask
    written: Mask
    changed: Mask  # writing the value that was already there depends on no order


class EarlyUse(Struct, frozen=True):
    """A use of memory that unfinished work may still be using. It becomes an `EarlyAccess` in the trace."""

    address: int
    stack: CallStack
    work_stack: CallStack
    by_stream: bool = False


class _LastUses:
    """For each word of a block, the number of the last work to write it and to read it."""

    def __init__(self, block: MemoryBlock) -> None:
        words = words_in(block.size)
        self.writer = np.zeros(words, np.int32)  # where the host shares the region, 0 once the host has the value
        self.reader = np.zeros(words, np.int32)
        self.pages: NDArray[np.int64] | None = None  # their protections; None if they must be worked out again


def words_in(size: int) -> int:
    """Returns how many words it takes to hold `size` bytes."""
    return -(-size // WORD)


class PendingWork:
    """Holds results back from the host until it waits for them, and records uses that come too early."""

    def __init__(self, device: Device, channel: Channel, streams: Streams) -> None:
        self.early_uses: dict[tuple[CallStack, MemoryBlock], EarlyUse] = {}
        self._device = device
        self._channel = channel
        self._streams = streams
        self._last_uses: dict[MemoryBlock, _LastUses] = {}

    def tracks(self, block: MemoryBlock) -> bool:
        """Returns whether a use of the block could come too early: the host shares it, or there are several streams."""
        return block.host is not None or self._streams.has_several

    def forget(self, block: MemoryBlock) -> None:
        """Drops what is known about a block that is being freed."""
        self._last_uses.pop(block, None)

    def upload(self, block: MemoryBlock, offset: int, size: int) -> bool:
        """Copies what the host has written to the device, except where the device's own value is newer.

        Returns whether the host has left any of it unset.
        """
        if block.host is None:
            return False
        uses, has_unset = self._last_uses.get(block), False
        for start, length, words in _chunks(block, offset, size):
            # The pattern of unset memory is sought in whole pairs of words, which our own pages always hold.
            lead, trail = (start % 8, -(start + length) % 8) if block.owns_host_pages else (0, 0)
            padded = self._channel.read(block.host + start - lead, lead + length + trail)
            data, left_out = padded[lead : lead + length], np.zeros(words_in(length), bool)
            if block.owns_host_pages:
                left_out = (np.frombuffer(padded, np.uint64) == UNSET).repeat(2)[lead // WORD :][: len(left_out)]
            self._write_except(block.address + start, data, left_out | (uses.writer[words] != 0) if uses else left_out)
            has_unset |= bool(left_out.any())
        return has_unset

    def count_as_set(self, block: MemoryBlock, offset: int) -> None:
        """Turns the host's unset words from this offset on into zeros, since a kernel may have stored just that."""
        for start, length, _ in _chunks(block, offset + -offset % 8, block.size):
            pairs = np.frombuffer(self._channel.read(block.address + start, length + -length % 8), np.uint64)
            self._channel.write(block.address + start, np.where(pairs == UNSET, 0, pairs).tobytes())

    def _write_except(self, address: int, data: Buffer, left_out: Mask) -> None:
        """Writes to the device all but some words. If those are too scattered, they only keep their values."""
        edges = WORD * np.flatnonzero(np.diff(left_out, prepend=True, append=True))
        if len(edges) > _MOST_EDGES:
            self._device.write(address, _blend(left_out, self._device.read(address, len(data)), data))
            return
        for start, end in edges.reshape(-1, 2).tolist():
            self._device.write(address + start, data[start:end])

    def record_use(self, block: MemoryBlock, work: StreamWork, use: WordUse, by_kernel: bool = False) -> None:
        """Records what a piece of work read and wrote, and checks that earlier work on those words precedes it."""
        if not self.tracks(block):
            return
        if block not in self._last_uses:
            self._last_uses[block] = _LastUses(block)
        uses = self._last_uses[block]
        window = slice(use.first, use.first + len(use.read))
        writer, reader = uses.writer[window], uses.reader[window]
        if self._streams.has_several and by_kernel:  # two kernels that update the same words may be using atomics
            self._check_order(block, work, use.first, writer * (use.read & ~use.written))
            self._check_order(block, work, use.first, reader * (use.changed & (reader != writer)))
        elif self._streams.has_several:
            self._check_order(block, work, use.first, writer * (use.read | use.changed))
            self._check_order(block, work, use.first, reader * use.changed)
        reader[use.read] = work.number
        writer[use.written] = work.number
        if block.host is None:
            writer[use.written & ~use.changed] = 0
        uses.pages = None

    def snapshot(self, block: MemoryBlock) -> list[bytes]:
        """Returns what a block holds on the device, in chunks."""
        return [self._device.read(block.address + start, length) for start, length, _ in _chunks(block, 0, block.size)]

    def record_changes(self, block: MemoryBlock, work: StreamWork, snapshot: list[bytes], first_word: int) -> None:
        """Records as written by a kernel the words of a block, from `first_word` on, that differ from its snapshot."""
        for (start, length, words), before in zip(_chunks(block, 0, block.size), snapshot, strict=True):
            if first_word < words.stop and (after := self._device.read(block.address + start, length)) != before:
                first = max(first_word, words.start)
                changed = differing_words(before, after)[first - words.start :]
                self.record_use(block, work, WordUse(first, np.zeros_like(changed), changed, changed), by_kernel=True)

    def deliver_results(self) -> None:
        """Copies to the host the results of the work that it has now waited for."""
        finished = self._streams.finished
        for block, uses in list(self._last_uses.items()):
            for start, length, words in _chunks(block, 0, block.size):
                if (writer := uses.writer[words]).any() and (ready := finished[writer] & (writer != 0)).any():
                    if block.host is not None:
                        data = self._device.read(block.address + start, length)
                        if not ready.all():
                            data = _blend(ready, data, self._channel.read(block.host + start, length))
                        self._channel.write(block.host + start, data)
                    writer[ready] = 0
            uses.pages = None
            if not uses.writer.any() and (finished.all() or finished[uses.reader].all()):
                del self._last_uses[block]

    def unprotect_pages(self) -> None:
        """Lifts our protections while a request is served, so that our commands reach all of the program's memory."""
        for block in self._last_uses:
            if block.owns_host_pages:
                self._channel.protect(block.address, block.size, _FULL_ACCESS)

    def protect_pages(self) -> None:
        """Protects the pages that unfinished work uses, before the program goes on."""
        for block, uses in self._last_uses.items():
            if block.owns_host_pages:
                pages = self._page_protections(uses)
                edges = [0, *(np.flatnonzero(np.diff(pages)) + 1).tolist(), len(pages)]
                for start, end in pairwise(edges):
                    self._channel.protect(block.address + start * PAGESIZE, (end - start) * PAGESIZE, pages[start])

    def handle_page_fault(self, address: int, stack: CallStack) -> bool:
        """Returns whether we protected the page of a fault. If so, opens it enough for the program to go on."""
        for block, uses in self._last_uses.items():
            page, word = (address - block.address) // PAGESIZE, (address - block.address) // WORD
            if (
                not block.owns_host_pages
                or not 0 <= page < len(pages := self._page_protections(uses))
                or pages[page] == _FULL_ACCESS
            ):
                continue
            writing = pages[page] == PROT_READ
            number = 0 if word >= len(uses.writer) else uses.writer[word] or (uses.reader[word] if writing else 0)
            if self._streams.finished[number]:  # only a neighbour of what the work uses
                pages[page] = _FULL_ACCESS if writing else PROT_READ
            else:
                self._record(block, EarlyUse(address, stack, self._streams.stacks[number]))
                pages[:] = _FULL_ACCESS
            return True
        return False

    def check_host_read(self, block: MemoryBlock, offset: int, size: int, stack: CallStack) -> None:
        """Records an early use if we read unfinished work on the program's behalf, as we do with its result."""
        if block.host is not None and (uses := self._last_uses.get(block)):
            number = uses.writer[offset // WORD : words_in(offset + size)].max(initial=0)
            if number:
                self._record(block, EarlyUse(block.host + offset, stack, self._streams.stacks[number]))

    def _check_order(self, block: MemoryBlock, work: StreamWork, first: int, numbers: NDArray[np.int32]) -> None:
        """Records an early use if any of the work with these numbers may still be running when `work` starts."""
        for number in set(numbers[~self._streams.finished[numbers]].tolist()):
            if not self._streams.precedes(number, work):
                address = block.address + WORD * (first + int(np.argmax(numbers == number)))
                stacks = self._streams.stacks
                self._record(block, EarlyUse(address, stacks[work.number], stacks[number], by_stream=True))
                return

    def _record(self, block: MemoryBlock, early: EarlyUse) -> None:
        self.early_uses.setdefault((early.stack, block), early)

    def _page_protections(self, uses: _LastUses) -> NDArray[np.int64]:
        if uses.pages is None:
            starts = np.arange(0, len(uses.writer), PAGESIZE // WORD)
            written = np.logical_or.reduceat(uses.writer != 0, starts)
            read = np.logical_or.reduceat(~self._streams.finished[uses.reader], starts)
            uses.pages = np.where(written, _NO_ACCESS, np.where(read, PROT_READ, _FULL_ACCESS))
        return uses.pages


def differing_words(before: bytes, after: bytes) -> Mask:
    """Returns, for each word, whether it differs."""
    unequal: Mask = _words(before) != _words(after)
    return unequal


def _words(data: Buffer) -> NDArray[np.uint32]:
    return np.frombuffer(bytes(data) + bytes(-len(data) % WORD) if len(data) % WORD else data, np.uint32)


def _chunks(block: MemoryBlock, offset: int, size: int) -> Iterator[tuple[int, int, slice]]:
    """Splits the whole words that hold these bytes into chunks. Yields each one's start, size and words."""
    end = min(words_in(offset + size) * WORD, block.size)
    for start in range(offset - offset % WORD, end, _CHUNK_BYTES):
        length = min(_CHUNK_BYTES, end - start)
        yield start, length, slice(start // WORD, words_in(start + length))


def _blend(words: Mask, chosen: bytes, otherwise: Buffer) -> bytes:
    """Returns `chosen` in the words where the mask is set, and `otherwise` in the rest."""
    return np.where(words, _words(chosen), _words(otherwise)).tobytes()[: len(chosen)]
