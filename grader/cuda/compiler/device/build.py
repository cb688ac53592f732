"""Compiles the device side to PTX."""

import re
from collections.abc import Collection, Sequence

from msgspec import Struct
from msgspec.structs import replace

from grader.cuda.compiler.artefacts import DeviceSide, Diagnostic, HostSide
from grader.cuda.compiler.device import errors, names
from grader.cuda.compiler.device.kernels import describe_kernels, entry_for
from grader.cuda.compiler.device.text import device_declarations, device_text
from grader.cuda.compiler.device.units import compiled_for_device
from grader.cuda.compiler.diagnostics import has_failed, in_report_order, limit_reached
from grader.cuda.compiler.diagnostics.logs import read_nvrtc_log
from grader.cuda.compiler.nvrtc.binding import NvrtcJob, NvrtcResult
from grader.cuda.compiler.nvrtc.client import NvrtcSession
from grader.cuda.compiler.source import mistakes, sides
from grader.cuda.compiler.source.declarations import TopLevelDeclaration, declared_names
from grader.cuda.compiler.source.units import TranslationUnit
from grader.cuda.compiler.symbols import plain_name

_NEEDS_ALL_OF_NVRTC = re.compile(r"#include|\b(?:cuda[A-Z]|CUDA|tex[123]D|surf[123]D)")


class _Attempt(Struct, frozen=True):
    """One run of NVRTC."""

    job: NvrtcJob
    compiled: NvrtcResult
    diagnostics: tuple[Diagnostic, ...]


def build_device(
    units: Sequence[TranslationUnit],
    host: HostSide | None,
    nvrtc: NvrtcSession,
    architecture: int,
    debug: bool,
    asked_for: Sequence[str],
    prints: bool,
) -> DeviceSide:
    """Compiles the device code of the units. Templates are instantiated as the host side needs them."""
    units = compiled_for_device(units)
    instances = names.instances_in_library(host) if host and host.library else names.instances_in_launches(units)
    instances += asked_for
    declarations = device_declarations(units, set(re.findall(r"\w+", " ".join(instances))))
    problems = [problem for unit in units for problem in mistakes.preprocessor_problems(unit, sides.is_host_only)]
    problems += mistakes.missing_braces(declarations) + errors.nested_launches(declarations)
    if host is None:
        problems += mistakes.stray_text(each for unit in units for each in unit.declarations)
    if has_failed(problems):
        return DeviceSide(None, in_report_order(problems))

    headers = list(dict.fromkeys(header for unit in units for header in unit.includes))
    files = {file for unit in units for file in unit.files}
    variables = names.variable_names(declarations)

    def compile_with(kept: Sequence[TopLevelDeclaration], named: Sequence[str]) -> _Attempt:
        text = device_text(kept, headers, named, prints)
        expressions = (*(f"&{variable}" for variable in variables), *named)
        job = NvrtcJob(text, expressions, debug, not _NEEDS_ALL_OF_NVRTC.search(text), architecture)
        compiled = nvrtc.compile(job)
        if job.minimal and compiled.ptx is None and not compiled.limit:  # it may lack a name that we did not foresee
            compiled = nvrtc.compile(job := replace(job, minimal=False))
        if compiled.limit:
            return _Attempt(job, compiled, (limit_reached(compiled.limit),))
        return _Attempt(job, compiled, read_nvrtc_log(compiled.log, files, failed=compiled.ptx is None))

    attempt = compile_with(declarations, instances)
    if attempt.compiled.ptx is None and not attempt.compiled.limit:
        # What we chose to take along, or took to be launched, must not be what fails the student's kernel.
        kept = [each for each in declarations if not _may_be_needless(each, attempt.diagnostics)]
        is_our_guess = not (asked_for or (host and host.library)) and errors.only_naming_failed(
            attempt.compiled, attempt.diagnostics
        )
        if kept != declarations or (instances and is_our_guess):
            second = compile_with(kept, [] if is_our_guess else instances)
            attempt = attempt if _misses_any(second.diagnostics, set(declarations) - set(kept)) else second

    compiled, diagnostics = attempt.compiled, (*attempt.diagnostics, *problems)
    if compiled.ptx is None:
        return DeviceSide(None, errors.explained(compiled, diagnostics, units, declarations))
    kernels = describe_kernels(compiled, declarations)
    if refused := errors.ptxas_errors(compiled, kernels, declarations):
        return DeviceSide(None, in_report_order(refused))
    ptx_names = _ptx_names(host, compiled, variables) | {name: compiled.lowered[name] for name in asked_for}
    return DeviceSide(compiled.ptx, in_report_order(diagnostics), kernels, ptx_names, architecture, attempt.job)


def _may_be_needless(declaration: TopLevelDeclaration, diagnostics: Sequence[Diagnostic]) -> bool:
    """Returns whether it failed to compile, and may be a host constant that only shares a local variable's name."""
    places = [diagnostic.place for diagnostic in diagnostics if diagnostic.kind != "warning" and diagnostic.place]
    return sides.is_for_both(declaration) and any(map(declaration.spans, places))


def _misses_any(diagnostics: Sequence[Diagnostic], dropped: Collection[TopLevelDeclaration]) -> bool:
    """Returns whether an error names one of the declarations that were left out."""
    quoted = [f'"{name}"' for declaration in dropped for name in declared_names(declaration)]
    quoted += ['name followed by "::"'] * bool(dropped)  # how NVRTC says that it does not know a class
    return any(name in each.message for each in diagnostics if each.kind != "warning" for name in quoted)


def _ptx_names(host: HostSide | None, compiled: NvrtcResult, variables: Sequence[str]) -> dict[str, str]:
    """Returns the mangled name in the PTX of each variable, and of each symbol of the host library."""
    mangled = {plain_name(compiled.demangled[name]): name for name in compiled.managed_variables}
    mangled |= {variable: compiled.lowered[f"&{variable}"] for variable in variables}
    for symbol in host.symbols if host else ():
        is_kernel = symbol.kind == "kernel"
        if name := entry_for(symbol.name, compiled) if is_kernel else mangled.get(plain_name(symbol.name)):
            mangled[symbol.name] = name
    return mangled
