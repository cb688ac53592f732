"""Sets of threads, and the patterns in which they address memory.

Kernels repeat themselves: the same threads take the same branch, and a loop's addresses differ from the last turn's
only by a constant. So whatever depends only on the set or the pattern is worked out once, and kept here.
"""

from functools import cached_property
from typing import NamedTuple

import numpy as np

from grader.cuda.devices.cpu.machine.budget import StepBudget
from grader.cuda.devices.cpu.machine.memory import Region
from grader.cuda.devices.cpu.machine.values import INT64, Integers, Mask, Value, retyped

WARP = 32


class LaneSplit(NamedTuple):
    """The two parts into which a condition divides a set of threads."""

    yes: Integers  # positions within the set that was split
    no: Integers
    yes_lanes: "Lanes"
    no_lanes: "Lanes"
    diverged_warps: int


class LaneSets:
    """The sets that one batch of blocks has formed. Equal sets are one object."""

    def __init__(self, numbers: Integers, block_size: int, budget: StepBudget) -> None:
        self.numbers = numbers  # of the batch's blocks in the launch, ascending
        self.blocks, self.block_size, self.budget = len(numbers), block_size, budget
        self.warps_per_block = -(-block_size // WARP)
        self.count = self.blocks * block_size
        self._known: dict[bytes, Lanes] = {}

    def of(self, index: Integers) -> "Lanes":
        """Returns the set of the threads with these numbers in the batch."""
        key = index.tobytes()
        if key not in self._known:
            self._known[key] = Lanes(index, self)
            self.budget.spend(20, len(index), held=2000 + 56 * len(index))
        return self._known[key]

    def forget(self) -> None:
        """Drops everything that has been remembered, to free memory."""
        for lanes in self._known.values():
            lanes.forget()
        self._known = {}


class Lanes:
    """Some threads of a batch, in ascending order."""

    def __init__(self, index: Integers, sets: LaneSets) -> None:
        self.index, self.sets, self.count = index, sets, len(index)
        self.forget()

    def forget(self) -> None:
        """Drops the set's remembered splits, unions and patterns."""
        self._splits: dict[bytes, LaneSplit] = {}
        self._unions: dict[Lanes, tuple[Lanes, Integers]] = {}
        self._patterns: dict[bytes, tuple[AddressPattern, int]] = {}
        self._recent: dict[str, tuple[Value, bytes, AddressPattern, int, int]] = {}
        self._uniform: AddressPattern | None = None

    @cached_property
    def threads(self) -> Integers:
        """Each thread's number in the launch."""
        return self.sets.numbers[self.blocks] * self.sets.block_size + self.in_block

    @cached_property
    def blocks(self) -> Integers:
        """The number, in the batch, of each thread's block."""
        return self.index // self.sets.block_size

    @cached_property
    def in_block(self) -> Integers:
        """Each thread's number in its block."""
        return self.index - self.blocks * self.sets.block_size

    @cached_property
    def in_warp(self) -> Integers:
        """Each thread's lane."""
        return self.in_block & (WARP - 1)

    @cached_property
    def warps(self) -> Integers:
        """The number, in the batch, of each thread's warp."""
        return self.blocks * self.sets.warps_per_block + self.in_block // WARP

    @cached_property
    def distinct_blocks(self) -> Integers:
        """The blocks that have a thread here."""
        return _distinct(self.blocks)

    @cached_property
    def distinct_warps(self) -> Integers:
        """The warps that have a thread here."""
        return _distinct(self.warps)

    @property
    def has_whole_warps(self) -> bool:
        """Whether all 32 lanes of each of its warps are here."""
        return self.count == len(self.distinct_warps) * WARP

    def split(self, mask: Mask) -> LaneSplit:
        """Divides the set by a condition with an entry for each thread."""
        key = mask.tobytes()
        if key not in self._splits:
            yes, no = np.flatnonzero(mask), np.flatnonzero(~mask)
            ours, theirs = self.sets.of(self.index[yes]), self.sets.of(self.index[no])
            diverged = len(ours.distinct_warps) + len(theirs.distinct_warps) - len(self.distinct_warps)
            self._splits[key] = LaneSplit(yes, no, ours, theirs, diverged)
            self.sets.budget.spend(20, self.count, held=500 + 9 * self.count)
        return self._splits[key]

    def union(self, other: "Lanes") -> tuple["Lanes", Integers]:
        """Returns both sets as one, and the order into which their joined values must be put."""
        if other not in self._unions:
            joined = np.concatenate((self.index, other.index))
            order = joined.argsort(kind="stable")
            self._unions[other] = (self.sets.of(joined[order]), order)
            self.sets.budget.spend(10, len(order), held=500 + 8 * len(order))
        return self._unions[other]

    def pattern(self, addresses: Value, register: str = "") -> tuple["AddressPattern", int]:
        """Returns the addresses' pattern, and the lowest of them. A register usually keeps the pattern that it had."""
        if len(addresses) == 1:
            if self._uniform is None:
                self._uniform = AddressPattern(self, np.zeros(1, INT64))
            return self._uniform, addresses.item()
        recent = self._recent.get(register)
        if recent and recent[0] is addresses:
            return recent[2], recent[4]
        signed = retyped(addresses, INT64)
        first = signed.item(0)
        relative = signed - first
        key = relative.tobytes()
        if recent and recent[1] == key:
            pattern, below = recent[2:4]
        else:
            pattern, below = self._patterns.get(key) or self._new_pattern(key, relative)
            self.sets.budget.spend(1, self.count, held=0 if recent else 16 * self.count)
        self._recent[register] = (addresses, key, pattern, below, first + below)
        return pattern, first + below

    def _new_pattern(self, key: bytes, relative: Integers) -> tuple["AddressPattern", int]:
        below = int(relative.min())
        self._patterns[key] = (AddressPattern(self, relative - below if relative.any() else relative[:1]), below)
        self.sets.budget.spend(60, self.count, held=1000 + 32 * self.count)
        return self._patterns[key]


class AddressPattern:
    """How far each thread's address is above the lowest. `offsets` has one entry if they are all the same."""

    def __init__(self, lanes: Lanes, offsets: Integers) -> None:
        self.lanes, self.offsets = lanes, offsets
        self.span = int(offsets.view(np.uint64).max())
        self.low_bits = int(np.bitwise_or.reduce(offsets))
        self.costs: dict[object, tuple[int, int]] = {}  # kept for traffic.py
        self._indices: dict[tuple[int, int, int], Integers] = {}
        self._overlaps: dict[tuple[int, int], bool] = {}

    def index(self, region: Region, size: int) -> Integers:
        """Returns each thread's index into the region seen as elements of that size, each in its own copy."""
        key = (region.threads_per_copy, region.stride, size) if region.threads_per_copy else (0, 0, size)
        index = self._indices.get(key)
        if index is None:
            offsets = self.offsets
            if region.threads_per_copy:
                offsets = offsets + self.lanes.index // region.threads_per_copy * region.stride
            index = self._indices[key] = offsets >> (size.bit_length() - 1)
            self.lanes.sets.budget.spend(3, len(index), held=8 * len(index))
        return index

    def overlaps(self, region: Region) -> bool:
        """Returns whether two threads have the same cell."""
        key = (region.threads_per_copy, region.stride)
        if key not in self._overlaps:
            self._overlaps[key] = len(_distinct(np.sort(self.index(region, 1)))) < self.lanes.count
        return self._overlaps[key]


def _distinct(ascending: Integers) -> Integers:
    first = np.ones(len(ascending), bool)
    np.not_equal(ascending[1:], ascending[:-1], out=first[1:])
    return ascending[first]
