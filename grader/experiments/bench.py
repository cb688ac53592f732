"""One submission's builds, made when first needed, and the single runs that can be made with them."""

from collections.abc import Mapping
from contextlib import ExitStack
from functools import cached_property

from grader.cuda.compiler import Project, with_macro
from grader.cuda.compiler.artefacts import DeviceSide, HostSide, Kernel
from grader.cuda.devices.cpu import CpuDevice
from grader.cuda.devices.interface import Launch
from grader.experiments.allowance import CpuTimeLimit
from grader.experiments.direct import Binding, bind, bind_as_stated, covering_grid, run_directly, stated_geometry
from grader.experiments.edits import helpers_of_another_starter
from grader.experiments.evidence import Geometry, KernelRun, ProgramRun
from grader.experiments.expected import Expected, expected_product
from grader.experiments.hosted import Program, run_own
from grader.experiments.stand_in import run_with_stand_in
from grader.paths import REFERENCE
from grader.records import Place, Shape
from grader.rubric.inputs import TestInput, probe
from grader.rubric.schema import Code, shape_of

USUAL_BLOCK = (16, 16, 1)
AMPLE_SHARED_BYTES = 32 * 1024
UNEQUAL_SIDES = (19, 23, 29)


def sized(sources: Mapping[str, str], code: Code, side: int) -> Mapping[str, str] | None:
    """None if the rubric's size macro is not there to be changed."""
    return with_macro(sources, code.size_macro, side) if code.size_macro else sources


def project_at(sources: Mapping[str, str], code: Code, side: int) -> Project:
    adapter = [(REFERENCE / "multiply_adapter.cpp").read_text(encoding="utf-8")] if code.driver else []
    return Project(sized(sources, code, side) or sources, code.units, "\n".join([*code.driver.values(), *adapter]))


class SubmissionRunner:
    def __init__(self, sources: Mapping[str, str], code: Code, cleanup: ExitStack) -> None:
        self.sources, self.code, self.shape = sources, code, shape_of(code.size)
        self._cleanup = cleanup
        self._allowance = CpuTimeLimit(code.cpu_seconds)
        self._projects: dict[int, Project] = {}
        self._hosts: dict[int, HostSide] = {}
        self._device_sides: dict[tuple[int, tuple[str, ...], bool], DeviceSide] = {}

    def host(self, shape: Shape) -> HostSide:
        side = self._compiled_in(shape)
        if side not in self._hosts:
            self._allowance.before_a_step()
            self._hosts[side] = HostSide(None) if self.code.entry == "kernel" else self._project(side).host()
        return self._hosts[side]

    def device_side(self, shape: Shape, debug: bool = False) -> DeviceSide:
        """A host names the template instances. Another size's will do until this size's is built."""
        side = self._compiled_in(shape)
        host = self._hosts.get(side) or self.host(self.shape)
        key = (side, tuple(symbol.name for symbol in host.symbols), debug)
        if key not in self._device_sides:
            self._allowance.before_a_step()
            self._device_sides[key] = self._project(side).device(host if host.library else None, debug)
        return self._device_sides[key]

    def program(self, shape: Shape, debug: bool = False) -> Program:
        host, code = self.host(shape), self.device_side(shape, debug)
        self._allowance.before_a_step()
        return Program(host, code, self.code.entry, self._starter_lines, self.sources)

    def expected(self, problem: TestInput) -> Expected:
        return expected_product(problem, self.code.tolerance, "cpu")

    def own(self, problem: TestInput, *, debug: bool = False, with_pictures: bool = False) -> ProgramRun | None:
        program = self.program(problem.shape, debug)
        if not program.host.library or program.code.ptx is None:
            return None
        return run_own(program, CpuDevice(program.code.ptx), problem, self.expected(problem), with_pictures)

    def direct(
        self,
        problem: TestInput,
        kernel: str,
        geometry: Geometry,
        *,
        debug: bool = False,
        zero_p: bool = False,
        with_pictures: bool = False,
    ) -> KernelRun | None:
        side = self.device_side(problem.shape, debug)
        binding = self.binding(side, kernel)
        if side.ptx is None or binding is None:
            return None
        self._allowance.before_a_step()
        device, expected = CpuDevice(side.ptx), self.expected(problem)
        return run_directly(device, binding, geometry, problem, expected, zero_p=zero_p, with_pictures=with_pictures)

    def binding(self, side: DeviceSide, name: str) -> Binding | None:
        """For the kernel of that name, or the likeliest one: students may rename it."""
        kernels = sorted(side.kernels, key=lambda kernel: (kernel.name != name, self.code.kernel not in kernel.name))
        if self.code.launch:
            return bind_as_stated(kernels[0], self.code.launch) if kernels else None
        return next(filter(None, (bind(kernel, self._seen(kernel)) for kernel in kernels)), None)

    def standard_geometry(self, shape: Shape, own: Geometry | None) -> Geometry:
        if self.code.launch:
            return stated_geometry(self.code.launch, shape)
        rows, _, cols = shape
        block = (cols, rows, 1) if self.code.standard_launch == "one-block" else own.block if own else USUAL_BLOCK
        is_dynamic = ".extern .shared" in (self.device_side(self.shape).ptx or "")
        shared_bytes = max(AMPLE_SHARED_BYTES, own.shared_bytes if own else 0) if is_dynamic else 0
        return Geometry(covering_grid(cols, rows, block), block, shared_bytes)

    def _seen(self, kernel: Kernel) -> tuple[Launch, Shape] | None:
        """Only the student's own launch can say in what order a kernel takes its sizes, unless they are libwb's six."""
        sizes = sum(parameter.kind in ("integer", "float") for parameter in kernel.parameters)
        if self.code.size_macro or sizes in (0, 6):
            return None
        return next(
            ((launch, UNEQUAL_SIDES) for launch in self._unequal_launches if launch.entry == kernel.entry), None
        )

    @cached_property
    def _unequal_launches(self) -> list[Launch]:
        program = self.program(self.shape)
        calls = run_with_stand_in(program, probe(UNEQUAL_SIDES)).trace.calls if program.host.library else ()
        return [call.launch for call in calls if call.launch]

    @cached_property
    def _starter_lines(self) -> frozenset[Place]:
        given = {line.strip() for text in self.code.starter.values() for line in text.split("\n")}
        numbered = ((name, enumerate(text.split("\n"), 1)) for name, text in self.sources.items())
        same = frozenset(Place(name, n) for name, lines in numbered for n, line in lines if line.strip() in given)
        return same.union(helpers_of_another_starter(self.sources, self.code.starter, self.code.editable))

    def _compiled_in(self, shape: Shape) -> int:
        return shape[0] if self.code.size_macro else 0

    def _project(self, side: int) -> Project:
        if side not in self._projects:
            self._projects[side] = self._cleanup.enter_context(project_at(self.sources, self.code, side))
        return self._projects[side]
