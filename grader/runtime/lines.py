"""Turns call stacks into the student's lines."""

import re
import tempfile
from collections.abc import Collection
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from grader import sandbox
from grader.records import Place
from grader.runtime.failures import Frames

_LINE = re.compile(r"(?:\./)*([^/<?].*):([1-9]\d{0,8})(?: \(discriminator \d+\))?")
_LIMITS = sandbox.Limits(cpu_seconds=5, output_bytes=16 << 20)


class Whence(NamedTuple):
    place: Place | None
    callers: tuple[Place, ...]


def places_of(library: Path, stacks: Collection[Frames]) -> dict[Frames, Whence]:
    """Frames in our own headers and the system's are left out."""
    facts = library.stat()
    known = _known(library, facts.st_mtime_ns, facts.st_size)
    if missing := sorted({frame for stack in stacks for frame in stack} - known.keys()):
        known.update(_look_up(library, missing))
    places = {stack: [place for frame in stack if (place := known.get(frame))] for stack in stacks}
    return {stack: Whence(found[0] if found else None, tuple(found[1:])) for stack, found in places.items()}


@lru_cache(maxsize=16)
def _known(library: Path, modified: int, size: int) -> dict[int, Place | None]:
    """A library is run on several inputs, and mostly makes its calls from the same addresses."""
    return {}


def _look_up(library: Path, offsets: list[int]) -> dict[int, Place | None]:
    """The student's code shaped the library, so the program that reads it is confined too."""
    with tempfile.TemporaryDirectory(prefix="mmgrade-") as folder:
        policy = sandbox.Policy(Path(folder), (library,), _LIMITS)
        asked = "".join(f"{offset:#x}\n" for offset in offsets).encode()
        answers = sandbox.run(["addr2line", "-e", library], policy, asked).stdout.decode(errors="replace").split("\n")
    return {offset: _place(answer) for offset, answer in zip(offsets, answers[:-1], strict=False)}


def _place(answer: str) -> Place | None:
    match = _LINE.fullmatch(answer)
    return Place(match[1], int(match[2])) if match and not match[1].startswith(("./", "<")) else None
