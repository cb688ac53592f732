"""What the experiments saw. It holds no points, so a regrade runs no code."""

from typing import Literal

from msgspec import Struct

from grader.cuda.compiler.artefacts import Diagnostic
from grader.cuda.devices.interface import Counts, Fault, Hazard
from grader.cuda.runtime.trace import Allocation, Call, EarlyAccess, Ending
from grader.records import Dim3, Place, Shape
from grader.result import Timing

Grid = tuple[tuple[int, ...], ...]
Pattern = Literal[
    "right",
    "unwritten",  # right wherever it is written
    "transposed-result",
    "swapped-operands",
    "transposed-m",
    "transposed-n",
    "transposed-both",
    "elementwise",
    "missing-terms",
    "repeated-terms",
    "not-a-number",
    "zeros",
    "whole-numbers",
    "imprecise",
    "wrong-shape",
    "absent",
    "other",
]


class Cell(Struct, frozen=True):
    row: int
    col: int
    value: str
    expected: str


class Comparison(Struct, frozen=True):
    """An output, held against the expected product."""

    pattern: Pattern
    wrong: int = 0  # cells that were written and are wrong
    unwritten: int = 0
    terms: tuple[int, ...] = ()  # the values of k that were left out, or repeated
    example: Cell | None = None  # the first bad cell
    cells: tuple[str, ...] = ()  # as `Pictures.cells`; empty if all are right
    sample: str = ""  # its first few values


class Geometry(Struct, frozen=True):
    grid: Dim3
    block: Dim3
    shared_bytes: int = 0


class Work(Struct, frozen=True):
    """What kernels did with M and N. A launch that only repeats another, as for timing, is counted once."""

    counts: Counts = Counts()
    input_loads: int = 0  # from M and N in global memory
    loaded_all: bool = False  # every element that the product needs
    arithmetic: bool = False  # on the inputs
    writers: int = 0  # how many threads had the last word on a cell of P
    loads_m: Grid = ()
    loads_n: Grid = ()
    writer_of: Grid = ()


class KernelRun(Struct, frozen=True):
    """The kernel's side of a run: what it left in device memory, and how."""

    shape: Shape
    kernel: str
    geometry: Geometry
    product: Comparison
    work: Work
    hazards: tuple[Hazard, ...] = ()
    fault: Fault | None = None

    @property
    def right(self) -> bool:
        """A product that depends on timing is wrong, even where lock step happened to get it."""
        return self.product.pattern == "right" and not self.fault and all(h.kind != "race" for h in self.hazards)

    @property
    def safe(self) -> bool:
        return not self.fault and all(hazard.kind == "early-exit" for hazard in self.hazards)

    @property
    def flawless(self) -> bool:
        return self.right and self.safe

    @property
    def endless(self) -> bool:
        return self.fault is not None and self.fault.kind == "never-finishes"


class Trace(Struct, frozen=True):
    """The host's side of a run."""

    ending: Ending
    calls: tuple[Call, ...]
    allocations: tuple[Allocation, ...]
    early_accesses: tuple[EarlyAccess, ...]
    host_addresses: dict[str, int]
    finished: bool  # it got as far as handing over its output

    @property
    def launches(self) -> list[Call]:
        return [call for call in self.calls if call.kind == "launch"]


class ProgramRun(Struct, frozen=True):
    """The student's host code with the student's kernel."""

    trace: Trace
    output: str
    returned: Comparison  # P as the host left it
    computed_on: Literal["device", "host", "unclear"] | None  # None if P is wrong
    trial: KernelRun | None  # None if no kernel ran

    @property
    def delivered(self) -> bool:
        """It gave the right output, computed on the device, and not by the luck of timing."""
        is_in_order = self.trace.finished and not self.trace.early_accesses
        return is_in_order and self.computed_on == "device" and self.trial is not None and self.trial.right

    @property
    def flawless(self) -> bool:
        return self.delivered and self.trial is not None and self.trial.flawless


class StandInRun(Struct, frozen=True):
    """The student's host code with a stand-in for the kernel, so that it is judged apart from the kernel."""

    trace: Trace
    on_device: dict[str, int]  # how many elements of "M" and "N" were on the device at a launch
    given: dict[str, int]  # how many of those the launch's arguments led to
    returned: int  # cells of P that hold what the stand-in stored
    host_arguments: tuple[str, ...]  # those of "M", "N" and "P" whose host memory was passed to a launch


class RunsAtSize(Struct, frozen=True):
    """The runs that were made on one input. Each is None if it could not be made, or would tell us nothing."""

    shape: Shape
    own: ProgramRun | None = None
    replay: KernelRun | None = None  # the student's grid and block, with memory set up by us
    standard: KernelRun | None = None
    stand_in: StandInRun | None = None
    errors: tuple[Diagnostic, ...] = ()  # of the build at this size


class GpuRun(Struct, frozen=True):
    product: Comparison
    trouble: str = ""


class Demo(Struct, frozen=True):
    name: str
    hidden: bool
    run: RunsAtSize
    closer_look: RunsAtSize | None = None  # at a public input of this shape, if the run had a flaw
    gpu: GpuRun | None = None


class MainRun(Struct, frozen=True):
    """The student's own `main`, run with two input files and an output file."""

    output: str
    file: Literal["right", "missing", "wrong"]


class Edit(Struct, frozen=True):
    """A difference from the starter, outside the functions that students fill in."""

    place: Place
    diff: str
    another_starter: bool


class CodeEvidence(Struct, frozen=True):
    host_diagnostics: tuple[Diagnostic, ...]
    device_diagnostics: tuple[Diagnostic, ...]
    kernels: dict[str, Place | None]
    main: RunsAtSize  # at the assignment's size
    demos: tuple[Demo, ...] = ()
    sweep: tuple[RunsAtSize, ...] = ()
    unset_variables: tuple[Hazard, ...] = ()  # seen with the optimiser off
    main_run: MainRun | None = None
    size_was_varied: bool = True  # False if the size macro was not found
    other_header_size: bool = False  # the student's header is set to another size than the assignment's
    timings: tuple[Timing, ...] = ()
    edits: tuple[Edit, ...] = ()
