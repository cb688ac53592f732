"""One version of a submission's sources, and its two builds."""

import tempfile
import threading
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from functools import cache, partial
from pathlib import Path
from typing import Self

from grader.cuda import native
from grader.cuda.compiler.artefacts import DeviceSide, HostSide
from grader.cuda.compiler.budget import TooComplexError, budget
from grader.cuda.compiler.confined import past_limit
from grader.cuda.compiler.defines import define_lines, invalid_defines
from grader.cuda.compiler.device import build_device
from grader.cuda.compiler.diagnostics import DRIVER
from grader.cuda.compiler.host import build_host
from grader.cuda.compiler.nvrtc_client import server
from grader.cuda.compiler.preprocess import Unit, preprocess
from grader.cuda.compiler.tokens import line_directive
from grader.cuda.compiler.toolchain import precompiled
from grader.errors import UsageError
from grader.sandbox.toolchain import confining_library, launcher


class Project:
    """`units` are the files to compile, if present. `driver` is trusted C++, added to the first one's host side.

    `defines` act as -D, for the sources and the driver. `include_paths` act as -I, and name folders among `sources`.
    `host` and `device` may be called from two threads at once. The host library lasts until the `with` ends.
    """

    def __init__(
        self,
        sources: Mapping[str, str],
        units: Sequence[str],
        driver: str = "",
        *,
        defines: Mapping[str, str] = {},
        include_paths: Sequence[str] = (),
    ) -> None:
        self._sources = dict(sources)
        self._names = [name for name in dict.fromkeys(units) if name in sources]
        self._defines = define_lines(defines)
        self._invalid_defines = invalid_defines(defines)
        self._include_paths = tuple(include_paths)
        self._driver = f"\n{self._defines}{line_directive(DRIVER, 1)}\n{driver}\n" if driver else ""
        self._scratch = tempfile.TemporaryDirectory(prefix="mmgrade-build-", ignore_cleanup_errors=True)
        self._folder = Path(self._scratch.name).resolve()
        self._preprocessed: dict[bool, list[Unit]] = {}
        self._preprocessing = threading.Lock()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._scratch.cleanup()

    def host(self) -> HostSide:
        if self._invalid_defines:
            return HostSide(None, self._invalid_defines)
        folder = Path(tempfile.mkdtemp(dir=self._folder))
        try:
            with budget():
                return build_host(self._units(for_device=False), self._sources, folder, self._driver)
        except TooComplexError:
            return HostSide(None, (past_limit("reading"),))

    def device(self, host: HostSide | None = None, debug: bool = False) -> DeviceSide:
        """`host`, perhaps of another size, names the template instances and symbols. `debug` is -G."""
        if self._invalid_defines:
            return DeviceSide(None, self._invalid_defines)
        server()
        try:
            with budget():
                return build_device(self._units(for_device=True), self._sources, self._folder, host, debug)
        except TooComplexError:
            return DeviceSide(None, (past_limit("reading"),))

    def _units(self, for_device: bool) -> list[Unit]:
        for_device = for_device and any("__CUDA_ARCH__" in text for text in self._sources.values())
        with self._preprocessing:
            if for_device not in self._preprocessed:
                self._preprocessed[for_device] = self._outermost_units(for_device)
            return self._preprocessed[for_device]

    def _outermost_units(self, for_device: bool) -> list[Unit]:
        """A unit that another includes is compiled only as part of that one, which takes its place."""
        units: list[Unit] = []
        for name in self._names:
            if not any(name in unit.files for unit in units):
                new = preprocess(name, self._sources, self._folder, for_device, self._defines, self._include_paths)
                units = [new if unit.name in new.files else unit for unit in units] + [new]
                units = list({unit.name: unit for unit in units}.values())
        return units


def warm_up() -> None:
    """Starts in the background what the first build would wait for."""
    server()
    prepare_toolchain()


@cache
def prepare_toolchain() -> None:
    """Builds our own C++ in the background, side by side, unless the cache folder has it already."""
    for step in (native.built, partial(precompiled, "plain.h"), launcher, confining_library):
        threading.Thread(target=_quietly, args=[step]).start()


def _quietly(step: Callable[[], object]) -> None:
    with suppress(UsageError, OSError):  # the build that needs it will say what is wrong
        step()
