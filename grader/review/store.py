"""Reads a graded folder and saves decisions to it. Any number of threads and processes may do so at once."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from grader.classroom.decisions import first_seen
from grader.classroom.folder import GradedFolder, read_record
from grader.classroom.outputs import score_changes, student_files, write_class_files
from grader.classroom.overrides import Deduction, Override, Overrides
from grader.classroom.overrides_reader import parse_overrides, read_text
from grader.classroom.overrides_writer import edited_text
from grader.classroom.stored import ClassRecord
from grader.errors import UsageError
from grader.reports import summarise
from grader.review.state import Case, ClassState


class OverrideChange(Struct, frozen=True):
    """A decision to save."""

    student: str
    criterion: str
    stamp: str  # of the case as the reviewer saw it
    override: Override | None  # None takes the decision back


class Clash(Struct, frozen=True):
    """A case that someone else, or a regrade, changed after the reviewer saw it."""

    case: Case  # as it is now

    def __str__(self) -> str:
        case, decision = self.case, self.case.criterion.decision
        who = case.result.student_name or case.student
        if decision is None or decision.stale:
            return f"{case.criterion.id} of {who} has been regraded or reopened since it was shown."
        given = f"{decision.by or 'Someone'} has just given {who} {decision.score:g} for {case.criterion.id}."
        return f"{given} {decision.comment}".strip()


class SaveOutcome(Struct, frozen=True):
    """What became of some changes. A student's changes are saved together or not at all."""

    saved: list[Case]  # as they are now
    undo: list[OverrideChange]  # saving these takes it back
    clashes: list[Clash]
    retry: list[OverrideChange]  # those that were not saved; saving them replaces what is there now


class _UnfinishedGrading(UsageError):
    """`grade` is still writing, or was stopped."""


class ReviewStore:
    """A graded folder. Everything is read afresh for each call, since others may be writing too."""

    def __init__(self, root: Path, on_wait: Callable[[], object] = lambda: None) -> None:
        """`on_wait` is called whenever this must wait for another writer."""
        self.folder = GradedFolder(root)
        self._on_wait = on_wait
        # Parsing is most of the cost of a call, so the last parse is kept for as long as the text is the same.
        self._parsed: tuple[object, Overrides] = (None, Overrides())
        if not self.folder.class_file.is_file():
            raise UsageError(f"{root} is not a folder that `mmgrade grade` wrote: give the one named by --out")

    def read(self) -> ClassState:
        """Returns the class as it is now. If `grade` is at work on it, this waits."""
        try:
            return self._read()
        except _UnfinishedGrading:
            with self.folder.write_lock(self._on_wait):
                return self._read()

    def save(self, changes: Sequence[OverrideChange]) -> SaveOutcome:
        """Writes decisions to overrides.yaml, and returns once they are on the disk. `refresh` then draws them."""
        with self.folder.write_lock(self._on_wait):
            before = self._read()
            pairs = [(change, before.case(change.student, change.criterion)) for change in changes]
            clashes = [Clash(case) for change, case in pairs if case.stamp != change.stamp]
            blocked = {clash.case.student for clash in clashes}
            retry = [replace(change, stamp=case.stamp) for change, case in pairs if change.student in blocked]
            accepted = [(change, case) for change, case in pairs if change.student not in blocked]

            def with_changes(overrides: Overrides) -> Overrides:
                for change, _ in accepted:
                    overrides = overrides.with_override(change.student, change.criterion, change.override)
                return overrides

            after = self._edit(before, with_changes) if accepted else before
            saved = [after.case(change.student, change.criterion) for change, _ in accepted]
        undo = [
            replace(change, stamp=new.stamp, override=_restorable(before, old))
            for (change, old), new in zip(accepted, saved, strict=True)
        ]
        return SaveOutcome(saved, undo, clashes, retry)

    def save_deduction(self, criterion: str, points: float, comment: str, replaces: Deduction | None = None) -> str:
        """Adds a deduction, or changes `replaces` for everyone who has it. Returns its name."""
        with self.folder.write_lock(self._on_wait):
            state = self._read()
            existing = state.overrides.deductions.get(criterion, {})
            if replaces and existing.get(replaces.name) != replaces:
                raise UsageError("Someone else has just changed this deduction, so yours was not saved.")
            name = replaces.name if replaces else _unused_name(existing)
            deduction = Deduction(name, points, state.record.max_scores[criterion], comment)
            self._edit(state, lambda overrides: overrides.with_deduction(criterion, deduction))
        return name

    def refresh(self) -> tuple[str, ...]:
        """Brings the reports, grades.csv and the class page up to date, and returns the scores that this changed."""
        with self.folder.write_lock(self._on_wait):
            state = self._read()
            for student in state.record.students:
                self._redraw(state, student)
            rows = [summarise(state.result(student)) for student in state.record.students]
            write_class_files(self.folder, state.record, rows)
        return tuple(score_changes(state.record.scores, rows))

    def refresh_student(self, student: str) -> None:
        """Brings one student's report and result.json up to date."""
        with self.folder.write_lock(self._on_wait):
            self._redraw(self._read(), student)

    def _read(self) -> ClassState:
        record = read_record(self.folder.class_file, ClassRecord)
        if not record.finished:
            raise _UnfinishedGrading(
                f"The grading in {self.folder.root} is unfinished. Run `mmgrade grade` again first."
            )
        return ClassState(self.folder, record, self._parse(read_text(self.folder.overrides), record))

    def _redraw(self, state: ClassState, student: str) -> None:
        if state.is_out_of_date(student):
            record, overrides = state.student_record(student), state.overrides.of(student)
            self.folder.write_all(student_files(record, overrides, state.result(student)))

    def _edit(self, state: ClassState, edit: Callable[[Overrides], Overrides]) -> ClassState:
        """Edits overrides.yaml, and returns the class as it is then. The caller holds the write lock."""
        text = read_text(self.folder.overrides)
        old = self._parse(text, state.record)
        text = edited_text(text, old, edit(old), self._known_students(state.record))
        overrides = self._parse(text, state.record)
        self.folder.write(self.folder.overrides, text.encode(), durably=True)
        return ClassState(self.folder, state.record, overrides)

    def _parse(self, text: str, record: ClassRecord) -> Overrides:
        inputs = (text, record.students, record.max_scores)
        last_inputs, overrides = self._parsed
        if inputs != last_inputs:
            overrides = parse_overrides(text, self.folder.overrides, self._known_students(record), record.max_scores)
            self._parsed = (inputs, overrides)
        return overrides

    def _known_students(self, record: ClassRecord) -> set[str]:
        """Returns the class, and those who have left it: their decisions are kept in case they return."""
        return {*record.students, *self.folder.students_in("marks")}


def _restorable(state: ClassState, case: Case) -> Override | None:
    """Returns the case's decision, to put back later. One typed for an earlier upload must stay tied to that."""
    if case.override is None or case.override.upload or case.is_decided:
        return case.override
    id, record = case.criterion.id, state.student_record(case.student)
    return replace(case.override, upload=first_seen({id: case.override}, record.first_seen, "")[id].upload)


def _unused_name(deductions: Mapping[str, Deduction]) -> str:
    return next(name for number in range(1, len(deductions) + 2) if (name := f"d{number}") not in deductions)
