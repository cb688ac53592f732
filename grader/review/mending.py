"""Grades an edited copy of a student's code, or another version in their upload. The upload is never touched."""

import difflib
from collections.abc import Callable, Mapping
from functools import partial

from msgspec import Struct
from msgspec.structs import replace

from grader import grading, sandbox
from grader.classroom.decisions import chosen_version
from grader.classroom.machine import refuse_weak_sandbox
from grader.classroom.saved_rubric import rubric_from_files
from grader.classroom.workers import Task
from grader.errors import UsageError
from grader.intake import Submission, with_version
from grader.records import DeviceKind, Place
from grader.result import Criterion, Result
from grader.review.deciding import change_to, new_override
from grader.review.state import Case, ClassState
from grader.review.store import OverrideChange
from grader.wording import sentence


class RegradedCopy(Struct, frozen=True):
    """Other code for one student, and what it earns. Nothing is saved until a reviewer accepts it."""

    cases: dict[str, Case]  # the student's criteria as they stood
    sources: dict[str, str]
    result: Result
    diff: str = ""  # from the student's own code
    version: str = ""  # the rival copy that it is, or that it was edited from
    is_private: bool = False  # the diff is the grader's cure for a wrong result, which students are not given

    def changed_criteria(self) -> list[Criterion]:
        """Returns what accepting it decides: the code's criteria, and each undecided answer whose mark an edit changes.

        A version needs no decision on the answers, since its own result takes the place of the upload's.
        """

        def is_changed(new: Criterion, old: Case) -> bool:
            return not old.is_decided and (new.score, new.status) != (old.criterion.score, old.criterion.status)

        criteria = self.result.criteria
        return [
            new for id, new in criteria.items() if not new.answer or (self.diff and is_changed(new, self.cases[id]))
        ]

    def open_criteria(self) -> list[Criterion]:
        """Returns those of the changed criteria that even this code leaves to a person."""
        return [criterion for criterion in self.changed_criteria() if criterion.status == "review"]


def suggested_sources(state: ClassState, student: str, index: int) -> dict[str, str]:
    """Returns the files as one of the grader's suggested edits changes them."""
    mends = state.student_record(student).mends
    if not 0 <= index < len(mends):
        raise UsageError("This upload has no such suggested edit.")
    return mends[index].sources


def current_submission(state: ClassState, student: str) -> Submission:
    """Returns the student's upload, with the version of the code that is graded now."""
    submission = state.submission(student)
    version = chosen_version(state.student_record(student), state.overrides.of(student))
    return with_version(submission, version) if version else submission


def first_fault(result: Result, sources: Mapping[str, str]) -> Place | None:
    """Returns the line at which to open an editor."""
    placed = [found for found in result.findings if found.file in sources and found.severity != "note"]
    placed.sort(key=lambda found: (found.code != "compile-error", found.severity != "error"))
    return Place(placed[0].file or "", placed[0].line or 1) if placed else None


def grade_edit(
    state: ClassState,
    student: str,
    edited: Mapping[str, str],
    allow_weak_sandbox: bool,
    run: Callable[[Task[Result]], Result] = lambda task: task(),
) -> RegradedCopy:
    """Grades the student's code with some files replaced. `run` may move the grading to another process."""
    refuse_weak_sandbox(sandbox.missing_layers(), allow_weak_sandbox)
    record, submission = state.student_record(student), current_submission(state, student)
    sources = {name: edited.get(name, text) for name, text in submission.sources.items()}
    diff = unified_diff(submission.sources, sources)
    if not diff:
        raise UsageError("Nothing was changed.")
    result = run(partial(_grade, replace(submission, sources=sources), state.record.rubric_files, state.record.device))
    is_private = any(_added(mend.diff) <= _added(diff) for mend in record.mends if not mend.mends_build)
    version = chosen_version(record, state.overrides.of(student))
    return RegradedCopy(state.cases_of(student), sources, result, diff, version, is_private)


def choose_version(state: ClassState, student: str, path: str) -> RegradedCopy:
    """Returns one of the rival copies in a student's upload, which `grade` has already graded."""
    versions = state.student_record(student).versions
    if path not in versions:
        raise UsageError(f"This upload has no version {path}.")
    return RegradedCopy(state.cases_of(student), versions[path].details.sources, versions[path], version=path)


def accept(
    copy: RegradedCopy, penalty: float, comment: str, scores: Mapping[str, float], reviewer: str
) -> list[OverrideChange]:
    """Returns the changes that give the student what the copy earns. `scores` settles what it still leaves open."""
    remarks = [
        sentence("classroom.version", path=copy.version) if copy.version else "",
        sentence("classroom.private-mend") if copy.is_private else "",
        comment,
    ]
    changes: list[OverrideChange] = []
    for criterion in copy.changed_criteria():
        case = copy.cases[criterion.id]
        override = replace(
            new_override(case, reviewer),
            score=scores.get(criterion.id, criterion.score),
            out_of=criterion.max_score,
            comment=" ".join(filter(None, remarks)),
            version="" if criterion.answer else copy.version,
        )
        if not changes:  # the diff and the penalty are recorded once
            override = replace(override, penalty=penalty, **{"note" if copy.is_private else "fix": copy.diff})
        changes.append(change_to(case, override))
    return changes


def unified_diff(before: Mapping[str, str], after: Mapping[str, str]) -> str:
    """Returns the differences between two sets of files, with one line of context."""
    return "\n".join(
        line
        for name in dict.fromkeys([*before, *after])
        for line in difflib.unified_diff(
            before.get(name, "").splitlines(), after.get(name, "").splitlines(), name, name, n=1, lineterm=""
        )
    )


def _added(diff: str) -> set[str]:
    """Returns the lines that a diff adds, without their spaces."""
    return {"".join(line.split()) for line in diff.split("\n") if line.startswith("+") and not line.startswith("+++")}


def _grade(submission: Submission, rubric_files: Mapping[str, str], class_device: DeviceKind) -> Result:
    rubric = rubric_from_files(rubric_files)
    # A reviewer's laptop may lack the GPU that graded the class, and the device does not change a grade.
    device = grading.choose_device("auto" if class_device == "gpu" else "cpu")
    try:
        return grading.judge(grading.examine(submission, rubric, device), rubric)
    except Exception as error:
        raise UsageError(f"The grader itself failed on the edited copy ({type(error).__name__}: {error}).") from error
