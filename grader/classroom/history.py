"""Every change to a decision, as lines of JSON in `.mmgrade/history.jsonl`. The file only ever grows."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from datetime import datetime
from typing import Any, Literal

import msgspec
from msgspec import Struct

from grader.classroom.folder import GradedFolder, read_if_intact
from grader.classroom.overrides import ENTRY_KINDS, Entry, EntryKey, Overrides
from grader.classroom.stored import StudentRecord

How = Literal["review", "file", "restored", "dropped"]  # "file" is an entry that was found in overrides.yaml


class _Line(Struct, frozen=True):
    at: str
    how: How
    key: EntryKey
    entry: dict[str, Any] | None  # None takes the decision away


class PastEntry(Struct, frozen=True):
    """What one key of overrides.yaml held for a time."""

    how: How
    entry: Entry | None


def read_history(folder: GradedFolder) -> dict[EntryKey, list[PastEntry]]:
    """Returns all that each key has held, the latest last."""
    history: dict[EntryKey, list[PastEntry]] = {}
    for key, past in _lines(folder) if folder.history.exists() else _shown_in_reports(folder):
        history.setdefault(key, []).append(past)
    return history


def add_to_history(folder: GradedFolder, changes: Mapping[EntryKey, Entry | None], how: How) -> None:
    """Records changes, and returns once they are on the disk. The caller holds the write lock."""
    pairs = [] if folder.history.exists() else list(_shown_in_reports(folder))
    pairs += [(key, PastEntry(how, entry)) for key, entry in changes.items()]
    if pairs or not folder.history.exists():
        now = datetime.now().astimezone().isoformat(" ", "seconds")
        lines = [_Line(now, past.how, key, msgspec.to_builtins(past.entry)) for key, past in pairs]
        folder.append_lines(folder.history, msgspec.json.Encoder().encode_lines(lines))


def _lines(folder: GradedFolder) -> Iterator[tuple[EntryKey, PastEntry]]:
    for text in folder.history.read_bytes().split(b"\n"):
        with suppress(msgspec.DecodeError, UnicodeDecodeError):  # a crash or a full disk may have cut a line short
            line = msgspec.json.decode(text, type=_Line)
            entry = None if line.entry is None else msgspec.convert(line.entry, ENTRY_KINDS[line.key.section])
            yield line.key, PastEntry(line.how, entry)


def _shown_in_reports(folder: GradedFolder) -> Iterator[tuple[EntryKey, PastEntry]]:
    """Yields the decisions that the reports were last drawn with. They start the history of a folder that has none."""
    shown = Overrides()
    for student in folder.students_in("marks"):
        if record := read_if_intact(folder.stored("marks", student), StudentRecord):
            shown.students[student], shown.adjustments[student] = record.applied, record.applied_adjustments
            for id, override in record.applied.items():
                shown.deductions.setdefault(id, {}).update({each.name: each for each in override.deductions})
    return ((key, PastEntry("file", entry)) for key, entry in shown.entries().items())
