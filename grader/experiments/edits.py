"""Finds what differs from the starter outside the functions that students fill in."""

import difflib
from collections.abc import Iterator, Mapping
from functools import lru_cache
from pathlib import PurePosixPath

from grader.cuda.compiler import outline
from grader.experiments.evidence import Edit
from grader.records import Place

SOURCE_SUFFIXES = {".cu", ".cuh", ".c", ".cpp", ".h", ".hpp"}
MAX_DIFF_LINES = 80
Piece = tuple[tuple[str, ...], int, list[str]]  # a declaration's tokens, first line and text


def edits_outside(sources: Mapping[str, str], starter: Mapping[str, str], editable: tuple[str, ...]) -> Iterator[Edit]:
    for name, original in starter.items() if editable else ():
        if PurePosixPath(name).suffix in SOURCE_SUFFIXES and sources.get(name, original) != original:
            yield from _edit(name, _pieces(original, editable), _pieces(sources[name], editable))


def helpers_of_another_starter(
    sources: Mapping[str, str], starter: Mapping[str, str], editable: tuple[str, ...]
) -> Iterator[Place]:
    """Another course's copy has the starter's helpers in other words. Their lines are still not the student's."""
    for name in {edit.place.file for edit in edits_outside(sources, starter, editable) if edit.another_starter}:
        helpers = {found.name for found in outline(starter[name]) if found.is_function}.difference(editable)
        for found in outline(sources[name]):
            if found.name in helpers:
                yield from (Place(name, line) for line in range(found.first_line, found.last_line + 1))


@lru_cache(maxsize=8)  # the starter's are the same for the whole class
def _pieces(text: str, editable: tuple[str, ...]) -> list[Piece]:
    lines = text.split("\n")
    return [
        (tuple(found.tokens), found.first_line, lines[found.first_line - 1 : found.last_line])
        for found in outline(text)
        if not (found.is_function and found.name in editable)
    ]


def _edit(name: str, old: list[Piece], new: list[Piece]) -> Iterator[Edit]:
    matcher = difflib.SequenceMatcher(None, [piece[0] for piece in old], [piece[0] for piece in new], autojunk=False)
    changes = [(old[a:b], new[c:d], c) for tag, a, b, c, d in matcher.get_opcodes() if tag != "equal"]
    if not changes:
        return
    first_line = new[min(changes[0][2], len(new) - 1)][1] if new else 1
    rewritten = sum(len(piece[0]) for before, _, _ in changes for piece in before)
    if rewritten > sum(len(piece[0]) for piece in old) / 2 and sum(len(before) for before, _, _ in changes) > 1:
        yield Edit(Place(name, first_line), "", another_starter=True)
        return
    diff = [
        line
        for before, after, _ in changes
        for line in difflib.unified_diff(_lines(before), _lines(after), lineterm="", n=1)
        if not line.startswith(("---", "+++", "@@"))
    ]
    yield Edit(Place(name, first_line), "\n".join(diff[:MAX_DIFF_LINES]), another_starter=False)


def _lines(pieces: list[Piece]) -> list[str]:
    return [line.rstrip()[:200] for piece in pieces for line in piece[2]][:1000]
