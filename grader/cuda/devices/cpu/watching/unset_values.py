"""Follows unset values through registers and memory, and reports only those that come to matter.

A value's *taint* is a byte for each thread. It is 0 if the value is set. Otherwise it numbers the value's source: the
load of unset memory, or the first use of the unset register. A source is reported once a value from it reaches global
memory, an address or a branch. A value is as set as its lowest byte, since a struct's padding follows its data.
"""

from dataclasses import dataclass, field

import numpy as np
from msgspec.structs import replace
from numpy.typing import NDArray

from grader.cuda.devices.cpu.machine.lanes import Lanes
from grader.cuda.devices.cpu.machine.memory import Region
from grader.cuda.devices.cpu.machine.values import Integers, Mask, per_thread
from grader.cuda.devices.cpu.watching.hazards import HazardCollector
from grader.cuda.devices.interface import Hazard
from grader.records import Place

Taint = NDArray[np.uint8]

NO_SOURCE_YET = 1  # a byte's mark in memory is its taint XOR 1, so this is the mark 0 that new memory has
_FIRST_SOURCE = 3
COMPUTED = 0x80  # a flag: the value is no mere copy, and so is not a struct's padding
CLEAN: Taint = np.zeros(1, np.uint8)
FRESH: Taint = np.full(1, NO_SOURCE_YET, np.uint8)
IN_FLIGHT: Taint = np.full(1, 2, np.uint8)  # of memory whose asynchronous copy nobody has waited for yet


@dataclass(frozen=True)
class UnsetSource:
    """A line that loads unset memory, or that is the first to use an unset register."""

    place: Place | None
    region: Region | None = None  # None for a register
    register: str = ""  # "function %register"
    element_size: int = field(default=4, compare=False)
    in_flight: bool = False  # the memory is not unset, but an asynchronous copy to it is under way
    copied_at: Place | None = None


@dataclass
class _SourceTally:
    """What each thread of the batch did with one source."""

    source: UnsetSource
    times: Integers  # how often it took an unset value from there
    offsets: Integers  # of its first such load
    offenders: Mask  # it let such a value matter


class UnsetTracker:
    """Numbers the sources of unset values in one batch, and remembers which of them came to matter."""

    def __init__(self, all_lanes: Lanes) -> None:
        self._all_lanes = all_lanes
        self._numbers: dict[UnsetSource, int] = {}
        self._tallies: dict[int, _SourceTally] = {}

    def with_source(self, taint: Taint, lanes: Lanes, source: UnsetSource, offsets: Integers | None = None) -> Taint:
        """Returns the taint, with this source for each thread whose value was unset and had none yet."""
        fresh = taint == (IN_FLIGHT if source.in_flight else FRESH)
        if not fresh.any():
            return taint
        number = self._number(source)
        tally, chosen = self._tallies[number], per_thread(fresh, lanes.count)
        index = lanes.index[chosen]
        if offsets is not None:
            first = tally.times[index] == 0
            tally.offsets[index[first]] = per_thread(offsets, lanes.count)[chosen][first]
        tally.times[index] += 1
        return np.where(fresh, np.uint8(number), taint)

    def _number(self, source: UnsetSource) -> int:
        """Sources past the most that a byte can tell apart share the last number."""
        if source not in self._numbers:
            number = self._numbers[source] = min(len(self._tallies) + _FIRST_SOURCE, COMPUTED - 1)
            times, offsets = np.zeros((2, self._all_lanes.count), np.int64)
            self._tallies.setdefault(number, _SourceTally(source, times, offsets, times != 0))
        return self._numbers[source]

    def source_of(self, taint: int) -> UnsetSource | None:
        """Returns where a value with this taint came from, or None if it is set."""
        tally = self._tallies.get(taint & (COMPUTED - 1))
        return tally.source if tally else UnsetSource(None) if taint else None

    def report_if_unset(self, taint: Taint, lanes: Lanes) -> None:
        """Notes that values with this taint have reached global memory, an address or a branch."""
        if not taint.any():
            return
        numbers = per_thread(taint & (COMPUTED - 1), lanes.count)
        for number in np.flatnonzero(np.bincount(numbers)[1:]) + 1:
            self._tallies[int(number)].offenders[lanes.index[numbers == number]] = True

    def report(self, hazards: HazardCollector) -> None:
        """Adds a hazard for each source that mattered. It counts every thread that took an unset value from there."""
        for tally in self._tallies.values():
            if tally.offenders.any():
                threads = self._all_lanes.threads[tally.times > 0]
                hazards.add(self._hazard(tally, hazards), threads, int(tally.times.sum()))

    def _hazard(self, tally: _SourceTally, hazards: HazardCollector) -> Hazard:
        # Through shared memory or a shuffle, those who used the value may not be those who loaded it.
        source, both = tally.source, tally.offenders & (tally.times > 0)
        first = np.flatnonzero(both if both.any() else tally.times)[0]
        hazard = hazards.describe("uninitialized-read", source.place, self._all_lanes.threads[first])
        if source.in_flight:
            hazard = replace(hazard, kind="unawaited-copy", other_place=source.copied_at, other_access="write")
        if source.region is None:
            return replace(hazard, space="register", access="read", variable=hazards.source_name(source.register))
        return hazards.at_element(hazard, source.region, "read", tally.offsets[first], source.element_size)


def as_computed(taint: Taint) -> Taint:
    """Returns the taint of a result that was computed from a value with this taint."""
    return np.where(taint, taint | COMPUTED, taint)
