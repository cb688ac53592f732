"""Student source as numbered, highlighted lines.

Pygments is slow and a class shares most of its lines, so each line is lexed alone and remembered.
"""

import re
from collections.abc import Iterable, Mapping
from functools import cache, lru_cache
from html import escape
from typing import TYPE_CHECKING, cast

from markupsafe import Markup
from msgspec import Struct

from grader.records import Place
from grader.reports.phrases import clipped
from grader.result import Finding

if TYPE_CHECKING:
    from pygments.lexer import RegexLexer

LINE_CHARACTERS = 240
LINES_AROUND = 2
RELATED_PLACES = 6
MOST_FILES = 20
LONGEST_HIGHLIGHTED = 400  # lines of a whole file

_COMMENT_OR_STRING = re.compile(r'//[^\n]*|"(?:\\.|[^"\\\n])*"?|/\*.*?(?:\*/|\Z)', re.DOTALL)
# The first that fits gives a token its class in student.css.
_TOKEN_CLASSES = (
    ("Token.Comment.Preproc", "k"),
    ("Token.Comment", "c"),
    ("Token.Keyword", "k"),
    ("Token.Name.Builtin", "b"),
    ("Token.Literal", "n"),
)


class Listing(Struct, frozen=True):
    file: str
    lines: Markup
    shown: int
    total: int


def excerpts(finding: Finding, sources: Mapping[str, str]) -> list[Listing]:
    """The finding's line with its neighbours, and its related lines: a listing for each file that has some."""
    marks: dict[str, dict[int, str]] = {}
    own = [(Place(finding.file, finding.line), "at")] if finding.file and finding.line else []
    for place, mark in own + [(place, "related") for place in finding.related[:RELATED_PLACES]]:
        if place.file in sources and 1 <= place.line <= len(_lines(sources[place.file])):
            marks.setdefault(place.file, {}).setdefault(place.line, mark)
    return [_excerpt(file, sources[file], marked) for file, marked in marks.items()]


def whole_files(sources: Mapping[str, str], findings: Iterable[Finding], characters: int) -> list[Listing]:
    """As much of each file as there is room for. Those with findings come first, and are highlighted."""
    marks: dict[str, dict[int, str]] = {}
    for finding in findings:
        if finding.file and finding.line:
            marks.setdefault(finding.file, {})[finding.line] = "at"
    names = sorted(sources, key=lambda name: (name not in marks, name))[:MOST_FILES]
    listings = {}
    # Short files go first, so that the room they leave passes to the long ones.
    for done, name in enumerate(sorted(names, key=lambda name: len(sources[name]))):
        listings[name] = _whole(name, sources[name], marks.get(name, {}), characters // (len(names) - done))
        characters -= len(listings[name].lines)
    return [listings[name] for name in names]


def _excerpt(file: str, text: str, marks: Mapping[int, str]) -> Listing:
    lines = _lines(text)
    wanted = set(marks)
    for number in (number for number, mark in marks.items() if mark == "at"):
        around = range(max(1, number - LINES_AROUND), min(len(lines), number + LINES_AROUND) + 1)
        filled = [near for near in around if near == number or lines[near - 1].strip()]
        wanted.update(range(filled[0], filled[-1] + 1))
    wanted |= {number + 1 for number in wanted if number + 2 in wanted}  # a gap of one line saves nothing
    numbers, commented = sorted(wanted), _inside_comments(text)
    shown = [
        _numbered(number, _highlighted(lines[number - 1], number in commented), marks.get(number, ""))
        for number in numbers
    ]
    gaps = ["" if number - 1 in wanted or number == numbers[0] else '<div class="gap"></div>' for number in numbers]
    return Listing(file, Markup("".join(map(str.__add__, gaps, shown))), len(shown), len(lines))


def _whole(file: str, text: str, marks: Mapping[int, str], characters: int) -> Listing:
    lines = _lines(text)
    highlight = bool(marks) and len(lines) <= LONGEST_HIGHLIGHTED
    commented = _inside_comments(text) if highlight else frozenset()
    shown = []
    for number, line in enumerate(lines, 1):
        html = _highlighted(line, number in commented) if highlight else _plain(line)
        numbered = _numbered(number, html, marks.get(number, ""))
        characters -= len(numbered)
        if characters < 0:
            break
        shown.append(numbered)
    return Listing(file, Markup("".join(shown)), len(shown), len(lines))


def _numbered(number: int, html: str, mark: str) -> str:
    if mark:
        return f'<div data-line="{number}" class="{mark}"><mark>{html}</mark></div>'
    return f'<div data-line="{number}">{html}</div>'


@lru_cache(maxsize=8)
def _lines(text: str) -> list[str]:
    # Not splitlines(), which also breaks where a compiler does not.
    return [clipped(line.rstrip(), LINE_CHARACTERS) for line in text.removesuffix("\n").split("\n")]


@lru_cache(maxsize=8)
def _inside_comments(text: str) -> frozenset[int]:
    """The lines that begin within a block comment: all that lexing one line needs to know of the others."""
    inside: set[int] = set()
    line, position = 1, 0
    for match in _COMMENT_OR_STRING.finditer(text):
        line += text.count("\n", position, match.start())
        position = match.start()
        if match[0].startswith("/*"):
            inside.update(range(line + 1, line + 1 + match[0].count("\n")))
    return frozenset(inside)


@lru_cache(maxsize=8192)
def _plain(line: str) -> str:
    return escape(line, quote=False)


@lru_cache(maxsize=8192)
def _highlighted(line: str, in_comment: bool) -> str:
    if in_comment:
        comment, end, rest = line.partition("*/")
        return f'<i class="c">{_plain(comment + end)}</i>{_highlighted(rest, False)}'
    # Starting in "statement" skips the search for function headers, which is most of the lexer's time.
    tokens = _lexer().get_tokens_unprocessed(line + "\n", ("root", "statement"))
    pieces = ((_class_of(kind), escape(text.rstrip("\n"), quote=False)) for _, kind, text in tokens)
    return "".join(f'<i class="{name}">{html}</i>' if name and html else html for name, html in pieces)


@cache
def _class_of(kind: object) -> str:
    return next((name for prefix, name in _TOKEN_CLASSES if str(kind).startswith(prefix)), "")


@cache
def _lexer() -> "RegexLexer":
    from pygments.lexers import get_lexer_by_name

    return cast("RegexLexer", get_lexer_by_name("cuda"))
