"""The routes that review.js calls. Each takes JSON, and answers with JSON or with a part of the page."""

import secrets
from collections.abc import Sequence
from typing import Annotated, Any, TypeVar

import msgspec
from fastapi import APIRouter, Body
from fastapi.responses import HTMLResponse
from msgspec import Struct
from msgspec.structs import replace

from grader.classroom.overrides import Deduction
from grader.errors import UsageError
from grader.result import Criterion
from grader.review import deciding, mending
from grader.review.mending import RegradedCopy
from grader.review.scores import read_points_off, read_scores
from grader.review.state import Case, ClassState
from grader.review.store import OverrideChange, ReviewStore
from grader.web.review import views
from grader.web.review.background import GradingWorker, OutputRefresher
from grader.wording import sentence

Json = dict[str, Any]
JsonBody = Annotated[Json, Body()]
Kept = TypeVar("Kept")


class DecideRequest(Struct, frozen=True):
    """A decision on the item that the page shows: a typed score, some deductions, or taking the decision back."""

    cases: Annotated[list[tuple[str, str, str, float]], msgspec.Meta(min_length=1)]  # student, criterion, stamp, score
    by: str = ""
    typed: str = ""
    deductions: list[str] = []
    take_back: bool = False


class DeductionRequest(Struct, frozen=True):
    """A new deduction, or a change to one, typed as its points and then its comment."""

    criterion: str
    typed: str
    replaces: Deduction | None = None


class CopyRequest(Struct, frozen=True):
    """Other code to grade. With none of the three choices, it asks only for the files to edit."""

    student: str
    sources: dict[str, str] = {}
    mend: int | None = None
    version: str = ""


class AcceptRequest(Struct, frozen=True):
    """Accepts a regraded copy."""

    copy: str
    by: str = ""
    penalty: str = "0"  # as typed, with any comment
    scores: dict[str, str] = {}  # as typed, for the criteria that the copy leaves open


class ReviewApi:
    """The routes, and what they remember between requests."""

    def __init__(self, store: ReviewStore, allow_weak_sandbox: bool) -> None:
        self._store, self._allow_weak_sandbox = store, allow_weak_sandbox
        self._refresher, self._worker = OutputRefresher(store), GradingWorker()
        self._pending: dict[str, list[OverrideChange]] = {}  # what an undo, or overruling a clash, would save
        self._copies: dict[str, RegradedCopy] = {}
        self.router = APIRouter(prefix="/api")
        for page in (self.view, self.search, self.history):
            self.router.post(f"/{page.__name__}", response_class=HTMLResponse)(page)
        for action in (self.revision, self.decide, self.apply, self.deduction, self.copy, self.accept):
            self.router.post(f"/{action.__name__}")(action)

    def close(self) -> None:
        """Brings the outputs up to date, and stops the background work."""
        self._worker.close()
        self._refresher.close()

    def view(self, body: JsonBody) -> str:
        """Returns the list of items, and the item asked for."""
        return views.review_view(self._store.read(), _parsed(body, views.Position), self._refresher.problem)

    def search(self, body: JsonBody) -> str:
        """Returns the students who fit a name."""
        return views.search_view(self._store.read(), str(body.get("typed", "")))

    def history(self) -> str:
        """Returns who decided what."""
        return views.history_view(self._store.read())

    def revision(self) -> Json:
        """Returns a value that changes whenever anyone saves a decision or regrades."""
        files = (self._store.folder.overrides, self._store.folder.class_file)
        return {"revision": " ".join(str(path.stat().st_mtime_ns) for path in files if path.exists())}

    def decide(self, body: JsonBody) -> Json:
        """Saves a decision on every case of an item."""
        request, state = _parsed(body, DecideRequest), self._store.read()
        cases = [state.case(student, criterion) for student, criterion, _, _ in request.cases]
        if request.take_back:
            changes = deciding.take_back(cases)
        elif request.deductions:
            changes = deciding.give_deductions(cases, _deductions(state, cases, request.deductions), request.by)
        else:
            changes = deciding.give_scores(cases, read_scores(request.typed, _as_shown(cases, request)), request.by)
        stamps = {(student, criterion): stamp for student, criterion, stamp, _ in request.cases}
        return self._save([replace(change, stamp=stamps[change.student, change.criterion]) for change in changes])

    def apply(self, body: JsonBody) -> Json:
        """Saves the changes that an earlier answer offered as `undo` or `overrule`."""
        return self._save(_recall(self._pending, str(body.get("changes"))))

    def deduction(self, body: JsonBody) -> Json:
        """Adds a deduction, or changes one for everyone who has it."""
        request, max_scores = _parsed(body, DeductionRequest), self._store.read().record.max_scores
        if request.criterion not in max_scores:
            raise UsageError(f'The rubric has no criterion "{request.criterion}".')
        points, comment = read_points_off(request.typed, max_scores[request.criterion])
        if not comment:
            raise UsageError("After the points, say what they are for, as in: 5 The stores are counted too.")
        name = self._store.save_deduction(request.criterion, points, comment, request.replaces)
        self._refresher.request()
        return {"name": name}

    def copy(self, body: JsonBody) -> Json:
        """Returns the files to edit, and what the copy earns if one was asked for."""
        request, state = _parsed(body, CopyRequest), self._store.read()
        student = request.student
        if request.version:
            copy = mending.choose_version(state, student, request.version)
            return {"files": {}, "copy": _keep(self._copies, copy), "html": views.copy_view(copy)}
        edited = request.sources if request.mend is None else mending.suggested_sources(state, student, request.mend)
        if not edited:
            result, sources, graded = state.result(student), mending.current_submission(state, student).sources, {}
        else:
            copy = mending.grade_edit(state, student, edited, self._allow_weak_sandbox, self._worker.run)
            result, sources = copy.result, copy.sources
            graded = {"copy": _keep(self._copies, copy), "html": views.copy_view(copy)}
        if not sources:
            raise UsageError("This upload has no code to edit.")
        own = {name: text for name, text in sources.items() if name in result.details.sources or name in edited}
        fault = mending.first_fault(result, own) or mending.first_fault(state.result(student), own)
        return {"files": own or sources, "fault": msgspec.to_builtins(fault), **graded}

    def accept(self, body: JsonBody) -> Json:
        """Gives the student what a regraded copy earns, less a penalty."""
        request = _parsed(body, AcceptRequest)
        copy = _recall(self._copies, request.copy)
        penalty, comment = read_points_off(request.penalty, copy.result.max_score)
        scores: dict[str, float] = {}
        for criterion in copy.open_criteria():
            scores |= read_scores(request.scores.get(criterion.id, ""), [criterion]).scores
        return self._save(mending.accept(copy, penalty, comment, scores, request.by))

    def _save(self, changes: Sequence[OverrideChange]) -> Json:
        """Saves changes, and only then says so. The reports follow in the background."""
        outcome = self._store.save(changes)
        self._refresher.request()
        return {
            "saved": _describe(outcome.saved),
            "undo": outcome.undo and _keep(self._pending, outcome.undo),
            "clashes": [str(clash) for clash in outcome.clashes],
            "overrule": outcome.retry and _keep(self._pending, outcome.retry),
        }


def _parsed(body: Json, kind: type[Kept]) -> Kept:
    try:
        msgspec.json.encode(body)  # which refuses half of a surrogate pair, as no file could hold it
        return msgspec.convert(body, kind)
    except (msgspec.ValidationError, UnicodeEncodeError) as error:
        raise UsageError(f"The request is malformed: {error}") from None


def _keep(kept: dict[str, Kept], value: Kept) -> str:
    token = secrets.token_hex(8)
    kept[token] = value
    return token


def _recall(kept: dict[str, Kept], token: str) -> Kept:
    if token not in kept:
        raise UsageError("The server no longer remembers that step. Find the student to change their marks.")
    return kept[token]


def _as_shown(cases: Sequence[Case], request: DecideRequest) -> list[Criterion]:
    """Returns the item's criteria with the scores that the page showed, which are what confirming it means."""
    criteria = {}
    for case, (_, id, _, score) in zip(cases, request.cases, strict=True):
        if not 0 <= score <= case.criterion.max_score:
            raise UsageError(f"{id} is now out of {case.criterion.max_score:g}. Reload the page.")
        criteria[id] = replace(case.criterion, score=score)
    return list(criteria.values())


def _deductions(state: ClassState, cases: Sequence[Case], names: Sequence[str]) -> list[Deduction]:
    id = cases[0].criterion.id
    known = state.overrides.deductions.get(id, {})
    if not known.keys() >= set(names) or any(case.criterion.id != id for case in cases):
        raise UsageError(f"{id} no longer has that deduction. Reload the page.")
    return [known[name] for name in dict.fromkeys(names)]


def _describe(saved: Sequence[Case]) -> str:
    """Returns a sentence that says who now has what, or an empty string if nothing was saved."""
    if not saved:
        return ""
    students = list(dict.fromkeys(case.result.student_name or case.student for case in saved))
    count = len({case.student for case in saved})
    criteria = list({case.criterion.id: case.criterion for case in saved}.values())
    return sentence("classroom.saved", count=count, student=students[0], criteria=criteria)
