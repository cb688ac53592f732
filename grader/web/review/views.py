"""Draws the parts of the review page. They are HTML, which review.js puts in place."""

from collections import Counter, defaultdict
from collections.abc import Sequence

from msgspec import Struct

from grader.reports.rendering import render
from grader.reports.source import excerpts, whole_files
from grader.review.agenda import ReviewItem, open_items, student_items
from grader.review.exhibits import exhibits
from grader.review.mending import RegradedCopy
from grader.review.search import search_students
from grader.review.showing import (
    by_wording,
    code_findings,
    is_about_code,
    is_not_found,
    marked_words,
    needs_the_upload,
    own_reasons,
    shared_reason,
    version_diff,
)
from grader.review.state import Case, ClassState

_MOST_FOUND = 12
_MOST_CODE = 300_000  # characters of HTML
_HELPERS = {
    "excerpts": excerpts,
    "code_findings": code_findings,
    "marked_words": marked_words,
    "is_not_found": is_not_found,
    "needs_the_upload": needs_the_upload,
    "version_diff": version_diff,
}


class Position(Struct, frozen=True):
    """Where one browser tab is in the review. The tab keeps this, so the server needs no sessions."""

    wanted: list[tuple[str, str]] = []  # the first of these (student, criterion) pairs that is listed is shown
    student: str = ""  # list all of this student's criteria, and not what is open in the class
    criterion: str = ""  # list only this one
    pulled_out: list[tuple[str, str, int]] = []  # student, criterion, and a number shared by those pulled out together


class QueueEntry(Struct, frozen=True):
    """An item in the list at the side."""

    item: ReviewItem
    case: Case  # its first


def review_view(state: ClassState, position: Position, problem: str) -> str:
    """Returns the progress, the list of items, and the one item that the position asks for."""
    pulled_out = {(student, criterion): number for student, criterion, number in position.pulled_out}
    still_open = open_items(state, None, pulled_out)
    if position.student:
        items = student_items(state, position.student)
    else:
        items = open_items(state, position.criterion, pulled_out) if position.criterion else still_open
    item = _wanted_item(items, position.wanted)
    sections: dict[str, list[QueueEntry]] = defaultdict(list)
    for listed in items:
        section = listed.criteria[0] if listed.is_question and not position.student else ""
        sections[section].append(QueueEntry(listed, state.cases_of(listed.students[0])[listed.criteria[0]]))
    return render(
        "review_view.html",
        position=position,
        problem=problem,
        sections=sections,
        item=item,
        items_left=len(still_open),
        marks_left=sum(len(listed.students) * len(listed.criteria) for listed in still_open),
        marks_decided=sum(case.is_decided for case in _decided_cases(state)),
        failed=[state.result(id) for id in state.record.students if state.result(id).score is None],
        is_pulled_out=item is not None and (item.students[0], item.criteria[0]) in pulled_out,
        **(_item_values(state, item) if item else {}),
        **_HELPERS,
    )


def copy_view(copy: RegradedCopy) -> str:
    """Returns what an edited copy or another version earns, with the form that accepts it."""
    return render("review_copy.html", copy=copy, **_HELPERS)


def search_view(state: ClassState, typed: str) -> str:
    """Returns the students who fit what was typed, with whole words first."""
    found = dict.fromkeys([*search_students(state, typed, whole_words=True), *search_students(state, typed)])
    results = [state.result(student) for student in list(found)[:_MOST_FOUND]]
    return render("review_search.html", results=results, count=len(found))


def history_view(state: ClassState) -> str:
    """Returns who decided what, the latest first. Decisions that were made together share a row."""
    cases = _decided_cases(state)
    rows = defaultdict(list)
    for case in cases:
        if decision := case.criterion.decision:
            rows[decision.at, decision.by, case.criterion.id, decision.score, decision.comment, decision.stale].append(
                case
            )
    reviewers = Counter(case.override.by for case in cases if case.override and case.is_decided)
    return render("review_history.html", rows=[rows[key] for key in sorted(rows, reverse=True)], reviewers=reviewers)


def _wanted_item(items: Sequence[ReviewItem], wanted: Sequence[tuple[str, str]]) -> ReviewItem | None:
    fitting = (item for id, criterion in wanted for item in items if id in item.students and criterion in item.criteria)
    return next(fitting, items[0] if items else None)


def _decided_cases(state: ClassState) -> list[Case]:
    students = [student for student in state.record.students if state.overrides.of(student)]
    return [case for student in students for case in state.cases_of(student).values() if case.override]


def _item_values(state: ClassState, item: ReviewItem) -> dict[str, object]:
    """Returns all that the templates need to show one item."""
    cases = state.cases(item.students, item.criteria)
    criteria = [case.criterion for case in cases if case.student == item.students[0]]
    wordings = {reason: by_wording(alike) for reason, alike in own_reasons(cases).items()}
    id = item.criteria[0]
    decisions = (state.overrides.of(student).get(id) for student in state.record.students)
    answers = [criterion.answer for criterion in criteria if criterion.answer]
    shows_code = len(item.students) == 1 and any(answer.is_manual for answer in answers)
    return {
        "cases": cases,
        "stamps": [(case.student, case.criterion.id, case.stamp, case.criterion.score) for case in cases],
        "criteria": criteria,
        "shared_reason": shared_reason(cases),
        "wordings_by_reason": wordings,
        "wording_count": sum(map(len, wordings.values())),
        "is_about_code": is_about_code(cases),
        "versions": state.student_record(item.students[0]).versions,
        "mends": state.mends(item.students[0]),
        "exhibits": exhibits(state, cases),
        "listings": whole_files(cases[0].result.details, (), _MOST_CODE) if shows_code else [],
        # Words in which no value was read have no suggestion, and one habitual key must not give them zero.
        "has_suggestion": cases[0].is_decided
        or any(criterion.score for criterion in criteria)
        or any(answer.value for answer in answers)
        or (len(answers) == len(criteria) and all(map(is_not_found, answers))),
        "deductions": list(state.overrides.deductions.get(id, {}).values()),
        "uses": Counter(deduction.name for override in decisions if override for deduction in override.deductions),
    }
