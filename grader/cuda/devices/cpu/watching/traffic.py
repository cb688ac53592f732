"""What the hardware would do to serve each warp's access: sectors of global memory, wavefronts of shared memory."""

from collections import Counter
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from grader.cuda.devices.cpu.machine.lanes import WARP, AddressPattern
from grader.cuda.devices.cpu.machine.values import Integers, Mask, per_thread

WORD, SECTOR, BANKS = 4, 32, 32
_IDLE = -1 << 40  # the offset of a lane that takes no part
_SMALL = 1024  # threads; what such a pattern costs is remembered from launch to launch


class WarpRequest(NamedTuple):
    """The kind of access that a warp makes."""

    shared: bool
    store: bool
    width: int  # in bytes, for each thread


def traffic_of(request: WarpRequest, pattern: AddressPattern, starts: list[int]) -> tuple[int, int, int]:
    """Returns the requests, transactions and ideal transactions of accesses in that pattern, one at each start."""
    # Moving every address by whole sectors, or in shared memory by whole words, changes nothing.
    period, transactions, ideal = WORD if request.shared else SECTOR, 0, 0
    phases = {starts[0] % period: 1} if len(starts) == 1 else Counter(start % period for start in starts)
    for phase, times in phases.items():
        cost = pattern.costs.get((request, phase))
        if cost is None:
            rows = _by_warp(pattern) + phase
            cost = _remembered_cost(request, rows.tobytes()) if rows.size <= _SMALL else _cost(request, rows)
            pattern.costs[request, phase] = cost
            pattern.lanes.sets.budget.spend(30, rows.size)
        transactions += times * cost[0]
        ideal += times * cost[1]
    return len(starts) * len(pattern.lanes.distinct_warps), transactions, ideal


@lru_cache(maxsize=1024)
def _remembered_cost(request: WarpRequest, rows: bytes) -> tuple[int, int]:
    return _cost(request, np.frombuffer(rows, np.int64).reshape(-1, WARP))


def _cost(request: WarpRequest, rows: Integers) -> tuple[int, int]:
    return wavefronts(rows, request) if request.shared else _sectors(rows, request.width)


def _sectors(rows: Integers, width: int) -> tuple[int, int]:
    """Returns the 32-byte sectors that the requests touch, and the fewest that could hold the same bytes."""
    rows = np.sort(rows, axis=1)
    distinct_bytes = distinct(rows).sum(axis=1) * width
    return int(distinct(rows // SECTOR).sum()), int((-(-distinct_bytes // SECTOR)).sum())


def wavefronts(rows: Integers, request: WarpRequest) -> tuple[int, int]:
    """Returns the turns that shared memory takes to serve the requests, and the turns without conflicts.

    Each bank gives one word a turn, to any number of threads. Wider elements are served a half or a quarter of the warp
    at a time; or twice as many lanes, in a load whose lanes are in pairs that want the same element.
    """
    cell = max(request.width, WORD)
    rows, banks = rows // cell, BANKS * WORD // cell
    turns = _turns(rows, banks, banks)
    if cell > WORD and not request.store:
        partners = (rows[:, np.arange(WARP) ^ 1], rows[:, np.arange(WARP) ^ 2])
        paired = np.any([((rows == other) | (rows < 0) | (other < 0)).all(axis=1) for other in partners], axis=0)
        turns = np.where(paired, _turns(rows, 2 * banks, banks), turns)
    return int(turns.sum()), int(np.minimum(turns, -(-(rows >= 0).sum(axis=1) // banks)).sum())


def _turns(rows: Integers, lanes_at_once: int, banks: int) -> Integers:
    parts = np.sort(rows.reshape(-1, lanes_at_once), axis=1)
    slots = np.arange(len(parts))[:, None] * banks + parts % banks
    asked = np.bincount(slots[distinct(parts)], minlength=len(parts) * banks)
    turns: Integers = asked.reshape(len(rows), -1, banks).max(axis=2).sum(axis=1)
    return turns


def _by_warp(pattern: AddressPattern) -> Integers:
    """Returns the offsets with a row for each warp."""
    lanes = pattern.lanes
    offsets = per_thread(pattern.offsets, lanes.count)
    if lanes.has_whole_warps:
        return offsets.reshape(-1, WARP)
    rows = np.full((len(lanes.distinct_warps), WARP), _IDLE)
    rows[np.searchsorted(lanes.distinct_warps, lanes.warps), lanes.in_warp] = offsets
    return rows


def distinct(rows: Integers) -> Mask:
    """Marks one of each value in the sorted rows, leaving out idle lanes."""
    first = rows >= 0
    first[:, 1:] &= rows[:, 1:] != rows[:, :-1]
    return first
