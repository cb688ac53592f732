"""The graded class at one moment, as a reviewer sees it."""

import hashlib
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

import msgspec
from msgspec import Struct

from grader.classroom.decisions import chosen_version, decided_result, final_result
from grader.classroom.folder import GradedFolder, UnreadableRecord, read_record
from grader.classroom.overrides import EntryKey, Override, Overrides, mended_with
from grader.classroom.stored import ClassRecord, StudentRecord, SuggestedMend
from grader.errors import UsageError
from grader.intake import Submission
from grader.result import Criterion, Result


class Case(Struct, frozen=True):
    """One criterion of one student, with any decision on it."""

    result: Result
    criterion: Criterion
    override: Override | None

    @property
    def student(self) -> str:
        """Returns the student's id."""
        return self.result.student

    @property
    def mark(self) -> tuple[str, str]:
        """Returns the student's id and the criterion's."""
        return self.student, self.criterion.id

    @property
    def is_open(self) -> bool:
        """Returns whether it still awaits a person."""
        return self.criterion.status == "review"

    @property
    def is_decided(self) -> bool:
        """Returns whether a person has decided it, for the upload that the student has now."""
        return self.criterion.decision is not None and not self.criterion.decision.stale

    @property
    def stamp(self) -> str:
        """Returns a digest that changes when someone else decides this case, or a regrade changes it."""
        criterion, override = self.criterion, self.override and self.override.as_written()
        automatic_score = criterion.decision.automatic_score if criterion.decision else criterion.score
        facts = (override, self.result.upload_digest, float(automatic_score), float(criterion.max_score))
        return stamp_of(facts)


class _Student(Struct, frozen=True):
    inputs: object  # all that the rest was worked out from
    record: StudentRecord
    result: Result


Memory = dict[str, _Student]


class ClassState:
    """The class and its decisions. A student's record is read when it is first needed."""

    def __init__(self, folder: GradedFolder, record: ClassRecord, overrides: Overrides, memory: Memory) -> None:
        """`memory` outlasts this state, so that the next one works out only the students who have changed."""
        self.folder, self.record, self.overrides, self._memory = folder, record, overrides, memory
        self._enrolled = frozenset(record.students)
        self._students: dict[str, _Student] = {}

    def student_record(self, student: str) -> StudentRecord:
        """Returns what `grade` stored about a student."""
        return self._student(student).record

    def result(self, student: str) -> Result:
        """Returns the result as the student would get it now."""
        return self._student(student).result

    def _student(self, student: str) -> _Student:
        if student not in self._students:
            if student not in self._enrolled:
                raise UsageError(f'There is no student "{student}" in this class.')
            path, policy = self.folder.stored("marks", student), (self.record.max_scores, self.record.late)
            inputs = (_version_of(path), self.overrides.only(student), policy)
            known = self._memory.get(student)
            if known is None or known.inputs != inputs:
                record = read_record(path, StudentRecord)
                known = self._memory[student] = _Student(inputs, record, final_result(record, self.overrides, *policy))
            self._students[student] = known
        return self._students[student]

    def is_out_of_date(self, student: str) -> bool:
        """Returns whether the student's report does not show the decisions as they are now."""
        record, now = self.student_record(student), (self.overrides.of(student), self.overrides.adjustments_of(student))
        return (record.applied, record.applied_adjustments) != now

    def stamp(self, key: EntryKey) -> str:
        """Returns a digest that changes whenever the entry does."""
        if key.section == "students":
            return self.case(key.owner, key.name).stamp
        return stamp_of(getattr(self.overrides, key.section).get(key.owner, {}).get(key.name))

    def mended_with(self, case: Case) -> list[Case]:
        """Returns all the cases that one edit or choice of version decided, if this is one of them."""
        return self.cases([case.student], mended_with(self.overrides.of(case.student), case.criterion.id))

    def cases_of(self, student: str) -> dict[str, Case]:
        """Returns each of a student's criteria, by id. After a grader error, they are all open."""
        result, overrides = self.result(student), self.overrides.of(student)
        if result.status == "grader_error":
            result = decided_result(self.student_record(student), overrides, self.record.max_scores)
        return {id: Case(result, criterion, overrides.get(id)) for id, criterion in result.criteria.items()}

    def case(self, student: str, criterion: str) -> Case:
        """Returns one criterion of one student."""
        case = self.cases_of(student).get(criterion)
        if case is None:
            raise UsageError(f'The rubric has no criterion "{criterion}" now, so nothing was saved.')
        return case

    def cases(self, students: Iterable[str], criteria: Iterable[str]) -> list[Case]:
        """Returns those criteria of those students, a student at a time."""
        wanted = set(criteria)
        return [case for student in students for id, case in self.cases_of(student).items() if id in wanted]

    def mends(self, student: str) -> list[SuggestedMend]:
        """Returns the grader's suggested edits to the version of the student's code that is graded now."""
        record = self.student_record(student)
        version = chosen_version(record, self.overrides.of(student))
        return [mend for mend in record.mends if mend.version == version]

    def submission(self, student: str) -> Submission:
        """Returns the stored copy of a student's upload."""
        submission = read_record(self.folder.stored("uploads", student), Submission)
        if submission.digest != self.result(student).upload_digest:
            raise UnreadableRecord(f"The stored copy of {student}'s upload is out of date. Run `mmgrade grade` again.")
        return submission


def _version_of(path: Path) -> object:
    with suppress(FileNotFoundError):
        status = path.stat()
        return status.st_ino, status.st_mtime_ns, status.st_size
    return None


def stamp_of(facts: object) -> str:
    """Returns a short digest."""
    return hashlib.sha256(msgspec.json.encode(facts)).hexdigest()[:16]
