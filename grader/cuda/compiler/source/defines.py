"""Turns `-D` definitions into `#define` lines, so that a student's text never reaches a command line."""

import re
from collections.abc import Mapping

from grader.cuda.compiler.artefacts import Diagnostic
from grader.cuda.compiler.diagnostics import error_at

_MACRO = re.compile(r"[A-Za-z_]\w*(?:\([\w ,.]*\))?", re.ASCII)
# Whatever would end the line early, or carry the definition over into the next.
_LEAVES_THE_LINE = re.compile(r"[\x00-\x08\x0a-\x1f]|/\*|R\"|\\\s*$")


def define_lines(defines: Mapping[str, str]) -> str:
    """Returns a `#define` line for each valid definition."""
    return "".join(f"#define {name} {value}\n" for name, value in defines.items() if _is_valid(name, value))


def invalid_defines(defines: Mapping[str, str]) -> tuple[Diagnostic, ...]:
    """Returns an error for each definition that is not a macro's name and one line of text."""
    invalid = [f"{name}={value}"[:100] for name, value in defines.items() if not _is_valid(name, value)]
    return tuple(error_at(None, f"{definition!r} is not a valid macro definition") for definition in invalid)


def _is_valid(name: str, value: str) -> bool:
    return bool(_MACRO.fullmatch(name)) and not _LEAVES_THE_LINE.search(value)
