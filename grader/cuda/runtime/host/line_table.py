"""Turns call stacks into the student's lines.

readelf lists a library's whole line table in one run, which then serves every run of that library. addr2line would be
simpler, but it joins each name to the build's folder, and in some versions gives the wrong file for DWARF 5.
"""

import re
import tempfile
from bisect import bisect_right
from collections.abc import Collection, Iterator
from functools import lru_cache
from operator import itemgetter
from pathlib import Path
from typing import NamedTuple

from grader import sandbox
from grader.cuda.compiler.diagnostics import DRIVER
from grader.cuda.runtime.errors import CallStack
from grader.records import Place

_LIMITS = sandbox.Limits(cpu_seconds=5, output_bytes=16 << 20)
# An entry of the folder or file table: its number, perhaps a folder's number, and its name after any notes on its form.
_ENTRY = re.compile(r"^  (\d{1,9})\t(?:(?:\(\w+\)\t)?(\d{1,9})\t)?(?:.*\t)?(?:\([^)]*offset: \w+\): )?(.*)$", re.M)
_STEP = re.compile(
    r"^  \[\w+\]  (?:Set File Name to entry (?P<file>\d{1,9})|(?P<copy>Copy)|.*(?P<end>End of Sequence)"
    r"|Advance Line by \S+ to (?P<line>\d{1,9})"
    r"|(?P<special>Special)?.*? to (?P<address>0x[0-9a-f]+)(?:.* and Line by \S+ to (?P<then>\d{1,9}))?)",
    re.M,
)
_LineRow = tuple[int, Place | None]  # from this address on


class StackLines(NamedTuple):
    """The student's source lines in one call stack."""

    place: Place | None
    callers: tuple[Place, ...]
    driver_line: int | None  # set if the innermost frame is in the driver text


def source_lines(library: Path, stacks: Collection[CallStack]) -> dict[CallStack, StackLines]:
    """Returns the source lines of each call stack. Frames in our own headers and the system's are left out."""
    rows = _line_table(library, library.stat().st_mtime_ns) if any(stacks) else []

    def lines_of(stack: CallStack) -> StackLines:
        indices = (bisect_right(rows, frame, key=itemgetter(0)) for frame in stack)
        places = [place for index in indices if index and (place := rows[index - 1][1])]
        driver_line = places[0].line if places and places[0].file == DRIVER else None
        places = [place for place in places if place.file != DRIVER]
        return StackLines(places[0] if places else None, tuple(places[1:]), driver_line)

    return {stack: lines_of(stack) for stack in stacks}


@lru_cache(maxsize=8)
def _line_table(library: Path, modified: int) -> list[_LineRow]:
    """Returns the library's line table, sorted by address. `modified` is only part of the cache's key.

    The student's code shaped the library, so readelf runs in the sandbox too.
    """
    with tempfile.TemporaryDirectory(prefix="mmgrade-") as folder:
        policy = sandbox.Policy(Path(folder), (library,), _LIMITS)
        listing = sandbox.run(["readelf", "--wide", "--debug-dump=rawline", library], policy).stdout
    rows: dict[int, Place | None] = {}
    for unit in listing.decode(errors="replace").split(" The Directory Table")[1:]:
        tables, _, steps = unit.partition(" Line Number Statements:")
        for address, place, is_end in _rows(steps, _files(tables)):
            if not (is_end and address in rows):  # one function may end just where another starts
                rows[address] = place
    return sorted(rows.items(), key=itemgetter(0))


def _files(tables: str) -> dict[int, str]:
    """Returns the student's files and the driver, by number. Folder 0 is the one that the compiler ran in."""
    folder_table, _, file_table = tables.partition(" The File Name Table")
    folders = {number: f"{name}/" for number, _, name in _ENTRY.findall(folder_table) if number != "0"}
    paths = {int(number): folders.get(folder, "") + name for number, folder, name in _ENTRY.findall(file_table)}
    return {number: path for number, path in paths.items() if path == DRIVER or not path.startswith(("/", "<"))}


def _rows(steps: str, files: dict[int, str]) -> Iterator[tuple[int, Place | None, bool]]:
    """Follows a DWARF line program. Yields each address, its line, and whether it ends a run of code."""
    address, file, line = 0, 1, 1
    for step in _STEP.finditer(steps):
        address = int(step["address"], 16) if step["address"] else address
        file = int(step["file"] or file)
        line = int(step["line"] or step["then"] or line)
        if step["copy"] or step["special"]:
            yield address, Place(files[file], line) if file in files and line else None, False
        elif step["end"]:
            yield address, None, True
            address, file, line = 0, 1, 1
