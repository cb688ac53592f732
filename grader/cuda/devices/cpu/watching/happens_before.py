"""Decides which accesses of different threads are certain to happen one after the other.

Every access and every act of synchronising gets a time from one counter. One access is ordered before another if,
between their times, the two threads met in one of four ways:

- at a barrier of their block;
- at a `__syncwarp`, shuffle or vote whose mask names both, or at a chain of them;
- at an mbarrier, or a chain of them: the first one's warp arrived, and the second one's waited for that phase to end;
- at a flag: the first one's block made a fence and then set a flag, and the second one's block then looked at one.
"""

from bisect import bisect_left
from collections import defaultdict
from dataclasses import dataclass, field

import numpy as np

from grader.cuda.devices.cpu.machine.budget import StepBudget
from grader.cuda.devices.cpu.machine.lanes import WARP, Lanes
from grader.cuda.devices.cpu.machine.values import Integers, Mask, Value, per_thread

_TIME_BITS = 32
_NEVER = (1 << _TIME_BITS) - 1
_ALL_LANES = (1 << WARP) - 1
_LONGEST_CHAIN = 64  # of partial warp syncs that we follow; past that we assume an order, so as to invent no race


class Timeline:
    """When each block, or each warp, did one kind of thing."""

    def __init__(self) -> None:
        self.marks: list[tuple[int, Integers]] = []  # a time, and the numbers of those who did it then

    def next_after(self, who: Integers, times: Integers) -> Integers:
        """Returns the first time that each did it after its given time, or a time that never comes."""
        first = bisect_left(self.marks, int(times.min(initial=_NEVER)), key=lambda mark: mark[0])
        if first == len(self.marks):
            return np.full(len(who), _NEVER)
        keys = np.sort(np.concatenate([doers << _TIME_BITS | time for time, doers in self.marks[first:]]))
        found = np.append(keys, -1)[np.searchsorted(keys, who << _TIME_BITS | times, side="right")]
        return np.where(found >> _TIME_BITS == who, found & _NEVER, _NEVER)


@dataclass
class _BarrierHistory:
    """What happened at one mbarrier."""

    arrivals: Timeline = field(default_factory=Timeline)  # by warp
    completions: Timeline = field(default_factory=Timeline)  # by block
    passings: Timeline = field(default_factory=Timeline)  # by warp


class HappensBefore:
    """The clock of one launch, and its record of synchronising. Threads are given by their numbers in the launch."""

    def __init__(self, block_size: int, budget: StepBudget) -> None:
        self._block_size, self._budget = block_size, budget
        self.now = 0
        self.forget()

    def forget(self) -> None:
        """Drops the record, once no access from before now is left to compare."""
        self._barriers, self._warp_syncs = Timeline(), Timeline()
        self._fences, self._signals, self._polls = Timeline(), Timeline(), Timeline()
        self._mbarriers: dict[int, _BarrierHistory] = defaultdict(_BarrierHistory)
        self._partial_syncs: list[tuple[int, Integers, Value]] = []  # a time, some warps, and their lanes' masks

    @property
    def has_fenced(self) -> bool:
        """Whether any thread has made a fence."""
        return bool(self._fences.marks)

    @property
    def has_mbarriers(self) -> bool:
        """Whether any thread has arrived at an mbarrier."""
        return bool(self._mbarriers)

    def note_barrier(self, lanes: Lanes) -> None:
        """Notes that these threads' blocks passed a `__syncthreads`."""
        self._mark(self._barriers, lanes.sets.numbers[lanes.distinct_blocks])

    def note_fence(self, lanes: Lanes) -> None:
        """Notes that these threads published their stores."""
        self._mark(self._fences, lanes.sets.numbers[lanes.distinct_blocks])

    def note_signal(self, lanes: Lanes) -> None:
        """Notes that these threads set a flag, by an atomic or a volatile store."""
        self._mark(self._signals, lanes.sets.numbers[lanes.distinct_blocks])

    def note_poll(self, lanes: Lanes) -> None:
        """Notes that these threads looked at a flag, by an atomic or a volatile load."""
        self._mark(self._polls, lanes.sets.numbers[lanes.distinct_blocks])

    def note_warp_sync(self, lanes: Lanes, masks: Value) -> None:
        """Notes that each of these threads met the lanes that its mask names."""
        if (masks == _ALL_LANES).all():
            self._mark(self._warp_syncs, _warps_in_launch(lanes))
            return
        table = np.zeros((len(lanes.distinct_warps), WARP), np.uint32)
        masks = per_thread(masks, lanes.count) * (masks >> lanes.in_warp & 1)  # a lane outside its mask meets nobody
        table[np.searchsorted(lanes.distinct_warps, lanes.warps), lanes.in_warp] = masks
        self.now += 1
        self._partial_syncs.append((self.now, _warps_in_launch(lanes), table))
        self._budget.spend(10, lanes.count, held=400 + 3 * table.nbytes)

    def note_arrival(self, address: int, lanes: Lanes, completed_blocks: Integers) -> None:
        """Notes that these threads arrived at an mbarrier, and the blocks of the batch in which that ended a phase."""
        self._mark(self._mbarriers[address].arrivals, _warps_in_launch(lanes))
        self._mark(self._mbarriers[address].completions, lanes.sets.numbers[completed_blocks])

    def note_passing(self, address: int, lanes: Lanes) -> None:
        """Notes that these threads found the phase of an mbarrier complete."""
        self._mark(self._mbarriers[address].passings, _warps_in_launch(lanes))

    def _mark(self, timeline: Timeline, doers: Integers) -> None:
        self.now += 1
        timeline.marks.append((self.now, doers))
        self._budget.held += 200 + 24 * len(doers)

    def block_of(self, threads: Integers) -> Integers:
        """Returns the number of each thread's block."""
        return threads // self._block_size

    def warp_of(self, threads: Integers) -> Integers:
        """Returns the number of each thread's warp."""
        blocks, within = np.divmod(threads, self._block_size)
        warps: Integers = blocks * -(-self._block_size // WARP) + within // WARP
        return warps

    def ordered(self, first: Integers, first_times: Integers, second: Integers, second_times: Integers) -> Mask:
        """Returns whether what each of the `first` threads did must come before what the `second` did later."""
        ordered: Mask = first == second
        for timeline, unit in ((self._barriers, self.block_of), (self._warp_syncs, self.warp_of)):
            if timeline.marks:
                ours = unit(first)
                ordered |= (ours == unit(second)) & (timeline.next_after(ours, first_times) < second_times)
        if self._fences.marks:
            fenced = self._fences.next_after(self.block_of(first), first_times)
            signalled = self._signals.next_after(self.block_of(first), fenced)
            ordered |= self._polls.next_after(self.block_of(second), signalled) < second_times
        if self._mbarriers:
            pairs = np.flatnonzero(~ordered & (self.block_of(first) == self.block_of(second)))
            ordered[pairs] = self._joined_by_phases(
                first[pairs], first_times[pairs], second[pairs], second_times[pairs]
            )
        if self._partial_syncs:
            pairs = np.flatnonzero(~ordered & (self.warp_of(first) == self.warp_of(second)))
            ordered[pairs] = self._joined_by_masks(first[pairs], first_times[pairs], second[pairs], second_times[pairs])
        return ordered

    def _joined_by_phases(self, first: Integers, since: Integers, second: Integers, until: Integers) -> Mask:
        """For pairs in one block: finds when each warp first knows of an access, as mbarriers pass the news on."""
        width = -(-self._block_size // WARP)
        accesses, access_of = np.unique(self.warp_of(first) << _TIME_BITS | since, return_inverse=True)
        blocks, own_warps = np.divmod(accesses >> _TIME_BITS, width)
        warps = (blocks[:, None] * width + np.arange(width)).ravel()
        known = np.where(np.arange(width) == own_warps[:, None], (accesses & _NEVER)[:, None], _NEVER)
        told = np.full(known.shape, _NEVER)  # lanes of the first one's own warp know only once it has passed a barrier
        while True:
            before = told
            for history in self._mbarriers.values():
                arrived = history.arrivals.next_after(warps, np.minimum(known, told).ravel()).reshape(-1, width)
                completed = history.completions.next_after(blocks, arrived.min(axis=1))
                told = np.minimum(told, history.passings.next_after(warps, completed.repeat(width)).reshape(-1, width))
            joined: Mask = told[access_of, self.warp_of(second) % width] < until
            if joined.all() or (told == before).all():
                return joined

    def _joined_by_masks(self, first: Integers, since: Integers, second: Integers, until: Integers) -> Mask:
        """For pairs in one warp: goes through the warp's syncs in order, growing the set of lanes that know."""
        start = bisect_left(self._partial_syncs, int(since.min(initial=_NEVER)), key=lambda sync: sync[0])
        joined, syncs = np.zeros(len(first), bool), self._partial_syncs[start:]
        if not syncs:
            return joined
        keys = np.concatenate([warps << _TIME_BITS | time for time, warps, _ in syncs])
        order = keys.argsort()
        keys, masks = np.append(keys[order], 1 << 62), np.concatenate([table for _, _, table in syncs])[order]
        warps = self.warp_of(first) << _TIME_BITS
        knowing, wanted = ((1 << each % self._block_size % WARP).astype(np.uint32) for each in (first, second))
        pairs, next_sync = np.arange(len(first)), np.searchsorted(keys, warps | since)
        for _ in range(_LONGEST_CHAIN):
            pairs = pairs[~joined[pairs] & (keys[next_sync[pairs]] < (warps | until)[pairs])]
            if not len(pairs):
                break
            met = masks[next_sync[pairs]]
            knowing[pairs] |= np.bitwise_or.reduce(met * (met & knowing[pairs, None] != 0), axis=1)
            joined[pairs] = knowing[pairs] & wanted[pairs] != 0
            next_sync[pairs] += 1
        joined[pairs] = True
        return joined


def _warps_in_launch(lanes: Lanes) -> Integers:
    blocks, within = np.divmod(lanes.distinct_warps, lanes.sets.warps_per_block)
    warps: Integers = lanes.sets.numbers[blocks] * lanes.sets.warps_per_block + within
    return warps
