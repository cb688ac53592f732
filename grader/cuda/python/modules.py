"""Builds the kernels that a Python program asks for as it runs, and puts them on the lines of its own files."""

import json
import re
from collections.abc import Callable
from pathlib import Path
from typing import Self

from msgspec.structs import replace

from grader.cuda.compiler import Project
from grader.cuda.compiler.artefacts import DeviceSide, Diagnostic, Kernel
from grader.cuda.compiler.diagnostics import error_at, unsupported_at, warning_at
from grader.cuda.compiler.nvrtc.binding import NvrtcJob
from grader.cuda.ptx import kernel_entries
from grader.cuda.ptx.linking import new_names, relocated, renamed
from grader.cuda.ptx.module import PtxError, reading_ptx
from grader.cuda.python.messages import CudaSource, NumbaKernel, PythonProgram
from grader.cuda.python.strings import origins
from grader.records import Place

MODULE = "mmgrade-module.cu"
_DEFINE = re.compile(r"(?:^|\s)(?:-D\s*|--define-macro[ =])(\w+)(?:=(\S*))?")
_NOT_FOR_THE_ASSEMBLER = re.compile(r"\.section[^}]*\}|//.*|\.(?:version|target|address_size|file|loc)\b.*")
_DIAGNOSTICS = {"error": error_at, "warning": warning_at, "unsupported": unsupported_at}
_MOST_ERROR_CHARACTERS = 600
_ARRAY_BYTES = range(40, 1080, 16)  # five words, and two for each side


def module_project() -> Project:
    """Returns the project whose versions are the modules of one upload."""
    return Project({}, [MODULE])


class PythonHost:
    """A Python program, and the modules that have been built for it."""

    def __init__(self, program: PythonProgram, project: Project) -> None:
        self.program, self._project = program, project
        self._built: dict[tuple[CudaSource, Place | None, bool, bool], DeviceSide] = {}
        self._by_numba: dict[str, DeviceSide] = {}

    def with_program(self, program: PythonProgram) -> Self:
        """Returns the host of another way to run the same files."""
        other = type(self)(program, self._project)
        other._built, other._by_numba = self._built, self._by_numba
        return other

    def build(
        self, module: CudaSource | NumbaKernel, asked_at: Place | None, debug: bool, may_keep: bool
    ) -> DeviceSide | None:
        """Returns a module, or None if it is only a key that we do not know.

        Numba's is kept only if `may_keep`: a run that has seen a hidden input could pass it to a later run in there.
        """
        if isinstance(module, CudaSource):
            if (key := (module, asked_at, debug, self.program.prints)) not in self._built:
                self._built[key] = self._compiled(module, asked_at, debug)
            return self._built[key]
        if not (module.ptx or module.error):
            return self._by_numba.get(module.key)
        built = self._checked(module)
        return self._by_numba.setdefault(module.key, built) if may_keep else built

    def _compiled(self, source: CudaSource, asked_at: Place | None, debug: bool) -> DeviceSide:
        files = self.program.files
        defines = "".join(f"#define {name} {value or 1}\n" for name, value in _DEFINE.findall(" ".join(source.options)))
        text = re.sub(r"\r\n?", "\n", defines + source.text)
        headers = {name: each for name, each in files.items() if not name.endswith(".py")}
        project = self._project.with_sources(headers | {MODULE: text})
        built = project.device(None, debug, source.instances, prints=self.program.prints)
        lines = origins(text, files, asked_at)

        def moved(place: Place | None) -> Place | None:
            if place and place.file == MODULE:
                return lines[min(place.line, len(lines)) - 1]
            return place if place and place.file in files else None

        return replace(
            built,
            ptx=built.ptx and self._relocated(built.ptx, moved),
            diagnostics=tuple(_at(each, moved(each.place), asked_at) for each in built.diagnostics),
            kernels=tuple(replace(each, place=moved(each.place)) for each in built.kernels),
            ptx_names={name.removeprefix("::"): mangled for name, mangled in built.ptx_names.items()},
        )

    def _checked(self, sent: NumbaKernel) -> DeviceSide:
        """Returns the module of a kernel that the program has compiled itself, and so could have made up."""
        place = Place(sent.file, sent.line) if sent.file in self.program.files and 0 < sent.line < 2**20 else None
        if sent.error:
            return DeviceSide(None, (error_at(place, sent.error[:_MOST_ERROR_CHARACTERS]),))
        ptx = self._relocated(sent.ptx, lambda each: each)
        try:
            with reading_ptx():
                (entry,) = kernel_entries(ptx).values()
                if [each.size for each in entry.parameters] != [each.size for each in sent.parameters]:
                    raise PtxError(entry.name)
                if any(each.kind == "array" and each.size not in _ARRAY_BYTES for each in sent.parameters):
                    raise PtxError(entry.name)
        except PtxError:
            return DeviceSide(None, (unsupported_at(place, "the code that Numba made of this kernel"),))
        shared = entry.static_shared_bytes, entry.uses_dynamic_shared
        return DeviceSide(
            ptx, (), (Kernel(sent.name[:200], entry.name, sent.parameters, place, *shared, entry.max_threads),)
        )

    def _relocated(self, ptx: str, moved: Callable[[Place], Place | None]) -> str:
        def position(file: str, line: int) -> tuple[str, int] | None:
            return (place.file, place.line) if (place := moved(Place(file, line))) else None

        return relocated(ptx, [name for name in self.program.files if '"' not in name], position)


def _at(diagnostic: Diagnostic, place: Place | None, asked_at: Place | None) -> Diagnostic:
    if diagnostic.kind == "limit" or (diagnostic.kind == "warning" and not place):
        return replace(diagnostic, place=None)
    return _DIAGNOSTICS[diagnostic.kind](place or asked_at, diagnostic.message)


def linked(program: DeviceSide, module: DeviceSide) -> tuple[DeviceSide, DeviceSide]:
    """Returns the program with a module added, and that module under the names that it has there."""
    names = new_names(module.ptx or "", program.ptx or "")
    module = replace(
        module,
        ptx=renamed(module.ptx or "", names),
        kernels=tuple(replace(each, entry=names.get(each.entry, each.entry)) for each in module.kernels),
        ptx_names={name: names.get(mangled, mangled) for name, mangled in module.ptx_names.items()},
    )
    whole = DeviceSide(
        (program.ptx or "") + (module.ptx or ""),
        program.diagnostics + module.diagnostics,
        program.kernels + module.kernels,
        program.ptx_names | {mangled: mangled for mangled in module.ptx_names.values()},
        max(program.architecture, module.architecture),
    )
    return whole, module


def with_assembler_job(program: DeviceSide) -> DeviceSide:
    """Returns the program with a job that has NVRTC assemble it, from which estimates learn its registers."""
    text = json.dumps(_NOT_FOR_THE_ASSEMBLER.sub("", program.ptx or ""))
    source = Path(__file__).with_name("assemble.cu").read_text(encoding="utf-8").replace("MMGRADE_PTX", text)
    return replace(program, job=NvrtcJob(source, minimal=True))
