"""The asynchronous copies of one batch that have been started and not yet waited for.

A copy is stored twice. When it starts, its cells are marked as in flight, so a thread that loads them gets a tainted
value, and is reported if that value matters. The wait stores them again, unmarked. The search for races sees both
stores: earlier readers must be ordered before the first, and later readers after the second.
"""

from collections import deque
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from grader.cuda.devices.cpu.machine.budget import StepBudget
from grader.cuda.devices.cpu.machine.lanes import AddressPattern, Lanes
from grader.cuda.devices.cpu.machine.memory import Region
from grader.cuda.devices.cpu.machine.values import Integers, Mask, Value, part, per_thread
from grader.cuda.devices.cpu.watching.access_log import AccessSite
from grader.cuda.devices.cpu.watching.unset_values import Taint
from grader.records import Place

# A kernel that never waits would fill our memory. Far less than this fits in the shared memory of a batch.
_MOST_PENDING_BYTES = 48 << 20


@dataclass(frozen=True)
class PendingCopy:
    """One cp.async of some threads, as the store that will finish it."""

    site: AccessSite
    region: Region
    pattern: AddressPattern
    start: int
    values: list[Value]
    taints: list[Taint] | None
    time: int
    commit_groups: Integers  # for each thread, how many groups it had committed before

    @property
    def size(self) -> int:
        """Roughly the bytes that it keeps alive."""
        return 1000 + (self.site.width + 16) * self.pattern.lanes.count

    def of_threads(self, chosen: Integers) -> "PendingCopy":
        """Returns the part that belongs to the threads at these positions."""
        lanes = self.pattern.lanes
        offsets = per_thread(self.pattern.offsets, lanes.count)[chosen] + self.start
        pattern, start = lanes.sets.of(lanes.index[chosen]).pattern(offsets)
        values = [part(value, chosen) for value in self.values]
        taints = [part(taint, chosen) for taint in self.taints] if self.taints else None
        return PendingCopy(
            self.site, self.region, pattern, start, values, taints, self.time, self.commit_groups[chosen]
        )


class AsyncCopies:
    """Keeps the pending copies in the order in which they started. Each thread has its own commit groups."""

    def __init__(self, threads: int, budget: StepBudget) -> None:
        self._budget = budget
        self.pending: deque[PendingCopy] = deque()
        self.committed = np.zeros(threads, np.int64)
        self._size = 0

    def add(self, copy: PendingCopy) -> None:
        """Notes a copy that has started."""
        self.pending.append(copy)
        self._size += copy.size
        while self._size > _MOST_PENDING_BYTES:
            self._size -= self.pending.popleft().size

    def take_old_groups(self, lanes: Lanes, newest: int) -> list[PendingCopy]:
        """Removes and returns these threads' committed copies, except those of their `newest` groups."""
        limit = np.zeros_like(self.committed)
        limit[lanes.index] = self.committed[lanes.index] - newest
        return self._take(lambda copy: copy.commit_groups < limit[copy.pattern.lanes.index])

    def take_started_by(self, times: Integers) -> list[PendingCopy]:
        """Removes and returns the copies that each thread of the batch had started by its own time."""
        return self._take(lambda copy: copy.time <= times[copy.pattern.lanes.index])

    def _take(self, is_due: Callable[[PendingCopy], Mask]) -> list[PendingCopy]:
        copies, taken, self.pending, self._size = self.pending, [], deque(), 0
        for copy in copies:
            self._budget.spend(3, copy.pattern.lanes.count)
            due = is_due(copy)
            if due.all():
                taken.append(copy)
            elif due.any():
                taken.append(copy.of_threads(np.flatnonzero(due)))
                self.add(copy.of_threads(np.flatnonzero(~due)))
            else:
                self.add(copy)
        return taken

    def place_of(self, region: Region, offset: int) -> Place | None:
        """Returns the line of the latest copy that is in flight to this offset."""
        for copy in reversed(self.pending):
            self._budget.spend(3)
            distances = offset - copy.start - copy.pattern.offsets
            if copy.region is region and ((distances >= 0) & (distances < copy.site.width)).any():
                return copy.site.place
        return None
