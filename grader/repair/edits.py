"""Small edits to a student's text, and how they are applied."""

import difflib
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from grader.records import Place
from grader.repair.records import EditKind, Mistake
from grader.repair.syntax.tree import Node, RawToken, SourceFile


class Change(NamedTuple):
    """Replaces the text of a file from `start` to `end`."""

    file: str
    start: int
    end: int
    text: str


class Candidate(NamedTuple):
    """An edit to try."""

    kind: EditKind
    cost: float  # how seldom a person would need it: 1 is a classic slip, and 6 is far-fetched
    node: Node  # that it changes, or puts something after
    changes: tuple[Change, ...]
    mark: tuple[int, int]  # the offsets of the text that the student is shown


def change(part: Node | RawToken, node: Node, text: str) -> Change:
    """Returns the change that replaces a node, or a token in the file of `node`."""
    return Change(node.file.name, part.start, part.end, text)


def replacing(node: Node, text: str, kind: EditKind, cost: float, mark: Node | RawToken | None = None) -> Candidate:
    """Returns the candidate that replaces a whole node."""
    mark = mark or node
    return Candidate(kind, cost, node, (change(node, node, text),), (mark.start, mark.end))


def replacing_token(node: Node, text: str, kind: EditKind, cost: float) -> Candidate:
    """Returns the candidate that replaces only a node's operator or name."""
    return Candidate(kind, cost, node, (change(node.token, node, text),), (node.token.start, node.token.end))


def swapping(first: Node, second: Node, kind: EditKind, cost: float) -> Candidate:
    """Returns the candidate that exchanges two nodes."""
    changes = (change(first, first, second.on_one_line), change(second, second, first.on_one_line))
    return Candidate(kind, cost, first, changes, (first.start, second.end))


def changed_text(text: str, changes: Iterable[Change], start: int = 0, end: int | None = None) -> str:
    """Returns a part of `text` with the changes in it made. A change that takes out line ends is padded with them."""
    parts = []
    for each in sorted(changes):
        lost_lines = text.count("\n", each.start, each.end) - each.text.count("\n")
        parts += [text[start : each.start], each.text, "\n" * lost_lines]
        start = each.end
    return "".join(parts) + text[start:end]


def edited(sources: Mapping[str, str], changes: Iterable[Change]) -> dict[str, str]:
    """Returns the sources with the changes made."""
    changes = list(changes)
    return {name: changed_text(text, (c for c in changes if c.file == name)) for name, text in sources.items()}


def mistake_of(kind: EditKind, changes: Sequence[Change], mark: tuple[int, int], sources: Mapping[str, str]) -> Mistake:
    """Returns the mistake that an edit mends. `mark` is in the file of the first change."""
    file = SourceFile(changes[0].file, sources[changes[0].file])
    line_start = file.text.rfind("\n", 0, mark[0]) + 1
    marked = file.text[mark[0] : mark[1]].split("\n")[0].rstrip()
    place = Place(file.name, file.line_at(mark[0]))
    places = (Place(each.file, SourceFile(each.file, sources[each.file]).line_at(each.start)) for each in changes)
    # A moved statement changes two lines, and naming the second would give the edit away.
    others = sorted(set(places) - {place}) if len(changes) > 1 and kind != "misplaced-statement" else []
    return Mistake((kind,), place, (mark[0] - line_start, mark[0] - line_start + len(marked)), tuple(others))


def changed_lines(sources: Mapping[str, str], changes: Iterable[Change]) -> frozenset[Place]:
    """Returns the lines that differ once the changes are made. No edit moves a line."""
    return frozenset(
        Place(name, number)
        for name, text in changed_files(sources, edited(sources, changes)).items()
        for number, (old, new) in enumerate(zip(sources[name].split("\n"), text.split("\n"), strict=True), 1)
        if old != new
    )


def changed_files(before: Mapping[str, str], after: Mapping[str, str]) -> dict[str, str]:
    """Returns the files of `after` that differ."""
    return {name: text for name, text in after.items() if text != before[name]}


def unified_diff(before: Mapping[str, str], after: Mapping[str, str]) -> str:
    """Returns the differences between two versions of the sources."""
    return "\n".join(
        line
        for name, text in before.items()
        for line in difflib.unified_diff(text.splitlines(), after[name].splitlines(), name, name, lineterm="", n=1)
    )
