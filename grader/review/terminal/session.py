"""Walks the reviewer through the items, one prompt at a time."""

from collections.abc import Sequence
from enum import Enum, auto

from grader.classroom.typed import match_name
from grader.errors import UsageError
from grader.review.agenda import ReviewItem, cause_of, item_of
from grader.review.deciding import adjust, give_scores
from grader.review.scores import UnclearScore, read_scores
from grader.review.showing import is_about_code, what_was_saved
from grader.review.state import Case, ClassState
from grader.review.store import EntryChange, ReviewStore
from grader.review.terminal.mend_prompts import MendPrompts
from grader.review.terminal.screen import ask, say, show_alternatives, show_item

_HELP = """\
  12 Slip in the last step.   a score, and after it any comment for the student
  15 20 8                     where an item has several criteria: a score for each, or one total
  a                           accept the score shown; a comment may follow
  f                           full marks; a comment may follow
  Enter                       skip it for now
  b                           back to the one before, to change it
  o                           take this item one student, or one criterion, at a time
  x ID ID                     pull these students out of the group, to decide them next
  v                           view all of the answers, the files or the code
  e                           edit a copy of the code, or of FILE with e FILE
  m                           use the edit that the grader suggests
  c 2                         choose the second version of the code in the upload
  adjust -20 Copying: Why.    a named penalty, or with + a bonus, on this student's total; 0 removes it
  q                           quit; every decision is already saved"""


class _Move(Enum):
    NEXT = auto()
    BACK = auto()
    AGAIN = auto()  # the item has changed, so show what now stands in its place


class TerminalReview:
    """One sitting of `mmgrade review`."""

    def __init__(
        self, store: ReviewStore, items: list[ReviewItem], reviewer: str, allow_weak_sandbox: bool, reopened: bool
    ) -> None:
        """With `reopened`, the items are shown whether or not they are open."""
        self._store, self._items = store, items
        self._reviewer, self._allow_weak_sandbox = reviewer, allow_weak_sandbox
        self._reopened = set(items) if reopened else set()
        self.decided: set[tuple[str, str]] = set()  # each student and criterion

    def run(self) -> None:
        """Shows each item in turn. Raises EOFError when the reviewer quits."""
        at, history = 0, list[int]()
        while at < len(self._items):
            state = self._store.read()
            cases = self._current_cases(state, at)
            move = self._prompt(state, at, cases, can_go_back=bool(history)) if cases else _Move.NEXT
            if move is _Move.BACK:
                at = history.pop()
                self._reopened.add(self._items[at])
            elif move is _Move.NEXT:
                history += [at] if cases else []
                at += 1

    def _current_cases(self, state: ClassState, at: int) -> list[Case]:
        """Returns what is left of an item. Another reviewer, or a regrade, may have been at it since the start."""
        item = self._items[at]
        cases = state.cases(item.students, item.criteria)
        if item in self._reopened:
            return cases
        still_open = [case for case in cases if case.is_open]
        alike = [case for case in still_open if cause_of(case) == cause_of(still_open[0])]
        if alike:
            others = [case for case in still_open if cause_of(case) != cause_of(alike[0])]
            self._items[at : at + 1] = [item_of(alike), *(item_of([case]) for case in others)]
        return alike

    def _prompt(self, state: ClassState, at: int, cases: list[Case], can_go_back: bool) -> _Move:
        item, position = self._items[at], f"{at + 1}/{len(self._items)}"
        criteria = list({case.criterion.id: case.criterion for case in cases}.values())
        show_item(state, cases, position)
        if is_about_code(cases):
            show_alternatives(state, item.students[0])
        keys = ", x ID pull out" * (len(item.students) > 1) + ", o one by one" * (len(cases) > 1)
        keys += ", e edit" * is_about_code(cases)
        suggested = sum(criterion.score for criterion in criteria)
        say(f"Type SCORE [COMMENT], or a accept {suggested:g}, f full{keys}, Enter skip, q quit, ? more", "dim")
        while True:
            typed = ask(f"Score out of {sum(criterion.max_score for criterion in criteria):g}> ")
            word, _, rest = typed.partition(" ")
            changes = []
            match word.lower(), rest.strip():
                case "" | "s", "":
                    return _Move.NEXT
                case "q", "":
                    raise EOFError
                case "b", "" if can_go_back:
                    return _Move.BACK
                case "o", "" if len(cases) > 1:
                    self._split(at, [[case] for case in cases])
                    return _Move.AGAIN
                case "x", students if len(item.students) > 1:
                    if self._pull_out(at, cases, students.replace(",", " ").split()):
                        return _Move.AGAIN
                case "v", "":
                    show_item(state, cases, position, in_full=True)
                case "?" | "h" | "help" | "b" | "o", "":
                    say(_HELP)
                case ("e" | "m" | "c") as command, argument if len(item.students) == 1:
                    changes = self._other_code(state, item.students[0], command, argument)
                case "adjust", line if len(item.students) == 1:
                    try:
                        self._save([adjust(self._store.read(), item.students[0], line, self._reviewer)])
                    except UsageError as error:
                        say(f"Not saved. {error}", "red")
                case _:
                    try:
                        changes = give_scores(state, cases, read_scores(typed, criteria), self._reviewer)
                    except UnclearScore as error:
                        say(f"Not saved. {error}", "red")
            if changes:
                self._save(changes)
                # A mend of one graded part leaves the criteria of another open.
                covered = {change.key.name for change in changes}
                is_done = item in self._reopened or covered.issuperset(item.criteria)
                return _Move.NEXT if is_done else _Move.AGAIN

    def _split(self, at: int, groups: Sequence[list[Case]]) -> None:
        """Puts an item for each of the groups in the place of one item."""
        items = [item_of(cases) for cases in groups if cases]
        if self._items[at] in self._reopened:
            self._reopened.update(items)
        self._items[at : at + 1] = items

    def _pull_out(self, at: int, cases: Sequence[Case], typed: Sequence[str]) -> bool:
        """Splits the named students off the group. Returns False, and says why, if one of them is not in it."""
        students = {match_name(name, self._items[at].students) for name in typed}
        if None in students or not students:
            say("After x, give the ids of students in this group.", "red")
            return False
        rest = [case for case in cases if case.student not in students]
        self._split(at, [rest, *([case] for case in cases if case.student in students)])
        return True

    def _other_code(self, state: ClassState, student: str, command: str, argument: str) -> list[EntryChange]:
        prompts = MendPrompts(state, student, self._reviewer, self._allow_weak_sandbox)
        try:
            return {"e": prompts.edit, "m": prompts.use_mend, "c": prompts.use_version}[command](argument)
        except UsageError as error:
            say(str(error), "red")
            return []

    def _save(self, changes: list[EntryChange]) -> None:
        while changes:
            outcome = self._store.save(changes)
            for section, student, id in (change.key for change in outcome.undo):
                is_mark = section == "students"
                self.decided |= {(student, id)} if is_mark else set()
                say(
                    f"Saved: {_standing(outcome.state.case(student, id)) if is_mark else what_was_saved(outcome)}",
                    "green",
                )
            self._store.refresh()
            for clash in outcome.clashes:
                say(clash, "yellow")
            replaces = outcome.clashes and ask("Replace that with yours? [y/N] ").lower() in ("y", "yes")
            changes = outcome.retry if replaces else []


def _standing(case: Case) -> str:
    mark, result = case.criterion, case.result
    penalty = f", after a penalty of {mark.decision.penalty:g}" if mark.decision and mark.decision.penalty else ""
    return (
        f"{case.student} has {mark.score:g} for {mark.id}, and {result.score:g}/{result.max_score:g} in all{penalty}."
    )
