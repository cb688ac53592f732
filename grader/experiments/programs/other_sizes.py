"""Runs a program's `main` at other sizes than its own, since one size hides much of what it does at the others.

At 1,024, `n / 16` and `(n + 15) / 16` are the same grid. At a square, no side can be taken for another. At a small
size, a fixed grid is enough, and a branch for large ones is not taken. So `main` must be seen at sides that differ and
are one past a tile, or a person decides. It is also tried at large sides that are one short of a tile.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import count, islice

from msgspec import Struct
from msgspec.structs import replace

from grader.cuda.runtime.hardware import launch_refusal
from grader.experiments.evidence import Doubt
from grader.experiments.host_runs.without_libraries import PRODUCTS
from grader.experiments.programs.choice import ReadKernel
from grader.experiments.programs.facts import own_launch_of
from grader.experiments.programs.grids import GridRule
from grader.experiments.programs.main_run import SeenLaunch, SeenMain
from grader.experiments.programs.readings import LaunchReading, TryReading, as_launched
from grader.experiments.programs.resizing import Resizing, Setting, resizings, side_settings
from grader.experiments.programs.sighting import Sighting
from grader.experiments.programs.true_run import PlacedDoubt
from grader.rubric.schema import Code
from grader.rubric.signature import SIDES

_SMALL, _LARGE, _SMALLEST_TILE = 64, 1024, 8
_MOST_LENGTHS, _MOST_TILES = 7, 4


class Trial(Struct, frozen=True):
    """One run of `main` with other sizes."""

    resizing: Resizing
    sighting: Sighting | None = None  # its launch, if every side changed and the data still moved
    doubt: Doubt | None = None


class OtherSizes:
    """The runs of one `main` at other sizes.

    `run` makes one, and returns None if that version does not build. `run_truly` makes one in which the kernels run.
    """

    def __init__(
        self,
        sources: Mapping[str, str],
        main: SeenMain,
        read: ReadKernel,
        code: Code,
        run: Callable[[Resizing, Callable[[Sighting], bool]], SeenMain | None],
        run_truly: Callable[[Resizing, Sighting], PlacedDoubt],
    ) -> None:
        self._main, self._read, self._code, self._run, self._run_truly = main, read, code, run, run_truly
        self._sources = sources
        self._shapes = {sighting.shape for _, sighting in read.launches_in(main)}
        self._sides = {side for shape in self._shapes for side in shape}
        self._groups = side_settings(sources, main.invocation, read, self._sides)
        has_equal_sides = len(set(read.sighting.shape)) < len(SIDES)
        self._hides_shapes = not code.square and has_equal_sides
        self._are_unequal = self._hides_shapes and read.readings.takes_any_shape
        self._misfit: Doubt = "unequal-sides" if self._are_unequal else "other-sides"
        self._step = max(read.readings.best.rule.step, code.multiple_of)
        while self._step % (2 * code.multiple_of) == 0 and (len(SIDES) + 1) * self._step > code.max_side:
            self._step //= 2
        self._is_tile: dict[Setting, bool] = {}

    def explore(self, attempt: TryReading) -> tuple[ReadKernel, Trial | None]:
        """Returns the kernel with an own launch that agrees with every run, and the first run to show a mistake."""
        read, best, remainder = self._read, self._read.readings.best, 1
        first = self._first_to_follow(self._lengths(1, remainder), self._groups)
        if not (first and first.sighting):
            side = self._lengths(1, remainder)[0]
            if not ((run := attempt(read.readings.own, (side, side, side), True)) and run.flawless):
                remainder = 0  # ragged sizes are lost already, and so `main` may refuse them
                first = self._first_to_follow(self._lengths(2, remainder), self._groups) or first
        first = first and self._with_sides_apart(first)
        if not (first and first.sighting):
            return replace(read, doubt=first.doubt if first else "unvaried"), None
        if self._hides_shapes and not self._are_unequal and self._has_kernel_for_other_shapes(first.resizing):
            return replace(read, doubt="another-way"), None

        def shows_mistake(trial: Trial) -> bool:
            there = as_launched(best, [trial.sighting])[0] if trial.sighting else best
            return (there.roles, there.rule) != (best.roles, best.rule)

        def again(tiles: int) -> Trial:
            lengths = self._lengths(tiles, -remainder)
            if len(self._shapes) == 1 and not self._code.square:  # now another side is the longest
                lengths[: len(SIDES)] = reversed(lengths[: len(SIDES)])
            return self._trial(replace(first.resizing, lengths=lengths))

        trials = [first]
        if shows_mistake(first):  # one launch does not say which mistake it is
            trials.append(second if (second := again(3)).sighting else replace(second, doubt="irregular"))
        if len(self._shapes) == 1 and max(self._sides) < _LARGE < self._code.max_side - len(SIDES) * self._step:
            large = again(_LARGE // self._step + 1)  # arrays of a fixed length may well be too short for it
            trials += [large] if large.sighting or large.doubt in ("another-way", "untried") else []
        own, fits = as_launched(best, [read.sighting, *(each.sighting for each in trials if each.sighting)])
        own = replace(own, shared_bytes=read.readings.own.shared_bytes)
        trials = [each if _is_vouched(each, own, attempt) else replace(each, doubt=self._misfit) for each in trials]
        doubt = next((each.doubt for each in reversed(trials) if each.doubt), None if fits else "irregular")
        doubt, place = (doubt, None) if doubt else self._doubt_of_true_run(own, first, attempt)
        read = replace(read, readings=replace(read.readings, own=own), doubt=doubt, doubt_place=place)
        return read, next(filter(shows_mistake, trials), None)

    def _with_sides_apart(self, trial: Trial) -> Trial:
        """Returns a better trial than one that is still a square, if `main` sets its sides as in `cols = rows`."""
        if not (self._are_unequal and trial.sighting and len(set(trial.sighting.shape)) < len(SIDES)):
            return trial
        surest = side_settings(self._sources, self._main.invocation, self._read, self._sides, derived=True)[:1]
        groups = [each for each in surest if len(each) >= len(SIDES) and each not in self._groups]
        return self._first_to_follow(trial.resizing.lengths, groups) or trial

    def _has_kernel_for_other_shapes(self, equal: Resizing) -> bool:
        """Returns whether a `main` whose kernel takes only squares multiplies in another way if the sides differ."""
        unequal = (each for each in resizings(list(equal.ranks), equal.lengths, True) if each != equal)
        runs = (self._run(each, self._is_resized) for each in unequal)
        return any(main and _multipliers(main) - _multipliers(self._main) for main in runs)

    def _doubt_of_true_run(self, own: LaunchReading, first: Trial, attempt: TryReading) -> PlacedDoubt:
        """Runs `main` with its kernels, at the first small size at which its launch is flawless on our memory."""

        def trials() -> Iterator[Trial]:
            if max(self._read.sighting.shape) <= _SMALL:
                yield Trial(Resizing(), self._read.sighting)
            yield first
            yield self._trial(replace(first.resizing, lengths=self._lengths(2, 0)))

        for trial in trials():
            if trial.sighting and (run := attempt(own, trial.sighting.shape, True)) and run.flawless:
                return self._run_truly(trial.resizing, trial.sighting)
        return None, None

    def _lengths(self, tiles: int, remainder: int) -> list[int]:
        """Returns lengths from so many tiles up, which the rubric allows and the program does not have."""
        unit = self._code.multiple_of
        lengths = (-(-(number * self._step + remainder) // unit) * unit for number in count(tiles))
        return list(islice((each for each in lengths if each not in self._sides), _MOST_LENGTHS))

    def _first_to_follow(self, lengths: Sequence[int], groups: list[list[Setting]]) -> Trial | None:
        """Returns the first trial that has a launch to go by, or else the first to raise a doubt."""
        doubtful = None
        for trial in self._trials(lengths, groups):
            if trial.sighting:
                return trial
            doubtful = doubtful or (trial if trial.doubt else None)
        return doubtful

    def _trials(self, lengths: Sequence[int], groups: list[list[Setting]]) -> Iterator[Trial]:
        for group in groups:
            settings = [each for each in group if len(group) == 1 or not self._sets_only_the_block(each)]
            for resizing in resizings(settings, lengths, self._are_unequal) if settings else ():
                yield self._trial(resizing)

    def _sets_only_the_block(self, setting: Setting) -> bool:
        """Returns whether a number that is as long as a side, and as a side of the block, is the latter."""
        own = self._read.sighting
        if setting[1] in own.launch.block and setting not in self._is_tile and len(self._is_tile) < _MOST_TILES:
            main = self._run(Resizing({setting: 0}, [2 * setting[1]]), self._is_resized)
            launches = (each for _, each in self._read.launches_in(main)) if main else ()
            self._is_tile[setting] = any(
                each.launch.block != own.launch.block and each.room == own.room for each in launches
            )
        return self._is_tile.get(setting, False)

    def _is_resized(self, sighting: Sighting) -> bool:
        return sighting.kernel.name == self._read.sighting.kernel.name and self._sides.isdisjoint(sighting.shape)

    def _is_elsewhere(self, launch: tuple[SeenLaunch, Sighting]) -> bool:
        """Returns whether a launch is made on another line than the own one, as one to warm up is."""
        call, own = launch[0].call, self._read.seen.call if self._read.seen else launch[0].call
        return (call.place, call.callers) != (own.place, own.callers)

    def _trial(self, resizing: Resizing) -> Trial:
        trial, main = Trial(resizing), self._run(resizing, self._is_resized)
        if main is None:
            return trial
        own, run = self._read.sighting, main.run
        trial = replace(trial, doubt="untried" if main.ran_out_of_time else None)
        has_failed = not _failures(main) <= _failures(self._main)
        if not any(call.launch and call.name == own.kernel.name for call in run.calls):
            has_ended_well = run.ending.kind in ("returned", "exited") and not run.ending.status and not has_failed
            # If we stopped it, the kernel may have been yet to come, after those that also run at its own sizes.
            has_multiplied = _multipliers(main) - (_multipliers(self._main) if main.was_stopped else set())
            return replace(trial, doubt="another-way" if has_multiplied or has_ended_well else trial.doubt)
        misfit = replace(trial, doubt=self._misfit)
        launches = list(self._read.launches_in(main))
        resized = (each for each in launches if self._is_resized(each[1]))
        seen, sighting = min(resized, key=self._is_elsewhere, default=(None, None))
        if seen is None or sighting is None:
            return trial if launches and not has_failed else misfit
        if resizing.needs_three_sides and len(set(sighting.shape)) < len(SIDES):
            return trial
        if has_failed or not self._is_as_sound(main, self._read.with_launch(seen, sighting)):
            return misfit
        refusal = launch_refusal(sighting.launch)
        doubts: dict[Doubt, object] = {
            "overwritten": seen.is_overwritten,
            "other-sides": refusal and refusal.cause == "too-much-shared-memory" and not launch_refusal(own.launch),
            "padded": any(side % _SMALLEST_TILE == 0 for side in set(sighting.shape) - set(resizing.lengths)),
        }
        return replace(trial, sighting=sighting, doubt=next((doubt for doubt in doubts if doubts[doubt]), None))

    def _is_as_sound(self, main: SeenMain, there: ReadKernel) -> bool:
        """Returns whether the memory, the copies and the numbers of a resized launch fit as well as the own one's."""
        own, reading = self._read.sighting, there.readings.own
        sighting = reading.sighting
        compiled_in = {slot.name: slot.value for slot in sighting.constants}
        moves, moved = (
            own_launch_of(*each, (), self._code, True).moves_its_data
            for each in ((main, there), (self._main, self._read))
        )
        return (
            moves >= moved
            and sighting.exact_fits >= own.exact_fits
            and len(sighting.unexplained) <= len(own.unexplained)
            and reading.constants_at(sighting.shape).items() <= compiled_in.items()
        )


def _is_vouched(trial: Trial, own: LaunchReading, attempt: TryReading) -> bool:
    """Returns whether our own launches have the trial's block at its size, or else its launch is right as it stands."""
    sighting = trial.sighting
    if sighting is None or own.geometry_at(sighting.shape).block == sighting.launch.block:
        return True
    exact = replace(as_launched(own, [sighting])[0], rule=GridRule.always(sighting.launch))
    return max(sighting.shape) < _LARGE and bool((run := attempt(exact, sighting.shape, True)) and run.flawless)


def _multipliers(main: SeenMain) -> set[str]:
    return main.kernel_names | {call.name for call in main.run.calls if call.kind in PRODUCTS}


def _failures(main: SeenMain) -> set[object]:
    return {(call.place, call.error) for call in main.run.calls if call.error}
