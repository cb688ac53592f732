"""Follows unset values through registers and memory, and reports only those that come to matter.

A value's taint is a byte for each thread: 0 if it is set, else the number of its origin, which is the load of unset
memory or the first use of the unset register. A value is as set as its lowest byte, since padding follows data.
"""

from dataclasses import dataclass

import numpy as np
from msgspec.structs import replace
from numpy.typing import NDArray

from grader.cuda.devices.cpu.hazards import Hazards
from grader.cuda.devices.cpu.lanes import Lanes
from grader.cuda.devices.cpu.memory import Region
from grader.cuda.devices.cpu.values import Integers, Mask, for_each
from grader.records import Place

Taint = NDArray[np.uint8]

NO_ORIGIN_YET = 1  # a memory mark is the taint XOR 1, so this is the mark 0 that new memory has
COMPUTED = 0x80  # a flag: the value is no mere copy, and so is not a struct's padding
CLEAN: Taint = np.zeros(1, np.uint8)
FRESH: Taint = np.full(1, NO_ORIGIN_YET, np.uint8)


@dataclass
class _Origin:
    place: Place | None
    region: Region | None  # None for a register
    register: str  # "function %register"
    times: Integers  # for each thread of the batch
    offsets: Integers  # of each thread's first such load
    guilty: Mask


class Origins:
    """Of the unset values in one batch."""

    def __init__(self, everyone: Lanes) -> None:
        self._everyone = everyone
        self._numbers: dict[tuple[Place | None, Region | None, str], int] = {}
        self._origins: dict[int, _Origin] = {}

    def placed(
        self,
        taint: Taint,
        lanes: Lanes,
        place: Place | None,
        region: Region | None = None,
        offsets: Integers | None = None,
        register: str = "",
    ) -> Taint:
        """The taint, with this place as the origin of whatever had none."""
        fresh = taint == NO_ORIGIN_YET
        if not fresh.any():
            return taint
        number = self._number(place, region, register)
        origin, chosen = self._origins[number], for_each(fresh, lanes.count)
        index = lanes.index[chosen]
        if offsets is not None:
            first = origin.times[index] == 0
            origin.offsets[index[first]] = for_each(offsets, lanes.count)[chosen][first]
        origin.times[index] += 1
        return np.where(fresh, np.uint8(number), taint)

    def _number(self, place: Place | None, region: Region | None, register: str) -> int:
        key = (place, region, register)
        if key not in self._numbers:
            number = self._numbers[key] = min(len(self._origins) + NO_ORIGIN_YET + 1, COMPUTED - 1)
            times, offsets = np.zeros((2, self._everyone.count), np.int64)
            self._origins.setdefault(number, _Origin(place, region, register, times, offsets, times != 0))
        return self._numbers[key]

    def blame(self, taint: Taint, lanes: Lanes) -> None:
        """A value that has been placed has reached global memory, an address or a branch."""
        if not taint.any():
            return
        numbers = for_each(taint & (COMPUTED - 1), lanes.count)
        for number in np.flatnonzero(np.bincount(numbers)[1:]) + 1:
            self._origins[int(number)].guilty[lanes.index[numbers == number]] = True

    def report(self, hazards: Hazards) -> None:
        for origin in self._origins.values():
            if not origin.guilty.any():
                continue
            # Through shared memory or a shuffle, those who used the value may not be those who loaded it.
            both = origin.guilty & (origin.times > 0)
            index = np.flatnonzero(both if both.any() else origin.times)
            threads = self._everyone.threads[index]
            offset = origin.offsets[index[0]]
            hazard = hazards.describe("uninitialized-read", origin.place, threads[0], origin.region, "read", offset)
            if origin.region is None:
                hazard = replace(hazard, space="register", variable=hazards.source_name(origin.register))
            hazards.add(hazard, threads, int(origin.times[index].sum()))


def computed(taint: Taint) -> Taint:
    return np.where(taint, taint | COMPUTED, taint)
