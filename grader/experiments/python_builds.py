"""The builds of a submission in Python. It compiles its kernels as it runs, so a dry run finds those of each shape."""

import re
from collections.abc import Mapping
from contextlib import ExitStack
from functools import cached_property
from typing import Literal

from msgspec.structs import replace

from grader.cuda.compiler import Project
from grader.cuda.compiler.artefacts import DeviceSide, Diagnostic, HostSide
from grader.cuda.compiler.diagnostics import error_at, unsupported_at
from grader.cuda.compiler.tokens import CppToken, tokenize
from grader.cuda.devices import open_device
from grader.cuda.python.messages import MatrixArgument, PythonCall, PythonProgram, SizeArgument, TopLevel
from grader.cuda.python.modules import PythonHost, module_project, with_assembler_job
from grader.cuda.runtime.dry_run import EmptyDevice
from grader.cuda.runtime.run import run_host, run_in_turn
from grader.cuda.runtime.trace import CallFunction, HostRun
from grader.experiments.builds import Builds
from grader.experiments.options import PLAIN, RunOptions
from grader.experiments.products.compare import compare
from grader.experiments.products.reference import expected_product
from grader.notebook_cells import cells_among
from grader.records import Buffer, Place, Shape
from grader.rubric.inputs import probe
from grader.rubric.matrices import MatmulSpec, matrix_sides, spec_of
from grader.rubric.schema import Code, shape_of
from grader.rubric.signature import MATRICES, DeclaredParameter, character_code

_NOT_RUN = re.compile(r"^[ \t]*# .*|^if __name__(?s:.*)", re.M)
_SECONDS = 1
_STOPPED = ("timed-out", "flooded")


class PythonBuilds(Builds):
    """Finds out whether the code loads, and which kernels it compiles at each shape."""

    def __init__(self, sources: Mapping[str, str], code: Code, defines: Mapping[str, str], cleanup: ExitStack) -> None:
        super().__init__(sources, code, defines, cleanup)
        self._spec, self._usual = spec_of(code), shape_of(code.size)
        self._python = PythonHost(_program(sources, code, self._spec), self.project)
        self._host: HostSide | None = None
        self._kernels: dict[tuple[Shape, RunOptions], DeviceSide] = {}

    def host(self, shape: Shape) -> HostSide:
        """Loads the code. If its top level does more than define things, only what the function needs is kept.

        A fault that comes of leaving the rest out is ours, so such code counts as code that we cannot run.
        """
        if self._host is None:
            python = self._with_top_level("trial")
            run = self._dry_run(python, self._usual)
            is_cut = not run.buffer_addresses and not (_is_plainly_wrong(run) and len(python.program.units) == 1)
            if is_cut:
                self._python = self._with_top_level("needed")
                run = self._dry_run(self._python, self._usual)
            self._host = _host_side(self._python, run)
            if is_cut and self.code.call and not self._is_right("needed") and self._is_right("notebook"):
                lack = unsupported_at(None, "a function that is right only after all of the top level has run")
                self._host = HostSide(None, (lack,))
            self._kernels[self._usual, PLAIN] = self._device_side(run) if self._host.can_run else DeviceSide(None)
            self.hangs = run.ending.kind in _STOPPED
        return self._host

    def _new_project(self, driver: str) -> Project:
        return module_project()

    def _with_top_level(self, top_level: TopLevel) -> PythonHost:
        return self._python.with_program(replace(self._python.program, top_level=top_level))

    def _is_right(self, top_level: TopLevel) -> bool:
        """Returns whether the function gives the right product at the usual size, after this much of the top level."""
        self.time_limit.check()
        test_input, host = probe(self._usual, self._spec), HostSide(None, python=self._with_top_level(top_level))
        with open_device("cpu", "") as device:
            run = run_host(host, DeviceSide("", prints=False), device, self._job(self._usual, test_input.encoded()))
        product = None if run.result is None else self._spec.p.decode(run.result, self._usual[0], self._usual[2])
        return compare(product, test_input, expected_product(test_input, self.code.tolerance)).pattern == "right"

    def device(self, shape: Shape, options: RunOptions = PLAIN) -> DeviceSide:
        """Returns the kernels that the code compiles at this shape, as one program."""
        if not self.host(shape).can_run or self.hangs:
            return self._kernels[self._usual, PLAIN]
        # A kernel that only some shapes ask for is still loaded when they run. Only an estimate needs it sooner.
        is_timed = shape in map(shape_of, self.code.large_sizes)
        build = RunOptions(debug=options.debug, prints=options.prints)
        return self._found_at(shape if is_timed or self._depend_on_shape else self._usual, build)

    @cached_property
    def _depend_on_shape(self) -> bool:
        """Whether the kernels differ at another shape, as they do where a size is written into their text."""
        other = max(map(shape_of, self.code.other_sizes), key=lambda shape: len({*shape, *self._usual}), default=None)
        return other is None or self._found_at(other).ptx != self._found_at(self._usual).ptx

    def _found_at(self, shape: Shape, build: RunOptions = PLAIN) -> DeviceSide:
        if (shape, build) not in self._kernels:
            self._kernels[shape, build] = self._device_side(self._dry_run(self._python, shape, build), build)
        return self._kernels[shape, build]

    def edited(
        self, sources: Mapping[str, str], shape: Shape, with_host: bool, debug: bool
    ) -> tuple[HostSide, DeviceSide]:
        python = PythonHost(replace(self._python.program, files=dict(sources)), self.project)
        build = RunOptions(debug=debug)
        run = self._dry_run(python, shape, build)
        return _host_side(python, run), self._device_side(run, build)

    def tokens_that_run(self) -> list[CppToken]:
        """Returns the files read as C++, which is near enough to find the numbers in them."""
        files = ((name, tokenize(_NOT_RUN.sub("", text))) for name, text in self.sources.items())
        return [replace(token, file=name) for name, tokens in files for token in tokens]

    def errors(self, shape: Shape) -> tuple[Diagnostic, ...]:
        said = self.host(shape).diagnostics + self.device(shape).diagnostics
        return tuple(each for each in said if each.kind != "warning")

    def _dry_run(self, python: PythonHost, shape: Shape, build: RunOptions = PLAIN) -> HostRun:
        self.time_limit.check()
        host, kernels = HostSide(None, python=python), DeviceSide("", is_debug=build.debug, prints=build.prints)
        (run,) = run_in_turn(host, kernels, EmptyDevice(), [self._job(shape, {})], "none", check_launches=False)
        return run

    def _job(self, shape: Shape, matrices: Mapping[str, Buffer]) -> CallFunction:
        sizes = self._spec.byte_counts(shape).values()
        buffers = tuple(
            matrices[name] if name in matrices else bytes(size) for name, size in zip("MNP", sizes, strict=True)
        )
        return CallFunction(buffers, (*self._spec.sizes(shape).values(), *sizes, 0), 2, _SECONDS)

    def _device_side(self, run: HostRun, build: RunOptions = PLAIN) -> DeviceSide:
        """Returns the modules of a run. Of namesakes, such as drafts, it keeps those that ran, or else the last."""
        assert run.modules
        if run.modules.ptx is None:
            return run.modules
        launched = {call.launch.entry for call in run.calls if call.launch}
        by_rank = sorted(run.modules.kernels, key=lambda kernel: kernel.entry in launched)
        best = {kernel.name: kernel for kernel in by_rank}
        kernels = [each for each in by_rank[::-1] if each.entry in launched or each is best[each.name]]
        if self.code.launch:
            kernels = [replace(each, name=self.code.kernel) for each in kernels if each.entry in launched]
        if self.code.launch and not kernels and run.ending.kind == "unsupported":
            return DeviceSide(None, (unsupported_at(run.ending.place, run.ending.detail),))
        return with_assembler_job(
            replace(run.modules, kernels=tuple(kernels), is_debug=build.debug, prints=build.prints)
        )


def _is_plainly_wrong(run: HostRun) -> bool:
    """Returns whether a dry run failed as a real one would. What it copies from the device is not real."""
    return run.ending.cause in ("raised", "syntax", "compile") and not any(call.copy for call in run.calls)


def _host_side(python: PythonHost, run: HostRun) -> HostSide:
    """Returns the host code as one that did not build, if a compiler or a linker would have found its fault."""
    ending, is_kernel = run.ending, python.program.call is not None and python.program.call.is_kernel
    if ending.kind in _STOPPED and not run.buffer_addresses:
        return HostSide(None, (unsupported_at((ending.place, *ending.callers)[-1], "a top level that takes so long"),))
    if ending.cause not in ("syntax", "no-function", *["raised"] * is_kernel):
        return HostSide(None, python=python)
    said = ending.detail.partition("\0")[0]
    if ending.cause == "no-function":
        return HostSide(None, (error_at(Place(python.program.units[-1], 1), f"{said}, which we call, is not defined"),))
    return HostSide(None, (error_at(ending.place, said),))


def _program(sources: Mapping[str, str], code: Code, spec: MatmulSpec) -> PythonProgram:
    units = code.units[:1] if code.units[0] in sources else cells_among(sources) or code.units[:1]
    call = PythonCall(
        function=code.call.function if code.call else code.kernel,
        arguments=tuple(_argument(parameter, spec) for parameter in code.parameters),
        output=_matrix("P", spec),
        memory=code.call.pointers if code.call else "device",
        p_has_values=spec.p_starts_with_values,
        is_kernel=code.launch is not None,
        returns_tuple=bool(code.call and code.call.returns_tuple),
    )
    return PythonProgram(dict.fromkeys(units, "") | dict(sources), units, call=call)


def _matrix(name: str, spec: MatmulSpec) -> MatrixArgument:
    stored = spec.formats[name]
    order: Literal["C", "F"] = "C" if stored.layout == "row-major" else "F"
    return MatrixArgument("MNP".index(name), stored.dtype.name, matrix_sides((0, 1, 2))[name], order)


def _argument(parameter: DeclaredParameter, spec: MatmulSpec) -> MatrixArgument | SizeArgument | DeclaredParameter:
    sizes, factors = list(spec.sizes((1, 1, 1))), {"alpha": spec.alpha, "beta": spec.beta}
    if not isinstance(parameter, str):
        return parameter
    if parameter in MATRICES:
        return _matrix(parameter.upper(), spec)
    if parameter in factors:
        return int(factors[parameter]) if spec.is_integer else float(factors[parameter])
    return SizeArgument(sizes.index(parameter)) if parameter in sizes else chr(character_code(parameter) or 0)
