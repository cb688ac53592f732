"""Tries edits to one version of the code in order, and yields those that put something right and spoil nothing."""

from collections.abc import Callable, Iterator
from math import prod
from typing import NamedTuple, get_args

from msgspec.structs import replace

from grader.experiments.host_runs.host_result import pointers_in
from grader.records import Place, Shape
from grader.repair.batches import Batch, changes_host_code
from grader.repair.candidates import propose
from grader.repair.clues import Clues, is_round
from grader.repair.edits import Candidate
from grader.repair.ranking import ranked
from grader.repair.records import Aspect, EditKind
from grader.repair.sides import sides_passed
from grader.repair.switch import SwitchFinder
from grader.repair.syntax.program import StudentProgram
from grader.repair.trials import Outcome, Trials, Version

_FIRST_BATCH, _LARGEST_BATCH = 16, 128
_FEWEST_TRIED = 40  # before a step is taken. Two edits on innocent lines can often make up for one slip.
_TRIED_FOR_A_PROOF, _MOST_FALSE_CURES = 100, 2
_LIKELY = 2.0  # the cost of an edit, once it is ranked
_EASILY_RIGHT: tuple[Aspect, ...] = ("uses-m", "uses-n", "fetched", "launch", "ends")
_ONLY_FOR_SAFETY: tuple[EditKind, ...] = ("barrier", "first-value", "memory-space")
_SENT_AND_USED: tuple[tuple[Aspect, Aspect], ...] = (("sent-m", "uses-m"), ("sent-n", "uses-n"))
_FEW_TERMS = 0.2
_SCREENING_SHAPES = 5
_MOST_THREADS_PER_CELL = 64
_TELLING_SIDE = 8  # at a shorter one, many wrong indices happen to be right
_LEAST_GAIN, _MOST_STEPS = 0.04, 3


class Step(NamedTuple):
    """An edit that helps."""

    candidate: Candidate
    gain: float = 0  # the shares that it adds, over all aspects and shapes
    is_strong: bool = False  # it puts an aspect wholly right at some shape
    proof: Aspect | None = None  # one that it puts right so plainly that its line must be at fault
    may_cure: bool = False  # nothing is wrong at the shapes that it was screened at


class EditSearch:
    """The search for the next step. Each edit is screened at a few small shapes, behind a switch."""

    def __init__(self, trials: Trials, program: StudentProgram, clues: Clues) -> None:
        self._trials, self._program, self._clues = trials, program, clues
        self._shapes = _screening_shapes(clues)[: 1 if trials.runner.builds.vary_with_size else _SCREENING_SHAPES]

    @property
    def shape(self) -> Shape:
        """The shape at which every edit is run."""
        return self._shapes[0]

    def steps(self, most_work: float, is_cure: Callable[[Step], bool]) -> Iterator[Step]:
        """Yields the likeliest steps first. `is_cure` grades one that may need no other."""
        self._learn_launch()
        waiting = ranked(propose(self._program), self._program, self._ranking_clues())
        if not self._trials.recording(self.shape).launches:
            waiting = list(filter(changes_host_code, waiting))
        if not self._clues.failing:
            waiting = _in_calls_like_the_failing(waiting, self._program, self._clues)
        trials, finder = self._trials, SwitchFinder(self._program)
        found: list[Step] = []
        taken: list[Step] = []
        size, tried = _FIRST_BATCH, 0
        while waiting and trials.work < most_work and len(taken) < _MOST_STEPS:
            candidates, waiting = waiting[:size], waiting[size:]
            batch, size = Batch(candidates, finder, trials, self.shape), min(2 * size, _LARGEST_BATCH)
            for candidate in candidates:
                if trials.work < most_work and (version := batch.version(candidate)):
                    step = self._screened(candidate, version)
                    if (
                        step
                        and step.may_cure
                        and sum(each.may_cure for each in found) < _MOST_FALSE_CURES
                        and is_cure(step)
                    ):
                        yield step
                    found += [step] if step else []
            tried += len(candidates)
            is_late = not waiting or trials.work > most_work / 2
            best = max((each for each in found if _is_new(each, taken)), key=_worth, default=None)
            if best and (
                is_late or (best.proof and tried >= _FEWEST_TRIED) or (best.is_strong and tried >= _TRIED_FOR_A_PROOF)
            ):
                taken.append(best)
                yield best

    def _learn_launch(self) -> None:
        """Reads from a launch which names are equal, and which side each holds. That spares most bad guesses."""
        runner, names = self._trials.runner, self._program.names
        unequal = [shape for shape in self._clues.shapes if len(set(shape)) == 3 and min(shape) > _TELLING_SIDE]
        shape = min(unequal, key=prod, default=self.shape)
        kernels = {kernel.entry: kernel for kernel in runner.builds.device(shape).kernels}
        for launch in self._trials.recording(shape).launches[-1:]:
            fixed_block = () if runner.code.size_macro else launch.block
            names.learn_launch(sides_passed(names, kernels[launch.entry], launch, shape), fixed_block)

    def _screened(self, candidate: Candidate, version: Version) -> Step | None:
        """Runs an edit at the first shape and, if it helps there, at the others."""
        real, runs = self._clues.real_size, list[_Compared]()
        for shape in self._shapes:
            runs.append(run := _Compared(self._trials.outcome_before(shape), self._trials.run(version, shape)))
            has_helped = shape != self.shape and bool(runs[0].after.puts_right(runs[0].before))
            is_useful = self._is_right(run.after) if real or not self._clues.failing else runs[0].helps
            if run.after.spoils(run.before, has_helped) or not (is_useful or runs[0].is_strong):
                return None
        may_cure = all(self._is_right(run.after) for run in runs)
        if real:
            return Step(candidate, may_cure=True) if self._trials.cures(version, real) else None
        if not may_cure and _changes_a_constant(candidate):
            return None
        gain = sum(run.after.gain_over(run.before) for run in runs)
        return Step(candidate, gain, any(run.is_strong for run in runs), _proof(candidate, runs), may_cure)

    def _is_right(self, outcome: Outcome) -> bool:
        return outcome.is_right_and_safe and (bool(self._clues.failing) or not outcome.bad_calls)

    def _ranking_clues(self) -> Clues:
        """Suspects the host code first, even where the kernel is wrong too, if it fails to pass M and then N."""
        shares, recording = self._trials.outcome_before(self.shape).shares, self._trials.recording(self.shape)
        lacks_input = any(1 > shares[sent] >= shares.get(used, 0) - 0.01 for sent, used in _SENT_AND_USED)
        inputs = recording.inputs_sent(self._trials.runner.probe(self.shape))
        passed = [inputs[each] for launch in recording.launches[-1:] for each in pointers_in(launch) if each in inputs]
        is_misplaced = len(inputs) == 2 and passed not in (["M", "N"], []) and shares.get("terms", 0) < _FEW_TERMS
        is_suspect = lacks_input or is_misplaced or (shares["calls"] < 1 and shares.get("ends", 1))
        return replace(self._clues, suspect="host") if is_suspect and self._clues.suspect == "kernel" else self._clues


class _Compared(NamedTuple):
    """A run at one shape, without an edit and with it."""

    before: Outcome
    after: Outcome

    @property
    def is_strong(self) -> bool:
        return bool(self.after.puts_right(self.before)) or self.after.is_safer_than(self.before)

    @property
    def helps(self) -> bool:
        """A kernel that stops or never ends shows too little to go by, unless it is only now launched."""
        shares = self.after.shares
        if not shares.get("ends", 1) and self.before.shares["launch"]:
            return False
        return self.is_strong or self.after.gain_over(self.before) >= _LEAST_GAIN


def _proof(candidate: Candidate, runs: list[_Compared]) -> Aspect | None:
    """Returns an aspect that an edit puts right, if that shows its line to be at fault.

    Among hundreds of edits, some put one right by chance. So an unlikely edit must leave it right at every shape. And
    a hazard is easily hidden while P is wrong.
    """
    put_right = {aspect for run in runs for aspect in run.after.puts_right(run.before)}
    everywhere = put_right.intersection(*(run.after.right_aspects for run in runs))
    shown = put_right if candidate.cost <= _LIKELY else everywhere.difference(_EASILY_RIGHT)
    safer = (run.after for run in runs if run.after.is_safer_than(run.before))
    if any(candidate.kind in _ONLY_FOR_SAFETY or not each.wrong_cells for each in safer):
        shown.add("safety")
    return min(shown, key=get_args(Aspect).index, default=None)


def _changes_a_constant(candidate: Candidate) -> bool:
    """A larger tile hides many faults at a small shape, and so is no step."""
    return candidate.kind == "number" and candidate.node.root.kind != "function"


def _worth(step: Step) -> tuple[bool, float]:
    """Among steps that gain about as much, the likeliest edit wins, since it was tried first."""
    return step.is_strong, round(step.gain, 1)


def _is_new(step: Step, taken: list[Step]) -> bool:
    """Says whether a step may lead further than those that led nowhere. One that gains no more will not."""
    return all(step.gain > each.gain + _LEAST_GAIN or step.proof not in (None, each.proof) for each in taken)


def _screening_shapes(clues: Clues) -> tuple[Shape, ...]:
    """Returns the smallest telling shape that shows the fault, and then the others, unequal sides first."""
    failing = clues.failing or clues.shapes[:1]
    if clues.real_size:  # these only weed out the edits that spoil what works
        return tuple(
            sorted((shape for shape in clues.shapes if len(set(shape)) == 3), key=prod)[:3] or clues.shapes[:2]
        )
    if clues.threads_per_cell > _MOST_THREADS_PER_CELL:  # on such a grid only the tiniest shapes are quick
        return tuple(sorted(failing, key=lambda shape: (shape == (1, 1, 1), prod(shape))))[:1]
    if clues.fails_at_usual_size:  # a shape with edges could show a second fault, which would hide this one's cure
        failing = tuple(shape for shape in failing if is_round(shape) or shape == clues.shapes[0])
    first = min(failing, key=lambda shape: (min(shape) < _TELLING_SIDE, min(shape) == 1 == max(shape), prod(shape)))
    others = [shape for shape in clues.shapes if shape != first]
    return first, *sorted(others, key=lambda shape: (len(set(shape)) < 3, shape not in clues.failing, prod(shape)))


def _in_calls_like_the_failing(candidates: list[Candidate], program: StudentProgram, clues: Clues) -> list[Candidate]:
    """Where the product is right and only a call fails, just the calls of that function are worth editing."""
    calls = [node for node in program.own_nodes if node.kind == "call"]
    failing = {call.word for call in calls if Place(call.file.name, call.line) in clues.places}
    editable = {node for call in calls if call.word in failing for node in call.walk()}
    return [candidate for candidate in candidates if candidate.node in editable]
