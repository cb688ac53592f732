"""Which accesses of different threads are certain to happen one after the other."""

from bisect import bisect_left

import numpy as np

from grader.cuda.devices.cpu.machine.budget import StepBudget
from grader.cuda.devices.cpu.machine.lanes import WARP, Lanes
from grader.cuda.devices.cpu.machine.values import Integers, Mask

_TIME_BITS = 32
_NEVER = (1 << _TIME_BITS) - 1


class Timeline:
    """When each block, or each warp, did one kind of thing."""

    def __init__(self) -> None:
        self.marks: list[tuple[int, Integers]] = []

    def next_after(self, who: Integers, times: Integers) -> Integers:
        first = bisect_left(self.marks, int(times.min(initial=_NEVER)), key=lambda mark: mark[0])
        if first == len(self.marks):
            return np.full(len(who), _NEVER)
        keys = np.sort(np.concatenate([doers << _TIME_BITS | time for time, doers in self.marks[first:]]))
        found = np.append(keys, -1)[np.searchsorted(keys, who << _TIME_BITS | times, side="right")]
        return np.where(found >> _TIME_BITS == who, found & _NEVER, _NEVER)


class HappensBefore:
    def __init__(self, block_size: int, budget: StepBudget) -> None:
        self._block_size, self._budget = block_size, budget
        self.now = 0
        self.forget()

    def forget(self) -> None:
        self.barriers, self.warp_syncs = Timeline(), Timeline()
        self.fences, self.polls = Timeline(), Timeline()  # a poll is an atomic or a volatile load

    def mark(self, timeline: Timeline, lanes: Lanes) -> None:
        sets = lanes.sets
        if timeline is self.warp_syncs:
            doers = lanes.distinct_warps + sets.first_block * sets.warps_per_block
        else:
            doers = lanes.distinct_blocks + sets.first_block
        self.now += 1
        timeline.marks.append((self.now, doers))
        self._budget.held += 200 + 24 * len(doers)

    def block_of(self, threads: Integers) -> Integers:
        return threads // self._block_size

    def warp_of(self, threads: Integers) -> Integers:
        blocks, within = np.divmod(threads, self._block_size)
        warps: Integers = blocks * -(-self._block_size // WARP) + within // WARP
        return warps

    def ordered(self, first: Integers, first_times: Integers, second: Integers, second_times: Integers) -> Mask:
        """Whether what the `first` threads did must come before what the `second` did later."""
        ordered: Mask = first == second
        for timeline, unit in ((self.barriers, self.block_of), (self.warp_syncs, self.warp_of)):
            if timeline.marks:
                ours = unit(first)
                ordered |= (ours == unit(second)) & (timeline.next_after(ours, first_times) < second_times)
        if self.fences.marks:
            # One block publishes its stores with a fence, and the other learns of it through an atomic.
            fenced = self.fences.next_after(self.block_of(first), first_times)
            ordered |= self.polls.next_after(self.block_of(second), fenced) < second_times
        return ordered
