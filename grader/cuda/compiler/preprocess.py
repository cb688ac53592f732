"""Expands the student's own macros and includes, and nothing else.

An #include of a library header is carried through as a marker, so that each side can take what it needs, and the
scanner sees a few hundred lines, not fifty thousand. A library's macros expand later, when a side is compiled.
"""

import re
import tempfile
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

from msgspec import Struct

from grader.cuda.compiler import headers
from grader.cuda.compiler.artefacts import Diagnostic
from grader.cuda.compiler.budget import check_budget
from grader.cuda.compiler.confined import past_limit, run_tool
from grader.cuda.compiler.declarations import Piece, scan
from grader.cuda.compiler.diagnostics import error_at, from_gcc
from grader.cuda.compiler.nvrtc import ARCHITECTURE
from grader.cuda.compiler.recent import Recent
from grader.cuda.compiler.tokens import Token, line_directive, tokenize
from grader.cuda.compiler.toolchain import system_macros

_MARKER = "#pragma mmgrade_include "
_INCLUDE = re.compile(r'^[ \t]*#[ \t]*include[ \t]*(?:"([^"\n]*)"|<([^>\n]*)>|(\w+)[ \t]*$)', re.M)
_OWN_LINE_NUMBERS = re.compile(r'^[ \t]*#[ \t]*(?:line[ \t]+)?\d++(?:[ \t]++"[^"\n]*")?[ \t\d]*$', re.M)
_CONDITION = re.compile(r"^[ \t]*#[ \t]*(?:el)?if(?:n?def)?\b((?:\\\n|.)*)", re.M)
_DEFINE = re.compile(r"^[ \t]*#[ \t]*define[ \t]+(\w+)", re.M)
_NAME = re.compile(r"\b[A-Za-z_]\w*")
_NVCC_MACROS = ("-D__CUDACC__", "-D__NVCC__", "-D__CUDACC_VER_MAJOR__=13", "-D__CUDACC_VER_MINOR__=0")
_WITHOUT_ASSERT = "#ifdef NDEBUG\n#undef assert\n#define assert(...) ((void)0)\n#endif"
_QUIET = ("-w", "-fno-diagnostics-show-caret", "-fmax-errors=20", "-ftrack-macro-expansion=0")


class Unit(Struct, frozen=True):
    name: str
    pieces: tuple[Piece, ...]
    problems: tuple[Diagnostic, ...]
    files: frozenset[str]  # the student's files that were read, itself among them
    includes: dict[str, Token] = {}  # the library headers that it names

    @property
    def is_cuda(self) -> bool:
        return self.name.lower().endswith((".cu", ".cuh"))


_recent: Recent[Unit] = Recent(16)


def included(token: Token) -> str | None:
    return token.text.split('"')[1] if token.text.startswith(_MARKER + '"') else None


def preprocess(
    unit: str, sources: Mapping[str, str], scratch: Path, for_device: bool, defines: str, include_paths: Sequence[str]
) -> Unit:
    files = _prepared(unit, sources, include_paths)
    files[unit] = f"{defines}{_WITHOUT_ASSERT}\n{files[unit]}" if defines else files[unit]
    options = _options(unit, "\n".join(files.values()), for_device)
    key = (tuple(files.items()), options)
    if (known := _recent.get(key)) is not None:
        return known
    folder = Path(tempfile.mkdtemp(dir=scratch))
    for index, text in enumerate(files.values()):
        (folder / f"mmgrade-{index}").write_text(text, encoding="utf-8", errors="replace")
    finished = run_tool(["g++", "-E", "-nostdinc", *_QUIET, *options, "mmgrade-0"], folder)
    if finished.limit:
        return Unit(unit, (), (past_limit(finished.limit),), frozenset(files))
    text = finished.stdout.decode(errors="replace")
    read = frozenset(name for index, name in enumerate(files) if f'\n# 1 "mmgrade-{index}"' in text) | {unit}
    tokens = tokenize(text)
    includes = {name: token for token in tokens if (name := included(token))}
    problems = _refused_file(finished.stderr) or from_gcc(finished, sources)
    result = Unit(unit, tuple(scan(tokens)), problems, read, includes)
    _recent.put(key, result)
    return result


def _refused_file(log: bytes) -> tuple[Diagnostic, ...]:
    """The sandbox's answer to __has_include comes with no line. We name no file by a path here, so it is not ours."""
    match = re.search(rb"^cc1(?:plus)?: fatal error: (.*/.{,500}: Permission denied)", log, re.M)
    message = match[1].decode(errors="replace")[-500:] if match else ""
    return (Diagnostic("error", message, text=message),) if match else ()


def _prepared(unit: str, sources: Mapping[str, str], include_paths: Sequence[str]) -> dict[str, str]:
    """The files that a unit may read, in the order of their stand-in names. No name of a student's reaches the disk."""
    order, files = [unit], {}
    for name in order:
        text = re.sub(r"\r\n?", "\n", sources[name].removeprefix("\ufeff")).rstrip("\x1a")
        text = _redirected(_OWN_LINE_NUMBERS.sub("", text), name, sources, include_paths, order)
        files[name] = f"{line_directive(name, 1)}\n{text}\n"
    return files


def _redirected(
    text: str, file: str, sources: Mapping[str, str], include_paths: Sequence[str], order: list[str]
) -> str:
    def redirect(match: re.Match[str]) -> str:
        check_budget()
        quoted, angled = (match[1], match[2]) if match[3] is None else _header_macro(match[3], sources)
        if not (quoted or angled):
            return match[0]
        name = headers.tidied(quoted or angled)
        if (own := headers.own_file(name, bool(quoted), file, sources, include_paths)) is None:
            marker = _MARKER + '"' + headers.library_header(name).replace('"', "'") + '"'
            if name in ("assert.h", "cassert") and any("NDEBUG" in source for source in sources.values()):
                return f"{_WITHOUT_ASSERT}\n{line_directive(file, text.count(chr(10), 0, match.end()) + 1)}\n{marker}"
            return marker
        if own not in order:
            order.append(own)
        return f'#include "mmgrade-{order.index(own)}"'

    return _INCLUDE.sub(redirect, text)


def _header_macro(name: str, sources: Mapping[str, str]) -> tuple[str, str]:
    """What `#include NAME` includes, where there is no doubt."""
    pattern = re.compile(rf'#[ \t]*define[ \t]+{name}[ \t]+(?:"([^"\n]*)"|<([^>\n]*)>)')
    found = {header for text in sources.values() for header in pattern.findall(text)}
    return found.pop() if len(found) == 1 else ("", "")


def _options(unit: str, text: str, for_device: bool) -> tuple[str, ...]:
    options = ["-x", "c"] if unit.endswith(".c") else ["-x", "c++", "-std=gnu++17"]
    if unit.lower().endswith((".cu", ".cuh")):
        options += _NVCC_MACROS
    if for_device and "__CUDA_ARCH__" in text:
        options.append(f"-D__CUDA_ARCH__={ARCHITECTURE}0")
    return (*options, *_asked_about(text))


def _asked_about(text: str) -> list[str]:
    """Definitions of the library macros that an #if tests, such as CUDART_VERSION."""
    own = set(_DEFINE.findall(text))
    waiting = [name for condition in _CONDITION.findall(text) for name in _NAME.findall(condition) if name not in own]
    definitions: dict[str, str] = {}
    for name in waiting:
        if name not in definitions and name != "__cplusplus" and name in system_macros():
            value = system_macros()[name]
            definitions[name] = name if value is None else value
            waiting += _NAME.findall(value or "")
    return [f"-D{name}={value}" for name, value in definitions.items()]


def problems_of(unit: Unit, is_other_sides: Callable[[Piece], bool]) -> list[Diagnostic]:
    """The preprocessor's complaints, less those inside a function of the other side."""
    placed = [(problem, _function_at(unit, problem)) for problem in unit.problems]
    return [_moved(problem, function) for problem, function in placed if not (function and is_other_sides(function))]


def _moved(problem: Diagnostic, function: Piece | None) -> Diagnostic:
    """A macro's missing `)` is only noticed at the end of the file. The macro is the last thing that was read."""
    if function and problem.message.startswith("unterminated argument list"):
        return error_at(function.tokens[-1].place, problem.message)
    return problem


def _function_at(unit: Unit, problem: Diagnostic) -> Piece | None:
    place = problem.place
    for piece in unit.pieces:
        first, last = piece.tokens[0], piece.tokens[-1]
        is_here = place is not None and place.file == first.file and first.line <= place.line
        if place and is_here and piece.body is not None and (place.line <= last.line or not piece.is_closed):
            return piece
    return None
