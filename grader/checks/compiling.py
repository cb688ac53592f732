"""Findings from the compilers."""

from collections.abc import Iterable

from grader.checks.marks import Findings
from grader.cuda.compiler.artefacts import Diagnostic
from grader.wording import finding

MAX_SHOWN = 3  # later errors mostly follow from the first


def build_errors(diagnostics: Iterable[Diagnostic], side: str) -> Findings:
    errors = _one_a_line(d for d in diagnostics if d.kind in ("error", "limit"))
    return tuple(finding(f"build.{d.kind}", "error", d.place, d.text, said=d.message, side=side) for d in errors)


def build_warnings(diagnostics: Iterable[Diagnostic]) -> Findings:
    warnings = _one_a_line(d for d in diagnostics if d.kind == "warning" and d.place)
    return tuple(finding("build.warning", "note", d.place, said=d.message) for d in warnings)


def build_lacks(diagnostics: Iterable[Diagnostic]) -> Findings:
    lacks = _one_a_line(d for d in diagnostics if d.kind == "unsupported")
    return tuple(finding("build.unsupported", "warning", d.place, d.text, what=d.message) for d in lacks)


def _one_a_line(diagnostics: Iterable[Diagnostic]) -> list[Diagnostic]:
    first: dict[object, Diagnostic] = {}
    for diagnostic in diagnostics:
        first.setdefault(diagnostic.place, diagnostic)
    return list(first.values())[:MAX_SHOWN]
