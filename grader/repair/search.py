"""Tries edits to one version of the code in order, and yields those that put something right and spoil nothing."""

from collections.abc import Callable, Iterator
from math import prod
from typing import NamedTuple

from msgspec.structs import replace

from grader.records import Place, Shape
from grader.repair.batches import Batch, changes_host_code
from grader.repair.candidates import propose
from grader.repair.clues import Clues, is_round
from grader.repair.edits import Candidate
from grader.repair.effects import LEAST_GAIN, Effect, proof_of
from grader.repair.ranking import ranked
from grader.repair.records import Aspect
from grader.repair.sides import sides_passed
from grader.repair.suspicion import Suspicion
from grader.repair.switch import SwitchFinder
from grader.repair.syntax.program import StudentProgram
from grader.repair.trials import Outcome, Trials, Version

_FIRST_BATCH, _LARGEST_BATCH = 16, 128
# How many edits are tried before a step is taken, since two on innocent lines can often make up for one slip.
_TRIED_BEFORE_A_CLASSIC, _TRIED_BEFORE_A_PROOF, _TRIED_BEFORE_ANY = 10, 40, 200
_CLASSIC = 0  # the cost of an edit, once it is ranked
_MOST_FALSE_CURES, _MOST_BRANCHES = 2, 3
_CLEARLY_MORE, _MORE_BY_COST = 1.03, 0.08  # as factors of a gain
_SENT_AND_USED: tuple[tuple[Aspect, Aspect], ...] = (("sent-m", "uses-m"), ("sent-n", "uses-n"))
_FEW_TERMS = 0.2
_SCREENING_SHAPES = 5
_MOST_THREADS_PER_CELL = 64
_TELLING_SIDE = 8  # at a shorter one, many wrong indices happen to be right


class EditStep(NamedTuple):
    """An edit that helps."""

    candidate: Candidate
    effects: tuple[Effect, ...] = ()  # at each screening shape
    proof: Aspect | None = None  # that it puts right so plainly that its line must be at fault
    may_cure: bool = False  # nothing is wrong at those shapes

    @property
    def gain(self) -> float:
        """How much more is right. A proof counts as a whole aspect."""
        return sum(effect.gain for effect in self.effects) + bool(self.proof)

    @property
    def is_likely(self) -> bool:
        """Whether it undoes a classic slip, and gains enough for that to be no chance."""
        return self.candidate.cost <= _CLASSIC + 1 and self.gain >= (1 if self.candidate.cost > _CLASSIC else 0.4)


class EditSearch:
    """The search for the next step. Each edit is screened at a few small shapes, behind a switch."""

    def __init__(self, trials: Trials, program: StudentProgram, clues: Clues) -> None:
        self._trials, self._program, self._clues = trials, program, clues
        shapes = _screening_shapes(clues, lambda shape: not trials.outcome_before(shape).is_right_and_safe)
        self._shapes = shapes[: 1 if trials.runner.builds.vary_with_size else _SCREENING_SHAPES]
        self._suspicion = Suspicion()

    @property
    def shape(self) -> Shape:
        """The shape at which every edit is run."""
        return self._shapes[0]

    def steps(self, most_work: float, is_cure: Callable[[EditStep], bool]) -> Iterator[EditStep]:
        """Yields the likeliest steps first. `is_cure` grades one that may need no other."""
        self._learn_launch()
        waiting = ranked(propose(self._program), self._program, self._ranking_clues())
        if not self._trials.recording(self.shape).launches:
            waiting = list(filter(changes_host_code, waiting))
        if not self._clues.failing:
            waiting = _in_calls_like_the_failing(waiting, self._program, self._clues)
        trials, finder = self._trials, SwitchFinder(self._program)
        best, taken, size, tried, false_cures = None, list[EditStep](), _FIRST_BATCH, 0, 0
        while waiting and trials.work < most_work and len(taken) < _MOST_BRANCHES:
            waiting.sort(key=self._suspicion.cost)
            candidates, waiting = waiting[:size], waiting[size:]
            batch, size = Batch(candidates, finder, trials, self.shape), min(2 * size, _LARGEST_BATCH)
            for candidate in candidates:
                version = batch.version(candidate) if trials.work < most_work else None
                if not (step := version and self._screened(candidate, version, best)):
                    continue
                if step.may_cure and (false_cures < _MOST_FALSE_CURES or self._clues.real_size):
                    if is_cure(step):
                        yield step
                    false_cures += 1
                if step.effects and _is_new(step, taken) and (not best or _beats(step, best)):
                    best = step
            tried += len(candidates)
            if best and (not waiting or trials.work > most_work / 2 or tried >= _fewest_to_try(best)):
                taken.append(best)
                yield best
                best = None

    def _learn_launch(self) -> None:
        """Reads from a launch which names are equal, and which side each holds. That spares most bad guesses."""
        runner, names = self._trials.runner, self._program.names
        unequal = [shape for shape in self._clues.shapes if len(set(shape)) == 3 and min(shape) > _TELLING_SIDE]
        shape = min(unequal, key=prod, default=self.shape)
        kernels = {kernel.entry: kernel for kernel in runner.builds.device(shape).kernels}
        for launch in self._trials.recording(shape).launches[-1:]:
            fixed_block = () if runner.code.size_macro else launch.block
            names.learn_launch(sides_passed(names, kernels[launch.entry], launch, shape), fixed_block)

    def _screened(self, candidate: Candidate, version: Version, rival: EditStep | None) -> EditStep | None:
        """Runs an edit at the first shape and, for as long as it may be a cure or beat its `rival`, at the others."""
        real, effects, may_cure = self._clues.real_size, list[Effect](), True
        for number, shape in enumerate(self._shapes):
            effects.append(effect := Effect(self._trials.outcome_before(shape), self._trials.run(version, shape)))
            if not number:
                self._suspicion.note(candidate, effect)
            may_cure &= self._is_right(effect.after)
            first = effects[0]
            has_helped = number > 0 and bool(first.puts_right or (first.is_safer and first.after.is_right_and_safe))
            is_useful = may_cure if real else first.helps or (may_cure and not self._clues.failing)
            if effect.spoils(has_helped) or not is_useful or (rival and not may_cure and _is_behind(effects, rival)):
                return None
        if real:
            return EditStep(candidate, may_cure=True) if self._trials.cures(version, real) else None
        if not may_cure and _changes_a_constant(candidate) and effects[0].before.shares["launch"]:
            return None
        step = EditStep(candidate, tuple(effects), proof_of(candidate, effects), may_cure)
        # Storing nothing but zeros ends a race too.
        return step if step.proof or may_cure or any(effect.added >= LEAST_GAIN for effect in effects) else None

    def _is_right(self, outcome: Outcome) -> bool:
        return outcome.is_right_and_safe and (bool(self._clues.failing) or not outcome.bad_calls)

    def _ranking_clues(self) -> Clues:
        """Adds what a trial shows. Host code that fails to pass M and then N is suspected before a wrong kernel."""
        clues, shares = self._clues, self._trials.outcome_before(self.shape).shares
        stores, threads = shares.get("stores", 1), clues.threads_per_cell
        if threads > _MOST_THREADS_PER_CELL or stores <= threads < 1 or (stores < 1 and not clues.fails_at_usual_size):
            clues = replace(clues, symptoms=clues.symptoms | {"odd-grid"})
        lacks_input = any(1 > shares[sent] >= shares.get(used, 0) - 0.01 for sent, used in _SENT_AND_USED)
        passed = self._trials.recording(self.shape).inputs_passed(self._trials.runner.probe(self.shape))
        is_misplaced = passed not in (["M", "N"], []) and shares.get("terms", 0) < _FEW_TERMS
        is_suspect = lacks_input or is_misplaced or (shares["calls"] < 1 and shares.get("ends", 1))
        can_wait = clues.suspect == "kernel" and "never-finishes" not in clues.symptoms
        return replace(clues, suspect="host") if is_suspect and can_wait else clues


def _changes_a_constant(candidate: Candidate) -> bool:
    """A larger tile hides many faults at a small shape, and so is no step unless the launch was refused."""
    return candidate.kind in ("number", "constant") and candidate.node.root.kind != "function"


def _is_behind(effects: list[Effect], rival: EditStep) -> bool:
    """Says whether an edit has done worse than a step so far, or no better at two shapes."""
    lead = sum(ours.gain - theirs.gain for ours, theirs in zip(effects, rival.effects, strict=False))
    return lead < (LEAST_GAIN if len(effects) > 1 else -LEAST_GAIN)


def _beats(step: EditStep, earlier: EditStep) -> bool:
    """The less likely an edit, the more it must gain."""
    return step.gain > earlier.gain * (_CLEARLY_MORE + _MORE_BY_COST * (step.candidate.cost - earlier.candidate.cost))


def _fewest_to_try(step: EditStep) -> int:
    if not step.proof:
        return _TRIED_BEFORE_A_PROOF if step.is_likely else _TRIED_BEFORE_ANY
    return _TRIED_BEFORE_A_CLASSIC if step.candidate.cost <= _CLASSIC else _TRIED_BEFORE_A_PROOF


def _is_new(step: EditStep, taken: list[EditStep]) -> bool:
    """Says whether a step may lead further than those that led nowhere. One that gains no more will not."""
    return all(step.gain > _CLEARLY_MORE * each.gain or step.proof not in (None, each.proof) for each in taken)


def _screening_shapes(clues: Clues, fails: Callable[[Shape], bool]) -> tuple[Shape, ...]:
    """Returns the smallest telling shape that shows the fault, and then the others, unequal sides first."""
    failing = clues.failing or clues.shapes[:1]
    if clues.real_size:  # these only weed out the edits that spoil what works
        return tuple(
            sorted((shape for shape in clues.shapes if len(set(shape)) == 3), key=prod)[:3] or clues.shapes[:2]
        )
    if clues.threads_per_cell > _MOST_THREADS_PER_CELL:  # on such a grid only the tiniest shapes are quick
        return tuple(sorted(failing, key=lambda shape: (shape == (1, 1, 1), prod(shape))))[:1]
    if clues.fails_at_usual_size:  # a shape with edges could show a second fault, which would hide this one's cure
        failing = tuple(shape for shape in clues.shapes if is_round(shape) or shape == clues.shapes[0])
    in_order = sorted(failing, key=lambda shape: (min(shape) < _TELLING_SIDE, shape == (1, 1, 1), prod(shape)))
    first = next(filter(fails, in_order), in_order[0])  # the clues may be from other inputs, or only a guess
    others = [shape for shape in clues.shapes if shape != first]
    return first, *sorted(others, key=lambda shape: (len(set(shape)) < 3, shape not in clues.failing, prod(shape)))


def _in_calls_like_the_failing(candidates: list[Candidate], program: StudentProgram, clues: Clues) -> list[Candidate]:
    """Where the product is right and only a call fails, just the calls of that function are worth editing."""
    calls = [node for node in program.own_nodes if node.kind == "call"]
    failing = {call.word for call in calls if Place(call.file.name, call.line) in clues.places}
    editable = {node for call in calls if call.word in failing for node in call.walk()}
    return [candidate for candidate in candidates if candidate.node in editable]
