"""Ends a loop early if it has come back to exactly where it was: then it never ends, whatever the budget."""

from grader.cuda.devices.cpu.executing.group import GroupQueue, ThreadGroup

_FIRST_LOOK = 256  # turns of any loop
_TURNS_WATCHED = 64


class EndlessLoopDetector:
    """Now and then takes a snapshot of all registers, and watches for some turns whether it comes round again."""

    def __init__(self, queues: tuple[GroupQueue, ...]) -> None:
        self._queues = queues
        self._turns, self._next_look = 0, _FIRST_LOOK
        self._position: tuple[int | str, ...] = ()
        self._state: list[object] = []

    def is_stuck(self, group: ThreadGroup) -> bool:
        """Returns whether the group, which is turning back in a loop, can never leave it."""
        self._turns += 1
        if self._turns < self._next_look:
            return False
        batch = group.batch
        if self._turns == self._next_look:
            self._position, self._state, batch.memory_unchanged = group.position, self._state_with(group), True
        elif not batch.memory_unchanged or self._turns > self._next_look + _TURNS_WATCHED:
            self._next_look, self._state, batch.memory_unchanged = 4 * self._next_look, [], False
        elif group.position == self._position:
            may_be_waiting = batch.polled and any(self._queues)
            return not may_be_waiting and self._state_with(group) == self._state
        return False

    def _state_with(self, running: ThreadGroup) -> list[object]:
        others = [group for queue in self._queues for group in queue.values()]
        running.batch.budget.spend(10 * (1 + len(others)), running.lanes.count)
        return [
            (group.position, group.lanes, [frame.registers[name].tobytes() for name in frame.block.live])
            for group in (running, *others)
            for frame in group.frames
        ]
