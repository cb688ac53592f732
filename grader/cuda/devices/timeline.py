"""What the CPU device records of a launch, so that a person can step through it a line at a time.

Threads are given by their numbers in the launch, ascending. An array beside them has an entry for each, or one entry
if they all agree.
"""

from typing import Any, Literal

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from grader.cuda.devices.interface import LaunchReport
from grader.records import Place

Threads = NDArray[np.int64]
ScalarKind = Literal["number", "bool", "pointer", "reference"]


class TimelineScope(Struct, frozen=True):
    """The body of a function, or a block within it."""

    function: str
    frame: int  # the scope that is the whole of that function


class TimelineVariable(Struct, frozen=True):
    """A number or a pointer that the source names: a variable, or one member or element of it."""

    name: str  # "M"
    part: str  # ".width" or "[0][1]"; empty if it is the whole variable
    kind: ScalarKind
    scope: int
    line: int  # of its declaration
    constant: float | None = None  # if the compiler worked it out


class TimelineArray(Struct, frozen=True):
    """Global, constant or shared memory."""

    address: int
    space: Literal["global", "const", "shared"]
    size: int  # in bytes
    name: str  # empty for an allocation
    strides: tuple[int, ...]  # in bytes, of each index but the last, as far as the code shows them


class Assignment(Struct, frozen=True):
    """Some threads give a variable a value."""

    variable: int
    threads: Threads
    values: NDArray[Any]
    unset: NDArray[np.bool_]  # the value was never set, or was computed from one that was not


class MemoryAccess(Struct, frozen=True):
    """Some threads each read or write one element."""

    address: int  # of the array
    kind: Literal["read", "write", "atomic"]
    threads: Threads
    offsets: NDArray[np.int64]  # in bytes; they may be out of bounds
    values: NDArray[Any]  # an atomic's are those that it left
    unset: NDArray[np.bool_]
    # Of a store to shared memory: where each value was loaded from, with a column for each `origin_unit` bytes.
    # An address of 0 stands for no load, and of 1 for several.
    origin_addresses: NDArray[np.int64] | None = None
    origin_offsets: NDArray[np.int64] | None = None


class Step(Struct):
    """Some threads run one line, or one turn of a loop that is all on one line."""

    place: Place | None
    threads: Threads
    loops: tuple[int, ...]  # that it starts within, outermost first
    multiplications: int  # that the traced thread had done before it
    scopes: dict[int, None] = {}  # that any of its statements is in, outermost first
    assignments: list[Assignment] = []
    accesses: list[MemoryAccess] = []
    turn: tuple[int, Threads] | None = None  # these threads start a turn of this loop
    is_barrier: bool = False


class LaunchTimeline(Struct, frozen=True):
    """The steps of some blocks, in the order in which they ran. Steps name scopes, variables and loops by position."""

    steps: list[Step]
    scopes: list[TimelineScope]
    variables: list[TimelineVariable]
    loops: list[Place]
    arrays: dict[int, TimelineArray]  # by address
    ended: Threads  # those that ran to their end
    origin_unit: int  # in bytes
    report: LaunchReport  # of those blocks
    cut_at: Literal["steps", "values"] | None = None  # the limit that ended it early
