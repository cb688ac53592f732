"""The records of what the experiments saw. They hold facts, and no points or sentences, so a regrade runs no code."""

from math import prod
from typing import Literal

from msgspec import Struct

from grader.cuda.compiler.artefacts import Diagnostic
from grader.cuda.devices.interface import Counts, Fault, Hazard
from grader.cuda.runtime.trace import Allocation, Call, EarlyAccess, Ending
from grader.performance.gpu import GpuModel
from grader.performance.records import KernelTime, UnknownReason
from grader.records import Dim3, Place, Shape
from grader.rubric.matrices import MatmulSpec
from grader.rubric.signature import KernelLaunch

MAX_KEPT_OUTPUT = 8000  # characters
NumberGrid = tuple[tuple[int, ...], ...]
# What an output turned out to be. templates/findings/product.yaml has the wording for each.
Pattern = Literal[
    "right",
    "unwritten",  # right wherever it is written
    "transposed-result",
    "swapped-operands",
    "transposed-m",
    "transposed-n",
    "transposed-both",
    "wrong-layout",
    "elementwise",
    "ignores-alpha",
    "ignores-beta",
    "ignores-alpha-and-beta",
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
ComputedOn = Literal["device", "host", "unclear"]  # "host" covers a library, whose calls are then marked as needed
# Why a run was not made.
SkipReason = Literal[
    "no-host-code",  # the assignment is a bare kernel
    "does-not-compile",
    "no-kernel",
    "kernel-not-found",  # there are kernels, but none that is this part's
    "unknown-parameters",  # we cannot tell what to pass to the kernel
    "no-grid",  # the student's own choice of grid and block could not be had
    "hangs",  # the same run did not end at the assignment's size
    "cannot-earn-points",  # at the assignment's size the kernel did none of the work, or one thread did it all
    "not-needed",  # another run shows all that this one could
]
# There is a kernel that compiles, and yet we could not launch it. A person must read it.
CANNOT_LAUNCH: tuple[SkipReason, ...] = ("kernel-not-found", "unknown-parameters", "no-grid")
# Why our launches may not show what a program with its own `main` does. templates/findings/program.yaml explains each.
Doubt = Literal[
    "not-reached",
    "no-such-kernel",
    "unread",
    "kernels-differ",
    "other-type",
    "swapped",
    "adds-to-p",
    "other-layout",
    "overwritten",
    "another-way",
    "unequal-sides",
    "other-sides",
    "unvaried",
    "untried",
    "broke-off",
    "unsafe-launch",
    "odd-data",
    "irregular",
    "padded",
    "guessed",
    "misguessed",
    "unexplained",
    "several-launches",
    "unfetched",
]
# The runs then say nothing against the code.
UNREAD: tuple[Doubt, ...] = ("not-reached", "no-such-kernel", "unread", "misguessed")


class WrongCell(Struct, frozen=True):
    """A cell of P, with the value that it has and the value that it should have."""

    row: int
    col: int
    value: str
    expected: str


class Comparison(Struct, frozen=True):
    """How an output compares with the expected product."""

    pattern: Pattern
    wrong: int = 0  # cells that were written and are wrong
    unwritten: int = 0
    terms: tuple[int, ...] = ()  # the values of k that were left out, or repeated
    example: WrongCell | None = None  # the first bad cell
    cells: tuple[str, ...] = ()  # as `Pictures.cells`; empty if all are right
    sample: str = ""  # the output's first few values
    checked: int | None = None  # how many cells were compared, if only a sample of them was
    sides: tuple[int, ...] = ()  # with "wrong-shape", the output's height and width


class Geometry(Struct, frozen=True):
    """What stands between <<< and >>> in a launch."""

    grid: Dim3
    block: Dim3
    shared_bytes: int = 0


class KernelWork(Struct, frozen=True):
    """What kernels did with M and N. A launch that only repeats another, as for timing, is counted once."""

    counts: Counts = Counts()
    multiplies: int = 0  # in the matrices' own kind of arithmetic: integer or floating-point
    busiest_multiplies: int = 0  # the most of any one thread
    input_loads: int = 0  # of elements of M and N, from global memory
    loaded_all: bool = False  # every element that the product needs
    did_arithmetic: bool = False  # on the inputs
    steps: int = 0  # of the CPU device
    writers: int = 0  # how many threads were the last to store some cell of P
    loads_m: NumberGrid = ()  # these three are for pictures, and are kept only at the assignment's size
    loads_n: NumberGrid = ()
    writer_of: NumberGrid = ()


class KernelRun(Struct, frozen=True):
    """The kernel's side of a run: what it left in device memory, and how it got there."""

    shape: Shape
    kernel: str
    geometry: Geometry
    product: Comparison
    work: KernelWork
    hazards: tuple[Hazard, ...] = ()
    fault: Fault | None = None
    # For a wrong product at the assignment's size: the multiplications whose two factors both came from the inputs.
    input_products: int | None = None
    output: str = ""  # the start of what it printed; only a run on a public input prints

    @property
    def right(self) -> bool:
        """Whether the product is right. One that depends on a race is not, even if this run happened to get it."""
        return self.product.pattern == "right" and not self.fault and all(h.kind != "race" for h in self.hazards)

    @property
    def safe(self) -> bool:
        """Whether it ran to its end with no hazard. Idle threads may return before a barrier."""
        return not self.fault and not any(hazard.is_harmful for hazard in self.hazards)

    @property
    def flawless(self) -> bool:
        """Whether it is both right and safe."""
        return self.right and self.safe

    @property
    def local_hazards(self) -> tuple[Hazard, ...]:
        """Its misuses of local variables."""
        kinds, spaces = ("uninitialized-read", "out-of-bounds"), ("register", "local")
        return tuple(hazard for hazard in self.hazards if hazard.kind in kinds and hazard.space in spaces)

    @property
    def endless(self) -> bool:
        """Whether we had to stop it."""
        return self.fault is not None and self.fault.kind == "never-finishes"

    @property
    def serial(self) -> bool:
        """Whether one thread computes the whole product, whether or not others repeat it."""
        counts = self.work.counts
        is_alone = counts.working_threads <= 1 and self.work.writers == 1 and not self.product.unwritten
        is_one_launch = (counts.busiest_flops, self.work.busiest_multiplies) == (counts.flops, self.work.multiplies)
        return self.work.busiest_multiplies >= prod(self.shape) or (is_alone and is_one_launch)

    @property
    def is_parallel_attempt(self) -> bool:
        """Whether it computes with its inputs, ends, and does not leave all the work to one thread.

        Only such a kernel is tried at other sizes, and only such a kernel earns points for its use of threads.
        """
        return self.work.did_arithmetic and not self.endless and not self.serial


class HostTrace(Struct, frozen=True):
    """The host's side of a run. It leaves out the CUDA calls that our driver made."""

    ending: Ending
    calls: tuple[Call, ...]
    allocations: tuple[Allocation, ...]  # the student's own
    early_accesses: tuple[EarlyAccess, ...] = ()
    host_addresses: dict[str, int] = {}  # of the elements of "M", "N" and "P", where known
    finished: bool = True  # it got as far as handing over its output
    given_allocations: tuple[Allocation, ...] = ()  # the matrices that our driver put on the device

    @property
    def given_matrices(self) -> dict[str, Allocation]:
        """Those allocations by "M", "N" and "P". The driver makes them in that order, on its first call."""
        return dict(zip("MNP", self.given_allocations, strict=False))

    @property
    def launches(self) -> list[Call]:
        """The kernel launches among the calls."""
        return [call for call in self.calls if call.kind == "launch"]

    @property
    def has_failed_work(self) -> bool:
        """Whether a call failed that the product may depend on."""
        return any(call.error and call.kind in ("allocate", "copy", "set", "launch") for call in self.calls)

    @property
    def path(self) -> frozenset[object]:
        """The way that the host code took: which calls it made, on which lines, and which of them failed."""
        return frozenset((call.name, call.place, call.error) for call in self.calls)


class ProgramRun(Struct, frozen=True):
    """A run of the student's host code with the student's kernel."""

    trace: HostTrace
    output: str  # what it printed
    returned: Comparison  # P as the host left it
    computed_on: ComputedOn | None  # None if P is wrong
    kernel_run: KernelRun | None  # None if no kernel ran

    @property
    def delivered(self) -> bool:
        """Whether it gave the right output, computed on the device, and not by the luck of timing."""
        is_in_order = self.trace.finished and not self.trace.early_accesses
        return is_in_order and self.computed_on == "device" and self.kernel_run is not None and self.kernel_run.right

    @property
    def flawless(self) -> bool:
        """Whether it delivered, and its kernel was safe."""
        return self.delivered and self.kernel_run is not None and self.kernel_run.flawless


class StubRun(Struct, frozen=True):
    """A run of the student's host code with a stub for the kernel, so that it can be judged apart from the kernel."""

    trace: HostTrace
    on_device: dict[str, int]  # how many elements of each input were on the device at a launch
    given: dict[str, int]  # how many of those the launch's arguments led to
    returned: int  # cells of P that hold what the stub stored
    host_arguments: tuple[str, ...]  # those of "M", "N" and "P" whose host memory was passed to a launch


class RunsAtSize(Struct, frozen=True):
    """The runs that were made on one input. The package's docstring explains the four kinds."""

    shape: Shape
    own: ProgramRun | None = None
    own_skipped: SkipReason | None = None  # set whenever `own` is None
    standard: KernelRun | None = None
    standard_skipped: SkipReason | None = None  # set whenever `standard` is None
    replay: KernelRun | None = None  # made only if the own run's kernel had a flaw
    stub: StubRun | None = None  # made only if the own run did not deliver
    errors: tuple[Diagnostic, ...] = ()  # of the build at this size

    @property
    def own_kernel(self) -> KernelRun | None:
        """The kernel's side of the own run."""
        return self.own.kernel_run if self.own else None

    @property
    def as_submitted(self) -> KernelRun | None:
        """The kernel as the assignment has it launched: by the student's host code or, if there is none, by us."""
        return self.standard if self.own_skipped == "no-host-code" else self.own_kernel

    @property
    def hangs(self) -> bool:
        """Whether the code had to be stopped."""
        if self.own:
            return self.own.trace.ending.kind in ("timed-out", "flooded")
        return self.standard is not None and self.standard.endless

    @property
    def is_flawless_as_submitted(self) -> bool:
        """Whether the code, launched as the assignment has it, gave the right product safely."""
        run = self.own or self.as_submitted
        return run is not None and run.flawless


class RealSizeRun(Struct, frozen=True):
    """A call at one of the real sizes. Its kernel's `product` is P as it was handed over."""

    shape: Shape
    # "too-large": we could not check it, and smaller runs vouch for the same kernels. "doubtful": none do.
    verdict: Literal["right", "flawed", "too-large", "doubtful"]
    sampled: bool = False  # only some blocks ran, and the counts are scaled up from them
    whole_steps: int = 0  # of a sample: about how many steps all blocks would take
    stands_alone: bool = True  # no block that ran could have needed one that did not
    kernel_run: KernelRun | None = None
    trace: HostTrace | None = None  # None for a launch of ours
    on_host: bool = False  # P is right, and the kernels multiplied too little to have made it
    falls_short: bool = False  # all threads together could not do the work, if each did as much as the busiest
    changed: tuple[str, ...] = ()  # "M", "N" or "padding", if they were not left as they were
    is_as_submitted: bool = True  # False if our launch stood in for faulty host code
    after: tuple[Shape, ...] = ()  # it is flawed only after these calls in the same process
    better_launch: Geometry | None = None  # under which the same kernel is right here, on our memory


class GpuRun(Struct, frozen=True):
    """What a real GPU gave for a test input."""

    product: Comparison
    stopped_by: str = ""  # the kind of fault or ending, if it did not finish


class GpuTiming(Struct, frozen=True):
    """The outcome at one of the rubric's large sizes. Times are in milliseconds."""

    shape: Shape
    outcome: Literal[
        "timed", "needs-a-gpu", "not-timed", "too-slow", "no-launch", "stopped-when-large", "wrong-when-large"
    ]
    student: float | None = None
    reference: float | None = None
    cublas: float | None = None
    skipped_repeats: bool = False  # launches that repeated an earlier one were left out


class SizeEstimate(Struct, frozen=True):
    """The estimated times at one of the rubric's large sizes, or why there are none."""

    shape: Shape
    gpu: GpuModel
    time: KernelTime | None = None  # the student's
    plain: KernelTime | None = None
    reference: KernelTime | None = None
    unknown: UnknownReason | None = None  # set whenever `time` is None
    place: Place | None = None  # of what is outside the model


class DemoRun(Struct, frozen=True):
    """The runs on one of the rubric's test inputs."""

    name: str
    hidden: bool
    runs: RunsAtSize  # just the one run that decides whether it passes
    closer_look: RunsAtSize | None = None  # all kinds of run on a public input of this shape, if that one had a flaw
    gpu: GpuRun | None = None


class MainRun(Struct, frozen=True):
    """A run of the student's own `main` with two input files and an output file."""

    output: str
    file: Literal["right", "missing", "wrong"]


class OwnLaunch(Struct, frozen=True):
    """What a program's own `main` was seen to do. The fields that list names have some of "M", "N" and "P"."""

    kernel: str = ""  # that is graded; empty if no launch could be read
    shape: Shape | None = None
    place: Place | None = None
    arguments: tuple[str, ...] = ()  # that `main` was given
    on_host: tuple[str, ...] = ()  # the launch points to host memory for these
    too_small: tuple[str, ...] = ()
    unsent: tuple[str, ...] = ()
    unfetched: bool = False
    reads_p_early: bool = False  # in managed memory, before the kernel was waited for
    short_call: Place | None = None  # the allocation or copy that falls short, if there is one
    stopped_at: Place | None = None  # where `main` broke off, if that is the doubt
    by_library: bool = False  # it launches no kernel, and has a library multiply
    suits_kernel: bool = True  # its grid and block are those that we would choose
    has_one_size: bool = False  # though the task is for any shape
    rivals: tuple[str, ...] = ()  # other kernels that may multiply, and were not seen right at the same sizes
    doubt: Doubt | None = None

    @property
    def moves_its_data(self) -> bool:
        """Whether the inputs get to the device, and the result comes back."""
        return not (self.on_host or self.too_small or self.unsent or self.unfetched or self.reads_p_early)


class StarterEdit(Struct, frozen=True):
    """A difference from the starter, outside the functions that students fill in."""

    place: Place
    diff: str
    another_starter: bool  # most of the file differs


class CodeEvidence(Struct, frozen=True, kw_only=True):
    """All that was seen of one graded part of a submission."""

    spec: MatmulSpec
    has_host_code: bool
    kernel_name: str  # the rubric's
    declared_launch: KernelLaunch | None  # the rubric's, for a bare kernel
    host_diagnostics: tuple[Diagnostic, ...]
    device_diagnostics: tuple[Diagnostic, ...]
    kernels: dict[str, Place | None]  # where each is defined, by name
    main: RunsAtSize  # at the assignment's size
    demos: tuple[DemoRun, ...] = ()
    sweep: tuple[RunsAtSize, ...] = ()  # at each of the rubric's other sizes
    real_sizes: tuple[RealSizeRun, ...] = ()  # up to the first that is flawed
    unoptimised: KernelRun | None = None  # kept if it misuses a local variable
    printing: KernelRun | None = None  # the own or else the standard run of `main`, with printf; it is not judged
    main_run: MainRun | None = None
    own_launch: OwnLaunch | None = None  # of a program with its own `main` that builds
    size_was_varied: bool = True  # False if the size macro was not found
    other_header_size: bool = False  # the student's header is set to another size than the assignment's
    timings: tuple[GpuTiming, ...] = ()
    estimates: tuple[SizeEstimate, ...] = ()  # only if the product is right
    edits: tuple[StarterEdit, ...] = ()

    @property
    def unset_variables(self) -> tuple[Hazard, ...]:
        """The misuses of local variables that were seen with the optimiser off."""
        return self.unoptimised.local_hazards if self.unoptimised else ()

    @property
    def usual_steps(self) -> int:
        """The most steps that a kernel took at a small size, of those in which it ended."""
        runs = (run for each in (self.main, *self.sweep) for run in (each.own_kernel, each.standard) if run)
        return max((run.work.steps for run in runs if not run.fault), default=0)

    @property
    def real_size_fault(self) -> RealSizeRun | None:
        """The run that shows a fault at a real size, if one does."""
        return next((run for run in self.real_sizes if run.verdict == "flawed"), None)

    @property
    def memory_was_given(self) -> bool:
        """Whether our driver put the matrices on the device, so that the student's code had only to launch."""
        run = self.main.own or self.main.stub
        return run is not None and bool(run.trace.given_allocations)

    def fullest_runs(self, demo: DemoRun) -> RunsAtSize:
        """Returns the fullest set of runs that was made at a test input's shape."""
        return self.main if demo.runs.shape == self.main.shape else demo.closer_look or demo.runs
