"""Follows unset values through registers and memory, and reports only those that come to matter.

A value's taint is a byte for each thread: 0 if it is set, else the number of its origin, which is the load of unset
memory or the first use of the unset register. A value is as set as its lowest byte, since padding follows data.
"""

from dataclasses import dataclass

import numpy as np
from msgspec.structs import replace
from numpy.typing import NDArray

from grader.cuda.devices.cpu.machine.lanes import Lanes
from grader.cuda.devices.cpu.machine.memory import Region
from grader.cuda.devices.cpu.machine.values import Integers, Mask, per_thread
from grader.cuda.devices.cpu.watching.hazards import HazardCollector
from grader.records import Place

Taint = NDArray[np.uint8]

NO_SOURCE_YET = 1  # a memory mark is the taint XOR 1, so this is the mark 0 that new memory has
COMPUTED = 0x80  # a flag: the value is no mere copy, and so is not a struct's padding
CLEAN: Taint = np.zeros(1, np.uint8)
FRESH: Taint = np.full(1, NO_SOURCE_YET, np.uint8)


@dataclass
class _UnsetSource:
    place: Place | None
    region: Region | None  # None for a register
    register: str  # "function %register"
    times: Integers  # for each thread of the batch
    offsets: Integers  # of each thread's first such load
    offenders: Mask


class UnsetTracker:
    """Of the unset values in one batch."""

    def __init__(self, all_lanes: Lanes) -> None:
        self._all_lanes = all_lanes
        self._numbers: dict[tuple[Place | None, Region | None, str], int] = {}
        self._sources: dict[int, _UnsetSource] = {}

    def with_source(
        self,
        taint: Taint,
        lanes: Lanes,
        place: Place | None,
        region: Region | None = None,
        offsets: Integers | None = None,
        register: str = "",
    ) -> Taint:
        """The taint, with this place as the origin of whatever had none."""
        fresh = taint == NO_SOURCE_YET
        if not fresh.any():
            return taint
        number = self._number(place, region, register)
        origin, chosen = self._sources[number], per_thread(fresh, lanes.count)
        index = lanes.index[chosen]
        if offsets is not None:
            first = origin.times[index] == 0
            origin.offsets[index[first]] = per_thread(offsets, lanes.count)[chosen][first]
        origin.times[index] += 1
        return np.where(fresh, np.uint8(number), taint)

    def _number(self, place: Place | None, region: Region | None, register: str) -> int:
        key = (place, region, register)
        if key not in self._numbers:
            number = self._numbers[key] = min(len(self._sources) + NO_SOURCE_YET + 1, COMPUTED - 1)
            times, offsets = np.zeros((2, self._all_lanes.count), np.int64)
            self._sources.setdefault(number, _UnsetSource(place, region, register, times, offsets, times != 0))
        return self._numbers[key]

    def report_if_unset(self, taint: Taint, lanes: Lanes) -> None:
        """A value that has been placed has reached global memory, an address or a branch."""
        if not taint.any():
            return
        numbers = per_thread(taint & (COMPUTED - 1), lanes.count)
        for number in np.flatnonzero(np.bincount(numbers)[1:]) + 1:
            self._sources[int(number)].offenders[lanes.index[numbers == number]] = True

    def report(self, hazards: HazardCollector) -> None:
        for origin in self._sources.values():
            if not origin.offenders.any():
                continue
            # Through shared memory or a shuffle, those who used the value may not be those who loaded it.
            both = origin.offenders & (origin.times > 0)
            index = np.flatnonzero(both if both.any() else origin.times)
            threads = self._all_lanes.threads[index]
            offset = origin.offsets[index[0]]
            hazard = hazards.describe("uninitialized-read", origin.place, threads[0], origin.region, "read", offset)
            if origin.region is None:
                hazard = replace(hazard, space="register", variable=hazards.source_name(origin.register))
            hazards.add(hazard, threads, int(origin.times[index].sum()))


def as_computed(taint: Taint) -> Taint:
    return np.where(taint, taint | COMPUTED, taint)
