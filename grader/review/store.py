"""Reads a graded folder and saves decisions to it. Any number of threads and processes may do so at once."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from copy import copy
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from grader.classroom.decision_file import DecisionFile, LostChoice, LostDecisions
from grader.classroom.decisions import first_seen
from grader.classroom.folder import GradedFolder, read_record
from grader.classroom.outputs import score_changes, student_files, write_class_files
from grader.classroom.overrides import Deduction, Entry, EntryKey, Override, Overrides
from grader.classroom.stored import ClassRecord
from grader.errors import UsageError
from grader.reports import summarise
from grader.review.state import ClassState, Memory
from grader.wording import sentence


class EntryChange(Struct, frozen=True):
    """A decision, a deduction or an adjustment to save."""

    key: EntryKey
    stamp: str  # of the entry as the reviewer saw it
    entry: Entry | None  # None takes it away


class SaveOutcome(Struct, frozen=True):
    """What became of some changes. A student's changes are saved together or not at all."""

    state: ClassState  # as it is now
    undo: list[EntryChange]  # one for each that was saved; saving these takes it back
    clashes: list[str]  # what someone else, or a regrade, changed after the reviewer saw it
    retry: list[EntryChange]  # those that were not saved; saving them replaces what is there now


class ChangedDeduction(UsageError):
    """A deduction is no longer what the reviewer saw."""


class _UnfinishedGrading(UsageError):
    """`grade` is still writing, or was stopped."""


class _Synced(Struct, frozen=True):
    """The class and its decisions, and what the files held when those were found to agree with the history."""

    files: list[bytes | None]
    record: ClassRecord
    overrides: Overrides


class ReviewStore:
    """A graded folder. Each call looks at the files afresh, since others may be writing too."""

    def __init__(self, root: Path, on_wait: Callable[[], object] = lambda: None) -> None:
        """`on_wait` is called whenever this must wait for another writer."""
        self.folder = GradedFolder(root)
        self._on_wait = on_wait
        self._memory: Memory = {}
        self._synced: _Synced | None = None
        if not self.folder.class_file.is_file():
            raise UsageError(f"{root} is not a folder that `mmgrade grade` wrote: give the one named by --out")

    def waiting_silently(self) -> "ReviewStore":
        """Returns a store that never calls `on_wait`, and shares the students' records that this one has read."""
        silent = copy(self)
        silent._on_wait = lambda: None
        return silent

    def read(self) -> ClassState:
        """Returns the class as it is now. If `grade` is at work on it, this waits."""
        if (synced := self._synced) and synced.files == self._files():
            return ClassState(self.folder, synced.record, synced.overrides, self._memory)
        try:
            record = self._record()
            return ClassState(self.folder, record, DecisionFile(self.folder, record).read(), self._memory)
        except (_UnfinishedGrading, LostDecisions):  # either may be only another writer, half way through
            with self._locked() as state:
                return state

    def save(self, changes: Sequence[EntryChange], ticked: Sequence[tuple[str, Deduction]] = ()) -> SaveOutcome:
        """Writes changes to overrides.yaml, and returns once they are on the disk. `refresh` then draws them.

        `ticked` has the deductions that the reviewer saw, each with its criterion.
        """
        with self._locked() as before:
            check_deductions(before, ticked)
            entries, wanted = before.overrides.entries(), {change.key: change.entry for change in changes}
            clashing = [change.key for change in changes if before.stamp(change.key) != change.stamp]
            blocked = {key.owner for key in clashing}
            retry = [replace(each, stamp=before.stamp(each.key)) for each in changes if each.key.owner in blocked]
            accepted = {key: new for key, new in wanted.items() if key.owner not in blocked and new != entries.get(key)}
            after = before
            if accepted:
                overrides = DecisionFile(self.folder, before.record).change(accepted)
                after = ClassState(self.folder, before.record, overrides, self._memory)
            undo = [EntryChange(key, after.stamp(key), _restorable(before, key, entries.get(key))) for key in accepted]
        return SaveOutcome(after, undo, [_clash(before, key, entries.get(key)) for key in clashing], retry)

    def refresh(self, lost: LostChoice | None = None) -> tuple[str, ...]:
        """Brings the reports, grades.csv and the class page up to date, and returns the scores that this changed."""
        with self._locked(lost) as state:
            return self._redraw_class(state)

    def refresh_student(self, student: str) -> None:
        """Brings one student's report and result.json up to date."""
        with self._locked() as state:
            self._redraw(state, student)

    @contextmanager
    def held_current(self, lost: LostChoice | None = None) -> Iterator[tuple[ClassState, tuple[str, ...]]]:
        """Refreshes the outputs, and holds them so. Yields the class, and the scores that the refresh changed."""
        with self._locked(lost) as state:
            if self.folder.unfinished_regrades:
                raise UsageError(sentence("export.unfinished", folder=self.folder.root))
            yield state, self._redraw_class(state)

    @contextmanager
    def _locked(self, lost: LostChoice | None = None) -> Iterator[ClassState]:
        with self.folder.write_lock(self._on_wait):
            files, synced = self._files(), self._synced
            if lost or synced is None or synced.files != files:
                record = self._record()
                synced = _Synced(files, record, DecisionFile(self.folder, record).sync(lost))
                self._synced = synced if files == self._files() else None  # an editor takes no lock
            yield ClassState(self.folder, synced.record, synced.overrides, self._memory)

    def _files(self) -> list[bytes | None]:
        """Returns what the class and its decisions are read from. Comparing that is far quicker than checking it."""
        paths = (self.folder.class_file, self.folder.overrides, self.folder.history)
        return [path.read_bytes() if path.is_file() else None for path in paths]

    def _record(self) -> ClassRecord:
        record = read_record(self.folder.class_file, ClassRecord)
        if not record.finished:
            raise _UnfinishedGrading(
                f"The grading in {self.folder.root} is unfinished. Run `mmgrade grade` again first."
            )
        return record

    def _redraw_class(self, state: ClassState) -> tuple[str, ...]:
        for student in state.record.students:
            self._redraw(state, student)
        rows = [summarise(state.result(student)) for student in state.record.students]
        write_class_files(self.folder, state.record, rows)
        return tuple(score_changes(state.record.scores, rows))

    def _redraw(self, state: ClassState, student: str) -> None:
        if state.is_out_of_date(student) or not (self.folder.root / student / "report.html").exists():
            self.folder.write_all(student_files(state.student_record(student), state.overrides, state.result(student)))


def check_deductions(state: ClassState, ticked: Sequence[tuple[str, Deduction]]) -> None:
    """Raises ChangedDeduction unless each deduction, given with its criterion, is as the reviewer saw it."""
    if any(state.overrides.deductions.get(id, {}).get(seen.name) != seen for id, seen in ticked):
        raise ChangedDeduction(sentence("classroom.deduction-changed"))


def _restorable(state: ClassState, key: EntryKey, entry: Entry | None) -> Entry | None:
    """Returns the entry, to put back later. A decision that was typed for an earlier upload must stay tied to that."""
    if not isinstance(entry, Override) or entry.upload or state.case(key.owner, key.name).is_decided:
        return entry
    seen = first_seen({key.name: entry}, state.student_record(key.owner).first_seen, "")
    return replace(entry, upload=seen[key.name].upload)


def _clash(state: ClassState, key: EntryKey, entry: Entry | None) -> str:
    if key.section != "students":
        return sentence("classroom.clash-on-entry", entry=entry, **key._asdict())
    case = state.case(key.owner, key.name)
    who, decision = case.result.student_name or case.student, case.criterion.decision if case.is_decided else None
    return sentence("classroom.clash", who=who, id=key.name, decision=decision)
