"""What a device can do, and the facts that it reports about a launch."""

from math import prod
from typing import Literal, Protocol

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from grader.records import Buffer, Dim3, Place, coordinates

DEFAULT_STEPS = 1_000_000  # of the CPU device; a step is about one simple instruction for a thousand threads
MOST_OUTPUT = 1 << 20  # characters that a launch prints, the size of the hardware's buffer
MOST_STRAY_OFFSETS = 1024

Space = Literal["global", "shared", "local", "const", "register"]
HazardKind = Literal[
    "out-of-bounds", "uninitialized-read", "race", "divergent-barrier", "early-exit", "unawaited-copy", "partial-warp"
]


class Launch(Struct, frozen=True):
    """One launch of a kernel. The fields from `blocks` on are options of the CPU device, which a GPU ignores.

    Blocks are numbered as CUDA does, with x changing fastest. A thread's number in the launch is its block's number
    times the block size, plus its number in the block.
    """

    entry: str  # the kernel's name in the PTX
    grid: Dim3
    block: Dim3
    shared_bytes: int = 0
    arguments: tuple[bytes, ...] = ()
    blocks: tuple[int, ...] | None = None  # run only these; they still see the whole grid's size
    most_steps: int | None = None  # a budget of its own, which progress does not refill
    trace: bool = False  # follow loaded values into multiplications, and fill in `LaunchReport.trace`
    trace_thread: int | None = None  # also list this thread's multiplications and stores; implies `trace`
    lists_factors: bool = False  # fill in `LaunchReport.multiplied`
    # Leave out traffic and `touched`, let products round twice, and stop soon after any hazard but an early exit.
    quick: bool = False

    def thread(self, number: int) -> "Thread":
        """Returns the thread with this number in the launch."""
        block, index = divmod(number, prod(self.block))
        return Thread(coordinates(index, self.block), coordinates(block, self.grid))


class Thread(Struct, frozen=True):
    """A thread's `threadIdx` and `blockIdx`."""

    index: Dim3
    block: Dim3


class Hazard(Struct, frozen=True):
    """One kind of unsafe act on one line and one array, however often it happened."""

    # "early-exit" is harmless on hardware: idle threads returned before a barrier that the others reached.
    # "unawaited-copy" is the use of what an asynchronous copy, at `other_place`, may not have written yet.
    # "partial-warp" is a tensor core instruction that only some lanes of a warp ran.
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
    stray_offsets: tuple[int, ...] = ()  # out of bounds: in bytes, ascending; the MOST_STRAY_OFFSETS nearest the array
    all_counted: bool = True  # False if the launch was not run to its end, so that more threads may do it

    @property
    def is_harmful(self) -> bool:
        """Whether it can go wrong on hardware."""
        return self.kind != "early-exit"


class Fault(Struct, frozen=True):
    """Why a launch stopped early. "unsupported" is our lack; the others are the program's doing."""

    kind: Literal["never-finishes", "illegal-address", "misaligned", "assert", "trap", "stack-overflow", "unsupported"]
    place: Place | None = None
    thread: Thread | None = None
    address: int | None = None
    detail: str = ""  # the assertion, the PTX that we do not know, or the name or number that goes with the reason
    reason: str = ""  # a key such as "steps" or "partial-barrier", where the kind alone does not say enough


class Traffic(Struct, frozen=True):
    """The warp-level requests of one line, counted as Nsight Compute counts them."""

    place: Place | None
    space: Literal["global", "shared"]
    access: Literal["read", "write"]
    requests: int
    transactions: int  # 32-byte sectors of global memory, or wavefronts of shared memory
    ideal: int  # the fewest that could have carried the same distinct bytes


class Branch(Struct, frozen=True):
    """The conditional branches of one line."""

    place: Place | None
    executed: int  # by warps
    diverged: int  # the times that a warp's threads went both ways


class Counts(Struct, frozen=True):
    """The work that a launch did. A `busiest_` count is the most of any one thread.

    Operations are counted in every floating-point format. A fused multiply-add is two, and an instruction on a pair
    of halves counts twice. The work of a tensor core is shared evenly among its warp's threads.
    """

    global_loads: int = 0  # `global_load_bytes` in 4-byte units, rounded up
    flops: int = 0  # other than on sizes alone, as in ceil(width / 16.0)
    multiplies: int = 0  # floating-point, fused or not
    busiest_global_loads: int = 0
    busiest_flops: int = 0
    busiest_multiplies: int = 0
    working_threads: int = 0  # those that did any floating-point operation, or any of the `integer_multiplies`
    shared_bytes: int = 0  # of a block, static and dynamic
    traffic: tuple[Traffic, ...] = ()
    branches: tuple[Branch, ...] = ()
    global_load_bytes: int = 0
    integer_multiplies: int = 0  # of two values that were loaded from memory, which leaves out index arithmetic
    busiest_integer_multiplies: int = 0
    tensor_multiplies: int = 0  # how many of `multiplies` and `integer_multiplies` were done by tensor cores


class Touched(Struct, frozen=True):
    """An allocation or module variable that a launch read or wrote. Only its first 4 MiB are described."""

    address: int
    space: Literal["global", "const"]
    before: NDArray[np.uint32]  # its contents, a 4-byte word an entry
    after: NDArray[np.uint32]
    unit_loads: NDArray[np.int32]  # how often each unit was loaded
    unit_writers: NDArray[np.int32]  # the number of the last thread that stored each unit, or -1
    unit: int = 4  # in bytes; less than 4 if the launch made narrower accesses
    was_read: bool = True  # by any load or atomic, anywhere in the allocation

    @property
    def loads(self) -> NDArray[np.int32]:
        """How often each 4-byte word was loaded."""
        return self.loads_by_element(4)

    @property
    def writer(self) -> NDArray[np.int32]:
        """The last thread that stored each 4-byte word, or -1."""
        return self.writers_by_element(4)

    def loads_by_element(self, size: int) -> NDArray[np.int32]:
        """Returns how often each element of `size` bytes was loaded. Padding may add a few entries at the end."""
        return self._by_element(self.unit_loads, size)

    def writers_by_element(self, size: int) -> NDArray[np.int32]:
        """Returns the number of the last thread that stored each element of `size` bytes, or -1."""
        return self._by_element(self.unit_writers, size)

    def _by_element(self, units: NDArray[np.int32], size: int) -> NDArray[np.int32]:
        if size <= self.unit:
            return units.repeat(self.unit // size)
        each = size // self.unit
        largest: NDArray[np.int32] = units[: len(units) // each * each].reshape(-1, each).max(axis=1)
        return largest


class Factor(Struct, frozen=True):
    """One side of a traced multiplication, and where its value came from.

    "loaded" is from global or constant memory, perhaps converted or scaled on the way. "computed" mixes several
    loaded values. "constant" comes from no such memory: a literal, a parameter or an index.
    """

    kind: Literal["loaded", "out-of-bounds", "unset", "computed", "constant"]
    value: float
    place: Place | None = None  # of the load
    space: Space | None = None
    address: int | None = None  # of the global allocation or constant variable
    offset: int | None = None  # in bytes from the array's start
    variable: str = ""  # the array's name in the source, where the PTX gives it


class Multiplication(Struct, frozen=True):
    """One multiplication by the traced thread."""

    place: Place | None
    left: Factor
    right: Factor


class TracedStore(Struct, frozen=True):
    """One element that the traced thread stored to global memory, or changed with an atomic."""

    place: Place | None
    address: int  # of the allocation
    offset: int  # in bytes; it may be out of bounds
    terms: tuple[int, ...]  # the positions in `LaunchTrace.multiplications` of those that the value was made from


class LaunchTrace(Struct, frozen=True):
    """Which loaded values a traced launch multiplied, in floating point or as integers."""

    products: int = 0  # multiplications in which both factors were "loaded" or "computed"
    # Of `Launch.trace_thread`, in order. Index arithmetic is left out.
    multiplications: tuple[Multiplication, ...] = ()
    stores: tuple[TracedStore, ...] = ()
    truncated: bool = False  # the thread did more than these two lists hold


class Multiplied(Struct, frozen=True):
    """The first floating-point multiplications of a launch, with an entry for each in every array."""

    threads: NDArray[np.int64]
    left: NDArray[np.float32]
    right: NDArray[np.float32]


class LaunchReport(Struct, frozen=True):
    """What happened in a launch. A GPU gives only `fault`, `output` and `milliseconds`."""

    fault: Fault | None = None
    output: str = ""  # from printf
    milliseconds: float = 0.0
    hazards: tuple[Hazard, ...] = ()
    counts: Counts = Counts()
    touched: tuple[Touched, ...] = ()
    trace: LaunchTrace | None = None
    steps: int = 0  # of the CPU device's budget; the same on every machine
    blocks_cooperate: bool = False  # through atomics or flags in global memory, so that no block's work stands alone
    is_sampled: bool = False  # all blocks ran, but only a few were interpreted, and searched for races and unset values
    multiplied: Multiplied | None = None


class LaunchInterrupted(KeyboardInterrupt):
    """Ctrl-C was pressed during a launch on the CPU device. `report` has what had been seen by then."""

    def __init__(self, report: LaunchReport) -> None:
        self.report = report


class Device(Protocol):
    """One loaded program and its memory, for one run. Callers pass only ranges that are allocated."""

    def load(self, ptx: str) -> None:
        """Replaces the program by one or more modules, one after another. Memory and variables stay as they are."""

    def allocate(self, size: int) -> int | None:
        """Returns the address of new memory that reads as zero, or None if there is no room.

        The host process has nothing at that address.
        """

    def free(self, address: int) -> None:
        """Frees an allocation."""

    def write(self, address: int, data: Buffer) -> None:
        """Copies bytes to the device."""

    def read(self, address: int, size: int) -> bytes:
        """Copies bytes from the device."""

    def copy(self, to: int, source: int, size: int) -> None:
        """Copies bytes within the device. What was never set stays unset."""

    def variable(self, name: str) -> tuple[int, int] | None:
        """Returns the address and size of a __device__ or __constant__ variable, by its name in the PTX."""

    def launch(self, launch: Launch) -> LaunchReport:
        """Runs a launch of valid dimensions to its end."""
