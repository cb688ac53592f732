"""Copies and memsets.

With unified addressing the runtime knows what each pointer is. The direction only makes it insist that a side which
is said to be on the device is memory that it knows; the other side may be anything. A call with no stream sends
none, which reads as the default stream.
"""

from collections.abc import Iterator
from typing import get_args

import numpy as np
from msgspec import Struct

from grader.cuda.runtime.context import Context, handles
from grader.cuda.runtime.failures import Error, Refused
from grader.cuda.runtime.memory import Region
from grader.cuda.runtime.pending import PIECE, WORD, Use, differing, words_in
from grader.cuda.runtime.streams import Work
from grader.cuda.runtime.trace import Copy, Direction

_DIRECTIONS: tuple[Direction, ...] = get_args(Direction)  # in the order of cudaMemcpyKind


class _Side(Struct, frozen=True):
    region: Region | None  # None for ordinary host memory
    start: int  # in the region, or the host address
    pitch: int

    @property
    def on_device_only(self) -> bool:
        return self.region is not None and self.region.host is None


@handles("copy", "cudaMemcpy", "cudaMemcpyAsync")
def copy(cuda: Context, to: int, source: int, size: int, kind: int, stream: int) -> None:
    copy_rows(cuda, to, size, source, size, size, 1, kind, stream)


@handles("copy", "cudaMemcpy2D", "cudaMemcpy2DAsync")
def copy_rows(
    cuda: Context, to: int, to_pitch: int, source: int, pitch: int, width: int, height: int, kind: int, stream: int
) -> None:
    direction = _note_copy(cuda, to, source, width * height, kind)
    if not width * height:
        return
    if width > min(to_pitch, pitch):
        raise Refused("wider-than-pitch", Error.InvalidPitchValue)
    to_device, from_device = direction.endswith("ToDevice"), direction.startswith("DeviceTo")
    if to_device != from_device and _is_reversed(cuda, *((to, source) if to_device else (source, to))):
        raise Refused("wrong-direction")
    target = _side(cuda, "destination", to, to_pitch, width, height, to_device)
    origin = _side(cuda, "source", source, pitch, width, height, from_device)
    work = cuda.enqueue(stream)
    if cuda.sticky:
        return
    for to_start, from_start, size in _pieces(cuda, target, origin, width, height):
        _move(cuda, work, target.region, to_start, origin.region, from_start, size)
    if _waits(cuda, target, origin):
        cuda.wait(work.after)


@handles("copy", "cudaMemcpyToSymbol", "cudaMemcpyToSymbolAsync")
def copy_to_symbol(cuda: Context, symbol: int, source: int, size: int, offset: int, kind: int, stream: int) -> None:
    direction = _note_copy(cuda, symbol, source, size, kind)
    to = _variable(cuda, symbol, offset)
    if direction.endswith("ToHost"):
        raise Refused("wrong-direction", Error.InvalidMemcpyDirection)
    copy(cuda, to, source, size, kind, stream)


@handles("copy", "cudaMemcpyFromSymbol", "cudaMemcpyFromSymbolAsync")
def copy_from_symbol(cuda: Context, to: int, symbol: int, size: int, offset: int, kind: int, stream: int) -> None:
    direction = _note_copy(cuda, to, symbol, size, kind)
    source = _variable(cuda, symbol, offset)
    if direction.startswith("HostTo"):
        raise Refused("wrong-direction", Error.InvalidMemcpyDirection)
    copy(cuda, to, source, size, kind, stream)


@handles("query", "cudaGetSymbolAddress")
def symbol_address(cuda: Context, pointer: int, symbol: int) -> None:
    cuda.give(pointer, "Q", _named(cuda, symbol).address)


@handles("query", "cudaGetSymbolSize")
def symbol_size(cuda: Context, pointer: int, symbol: int) -> None:
    cuda.give(pointer, "Q", _named(cuda, symbol).size)


@handles("set", "cudaMemset", "cudaMemsetAsync")
def fill(cuda: Context, to: int, value: int, size: int, stream: int) -> None:
    fill_rows(cuda, to, size, value, size, 1, stream)


@handles("set", "cudaMemset2D", "cudaMemset2DAsync")
def fill_rows(cuda: Context, to: int, pitch: int, value: int, width: int, height: int, stream: int) -> None:
    cuda.note(address=to, size=_capped(width * height))
    if not width * height:
        return
    if width > pitch and height > 1:
        raise Refused("wider-than-pitch")
    target = _side(cuda, "destination", to, pitch, width, height, must_be_known=True)
    work = cuda.enqueue(stream)
    if cuda.sticky:
        return
    for start, _, size in _pieces(cuda, target, target, width, height):
        _write(cuda, work, target.region, start, bytes([value & 255]) * size)
    if _is_blocking(cuda) and not target.on_device_only:
        cuda.wait(work.after)


def _note_copy(cuda: Context, to: int, source: int, size: int, kind: int) -> Direction:
    direction = _DIRECTIONS[kind] if kind < len(_DIRECTIONS) else "Default"
    cuda.note(copy=Copy(_capped(to), _capped(source), _capped(size), direction), size=_capped(size))
    if kind >= len(_DIRECTIONS):
        raise Refused("unknown-direction", Error.InvalidMemcpyDirection)
    return direction


def _capped(number: int) -> int:
    return min(number, (1 << 64) - 1)


def _named(cuda: Context, address: int) -> Region:
    symbol = cuda.program.symbol_at(address - cuda.request.base, "variable")
    if symbol is None or cuda.request.base + symbol.offset != address:
        raise Refused("not-a-symbol", Error.InvalidSymbol)
    return cuda.variable(symbol)


def _variable(cuda: Context, symbol: int, offset: int) -> int:
    region = _named(cuda, symbol)
    if offset >= region.size:
        raise Refused("past-the-symbol")
    return region.address + offset


def _is_reversed(cuda: Context, said_device: int, said_host: int) -> bool:
    other = cuda.memory.find(said_host)
    return bool(said_device and other and other[0].kind != "pinned" and not cuda.memory.find(said_device))


def _side(cuda: Context, role: str, address: int, pitch: int, width: int, height: int, must_be_known: bool) -> _Side:
    if not address:
        raise Refused(f"null-{role}")
    if found := cuda.memory.find(address):
        region, offset = found
        if offset + pitch * (height - 1) + width > region.size:
            raise Refused(f"past-the-{role}")
        return _Side(region, offset, pitch)
    if must_be_known:
        raise Refused("freed-memory" if cuda.memory.was_freed(address) else f"{role}-not-on-device")
    return _Side(None, address, pitch)


def _is_blocking(cuda: Context) -> bool:
    return not cuda.request.name.endswith("Async")


def _waits(cuda: Context, target: _Side, origin: _Side) -> bool:
    """Whether the call returns only when the copy is done. Ordinary host memory cannot be filled in later."""
    if _is_blocking(cuda):
        return not (target.on_device_only and origin.on_device_only)
    return target.region is None or (origin.region is None and target.region.kind == "pinned")


def _pieces(cuda: Context, target: _Side, origin: _Side, width: int, height: int) -> Iterator[tuple[int, int, int]]:
    if target.pitch == origin.pitch == width:
        width, height = width * height, 1
    for row in range(height):
        for done in range(0, width, PIECE):
            cuda.meter.check_time()
            size = min(PIECE, width - done)
            yield target.start + row * target.pitch + done, origin.start + row * origin.pitch + done, size


def _move(cuda: Context, work: Work, target: Region | None, to: int, origin: Region | None, at: int, size: int) -> None:
    if origin is None:
        _write(cuda, work, target, to, cuda.host.read(at, size))
        return
    cuda.pending.upload(origin, at, size)
    if cuda.pending.tracks(origin):
        every = np.ones(words_in(at % WORD + size), bool)
        cuda.pending.note(origin, work, Use(at // WORD, every, ~every, ~every))
    _write(cuda, work, target, to, cuda.device.read(origin.address + at, size), origin.address + at)


def _write(cuda: Context, work: Work, region: Region | None, start: int, data: bytes, source: int = 0) -> None:
    """`source` is where the data is on the device, if it is: copying from there keeps unset memory unset."""
    if region is None:
        cuda.host.write(start, data)
        return
    if cuda.pending.tracks(region):
        cuda.pending.upload(region, start, len(data))
        lead = bytes(start % WORD)
        changed = differing(lead + cuda.device.read(region.address + start, len(data)), lead + data)
        every = np.ones_like(changed)
        cuda.pending.note(region, work, Use(start // WORD, ~every, every, changed))
    if source:
        cuda.device.copy(region.address + start, source, len(data))
    else:
        cuda.device.write(region.address + start, data)
