"""Changes the sizes in a program's `main`. The text only suggests where they are, so each change must be run."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from itertools import count

from msgspec import Struct
from msgspec.structs import replace

from grader.cuda.compiler.source.edits import with_spans_replaced
from grader.cuda.compiler.source.integers import written_integers
from grader.experiments.programs.choice import ReadKernel
from grader.experiments.programs.main_run import Invocation

# Which side each may be, if there are heights and widths for two or three matrices.
_HEIGHTS_AND_WIDTHS = ((0, 1, 1, 2, 0, 2), (1, 0, 2, 1, 2, 0))
_LEAST_OF_THOSE = 4
# A `WrittenInteger`'s name, or the position of an argument or of a typed number; and its value.
Setting = tuple[str | int, int]


class Resizing(Struct, frozen=True):
    """New values for the numbers that may hold a program's sizes."""

    ranks: dict[Setting, int | None] = {}  # which of the lengths each gets; None for the longest that any gets
    lengths: Sequence[int] = ()
    needs_three_sides: bool = False  # it gives some the same length, which is a test only if the sides still differ

    @property
    def values(self) -> dict[Setting, int]:
        """The new value of each setting."""
        ranked = {each: self.lengths[rank % len(self.lengths)] for each, rank in self.ranks.items() if rank is not None}
        return {each: ranked.get(each) or max(ranked.values()) for each in self.ranks}

    def applied(self, sources: Mapping[str, str]) -> dict[str, str]:
        """Returns any version of the sources with the new values. No line moves."""
        changed, values = {}, self.values
        for file, found in written_integers(sources).items():
            spans = {(each.start, each.end): new for each in found if (new := values.get((each.name, each.value)))}
            changed[file] = with_spans_replaced(sources[file], spans)
        return changed

    def started(self, invocation: Invocation) -> Invocation:
        """Returns the invocation with the new values."""
        values = self.values
        new = {position: values.get((position, old), old) for position, old in _numbers_in(invocation)}
        arguments = tuple(str(new.get(*each)) for each in enumerate(invocation.arguments))
        return replace(invocation, arguments=arguments, guesses=tuple(new.values()) if invocation.guesses else ())


def side_settings(
    sources: Mapping[str, str], invocation: Invocation, read: ReadKernel, sides: Collection[int], derived: bool = False
) -> list[list[Setting]]:
    """Returns the groups of numbers that may hold these sides, surest first: those given, named, and merely written.

    A number that the kernel takes for a tile is left out. So is one that is `derived` from another side, by default.
    """
    best = read.readings.best
    tiles = {slot.name for slot, role in zip(best.slots, best.roles, strict=True) if role is None}
    found = [each for file in written_integers(sources).values() for each in file if each.value in sides]
    names = {each.name for each in found if each.kind == "named"} - tiles
    found = [each for each in found if each.name not in tiles - {""}]
    found = [each for each in found if derived or not each.uses & (names - {each.name})]
    given: list[Setting] = [each for each in _numbers_in(invocation) if each[1] in sides]
    named = [*given, *dict.fromkeys((each.name, each.value) for each in found if each.kind == "named")]
    written = [*given, *dict.fromkeys((each.name, each.value) for each in found)]
    return [group for group, before in ((given, []), (named, given), (written, named)) if len(group) > len(before)]


def resizings(settings: Sequence[Setting], lengths: Sequence[int], are_unequal: bool) -> Iterator[Resizing]:
    """Yields the ways to give the settings these lengths, in order. With `are_unequal`, equal ones are set apart."""
    apart = [each for each in settings if each[0] != ""]
    if not are_unequal or len(apart) < 2:
        olds = sorted({old for _, old in settings})
        yield Resizing({each: olds.index(each[1]) for each in settings}, lengths)
        return
    for order in (*(_HEIGHTS_AND_WIDTHS if len(apart) >= _LEAST_OF_THOSE else ()), None):
        ranks = dict.fromkeys(settings) | dict(zip(apart, order or count(), strict=False))
        yield Resizing(ranks, lengths, needs_three_sides=order is not None)


def _numbers_in(invocation: Invocation) -> list[tuple[int, int]]:
    words = invocation.arguments or map(str, invocation.guesses)
    return [(position, int(word)) for position, word in enumerate(words) if word.isascii() and word.isdigit()]
