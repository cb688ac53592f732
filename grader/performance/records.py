"""What an estimate says. These records are kept in the evidence."""

from typing import Literal

from msgspec import Struct

from grader.records import Place

# What a kernel's time can go to. "global-memory" is the requests to L1, and "dram" the GPU's own memory chips.
Limit = Literal[
    "instructions", "tensor-cores", "shared-memory", "global-memory", "local-memory", "l2", "dram", "waiting",
    "too-few-threads", "launching",
]  # fmt: skip
# Why an estimate may be further off than usual.
Doubt = Literal["local-memory", "very-short"]
# Why there is no estimate. templates/findings/speed.yaml has the wording for each.
UnknownReason = Literal[
    "data-dependent", "call", "too-long", "unsupported", "does-not-fit", "no-launch", "many-launches", "failed"
]


class OutsideModel(Exception):
    """A kernel's time cannot be estimated."""

    def __init__(self, reason: UnknownReason, place: Place | None = None) -> None:
        self.reason, self.place = reason, place


class LineTime(Struct, frozen=True):
    """The time for which one line keeps one unit busy. Lines that use different units overlap."""

    place: Place
    limit: Limit
    milliseconds: float


class AccessSaving(Struct, frozen=True):
    """How much sooner the launch would end if one line's reads, or its writes, of one memory took no time."""

    place: Place | None
    space: str  # these two as in `Traffic`
    access: str
    milliseconds: float


class KernelTime(Struct, frozen=True):
    """The estimated time of one launch, or of several in a row, and what it is made of."""

    milliseconds: float
    limits: dict[Limit, float]  # the milliseconds that each would take alone
    lines: tuple[LineTime, ...]  # the costliest first
    multiplies: int
    multiply_add_cycles: float  # the fewest for one in each lane of a warp, in the kind of arithmetic that it uses
    loaded_bytes: int  # that the threads ask of global memory
    registers: int
    spilled_bytes: int
    resident_warps: int  # on one SM
    doubts: tuple[Doubt, ...] = ()
    access_savings: tuple[AccessSaving, ...] = ()
    occupancy_saving: float = 0  # in milliseconds, with whole warps, and as many on an SM as its registers allow

    @property
    def limited_by(self) -> Limit:
        """What would take the longest alone."""
        return max(self.limits, key=self.limits.__getitem__)
