"""Copies and memsets.

With unified addressing the runtime knows what each pointer is. The direction only makes it insist that a side which
is said to be on the device is memory that it knows; the other side may be anything. A call with no stream sends
none, which reads as the default stream.
"""

from collections.abc import Iterator
from typing import get_args

import numpy as np
from msgspec import Struct

from grader.cuda.runtime.context import CudaContext, handles
from grader.cuda.runtime.errors import CallFailed, CudaError
from grader.cuda.runtime.state.memory import MemoryBlock
from grader.cuda.runtime.state.pending import WORD, WordUse, differing_words, words_in
from grader.cuda.runtime.state.streams import StreamWork
from grader.cuda.runtime.trace import Copy, Direction
from grader.records import Buffer

_DIRECTIONS: tuple[Direction, ...] = get_args(Direction)  # in the order of cudaMemcpyKind


class _CopySide(Struct, frozen=True):
    """The source or the destination of a copy."""

    block: MemoryBlock | None  # None for ordinary host memory
    start: int  # in the region, or the host address
    pitch: int

    @property
    def on_device_only(self) -> bool:
        """Whether the host has no view of this memory."""
        return self.block is not None and self.block.host is None


@handles("copy", "cudaMemcpy", "cudaMemcpyAsync")
def copy(cuda: CudaContext, to: int, source: int, size: int, kind: int, stream: int) -> None:
    """Copies one run of bytes."""
    copy_rows(cuda, to, size, source, size, size, 1, kind, stream)


@handles("copy", "cudaMemcpy2D", "cudaMemcpy2DAsync")
def copy_rows(
    cuda: CudaContext, to: int, to_pitch: int, source: int, pitch: int, width: int, height: int, kind: int, stream: int
) -> None:
    """Copies `height` rows of `width` bytes. Every other copy comes down to this."""
    direction = _note_copy(cuda, to, source, width * height, kind)
    if not width * height:
        return
    if width > min(to_pitch, pitch):
        raise CallFailed("wider-than-pitch", CudaError.InvalidPitchValue)
    to_device, from_device = direction.endswith("ToDevice"), direction.startswith("DeviceTo")
    if to_device != from_device and _is_reversed(cuda, *((to, source) if to_device else (source, to))):
        raise CallFailed("wrong-direction")
    target = _checked_side(cuda, "destination", to, to_pitch, width, height, to_device)
    origin = _checked_side(cuda, "source", source, pitch, width, height, from_device)
    work = cuda.enqueue(stream)
    if cuda.sticky_error or cuda.dry_run:
        return
    for to_start, from_start, size in _chunks(cuda, target, origin, width, height):
        _move(cuda, work, target.block, to_start, origin.block, from_start, size)
    if _returns_when_done(cuda, target, origin):
        cuda.wait(work.after)


@handles("copy", "cudaMemcpyToSymbol", "cudaMemcpyToSymbolAsync")
def copy_to_symbol(cuda: CudaContext, symbol: int, source: int, size: int, offset: int, kind: int, stream: int) -> None:
    """Copies into a device variable."""
    direction = _note_copy(cuda, symbol, source, size, kind)
    to = _address_in_variable(cuda, symbol, offset)
    if direction.endswith("ToHost"):
        raise CallFailed("wrong-direction", CudaError.InvalidMemcpyDirection)
    copy(cuda, to, source, size, kind, stream)


@handles("copy", "cudaMemcpyFromSymbol", "cudaMemcpyFromSymbolAsync")
def copy_from_symbol(cuda: CudaContext, to: int, symbol: int, size: int, offset: int, kind: int, stream: int) -> None:
    """Copies out of a device variable."""
    direction = _note_copy(cuda, to, symbol, size, kind)
    source = _address_in_variable(cuda, symbol, offset)
    if direction.startswith("HostTo"):
        raise CallFailed("wrong-direction", CudaError.InvalidMemcpyDirection)
    copy(cuda, to, source, size, kind, stream)


@handles("query", "cudaGetSymbolAddress")
def symbol_address(cuda: CudaContext, pointer: int, symbol: int) -> None:
    """Gives a device variable's address."""
    cuda.return_value(pointer, "Q", _variable_at(cuda, symbol).address)


@handles("query", "cudaGetSymbolSize")
def symbol_size(cuda: CudaContext, pointer: int, symbol: int) -> None:
    """Gives a device variable's size."""
    cuda.return_value(pointer, "Q", _variable_at(cuda, symbol).size)


@handles("set", "cudaMemset", "cudaMemsetAsync")
def fill(cuda: CudaContext, to: int, value: int, size: int, stream: int) -> None:
    """Sets one run of bytes to a value."""
    fill_rows(cuda, to, size, value, size, 1, stream)


@handles("set", "cudaMemset2D", "cudaMemset2DAsync")
def fill_rows(cuda: CudaContext, to: int, pitch: int, value: int, width: int, height: int, stream: int) -> None:
    """Sets `height` rows of `width` bytes to a value."""
    cuda.record(address=to, size=_capped(width * height))
    if not width * height:
        return
    if width > pitch and height > 1:
        raise CallFailed("wider-than-pitch")
    target = _checked_side(cuda, "destination", to, pitch, width, height, must_be_known=True)
    work = cuda.enqueue(stream)
    if cuda.sticky_error or cuda.dry_run:
        return
    for start, _, size in _chunks(cuda, target, target, width, height):
        write_memory(cuda, work, target.block, start, bytes([value & 255]) * size)
    if _is_blocking(cuda) and not target.on_device_only:
        cuda.wait(work.after)


def _note_copy(cuda: CudaContext, to: int, source: int, size: int, kind: int) -> Direction:
    direction = _DIRECTIONS[kind] if kind < len(_DIRECTIONS) else "Default"
    cuda.record(copy=Copy(_capped(to), _capped(source), _capped(size), direction), size=_capped(size))
    if kind >= len(_DIRECTIONS):
        raise CallFailed("unknown-direction", CudaError.InvalidMemcpyDirection)
    return direction


def _capped(number: int) -> int:
    """Returns the number, or the largest that fits in 64 bits."""
    return min(number, (1 << 64) - 1)


def _variable_at(cuda: CudaContext, address: int) -> MemoryBlock:
    symbol = cuda.symbols.at(address - cuda.request.base, "variable")
    if symbol is None or cuda.request.base + symbol.offset != address:
        raise CallFailed("not-a-symbol", CudaError.InvalidSymbol)
    return cuda.variable(symbol)


def _address_in_variable(cuda: CudaContext, symbol: int, offset: int) -> int:
    block = _variable_at(cuda, symbol)
    if offset >= block.size:
        raise CallFailed("past-the-symbol")
    return block.address + offset


def _is_reversed(cuda: CudaContext, said_device: int, said_host: int) -> bool:
    """Returns whether the pointers would fit the opposite direction."""
    other = cuda.memory.find(said_host)
    return bool(said_device and other and other[0].kind != "pinned" and not cuda.memory.find(said_device))


def _checked_side(
    cuda: CudaContext, role: str, address: int, pitch: int, width: int, height: int, must_be_known: bool
) -> _CopySide:
    if not address:
        raise CallFailed(f"null-{role}")
    if found := cuda.memory.find(address):
        block, offset = found
        if offset + pitch * (height - 1) + width > block.size:
            raise CallFailed(f"past-the-{role}")
        return _CopySide(block, offset, pitch)
    if must_be_known:
        raise CallFailed("freed-memory" if cuda.memory.was_freed(address) else f"{role}-not-on-device")
    return _CopySide(None, address, pitch)


def _is_blocking(cuda: CudaContext) -> bool:
    return not cuda.request.name.endswith("Async")


def _returns_when_done(cuda: CudaContext, target: _CopySide, origin: _CopySide) -> bool:
    """Returns whether the call waits for the copy. Ordinary host memory cannot be filled in later."""
    if _is_blocking(cuda):
        return not (target.on_device_only and origin.on_device_only)
    return target.block is None or (origin.block is None and target.block.kind == "pinned")


def _chunks(
    cuda: CudaContext, target: _CopySide, origin: _CopySide, width: int, height: int
) -> Iterator[tuple[int, int, int]]:
    if target.pitch == origin.pitch == width:
        width, height = width * height, 1
    for row in range(height):
        for done in range(0, width, cuda.host.chunk_bytes):
            cuda.meter.check_time()
            size = min(cuda.host.chunk_bytes, width - done)
            yield target.start + row * target.pitch + done, origin.start + row * origin.pitch + done, size


def _move(
    cuda: CudaContext,
    work: StreamWork,
    target: MemoryBlock | None,
    to: int,
    origin: MemoryBlock | None,
    at: int,
    size: int,
) -> None:
    if origin is None:
        write_memory(cuda, work, target, to, cuda.host.read(at, size))
    else:
        write_memory(cuda, work, target, to, read_block(cuda, work, origin, at, size), origin.address + at)


def read_block(cuda: CudaContext, work: StreamWork, block: MemoryBlock, start: int, size: int) -> bytes:
    """Reads memory that CUDA knows of, as a piece of work in a stream does."""
    cuda.pending.upload(block, start, size)
    if cuda.pending.tracks(block):
        every = np.ones(words_in(start % WORD + size), bool)
        cuda.pending.record_use(block, work, WordUse(start // WORD, every, ~every, ~every))
    return cuda.device.read(block.address + start, size)


def write_memory(
    cuda: CudaContext, work: StreamWork, block: MemoryBlock | None, start: int, data: Buffer, source: int = 0
) -> None:
    """Writes to either side. `source` is where the device has the data: copying it keeps unset memory unset."""
    if block is None:
        cuda.host.write(start, data)
        return
    if cuda.pending.tracks(block):
        cuda.pending.upload(block, start, len(data))
        lead = bytes(start % WORD)
        changed = differing_words(lead + cuda.device.read(block.address + start, len(data)), lead + data)
        every = np.ones_like(changed)
        cuda.pending.record_use(block, work, WordUse(start // WORD, ~every, every, changed))
    if source:
        cuda.device.copy(block.address + start, source, len(data))
    else:
        cuda.device.write(block.address + start, data)
