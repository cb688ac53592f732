"""Reads and changes `overrides.yaml`, and holds it against the history so that no decision is lost unnoticed."""

import time
from collections.abc import Mapping
from functools import lru_cache
from pathlib import Path
from typing import Literal

from grader.classroom.folder import GradedFolder
from grader.classroom.history import How, PastEntry, add_to_history, read_history
from grader.classroom.overrides import EMPTY_FILE, Entry, EntryKey, Override, Overrides
from grader.classroom.overrides_reader import parse_overrides, read_text
from grader.classroom.overrides_writer import edited_text
from grader.classroom.stored import ClassRecord
from grader.errors import UsageError
from grader.wording import sentence

LostChoice = Literal["restore", "drop"]
_MOST_LISTED = 500


class LostDecisions(UsageError):
    """Decisions have left overrides.yaml other than through review, or it cannot be read."""

    def __init__(self, summary: str, lost: Mapping[EntryKey, Entry | None]) -> None:
        self.summary = summary
        self.lines = [_described(key, entry) for key, entry in list(lost.items())[:_MOST_LISTED]]
        self.lines += [f"and {len(lost) - _MOST_LISTED} more"] * (len(lost) > _MOST_LISTED)
        choices = sentence("classroom.lost-choices" if lost else "classroom.restore-damaged")
        super().__init__("\n  ".join([summary, *self.lines]) + f"\n{choices}")


class DecisionFile:
    """A graded folder's overrides.yaml. Every method but `read` needs the folder's write lock."""

    def __init__(self, folder: GradedFolder, record: ClassRecord) -> None:
        self._folder, self._max_scores = folder, record.max_scores
        # The decisions on those who have left the class are kept, in case they return.
        self._students = frozenset((*record.students, *folder.students_in("marks")))

    def read(self) -> Overrides:
        """Returns the decisions. Raises LostDecisions if some have left the file, and UsageError for a mistake."""
        return self._checked(read_history(self._folder))

    def sync(self, choice: LostChoice | None = None) -> Overrides:
        """Returns the decisions, once the history has any that were typed by hand. `choice` settles lost ones."""
        if choice == "restore":
            self._restore()
        elif choice == "drop":
            overrides = self._parse(read_text(self._folder.overrides))
            lost, entries = _lost(read_history(self._folder), overrides), overrides.entries()
            add_to_history(self._folder, {key: entries.get(key) for key in lost}, "dropped")
        history = read_history(self._folder)
        overrides = self._checked(history)
        typed = {key: entry for key, entry in overrides.entries().items() if entry != _latest(history, key)}
        add_to_history(self._folder, typed, "file")
        if not self._folder.overrides.exists():
            self._folder.write(self._folder.overrides, EMPTY_FILE.encode())
        return overrides

    def change(self, changes: Mapping[EntryKey, Entry | None]) -> Overrides:
        """Sets entries, or removes those that are None, and returns the decisions once they are on the disk."""
        return self._write(read_text(self._folder.overrides), changes, "review")

    def _write(self, text: str, changes: Mapping[EntryKey, Entry | None], how: How) -> Overrides:
        old = self._parse(text).entries()
        new = {key: entry for key, entry in {**old, **changes}.items() if entry}
        _refuse_unknown_deductions(new)
        text = edited_text(text, old, new, self._students)
        overrides = self._parse(text)
        self._folder.write(self._folder.overrides, text.encode(), durably=True)
        written = overrides.entries()
        add_to_history(self._folder, {key: written.get(key) for key in changes}, how)
        return overrides

    def _restore(self) -> None:
        """Puts back the lost decisions. A file that cannot be read is set aside, and written anew from the history."""
        path = self._folder.overrides
        try:
            overrides = self._parse(text := read_text(path))
        except UsageError:
            overrides, text = Overrides(), EMPTY_FILE
            copy = self._folder.store / f"unreadable-overrides-{time.strftime('%Y%m%d-%H%M%S')}.yaml"
            self._folder.write(copy, path.read_bytes(), durably=True)
        lost = _lost(read_history(self._folder), overrides)
        self._write(text, {key: entry for key, entry in lost.items() if self._fits(key)}, "restored")

    def _fits(self, key: EntryKey) -> bool:
        """Returns whether the class still has the student and the criterion that an entry is about."""
        if key.section == "deductions":
            return key.owner in self._max_scores
        return key.owner in self._students and (key.section == "adjustments" or key.name in self._max_scores)

    def _checked(self, history: Mapping[EntryKey, list[PastEntry]]) -> Overrides:
        try:
            overrides = self._parse(read_text(self._folder.overrides))
        except UsageError as mistake:
            raise LostDecisions(f"{mistake}\n{sentence('classroom.damaged')}", {}) if history else mistake from None
        if lost := _lost(history, overrides):
            raise LostDecisions(sentence("classroom.lost", path=self._folder.overrides, count=len(lost)), lost)
        return overrides

    def _parse(self, text: str) -> Overrides:
        return _parsed(text, self._folder.overrides, self._students, tuple(self._max_scores.items()))


@lru_cache(maxsize=2)  # parsing is most of the cost of a request, and the text seldom changes between two
def _parsed(text: str, path: Path, students: frozenset[str], max_scores: tuple[tuple[str, float], ...]) -> Overrides:
    return parse_overrides(text, path, dict.fromkeys(sorted(students)), dict(max_scores))


def _latest(history: Mapping[EntryKey, list[PastEntry]], key: EntryKey) -> Entry | None:
    return history[key][-1].entry if key in history else None


def _lost(history: Mapping[EntryKey, list[PastEntry]], overrides: Overrides) -> dict[EntryKey, Entry | None]:
    """Returns the latest of each decision that the file lacks. Any other difference is an edit by hand."""
    entries, lost = overrides.entries(), {}
    for key, (*earlier, latest) in history.items():
        entry = entries.get(key)
        # An editor that had the file open during a review saves the entries as they were.
        is_reverted = latest.how in ("review", "restored") and any(past.entry == entry for past in earlier)
        if entry != latest.entry and (entry is None or is_reverted):
            lost[key] = latest.entry
    # A file that was cut short may end within an entry, as when "q1: 15" becomes "q1: 1".
    last = next((key for key in reversed(entries) if key.section == "students"), None)
    if lost and last and _latest(history, last) not in (None, entries[last]):
        lost[last] = _latest(history, last)
    return lost


def _refuse_unknown_deductions(entries: Mapping[EntryKey, Entry]) -> None:
    students = [
        key.owner
        for key, entry in entries.items()
        if isinstance(entry, Override)
        and any(EntryKey("deductions", key.name, each.name) not in entries for each in entry.deductions)
    ]
    if students:
        raise UsageError(sentence("classroom.deduction-in-use", students=students))


def _described(key: EntryKey, entry: Entry | None) -> str:
    return sentence("classroom.lost-entry", entry=entry, **key._asdict())
