"""Reads the file names in downloads from Canvas, Moodle, Blackboard and Gradescope."""

import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from datetime import UTC, datetime
from os.path import commonprefix
from typing import Any

import yaml
from msgspec.structs import replace

from grader.errors import UsageError
from grader.intake import limits, names
from grader.intake.download.canvas import canvas_uploads
from grader.intake.download.gradescope_metadata import read_records
from grader.intake.unpacking.archives import explaining_damage
from grader.intake.unpacking.entries import DownloadEntry
from grader.intake.upload import Upload, UploadItem
from grader.wording import finding

# For group work the name and number are the group's. Students who are in no group share a folder with no number.
_MOODLE = re.compile(
    r"(?P<label>(?P<name>.*?)(?:_(?P<number>\d+))?_assignsubmission_(?:file|onlinetext)_?)(?P<file>.*)", re.S
)
_BLACKBOARD = re.compile(r"(?P<start>.+?)_attempt_(?P<time>\d{4}(?:-\d\d){5})(?:_(?P<file>.+)|\.txt)", re.S)
_GRADESCOPE_METADATA = "submission_metadata.yml"

UploadsByEntry = dict[
    DownloadEntry, list[Upload]
]  # what each entry adds to the class; several entries may be one student's


def recognise(entries: Sequence[DownloadEntry]) -> tuple[str, UploadsByEntry]:
    """Returns the course system that named these entries ("" if none did), and the uploads in each entry."""
    readers: dict[str, Callable[[Sequence[DownloadEntry]], UploadsByEntry]] = {
        "gradescope": _gradescope,
        "moodle": _moodle,
        "blackboard": _blackboard,
        "canvas": canvas_uploads,
    }
    for system, reader in readers.items():
        if claims := reader(entries):
            return system, claims
    return "", {}


def is_download(entries: Sequence[DownloadEntry]) -> bool:
    """Returns whether a course system named these entries. Unlike `recognise`, it opens no file."""
    return bool(
        any(entry.name == _GRADESCOPE_METADATA for entry in entries)
        or _matching(_MOODLE, entries)
        or _matching(_BLACKBOARD, entries)
        or canvas_uploads(entries)
    )


def _matching(pattern: re.Pattern[str], entries: Sequence[DownloadEntry]) -> dict[DownloadEntry, re.Match[str]]:
    return {entry: match for entry in entries if (match := pattern.fullmatch(names.readable(entry.name)))}


def _moodle(entries: Sequence[DownloadEntry]) -> UploadsByEntry:
    return {
        entry: [
            Upload(
                match["number"] or match["name"],
                (UploadItem(match["file"], entry),),
                name=match["name"],
                origin=f"moodle:{match['label'].replace('_onlinetext', '_file')}",
            )
        ]
        for entry, match in _matching(_MOODLE, entries).items()
    }


def _blackboard(entries: Sequence[DownloadEntry]) -> UploadsByEntry:
    matches = _matching(_BLACKBOARD, entries)
    receipts = {match["start"]: _read_receipt(entry) for entry, match in matches.items() if not match["file"]}
    title = _shared_title({match["start"] for match in matches.values()})
    claims = {}
    for entry, match in matches.items():
        name, username = receipts.get(match["start"], ("", ""))
        if not (username and match["start"].endswith(f"_{username}")):
            username = match["start"].removeprefix(title) if title else match["start"].rpartition("_")[2]
        with suppress(ValueError):  # no real date, so no name of Blackboard's
            when = datetime.strptime(match["time"], "%Y-%m-%d-%H-%M-%S")
            parts, receipt = ((UploadItem(match["file"], entry),), ()) if match["file"] else ((), (match[0],))
            claims[entry] = [Upload(username, parts, name, when, origin=f"blackboard:{username}", set_aside=receipt)]
    return claims


def _shared_title(starts: set[str]) -> str:
    """Returns the assignment's title, which every file starts with. Both it and a user name may hold "_"."""
    if len(starts) < 2:
        return ""
    shared = commonprefix([start.split("_")[:-1] for start in starts])  # noqa: RUF071
    return "".join(f"{word}_" for word in shared)


def _read_receipt(entry: DownloadEntry) -> tuple[str, str]:
    """Returns the name and user name from a first line that, in any language, is like "Name: NAME (USERNAME)"."""
    if entry.kind != "file":
        return "", ""
    line = ""
    with suppress(limits.UnreadableFileError), explaining_damage(), entry.open() as stream:
        line = stream.readline(500).decode(errors="replace")
    match = re.search(r":\s*(.*?)\s*\(([^()]+)\)\s*$", line)
    return (match[1], match[2]) if match else ("", "")


def _gradescope(entries: Sequence[DownloadEntry]) -> UploadsByEntry:
    metadata = next((entry for entry in entries if entry.name == _GRADESCOPE_METADATA and entry.kind == "file"), None)
    if metadata is None:
        return {}
    records = _gradescope_records(metadata)
    claims: UploadsByEntry = {}
    for entry in entries:
        if entry.name in records or re.fullmatch(r"submission_\d+", entry.name):
            claims[entry] = _submitters(entry.name, (UploadItem("", entry),), records.pop(entry.name, {}))
    # One whose folder is not there is an empty upload, so that the student is not lost.
    claims[metadata] = [upload for name, record in records.items() for upload in _submitters(name, (), record)]
    return claims


def _gradescope_records(metadata: DownloadEntry) -> dict[str, Any]:
    try:
        with explaining_damage(), metadata.open() as stream:
            return read_records(stream)
    except (yaml.YAMLError, limits.UnreadableFileError) as error:
        raise UsageError(f"{_GRADESCOPE_METADATA} cannot be read, so nobody's upload is known: {error}") from error


def _submitters(folder: str, parts: tuple[UploadItem, ...], record: dict[str, Any]) -> list[Upload]:
    """Returns an upload for each member of a Gradescope submission."""
    whole = Upload(folder, parts, submitted_at=_parse_time(record.get(":created_at")), origin="gradescope:")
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


def _parse_time(text: object) -> datetime | None:
    """Parses a time as Ruby writes it: "2025-02-03 23:59:00.123456000 Z", or with an offset in place of the Z."""
    try:
        moment = datetime.fromisoformat(re.sub(r" (?=Z$|[+-]\d\d:?\d\d$)", "", str(text)))
    except ValueError:
        return None
    return moment if moment.tzinfo else moment.replace(tzinfo=UTC)
