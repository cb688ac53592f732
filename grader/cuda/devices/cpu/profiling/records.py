"""The counts of one block. Instructions and requests are counted once for each warp that makes them."""

from typing import Literal

from msgspec import Struct

from grader.records import Place

MemorySpace = Literal["global", "shared", "local"]
AccessKind = Literal["read", "write", "atomic"]
# "data-dependent": a branch or an address depends on what is in memory. "too-long": one block runs for very long.
ProfileObstacle = Literal["data-dependent", "call", "too-long", "unsupported"]


class CannotProfile(Exception):
    """The block cannot be counted without really running it."""

    def __init__(self, reason: ProfileObstacle, place: Place | None = None) -> None:
        self.reason, self.place = reason, place


class InstructionCount(Struct, frozen=True):
    """How often one line ran one opcode that does not access memory."""

    place: Place | None
    opcode: str
    count: int
    tensor_multiplies: int = 0  # of one such instruction, over its whole warp


class AccessCount(Struct, frozen=True):
    """The memory requests of some instructions of one line."""

    place: Place | None
    space: MemorySpace
    kind: AccessKind
    requests: float
    wavefronts: float  # the turns that the 32 banks take to serve them
    cache_lines: float = 0  # of 128 bytes, that they touch in global memory
    l2_sectors: float = 0  # of 32 bytes: all that are stored, and those loaded that the block has not loaded before


class BlockProfile(Struct, frozen=True):
    """What the first block of a launch does."""

    instructions: tuple[InstructionCount, ...]
    accesses: tuple[AccessCount, ...]
    multiplies: int  # by all its threads, in floating point or on loaded integers
    loaded_bytes: int  # that its threads ask of global memory
    shared_bytes: int
    working_blocks: int  # those of the grid that do not leave at once
    code_length: int  # of the kernel, in PTX instructions
    # The times that one warp waits. Loads that follow one another wait together.
    idle_waits: float = 0  # for global memory, while no warp of its block has anything to multiply
    overlapped_waits: float = 0  # for global memory, while other warps of its block may multiply
    shared_waits: float = 0
