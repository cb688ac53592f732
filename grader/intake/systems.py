"""How Canvas, Moodle, Blackboard and Gradescope name the files of a download."""

import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from datetime import UTC, datetime
from typing import Any

import yaml
from msgspec.structs import replace

from grader.errors import UsageError
from grader.intake import limits, names
from grader.intake.archives import damage_named
from grader.intake.entries import Entry
from grader.intake.gradescope_metadata import read_records
from grader.intake.layout import is_container
from grader.intake.upload import Part, Upload
from grader.wording import finding

_CANVAS = re.compile(
    r"(?P<label>(?:(?P<anonymous_late>LATE_)?anon_(?P<anonymous>[A-Za-z0-9]{3,8})"
    r"|(?P<name>.*?)(?P<late>_(?:LATE|late))?_(?P<user>[1-9]\d*))"
    r"_(?:[1-9]\d*_|(?=(?:text|link)\.html$)))(?P<file>.+)",
    re.S,
)
_MOODLE = re.compile(
    r"(?P<label>(?P<name>.*?)_(?P<participant>\d+)_assignsubmission_(?:file|onlinetext)_?)(?P<file>.*)", re.S
)
_BLACKBOARD = re.compile(r"(?P<start>.+?)_attempt_(?P<time>\d{4}(?:-\d\d){5})(?:_(?P<file>.+)|\.txt)", re.S)
_GRADESCOPE_METADATA = "submission_metadata.yml"

Claims = dict[Entry, list[Upload]]  # what each entry adds to the class; several entries may be one student's


def recognise(entries: Sequence[Entry]) -> tuple[str, Claims]:
    """The course system whose download these entries are, and those that it accounts for. "" if there is none."""
    readers: dict[str, Callable[[Sequence[Entry]], Claims]] = {
        "gradescope": _gradescope,
        "moodle": _moodle,
        "blackboard": _blackboard,
        "canvas": _canvas,
    }
    for system, reader in readers.items():
        if claims := reader(entries):
            return system, claims
    return "", {}


def is_download(entries: Sequence[Entry]) -> bool:
    """As `recognise`, but it reads no file."""
    return bool(
        any(entry.name == _GRADESCOPE_METADATA for entry in entries)
        or _matching(_MOODLE, entries)
        or _matching(_BLACKBOARD, entries)
        or _canvas(entries)
    )


def _matching(pattern: re.Pattern[str], entries: Sequence[Entry]) -> dict[Entry, re.Match[str]]:
    return {entry: match for entry in entries if (match := pattern.fullmatch(names.readable(entry.name)))}


def _canvas(entries: Sequence[Entry]) -> Claims:
    matches = _matching(_CANVAS, entries)
    # Others name things with words and numbers too, as in mp1_2025_10_ada.zip. But Canvas numbers each file anew.
    packed = {(match["label"], names.stem(match["file"])) for entry, match in matches.items() if is_container(entry)}
    strays = [
        entry for entry in entries if entry not in matches and (is_container(entry) or names.is_source(entry.name))
    ]
    if len(dict(packed)) < len(packed) or len(matches) < len(strays):
        return {}
    return {
        entry: [
            Upload(
                match["user"] or f"anon_{match['anonymous']}",
                (Part(match["file"], entry),),
                name=match["name"] or "",
                marked_late=bool(match["late"] or match["anonymous_late"]),
                origin=f"canvas:{match['label']}",
            )
        ]
        for entry, match in matches.items()
    }


def _moodle(entries: Sequence[Entry]) -> Claims:
    return {
        entry: [
            Upload(
                match["participant"],
                (Part(match["file"], entry),),
                name=match["name"],
                origin=f"moodle:{match['label'].replace('_onlinetext', '_file')}",
            )
        ]
        for entry, match in _matching(_MOODLE, entries).items()
    }


def _blackboard(entries: Sequence[Entry]) -> Claims:
    matches = _matching(_BLACKBOARD, entries)
    receipts = {match["start"]: _receipt(entry) for entry, match in matches.items() if not match["file"]}
    title = _shared_title({match["start"] for match in matches.values()})
    claims = {}
    for entry, match in matches.items():
        name, username = receipts.get(match["start"], ("", ""))
        if not (username and match["start"].endswith(f"_{username}")):
            username = match["start"].removeprefix(title) if title else match["start"].rpartition("_")[2]
        with suppress(ValueError):  # no real date, so no name of Blackboard's
            when = datetime.strptime(match["time"], "%Y-%m-%d-%H-%M-%S")
            parts, receipt = ((Part(match["file"], entry),), ()) if match["file"] else ((), (match[0],))
            claims[entry] = [Upload(username, parts, name, when, origin=f"blackboard:{username}", set_aside=receipt)]
    return claims


def _shared_title(starts: set[str]) -> str:
    """Both the assignment's title and a user name may hold "_". The title is what every file starts with."""
    if len(starts) < 2:
        return ""
    first, last = min(starts), max(starts)
    return max(
        (first[: i + 1] for i, c in enumerate(first) if c == "_" and last.startswith(first[: i + 1])), default=""
    )


def _receipt(entry: Entry) -> tuple[str, str]:
    """The name and user name in its first line, which in any language is like "Name: NAME (USERNAME)"."""
    if entry.kind != "file":
        return "", ""
    line = ""
    with suppress(limits.Unreadable), damage_named(), entry.open() as stream:
        line = stream.readline(500).decode(errors="replace")
    match = re.search(r":\s*(.*?)\s*\(([^()]+)\)\s*$", line)
    return (match[1], match[2]) if match else ("", "")


def _gradescope(entries: Sequence[Entry]) -> Claims:
    metadata = next((entry for entry in entries if entry.name == _GRADESCOPE_METADATA and entry.kind == "file"), None)
    if metadata is None:
        return {}
    records = _gradescope_records(metadata)
    claims: Claims = {}
    for entry in entries:
        if entry.name in records or re.fullmatch(r"submission_\d+", entry.name):
            claims[entry] = _submitters(entry.name, (Part("", entry),), records.pop(entry.name, {}))
    # One whose folder is not there is an empty upload, so that the student is not lost.
    claims[metadata] = [upload for name, record in records.items() for upload in _submitters(name, (), record)]
    return claims


def _gradescope_records(metadata: Entry) -> dict[str, Any]:
    try:
        with damage_named(), metadata.open() as stream:
            return read_records(stream)
    except (yaml.YAMLError, limits.Unreadable) as error:
        raise UsageError(f"{_GRADESCOPE_METADATA} cannot be read, so nobody's upload is known: {error}") from error


def _submitters(folder: str, parts: tuple[Part, ...], record: dict[str, Any]) -> list[Upload]:
    whole = Upload(folder, parts, submitted_at=_moment(record.get(":created_at")), origin="gradescope:")
    people = [person for person in record.get(":submitters") or () if isinstance(person, dict)]
    uploads = []
    for person in people:
        sid, email, name = (str(person.get(key) or "").strip() for key in (":sid", ":email", ":name"))
        student = sid or email or name or folder
        aliases = (email,) if email else ()
        uploads.append(replace(whole, student=student, name=name, origin=f"gradescope:{email}", aliases=aliases))
    if len(uploads) > 1:
        note = finding("upload.group", "note", members=[upload.name or upload.student for upload in uploads])
        uploads = [replace(upload, notes=(note,)) for upload in uploads]
    return uploads or [whole]


def _moment(text: object) -> datetime | None:
    """Ruby writes "2025-02-03 23:59:00.123456000 Z", or an offset in place of the Z."""
    try:
        moment = datetime.fromisoformat(re.sub(r" (?=Z$|[+-]\d\d:?\d\d$)", "", str(text)))
    except ValueError:
        return None
    return moment if moment.tzinfo else moment.replace(tzinfo=UTC)
