"""What every way into a student's code has in common."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, ExitStack
from math import prod
from typing import ClassVar, Self

from grader.cuda.compiler.artefacts import DeviceSide, HostSide, Kernel
from grader.cuda.devices import DEFAULT_STEPS, open_device
from grader.cuda.devices.interface import Device, Launch
from grader.cuda.runtime.run import Transfers
from grader.experiments.builds import Builds
from grader.experiments.evidence import (
    MAX_KEPT_OUTPUT,
    Geometry,
    GpuRun,
    HostTrace,
    KernelRun,
    OwnLaunch,
    ProgramRun,
    SkipReason,
    StubRun,
)
from grader.experiments.launching.binding import Binding, with_doubles
from grader.experiments.launching.launch_kernel import launch_kernel
from grader.experiments.options import PLAIN, RunOptions
from grader.experiments.outcome import CallOutcome, LargeCall
from grader.experiments.products.reference import Expected, expected_product
from grader.records import Matrix, Shape
from grader.rubric.inputs import TestInput, probe
from grader.rubric.matrices import spec_of
from grader.rubric.schema import shape_of
from grader.rubric.sizes import ShapeRange, shape_range

_TERMS_PER_STEP_BUDGET = 2**22


class SubmissionRunner(ABC):
    """Makes single runs of one submission. Which runs to make is for `plan.py` to say.

    A run that cannot be made returns the reason instead.
    """

    has_host_code: ClassVar[bool] = True
    is_called_again: ClassVar[bool] = False  # a caller may use it several times in one process
    own_launch: OwnLaunch | None = None  # of a program with its own `main`
    side_names: Collection[str] = ()  # in which such a program keeps its sizes

    def __init__(self, builds: Builds) -> None:
        self.builds, self.sources, self.code, self.defines = builds, builds.sources, builds.code, builds.defines
        self.shape, self.spec = shape_of(self.code.size), spec_of(self.code)
        self.struct_fields = self.code.struct.fields if self.code.struct else None

    @abstractmethod
    def run_program(self, test_input: TestInput, options: RunOptions = PLAIN) -> ProgramRun | SkipReason:
        """Runs the student's host code with the student's kernel."""

    @abstractmethod
    def run_with_stub(self, test_input: TestInput) -> StubRun | None:
        """Runs the student's host code with a stub for the kernel. Returns None if no host code was built."""

    @abstractmethod
    def run_built(
        self, host: HostSide, kernels: DeviceSide, device: Device, test_input: TestInput
    ) -> tuple[Matrix | None, HostTrace | None]:
        """Runs any build of the submission once, with no diagnosis. Returns P, and the host code's trace if any ran."""

    @abstractmethod
    def run_in_turn(
        self, host: HostSide, kernels: DeviceSide, device: Device, calls: Sequence[LargeCall], transfers: Transfers
    ) -> Iterator[CallOutcome]:
        """Runs any build on each input, as calls in one process where the way in allows. Stops if that process ends."""

    @abstractmethod
    def run_on_gpu(self, gpu: Device, test_input: TestInput, expected: Expected) -> GpuRun:
        """Runs the submission on a GPU."""

    @abstractmethod
    def planned_launches(self, shape: Shape) -> tuple[Launch, ...]:
        """Returns the launches that would be made at this shape, however large, without making them."""

    @abstractmethod
    def standard_geometries(self, shape: Shape, known: Geometry | None) -> list[Geometry]:
        """Returns our grid and block for this shape, and then others to try if that leaves the product wrong.

        `known` is a launch that the kernel has had at the assignment's size.
        """

    @abstractmethod
    def bind(self, kernel: Kernel) -> Binding | None:
        """Returns what to pass for each of a kernel's parameters, or None if we cannot tell."""

    @property
    def takes_large_inputs(self) -> bool:
        """Whether a large input can be handed over in moments."""
        return True

    @property
    def real_shapes(self) -> ShapeRange | None:
        """The shapes that the code is held to at real sizes, if any."""
        return None if self.builds.vary_with_size else shape_range(self.code)

    def for_sources(self, sources: Mapping[str, str], cleanup: ExitStack) -> Self:
        """Returns a runner like this one for an edited version of the code."""
        return type(self)(type(self.builds)(sources, self.code, self.defines, cleanup))

    def probe(self, shape: Shape) -> TestInput:
        """Returns the public input on which the code is measured and explained at this shape."""
        return probe(shape, self.spec)

    def expected(self, test_input: TestInput) -> Expected:
        """Returns the right product on the CPU device, with the rubric's tolerance."""
        return expected_product(test_input, self.code.tolerance)

    def cpu_device(self, shape: Shape, options: RunOptions = PLAIN) -> AbstractContextManager[Device]:
        """Opens a fresh CPU device with the student's kernels for this shape. A large product gets more steps."""
        steps = DEFAULT_STEPS * max(1, prod(shape) // _TERMS_PER_STEP_BUDGET)
        ptx = self.builds.device(shape, options).ptx or ""
        return open_device("cpu", ptx, steps, trace=options.trace, most_output=MAX_KEPT_OUTPUT)

    def binding(self, shape: Shape, launched: str | None, options: RunOptions = PLAIN) -> Binding | SkipReason:
        """Chooses the kernel to launch, and returns its binding.

        That is the kernel that the student's code `launched`, or else the one with the rubric's name. Since students
        may rename it, any other will do after those, if the rubric allows.
        """
        build = self.builds.device(shape, options)
        if build.ptx is None:
            return "does-not-compile"
        if not build.kernels:
            return "no-kernel"

        named = [kernel for kernel in build.kernels if kernel.name == launched]
        for name in filter(None, (launched and without_template_arguments(launched), self.code.kernel)):
            named += [kernel for kernel in build.kernels if _is_called(kernel, name)]
        others = sorted(build.kernels, key=lambda kernel: self.code.kernel not in kernel.name)
        kernels = list(dict.fromkeys(named + others if self.code.any_kernel_name else named))
        # One template may serve several parts, each with its own instance.
        kernels = [kernel for kernel in kernels if kernel.name == launched or not self._is_for_other_type(kernel)]
        return next(filter(None, map(self.bind, kernels)), "unknown-parameters" if kernels else "kernel-not-found")

    def _is_for_other_type(self, kernel: Kernel) -> bool:
        elements = {parameter.element for parameter in kernel.parameters if parameter.kind == "pointer"} - {None}
        return "<" in kernel.name and bool(elements) and elements.isdisjoint(f.type for f in self.spec.formats.values())

    def launch(
        self, test_input: TestInput, binding: Binding, geometry: Geometry, options: RunOptions = PLAIN
    ) -> KernelRun:
        """Launches a kernel on the CPU device, with memory that we set up."""
        expected = self.expected(test_input)
        if self.code.is_python and self.code.call and self.code.call.pointers == "host":
            pairs = zip(binding.arguments, binding.kernel.parameters, strict=True)
            test_input = with_doubles(test_input, {name: each for name, each in pairs if isinstance(name, str)})
        self.builds.time_limit.check()
        with self.cpu_device(test_input.shape, options) as device:
            return launch_kernel(device, binding, geometry, test_input, expected, options)


def without_template_arguments(kernel_name: str) -> str:
    """Returns `tiled` for `tiled<16>`."""
    return kernel_name.partition("<")[0]


def _is_called(kernel: Kernel, name: str) -> bool:
    """Returns whether a kernel has this name, with or without its namespace and template arguments."""
    plain = without_template_arguments(kernel.name)
    return name in (kernel.name, plain, plain.rpartition("::")[2])
