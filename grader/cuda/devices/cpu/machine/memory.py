"""The device's address space. Every allocation and variable is a region, far from all the others.

So an index that runs out of one never lands in the next, and the nearest region is the one that was meant.
"""

from collections import deque
from itertools import count
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from grader.cuda.devices.cpu.machine.values import DType, Integers, Value
from grader.records import Buffer

RegionSpace = Literal["global", "const", "shared", "local", "param"]

CAPACITY = 96 << 20  # three matrices of 2,500 a side; marks and the search for races take several times as much
# A zone is 32 GiB. Its region starts 8 GiB in, which leaves room for any int or unsigned index of a float.
ZONE_BITS = 35
_LEAD = 1 << 33
# Linux maps nothing here unasked, so the host can hold managed memory at the same address.
_HOST_ZONES = range((1 << 44) >> ZONE_BITS, (5 << 44) >> ZONE_BITS)
FIRST_FAR_ZONE = (1 << 48) >> ZONE_BITS

# A byte's mark is 0 until it is set, so that untouched marks take no memory. unset_values.py gives the other values.
SET = 1
_LARGE = 256 << 10
_LONG_COPY = 4 << 20  # a longer one comes in pieces


class Region:
    """An allocation or variable. Shared and local ones have a copy for each block or thread, `stride` bytes apart."""

    def __init__(
        self, space: RegionSpace, address: int, size: int, name: str = "", copies: int = 1, threads_per_copy: int = 0
    ) -> None:
        self.space, self.address, self.size, self.name = space, address, size, name
        self.threads_per_copy = (
            threads_per_copy if copies > 1 else 0
        )  # how many threads have the same copy; 0 if all have
        self.stride = (size + 15) & ~15
        self.limit = size  # 0 once freed
        self.freed = False
        self.bytes: NDArray[np.uint8] = np.zeros(copies * self.stride, np.uint8)
        self.marks: NDArray[np.uint8] | None = np.zeros(copies * self.stride, np.uint8)  # None if all is set
        self.origins: Integers | None = None  # of shared and local memory in a traced launch; see provenance.py
        self._views: dict[DType, Value] = {}

    def view(self, dtype: DType) -> Value:
        """Returns the bytes as an array of that type."""
        view = self._views.get(dtype)
        if view is None:
            view = self._views[dtype] = self.bytes.view(dtype)
        return view

    def write(self, offset: int, data: Buffer) -> None:
        """Copies bytes in, and marks them as set."""
        self.bytes[offset : offset + len(data)] = np.frombuffer(data, np.uint8)
        if len(data) == self.size and not self.threads_per_copy:
            self.marks = None
        elif self.marks is not None:
            self.marks[offset : offset + len(data)] = SET
            if offset + len(data) == self.size > _LONG_COPY and not self.threads_per_copy:
                self.drop_marks_if_all_set()

    def copy_from(self, source: "Region", offset: int, source_offset: int, size: int) -> None:
        """Copies bytes from another region, with their marks."""
        to, origin = slice(offset, offset + size), slice(source_offset, source_offset + size)
        self.bytes[to] = source.bytes[origin]
        if self.marks is None and source.marks is not None:
            self.marks = np.full(len(self.bytes), SET, np.uint8)
        if self.marks is not None:
            self.marks[to] = SET if source.marks is None else source.marks[origin]

    def reset(self, threads: Integers) -> None:
        """Makes these threads' copies of a local variable as new."""
        if self.marks is None:
            self.marks = np.full(len(self.bytes), SET, np.uint8)
        if self.size:
            self.bytes.reshape(-1, self.stride)[threads] = self.marks.reshape(-1, self.stride)[threads] = 0
            if self.origins is not None:
                self.origins.reshape(len(self.bytes) // self.stride, -1)[threads] = 0

    def drop_marks_if_all_set(self) -> None:
        """Drops the marks once every byte is set, since loads are quicker without them."""
        if self.marks is not None and self.size and self.marks[0] == SET:
            marks = self.marks.reshape(-1, self.stride)[:, : self.size]
            if marks.min() == marks.max():
                self.marks = None

    @property
    def is_fresh(self) -> bool:
        """Whether nothing at all has been written to it."""
        return self.marks is not None and not self.marks[:1].any() and not self.marks.any()

    def replace_contents(self, data: NDArray[np.uint8], marks: NDArray[np.uint8] | None) -> None:
        """Takes these arrays as its own."""
        self.bytes, self.marks, self._views = data, marks, {}

    def release(self) -> None:
        """Frees the bytes. The region stays, so that a later access to it can be named."""
        self.freed, self.limit, self.marks, self._views = True, 0, None, {}
        self.bytes = np.zeros(0, np.uint8)


class Backup:
    """What some regions held before a launch first stored to them, so that the launch can be taken back."""

    def __init__(self) -> None:
        self.saved: dict[Region, tuple[NDArray[np.uint8], NDArray[np.uint8] | None] | None] = {}  # None if all unset

    def save(self, region: Region) -> None:
        """Keeps a copy of the region, unless it has one."""
        if region not in self.saved:
            self.saved[region] = None if region.is_fresh else _copies(region.bytes, region.marks)

    def restore(self) -> None:
        """Makes each region as it was. This may be done again later."""
        for region, saved in self.saved.items():
            size = len(region.bytes)
            region.replace_contents(*_copies(*saved) if saved else (np.zeros(size, np.uint8), np.zeros(size, np.uint8)))


def _copies(
    data: NDArray[np.uint8], marks: NDArray[np.uint8] | None
) -> tuple[NDArray[np.uint8], NDArray[np.uint8] | None]:
    return data.copy(), None if marks is None else marks.copy()


class AddressSpace:
    """The regions of one device, each in a zone of addresses of its own."""

    def __init__(self, capacity: int, reuses_large: bool = False) -> None:
        self._capacity, self._reuses_large = capacity, reuses_large
        self.zones: dict[int, Region] = {}
        self._used = 0
        self._host_zones = iter(_HOST_ZONES)
        self._freed_zones: deque[int] = deque()
        self._far_zones = count(FIRST_FAR_ZONE)

    def allocate(self, size: int, space: RegionSpace = "global", name: str = "") -> Region | None:
        """Returns a new region that the host may use, or None if there is no room."""
        if not 0 <= size <= self._capacity - self._used - _overhead(0):
            return None
        self._used += _overhead(size)
        zone = self._next_zone(size)
        return self.add(Region(space, self.far_address() if zone is None else (zone << ZONE_BITS) + _LEAD, size, name))

    def _next_zone(self, size: int) -> int | None:
        """Returns a zone for an allocation. A freed one comes last, so that a use after free is still seen as one.

        With `reuses_large`, a loop that allocates its matrices anew gets the same addresses each time, as on a GPU.
        Its launches are then known for repeats.
        """
        reuses = self._reuses_large and size >= _LARGE
        if same := [zone for zone in self._freed_zones if self.zones[zone].size == size] if reuses else []:
            self._freed_zones.remove(min(same))
            return min(same)
        return next(self._host_zones, None) or (self._freed_zones.popleft() if self._freed_zones else None)

    def free(self, address: int) -> None:
        """Frees the allocation at this address."""
        region = self.zones[address >> ZONE_BITS]
        if not region.freed:
            region.release()
            self._used -= _overhead(region.size)
            self._freed_zones.append(address >> ZONE_BITS)

    def far_address(self) -> int:
        """Returns a new address for a region that the host never sees."""
        return (next(self._far_zones) << ZONE_BITS) + _LEAD

    def add(self, region: Region) -> Region:
        """Makes the region reachable at its address, and returns it."""
        self.zones[region.address >> ZONE_BITS] = region
        return region

    def remove(self, region: Region) -> None:
        """Makes the region unreachable."""
        del self.zones[region.address >> ZONE_BITS]

    def find(self, address: int) -> tuple[Region, int]:
        """Returns the region that an allocated address is in, and its offset there."""
        region = self.zones[address >> ZONE_BITS]
        return region, address - region.address


def _overhead(size: int) -> int:
    """Returns an allocation's share of the capacity, its Python objects included."""
    return size + 1024
