"""The conversation with the reviewer."""

from collections.abc import Sequence
from datetime import datetime

from msgspec.structs import replace

from grader import sandbox
from grader.classroom.machine import refuse_unless_confined
from grader.classroom.overrides import Override, meant, points_from
from grader.errors import UsageError
from grader.intake import Submission
from grader.records import Place
from grader.result import Result
from grader.review import fix
from grader.review.agenda import Item, likeness
from grader.review.ledger import Case, Ledger
from grader.review.screen import ask, say, show, show_findings
from grader.totals import rounded

_HELP = """\
  12 Slip in the last step.   a score, and after it any comment for the student
  a                           accept the score shown; a comment may follow
  f                           full marks; a comment may follow
  Enter                       skip it for now
  b                           back to the one before, to change it
  o                           take this group one student at a time
  v                           view all of the answers, or the code
  e                           edit a copy of the code, or of FILE with e FILE
  q                           quit; every decision is already saved"""


class Session:
    def __init__(self, ledger: Ledger, items: list[Item], reviewer: str, allow_weak_sandbox: bool) -> None:
        self.ledger, self.items = ledger, items
        self.reviewer, self.allow_weak_sandbox = reviewer, allow_weak_sandbox
        self.saved: set[tuple[str, str]] = set()

    def walk(self) -> None:
        """Raises EOFError when the reviewer quits."""
        at, shown = 0, list[int]()
        while at < len(self.items):
            cases = self._cases(at)
            move = self._consider(at, cases, can_go_back=bool(shown)) if cases else "on"
            if move == "back":
                at = shown.pop()
                self.items[at] = replace(self.items[at], reopened=True)
            elif move == "on":
                shown += [at] if cases else []
                at += 1

    def _cases(self, at: int) -> list[Case]:
        """As they stand now: another reviewer, or a regrade, may have been at them since the agenda was drawn up."""
        item = self.items[at]
        cases = list(self.ledger.cases((student, item.criterion) for student in item.students))
        if not item.reopened:
            cases = [case for case in cases if case.criterion.status == "review"]
            unlike = [case for case in cases if likeness(case) != likeness(cases[0])]
            self.items[at + 1 : at + 1] = [Item(item.criterion, (case.student,)) for case in unlike]
            cases = [case for case in cases if case not in unlike]
            self.items[at] = replace(item, students=tuple(case.student for case in cases))
        return cases

    def _consider(self, at: int, cases: list[Case], can_go_back: bool) -> str:
        criterion, position = cases[0].criterion, f"{at + 1}/{len(self.items)}"
        show(cases, position, self.ledger.folder.root)
        keys = ", o one by one" * (len(cases) > 1) + ", e edit" * (criterion.answer is None)
        say(f"Type SCORE [COMMENT], or a accept {criterion.score:g}, f full{keys}, Enter skip, q quit, ? more", "dim")
        while True:
            word, _, rest = ask(f"Score out of {criterion.max_score:g}> ").partition(" ")
            match word.lower():
                case "" | "s":
                    return "on"
                case "q":
                    raise EOFError
                case "b" if can_go_back:
                    return "back"
                case "o" if len(cases) > 1:
                    self.items[at : at + 1] = [replace(self.items[at], students=(case.student,)) for case in cases]
                    return "again"
                case "v":
                    show(cases, position, self.ledger.folder.root, in_full=True)
                case "e" if len(cases) == 1:
                    if self._try_fix(cases[0], rest.strip()):
                        return "on"
                case _:
                    if self._scored(cases, word, rest.strip()):
                        return "on"

    def _scored(self, cases: Sequence[Case], word: str, comment: str) -> bool:
        criterion = cases[0].criterion
        top = criterion.max_score
        score = {"a": criterion.score, "f": top}.get(word.lower(), points_from(word.removesuffix(f"/{top:g}")))
        if score is None:
            say(_HELP)
        elif not 0 <= score <= top:
            say(f"The score must be from 0 to {top:g}.", "red")
        else:
            self._save([(case, self._override(case, score, comment)) for case in cases])
            return True
        return False

    def _override(self, case: Case, score: float, comment: str) -> Override:
        now = datetime.now().astimezone().isoformat(" ", "minutes")
        new = Override(rounded(score), comment, self.reviewer, now, case.result.upload_digest)
        old = case.override
        if old is None or (case.criterion.decision and case.criterion.decision.stale):
            return new
        # A second look at one score does not undo a fix, or wipe the comment on a score that stands.
        kept_comment = comment or (old.comment if old.score == new.score else "")
        return replace(new, comment=kept_comment, fix=old.fix, penalty=old.penalty)

    def _save(self, decisions: list[tuple[Case, Override]]) -> None:
        while decisions:
            clashes = self.ledger.save(decisions)
            done = {(case.student, case.criterion.id) for case, _ in decisions}
            done -= {(case.student, case.criterion.id) for case, _ in clashes}
            self.saved |= done
            for case in self.ledger.cases(sorted(done)):
                mark, total = case.criterion, f"{case.result.score:g}/{case.result.max_score:g}"
                say(f"Saved: {case.student} has {mark.score:g} for {mark.id}, and {total} in all.", "green")
            decisions = [(case, mine) for case, mine in clashes if self._prefers_own(case, mine)]

    def _prefers_own(self, case: Case, mine: Override) -> bool:
        assert case.override is not None
        theirs = f"{case.override.by or 'Someone'} has just given {case.student} {case.override.score:g}"
        say(f"{theirs} for {case.criterion.id}. {case.override.comment}", "yellow")
        return ask(f"Replace that with your {mine.score:g}? [y/N] ").lower().startswith("y")

    def _try_fix(self, case: Case, file: str) -> bool:
        try:
            refuse_unless_confined(sandbox.missing_layers(), self.allow_weak_sandbox)
            return self._fix(case, file)
        except UsageError as error:
            say(str(error), "red")
            return False

    def _fix(self, case: Case, file: str) -> bool:
        upload = copy = self.ledger.submission(case)
        result = case.result
        while True:
            copy = fix.edited(copy, self._place(result, copy, file))
            diff = fix.difference(upload.sources, copy.sources)
            if not diff:
                say("Nothing was changed.")
                return False
            say(diff, "cyan")
            result = fix.earned(copy, self.ledger.course)
            show_findings(result)
            for id, criterion in result.criteria.items():
                doubt = ", for you to decide" * (criterion.status == "review")
                say(f"{id}: {case.result.criteria[id].score:g} -> {criterion.score:g}/{criterion.max_score:g}{doubt}")
            word, rest = self._verdict_on_fix(result.max_score)
            if word == "x":
                return False
            if word != "e":
                self._record_fix(case, result, diff, points_from(word) or 0, rest)
                return True
            file = rest

    def _place(self, result: Result, submission: Submission, file: str) -> Place:
        fault = None if file else fix.first_fault(result, submission)
        if fault:
            return fault
        if not submission.sources:
            raise UsageError("This upload has no code to edit.")
        name = meant(file or ask(f"Which file ({', '.join(submission.sources)})? "), submission.sources)
        if name is None:
            raise UsageError(f"The files are {', '.join(submission.sources)}.")
        return Place(name, 1)

    def _verdict_on_fix(self, max_score: float) -> tuple[str, str]:
        while True:
            word, _, rest = ask("PENALTY [COMMENT] records this; e edits again; x drops it> ").partition(" ")
            word = word.lower().removeprefix("-")
            penalty = points_from(word)
            if word in ("e", "x") or (penalty is not None and 0 <= penalty <= max_score):
                return word, rest.strip()
            if word == "q":
                raise EOFError
            say(f"A penalty is a number of points from 0 to {max_score:g}.", "red")

    def _record_fix(self, case: Case, fixed: Result, diff: str, penalty: float, comment: str) -> None:
        """Sets the code's criteria, and each undecided answer whose mark the mended kernel changes."""
        decisions: list[tuple[Case, Override]] = []
        for old in self.ledger.cases([(case.student, None)]):
            id, new = old.criterion.id, fixed.criteria[old.criterion.id]
            is_decided = old.criterion.decision is not None and not old.criterion.decision.stale
            if new.answer and (is_decided or (new.score, new.status) == (old.criterion.score, old.criterion.status)):
                continue
            score = self._asked_score(Case(fixed, new, None)) if new.status == "review" else new.score
            override = replace(self._override(case, score, comment), comment=comment, fix="", penalty=0)
            if not decisions:  # the fix and its penalty are recorded once
                override = replace(override, fix=diff, penalty=rounded(penalty))
            was_shown = case.result.criteria[id].decision == old.criterion.decision
            decisions.append((old if was_shown else replace(old, override=None), override))
        self._save(decisions)

    def _asked_score(self, case: Case) -> float:
        show([case], "After the fix", self.ledger.folder.root)
        while True:
            score = points_from(ask(f"Score out of {case.criterion.max_score:g}> "))
            if score is not None and 0 <= score <= case.criterion.max_score:
                return score
