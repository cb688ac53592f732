"""Builds the device side."""

import re
from collections.abc import Callable, Collection, Sequence
from pathlib import Path

from grader.cuda.compiler import sides
from grader.cuda.compiler.artefacts import DeviceSide, Diagnostic, HostSide
from grader.cuda.compiler.assembly import assembly_problems
from grader.cuda.compiler.confined import past_limit
from grader.cuda.compiler.declarations import Piece, declared_names
from grader.cuda.compiler.device_source import device_pieces, device_text
from grader.cuda.compiler.diagnostics import from_nvrtc, has_failed, settled, unsupported_at
from grader.cuda.compiler.kernels import entry_for, kernels_in, name_and_types, plain_name
from grader.cuda.compiler.mistakes import header_problems, unclosed, with_host_calls_named
from grader.cuda.compiler.nvrtc import Compiled, Job
from grader.cuda.compiler.nvrtc_client import compile_confined
from grader.cuda.compiler.preprocess import Unit, problems_of
from grader.cuda.compiler.signatures import launch_sites

_Attempt = tuple[Compiled, tuple[Diagnostic, ...]]
_TEXTURE_FETCH = re.compile(r"(?:tex|surf)[123]D\w*")
_NEEDS_ALL_OF_NVRTC = re.compile(r"#include|\b(?:cuda[A-Z]|CUDA|tex[123]D|surf[123]D)")


def build_device(
    units: Sequence[Unit], files: Collection[str], scratch: Path, host: HostSide | None, debug: bool
) -> DeviceSide:
    units = [unit for unit in units if unit.is_cuda or any(map(sides.is_device_only, unit.pieces))]
    instances = _instances_built(host) if host and host.library else _instances_launched(units)
    pieces = device_pieces(units, set(re.findall(r"\w+", " ".join(instances))))
    problems = [problem for unit in units for problem in problems_of(unit, _is_host_function)]
    problems += unclosed(pieces) + _nested_launches(pieces)
    if has_failed(problems):
        return DeviceSide(None, settled(problems))

    includes = list(dict.fromkeys(name for unit in units for name in unit.includes))
    variables = _variables(pieces)

    def attempt(kept: Sequence[Piece], named: Sequence[str]) -> _Attempt:
        text = device_text(kept, includes)
        job = Job(text, (*variables.values(), *named), debug, minimal=not _NEEDS_ALL_OF_NVRTC.search(text))
        compiled = compile_confined(job, scratch)
        if compiled.limit:
            return compiled, (past_limit(compiled.limit),)
        return compiled, from_nvrtc(compiled.log, files, failed=compiled.ptx is None)

    compiled, diagnostics = _with_second_try(attempt, pieces, instances, are_guessed=not (host and host.library))
    if compiled.ptx is None:
        return DeviceSide(None, _explained(compiled, diagnostics, units, pieces))
    kernels = kernels_in(compiled, pieces)
    if refused := assembly_problems(compiled.ptx, kernels, pieces):
        return DeviceSide(None, settled(refused))
    names = {plain_name(demangled): name for name, demangled in compiled.managed.items()}
    names |= {name: compiled.lowered[expression] for name, expression in variables.items()}
    return DeviceSide(compiled.ptx, diagnostics, kernels, _ptx_names(host, compiled, names))


def _with_second_try(
    attempt: Callable[[list[Piece], list[str]], _Attempt], pieces: list[Piece], instances: list[str], are_guessed: bool
) -> _Attempt:
    """What we chose to take along, or guessed to be launched, must not be what fails the student's kernel."""
    compiled, diagnostics = first = attempt(pieces, instances)
    if compiled.ptx is not None or compiled.limit:
        return first
    kept = [piece for piece in pieces if not _is_suspect(piece, diagnostics)]
    named = [] if are_guessed and _only_names_failed(compiled, diagnostics) else instances
    if (kept, named) == (pieces, instances):
        return first
    second = attempt(kept, named)
    return first if _misses(second[1], set(pieces) - set(kept)) else second


def _is_host_function(piece: Piece) -> bool:
    return not sides.is_device_only(piece) and not sides.is_for_both(piece)


def _nested_launches(pieces: Sequence[Piece]) -> list[Diagnostic]:
    return [
        unsupported_at(piece.tokens[site.opener].place, "a kernel that launches a kernel (dynamic parallelism)")
        for piece in pieces
        if sides.is_device_only(piece) and piece.body is not None
        for site in launch_sites(piece.words)
    ]


def _variables(pieces: Sequence[Piece]) -> dict[str, str]:
    defined = [piece for piece in pieces if sides.is_device_variable(piece) and piece.words[0] != "template"]
    # NVRTC refuses to name a managed variable; it is found among the demangled names.
    defined = [piece for piece in defined if "__managed__" not in piece.spaces]
    names = [piece.qualified(name) for piece in defined for name in _variable_names(piece)]
    return {name: f"&{name}" for name in names}


def _variable_names(piece: Piece) -> list[str]:
    words = piece.words
    tags = {words[index + 1] for index, word in enumerate(words[:-1]) if word in ("struct", "union", "enum")}
    return [name for name in declared_names(piece) if name not in tags]


def _instances_built(host: HostSide) -> list[str]:
    """The template instances that the host's compiler needed."""
    spelled = [name_and_types(symbol.name) for symbol in host.symbols if symbol.kind == "kernel"]
    return sorted({f"(void (*)({types})){name}" for name, types in spelled if name.endswith(">")})


def _instances_launched(units: Sequence[Unit]) -> list[str]:
    """With no host side to ask, those that a launch spells out, as `kernel<16><<<...>>>` does."""
    pieces = [piece for unit in units for piece in unit.pieces]
    templates = {piece.name: piece for piece in pieces if sides.is_kernel(piece) and piece.words[0] == "template"}
    found = set()
    for words in (piece.words for piece in pieces if templates and piece.body):
        for callee in (words[site.start : site.opener] for site in launch_sites(words)):
            at = callee.index("<") if "<" in callee else len(callee)
            if at and callee[at - 1] in templates:
                arguments = " ".join(callee[at:]) or "<>"
                found.add(templates[callee[at - 1]].qualified(callee[at - 1]) + arguments)
    return sorted(found)


def _is_suspect(piece: Piece, diagnostics: Sequence[Diagnostic]) -> bool:
    """A host constant may have been taken along only because a kernel has a local variable of the same name."""
    first, last = piece.tokens[0], piece.tokens[-1]
    places = [diagnostic.place for diagnostic in diagnostics if diagnostic.kind != "warning" and diagnostic.place]
    return sides.is_for_both(piece) and any(p.file == first.file and first.line <= p.line <= last.line for p in places)


def _misses(diagnostics: Sequence[Diagnostic], dropped: Collection[Piece]) -> bool:
    names = [f'"{name}"' for piece in dropped for name in declared_names(piece)]
    return any(name in each.message for each in diagnostics if each.kind != "warning" for name in names)


def _only_names_failed(compiled: Compiled, diagnostics: Sequence[Diagnostic]) -> bool:
    return "__nv_name_map" in compiled.log and not any(d.place for d in diagnostics if d.kind != "warning")


def _explained(
    compiled: Compiled, diagnostics: tuple[Diagnostic, ...], units: Sequence[Unit], pieces: Sequence[Piece]
) -> tuple[Diagnostic, ...]:
    if fetch := next((t for piece in pieces for t in piece.tokens if _TEXTURE_FETCH.fullmatch(t.text)), None):
        return (unsupported_at(fetch.place, f"textures ({fetch.text})"),)
    if _only_names_failed(compiled, diagnostics):
        return (unsupported_at(None, f"a kernel or variable that we cannot name: {diagnostics[0].message}"),)
    first = diagnostics[0]
    if len(units) > 1 and re.search("already been (defined|declared)|invalid redeclaration", first.message):
        return (unsupported_at(first.place, f"two files whose device code cannot be built as one: {first.message}"),)
    # Library types are real CUDA, though the compiler, which has not seen their header, calls them unknown.
    uses_library = not {"thrust", "cub", "cutlass", "cute"}.isdisjoint(sides.names_in(pieces))
    missing = [p for unit in units for p in header_problems(unit) if p.kind == "error" or uses_library]
    return settled([*missing, *with_host_calls_named(diagnostics, [p for unit in units for p in unit.pieces])])


def _ptx_names(host: HostSide | None, compiled: Compiled, variables: dict[str, str]) -> dict[str, str]:
    names = dict(variables)
    for symbol in host.symbols if host else ():
        is_kernel = symbol.kind == "kernel"
        if name := entry_for(symbol.name, compiled) if is_kernel else variables.get(plain_name(symbol.name)):
            names[symbol.name] = name
    return names
