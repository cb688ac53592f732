"""Lists student source as numbered lines of HTML: excerpts around a finding, and whole files."""

from collections.abc import Collection, Container, Iterable, Mapping
from functools import lru_cache
from html import escape
from itertools import pairwise
from typing import Literal

from markupsafe import Markup
from msgspec import Struct

from grader.notebook_cells import source_order
from grader.records import Place
from grader.reports.highlighting import highlight, line_contexts
from grader.reports.phrases import clipped
from grader.result import Details, Finding

LINE_CHARACTERS = 240
LINES_AROUND = 2
LONGEST_GAP = 30  # that a listing of the lines that ran fills in
RELATED_PLACES = 6
MOST_FILES = 20
LONGEST_HIGHLIGHTED = 400  # lines of a whole file
GAP = '<div class="gap"></div>'


class LineMark(Struct, frozen=True):
    """Why a line stands out: it is the one to look at, the one where the fault showed, or one that takes part."""

    kind: Literal["at", "seen", "related"]
    columns: tuple[int, int] | None = None


class Listing(Struct, frozen=True):
    """Some or all of the lines of one file."""

    file: str
    lines: Markup
    shown: int
    total: int
    only_starter: bool = False  # the student wrote none of it


def excerpts(finding: Finding, sources: Mapping[str, str]) -> list[Listing]:
    """Returns a listing for each file that a finding points into, with its line and the neighbours of that line."""
    places = (
        [(Place(finding.file, finding.line), LineMark("at", finding.columns))] if finding.file and finding.line else []
    )
    places += [(finding.seen_at, LineMark("seen"))] if finding.seen_at else []
    places += [(place, LineMark("related")) for place in finding.related[:RELATED_PLACES]]
    marks: dict[str, dict[int, LineMark]] = {}
    for place, mark in places:
        if place.file in sources and 1 <= place.line <= len(_lines(sources[place.file])):
            marks.setdefault(place.file, {}).setdefault(place.line, mark)
    return [_excerpt(file, sources[file], marked) for file, marked in marks.items()]


def whole_files(details: Details, findings: Iterable[Finding], characters: int) -> list[Listing]:
    """Lists as much of each file as fits in `characters` of HTML. Files with findings come first, highlighted."""
    sources = details.sources
    marks: dict[str, dict[int, LineMark]] = {}
    for finding in findings:
        if finding.file and finding.line:
            marks.setdefault(finding.file, {}).setdefault(finding.line, LineMark("at", finding.columns))
    names = sorted(sources, key=lambda name: (name not in marks, source_order(name)))[:MOST_FILES]
    listings = {}
    # Short files go first, so that the room they leave passes to the long ones.
    for done, name in enumerate(sorted(names, key=lambda name: len(sources[name]))):
        starter = {line for first, last in details.starter_lines.get(name, ()) for line in range(first, last + 1)}
        listings[name] = _whole(name, sources[name], marks.get(name, {}), starter, characters // (len(names) - done))
        characters -= len(listings[name].lines)
    return [listings[name] for name in names]


def listing_around(file: str, text: str, numbers: Collection[int]) -> Listing:
    """Lists these lines of a file with their neighbours, and the lines between those that are near each other."""
    lines = _lines(text)
    ordered = [number for number in sorted(numbers) if 1 <= number <= len(lines)]
    wanted = {
        near for number in ordered for near in range(max(number - LINES_AROUND, 1), min(number + 1, len(lines)) + 1)
    }
    wanted.update(*(range(first, last) for first, last in pairwise(ordered) if last - first <= LONGEST_GAP))
    return _listing(file, text, wanted, {})


def _excerpt(file: str, text: str, marks: Mapping[int, LineMark]) -> Listing:
    lines = _lines(text)
    wanted = set(marks)
    for number in (number for number, mark in marks.items() if mark.kind != "related"):
        around = range(max(1, number - LINES_AROUND), min(len(lines), number + LINES_AROUND) + 1)
        not_blank = [near for near in around if near == number or lines[near - 1].strip()]
        wanted.update(range(not_blank[0], not_blank[-1] + 1))
    wanted |= {number + 1 for number in wanted if number + 2 in wanted}  # a gap of one line saves nothing
    return _listing(file, text, wanted, marks)


def _listing(file: str, text: str, wanted: set[int], marks: Mapping[int, LineMark]) -> Listing:
    html: list[str] = []
    for number in sorted(wanted):
        if html and number - 1 not in wanted:
            html.append(GAP)
        mark = marks.get(number)
        html.append(_numbered(number, _highlighted(file, text, number, mark), mark.kind if mark else ""))
    return Listing(file, Markup("".join(html)), len(wanted), len(_lines(text)))


def _whole(file: str, text: str, marks: Mapping[int, LineMark], starter: Container[int], characters: int) -> Listing:
    lines = _lines(text)
    is_highlighted = bool(marks) and len(lines) <= LONGEST_HIGHLIGHTED
    html = []
    for number, line in enumerate(lines, 1):
        code = _highlighted(file, text, number, marks.get(number)) if is_highlighted else escape(line, quote=False)
        numbered = _numbered(number, code, "at" if number in marks else "starter" if number in starter else "")
        characters -= len(numbered)
        if characters < 0:
            break
        html.append(numbered)
    only_starter = all(number in starter for number in range(1, len(lines) + 1))
    return Listing(file, Markup("".join(html)), len(html), len(lines), only_starter)


def _highlighted(file: str, text: str, number: int, mark: LineMark | None) -> str:
    columns = mark.columns if mark and mark.columns and mark.columns[1] <= LINE_CHARACTERS else None
    return highlight(_lines(text)[number - 1], line_contexts(text, file.endswith(".py"))[number - 1], columns)


def _numbered(number: int, html: str, css_class: str) -> str:
    attribute = f' class="{css_class}"' if css_class else ""
    return f'<div data-line="{number}"{attribute}>{html}</div>'


@lru_cache(maxsize=8)
def _lines(text: str) -> list[str]:
    # Not splitlines(), which also breaks where a compiler does not.
    return [clipped(line.rstrip(), LINE_CHARACTERS) for line in text.removesuffix("\n").split("\n")]
