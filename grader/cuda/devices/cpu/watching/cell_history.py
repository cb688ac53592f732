"""Decides which accesses to a cell of memory race, whichever order the threads happened to run in.

A cell's history is cut into *versions*: unbroken series of stores of one value, or of atomics. An access races if it
is not ordered before the stores of the next version. A load also races if no store of its own version is ordered
before it. So threads that store the same value never race with each other.
"""

from typing import NamedTuple

import numpy as np

from grader.cuda.devices.cpu.machine.values import Integers, Mask, Value
from grader.cuda.devices.cpu.watching.access_log import AccessSite, LogEntry
from grader.cuda.devices.cpu.watching.happens_before import HappensBefore

_READ, _WRITE, _ATOMIC, _SWAP = range(4)
_KINDS = {"read": _READ, "write": _WRITE, "atomic": _ATOMIC, "swap": _SWAP, "signal": _SWAP}


class AccessChunk(NamedTuple):
    """Some turns of one instruction, with the cells that they touch: [turn, thread, cell of a wide access]."""

    site: AccessSite
    entries: list[LogEntry]
    cells: Integers
    threads: Integers
    positions: Integers | slice  # of those threads, among all that made the access
    for_all: bool  # two threads of each block stand for all of them, which did exactly the same


class AccessTable(NamedTuple):
    """Columns, with a row for each access of one thread to one cell."""

    cell: Integers
    time: Integers
    thread: Integers
    chunk: Integers
    value: Value
    changed: Mask


class CellHistory:
    """Accesses in order of cell and time, cut into versions. Its methods take and give row numbers."""

    def __init__(self, accesses: AccessTable, chunks: list[AccessChunk], ordering: HappensBefore) -> None:
        self.accesses, self.ordering = accesses, ordering
        self.kind = np.array([_KINDS[chunk.site.kind] for chunk in chunks], np.int8)[accesses.chunk]
        self.volatile = np.array([chunk.site.volatile for chunk in chunks])[accesses.chunk]
        self.starts_copy = np.array([chunk.site.copy_stage == "start" for chunk in chunks])[accesses.chunk]
        self.ends_copy = np.array([chunk.site.copy_stage == "end" for chunk in chunks])[accesses.chunk]
        self.for_all = np.array([chunk.for_all for chunk in chunks])[accesses.chunk]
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
        """Returns the earlier and the later access of each race."""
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
        racing = ~self._intended(earlier, later)
        # A load from a copy in flight is tainted, and so is reported only if its value matters.
        racing &= ~(self.starts_copy[earlier] & (self.kind[later] == _READ))
        racing &= ~(self.ends_copy[later] & (self.kind[earlier] == _READ))
        racing[racing] = ~self._ordered(earlier[racing], later[racing])
        return earlier[racing], later[racing]

    def _sure_of_value(self, loads: Integers) -> Mask:
        """Returns whether some plain store of the value that each load saw is ordered before it."""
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
            unsure = np.flatnonzero(~sure & (keys[found] == wanted) & (nearest < loads))
            sure[unsure] = self._ordered(nearest[unsure], loads[unsure])
        return sure

    def _ordered(self, earlier: Integers, later: Integers) -> Mask:
        thread, time = self.accesses.thread, self.accesses.time
        return self.ordering.ordered(thread[earlier], time[earlier], thread[later], time[later])

    def _intended(self, a: Integers, b: Integers) -> Mask:
        """Returns which pairs race on purpose: watching a flag, or an atomicCAS loop."""
        lesser, greater = np.minimum(self.kind[a], self.kind[b]), np.maximum(self.kind[a], self.kind[b])
        watching = (greater == _SWAP) | ((greater == _ATOMIC) & (self.volatile[a] | self.volatile[b]))
        intended: Mask = (lesser == _READ) & watching
        return intended
