"""What the hardware would do to serve each warp's access: sectors of global memory, wavefronts of shared memory."""

from collections import Counter
from functools import lru_cache

import numpy as np

from grader.devices.cpu.lanes import WARP, Pattern
from grader.devices.cpu.values import Integers, Mask, for_each

WORD, SECTOR, BANKS = 4, 32, 32
_IDLE = -1 << 40  # the offset of a lane that takes no part
_SMALL = 1024  # threads; what such a pattern costs is remembered from launch to launch


def traffic_of(pattern: Pattern, starts: list[int], width: int, *, shared: bool) -> tuple[int, int, int]:
    """The requests, transactions and ideal transactions of accesses in that pattern, one at each start."""
    # Moving every address by whole sectors, or in shared memory by whole words, changes nothing.
    period, transactions, ideal = WORD if shared else SECTOR, 0, 0
    phases = {starts[0] % period: 1} if len(starts) == 1 else Counter(start % period for start in starts)
    for phase, times in phases.items():
        key = (shared, width, phase)
        if key not in pattern.costs:
            rows = _by_warp(pattern)
            pattern.costs[key] = _remembered_cost(rows.tobytes(), *key) if rows.size <= _SMALL else _cost(rows, *key)
            pattern.lanes.sets.budget.spend(30, rows.size)
        transactions += times * pattern.costs[key][0]
        ideal += times * pattern.costs[key][1]
    return len(starts) * len(pattern.lanes.distinct_warps), transactions, ideal


@lru_cache(maxsize=1024)
def _remembered_cost(rows: bytes, shared: bool, width: int, phase: int) -> tuple[int, int]:
    return _cost(np.frombuffer(rows, np.int64).reshape(-1, WARP), shared, width, phase)


def _cost(rows: Integers, shared: bool, width: int, phase: int) -> tuple[int, int]:
    return _wavefronts(rows + phase, width) if shared else _sectors(rows + phase, width)


def _sectors(rows: Integers, width: int) -> tuple[int, int]:
    """The 32-byte sectors that the requests touch, and the fewest that could hold the same bytes."""
    rows = np.sort(rows, axis=1)
    distinct_bytes = _distinct(rows).sum(axis=1) * width
    return int(_distinct(rows // SECTOR).sum()), int((-(-distinct_bytes // SECTOR)).sum())


def _wavefronts(rows: Integers, width: int) -> tuple[int, int]:
    """The turns that shared memory takes to serve the requests, and the turns that it would take without conflicts.

    Each bank gives one word a turn, to any number of threads. Wider elements are served a half or a quarter of the
    warp at a time, or twice as many lanes if those are in pairs that want the same element.
    """
    cell = max(width, WORD)
    rows, banks = rows // cell, BANKS * WORD // cell
    if cell == WORD:
        return _turns(rows, banks)
    lane = np.arange(WARP)
    partners = (rows[:, lane ^ 1], rows[:, lane ^ 2])
    paired = np.any([((rows == other) | (rows < 0) | (other < 0)).all(axis=1) for other in partners], axis=0)
    together, apart = (
        _turns(rows[paired].reshape(-1, 2 * banks), banks),
        _turns(rows[~paired].reshape(-1, banks), banks),
    )
    return together[0] + apart[0], together[1] + apart[1]


def _turns(rows: Integers, banks: int) -> tuple[int, int]:
    rows = np.sort(rows, axis=1)
    slots = np.arange(len(rows))[:, None] * banks + rows % banks
    turns = np.bincount(slots[_distinct(rows)], minlength=len(rows) * banks).reshape(-1, banks).max(axis=1)
    return int(turns.sum()), int(np.count_nonzero(turns))


def _by_warp(pattern: Pattern) -> Integers:
    """The offsets, a row a warp."""
    lanes = pattern.lanes
    offsets = for_each(pattern.offsets, lanes.count)
    if lanes.count == len(lanes.distinct_warps) * WARP:
        return offsets.reshape(-1, WARP)
    rows = np.full((len(lanes.distinct_warps), WARP), _IDLE)
    rows[np.searchsorted(lanes.distinct_warps, lanes.warps), lanes.in_warp] = offsets
    return rows


def _distinct(rows: Integers) -> Mask:
    """Marks one of each value in the sorted rows, leaving out idle lanes."""
    first = rows >= 0
    first[:, 1:] &= rows[:, 1:] != rows[:, :-1]
    return first
