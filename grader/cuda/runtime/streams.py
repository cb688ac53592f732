"""Which work is known to come before which.

The device does each launch and copy at once. What streams change is only what may rely on it, so each piece of work
gets a number, and a clock says how far into each stream the work before it reaches.
"""

from collections import deque

import numpy as np
from msgspec import Struct

from grader.cuda.runtime.budget import KILLED
from grader.cuda.runtime.failures import Ended, Error, Frames, Refused
from grader.cuda.runtime.trace import Ending

Clock = dict[int, int]  # a stream's handle, to the number of its last piece of work
DEFAULT = 0
_LEGACY, _PER_THREAD = 1, 2


class Work(Struct, frozen=True):
    number: int
    after: Clock  # includes this work, unless it is only a mark


class Event(Struct):
    timed: bool
    work: Work | None = None  # its last recording


class Streams:
    def __init__(self, most_work: int) -> None:
        self.finished = np.zeros(most_work + 1, bool)  # by number: the host has waited for it
        self.finished[0] = True  # stands for no work
        self.frames: list[Frames] = [()]  # by number
        self.several = False
        self._stream_of = [DEFAULT]
        self._unfinished: dict[int, deque[int]] = {}
        self._clocks: dict[int, Clock] = {DEFAULT: {}, _PER_THREAD: {}}
        self._blocking = {_PER_THREAD}  # those that wait for the default stream, and that it waits for
        self._destroyed: set[int] = set()
        self._events: dict[int, Event] = {}
        self._handles = 0x5000
        self._room = 100 * most_work  # for the entries of all clocks, which grow with the square of the streams

    def create(self, blocking: bool) -> int:
        handle = self._new_handle()
        self._clocks[handle] = {}
        self.several = True
        if blocking:
            self._blocking.add(handle)
        return handle

    def destroy(self, handle: int) -> None:
        if self.stream(handle) in (DEFAULT, _PER_THREAD):
            raise Refused("unknown-stream", Error.InvalidResourceHandle)
        self._destroyed.add(handle)

    def stream(self, handle: int) -> int:
        stream = DEFAULT if handle == _LEGACY else handle
        if stream not in self._clocks or stream in self._destroyed:
            raise Refused("unknown-stream", Error.InvalidResourceHandle)
        return stream

    def create_event(self, timed: bool) -> int:
        handle = self._new_handle()
        self._events[handle] = Event(timed)
        return handle

    def destroy_event(self, handle: int) -> None:
        self.event(handle)
        del self._events[handle]

    def event(self, handle: int) -> Event:
        if handle not in self._events:
            raise Refused("unknown-event", Error.InvalidResourceHandle)
        return self._events[handle]

    def add(self, handle: int, frames: Frames) -> Work:
        stream, point = self.stream(handle), self.mark(handle)
        self._clocks[stream] = point.after | {stream: point.number}
        self._unfinished.setdefault(stream, deque()).append(point.number)
        self.frames[point.number] = frames
        return Work(point.number, self._clocks[stream])

    def mark(self, handle: int, also_after: Clock | None = None) -> Work:
        """A point in the stream, for an event. It is reached as soon as the work before it is done."""
        stream = self.stream(handle)
        before = [self.reach(handle), self._clocks[DEFAULT] if stream in self._blocking else {}]
        self._clocks[stream] = self._merged([*before, also_after or {}])
        self._room -= len(self._clocks[stream])
        if self._room < 0:
            raise Ended(Ending("flooded", KILLED, cause="streams"))
        self._stream_of.append(stream)
        self.frames.append(())
        return Work(len(self.frames) - 1, self._clocks[stream])

    def reach(self, handle: int) -> Clock:
        """The work that waiting for this stream waits for."""
        stream = self.stream(handle)
        others = self._blocking if stream == DEFAULT else ()
        return self._merged([self._clocks[each] for each in (stream, *others)])

    def everything(self) -> Clock:
        return {stream: numbers[-1] for stream, numbers in self._unfinished.items()}

    def finish(self, clock: Clock) -> None:
        for stream, last in clock.items():
            numbers = self._unfinished.get(stream)
            while numbers and numbers[0] <= last:
                self.finished[numbers.popleft()] = True
            if not numbers:
                self._unfinished.pop(stream, None)

    def is_finished(self, clock: Clock) -> bool:
        return all(self.finished[number] for number in clock.values())

    def precedes(self, number: int, work: Work) -> bool:
        return bool(self.finished[number]) or number <= work.after.get(self._stream_of[number], 0)

    def _merged(self, clocks: list[Clock]) -> Clock:
        merged: Clock = {}
        for clock in clocks:
            for stream, number in clock.items():
                if number > merged.get(stream, 0) and not self.finished[number]:
                    merged[stream] = number
        return merged

    def _new_handle(self) -> int:
        self._handles += 16
        return self._handles
