"""Finds races in a region's log, whichever order the threads happened to run in.

A cell's history is cut into versions: runs of stores of one value, or of atomics. An access races if it is not
ordered before the stores of the next version. A load also races if no store of its own version is ordered before it.
So threads that store the same value never race with each other.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from grader.cuda.devices.cpu.machine.budget import StepBudget
from grader.cuda.devices.cpu.machine.lanes import AddressPattern
from grader.cuda.devices.cpu.machine.memory import Region
from grader.cuda.devices.cpu.machine.values import UNSIGNED, Integers, Mask, Value, per_thread
from grader.cuda.devices.cpu.watching.access_log import AccessLog, AccessSite, LogEntry
from grader.cuda.devices.cpu.watching.happens_before import HappensBefore
from grader.cuda.devices.cpu.watching.hazards import HazardCollector

_AT_ONCE = 1 << 17  # accesses
_MOST_SAMPLES = 5
_READ, _WRITE, _ATOMIC, _SWAP = range(4)
_KINDS = {"read": _READ, "write": _WRITE, "atomic": _ATOMIC, "swap": _SWAP, "signal": _SWAP}


class _AccessChunk(NamedTuple):
    """Some turns of one instruction, with the cells that they touch: [turn, thread, cell of a wide access]."""

    site: AccessSite
    entries: list[LogEntry]
    cells: Integers
    threads: Integers
    for_all: bool  # two threads of each block stand for all of them, which did exactly the same


class _AccessTable(NamedTuple):
    """Columns, with a row for each access of one thread to one cell."""

    cell: Integers
    time: Integers
    thread: Integers
    run: Integers
    value: Value
    changed: Mask


class RaceFinder:
    def __init__(
        self, region: Region, log: AccessLog, ordering: HappensBefore, hazards: HazardCollector, budget: StepBudget
    ) -> None:
        self.region, self.log, self.ordering, self.hazards, self.budget = region, log, ordering, hazards, budget
        self.cell_size = min(site.size for site, _ in log)
        self.large = sum(pattern.lanes.count * len(entries) for (_, pattern), entries in log.items()) > _AT_ONCE

    def search(self) -> int:
        """Reports any races. Gives the number of accesses among which they were, or 0 if there were none."""
        contested, accesses = self._contested()
        samples = -(-accesses // _AT_ONCE) | 1
        for sample in range(min(samples, _MOST_SAMPLES) if accesses else 0):
            chosen = np.zeros_like(contested)
            chosen[sample::samples] = contested[sample::samples]
            if chosen.any() and self._examine(chosen):
                return accesses
        return 0

    def _runs(self, *, stores_only: bool = False) -> Iterator[_AccessChunk]:
        for (site, pattern), entries in self.log.items():
            if stores_only and site.kind == "read":
                continue
            for_all = self.large and _all_alike(pattern, entries)
            index, threads = per_thread(pattern.index(self.region, 1), pattern.lanes.count), pattern.lanes.threads
            if for_all:
                size = pattern.lanes.sets.block_size
                ends = np.flatnonzero((pattern.lanes.in_block == 0) | (pattern.lanes.in_block == size - 1))
                index, threads = index[ends], threads[ends]
            spread = (index // self.cell_size)[:, None] + np.arange(site.width // self.cell_size)
            turns = max(_AT_ONCE // spread.size, 1)
            for first in range(0, len(entries), turns):
                some = entries[first : first + turns]
                starts = np.array([entry[1] for entry in some]) // self.cell_size
                self.budget.spend(20 + len(some) * spread.size // 200)
                yield _AccessChunk(site, some, starts[:, None, None] + spread, threads, for_all)

    def _contested(self) -> tuple[Mask, int]:
        """The cells that one thread stored and another touched, and at most how many accesses they had."""
        owner = np.zeros(len(self.region.bytes) // self.cell_size, np.int32)
        contested, accesses, any_contested = np.zeros(len(owner), bool), 0, False
        for run in self._runs(stores_only=True):
            owner[run.cells] = run.threads[:, None] + 1
        for run in self._runs():
            owners = owner[run.cells]
            stored = owners != 0
            accesses += int(np.count_nonzero(stored))
            foreign = stored & (owners != run.threads[:, None] + 1)
            if foreign.any():
                contested[run.cells[foreign]] = any_contested = True
        return contested, accesses if any_contested else 0

    def _examine(self, chosen: Mask) -> bool:
        runs: list[_AccessChunk] = []
        tables, loads = [], 0
        for run in self._runs():
            if run.site.kind == "read" and loads > 2 * _AT_ONCE:
                continue  # leaving out a load can hide a race, but never invents one
            tables.append(self._table(run, len(runs), chosen))
            runs.append(run._replace(cells=run.cells[:0].copy()))
            loads += len(tables[-1].cell) * (run.site.kind == "read")
        columns = _AccessTable(*map(np.concatenate, zip(*tables, strict=True)))
        order = np.argsort(columns.cell << 32 | columns.time, kind="stable")
        accesses = _AccessTable._make(column[order] for column in columns)
        self.budget.spend(500 + len(order) // 6)
        earlier, later = _CellHistory(accesses, runs, self.ordering).races()
        self._report(accesses, runs, earlier, later)
        return len(later) > 0

    def _table(self, run: _AccessChunk, number: int, chosen: Mask) -> _AccessTable:
        turn, thread, piece = np.nonzero(chosen[run.cells])
        times = np.array([entry[0] for entry in run.entries])
        dtype = UNSIGNED[self.cell_size]
        value, changed = np.zeros(len(turn), dtype), np.ones(len(turn), bool)
        if run.site.kind == "write" and len(turn):
            values = np.empty((*run.cells.shape[:2], run.site.count), UNSIGNED[run.site.size])
            changes = np.empty(values.shape, bool)
            for row, (_, _, stored) in enumerate(run.entries):
                assert stored
                for element in range(run.site.count):
                    values[row, :, element] = stored.values[element]
                    changes[row, :, element] = stored.changed[element].any() if run.for_all else stored.changed[element]
            value = values.view(dtype)[turn, thread, piece]
            changed = changes[turn, thread, piece * self.cell_size // run.site.size]
            if run.site.copy_stage == "start":  # what a cell holds while in flight differs from any value
                value, changed = ~value, np.ones(len(turn), bool)
        cells = run.cells[turn, thread, piece]
        return _AccessTable(cells, times[turn], run.threads[thread], np.full(len(turn), number), value, changed)

    def _report(self, accesses: _AccessTable, runs: list[_AccessChunk], earlier: Integers, later: Integers) -> None:
        lines: dict[object, int] = {}
        line_of = np.array([lines.setdefault((run.site.place, run.site.direction), len(lines)) for run in runs])
        pairs = line_of[accesses.run[later]] * len(lines) + line_of[accesses.run[earlier]]
        for pair in np.flatnonzero(np.bincount(pairs)):
            these = np.flatnonzero(pairs == pair)
            first = these[np.argmin(accesses.time[later[these]] << 32 | accesses.thread[later[these]])]
            ours, theirs = later[first], earlier[first]
            site, other = runs[accesses.run[ours]].site, runs[accesses.run[theirs]].site
            offset = accesses.cell[ours] * self.cell_size % self.region.stride
            hazard = self.hazards.describe("race", site.place, accesses.thread[ours])
            hazard = replace(
                self.hazards.at_element(hazard, self.region, site.direction, offset, site.size),
                other_place=other.place,
                other_thread=self.hazards.thread(accesses.thread[theirs]),
                other_access=other.direction,
            )
            threads = accesses.thread[np.flatnonzero(np.bincount(later[these]))]
            if "read" in (site.kind, other.kind):
                loads = (later if site.kind == "read" else earlier)[these]
                self.hazards.add_if_used(hazard, threads, accesses.thread[loads], accesses.time[loads])
            else:
                self.hazards.add(hazard, threads)
        self.hazards.resolve_pending()


def could_race(region: Region, log: AccessLog) -> bool:
    """False for the usual logs: only loads, only atomics, or one store in which each thread has its own cell."""
    kinds = {site.kind for site, _ in log}
    if kinds <= {"read"} or kinds <= {"atomic", "swap", "signal"}:
        return False
    (_, pattern), entries = next(iter(log.items()))
    return len(log) > 1 or len(entries) > 1 or pattern.overlaps(region)


def _all_alike(pattern: AddressPattern, entries: list[LogEntry]) -> bool:
    if len(pattern.offsets) > 1 or pattern.lanes.count < pattern.lanes.sets.count:
        return False
    return all(len(value) == 1 for _, _, stored in entries if stored for value in stored.values)


class _CellHistory:
    """Accesses in order of cell and time, cut into versions. Its methods take and give row numbers."""

    def __init__(self, accesses: _AccessTable, runs: list[_AccessChunk], ordering: HappensBefore) -> None:
        self.accesses, self.ordering = accesses, ordering
        self.kind = np.array([_KINDS[run.site.kind] for run in runs], np.int8)[accesses.run]
        self.volatile = np.array([run.site.volatile for run in runs])[accesses.run]
        self.starts_copy = np.array([run.site.copy_stage == "start" for run in runs])[accesses.run]
        self.ends_copy = np.array([run.site.copy_stage == "end" for run in runs])[accesses.run]
        self.for_all = np.array([run.for_all for run in runs])[accesses.run]
        self.stores = stores = np.flatnonzero(self.kind != _READ)

        cell, value, atomic = accesses.cell[stores], accesses.value[stores], self.kind[stores] >= _ATOMIC
        opens = accesses.changed[stores]
        differs = (value[1:] != value[:-1]) | (atomic[1:] != atomic[:-1])
        opens[1:] = np.where(cell[1:] == cell[:-1], differs, opens[1:])
        # Version 0 of a cell is what it held when the log began, and has no first store.
        self.opening = np.zeros(len(self.kind), bool)
        self.opening[stores[opens]] = True
        begins = self.opening.copy()
        begins[1:] |= accesses.cell[1:] != accesses.cell[:-1]
        begins[0] = True
        self.version = np.cumsum(begins) - 1
        self.first = np.flatnonzero(begins)
        self.last_store = self.first.copy()
        self.last_store[self.version[stores]] = stores

    def races(self) -> tuple[Integers, Integers]:
        """The earlier and the later access of each race."""
        cell = self.accesses.cell
        rows = np.flatnonzero(self.version + 1 < len(self.first))
        rows = rows[cell[self.first[self.version[rows] + 1]] == cell[rows]]
        following = self.version[rows] + 1
        loads = np.flatnonzero((self.kind == _READ) & self.opening[self.first[self.version]])
        loads = loads[~self._sure_of_value(loads)]
        own = self.version[loads]
        last = np.where(self.last_store[own] < loads, self.last_store[own], self.first[own])
        amid_atomics = loads[(self.last_store[own] > loads) & (self.kind[self.last_store[own]] >= _ATOMIC)]
        pairs = (
            (rows, self.first[following]),
            (rows, self.last_store[following]),
            (self.first[own], loads),
            (last, loads),
            (amid_atomics, self.last_store[self.version[amid_atomics]]),
        )
        earlier, later = map(np.concatenate, zip(*pairs, strict=True))
        racing = ~(self._ordered(earlier, later) | self._intended(earlier, later))
        # A load from a copy in flight is tainted, and so is reported only if its value matters.
        racing &= ~(self.starts_copy[earlier] & (self.kind[later] == _READ))
        racing &= ~(self.ends_copy[later] & (self.kind[earlier] == _READ))
        return earlier[racing], later[racing]

    def _sure_of_value(self, loads: Integers) -> Mask:
        """Whether some plain store of the value that a load saw is ordered before it."""
        stores, thread = self.stores[self.kind[self.stores] == _WRITE], self.accesses.thread
        sure = np.zeros(len(loads), bool)
        if not len(stores) or not len(loads):
            return sure
        by_all = np.full(len(self.first), len(thread))
        for_all = stores[self.for_all[stores]][::-1]
        by_all[self.version[for_all]] = for_all
        sure |= by_all[self.version[loads]] < loads
        for unit in (np.asarray, self.ordering.warp_of, self.ordering.block_of):
            keys, firsts = np.unique(self.version[stores] << 32 | unit(thread[stores]), return_index=True)
            wanted = self.version[loads] << 32 | unit(thread[loads])
            found = np.searchsorted(keys, wanted).clip(max=len(keys) - 1)
            nearest = stores[firsts[found]]
            sure |= (keys[found] == wanted) & (nearest < loads) & self._ordered(nearest, loads)
        return sure

    def _ordered(self, earlier: Integers, later: Integers) -> Mask:
        thread, time = self.accesses.thread, self.accesses.time
        return self.ordering.ordered(thread[earlier], time[earlier], thread[later], time[later])

    def _intended(self, a: Integers, b: Integers) -> Mask:
        """Reading what an atomicCAS loop or a flag is changing, and the old idiom of volatile within a warp."""
        lesser, greater = np.minimum(self.kind[a], self.kind[b]), np.maximum(self.kind[a], self.kind[b])
        watching = (greater == _SWAP) | ((greater == _ATOMIC) & (self.volatile[a] | self.volatile[b]))
        intended: Mask = (lesser == _READ) & watching
        if self.volatile.any():
            warp = self.ordering.warp_of(self.accesses.thread)
            in_step = (warp[a] == warp[b]) & (self.accesses.time[a] != self.accesses.time[b])
            intended |= self.volatile[a] & self.volatile[b] & in_step
        return intended
