"""The record of a region's accesses. Races and counters are worked out from it later, in bulk."""

from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from grader.cuda.devices.cpu.machine.lanes import AddressPattern
from grader.cuda.devices.cpu.machine.values import DType, Mask, Value
from grader.cuda.devices.cpu.watching.hazards import Direction
from grader.records import Place


@dataclass(eq=False, slots=True)
class AccessSite:
    """An instruction that accesses memory."""

    place: Place | None
    # A "swap" (atomicCAS, atomicExch) or a "signal" (a store that releases) is made to be read while it happens.
    kind: Literal["read", "write", "atomic", "swap", "signal"]
    shared: bool  # the address is one of shared memory's own, not a generic one
    dtype: DType
    count: int  # of elements in a vector
    register: str
    offset: int
    volatile: bool = False
    speculative: bool = False  # see decoding/speculation.py
    copies_structs: bool = False  # it is such a store as a struct, padding and all, is copied with
    copy_stage: Literal["start", "end"] | None = None  # an asynchronous copy is stored twice; see async_copies.py
    size: int = field(init=False)
    width: int = field(init=False)

    def __post_init__(self) -> None:
        self.size = self.dtype.itemsize
        self.width = self.size * self.count

    @property
    def direction(self) -> Direction:
        """Whether it reads or writes. An atomic writes."""
        return "read" if self.kind == "read" else "write"


class StoredValues(NamedTuple):
    """What one store wrote."""

    values: list[Value]  # for each element of a vector, as unsigned bits
    changed: list[Mask]  # the cell held something else, or nothing


# When it happened, the lowest byte offset, and what a store stored.
LogEntry = tuple[int, int, StoredValues | None]
AccessLog = dict[tuple[AccessSite, AddressPattern], list[LogEntry]]
