"""Builds the host side and the device side of one upload, in as many versions as are asked for."""

import copy
import tempfile
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from posixpath import basename
from typing import Self

from msgspec import structs

from grader.cuda.compiler.artefacts import DeviceSide, HostSide, KernelResources
from grader.cuda.compiler.budget import TooComplexError, step_budget
from grader.cuda.compiler.device.build import build_device
from grader.cuda.compiler.device.resources import kernel_resources
from grader.cuda.compiler.device.sizes import compile_sizes
from grader.cuda.compiler.device.units import architecture_for, compiled_for_device, device_units
from grader.cuda.compiler.diagnostics import DRIVER, limit_reached
from grader.cuda.compiler.host.build import build_host
from grader.cuda.compiler.host.dependence import driver_reaches_placeholder, tokens_that_run
from grader.cuda.compiler.host.options import HostOptions
from grader.cuda.compiler.nvrtc.client import NvrtcSession
from grader.cuda.compiler.source.defines import define_lines, invalid_defines
from grader.cuda.compiler.source.includes import is_named_as_ours
from grader.cuda.compiler.source.library_copies import is_library_copy
from grader.cuda.compiler.source.preprocess import PLACEHOLDER
from grader.cuda.compiler.source.tree import SourceTree
from grader.cuda.compiler.source.units import UnitReader
from grader.cuda.compiler.starting import nvrtc_server
from grader.cuda.compiler.tokens import CppToken, line_directive
from grader.cuda.python.embedded import with_python_as_headers


class Project:
    """One version of an upload's sources. What is built from it lasts until the `with` block ends.

    - `units` are the files to compile, if present. Any other is compiled if it defines something that they lack.
    - `driver` is trusted C++, which follows the first unit's host side. It does not see the student's macros.
    - `defines` act as -D, for the sources and the driver. `include_paths` act as -I, and name folders in `sources`.
    - `starter` is what the course handed out. The student's definitions take the place of those in unchanged files.

    `host` and `device` may be called from two threads at once.
    """

    def __init__(
        self,
        sources: Mapping[str, str],
        units: Sequence[str],
        driver: str = "",
        *,
        defines: Mapping[str, str] = {},
        include_paths: Sequence[str] = (),
        starter: Mapping[str, str] = {},
        host_options: HostOptions | None = None,
    ) -> None:
        self._host_options = host_options or HostOptions()
        self._units = tuple(units)
        self._driver = driver
        self._scratch = tempfile.TemporaryDirectory(prefix="mmgrade-build-", ignore_cleanup_errors=True)
        self._folder = Path(self._scratch.name).resolve()
        self._nvrtc = NvrtcSession(self._folder)
        self._owns_scratch = True
        # A course's own wb.h is libwb in some form, and only ours tells the runtime what it is given.
        copies = {name for name, text in sources.items() if is_library_copy(name, text)}
        copies |= {name for name in starter if basename(name) == "wb.h"}
        files = with_python_as_headers(sources)
        tree = SourceTree(files, dict(defines), tuple(include_paths), dict(starter), frozenset(copies))
        self._reader = UnitReader(tree, self._folder)
        self._templates: dict[str, UnitReader] = {}  # by the macro whose value is PLACEHOLDER in each
        self._choose_headers()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if self._owns_scratch:
            self._nvrtc.close()
            self._scratch.cleanup()

    @property
    def sources(self) -> Mapping[str, str]:
        """The files of this version."""
        return self._reader.tree.files

    def with_sources(self, sources: Mapping[str, str]) -> Self:
        """Returns another version of the same upload. It shares this one's warm compiler and lasts as long."""
        tree = structs.replace(self._reader.tree, files=with_python_as_headers(sources))
        return self._version(UnitReader(tree, self._folder))

    def with_macro(self, name: str, value: int) -> Self:
        """Returns the version in which a macro or constant has another value. All such are preprocessed only once."""
        return self._version(self._template(name).with_number(value))

    def driver_depends_on(self, macro: str, host: HostSide) -> bool:
        """Returns whether the host code that the driver calls may differ with the macro's value.

        If not, `host`, which was built for one value, serves the driver at all of them. Its `main` need not.
        """
        if not self._driver or not host.library or macro in self._reader.tree.defines:
            return True
        try:
            with step_budget():
                return driver_reaches_placeholder(self._template(macro).outermost(host.units), self._driver)
        except TooComplexError:
            return True

    def host(self) -> HostSide:
        """Compiles and links the host code."""
        defines = self._reader.tree.defines
        if problems := invalid_defines(defines):
            return HostSide(None, problems)
        driver = f"\n{define_lines(defines)}{line_directive(DRIVER, 1)}\n{self._driver}\n" if self._driver else ""
        try:
            with step_budget():
                folder = Path(tempfile.mkdtemp(dir=self._folder))
                return build_host(self._reader, self._present_units(), driver, folder, self._host_options)
        except TooComplexError:
            return HostSide(None, (limit_reached("reading"),))

    def device(
        self, host: HostSide | None = None, debug: bool = False, instances: Sequence[str] = (), *, prints: bool = True
    ) -> DeviceSide:
        """Compiles the kernels. `debug` is -G, and `instances` are more of templates, such as `tiled<16>`.

        `host` says which files and template instances are needed. It may be that of another version.
        Without `prints`, the kernels are built as if they did not call printf.
        """
        if problems := invalid_defines(self._reader.tree.defines):
            return DeviceSide(None, problems)
        nvrtc_server()  # starts while we preprocess
        try:
            with step_budget():
                units = device_units(self._reader, self._present_units(), host)
                architecture = architecture_for(units, self._reader)
                if (reader := self._reader.for_device(architecture)) is not self._reader:
                    units = device_units(reader, self._present_units(), host)
                return build_device(units, host, self._nvrtc, architecture, debug, instances, prints)
        except TooComplexError:
            return DeviceSide(None, (limit_reached("reading"),))

    def compile_ahead(self, macro: str, values: Sequence[int], host: HostSide | None, usual: DeviceSide) -> None:
        """Makes `device` quick, without `prints`, for these values of a macro. `usual` is the build for another."""
        with suppress(TooComplexError), step_budget():
            reader = self._template(macro).for_device(usual.architecture)
            units = device_units(reader, self._present_units(), host)
            if usual.job and len(values) > 1 and all(unit.is_reusable for unit in units):
                compile_sizes(compiled_for_device(units), values, usual.job, self._nvrtc)

    def tokens_that_run(self, host: HostSide) -> list[CppToken]:
        """Returns the preprocessed code of a version that has been built, less the functions that nothing calls."""
        with step_budget():
            return tokens_that_run(device_units(self._reader, self._present_units(), host), self._driver or "main")

    def resources(self, built: DeviceSide, architecture: int) -> dict[str, KernelResources]:
        """Returns the registers and spills of each kernel of a build, by its name in the PTX, on that kind of GPU."""
        return kernel_resources(built.job, self._nvrtc, architecture) if built.job else {}

    def _choose_headers(self) -> None:
        """Sets aside the student's headers that are named as ours, if the host code builds better with ours."""
        tree = self._reader.tree
        namesakes = set(filter(is_named_as_ours, tree.files)) - tree.set_aside
        if namesakes and (failures := _failure_count(self.host())):
            with_ours = UnitReader(structs.replace(tree, set_aside=tree.set_aside | namesakes), self._folder)
            if _failure_count(self._version(with_ours).host()) < failures:
                self._reader = with_ours

    def _present_units(self) -> list[str]:
        return [name for name in self._units if name in self.sources]

    def _template(self, macro: str) -> UnitReader:
        if macro not in self._templates:
            reader = UnitReader(self._reader.tree.with_macro(macro, PLACEHOLDER), self._folder)
            self._templates.setdefault(macro, reader)  # unless another thread was first
        return self._templates[macro]

    def _version(self, reader: UnitReader) -> Self:
        version = copy.copy(self)
        version._reader, version._templates, version._owns_scratch = reader, {}, False
        return version


def _failure_count(host: HostSide) -> int:
    return sum(diagnostic.kind != "warning" for diagnostic in host.diagnostics)
