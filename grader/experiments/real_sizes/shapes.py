"""Chooses the shapes at which real sizes are tried."""

import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import permutations
from math import isqrt, prod

from grader.cuda.compiler.tokens import CppToken
from grader.records import Shape
from grader.rubric.sizes import ShapeRange

# The second is larger on every side, and has a grid of many blocks and more cells than 16 bits can count.
FIRST, _MEDIUM, _MEDIUM_SQUARE = (19, 3, 23), (301, 5, 223), 161
_LARGEST_SQUARE = 523  # that is run whole where no sample can tell
QUICK_WORK = 2**24  # up to this, all blocks are always run
_LADDER = (128, 192, 256, 384, 512, 768, 1024, 1536, 2048)
_ASSORTED, _SHORT_SIDES = (150, 331, 602, 1283), (13, 7)  # the lengths are odd, or even and no multiple of 4
_USUAL_TILE, _ROUND = 16, 32
_SMALLEST_NAMED, _MOST_NAMED = 98, 6
_NUMBER = r"(?<![\w.])(?:0[xX][\da-fA-F]{1,10}|[1-9]\d{0,11})(?=[uUlL]*(?![\w.]))"
_CONSTANT = re.compile(rf"{_NUMBER}(?:[uUlL]*\s*(?:\*|<<)\s*{_NUMBER}){{0,3}}")
_TILE_AREA = re.compile(r"(?:[1-8] \* )?(?:8|16|32)(?: \* (?:8|16|32))(?: \* [1-8])?")


def work(shape: Shape) -> int:
    """Returns roughly what running all blocks costs: the terms of the product, with each side a whole tile at least."""
    return prod(max(side, _USUAL_TILE) for side in shape)


def is_round(shape: Shape) -> bool:
    """Returns whether no usual tile has a ragged edge at this shape."""
    return all(side % _ROUND == 0 for side in shape)


def is_lopsided(shape: Shape) -> bool:
    """Returns whether one side taken for another would show, even with the largest tiles."""
    return len(set(shape)) == 3 and abs(shape[0] - shape[2]) >= _LADDER[0]


def medium(kind: ShapeRange) -> Shape:
    """Returns a shape with a grid of many blocks in both directions, which is still quick to run."""
    return kind.nearest(_MEDIUM_SQUARE if kind.square else _MEDIUM)


def thin_shapes(kind: ShapeRange) -> list[Shape]:
    """Returns the shapes that have each side long in turn. Squares have none."""
    longest, (short, other) = kind.longest, _SHORT_SIDES
    thin = [(longest, other, short), (_USUAL_TILE, longest, _USUAL_TILE), (short, other, longest)]
    return [] if kind.square else list(map(kind.nearest, thin))


def assorted_shapes(named: list[int], kind: ShapeRange, with_long_inner: bool) -> list[Shape]:
    """Returns quick shapes with one side at each of several lengths. One of those is past every named side."""
    lengths = sorted({*_ASSORTED, max(_ASSORTED[0], *(side // 4 * 4 + 6 for side in named), 0)})
    a, b = _SHORT_SIDES
    assorted = (kind.nearest(shape) for side in lengths for shape in ((side, a, b), (a, side, b), (b, a, side)))
    return [
        shape
        for shape in dict.fromkeys(assorted)
        if work(shape) <= QUICK_WORK and (with_long_inner or shape[1] <= _ASSORTED[1])
    ]


def largest(kind: ShapeRange, with_long_inner: bool) -> Shape:
    """Returns a shape with its sides at the end of the range, and ragged if it may be."""
    return kind.nearest((kind.longest - 3, kind.longest if with_long_inner else _SHORT_SIDES[1], kind.longest - 1))


def slabs(kind: ShapeRange) -> list[Shape]:
    """Returns shapes in which M, N and P in turn are as large as can be, and all blocks can still be run."""
    long, other, short = kind.longest, kind.longest - 3, _SHORT_SIDES[1]
    oblong = [(other, long, short), (short, long, other), (other, short, kind.longest - 1)]
    return [kind.nearest(_LARGEST_SQUARE)] if kind.square else list(map(kind.nearest, oblong))


def flattened(shape: Shape, kind: ShapeRange) -> Shape:
    """Returns the shape with the same P, and so usually the same grid, that takes the least work."""
    return shape if kind.square else (shape[0], kind.step, shape[2])


def named_sides(
    tokens: Sequence[CppToken], sources: Mapping[str, str], starter: Mapping[str, str], kind: ShapeRange
) -> list[int]:
    """Returns the sides that the student's own constants could be limits on, as 512 and 1 << 20 are for 512 and 1,024.

    The text only suggests where to look. Whatever is found there is found by running.
    """
    given = {line.strip() for text in starter.values() for line in text.split("\n")}
    lines = ((file, *pair) for file, text in sources.items() for pair in enumerate(text.split("\n"), 1))
    own = {(file, number) for file, number, line in lines if line.strip() not in given}
    words = (each.text for each in tokens if (each.file, each.line) in own and not each.text.endswith('"'))
    numbers = (_value(found) for found in _CONSTANT.findall(" ".join(words)) if not _TILE_AREA.fullmatch(found))
    sides = (next((side for side in _roots(number) if side < kind.longest), 0) for number in numbers)
    return list(dict.fromkeys(side for side in sides if side >= _SMALLEST_NAMED))[:_MOST_NAMED]


def around(side: int, kind: ShapeRange) -> list[Shape]:
    """Returns the square with this side, and a shape that is just past it on every side."""
    return [kind.nearest(side), kind.nearest((side + 1, side + 3, side + 5))]


def survey_shapes(named: list[int], kind: ShapeRange) -> list[Shape]:
    """Returns many shapes, the least work first, among which host code is likely to choose each of its kernels."""
    shapes = [shape for side in named for shape in around(side, kind)]
    for side in (*_LADDER, kind.longest):
        shapes += [(side, side, side), (side, 3 * side, 2 * side), (side + _LADDER[0] + 1, side + 3, side + 5)]
    for long, other in ((_LADDER[4] + 1, _LADDER[5] + 3), (kind.longest, kind.longest - _LADDER[0] - 1)):
        shapes += [
            (a, b, c) for sides in ((long, other, 1), (long, _ROUND, 2 * _ROUND)) for a, b, c in permutations(sides)
        ]
    return sorted(dict.fromkeys(map(kind.nearest, shapes)), key=work)


def _value(constant: str) -> int:
    value = 1
    for shift, number in re.findall(rf"(<<)?\s*({_NUMBER})", constant):
        value = value << min(int(number, 0), 40) if shift else value * int(number, 0)
    return value


def _roots(number: int) -> Iterator[int]:
    """Yields the side that a number stands for as a side, as a count of cells, and as a count of terms."""
    yield from (number, isqrt(number), round(number ** (1 / 3)))
