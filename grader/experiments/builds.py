"""Compiles one submission at each size that is asked for, once."""

import copy
import threading
from collections.abc import Callable, Iterable, Mapping
from contextlib import ExitStack
from typing import Self

from msgspec.structs import replace

from grader.cuda.compiler import Project, with_macro
from grader.cuda.compiler.artefacts import DeviceSide, Diagnostic, HostSide
from grader.cuda.compiler.tokens import CppToken
from grader.experiments.cpu_time import CpuTimeLimit
from grader.experiments.drivers import driver_for
from grader.experiments.options import PLAIN, RunOptions
from grader.intake.reading.resemblance import has_main
from grader.records import Shape
from grader.rubric.schema import Code, shape_of


def with_size(sources: Mapping[str, str], code: Code, side: int) -> Mapping[str, str] | None:
    """Returns the sources with the rubric's size macro set to `side`, or None if they do not define it."""
    return with_macro(sources, code.size_macro, side) if code.size_macro else sources


def larger_first(shapes: Iterable[Shape], usual: Shape) -> list[Shape]:
    """Returns the order in which host code is tried at other sizes. A size written into a launch shows at a larger."""
    return sorted(shapes, key=lambda shape: (shape < usual, shape))


class Builds:
    """The builds of one submission. Only a rubric with a size macro needs more than one of each side."""

    hangs = False  # building ran the host code at the usual size, and had to stop it

    def __init__(self, sources: Mapping[str, str], code: Code, defines: Mapping[str, str], cleanup: ExitStack) -> None:
        self.sources, self.code, self.defines = sources, code, defines
        self.time_limit = CpuTimeLimit(code.cpu_seconds)
        driver = driver_for(code, defines)
        self._needs_host_code = driver is not None
        self.project = cleanup.enter_context(self._new_project(driver or ""))
        self._projects: dict[int, Project] = {}
        self._hosts: dict[int, HostSide] = {}
        self._building_host = threading.RLock()  # `prebuild.py` waits for the usual one
        self._devices: dict[tuple[int, tuple[str, ...], bool, bool], DeviceSide] = {}

    def host(self, shape: Shape) -> HostSide:
        """Compiles the host code for this shape, unless the build at the usual size is the same in all that we call."""
        side = self._compiled_in_side(shape)
        with self._building_host:
            if side not in self._hosts:
                self.time_limit.check()
                macro, usual = self.code.size_macro, shape_of(self.code.size)
                if macro and side != usual[0] and not self.project.driver_depends_on(macro, self.host(usual)):
                    self._hosts[side] = self.host(usual)
                else:
                    self._hosts[side] = self._project(side).host() if self._needs_host_code else HostSide(None)
        return self._hosts[side]

    def device(self, shape: Shape, options: RunOptions = PLAIN) -> DeviceSide:
        """Compiles the kernels for this shape.

        Templates are instantiated from the host build's symbols. Until the host code has been built for this shape,
        those of the assignment's size are used.
        """
        side = self._compiled_in_side(shape)
        host = self._hosts.get(side) or self.host(shape_of(self.code.size))
        key = (side, tuple(symbol.name for symbol in host.symbols), options.debug, options.prints)
        if key not in self._devices:
            self.time_limit.check()
            needed = host if self._needs_host_code else None
            self._devices[key] = self._project(side).device(needed, options.debug, prints=options.prints)
        return self._devices[key]

    def expect(self, shapes: Iterable[Shape]) -> None:
        """Says that the kernels will be needed at all these shapes, which is quicker than asking for each in turn."""
        macro, usual = self.code.size_macro, shape_of(self.code.size)
        if macro:
            sides = sorted({shape[0] for shape in shapes} - {key[0] for key in self._devices} - {usual[0]})
            host = self.host(usual) if self._needs_host_code else None
            self.project.compile_ahead(macro, sides, host, self.device(usual))

    def edited(
        self, sources: Mapping[str, str], shape: Shape, with_host: bool, debug: bool
    ) -> tuple[HostSide, DeviceSide]:
        """Builds another version of the sources. Without `with_host`, its host code is known to be the same."""
        project = self.project.with_sources(self.sources_at(sources, shape))
        host = project.host() if with_host and self._needs_host_code else self.host(shape)
        return host, project.device(host if self._needs_host_code else None, debug, prints=False)

    def tokens_that_run(self) -> list[CppToken]:
        """Returns the code at the assignment's size, less what is never called."""
        return self.project.tokens_that_run(self.host(shape_of(self.code.size)))

    def errors(self, shape: Shape) -> tuple[Diagnostic, ...]:
        """Returns the errors of the kernels' build for this shape, and of the host code's if that has been made."""
        host = self._hosts.get(self._compiled_in_side(shape), HostSide(None))
        return tuple(each for each in host.diagnostics + self.device(shape).diagnostics if each.kind != "warning")

    @property
    def vary_with_size(self) -> bool:
        """Whether a size is compiled in, so that a build serves only one shape."""
        return bool(self.code.size_macro)

    def sources_at(self, sources: Mapping[str, str], shape: Shape) -> Mapping[str, str]:
        """Returns any version of the sources as it is compiled for this shape."""
        return with_size(sources, self.code, shape[0]) or sources

    def of_kernels_alone(self) -> Self:
        """Returns builds of the same project that never wait for the host code. Its compilers' caches are shared."""
        alone = copy.copy(self)
        alone._needs_host_code, alone._building_host, alone._hosts, alone._devices = False, threading.RLock(), {}, {}
        return alone

    def _new_project(self, driver: str) -> Project:
        code, defines = self.code, self.defines
        return Project(
            self.sources, code.units, driver, defines=defines, include_paths=code.include_paths, starter=code.starter
        )

    def _compiled_in_side(self, shape: Shape) -> int:
        return shape[0] if self.code.size_macro else 0

    def _project(self, side: int) -> Project:
        if side not in self._projects:
            macro = self.code.size_macro
            self._projects[side] = self.project.with_macro(macro, side) if macro else self.project
        return self._projects[side]


class ProgramBuilds(Builds):
    """The builds of a program with its own `main`. Its kernel may have sizes compiled in, under names of its own."""

    def __init__(self, sources: Mapping[str, str], code: Code, defines: Mapping[str, str], cleanup: ExitStack) -> None:
        super().__init__(sources, replace(code, units=_units_with_main(sources, code.units)), defines, cleanup)
        self.constants_at: Callable[[Shape], dict[str, int]] = lambda _: {}
        # Gives an edited version the sizes at which its `main` is run again.
        self.as_rerun: Callable[[Mapping[str, str]], Mapping[str, str]] = lambda sources: sources
        self._versions: dict[object, tuple[HostSide, DeviceSide]] = {}
        self._by_constants: dict[object, DeviceSide] = {}

    @property
    def vary_with_size(self) -> bool:
        return bool(self.constants_at(shape_of(self.code.size)))

    def device(self, shape: Shape, options: RunOptions = PLAIN) -> DeviceSide:
        return self.with_constants(self.constants_at(shape), options)

    def sources_at(self, sources: Mapping[str, str], shape: Shape) -> Mapping[str, str]:
        return _with_constants(self.as_rerun(sources), self.constants_at(shape))

    def of_version(self, sources: Mapping[str, str]) -> tuple[HostSide, DeviceSide]:
        """Compiles both sides of any version of the sources."""
        if sources == self.project.sources:
            return self.host(shape_of(self.code.size)), self.with_constants({})
        if (key := tuple(sources.items())) not in self._versions:
            self.time_limit.check()
            host = (project := self.project.with_sources(sources)).host()
            self._versions[key] = host, project.device(host, prints=False)
        return self._versions[key]

    def with_constants(self, constants: Mapping[str, int], options: RunOptions = PLAIN) -> DeviceSide:
        """Compiles the kernels with other values for some macros or constants."""
        if (key := (*constants.items(), options.debug, options.prints)) not in self._by_constants:
            self.time_limit.check()
            sources = _with_constants(self.project.sources, constants)
            project = self.project.with_sources(sources) if constants else self.project
            host = self.host(shape_of(self.code.size))
            self._by_constants[key] = project.device(host, options.debug, prints=options.prints)
        return self._by_constants[key]


def _units_with_main(sources: Mapping[str, str], units: tuple[str, ...]) -> tuple[str, ...]:
    """Returns the rubric's units or, if the student's files have other names, the one that the others are linked to."""
    if any(unit in sources for unit in units):
        return units
    others = [name for name in sources if name.lower().endswith((".cu", ".cpp", ".cc", ".cxx", ".c"))]
    return tuple([name for name in others if has_main(sources[name])] or others)[:1]


def _with_constants(sources: Mapping[str, str], constants: Mapping[str, int]) -> Mapping[str, str]:
    for name, value in constants.items():
        sources = with_macro(sources, name, value) or sources
    return sources
