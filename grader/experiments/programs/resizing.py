"""Gives a `main` ragged sizes in place of its own, since a round size hides how its grid is worked out.

At 1,024, `n / 16` and `(n + 15) / 16` are the same grid, and at 4 one block is enough. The text only suggests which
names hold the sizes. A change counts only if the launch is then seen to have those very sizes.
"""

import re
from collections.abc import Iterator, Mapping
from math import prod

from msgspec import Struct

from grader.experiments.programs.choice import ReadKernel
from grader.records import Shape

_RAGGED_BY, _MOST_NAMES = 13, 3
_SETTING = r"\b(\w++)([ \t=(]++)({})\b"


class Resizing(Struct, frozen=True):
    """New values for the names that hold a program's sizes."""

    names: frozenset[str]
    lengths: dict[int, int]  # by the old value
    shape: Shape

    def applied(self, sources: Mapping[str, str]) -> dict[str, str]:
        """Returns the sources with the new values. No line moves."""

        def changed(found: re.Match[str]) -> str:
            return f"{found[1]}{found[2]}{self.lengths[int(found[3])]}" if found[1] in self.names else found[0]

        setting = _SETTING.format("|".join(map(str, self.lengths)))
        return {file: re.sub(setting, changed, text) for file, text in sources.items()}


def side_names(sources: Mapping[str, str], read: ReadKernel) -> list[str]:
    """Returns the names that are given the length of a side, less those that the kernel takes for a tile."""
    setting, best = _SETTING.format("|".join(map(str, read.sighting.shape))), read.readings.best
    tiles = {slot.name for slot, role in zip(best.slots, best.roles, strict=True) if role is None}
    names = (name for text in sources.values() for name, between, _ in re.findall(setting, text) if between != "(")
    return [name for name in dict.fromkeys(names) if name not in tiles and name != "return"]


def resizings(names: list[str], read: ReadKernel, multiple_of: int) -> Iterator[Resizing]:
    """Yields the changes to try. There are none if the launch already shows a mistake, or that there is none."""
    sighting, rule = read.sighting, read.readings.best.rule
    rows, inner, cols = sighting.shape
    is_telling = rows % rule.step and cols % rule.step and prod(sighting.launch.grid) > 1
    is_telling = is_telling and all(side % covers for side in (rows, cols) for _, covers in rule.x + rule.y)
    if is_telling or read.readings.own.rule != rule or not names:
        return
    lengths = {
        side: -(-(number * rule.step + _RAGGED_BY) // multiple_of) * multiple_of
        for number, side in enumerate(sorted(set(sighting.shape)), 2)
    }
    may_be_tile = len(names) > 1 and not lengths.keys().isdisjoint(sighting.launch.block)
    for chosen in [[name] for name in names[:_MOST_NAMES]] if may_be_tile else [names]:
        yield Resizing(frozenset(chosen), lengths, (lengths[rows], lengths[inner], lengths[cols]))
