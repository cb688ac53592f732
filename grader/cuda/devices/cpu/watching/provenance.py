"""Follows loaded values through a traced launch, and counts the multiplications that they take part in.

A value's *origin* is one integer that names the load that it came from and the offset that was loaded. A register has
an origin for each `unit` bytes, since one register can hold two halves or four bytes from different places. Shared and
local memory keep the origins of what is stored in them. `executing/instructions/tracing.py` moves origins along.
"""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from grader.cuda.devices.cpu.machine.memory import Region
from grader.cuda.devices.cpu.machine.values import Integers
from grader.cuda.ptx.functions import PtxFunction
from grader.records import Place

# A row a thread, or one row if they all agree; a column a unit, lowest bytes first. Missing columns have no origin.
Origins = NDArray[np.int64]

# Any other origin is (number of the load << _OFFSET_BITS) + offset + _BIAS, negated if the load was out of bounds.
NO_ORIGIN, MIXED = 0, 1
NO_ORIGINS: Origins = np.zeros((1, 1), np.int64)
_OFFSET_BITS = 40
_BIAS = 1 << _OFFSET_BITS - 1  # keeps the offset of a read before an array's start positive

_NARROW_TYPES = {
    1: {"s8", "u8", "b8", "dp4a", "dp2a"},
    2: {"s16", "u16", "b16", "f16", "bf16", "f16x2", "bf16x2"},
}


class LoadSource(NamedTuple):
    """A line that loads from an array."""

    place: Place | None
    region: Region


class ProvenanceTracker:
    """Numbers the loads of one launch, and counts the products of loaded values."""

    def __init__(self, functions: Iterable[PtxFunction]) -> None:
        parts = {part for function in functions for each in function.statements for part in each.opcode.split(".")}
        self.unit = next((size for size, types in _NARROW_TYPES.items() if types & parts), 4)
        self.products = 0
        self._numbers: dict[LoadSource, int] = {}
        self._sources: list[LoadSource] = []

    def origins_of(self, source: LoadSource, offsets: Integers) -> Integers:
        """Returns the origins of the values that this line loads from these offsets."""
        if source not in self._numbers:
            self._sources.append(source)
            self._numbers[source] = len(self._sources)
        return offsets + ((self._numbers[source] << _OFFSET_BITS) + _BIAS)

    def locate(self, origin: int) -> tuple[LoadSource, int]:
        """Returns the load and the offset that an origin names."""
        number, offset = divmod(abs(origin), 1 << _OFFSET_BITS)
        return self._sources[number - 1], offset - _BIAS

    def locate_all(self, origins: Origins) -> tuple[Origins, Origins]:
        """Returns the address and the offset that each origin names. NO_ORIGIN and MIXED stay as they are."""
        numbers, offsets = np.divmod(np.abs(origins), 1 << _OFFSET_BITS)
        addresses = np.array([0, *(source.region.address for source in self._sources)])[numbers]
        return np.where(numbers, addresses, origins), np.where(numbers, offsets - _BIAS, 0)

    def count_products(self, left: Integers, right: Integers) -> None:
        """Counts one multiplication for each pair of origins in which both came from global memory."""
        self.products += int(np.count_nonzero(np.minimum(left, right) > NO_ORIGIN))


def combined(a: Integers, b: Integers) -> Integers:
    """Returns the origins of values computed from two others. Scaling by a constant keeps a value's origin."""
    return np.where((b == NO_ORIGIN) | (a == b), a, np.where(a == NO_ORIGIN, b, MIXED))


def with_columns(origins: Origins, count: int) -> Origins:
    """Returns the origins cut or padded to `count` units."""
    if origins.shape[1] >= count:
        return origins[:, :count]
    padded = np.zeros((len(origins), count), np.int64)
    padded[:, : origins.shape[1]] = origins
    return padded


def of_element(origins: Origins, first: int, count: int) -> Integers:
    """Returns one origin for the element in these columns: that of its lowest unit that has any."""
    if first >= origins.shape[1]:
        return NO_ORIGINS[:, 0]
    found = origins[:, first]
    for column in range(first + 1, min(first + count, origins.shape[1])):
        if found.all():
            break
        found = np.where(found == NO_ORIGIN, origins[:, column], found)
    return found


def side_by_side(columns: list[Integers]) -> Origins:
    """Returns the origins whose units have these origins, each for all threads or for each thread."""
    if len(columns) == 1:
        return columns[0][:, None]
    origins = np.empty((max(map(len, columns)), len(columns)), np.int64)
    for number, column in enumerate(columns):
        origins[:, number] = column
    return origins
