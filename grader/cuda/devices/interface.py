"""What a device can do, and what it says about a launch."""

from typing import Literal, Protocol

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from grader.records import Dim3, Place

DEFAULT_STEPS = 1_000_000  # of the CPU device; a step is about one simple instruction for a thousand threads

Space = Literal["global", "shared", "local", "const", "register"]
HazardKind = Literal["out-of-bounds", "uninitialized-read", "race", "divergent-barrier", "early-exit"]


class Launch(Struct, frozen=True):
    entry: str  # the kernel's name in the PTX
    grid: Dim3
    block: Dim3
    shared_bytes: int = 0
    arguments: tuple[bytes, ...] = ()


class Thread(Struct, frozen=True):
    index: Dim3
    block: Dim3


class Hazard(Struct, frozen=True):
    """One kind of unsafe act on one line and one array, however often it happened."""

    # "early-exit" is harmless on hardware: idle threads returned before a barrier that the others reached.
    kind: HazardKind
    place: Place | None
    thread: Thread  # the first to do it
    threads: int  # how many did
    times: int  # how often, over all threads
    space: Space | None = None
    access: Literal["read", "write"] | None = None
    address: int | None = None  # of the global allocation that was touched, or was meant to be
    variable: str = ""  # the array's name in the source, where the PTX gives it
    offset: int = 0  # in bytes from the array's start; negative before it
    size: int = 0  # of the array, in bytes
    freed: bool = False  # the allocation had been freed
    # The other barrier; or the other access of a race, which in our order of running came first.
    other_place: Place | None = None
    other_thread: Thread | None = None
    other_access: Literal["read", "write"] | None = None
    element_size: int = 4  # the bytes of one element, as the instruction accessed it
    stray_offsets: tuple[int, ...] = ()  # out of bounds: the distinct offsets in bytes, or the 1,024 nearest the array


class Fault(Struct, frozen=True):
    """Why a launch stopped early. "unsupported" is our lack; the others are the program's doing."""

    kind: Literal["never-finishes", "illegal-address", "misaligned", "assert", "trap", "stack-overflow", "unsupported"]
    place: Place | None = None
    thread: Thread | None = None
    address: int | None = None
    detail: str = ""  # the assertion, the instruction, or the limit that was passed


class Traffic(Struct, frozen=True):
    """The warp-level requests of one line, counted as Nsight Compute counts them."""

    place: Place | None
    space: Literal["global", "shared"]
    access: Literal["read", "write"]
    requests: int
    transactions: int  # 32-byte sectors of global memory, or wavefronts of shared memory
    ideal: int  # the fewest that could have carried the same distinct bytes


class Branch(Struct, frozen=True):
    place: Place | None
    executed: int  # by warps
    diverged: int  # the times that a warp's threads went both ways


class Counts(Struct, frozen=True):
    """Loads are 4-byte elements read from global memory. A fused multiply-add is two operations."""

    global_loads: int = 0
    flops: int = 0  # other than on sizes alone, as in ceil(width / 16.0)
    multiplies: int = 0  # floating-point, fused or not
    busiest_global_loads: int = 0  # the most of any one thread
    busiest_flops: int = 0
    busiest_multiplies: int = 0
    working_threads: int = 0  # those that did any floating-point operation
    shared_bytes: int = 0  # of a block, static and dynamic
    traffic: tuple[Traffic, ...] = ()
    branches: tuple[Branch, ...] = ()


class Touched(Struct, frozen=True):
    """An allocation or module variable that a launch read or wrote.

    The arrays have an entry a 4-byte word, for the first 4 MiB.
    """

    address: int
    space: Literal["global", "const"]
    before: NDArray[np.uint32]
    after: NDArray[np.uint32]
    loads: NDArray[np.int32]
    writer: NDArray[np.int32]  # the last thread to store it, as block number * block size + thread number; or -1


class LaunchReport(Struct, frozen=True):
    """A GPU gives only `fault`, `output` and `milliseconds`. The CPU device sees the rest."""

    fault: Fault | None = None
    output: str = ""  # from printf
    milliseconds: float = 0.0
    hazards: tuple[Hazard, ...] = ()
    counts: Counts = Counts()
    touched: tuple[Touched, ...] = ()


class Device(Protocol):
    """One loaded program and its memory, for one run. Callers pass only ranges that are allocated."""

    def allocate(self, size: int) -> int | None:
        """Memory that reads as zero, or None if there is no room. The host process has nothing at the address."""

    def free(self, address: int) -> None: ...

    def write(self, address: int, data: bytes) -> None: ...

    def read(self, address: int, size: int) -> bytes: ...

    def copy(self, to: int, source: int, size: int) -> None:
        """Within the device. What was never set stays unset."""

    def variable(self, name: str) -> tuple[int, int] | None:
        """The address and size of a __device__ or __constant__ variable, by its name in the PTX."""

    def launch(self, launch: Launch) -> LaunchReport:
        """Runs a launch of valid dimensions to its end."""
