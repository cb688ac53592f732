"""The rules by which a grid and a block may follow the size. One launch shows only their values at its own size."""

from collections.abc import Iterator
from itertools import product
from math import lcm, prod

from msgspec import Struct
from msgspec.structs import replace

from grader.cuda.devices.interface import Launch
from grader.experiments.evidence import Geometry
from grader.experiments.programs.sighting import sizes_at
from grader.records import Shape

_USUAL_TILES = (16, 32, 8, 4)
_LONGEST_TILE, _SHORTEST_STEP, _STEP_OF_ONE_BLOCK = 128, 32, 4
_MOST_COVERS = 3
_ROUNDINGS = ((False, False), (True, False), (False, True), (True, True))
_TURNED = {"rows": "cols", "cols": "rows"}
# How many blocks lie along one axis of the grid: the product of these sizes, each divided by what one block covers.
Axis = tuple[tuple[str, int], ...]


class GridRule(Struct, frozen=True):
    """Gives a grid and a block for any shape."""

    block: tuple[int | str, ...]  # each side is a number, or a size that it follows
    x: Axis
    y: Axis = ()
    extra: tuple[int, int, int] = (0, 0, 0)  # blocks to add along each axis
    rounds_down: tuple[bool, bool] = (False, False)  # along x and y

    def at(self, shape: Shape, shared_bytes: int = 0) -> Geometry:
        """Returns the grid and the block at this shape."""
        sizes = sizes_at(shape)
        counts = [
            prod((sizes[size] + (0 if is_down else covers - 1)) // covers for size, covers in axis)
            for axis, is_down in zip((self.x, self.y), self.rounds_down, strict=True)
        ]
        x, y, z = (count + extra for count, extra in zip((*counts, 1), self.extra, strict=True))
        across, down, deep = (sizes[side] if isinstance(side, str) else side for side in self.block)
        return Geometry((x, y, z), (across, down, deep), shared_bytes)

    @property
    def step(self) -> int:
        """A length whose multiples leave no ragged tile."""
        if any(isinstance(side, str) for side in self.block):
            return _STEP_OF_ONE_BLOCK
        tile = lcm(*(covers for size, covers in self.x + self.y if size != "cells"))
        return min(tile * -(-_SHORTEST_STEP // tile), _LONGEST_TILE)

    def turned(self) -> "GridRule":
        """Returns the rule with rows and columns exchanged. At a square, the two are the same."""
        x, y = (tuple((_TURNED.get(size, size), covers) for size, covers in axis) for axis in (self.x, self.y))
        return replace(self, block=tuple(_TURNED.get(str(side), side) for side in self.block), x=x, y=y)


def _usual_rule(tile: int) -> GridRule:
    return GridRule((tile, tile, 1), (("cols", tile),), (("rows", tile),))


USUAL_RULE = _usual_rule(_USUAL_TILES[0])


def candidate_rules(launch: Launch, shape: Shape) -> list[GridRule]:
    """Returns the rules that may suit a launch's kernel, with x along the columns. Those that fit it come first."""

    def misfit(rule: GridRule) -> bool:
        return all(each.at(shape) != Geometry(launch.grid, launch.block) for each in (rule, rule.turned()))

    layers = (0, 0, launch.grid[2] - 1)
    rules = (*_with_fixed_block(launch, shape), *_following(launch, shape)) if min(launch.block) else ()
    own = [replace(rule, extra=layers) for rule in rules]
    return list(dict.fromkeys([*sorted(own, key=misfit), *map(_usual_rule, _USUAL_TILES)]))


def rule_as_launched(suiting: GridRule, launch: Launch, shape: Shape) -> GridRule:
    """Returns the rule nearest to one that suits the kernel that gives this very launch, with any mistake in it."""
    own = Geometry(launch.grid, launch.block)
    following = [rule for each in _following(launch, shape) for rule in (each, each.turned()) if rule.at(shape) == own]
    if suiting.at(shape).block != launch.block:
        if following:
            return following[0]
        suiting = replace(suiting, block=launch.block)
    turned = replace(suiting.turned(), block=suiting.block)
    for plain, rounds_down in product((suiting, turned), _ROUNDINGS):
        if (rule := replace(plain, rounds_down=rounds_down)).at(shape) == own:
            return rule
    x, y, z = (made - needed for made, needed in zip(launch.grid, suiting.at(shape).grid, strict=True))
    if min(x, y, z) >= 0:  # one spare block shows all that more would
        return replace(suiting, extra=(min(x, 1), min(y, 1), launch.grid[2] - 1))
    x, y, z = (side - 1 for side in launch.grid)
    return GridRule(suiting.block, (), (), (x, y, z))


def _with_fixed_block(launch: Launch, shape: Shape) -> Iterator[GridRule]:
    (rows, _, cols), (width, height, _), block = shape, launch.grid, launch.block
    across, down, threads = block[0], block[1], prod(block)
    flat = [GridRule(block, (("cells", covers),)) for covers in _covers(rows * cols, width, threads)]
    yield from flat[:1] if height == down == 1 else ()
    for along_x, along_y in dict.fromkeys(((cols, rows), (rows, cols))):
        pairs = [(across, down), (down, across)]
        pairs += sorted(product(_covers(along_x, width, across), _covers(along_y, height, down)), key=_is_oblong)
        yield from (GridRule(block, (("cols", x),), (("rows", y),)) for x, y in pairs)
    if height == 1:
        yield from flat
        yield from (GridRule(block, (("cols", covers),)) for covers in (threads, down, 1))
        tiles = (GridRule(block, (("cols", side), ("rows", side))) for side in (across, 16, 32, 64, 128))
        yield from (rule for rule in tiles if rule.at(shape).grid[0] == width)


def _following(launch: Launch, shape: Shape) -> Iterator[GridRule]:
    """Yields the rules in which the block grows with P, as in `<<<1, dim3(n, n)>>>` and `<<<n, n>>>`."""
    (rows, _, cols), (across, down, _) = shape, launch.block
    if sorted((across, down)) == sorted((rows, cols)):
        yield GridRule(("cols", "rows", 1), ())
    elif down == 1 and across == rows * cols:
        yield GridRule(("cells", 1, 1), ())
    elif down == 1 and across in (rows, cols):
        yield GridRule(("cols", 1, 1), (("rows", 1),) if launch.grid[0] > 1 else ())


def _covers(length: int, blocks: int, threads: int) -> list[int]:
    """Returns how much of a side one block may cover: a cell for each thread, or what the grid suggests."""
    likely = sorted({*(2**power for power in range(11)), *(threads * times for times in range(2, 17))})
    fitting = [covers for covers in likely if -(-length // covers) == blocks and (blocks > 1 or covers > threads)]
    rounded_down = [covers for covers in likely if length // covers == blocks]
    return list(dict.fromkeys([threads, *fitting[: _MOST_COVERS - 1], *rounded_down[-1:]]))


def _is_oblong(covers: tuple[int, int]) -> bool:
    return covers[0] != covers[1]
