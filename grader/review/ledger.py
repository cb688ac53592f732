"""The graded folder as a reviewer sees it. Nothing is remembered between calls, since others may be writing too."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from pathlib import Path

import yaml
from msgspec import Struct

from grader.classroom.folder import Folder, load
from grader.classroom.overrides import Mistake, Override, Overrides, parse, read_overrides, text_of
from grader.classroom.overrides_writer import with_override
from grader.classroom.stored import Course, Judged
from grader.classroom.student import final, published
from grader.classroom.summary import changes, write_summary
from grader.errors import UsageError
from grader.intake import Submission
from grader.reports import Row, summarise
from grader.result import Criterion, Result


class Case(Struct, frozen=True):
    """One criterion of one student, as it stood when it was shown."""

    result: Result
    criterion: Criterion
    override: Override | None

    @property
    def student(self) -> str:
        return self.result.student


class Ledger:
    def __init__(self, root: Path, on_wait: Callable[[], object]) -> None:
        self.folder = Folder(root)
        self._on_wait = on_wait
        if not self.folder.course.is_file():
            raise UsageError(f"{root} is not a folder that `mmgrade grade` wrote: give the one named by --out")
        with self.folder.writing(on_wait):
            self.course = self._course()

    def cases(self, wanted: Iterable[tuple[str, str | None]]) -> Iterator[Case]:
        """For each student and criterion. None stands for all of the student's criteria."""
        overrides = self._overrides()
        for student, only in wanted:
            decisions = overrides.get(student, {})
            result = final(self._judged(student), decisions, self.course.rubric)
            yield from (Case(result, c, decisions.get(id)) for id, c in result.criteria.items() if only in (None, id))

    def submission(self, case: Case) -> Submission:
        submission = load(self.folder.shelf("uploads", case.student), Submission)
        if submission is None or submission.digest != case.result.upload_digest:
            raise UsageError(f"The stored copy of {case.student}'s upload is missing. Grade into a new folder.")
        return submission

    def save(self, decisions: Sequence[tuple[Case, Override]]) -> list[tuple[Case, Override]]:
        """Gives back, unsaved, those that someone else has decided otherwise since they were shown."""
        with self.folder.writing(self._on_wait):
            self.course = self._course()
            overrides, text, clashes = self._overrides(), text_of(self.folder.overrides), []
            for case, override in decisions:
                theirs = overrides.setdefault(case.student, {}).get(case.criterion.id)
                if theirs is not None and theirs != case.override:
                    clashes.append((Case(case.result, case.criterion, theirs), override))
                    continue
                text = with_override(text, case.student, case.criterion.id, override, self._students())
                overrides[case.student][case.criterion.id] = override
            self._check(text, overrides)
            self.folder.write(self.folder.overrides, text.encode(), durably=True)
            self._redraw(overrides)
        return clashes

    def refresh(self) -> tuple[str, ...]:
        """Brings in what was typed into overrides.yaml, and lists the scores that this changed."""
        with self.folder.writing(self._on_wait):
            self.course = self._course()
            return self._redraw(self._overrides())

    def _redraw(self, overrides: Overrides) -> tuple[str, ...]:
        rows = [self._row(student, overrides.get(student, {})) for student in self.course.students]
        changed = tuple(changes(self.course.scores, rows))
        self.course = write_summary(self.folder, self.course, rows)
        return changed

    def _row(self, student: str, decisions: Mapping[str, Override]) -> Row:
        judged = self._judged(student)
        if judged.applied == decisions:
            return summarise(final(judged, decisions, self.course.rubric))
        drawn = published(judged, decisions, self.course.rubric)
        for name, data in drawn.files.items():
            self.folder.write(self.folder.root / name, data)
        return drawn.row

    def _check(self, text: str, intended: Overrides) -> None:
        """The file is the instructor's own, so an edit is kept only if it reads back as exactly what was meant."""
        try:
            read_back = parse(text, self._students(), self.course.rubric.max_scores)
        except (Mistake, yaml.YAMLError):
            read_back = None
        if read_back != intended:
            raise UsageError(
                f"That decision was not saved: it does not fit {self.folder.overrides} as it stands. "
                "Write out any YAML anchors and aliases (& and *) in full, and review again."
            )

    def _course(self) -> Course:
        course = load(self.folder.course, Course)
        if course is None or not course.finished:
            raise UsageError(f"The grading in {self.folder.root} is unfinished. Run `mmgrade grade` again first.")
        return course

    def _students(self) -> set[str]:
        return {*self.course.students, *self.folder.students_on("marks")}

    def _overrides(self) -> Overrides:
        return read_overrides(self.folder.overrides, self._students(), self.course.rubric.max_scores)

    def _judged(self, student: str) -> Judged:
        judged = load(self.folder.shelf("marks", student), Judged)
        if judged is None:
            raise UsageError(f"The stored marks of {student} are damaged. Run `mmgrade grade` again to mend them.")
        return judged
