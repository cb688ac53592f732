"""A moment is a thread at a step. These functions look one up in a recorded launch."""

from collections.abc import Iterator
from math import prod
from typing import NamedTuple

import numpy as np
from msgspec import Struct

from grader.cuda.devices.interface import Launch, Thread
from grader.cuda.devices.timeline import MemoryAccess, Step, Threads
from grader.result import Finding
from grader.stepping.cells import Cell
from grader.stepping.replay import RecordedLaunch


class Moment(Struct, frozen=True):
    """A thread at a step of a launch, and perhaps the element that it is concerned with."""

    launch: int
    thread: int
    step: int
    address: int | None = None
    offset: int = 0  # in bytes


class FaultMoment(NamedTuple):
    """A finding, and where it opens."""

    finding: Finding
    moment: Moment
    other: Moment | None = None  # the other access of a race
    cell: Cell | None = None


def thread_number(thread: Thread, launch: Launch) -> int:
    """Returns a thread's number in its launch."""
    block = np.ravel_multi_index(thread.block[::-1], launch.grid[::-1])
    return int(block * prod(launch.block) + np.ravel_multi_index(thread.index[::-1], launch.block[::-1]))


def position_of(threads: Threads, thread: int) -> int | None:
    """Returns a thread's position among these, or None."""
    at = int(np.searchsorted(threads, thread))
    return at if at < len(threads) and threads[at] == thread else None


def steps_of(recorded: RecordedLaunch, thread: int) -> list[tuple[int, Step]]:
    """Returns the steps that a thread runs, each with its number."""
    return [
        (at, step) for at, step in enumerate(recorded.timeline.steps) if position_of(step.threads, thread) is not None
    ]


def last_step(recorded: RecordedLaunch, thread: int) -> Moment:
    """Returns the last that was recorded of a thread."""
    return Moment(recorded.number, thread, max((at for at, _ in steps_of(recorded, thread)), default=0))


def accesses_to(recorded: RecordedLaunch, thread: int, offset: int) -> Iterator[tuple[Moment, Step, MemoryAccess, int]]:
    """Yields the thread's accesses to this offset of any array, each with the barriers that the thread had passed."""
    barriers = 0
    for at, step in steps_of(recorded, thread):
        barriers += step.is_barrier
        for access in step.accesses:
            position = position_of(access.threads, thread)
            if position is not None and 0 <= offset - access.offsets[position] < access.values.itemsize:
                yield Moment(recorded.number, thread, at, access.address, offset), step, access, barriers
