"""The state of an mbarrier, the object in shared memory behind cuda::barrier and cuda::pipeline.

It counts arrivals. When as many have come as it expects, its phase is complete, and the next begins.
"""

import numpy as np

from grader.cuda.devices.cpu.machine.lanes import Lanes, LaneSets
from grader.cuda.devices.cpu.machine.values import Integers, Mask


class MemoryBarrier:
    """One mbarrier, in each block of a batch. `expected`, `pending` and `phase` have an entry a block."""

    def __init__(self, sets: LaneSets) -> None:
        self._block_size = sets.block_size
        self.expected, self.pending, self.phase = np.zeros((3, sets.blocks), np.int64)
        # For each thread, the time up to which its copies belong to this phase, and to a phase that is complete.
        self.copies_tracked, self.copies_due = np.zeros((2, sets.count), np.int64)

    def initialise(self, lanes: Lanes, counts: Integers) -> None:
        """Starts phase 0 in these threads' blocks."""
        self.expected[lanes.blocks] = self.pending[lanes.blocks] = counts
        self.phase[lanes.blocks] = 0

    def arrive(self, lanes: Lanes, counts: Integers, drops_out: bool) -> Mask:
        """Counts each thread as that many arrivals. Returns the blocks in which a phase was completed."""
        arrivals = np.bincount(lanes.blocks, counts, len(self.phase)).astype(np.int64)
        self.pending -= arrivals
        if drops_out:
            self.expected -= arrivals
        completed: Mask = (arrivals > 0) & (self.pending <= 0)
        phases = completed * (1 + -self.pending // self.expected.clip(min=1))
        self.phase += phases
        self.pending += phases * self.expected
        self.copies_due = np.where(completed.repeat(self._block_size), self.copies_tracked, self.copies_due)
        return completed
