"""Finds and rewrites the #include lines of a source file. `includes.py` says which file or header each one names."""

import re
from collections.abc import Callable, Collection
from posixpath import basename

from msgspec import Struct

from grader.cuda.compiler.budget import spend

_HEADER = r'(?P<header>"[^"\n]*+"|<[^>\n]*+>)'
_INCLUDE = re.compile(rf"^[ \t]*+#[ \t]*+include[ \t]*+(?:{_HEADER}|(?P<macro>\w++)(?=[ \t]*+(?:$|/[/*])))", re.M)
_DEFINE = re.compile(rf"#[ \t]*+define[ \t]++(\w++)[ \t]++{_HEADER}")


class IncludeLine(Struct, frozen=True):
    """One #include, and where it stands in the text."""

    name: str  # with forward slashes
    is_quoted: bool
    start: int
    end: int

    @property
    def file_name(self) -> str:
        """The name without its folders or letter case."""
        return basename(self.name).casefold()


def include_lines(text: str, sources: Collection[str] = ()) -> list[IncludeLine]:
    """Returns the text's #include lines. `#include MACRO` counts if it and `sources` give the macro only one value."""
    matches = list(_INCLUDE.finditer(text))
    macros = _header_macros((text, *sources)) if any(match["macro"] for match in matches) else {}
    lines = []
    for match in matches:
        header = match["header"] or macros.get(match["macro"], "")
        if name := re.sub(r"[\\/]+", "/", header[1:-1].strip()):
            lines.append(IncludeLine(name, header.startswith('"'), *match.span()))
    return lines


def with_includes_replaced(
    text: str, replacement: Callable[[IncludeLine], str | None], sources: Collection[str] = ()
) -> str:
    """Returns the text with each #include replaced. One whose replacement is None stays."""
    pieces, position = [], 0
    for line in include_lines(text, sources):
        if (new := replacement(line)) is not None:
            pieces += [text[position : line.start], new]
            position = line.end
    return "".join([*pieces, text[position:]])


def _header_macros(sources: Collection[str]) -> dict[str, str]:
    """Returns the header that each macro stands for, or "" if it is defined as several."""
    spend(1000 + sum(map(len, sources)) // 10)
    macros: dict[str, str] = {}
    for macro, header in (definition for text in sources for definition in _DEFINE.findall(text)):
        macros[macro] = header if macros.get(macro, header) == header else ""
    return macros
