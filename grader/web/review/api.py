"""The routes that review.js calls. Each takes JSON, and answers with JSON or with a part of the page."""

import secrets
from collections.abc import Sequence
from typing import Annotated, Any, TypeVar

import msgspec
from fastapi import APIRouter, Body
from fastapi.responses import HTMLResponse
from msgspec import Struct
from msgspec.structs import replace

from grader.classroom.decision_file import LostChoice
from grader.classroom.overrides import Deduction
from grader.errors import UsageError
from grader.review import deciding, mending
from grader.review.drafts import Draft, changes_for, preview_of
from grader.review.mending import RegradedCopy
from grader.review.scores import read_points_off, read_scores
from grader.review.showing import what_was_saved
from grader.review.state import stamp_of
from grader.review.store import EntryChange, ReviewStore
from grader.web.review import views
from grader.web.review.background import OutputRefresher, SideProcess

Json = dict[str, Any]
JsonBody = Annotated[Json, Body()]
Kept = TypeVar("Kept")


class DeductionRequest(Struct, frozen=True):
    """A new deduction, or a change to one, typed as its points and then its comment. With no text, it is removed."""

    criterion: str
    typed: str
    replaces: Deduction | None = None


class AdjustRequest(Struct, frozen=True):
    """A named bonus or penalty, as it was typed."""

    student: str
    typed: str
    seen: dict[str, str]  # the stamp of each of the student's adjustments that the page showed
    by: str = ""


class LostRequest(Struct, frozen=True):
    """What to do about decisions that have left overrides.yaml."""

    choice: LostChoice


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
        self._refresher, self._worker = OutputRefresher(store), SideProcess()
        # What an undo, or overruling a clash, would save.
        self._pending: dict[str, tuple[Sequence[EntryChange], Sequence[tuple[str, Deduction]]]] = {}
        self._copies: dict[str, RegradedCopy] = {}
        self.router = APIRouter(prefix="/api")
        for page in (self.view, self.search, self.history):
            self.router.post(f"/{page.__name__}", response_class=HTMLResponse)(page)
        saving = (self.decide, self.take_back, self.apply, self.deduction, self.adjust, self.accept, self.settle_lost)
        for action in (self.revision, self.preview, self.copy, *saving):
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

    def preview(self, body: JsonBody) -> Json:
        """Returns the score and the comment that saving a draft would give."""
        return dict(msgspec.structs.asdict(preview_of(self._store.read(), _parsed(body, Draft))))

    def decide(self, body: JsonBody) -> Json:
        """Saves a draft for every case of its item."""
        draft = _parsed(body, Draft)
        return self._save(changes_for(self._store.read(), draft), draft.ticked)

    def take_back(self, body: JsonBody) -> Json:
        """Removes the decision on an item."""
        draft, state = _parsed(body, Draft), self._store.read()
        cases = [state.case(shown.student, shown.criterion) for shown in draft.cases]
        return self._save(draft.stamped(deciding.take_back(state, cases)))

    def apply(self, body: JsonBody) -> Json:
        """Saves the changes that an earlier answer offered as `undo` or `overrule`."""
        return self._save(*_recall(self._pending, str(body.get("changes"))))

    def deduction(self, body: JsonBody) -> Json:
        """Adds a deduction, or changes or removes one for everyone who has it."""
        request = _parsed(body, DeductionRequest)
        change = deciding.change_deduction(self._store.read(), request.criterion, request.typed, request.replaces)
        return self._save([change]) | {"name": change.key.name}

    def adjust(self, body: JsonBody) -> Json:
        """Sets or removes a named bonus or penalty."""
        request = _parsed(body, AdjustRequest)
        change = deciding.adjust(self._store.read(), request.student, request.typed, request.by)
        return self._save([replace(change, stamp=request.seen.get(change.key.name, stamp_of(None)))])

    def settle_lost(self, body: JsonBody) -> Json:
        """Puts back the decisions that have left overrides.yaml, or lets them go."""
        self._store.refresh(_parsed(body, LostRequest).choice)
        return {}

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
        return self._save(mending.accept(self._store.read(), copy, penalty, comment, scores, request.by))

    def _save(self, changes: Sequence[EntryChange], ticked: Sequence[tuple[str, Deduction]] = ()) -> Json:
        """Saves changes, and only then says so. The reports follow in the background."""
        outcome = self._store.save(changes, ticked)
        self._refresher.request()
        return {
            "saved": what_was_saved(outcome),
            "undo": _keep(self._pending, (outcome.undo, ())) if outcome.undo else None,
            "clashes": outcome.clashes,
            "overrule": _keep(self._pending, (outcome.retry, ticked)) if outcome.retry else None,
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
