"""Gives a `main` other sizes in place of its own, since one size hides much of what it does at the others.

At 1,024, `n / 16` and `(n + 15) / 16` are the same grid. At a square, no side can be taken for another. At a small
size, a fixed grid is enough, and a branch for large ones is not taken. The text only suggests which names hold the
sizes. A change counts only if the launch is then seen to have those very sizes.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from math import prod
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from grader.experiments.evidence import Doubt, Geometry
from grader.experiments.programs.choice import ReadKernel
from grader.experiments.programs.facts import own_launch_of
from grader.experiments.programs.main_run import Invocation, SeenMain
from grader.experiments.programs.readings import LaunchReading
from grader.rubric.schema import Code
from grader.rubric.signature import SIDES

_RAGGED_BY, _MOST_NAMES = 13, 3
_LARGE, _SMALLEST_TILE = 1024, 8
_SETTING = re.compile(r"\b(\w++)([ \t=(]++)(\d{1,9}(?: *<< *\d\d?)?)\b")
# By how many places hold a size: which side each may be. Four are two heights and widths, in either order.
_UNEQUAL: dict[int, list[tuple[int, ...]]] = {3: [(0, 1, 2)], 4: [(0, 1, 1, 2), (1, 0, 2, 1)]}
Setting = tuple[str | int, int]  # a name or the position of a number that we made up, and its value
Purpose = Literal["unequal", "ragged", "large"]


class Resizing(Struct, frozen=True):
    """New values for the names, or the arguments, that hold a program's sizes."""

    purpose: Purpose
    lengths: dict[Setting, int]

    def applied(self, sources: Mapping[str, str]) -> dict[str, str]:
        """Returns the sources with the new values. No line moves."""

        def changed(found: re.Match[str]) -> str:
            return f"{found[1]}{found[2]}{self.lengths.get((found[1], _value(found[3])), found[3])}"

        return {file: _SETTING.sub(changed, text) for file, text in sources.items()}

    def started(self, invocation: Invocation) -> Invocation:
        """Returns the invocation with the new values."""
        guesses = tuple(self.lengths.get(each, each[1]) for each in enumerate(invocation.guesses))
        is_guessed = invocation.arguments and guesses
        return Invocation(tuple(map(str, guesses)) if is_guessed else invocation.arguments, guesses)


def side_names(sources: Mapping[str, str], read: ReadKernel) -> list[str]:
    """Returns the names that are given the length of a side, less those that the kernel takes for a tile."""
    return list(dict.fromkeys(name for name, _ in _named_sides(sources, read)))


def resizings(
    purpose: Purpose, sources: Mapping[str, str], invocation: Invocation, read: ReadKernel, code: Code
) -> Iterator[Resizing]:
    """Yields the changes to try. There are none if the program's own size already shows what they would."""
    shape, rule = read.sighting.shape, read.readings.best.rule
    is_guessed = set(shape) <= set(invocation.guesses)
    settings: Sequence[Setting] = list(enumerate(invocation.guesses)) if is_guessed else _named_sides(sources, read)

    def length(number: int) -> int:
        steps = number + (_LARGE // rule.step if purpose == "large" else 2)
        return -(-(steps * rule.step + _RAGGED_BY) // code.multiple_of) * code.multiple_of

    if purpose == "unequal":
        if not code.square and len(set(shape)) < len(SIDES) and set(read.readings.best.roles) >= set(SIDES):
            for order in _UNEQUAL.get(len(settings), ()):
                yield Resizing(purpose, dict(zip(settings, map(length, order), strict=True)))
        return
    if purpose == "large":
        is_wanted = max(shape) < _LARGE and length(len(SIDES)) <= code.max_side
    else:
        covered = [rule.step, *(covers for _, covers in rule.x + rule.y)]
        is_round = any(side % each == 0 for side in shape[::2] for each in covered)
        is_wanted = not is_guessed and (is_round or prod(read.sighting.launch.grid) <= 1)
    olds = sorted({old for _, old in settings})
    may_be_tile = not is_guessed and len(settings) > 1 and not set(olds).isdisjoint(read.sighting.launch.block)
    choices: list[Sequence[Setting]] = [[each] for each in settings[:_MOST_NAMES] if may_be_tile]
    choices.append(settings)
    for chosen in choices if is_wanted and settings else ():
        yield Resizing(purpose, {each: length(olds.index(each[1])) for each in chosen})


def followed(read: ReadKernel, main: SeenMain, resizing: Resizing) -> ReadKernel | None:
    """Returns the kernel with its launch in a resized `main`, or None if that has not got the new sizes."""
    again = read.seen_again(main, None)
    sides = set(again.readings.own.sighting.shape) if again else set()
    return again if sides and sides <= set(resizing.lengths.values()) else None


def with_fault_of(resized: ReadKernel, read: ReadKernel) -> LaunchReading | None:
    """Returns the program's own reading with a mistake that only the resized launch shows, if there is one."""
    own, best, there = read.readings.own, read.readings.best, resized.readings.own
    made, faulty = own.sighting.launch, replace(own, roles=there.roles)
    if not there.sighting.is_certain or not faulty.fits_own_launch:
        return None
    rules = (there.rule, replace(there.rule, extra=own.rule.extra)) if there.rule != best.rule else ()
    fitting = (rule for rule in rules if rule.at(own.sighting.shape) == Geometry(made.grid, made.block))
    faulty = replace(faulty, rule=next(fitting, own.rule))
    return faulty if faulty != own else None


def doubt_from(read: ReadKernel, main: SeenMain, resizing: Resizing, code: Code) -> Doubt | None:
    """Returns what a resized `main` does that our launches of its kernel would not show."""
    run, kernel = main.run, read.sighting.kernel
    has_failed = any(call.error for call in run.calls)
    is_sure = resizing.purpose == "unequal" and len(resizing.lengths) == len(SIDES)  # any three lengths are a product
    if not any(call.launch and call.launch.entry == kernel.entry for call in run.calls):
        has_ended_well = run.ending.kind in ("returned", "exited") and not run.ending.status and not has_failed
        may_be_refused = resizing.purpose == "unequal" and not is_sure
        return "another-way" if main.launches or (has_ended_well and not may_be_refused) else None
    if again := followed(read, main, resizing):
        there = replace(again, readings=replace(again.readings, best=again.readings.own))
        if again.seen and again.seen.is_overwritten:
            return "overwritten"
        is_sound = there.sighting.is_certain and own_launch_of(main, there, (), code, True).moves_its_data
        return "unequal-sides" if is_sure and (has_failed or not is_sound) else None
    again = read.seen_again(main, None)
    if again is None:
        return "unequal-sides" if is_sure else None
    return "padded" if set(again.readings.own.sighting.shape).isdisjoint(read.sighting.shape) else None


def may_be_padded(sources: Mapping[str, str], read: ReadKernel) -> bool:
    """Returns whether a round side of the launch is written nowhere, and a slightly shorter length is."""
    written = {old for _, old in _settings(sources)} - set(read.sighting.launch.block)
    unwritten = [side for side in read.sighting.shape if side not in written and side % _SMALLEST_TILE == 0]
    step = read.readings.best.rule.step
    return any(max(side - step, side // 2) < length < side for side in unwritten for length in written)


def _value(written: str) -> int:
    number, _, shift = written.partition("<<")
    return int(number) << int(shift or 0)


def _settings(sources: Mapping[str, str]) -> list[tuple[str, int]]:
    found = (each for text in sources.values() for each in _SETTING.findall(text))
    return list(
        dict.fromkeys((name, _value(old)) for name, between, old in found if between != "(" and name != "return")
    )


def _named_sides(sources: Mapping[str, str], read: ReadKernel) -> list[tuple[str, int]]:
    best = read.readings.best
    tiles = {slot.name for slot, role in zip(best.slots, best.roles, strict=True) if role is None}
    return [each for each in _settings(sources) if each[1] in read.sighting.shape and each[0] not in tiles]
