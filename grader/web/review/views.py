"""Draws the parts of the review page. They are HTML, which review.js puts in place."""

from collections import Counter, defaultdict

from msgspec import Struct, to_builtins

from grader.reports.rendering import render
from grader.reports.source import excerpts, whole_files
from grader.review.agenda import Agenda, Mark, ReviewItem, student_items
from grader.review.drafts import draft_of, preview_of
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
from grader.review.state import Case, ClassState, stamp_of

_MOST_FOUND = 12
_MOST_CODE = 300_000  # characters of HTML
_HELPERS = {
    "excerpts": excerpts,
    "plain": to_builtins,
    "code_findings": code_findings,
    "marked_words": marked_words,
    "is_not_found": is_not_found,
    "needs_the_upload": needs_the_upload,
    "version_diff": version_diff,
}


class Position(Struct, frozen=True):
    """Where one browser tab is in the review. The tab keeps this, so the server needs no sessions."""

    at: Mark | None = None  # the item with this mark is shown, or once that is decided the next one
    step: int = 0  # or the one that many places from it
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
    agenda = Agenda(state, pulled_out)
    still_open = agenda.items()
    items = student_items(state, position.student) if position.student else agenda.items(position.criterion or None)
    item = agenda.item_from(items, position.at, position.step)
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
    """Returns the students who fit what was typed, the best first."""
    found = search_students(state, typed)
    results = [state.result(student) for student in found[:_MOST_FOUND]]
    return render("review_search.html", results=results, count=len(found))


def history_view(state: ClassState) -> str:
    """Returns who decided what, the latest first. Decisions that were made together share a row."""
    cases = _decided_cases(state)
    rows = defaultdict(list)
    for case in cases:
        if decision := case.criterion.decision:
            facts = (decision.score, decision.penalty, decision.comment, decision.stale)
            rows[decision.at, decision.by, case.criterion.id, facts].append(case)
    reviewers = Counter(case.override.by for case in cases if case.override and case.is_decided)
    adjusted = [
        (state.result(student), name, adjustment)
        for student in state.record.students
        for name, adjustment in state.overrides.adjustments_of(student).items()
    ]
    ordered = [rows[key] for key in sorted(rows, reverse=True)]
    return render("review_history.html", rows=ordered, reviewers=reviewers, adjusted=adjusted)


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
    draft, adjustments = draft_of(cases), state.overrides.adjustments_of(item.students[0])
    shows_code = len(item.students) == 1 and any(answer.is_manual for answer in answers)
    return {
        "cases": cases,
        "draft": draft,
        "preview": preview_of(state, draft),
        "mended_with": state.mended_with(cases[0]),
        "adjustments": adjustments,
        "adjustment_stamps": {name: stamp_of(each) for name, each in adjustments.items()},
        "criteria": criteria,
        "shared_reason": shared_reason(cases),
        "wordings_by_reason": wordings,
        "wording_count": sum(map(len, wordings.values())),
        "is_about_code": is_about_code(cases),
        "versions": state.student_record(item.students[0]).versions,
        "mends": state.mends(item.students[0]),
        "exhibits": exhibits(state, cases),
        "listings": whole_files(cases[0].result.details, (), _MOST_CODE) if shows_code else [],
        "deductions": list(state.overrides.deductions.get(id, {}).values()),
        "uses": Counter(deduction.name for override in decisions if override for deduction in override.deductions),
    }
