"""The prompts for grading other code: the reviewer's own edit, a suggested one, or another version in the upload."""

from collections.abc import Mapping, Sequence
from typing import TypeVar

from grader.classroom.typed import match_name
from grader.errors import UsageError
from grader.records import Place
from grader.result import Criterion, Result
from grader.review import mending
from grader.review.mending import RegradedCopy
from grader.review.scores import UnclearScore, read_points_off, read_scores
from grader.review.state import Case, ClassState
from grader.review.store import EntryChange
from grader.review.terminal.editor import edit_text
from grader.review.terminal.screen import ask, say, show_item, show_regraded

Choice = TypeVar("Choice")


class MendPrompts:
    """Each public method returns the changes to save, and none if the reviewer drops the copy."""

    def __init__(self, state: ClassState, student: str, reviewer: str, allow_weak_sandbox: bool) -> None:
        self._state, self._student = state, student
        self._reviewer, self._allow_weak_sandbox = reviewer, allow_weak_sandbox

    def edit(self, file: str) -> list[EntryChange]:
        """Opens a copy of `file`, or of the one with the first fault, in the reviewer's editor."""
        sources = mending.current_submission(self._state, self._student).sources
        return self._confirm(self._edited(sources, self._state.result(self._student), file))

    def use_mend(self, number: str) -> list[EntryChange]:
        """Grades one of the grader's suggested edits."""
        mend = _numbered(self._state.mends(self._student), number, "suggested edit")
        return self._confirm(self._graded(mend.sources))

    def use_version(self, number: str) -> list[EntryChange]:
        """Takes one of the rival versions in the upload."""
        path = _numbered(list(self._state.student_record(self._student).versions), number, "version")
        copy = mending.choose_version(self._state, self._student, path)
        show_regraded(copy)
        return self._accepted(copy, 0, "")

    def _confirm(self, copy: RegradedCopy) -> list[EntryChange]:
        show_regraded(copy)
        while True:
            typed = ask("PENALTY [COMMENT] records this; e edits again; x drops it> ")
            word, _, file = typed.partition(" ")
            if typed.lower() == "q":
                raise EOFError
            if typed.lower() == "x":
                return []
            try:
                if word.lower() != "e":
                    return self._accepted(copy, *read_points_off(typed, copy.result.max_score))
                copy = self._edited(copy.sources, copy.result, file.strip())
                show_regraded(copy)
            except UsageError as error:
                say(str(error), "red")

    def _accepted(self, copy: RegradedCopy, penalty: float, comment: str) -> list[EntryChange]:
        still_open = copy.open_criteria()
        scores = self._ask_scores(copy.result, still_open) if still_open else {}
        return mending.accept(self._state, copy, penalty, comment, scores, self._reviewer)

    def _ask_scores(self, result: Result, criteria: Sequence[Criterion]) -> dict[str, float]:
        show_item(self._state, [Case(result, criterion, None) for criterion in criteria], "With this code")
        while True:
            try:
                return read_scores(ask(f"Score out of {sum(c.max_score for c in criteria):g}> "), criteria).scores
            except UnclearScore as error:
                say(f"{error} Or type a to accept the score shown.", "red")

    def _edited(self, sources: Mapping[str, str], result: Result, file: str) -> RegradedCopy:
        place = (None if file else mending.first_fault(result, sources)) or _chosen_file(sources, file)
        return self._graded({**sources, place.file: edit_text(sources[place.file], place)})

    def _graded(self, sources: Mapping[str, str]) -> RegradedCopy:
        return mending.grade_edit(self._state, self._student, sources, self._allow_weak_sandbox)


def _chosen_file(sources: Mapping[str, str], typed: str) -> Place:
    if not sources:
        raise UsageError("This upload has no code to edit.")
    name = match_name(typed or ask(f"Which file ({', '.join(sources)})? "), sources)
    if name is None:
        raise UsageError(f"The files are {', '.join(sources)}.")
    return Place(name, 1)


def _numbered(choices: Sequence[Choice], typed: str, kind: str) -> Choice:
    by_number = {str(number): choice for number, choice in enumerate(choices, 1)}
    if (typed or "1") not in by_number:
        raise UsageError(f"This upload has no {kind} {typed}".strip() + ".")
    return by_number[typed or "1"]
