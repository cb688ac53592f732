"""Tries edits to one version of the code in order, and yields those that put something right and spoil nothing."""

from collections.abc import Callable, Iterator
from math import prod
from typing import NamedTuple

from grader.records import Place, Shape
from grader.repair.batches import Batch, changes_host_code
from grader.repair.candidates import propose
from grader.repair.clues import Clues, is_round
from grader.repair.edits import Candidate
from grader.repair.ranking import ranked
from grader.repair.records import Aspect
from grader.repair.sides import sides_passed
from grader.repair.switch import SwitchFinder
from grader.repair.syntax.program import StudentProgram
from grader.repair.trials import Trials, Version

_FIRST_BATCH, _LARGEST_BATCH = 16, 128
_FEWEST_TRIED = 40  # before a step is taken. Two edits on innocent lines can often make up for one slip.
_SCREENING_SHAPES = 5
_MOST_THREADS_PER_CELL = 64
_TELLING_SIDE = 8  # at a shorter one, many wrong indices happen to be right
_LEAST_GAIN, _MOST_STEPS = 0.04, 3


class Step(NamedTuple):
    """An edit that helps."""

    candidate: Candidate
    gain: float = 0  # the shares that it adds, over all aspects and shapes
    puts_right: Aspect | None = None  # what was wrong and is now wholly right, if anything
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
        waiting = ranked(propose(self._program), self._program, self._clues)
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
                    if step and step.may_cure and is_cure(step):
                        yield step
                    found += [step] if step else []
            tried += len(candidates)
            is_late = not waiting or trials.work > most_work / 2
            best = max((each for each in found if _is_new(each, taken)), key=_worth, default=None)
            if best and (is_late or (best.puts_right and tried >= _FEWEST_TRIED)):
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
        real, step = self._clues.real_size, Step(candidate, may_cure=True)
        for shape in self._shapes:
            outcome, before = self._trials.run(version, shape), self._trials.outcome_before(shape)
            is_right = outcome.is_right_and_safe and (bool(self._clues.failing) or not outcome.bad_calls)
            gain, puts_right = outcome.gain_over(before), outcome.puts_right(before)
            is_idle = shape == self.shape and not is_right and gain < _LEAST_GAIN and not puts_right
            if outcome.spoils(before) or is_idle or (real and not is_right):
                return None
            step = Step(candidate, step.gain + gain, step.puts_right or puts_right, step.may_cure and is_right)
        return step if not real or self._trials.cures(version, real) else None


def _worth(step: Step) -> tuple[bool, float]:
    """Among steps that gain about as much, the likeliest edit wins, since it was tried first."""
    return step.puts_right is not None, round(step.gain, 1)


def _is_new(step: Step, taken: list[Step]) -> bool:
    """Says whether a step may lead further than those that led nowhere. One that gains no more will not."""
    return all(step.gain > each.gain + _LEAST_GAIN or step.puts_right not in (None, each.puts_right) for each in taken)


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
