"""Goes from wrong code to right code a step at a time, and then works out which mistakes those steps mended."""

from collections.abc import Iterable, Mapping
from contextlib import ExitStack
from difflib import SequenceMatcher
from typing import NamedTuple

from msgspec.structs import replace

from grader.experiments.entries import SubmissionRunner
from grader.experiments.evidence import CodeEvidence
from grader.experiments.plan import completed, first_look
from grader.records import Place
from grader.repair.batches import changes_host_code
from grader.repair.clues import Clues, read_clues
from grader.repair.edits import changed_files, changed_lines, edited, mistake_of
from grader.repair.records import Achievement, Mistake, Repair
from grader.repair.scope import build_problems, searchable_program
from grader.repair.search import EditSearch, EditStep
from grader.repair.syntax.tree import RawToken, split_tokens
from grader.repair.trials import ALL_EXPERIMENTS, FIRST_LOOK, Trials

MOST_WORK = 11_000  # in the units of trials.py
_SHARE_FOR_A_STEP = 0.45
_MOST_STEPS = 5
# An edit of these kinds on two lines mends two mistakes, unless it names one literal wherever that stands.
_ONE_A_LINE = ("index", "size", "comparison", "memory-space")
Sources = Mapping[str, str]


class _Mended(NamedTuple):
    """A version of the code, graded as an upload would be."""

    runner: SubmissionRunner
    evidence: CodeEvidence
    clues: Clues | None  # None if nothing is wrong with it
    is_whole: bool = True  # if not, it fails at the assignment's size, and was run at no other


class _Path(NamedTuple):
    """Where some steps lead, and the mistakes that they mend, each with the lines that were changed for it."""

    end: _Mended
    mistakes: dict[frozenset[Place], Mistake]


class Descent:
    """The search for all the mistakes in one submission. `cleanup` holds the builds of the versions that it grades."""

    def __init__(self, runner: SubmissionRunner, evidence: CodeEvidence, cleanup: ExitStack) -> None:
        self._start, self._cleanup = _Mended(runner, evidence, read_clues(evidence, runner.code)), cleanup
        self._versions = {_key(runner.sources): self._start}
        self._searches: list[Trials] = []
        self._kernel_lines: set[Place] = set()  # that steps have changed

    def run(self) -> Repair | None:
        """Returns the mistakes whose mending cures the code. Failing that, those that each put one thing right.

        Returns None if the code is not of a kind that is searched.
        """
        start = self._start
        end, mistakes = self._descend(_Path(start, {}), _MOST_STEPS)
        if not self._searches or not start.clues:
            return None
        for lines in list(mistakes) if _is_cured(start.clues, end) else ():
            if len(mistakes) > 1 and lines in mistakes:
                end, mistakes = self._reconsidered(_Path(end, mistakes), lines)
        end = end if end.is_whole else _graded_whole(end.runner, end.evidence)
        achieves, files = _achievement(start.clues, end.clues), changed_files(start.runner.sources, end.runner.sources)
        can_be_parted = len(mistakes) > 1 and achieves != "part"
        found = [
            replace(each, alone=self._taken_back(end, lines).evidence) if can_be_parted else each
            for lines, each in mistakes.items()
        ]
        return Repair(tuple(sorted(found, key=lambda each: each.place)), achieves, files, end.evidence)

    def _reconsidered(self, path: _Path, lines: frozenset[Place]) -> _Path:
        """Looks again at a step of a cure, now that no other mistake hides its symptoms.

        A later step may have made it needless. Or it made up, in the kernel, for a mistake of the host code.
        """
        alone = _Path(
            self._taken_back(path.end, lines), {key: each for key, each in path.mistakes.items() if key != lines}
        )
        if alone.end.clues == path.end.clues and not build_problems(alone.end.evidence):
            return alone
        clues = alone.end.clues
        if clues and clues.suspect in ("host", "geometry") and lines <= self._kernel_lines:
            other = self._descend(alone, 1)
            return other if _is_cured(clues, other.end) else path
        return path

    def _descend(self, path: _Path, steps_left: int, needs_proof: bool = False) -> _Path:
        """Returns the first path on from this one to a cure, or else the furthest that ends in a step with a proof.

        A step with none is followed only by a likely one, or by one with a proof, which then vouches for them all.
        """
        best, (runner, evidence, clues, _) = path, path.end
        if not (clues and steps_left and self._work_left > 0):
            return best
        if not (program := searchable_program(runner, evidence, clues)):
            return best
        self._searches.append(trials := Trials(runner, debug=not clues.real_size, usual_steps=clues.usual_steps))

        def after(step: EditStep) -> _Mended:
            return self._version(trials.as_written(edited(trials.sources, step.candidate.changes)))

        def is_cure(step: EditStep) -> bool:
            known = len(self._versions)
            mended = after(step)
            trials.work += _grading_work(mended) * (len(self._versions) - known)
            return _is_cured(clues, mended)

        share = _SHARE_FOR_A_STEP / (2 if clues.suspect == "host" else 1)  # host code has less to try
        for step in EditSearch(trials, program, clues).steps(min(share * MOST_WORK, self._work_left), is_cure):
            if needs_proof and not (step.proof or step.may_cure or step.is_likely):
                break
            cures, mended = is_cure(step), after(step)
            is_old = any(mended.runner is each.runner for each in self._searches)  # it leads in a circle
            if not cures and (clues.real_size or build_problems(mended.evidence) or is_old):
                continue
            longer = _with_step(path, step, mended, self._start.runner.sources)
            if not changes_host_code(step.candidate):
                self._kernel_lines.update(*(longer.mistakes.keys() - path.mistakes.keys()))
            further = self._descend(longer, steps_left - 1, needs_proof=not step.proof)
            if _is_cured(clues, further.end):
                return further
            if best is path and (step.proof or further is not longer):
                best = further
            if self._work_left <= 0:
                break
        return best

    @property
    def _work_left(self) -> float:
        return MOST_WORK - sum(trials.work for trials in self._searches)

    def _version(self, sources: Sources) -> _Mended:
        """Grades edited sources, but only as far as the assignment's size if they fail there."""
        if _key(sources) not in self._versions:
            runner = self._start.runner.for_sources(sources, self._cleanup)
            clues, known = read_clues(evidence := first_look(runner), runner.code), self._start.clues
            self._versions[_key(sources)] = (
                _Mended(runner, evidence, replace(clues, shapes=known.shapes, failing=known.shapes), is_whole=False)
                if clues and clues.failing and known
                else _graded_whole(runner, evidence)
            )
        return self._versions[_key(sources)]

    def _taken_back(self, version: _Mended, lines: Iterable[Place]) -> _Mended:
        """Returns a version with some lines as the student wrote them. No edit moves a line."""
        texts = {name: text.split("\n") for name, text in version.runner.sources.items()}
        for place in lines:
            texts[place.file][place.line - 1] = self._start.runner.sources[place.file].split("\n")[place.line - 1]
        return self._version({name: "\n".join(text) for name, text in texts.items()})


def _key(sources: Sources) -> frozenset[tuple[str, str]]:
    return frozenset(sources.items())


def _graded_whole(runner: SubmissionRunner, first: CodeEvidence) -> _Mended:
    evidence = completed(runner, first, "cpu", with_speed=False)
    return _Mended(runner, evidence, read_clues(evidence, runner.code))


def _grading_work(version: _Mended) -> float:
    """A vast grid makes every run dearer."""
    usual = ALL_EXPERIMENTS if version.is_whole else FIRST_LOOK
    return usual * max(1, version.clues.threads_per_cell / 16 if version.clues else 1)


def _is_cured(before: Clues, version: _Mended) -> bool:
    """Says whether the fault that the clues show is gone. A call may still fail, if it does the product no harm."""
    left = version.clues
    return not build_problems(version.evidence) and (left is None or bool(before.failing and not left.failing))


def _with_step(path: _Path, step: EditStep, end: _Mended, written: Sources) -> _Path:
    """Returns a path that is one step longer. Steps that change the same line mend one mistake."""
    before, mistakes = path.end.runner.sources, dict(path.mistakes)
    versions = written, before, end.runner.sources
    kind, _, node, changes, mark = step.candidate
    parts = [(changes, mark)]
    if kind in _ONE_A_LINE and len(changes) > 1 and node.kind != "number":
        parts = [((each,), (each.start, each.end)) for each in changes]
    for part in parts:
        lines, mistake = changed_lines(before, part[0]), mistake_of(kind, *part, before)
        for same in [each for each in mistakes if each & lines]:
            lines, mistake = lines | same, _joined(mistakes.pop(same), mistake, versions)
        mistakes[lines] = replace(mistake, aspect=mistake.aspect or step.proof)
    return _Path(end, mistakes)


def _joined(first: Mistake, later: Mistake, versions: Iterable[Sources]) -> Mistake:
    """Returns two edits to a line as one mistake. `versions` are the code before both, between them, and after both.

    If together they change no more places than one does alone, the smaller was a detour, and they are one change.
    """
    file, line = first.place.file, first.place.line
    old, between, new = (split_tokens(each[file].split("\n")[line - 1]) for each in versions)
    by_first, by_later, by_both = _differences(old, between), _differences(between, new), _differences(old, new)
    if len(by_both) > max(len(by_first), len(by_later)):
        return replace(first, kinds=(*first.kinds, *later.kinds), columns=None)
    sizes = [(len(each), sum(max(map(len, place)) for place in each)) for each in (by_first, by_later)]
    kinds = (later if sizes[1] > sizes[0] else first).kinds[: len(by_both) or 1]
    gone = by_both[0][0] if len(by_both) == 1 else []
    return replace(first, kinds=kinds, columns=(gone[0].start, gone[-1].end) if gone else first.columns)


def _differences(old: list[RawToken], new: list[RawToken]) -> list[tuple[list[RawToken], list[RawToken]]]:
    """Returns the old tokens and the new ones at each place where two lines differ."""
    matcher = SequenceMatcher(None, [token.text for token in old], [token.text for token in new], autojunk=False)
    return [(old[a:b], new[c:d]) for tag, a, b, c, d in matcher.get_opcodes() if tag != "equal"]


def _achievement(before: Clues, left: Clues | None) -> Achievement:
    if left == before:
        return "part"
    if not (before.failing or before.real_size or left):
        return "calls"
    if left is None or (before.failing and not left.failing):
        return "everything"
    if left.real_size:
        return "small-sizes" if before.failing else "everything"
    if before.suspect == "kernel" and left.suspect == "host":
        return "kernel"
    return "usual-size" if before.fails_at_usual_size and not left.fails_at_usual_size else "part"
