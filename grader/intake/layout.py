"""Tells a class from one student's own folder, where no course system's names say so."""

import re
from collections.abc import Sequence
from contextlib import suppress
from itertools import islice

from grader.intake import names
from grader.intake.entries import Entry

# A name made of these words alone names a piece of the course's work, not a person.
_WORK_WORDS = re.compile(
    r"(matrix|mat|mul|mult|multiply|multiplication|kernel|gold|template|main|cuda|tiled?|basic|host|device|common"
    r"|mp|lab|hw|homework|assignment|project|worksheet|part|q|answers?|questions?|report|writeup|solutions?|submission"
    r"|readme|notes?|src|source|code|include|inc|lib|libwb|build|bin|obj|debug|release|data|inputs?|outputs?|tests?"
    r"|docs?|images?|img|figures?|scan|page|v|version|old|new|final|copy|backup|attempt|try|first|second|starter"
    r"|resubmit|resubmission|fixed|my|of|roster|syllabus|handout|instructions|rubric|grades|todo|stray)+"
)
_CLASS_WORD = re.compile(
    r"submissions|uploads|students|handins|gradebook"
    r"|(?<![a-z])(class|course|section|download|export|fall|spring|autumn|winter|(cs|cse|ece|ee|comp)\W?\d{3})(?![a-z])",
    re.I,
)
_DOCUMENT_SUFFIXES = {".txt", ".md", ".tex", ".pdf", ".doc", ".docx", ".odt", ".rtf", ".pages", ".png", ".jpg", ".jpeg"}


def is_container(entry: Entry) -> bool:
    return entry.kind == "folder" or (entry.kind == "file" and names.is_archive_name(entry.name))


def is_loose_work(entry: Entry) -> bool:
    return entry.kind == "file" and (names.is_source(entry.name) or names.suffix(entry.name) in _DOCUMENT_SUFFIXES)


def owner(entry: Entry) -> str:
    return entry.name if entry.kind == "folder" else names.stem(entry.name)


def is_personal(entry: Entry) -> bool:
    """Whether its name may be a student's."""
    letters = "".join(filter(str.isalpha, owner(entry).lower()))[:60]
    return not _WORK_WORDS.fullmatch(letters)


def is_named_as_class(entry: Entry) -> bool:
    return bool(_CLASS_WORD.search(entry.name))


def is_one_upload(entries: Sequence[Entry]) -> bool:
    containers = [entry for entry in entries if is_container(entry)]
    people = [entry for entry in containers if is_personal(entry)]
    loose = [entry for entry in entries if is_loose_work(entry)]
    if _has_solution(entries):
        # Or it is the instructor's starter, among the students' folders or bare files.
        others = [entry for entry in loose if is_personal(entry) and names.suffix(entry.name) == ".cu"]
        return len(others) < 3 and len(list(islice(filter(_holds_code, people), 2))) < 2
    if people:
        return False
    if containers:
        return bool(loose) or (len(containers) == 1 and "matrixmul" in containers[0].name.lower())
    return len({owner(entry) for entry in loose if is_personal(entry)}) < 2 and not all(map(is_personal, loose))


def is_class(entries: Sequence[Entry], expected: bool) -> bool:
    """Of a folder inside the one that was named. Two folders alone may be one student's two versions."""
    if is_one_upload(entries):
        return False
    if expected:
        return len({owner(e) for e in entries if is_personal(e) and (is_container(e) or is_loose_work(e))}) >= 2
    people = [entry for entry in entries if is_container(entry) and is_personal(entry)]
    return not _has_solution(entries) and (len(people) >= 3 or sum(entry.kind == "file" for entry in people) >= 2)


def _has_solution(entries: Sequence[Entry]) -> bool:
    return any(entry.kind == "file" and names.is_source(entry.name) and not is_personal(entry) for entry in entries)


def _holds_code(entry: Entry, depth: int = 4) -> bool:
    if entry.kind != "folder":
        return names.suffix(entry.name) == ".cu" or names.is_archive_name(entry.name)
    with suppress(PermissionError):
        return depth > 0 and any(_holds_code(child, depth - 1) for child in entry.children())
    return False
