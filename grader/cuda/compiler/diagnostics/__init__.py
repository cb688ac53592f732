"""Makes and orders diagnostics. logs.py reads them from the compilers, and unsupported.py knows what we lack."""

from collections.abc import Iterable

from grader.cuda.compiler.artefacts import Diagnostic
from grader.records import Place

DRIVER = "<driver>"  # the file name under which the compiler sees the driver
_MAX_DIAGNOSTICS = 20
_LIMIT_MESSAGES = {
    "cpu": "the compiler ran out of time",
    "reading": "the source is nested too deeply, or is too tangled, to be read",
    "idle": "the compiler waited for something that never came",
    "memory": "the compiler ran out of memory",
    "output": "the compiler wrote more than any real program needs",
}


def error_at(place: Place | None, message: str) -> Diagnostic:
    """Returns a mistake of the student's."""
    return Diagnostic("error", message, place, f"{_prefix(place)}error: {message}")


def warning_at(place: Place | None, message: str) -> Diagnostic:
    """Returns a remark that does not stop the build."""
    return Diagnostic("warning", message, place, f"{_prefix(place)}warning: {message}")


def unsupported_at(place: Place | None, message: str) -> Diagnostic:
    """Returns something that we cannot build, though nvcc may."""
    return Diagnostic("unsupported", message, place, f"{_prefix(place)}{message}")


def limit_reached(limit: str) -> Diagnostic:
    """Returns the diagnostic for a compiler that the sandbox stopped."""
    return Diagnostic("limit", _LIMIT_MESSAGES[limit], text=_LIMIT_MESSAGES[limit])


def _prefix(place: Place | None) -> str:
    return f"{place.file}:{place.line}: " if place else ""


def has_failed(diagnostics: Iterable[Diagnostic]) -> bool:
    """Returns whether any of them stops the build."""
    return any(diagnostic.kind != "warning" for diagnostic in diagnostics)


def in_report_order(diagnostics: Iterable[Diagnostic]) -> tuple[Diagnostic, ...]:
    """Returns the failures and then the warnings, without repeats.

    Errors after something that we lack may only follow from it, so they are left out.
    """
    failures: list[Diagnostic] = []
    warnings = []
    for diagnostic in dict.fromkeys(diagnostics):
        if diagnostic.kind == "warning":
            warnings += [diagnostic] if diagnostic.place else []
        elif not failures or failures[-1].kind == "error":
            failures.append(diagnostic)
    return tuple((failures + warnings)[:_MAX_DIAGNOSTICS])
