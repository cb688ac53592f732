"""Streams and events: which work is known to come before which.

The device does each launch and copy at once. Streams only change what may rely on it. So each piece of work gets a
number, and a vector clock says how far into each stream the work before it reaches.
"""

from collections import deque

import numpy as np
from msgspec import Struct

from grader.cuda.runtime.errors import CallFailed, CallStack, CudaError, flooded
from grader.cuda.runtime.timing import NOMINAL_MILLISECONDS

VectorClock = dict[int, int]  # a stream's handle, to the number of its last piece of work
DEFAULT = 0
_LEGACY, _PER_THREAD = 1, 2


class StreamWork(Struct, frozen=True):
    """A launch, copy or event's recording in a stream."""

    number: int
    after: VectorClock  # includes this work, unless it is only a mark


class CudaEvent(Struct):
    """An event that the program has created."""

    timed: bool
    work: StreamWork | None = None  # its last recording
    milliseconds: float = 0.0  # when that was


class Streams:
    """The streams and events of one run, by handle. A method that is given a bad handle raises `CallFailed`."""

    def __init__(self, most_work: int) -> None:
        self.finished = np.zeros(most_work + 1, bool)  # by number: the host has waited for it
        self.finished[0] = True  # stands for no work
        self.stacks: list[CallStack] = [()]  # by number
        self.has_several = False  # the program has made a stream of its own
        self.milliseconds = 0.0  # the clock that events read; timing.py says what moves it
        self.last_work = 0  # the number of the last work that may have changed memory
        self._stream_of = [DEFAULT]
        self._unfinished: dict[int, deque[int]] = {}
        self._clocks: dict[int, VectorClock] = {DEFAULT: {}, _PER_THREAD: {}}
        self._blocking = {_PER_THREAD}  # those that wait for the default stream, and that it waits for
        self._destroyed: set[int] = set()
        self._events: dict[int, CudaEvent] = {}
        self._handles = 0x5000
        self._room = 100 * most_work  # for the entries of all clocks, which grow with the square of the streams

    def create(self, blocking: bool) -> int:
        """Creates a stream, and returns its handle."""
        handle = self._new_handle()
        self._clocks[handle] = {}
        self.has_several = True
        if blocking:
            self._blocking.add(handle)
        return handle

    def destroy(self, handle: int) -> None:
        """Destroys a stream. Its unfinished work goes on."""
        if self.stream(handle) in (DEFAULT, _PER_THREAD):
            raise CallFailed("unknown-stream", CudaError.InvalidResourceHandle)
        self._destroyed.add(handle)

    def stream(self, handle: int) -> int:
        """Checks a handle, and returns it. Both handles of the default stream give the same number."""
        stream = DEFAULT if handle == _LEGACY else handle
        if stream not in self._clocks or stream in self._destroyed:
            raise CallFailed("unknown-stream", CudaError.InvalidResourceHandle)
        return stream

    def create_event(self, timed: bool) -> int:
        """Creates an event, and returns its handle."""
        handle = self._new_handle()
        self._events[handle] = CudaEvent(timed)
        return handle

    def destroy_event(self, handle: int) -> None:
        """Destroys an event."""
        self.event(handle)
        del self._events[handle]

    def event(self, handle: int) -> CudaEvent:
        """Returns the event with this handle."""
        if handle not in self._events:
            raise CallFailed("unknown-event", CudaError.InvalidResourceHandle)
        return self._events[handle]

    def add(self, handle: int, stack: CallStack) -> StreamWork:
        """Adds a launch or copy to a stream. It stays unfinished until the host waits for it."""
        stream, point = self.stream(handle), self.mark(handle)
        self._clocks[stream] = point.after | {stream: point.number}
        self._unfinished.setdefault(stream, deque()).append(point.number)
        self.stacks[point.number], self.last_work = stack, point.number
        return StreamWork(point.number, self._clocks[stream])

    def mark(self, handle: int, also_after: VectorClock | None = None) -> StreamWork:
        """Adds a point to a stream, for an event. It is reached as soon as the work before it is done."""
        stream = self.stream(handle)
        before = [self.work_in(handle), self._clocks[DEFAULT] if stream in self._blocking else {}]
        self._clocks[stream] = self._merged([*before, also_after or {}])
        self._room -= len(self._clocks[stream])
        if self._room < 0:
            raise flooded("streams")
        self._stream_of.append(stream)
        self.milliseconds += NOMINAL_MILLISECONDS
        self.stacks.append(())
        return StreamWork(len(self.stacks) - 1, self._clocks[stream])

    def work_in(self, handle: int) -> VectorClock:
        """Returns the work that synchronising with this stream waits for."""
        stream = self.stream(handle)
        others = self._blocking if stream == DEFAULT else ()
        return self._merged([self._clocks[each] for each in (stream, *others)])

    def all_work(self) -> VectorClock:
        """Returns all unfinished work."""
        return {stream: numbers[-1] for stream, numbers in self._unfinished.items()}

    def finish(self, clock: VectorClock) -> None:
        """Marks work as finished, because the host has waited for it."""
        for stream, last in clock.items():
            numbers = self._unfinished.get(stream)
            while numbers and numbers[0] <= last:
                self.finished[numbers.popleft()] = True
            if not numbers:
                self._unfinished.pop(stream, None)

    def is_finished(self, clock: VectorClock) -> bool:
        """Returns whether the host has waited for all of this work."""
        return all(self.finished[number] for number in clock.values())

    def precedes(self, number: int, work: StreamWork) -> bool:
        """Returns whether the work with this number is sure to be done before `work` starts."""
        return bool(self.finished[number]) or number <= work.after.get(self._stream_of[number], 0)

    def directly_follows(self, work: StreamWork, earlier: StreamWork) -> bool:
        """Returns whether the two are in one stream with no work, event or wait between, so that they count as one."""
        in_one_stream = self._stream_of[work.number] == self._stream_of[earlier.number]
        return in_one_stream and work.number == earlier.number + 1 and not self.finished[earlier.number]

    def _merged(self, clocks: list[VectorClock]) -> VectorClock:
        merged: VectorClock = {}
        for clock in clocks:
            for stream, number in clock.items():
                if number > merged.get(stream, 0) and not self.finished[number]:
                    merged[stream] = number
        return merged

    def _new_handle(self) -> int:
        self._handles += 16
        return self._handles
