"""Searches a region's access log for races, and reports them.

The log is too large to compare every pair of accesses. So a first pass finds the *contested* cells, which one thread
stored and another touched. Only the accesses to those are put in a table, for `cell_history.py` to judge. If even they
are too many, every nth cell is taken as a sample.
"""

from collections.abc import Iterator

import numpy as np
from msgspec.structs import replace

from grader.cuda.devices.cpu.decoding.speculation import SharedElement
from grader.cuda.devices.cpu.machine.budget import StepBudget
from grader.cuda.devices.cpu.machine.lanes import AddressPattern, Lanes
from grader.cuda.devices.cpu.machine.memory import Region
from grader.cuda.devices.cpu.machine.values import UNSIGNED, Integers, Mask, part, per_thread
from grader.cuda.devices.cpu.watching.access_log import AccessLog, LogEntry
from grader.cuda.devices.cpu.watching.cell_history import AccessChunk, AccessTable, CellHistory
from grader.cuda.devices.cpu.watching.happens_before import HappensBefore
from grader.cuda.devices.cpu.watching.hazards import HazardCollector, PendingRace

_AT_ONCE = 1 << 17  # accesses
_MOST_SAMPLES = 5


class RaceFinder:
    """The search of one log."""

    def __init__(
        self, region: Region, log: AccessLog, ordering: HappensBefore, hazards: HazardCollector, budget: StepBudget
    ) -> None:
        self.region, self.log, self.ordering, self.hazards, self.budget = region, log, ordering, hazards, budget
        self.cell_size = min(site.size for site, _ in log)
        self.large = sum(pattern.lanes.count * len(entries) for (_, pattern), entries in log.items()) > _AT_ONCE

    def search(self) -> int:
        """Reports any races. Returns the number of accesses among which they were, or 0 if there were none."""
        contested, accesses = self._contested()
        samples = -(-accesses // _AT_ONCE) | 1
        for sample in range(min(samples, _MOST_SAMPLES) if accesses else 0):
            chosen = np.zeros_like(contested)
            chosen[sample::samples] = contested[sample::samples]
            if chosen.any() and self._examine(chosen):
                return accesses
        return 0

    def _chunks(self, *, stores_only: bool = False) -> Iterator[AccessChunk]:
        for (site, pattern), entries in self.log.items():
            if stores_only and site.kind == "read":
                continue
            for_all = self.large and not site.speculative and _all_alike(pattern, entries)
            positions = self._examined_threads(pattern.lanes, for_all)
            threads = pattern.lanes.threads[positions]
            if not len(threads):
                continue
            index = per_thread(pattern.index(self.region, 1), pattern.lanes.count)[positions]
            spread = (index // self.cell_size)[:, None] + np.arange(site.width // self.cell_size)
            turns = max(_AT_ONCE // spread.size, 1)
            for first in range(0, len(entries), turns):
                some = entries[first : first + turns]
                starts = np.array([entry[1] for entry in some]) // self.cell_size
                self.budget.spend(20 + len(some) * spread.size // 200)
                yield AccessChunk(site, some, starts[:, None, None] + spread, threads, positions, for_all)

    def _examined_threads(self, lanes: Lanes, for_all: bool) -> Integers | slice:
        """Returns the positions of the threads whose accesses are searched: all, unless the log is large."""
        if for_all:
            return np.flatnonzero((lanes.in_block == 0) | (lanes.in_block == lanes.sets.block_size - 1))
        # An mbarrier does not empty the log as `__syncthreads` does, so a right kernel's log grows very long.
        if self.large and self.region.space == "shared" and self.ordering.has_mbarriers:
            return np.flatnonzero((lanes.blocks == 0) | (lanes.blocks == lanes.sets.blocks - 1))
        return slice(None)

    def _contested(self) -> tuple[Mask, int]:
        """Returns the cells that one thread stored and another touched, and at most how many accesses they had."""
        owner = np.zeros(len(self.region.bytes) // self.cell_size, np.int32)
        contested, accesses, any_contested = np.zeros(len(owner), bool), 0, False
        for chunk in self._chunks(stores_only=True):
            owner[chunk.cells] = chunk.threads[:, None] + 1
        for chunk in self._chunks():
            owners = owner[chunk.cells]
            stored = owners != 0
            accesses += int(np.count_nonzero(stored))
            foreign = stored & (owners != chunk.threads[:, None] + 1)
            if foreign.any():
                contested[chunk.cells[foreign]] = any_contested = True
        return contested, accesses if any_contested else 0

    def _examine(self, chosen: Mask) -> bool:
        """Reports the races on the chosen cells, and returns whether there were any."""
        chunks: list[AccessChunk] = []
        tables, loads = [], 0
        for chunk in self._chunks():
            if chunk.site.kind == "read" and loads > 2 * _AT_ONCE:
                continue  # leaving out a load can hide a race, but never invents one
            tables.append(self._table(chunk, len(chunks), chosen))
            chunks.append(chunk._replace(cells=chunk.cells[:0].copy()))
            loads += len(tables[-1].cell) * (chunk.site.kind == "read")
        columns = AccessTable(*map(np.concatenate, zip(*tables, strict=True)))
        order = np.argsort(columns.cell << 32 | columns.time, kind="stable")
        accesses = AccessTable._make(column[order] for column in columns)
        self.budget.spend(500 + len(order) // 6)
        earlier, later = CellHistory(accesses, chunks, self.ordering).races()
        if len(later):
            self._report(accesses, chunks, earlier, later)
        return len(later) > 0

    def _table(self, chunk: AccessChunk, number: int, chosen: Mask) -> AccessTable:
        """Returns a chunk's accesses to the chosen cells."""
        turn, thread, piece = np.nonzero(chosen[chunk.cells])
        times = np.array([entry[0] for entry in chunk.entries])
        dtype = UNSIGNED[self.cell_size]
        value, changed = np.zeros(len(turn), dtype), np.ones(len(turn), bool)
        if chunk.site.kind == "write" and len(turn):
            values = np.empty((*chunk.cells.shape[:2], chunk.site.count), UNSIGNED[chunk.site.size])
            changes = np.empty(values.shape, bool)
            for row, (_, _, stored) in enumerate(chunk.entries):
                assert stored
                for element in range(chunk.site.count):
                    was_changed = stored.changed[element]
                    values[row, :, element] = part(stored.values[element], chunk.positions)
                    changes[row, :, element] = (
                        was_changed.any() if chunk.for_all else part(was_changed, chunk.positions)
                    )
            value = values.view(dtype)[turn, thread, piece]
            changed = changes[turn, thread, piece * self.cell_size // chunk.site.size]
            if chunk.site.copy_stage == "start":  # what a cell holds while in flight differs from any value
                value, changed = ~value, np.ones(len(turn), bool)
        cells = chunk.cells[turn, thread, piece]
        return AccessTable(cells, times[turn], chunk.threads[thread], np.full(len(turn), number), value, changed)

    def _report(self, accesses: AccessTable, chunks: list[AccessChunk], earlier: Integers, later: Integers) -> None:
        """Adds a hazard for each pair of lines that race."""
        lines: dict[object, int] = {}
        line_of = np.array([lines.setdefault((chunk.site.place, chunk.site.direction), len(lines)) for chunk in chunks])
        pairs = line_of[accesses.chunk[later]] * len(lines) + line_of[accesses.chunk[earlier]]
        # Only a version's first and last store are compared, and stand for all threads that stored along with them.
        moments = np.cumsum(np.diff(accesses.cell << 32 | accesses.time, prepend=-1) != 0) - 1
        for pair in np.flatnonzero(np.bincount(pairs)):
            these = np.flatnonzero(pairs == pair)
            warps = (self.ordering.warp_of(accesses.thread[rows[these]]) for rows in (earlier, later))
            across = these[np.not_equal(*warps)]  # the threads of one warp seem to run together
            shown = across if len(across) else these
            first = shown[np.argmin(accesses.time[later[shown]] << 32 | accesses.thread[later[shown]])]
            ours, theirs = later[first], earlier[first]
            site, other = chunks[accesses.chunk[ours]].site, chunks[accesses.chunk[theirs]].site
            offset = accesses.cell[ours] * self.cell_size % self.region.stride
            hazard = self.hazards.describe("race", site.place, accesses.thread[ours])
            hazard = replace(
                self.hazards.at_element(hazard, self.region, site.direction, offset, site.size),
                other_place=other.place,
                other_thread=self.hazards.thread(accesses.thread[theirs]),
                other_access=other.direction,
            )
            threads = accesses.thread[np.bincount(moments[later[these]], minlength=len(moments))[moments] > 0]
            if "read" in (site.kind, other.kind):
                loads = (later if site.kind == "read" else earlier)[these]
                for element, some in self._by_speculated_element(loads, accesses, chunks):
                    race = PendingRace(hazard, threads, accesses.thread[some], accesses.time[some], element)
                    self.hazards.add_if_used(race)
            else:
                self.hazards.add(hazard, threads)
        self.hazards.resolve_pending()

    def _by_speculated_element(
        self, loads: Integers, accesses: AccessTable, chunks: list[AccessChunk]
    ) -> Iterator[tuple[SharedElement | None, Integers]]:
        """Yields the ordinary loads, and then the speculative ones of each element."""
        numbers = accesses.chunk[loads]
        is_speculative = np.array([chunk.site.speculative for chunk in chunks])[numbers]
        if not is_speculative.all():
            yield None, loads[~is_speculative]
        for number in np.unique(numbers[is_speculative]):
            site, these = chunks[number].site, loads[numbers == number]
            offsets = accesses.cell[these] * self.cell_size % self.region.stride // site.size * site.size
            for offset in np.unique(offsets).tolist():
                yield (site.register, offset), these[offsets == offset]


def could_race(region: Region, log: AccessLog) -> bool:
    """Returns False for the usual logs: only loads, only atomics, or one store to a cell of each thread's own."""
    kinds = {site.kind for site, _ in log}
    if kinds <= {"read"} or kinds <= {"atomic", "swap", "signal"}:
        return False
    (_, pattern), entries = next(iter(log.items()))
    return len(log) > 1 or len(entries) > 1 or pattern.overlaps(region)


def _all_alike(pattern: AddressPattern, entries: list[LogEntry]) -> bool:
    """Returns whether all threads of the batch accessed one address, and stored the same values."""
    if len(pattern.offsets) > 1 or pattern.lanes.count < pattern.lanes.sets.count:
        return False
    return all(len(value) == 1 for _, _, stored in entries if stored for value in stored.values)
