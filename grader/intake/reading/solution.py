"""Finds, among an upload's files, the one that stands for each file of the assignment."""

import re
from collections.abc import Iterable, Mapping
from enum import IntEnum
from functools import lru_cache
from posixpath import basename, dirname, splitext

from msgspec import Struct

from grader.intake import names
from grader.intake.reading.includes import included_names
from grader.rubric.schema import Code

# What Canvas, browsers and file managers add to a second file of the same name.
_COPY_MARK = r"(-\d+|-[0-9a-f]{8}-[0-9a-f-]{27}| ?\(\d+\)| \d+|( -)?[ _]copy( \(?\d+\)?)?){0,3}"
_SET_ASIDE = re.compile(r"(?<![a-z])(old|backup|bak|orig(inal)?|starter|skeleton|copy)(?![a-z])", re.I)
_UNIT_SUFFIXES = {".cu", ".cpp", ".cc", ".c"}


class Fit(IntEnum):
    EXACT = 0
    RENAMED = 1  # letter case, a copy's mark, ".txt" added, or a name put in front
    ONLY_SOURCE = 2  # of a one-file lab
    GUESS = 3


class Match(Struct, frozen=True):
    path: str
    fit: Fit
    untouched: bool = False  # it is the starter's


class Solution(Struct, frozen=True):
    home: str  # the folder that it is in
    chosen: dict[str, Match]  # by the name that the rubric expects
    rivals: dict[str, tuple[str, ...]]  # other versions, which differ from the chosen one
    copies: frozenset[str]  # every path that has one of the assignment's names


def expected_name(path: str, code: Code) -> tuple[str, Fit] | None:
    """The file of the assignment that this is by its name."""
    return _expected_name(basename(path), (*code.files, *code.units, *code.starter))


@lru_cache(maxsize=1024)
def _expected_name(given: str, assigned: tuple[str, ...]) -> tuple[str, Fit] | None:
    expected = sorted(filter(names.is_source, assigned), key=len, reverse=True)
    for name in expected:
        if given == basename(name):
            return name, Fit.EXACT
    for name in expected:
        start, ending = map(re.escape, splitext(basename(name)))
        if re.fullmatch(rf"(copy of )?{start}{_COPY_MARK}{ending}({_COPY_MARK}(\.txt|{ending}))?", given, re.I):
            return name, Fit.RENAMED
    return None


def may_be_source(path: str, code: Code) -> bool:
    return names.is_source(path.lower().removesuffix(".txt")) or expected_name(path, code) is not None


def find_solution(texts: Mapping[str, str], code: Code) -> Solution:
    matches = _matches_by_name(texts, code)
    copies = frozenset(match.path for found in matches.values() for match in found)
    for name, found in _matches_of_strays(texts, code, matches).items():
        matches[name] = found + matches.get(name, [])
    home = _home(matches, code)
    chosen, rivals = {}, {}
    for name, found in matches.items():
        best = min(found, key=lambda match: _preference(match, home, required=name in code.files))
        chosen[name] = best
        # Beside the solution, a header is plainly the one that was built with it.
        if name in code.files or dirname(best.path) != home:
            words = texts[best.path].split()
            if others := tuple(m.path for m in found if not m.untouched and texts[m.path].split() != words):
                rivals[name] = others
    return Solution(home, chosen, rivals, copies)


def same_text(one: str, other: str) -> bool:
    return one.split() == other.split()


def _matches_by_name(texts: Mapping[str, str], code: Code) -> dict[str, list[Match]]:
    matches: dict[str, list[Match]] = {}
    for path, text in texts.items():
        if named := expected_name(path, code):
            name, fit = named
            matches.setdefault(name, []).append(Match(path, fit, same_text(text, code.starter.get(name, ""))))
    return matches


def _matches_of_strays(
    texts: Mapping[str, str], code: Code, matches: Mapping[str, list[Match]]
) -> dict[str, list[Match]]:
    """Files under other names, for the required files of which there is no edited copy, unless none is needed."""
    wanted = [name for name in code.files if all(match.untouched for match in matches.get(name, []))]
    edited = "".join(texts[match.path] for found in matches.values() for match in found if not match.untouched)
    if not wanted or ("__global__" in edited and "<<<" in edited):
        return {}
    named = {match.path for found in matches.values() for match in found}
    # A file that the named ones include is a part of their solution, and no stand-in.
    parts = {name for path in (texts if len(code.files) == 1 else named) for name in included_names(texts[path])}
    strays = [
        path
        for path, text in texts.items()
        if path not in named
        and names.suffix(path.lower().removesuffix(".txt")) in _UNIT_SUFFIXES
        and basename(path).casefold() not in parts
        and text.strip()
        and not any(same_text(text, original) for original in code.starter.values())
    ]
    strays = [path for path in strays if "__global__" in texts[path] or "<<<" in texts[path]] or [
        path for path in strays if names.suffix(path) == ".cu"
    ]
    found: dict[str, list[Match]] = {}
    for path in strays:
        name, fit = _likeliest(path, texts[path], code)
        if name in wanted:
            found.setdefault(name, []).append(Match(path, fit))
    return found


def _likeliest(path: str, text: str, code: Code) -> tuple[str, Fit]:
    if len(code.files) == 1:
        return code.files[0], Fit.ONLY_SOURCE
    for name in sorted(code.files, key=len, reverse=True):
        if re.search(rf"[\W_]{re.escape(basename(name))}$", basename(path), re.I):
            return name, Fit.RENAMED
    words = _words(text)

    def likeness(name: str) -> float:
        usual = _words(code.solution.get(name) or code.starter.get(name, ""))
        return len(words & usual) / (len(words | usual) or 1)

    return max(code.files, key=likeness), Fit.GUESS


def _words(text: str) -> set[str]:
    return set(re.findall(r"[A-Za-z_]\w+", text))


def _home(matches: Mapping[str, list[Match]], code: Code) -> str:
    """The folder with the most of the student's own work."""
    required = [(name, match) for name in code.files for match in matches.get(name, [])]
    edited: dict[str, set[str]] = {dirname(match.path): set() for _, match in required}
    for name, match in required:
        if not match.untouched:
            edited[dirname(match.path)].add(name)
    return min(edited, key=lambda folder: (-len(edited[folder]), *_remoteness(folder)), default="")


def _remoteness(path: str) -> Iterable[object]:
    return bool(_SET_ASIDE.search(path)), path.count("/"), len(path), path


def _preference(match: Match, home: str, required: bool) -> tuple[object, ...]:
    away = dirname(match.path) != home
    return away, match.untouched and required, match.fit, *_remoteness(match.path)
