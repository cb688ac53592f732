"""The student's page: what goes on it, what starts unfolded, and how it stays small whatever the upload holds."""

import re
from typing import Any

from msgspec import Struct
from msgspec.structs import asdict

from grader.reports.phrases import clipped, worst_first
from grader.reports.pictures import figures_of
from grader.reports.rendering import inline, render
from grader.reports.source import excerpts, whole_files
from grader.result import Answer, Pictures, Result

MOST_BYTES = 290_000
LONGEST_QUOTE = 1000

# A part starts unfolded for a student who has one of these findings, or (see evidence.html) who went wrong in it.
EXPLAINS = {
    "writers": {"threads-unused", "unwritten-output", "transposed-result", "uncoalesced"},
    "loads": {"no-reuse", "missing-terms"},
    "timeline": {"no-launch", "missing-copy", "bad-copy", "missing-sync", "bad-free", "leak"},
    "sweep": {"size-dependent"},
    "output": {"crash"},
    "files": {"bad-upload", "missing-file"},
}


class Room(Struct, frozen=True):
    findings: int
    rows: int  # of a list that the upload can make long
    characters: int  # of one text
    source: int  # characters of markup, for all the whole files


# The first serves every ordinary upload. The others are tried in turn while the page is too large.
ROOMS = (Room(40, 120, 6000, 110_000), Room(20, 60, 1500, 50_000), Room(10, 20, 400, 15_000), Room(3, 3, 100, 3000))


class Passage(Struct, frozen=True):
    """An answer, split round the words that its mark rests on."""

    before: str
    quote: str = ""
    after: str = ""


def student_page(result: Result) -> str:
    page = _page(result, ROOMS[0])
    for room in ROOMS[1:]:
        if len(page.encode()) <= MOST_BYTES:
            break
        page = _page(_shortened(result, room.characters), room)
    return page


def _page(result: Result, room: Room) -> str:
    details, criteria = result.details, result.criteria
    findings = worst_first(result.findings)[: room.findings]
    codes = {finding.code for finding in findings}
    return render(
        "student.html",
        style=inline("base.css", "student.css"),
        result=result,
        room=room,
        shortened=room != ROOMS[0],
        criteria=criteria,
        findings=[(finding, excerpts(finding, details.sources)) for finding in findings],
        answers=[(c, _passage(c.answer, room.characters)) for c in criteria.values() if c.answer],
        figures=figures_of(details.pictures) if details.pictures else None,
        listings=whole_files(details.sources, findings, room.source),
        helpful={part for part, explained in EXPLAINS.items() if codes & explained},
    )


def _passage(answer: Answer, characters: int) -> Passage:
    words, quoted = answer.words.strip(), answer.quote[:LONGEST_QUOTE].split()
    # A quote may have been tidied onto one line.
    start = re.search(r"\s+".join(map(re.escape, quoted)), words) if quoted else None
    if start is None:
        return Passage(clipped(words, characters))
    before, half = words[: start.start()], characters // 2
    if len(before) > half:
        before = f"[{len(before) - half:,} characters cut] {before[-half:]}"
    return Passage(before, clipped(start[0], characters), clipped(words[start.end() :], half))


def _shortened(value: Any, characters: int) -> Any:
    """A copy with every text clipped, save the sources and pictures, which have limits of their own."""
    if isinstance(value, str):
        return clipped(value, characters)
    if isinstance(value, tuple):
        return tuple(_shortened(member, characters) for member in value)
    if isinstance(value, dict):
        return {clipped(name, characters): text for name, text in value.items()}
    if isinstance(value, Struct) and not isinstance(value, Pictures):
        return type(value)(**{name: _shortened(field, characters) for name, field in asdict(value).items()})
    return value
