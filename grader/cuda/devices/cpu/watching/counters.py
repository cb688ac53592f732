"""Counts loads, operations, memory traffic and branches, and notes what a launch did to each allocation."""

from collections import defaultdict
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from grader.cuda.devices.cpu.machine.budget import LaunchStopped, StepBudget
from grader.cuda.devices.cpu.machine.lanes import AddressPattern
from grader.cuda.devices.cpu.machine.memory import Region
from grader.cuda.devices.cpu.machine.values import UNSIGNED, Integers, per_thread
from grader.cuda.devices.cpu.watching.access_log import AccessLog
from grader.cuda.devices.cpu.watching.hazards import Direction
from grader.cuda.devices.cpu.watching.traffic import WORD, WarpRequest, traffic_of
from grader.cuda.devices.interface import Branch, Counts, Fault, Touched, Traffic
from grader.records import Place

_Line = tuple[Place | None, Literal["global", "shared"], Direction]

MOST_TOUCHED_BYTES = 4 << 20  # of one allocation; the rest of a larger one is left out
_MOST_BYTES_IN_ALL = 5 * MOST_TOUCHED_BYTES  # of one launch

# What is counted for each thread, as rows of `BlockBatch.work`.
WORK_ROWS = LOADED_BYTES, FLOPS, MULTIPLIES, INTEGER_MULTIPLIES, TENSOR_MULTIPLIES = range(5)


class Footprint:
    """What one launch has done to one allocation so far: how often each unit was loaded, and who stored it last.

    A unit is a 4-byte word until the launch makes a narrower access.
    """

    def __init__(self, region: Region) -> None:
        self._region, self._unit = region, WORD
        self.size = -(-min(region.size, MOST_TOUCHED_BYTES) // WORD) * WORD
        self.was_read = False
        self._before = self._contents()
        self._loads = np.zeros(self.size // WORD, np.int32)
        self._writers = np.full(self.size // WORD, -1, np.int32)

    def is_unwritten(self, offset: int) -> bool:
        """Returns whether the launch has not yet stored to this offset."""
        return offset < self.size and self._writers.item(offset // self._unit) < 0

    def note_store(self, pattern: AddressPattern, start: int, width: int) -> None:
        """Notes one store of `width` bytes by each thread of the pattern."""
        unit = self._unit_for(width)
        units, threads = (pattern.offsets + start) >> unit.bit_length() - 1, pattern.lanes.threads
        if len(units) == 1:
            threads = threads[-1:]
        if start + pattern.span + width > self.size:
            kept = units * unit + width <= self.size
            units, threads = units[kept], threads[kept]
        for within in range(width // unit):
            self._writers[within:][units] = threads

    def note_loads(self, pattern: AddressPattern, starts: list[int], width: int) -> None:
        """Notes a load of `width` bytes by each thread of the pattern, once from each start."""
        unit = self._unit_for(width)
        offsets, readers = np.unique(per_thread(pattern.offsets, pattern.lanes.count), return_counts=True)
        turns = max((1 << 18) // len(offsets), 1)
        for first in range(0, len(starts), turns):
            units = (np.array(starts[first : first + turns])[:, None] + offsets >> unit.bit_length() - 1).ravel()
            times = np.tile(readers.astype(np.int32), len(units) // len(offsets))
            for within in range(width // unit):
                kept = units + within < len(self._loads)
                np.add.at(self._loads, units[kept] + within, times[kept])

    def touched(self) -> Touched:
        """Returns the record for the launch's report."""
        space: Literal["global", "const"] = "const" if self._region.space == "const" else "global"
        address, after = self._region.address, self._contents()
        return Touched(address, space, self._before, after, self._loads, self._writers, self._unit, self.was_read)

    def _unit_for(self, width: int) -> int:
        if width < self._unit:
            pieces, self._unit = self._unit // width, width
            self._loads, self._writers = self._loads.repeat(pieces), self._writers.repeat(pieces)
        return self._unit

    def _contents(self) -> NDArray[np.uint32]:
        return self._region.view(UNSIGNED[WORD])[: self.size // WORD].copy()


class LaunchCounters:
    """The counts of one launch, which its batches of blocks and its access logs are added to."""

    def __init__(self, budget: StepBudget) -> None:
        self._budget = budget
        self.footprints: dict[Region, Footprint] = {}
        self.branches: dict[Place | None, list[int]] = defaultdict(lambda: [0, 0])  # executed, diverged
        self.shared_bytes = 0
        self._traffic: dict[_Line, list[int]] = {}
        self._totals, self._busiest = np.zeros((2, len(WORK_ROWS)), np.int64)
        self._working_threads = self._touched_bytes = 0

    def touch(self, region: Region) -> None:
        """Starts the footprint of an allocation, just before the launch first accesses it."""
        if region not in self.footprints:
            footprint = Footprint(region)
            if not self._budget.patient:  # its one user may have as much of the machine as they like
                self._touched_bytes += footprint.size
                if self._touched_bytes > _MOST_BYTES_IN_ALL:
                    raise LaunchStopped(Fault("unsupported", reason="touched-memory"))
                self._budget.spend(20 + footprint.size // 32)  # which also bounds the memory that all reports hold
            self.footprints[region] = footprint

    def add_threads(self, work: Integers) -> None:
        """Adds the work of a finished batch, which has `WORK_ROWS` and a column a thread."""
        self._totals += work.sum(axis=1)
        self._busiest = np.maximum(self._busiest, work.max(axis=1))
        self._working_threads += int(np.count_nonzero(work[FLOPS] | work[INTEGER_MULTIPLIES]))

    def add_log(self, region: Region, log: AccessLog) -> None:
        """Adds the traffic and the loads of the logged accesses."""
        loads: dict[tuple[AddressPattern, int], list[int]] = defaultdict(list)
        for (site, pattern), entries in log.items():
            starts = [entry[1] for entry in entries]
            if region.space != "shared" and site.kind in ("read", "atomic", "swap"):
                self.footprints[region].was_read = True
            if site.kind == "read" and region.space != "shared":
                loads[pattern, site.width] += starts
            if (
                region.space in ("global", "shared")
                and site.kind not in ("atomic", "swap")
                and site.copy_stage != "end"
            ):
                space: Literal["global", "shared"] = "shared" if region.space == "shared" else "global"
                self._add_traffic((site.place, space, site.direction), pattern, starts, site.width)
        for (pattern, width), starts in loads.items():
            self.footprints[region].note_loads(pattern, starts, width)

    def _add_traffic(self, line: _Line, pattern: AddressPattern, starts: list[int], width: int) -> None:
        totals = self._traffic.setdefault(line, [0, 0, 0])
        request = WarpRequest(line[1] == "shared", line[2] == "write", width)
        for column, amount in enumerate(traffic_of(request, pattern, starts)):
            totals[column] += amount

    def counts(self) -> Counts:
        """Returns the record for the launch's report."""
        totals, busiest = self._totals.tolist(), self._busiest.tolist()
        return Counts(
            global_loads=-(-totals[LOADED_BYTES] // WORD),
            flops=totals[FLOPS],
            multiplies=totals[MULTIPLIES],
            busiest_global_loads=-(-busiest[LOADED_BYTES] // WORD),
            busiest_flops=busiest[FLOPS],
            busiest_multiplies=busiest[MULTIPLIES],
            working_threads=self._working_threads,
            shared_bytes=self.shared_bytes,
            traffic=tuple(Traffic(*line, *total) for line, total in self._traffic.items()),
            branches=tuple(Branch(place, *total) for place, total in self.branches.items()),
            global_load_bytes=totals[LOADED_BYTES],
            integer_multiplies=totals[INTEGER_MULTIPLIES],
            busiest_integer_multiplies=busiest[INTEGER_MULTIPLIES],
            tensor_multiplies=totals[TENSOR_MULTIPLIES],
        )
