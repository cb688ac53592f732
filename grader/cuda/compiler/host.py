"""Builds the host side: a shared object, which the trusted loader opens."""

import re
from collections.abc import Collection, Sequence
from pathlib import Path

from grader.cuda import native
from grader.cuda.compiler import sides
from grader.cuda.compiler.artefacts import Diagnostic, HostSide, Symbol
from grader.cuda.compiler.confined import past_limit, run_tool
from grader.cuda.compiler.declarations import Piece, declared_names
from grader.cuda.compiler.diagnostics import from_gcc, has_failed, settled
from grader.cuda.compiler.host_source import KERNEL_MARK, host_pieces, host_text
from grader.cuda.compiler.kernels import name_and_types, plain_name
from grader.cuda.compiler.mistakes import header_problems, launch_problems, unclosed
from grader.cuda.compiler.nvrtc import wheel_folders
from grader.cuda.compiler.preprocess import Unit, problems_of
from grader.cuda.compiler.recent import Recent
from grader.cuda.compiler.toolchain import COMMON_FLAGS, BuildError, link_inputs, precompiled, toolchain

_LIBRARY = "host.so"
_PLAIN_MESSAGES = ("-fno-diagnostics-show-caret", "-fmax-errors=20", "-ftemplate-backtrace-limit=4")
_STREAM_HEADERS = {"iostream", "fstream", "sstream", "helper_cuda.h", "helper_functions.h"}
_SYMBOL = re.compile(r"^([0-9a-f]+) ([0-9a-f]+) (\w) (.+)$", re.M)
_objects: Recent[tuple[bytes, tuple[Diagnostic, ...]]] = Recent(16)


def build_host(units: Sequence[Unit], files: Collection[str], folder: Path, driver: str) -> HostSide:
    if not units:
        return HostSide(None, (Diagnostic("error", "there is no source file to build"),))
    kept = host_pieces(units, driver)
    problems = [problem for unit, pieces in zip(units, kept, strict=True) for problem in _problems(unit, pieces)]
    lacking = [problem for problem in problems if problem.kind == "unsupported"]
    diagnostics = [problem for problem in problems if problem not in lacking]
    objects = [folder / f"{index}.o" for index in range(len(units))]
    if not has_failed(diagnostics):
        for index, unit in enumerate(units):
            text = host_text(kept[index], driver if index == 0 else "")
            diagnostics += _compile(text, _language_options(unit), objects[index], files)
    if not has_failed(diagnostics):
        diagnostics += _link(objects, folder, files)
    # A header that we lack matters only if something needed it.
    if has_failed(diagnostics):
        return HostSide(None, settled(lacking + diagnostics))
    return _with_symbols(folder, [piece for pieces in kept for piece in pieces], settled(diagnostics))


def _problems(unit: Unit, pieces: Sequence[Piece]) -> list[Diagnostic]:
    problems = problems_of(unit, sides.is_device_only) + header_problems(unit)
    problems += unclosed(piece for piece in pieces if not sides.is_device_only(piece))
    return problems + launch_problems(unit.pieces)


def _language_options(unit: Unit) -> tuple[str | Path, ...]:
    if unit.name.endswith(".c"):
        return "-x", "c", "-std=gnu11", *COMMON_FLAGS
    options = ("-x", "c++", *toolchain().cxx_flags)
    if "wb.h" in unit.includes:
        return *options, "-include", precompiled("labs.h")
    if not _STREAM_HEADERS.isdisjoint(unit.includes):
        return *options, "-include", precompiled("streams.h")
    is_cuda = unit.is_cuda or any(piece.spaces for piece in unit.pieces)
    return (*options, "-include", precompiled("plain.h")) if is_cuda else options


def _compile(
    text: str, options: tuple[str | Path, ...], output: Path, files: Collection[str]
) -> tuple[Diagnostic, ...]:
    if (known := _objects.get((text, options))) is not None:
        output.write_bytes(known[0])
        return known[1]
    folder, source = output.parent, output.with_suffix(".txt")
    source.write_text(text, encoding="utf-8", errors="replace")
    readable = [wheel_folders()[0], *(option.parent for option in options if isinstance(option, Path))]
    # The linker quotes debug lines, which should name files as the submission does.
    command = ["g++", *options, *_PLAIN_MESSAGES, f"-fdebug-prefix-map={folder}=."]
    finished = run_tool([*command, "-pipe", "-c", source.name, "-o", output.name], folder, readable)
    if finished.limit:
        return (past_limit(finished.limit),)
    diagnostics = from_gcc(finished, files)
    # Assembly can read files, so its result does not follow from the text alone.
    if not finished.status and "asm" not in text and output.stat().st_size < 1 << 20:
        _objects.put((text, options), (output.read_bytes(), diagnostics))
    return diagnostics


def _link(objects: Sequence[Path], folder: Path, files: Collection[str]) -> tuple[Diagnostic, ...]:
    library = native.built().library
    # -Bsymbolic: a student's function called `index` or `read` is theirs, not the C library's.
    options = ["-shared", "--eh-frame-hdr", "--no-undefined", "--as-needed", "-Bsymbolic", "-nostdlib", "-znoexecstack"]
    before, after = link_inputs()
    inputs = [*before, *(path.name for path in objects), str(library), *after]
    finished = run_tool([toolchain().linker, *options, *inputs, "-o", _LIBRARY], folder, [library.parent])
    return (past_limit(finished.limit),) if finished.limit else from_gcc(finished, files)


def _with_symbols(folder: Path, pieces: Sequence[Piece], diagnostics: tuple[Diagnostic, ...]) -> HostSide:
    finished = run_tool(["nm", "--demangle", "--print-size", "--defined-only", _LIBRARY], folder)
    if finished.limit:
        return HostSide(None, (past_limit(finished.limit),))
    if finished.status:
        raise BuildError(f"nm could not read the host side: {finished.stderr.decode(errors='replace')}")
    rows = _SYMBOL.findall(finished.stdout.decode(errors="replace"))
    mark = f"::{KERNEL_MARK}"
    kernels = {name_and_types(name.removesuffix(mark)) for *_, name in rows if name.endswith(mark)}
    variables = {p.qualified(name): p for p in pieces if sides.is_device_variable(p) for name in declared_names(p)}
    symbols = []
    for offset, size, section, name in rows:
        if section in "TtWw" and name_and_types(name) in kernels:
            symbols.append(Symbol("kernel", name, int(offset, 16), int(size, 16)))
        elif section not in "TtWw" and (piece := variables.get(plain_name(name))):
            symbols.append(Symbol("variable", name, int(offset, 16), int(size, 16), "__managed__" in piece.spaces))
    return HostSide(folder / _LIBRARY, diagnostics, tuple(symbols))
