"""Compares a submission with the starter, outside the functions that students fill in."""

import difflib
from collections.abc import Iterator, Mapping
from functools import lru_cache
from pathlib import PurePosixPath
from typing import NamedTuple

from grader.cuda.compiler import outline
from grader.experiments.evidence import StarterEdit
from grader.records import Place

_SOURCE_SUFFIXES = {".cu", ".cuh", ".c", ".cpp", ".h", ".hpp"}
_MAX_DIFF_LINES = 80


class _FixedDeclaration(NamedTuple):
    """A top-level declaration that students are not asked to change."""

    tokens: tuple[str, ...]  # without comments and whitespace, which are no edits
    first_line: int
    lines: list[str]


def edits_outside(
    sources: Mapping[str, str], starter: Mapping[str, str], editable: tuple[str, ...]
) -> Iterator[StarterEdit]:
    """Yields one edit for each file that differs from the starter's outside the `editable` functions and macros."""
    for name, original in starter.items() if editable else ():
        if PurePosixPath(name).suffix in _SOURCE_SUFFIXES and sources.get(name, original) != original:
            old, new = (_fixed_declarations(text, editable) for text in (original, sources[name]))
            if edit := _difference(name, old, new):
                yield edit


def lines_given_to_student(
    sources: Mapping[str, str], starter: Mapping[str, str], editable: tuple[str, ...]
) -> frozenset[Place]:
    """Returns the lines that the student did not write.

    Those are the lines that the starter has too and, in another course's copy of it, the bodies of its helpers.
    """
    given = {line.strip() for text in starter.values() for line in text.split("\n")}
    lines = {
        Place(name, number)
        for name, text in sources.items()
        for number, line in enumerate(text.split("\n"), 1)
        if line.strip() in given
    }
    for name in {edit.place.file for edit in edits_outside(sources, starter, editable) if edit.another_starter}:
        helpers = {each.name for each in outline(starter[name]) if each.is_function}.difference(editable)
        for function in outline(sources[name]):
            if function.name in helpers:
                lines.update(Place(name, number) for number in range(function.first_line, function.last_line + 1))
    return frozenset(lines)


@lru_cache(maxsize=8)  # the starter's are the same for the whole class
def _fixed_declarations(text: str, editable: tuple[str, ...]) -> list[_FixedDeclaration]:
    lines = text.split("\n")
    return [
        _FixedDeclaration(tuple(each.tokens), each.first_line, lines[each.first_line - 1 : each.last_line])
        for each in outline(text)
        if each.name not in editable
    ]


def _difference(name: str, old: list[_FixedDeclaration], new: list[_FixedDeclaration]) -> StarterEdit | None:
    matcher = difflib.SequenceMatcher(
        None, [each.tokens for each in old], [each.tokens for each in new], autojunk=False
    )
    changes = [change for change in matcher.get_opcodes() if change[0] != "equal"]
    if not changes:
        return None
    first_changed = min(changes[0][3], len(new) - 1)
    place = Place(name, new[first_changed].first_line if new else 1)
    replaced = [each for _, start, end, _, _ in changes for each in old[start:end]]
    if len(replaced) > 1 and _token_count(replaced) > _token_count(old) / 2:
        return StarterEdit(place, "", another_starter=True)
    diff = [
        line
        for _, old_start, old_end, new_start, new_end in changes
        for line in difflib.unified_diff(_text(old[old_start:old_end]), _text(new[new_start:new_end]), lineterm="", n=1)
        if not line.startswith(("---", "+++", "@@"))
    ]
    return StarterEdit(place, "\n".join(diff[:_MAX_DIFF_LINES]), another_starter=False)


def _token_count(declarations: list[_FixedDeclaration]) -> int:
    return sum(len(each.tokens) for each in declarations)


def _text(declarations: list[_FixedDeclaration]) -> list[str]:
    """Returns their lines, cut short so that a hostile file cannot make the diff slow."""
    return [line.rstrip()[:200] for each in declarations for line in each.lines][:1000]
