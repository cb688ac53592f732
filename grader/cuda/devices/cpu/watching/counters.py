"""Counts loads, operations, memory traffic and branches, and notes what a launch did to each allocation."""

from collections import defaultdict
from typing import Literal

import numpy as np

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

MOST_TOUCHED_WORDS = 1 << 20  # of one allocation; the rest of a larger one is left out
_MOST_WORDS_IN_ALL = 5 * MOST_TOUCHED_WORDS  # of one launch


class Footprint:
    """What one launch has done to one allocation so far."""

    def __init__(self, region: Region) -> None:
        self.region = region
        self.words = min(-(-region.size // WORD), MOST_TOUCHED_WORDS)
        self.before = self._contents()
        self.loads = np.zeros(self.words, np.int32)
        self.writer = np.full(self.words, -1, np.int32)

    def is_new(self, offset: int) -> bool:
        return offset // WORD < self.words and self.writer.item(offset // WORD) < 0

    def note_store(self, pattern: AddressPattern, start: int, width: int) -> None:
        words, threads = (pattern.offsets + start) >> 2, pattern.lanes.threads
        if len(words) == 1:
            threads = threads[-1:]
        if start + pattern.span + width > self.words * WORD:
            kept = words + (width - 1) // WORD < self.words
            words, threads = words[kept], threads[kept]
        for word in range(-(-width // WORD)):
            self.writer[word:][words] = threads

    def note_loads(self, pattern: AddressPattern, starts: list[int], width: int) -> None:
        offsets, readers = np.unique(per_thread(pattern.offsets, pattern.lanes.count), return_counts=True)
        turns = max((1 << 18) // len(offsets), 1)
        for first in range(0, len(starts), turns):
            words = (np.array(starts[first : first + turns])[:, None] + offsets >> 2).ravel()
            times = np.tile(readers.astype(np.int32), len(words) // len(offsets))
            for word in range(-(-width // WORD)):
                kept = words + word < self.words
                np.add.at(self.loads, words[kept] + word, times[kept])

    def touched(self) -> Touched:
        space: Literal["global", "const"] = "const" if self.region.space == "const" else "global"
        return Touched(self.region.address, space, self.before, self._contents(), self.loads, self.writer)

    def _contents(self) -> np.typing.NDArray[np.uint32]:
        return self.region.view(UNSIGNED[WORD])[: self.words].copy()


class LaunchCounters:
    def __init__(self, budget: StepBudget) -> None:
        self._budget = budget
        self.footprints: dict[Region, Footprint] = {}
        self.branches: dict[Place | None, list[int]] = defaultdict(lambda: [0, 0])  # executed, diverged
        self._traffic: dict[_Line, list[int]] = {}
        self._totals = [0, 0, 0]  # bytes loaded, operations and multiplies
        self._busiest = [0, 0, 0]
        self._working = self._words = 0
        self.shared_bytes = 0

    def touch(self, region: Region) -> None:
        if region not in self.footprints:
            footprint = Footprint(region)
            self._words += footprint.words
            if self._words > _MOST_WORDS_IN_ALL:
                raise LaunchStopped(Fault("unsupported", detail="a launch that touches so much memory"))
            self.footprints[region] = footprint
            self._budget.spend(20 + footprint.words // 8)  # which also bounds the memory that all reports hold

    def add_threads(self, work: Integers) -> None:
        """`work` has a column a thread: bytes loaded, operations and multiplies."""
        self._totals = [a + b for a, b in zip(self._totals, work.sum(axis=1).tolist(), strict=True)]
        self._busiest = list(map(max, self._busiest, work.max(axis=1).tolist()))
        self._working += int(np.count_nonzero(work[1]))

    def add_log(self, region: Region, log: AccessLog) -> None:
        loads: dict[tuple[AddressPattern, int], list[int]] = defaultdict(list)
        for (site, pattern), entries in log.items():
            starts = [entry[1] for entry in entries]
            if site.kind == "read" and region.space != "shared":
                loads[pattern, site.width] += starts
            if region.space in ("global", "shared") and site.kind not in ("atomic", "swap"):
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
        (loaded, flops, multiplies), (most_loaded, most_flops, most_multiplies) = self._totals, self._busiest
        return Counts(
            global_loads=-(-loaded // WORD),
            flops=flops,
            multiplies=multiplies,
            busiest_global_loads=-(-most_loaded // WORD),
            busiest_flops=most_flops,
            busiest_multiplies=most_multiplies,
            working_threads=self._working,
            shared_bytes=self.shared_bytes,
            traffic=tuple(Traffic(*line, *total) for line, total in self._traffic.items()),
            branches=tuple(Branch(place, *total) for place, total in self.branches.items()),
        )
