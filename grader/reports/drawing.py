"""A matrix as an SVG picture of bounded size. Tones are classes of student.css, so they follow light and dark."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from itertools import groupby, pairwise

from markupsafe import Markup
from msgspec import Struct

Grid = Sequence[Sequence[int]]

CELL = 10  # SVG units; the patterns of base.html are one cell large
LARGEST_LABELLED = 20
LARGEST_RULED = 40
MOST_STROKES = 1200


class Drawing(Struct, frozen=True):
    rows: int
    columns: int
    cropped: bool  # to the top left corner
    labelled: bool
    tones: frozenset[str]
    shapes: Markup


class Style(Struct, frozen=True):
    """What a cell's value means."""

    tone: Callable[[int], str]
    label: Callable[[int], str] | None = None
    region: Callable[[int], int] | None = None  # a heavy line runs between cells of different regions


def draw(grid: Grid, style: Style, largest: int = 256) -> Drawing:
    """The whole grid; or a corner of it, if it has over `largest` rows or columns or its pattern is too fine."""
    corner = [row[:largest] for row in grid[:largest]]
    rows, columns = len(corner), len(corner[0])
    fills = _fills(_mapped(corner, style.tone))
    borders = list(_borders(_mapped(corner, style.region))) if style.region else []
    if len(borders) + sum(map(len, fills.values())) > MOST_STROKES:
        return draw(grid, style, (max(rows, columns) + 1) // 2)
    shapes = [f'<path class="{tone}" d="{"".join(boxes)}"/>' for tone, boxes in fills.items()]
    if max(rows, columns) <= LARGEST_RULED:
        shapes.append(f'<path class="rules" d="{_rules(rows, columns)}"/>')
    if borders:
        shapes.append(f'<path class="borders" d="{"".join(borders)}"/>')
    labelled = style.label is not None and max(rows, columns) <= LARGEST_LABELLED
    if labelled and style.label:
        shapes += _labels(corner, style.label, style.tone)
    cropped = (rows, columns) != (len(grid), len(grid[0]))
    return Drawing(rows, columns, cropped, labelled, frozenset(fills), Markup("".join(shapes)))


def _mapped(grid: Grid, meaning: Callable[[int], object]) -> list[tuple[object, ...]]:
    meanings = {value: meaning(value) for value in set().union(*grid)}
    return [tuple(map(meanings.__getitem__, row)) for row in grid]


def _runs(values: Sequence[object]) -> Iterator[tuple[object, int, int]]:
    """Each stretch of equal values, with its start and its length in SVG units."""
    start = 0
    for value, equal in groupby(values):
        length = len(list(equal)) * CELL
        yield value, start, length
        start += length


def _fills(tones: list[tuple[object, ...]]) -> dict[str, list[str]]:
    boxes = defaultdict(list)
    for _, y, height in _runs(tones):
        for tone, x, width in _runs(tones[y // CELL]):
            boxes[str(tone)].append(f"M{x} {y}h{width}v{height}h-{width}z")
    return boxes


def _borders(regions: list[tuple[object, ...]]) -> Iterator[str]:
    yield from (f"M{along} {across}h{length}" for across, along, length in _edges(regions))
    yield from (f"M{across} {along}v{length}" for across, along, length in _edges(list(zip(*regions, strict=True))))


def _edges(lines: list[tuple[object, ...]]) -> Iterator[tuple[int, int, int]]:
    for index, (before, after) in enumerate(pairwise(lines), 1):
        if before != after:
            changes = [one != other for one, other in zip(before, after, strict=True)]
            yield from ((index * CELL, start, length) for changed, start, length in _runs(changes) if changed)


def _rules(rows: int, columns: int) -> str:
    across = "".join(f"M0 {row * CELL}h{columns * CELL}" for row in range(1, rows))
    return across + "".join(f"M{column * CELL} 0v{rows * CELL}" for column in range(1, columns))


def _labels(grid: Grid, label: Callable[[int], str], tone: Callable[[int], str]) -> list[str]:
    texts = defaultdict(list)
    for y, row in enumerate(grid):
        for x, value in enumerate(row):
            if text := label(value):
                texts[tone(value)].append(f'<text x="{x * CELL + CELL // 2}" y="{y * CELL + CELL // 2}">{text}</text>')
    return [f'<g class="on-{name}">{"".join(cells)}</g>' for name, cells in texts.items()]
