"""Draws a grid of numbers as SVG of bounded size. A cell's tone is a class of student.css, so it follows dark mode."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from itertools import groupby, pairwise

from markupsafe import Markup
from msgspec import Struct

Grid = Sequence[Sequence[int]]

CELL = 10  # SVG units; the patterns of base.html are one cell large
LARGEST_DRAWN = 288  # cells a side: the largest matrix, and a margin for stray reads
LARGEST_LABELLED = 20
LARGEST_RULED = 40
MOST_STROKES = 1200


class Drawing(Struct, frozen=True):
    """The SVG shapes of a grid, and what a page needs to know to frame them."""

    rows: int
    columns: int
    cropped: bool  # to the top left corner
    labelled: bool
    tones: frozenset[str]  # those that occur, for the legend
    shapes: Markup


class CellStyle(Struct, frozen=True):
    """Functions from a cell's value to how it is drawn."""

    tone: Callable[[int], str]
    label: Callable[[int], str] | None = None
    region: Callable[[int], int] | None = None  # a heavy line runs between cells of different regions


def draw(grid: Grid, style: CellStyle, largest: int = LARGEST_DRAWN) -> Drawing:
    """Draws the grid, or only its corner if it has over `largest` rows or columns or its pattern is too fine."""
    corner = [row[:largest] for row in grid[:largest]]
    rows, columns = len(corner), len(corner[0])
    boxes = _boxes_by_tone(_map_cells(corner, style.tone))
    borders = list(_borders(_map_cells(corner, style.region))) if style.region else []
    if len(borders) + sum(map(len, boxes.values())) > MOST_STROKES:
        return draw(grid, style, (max(rows, columns) + 1) // 2)
    shapes = [f'<path class="{tone}" d="{"".join(paths)}"/>' for tone, paths in boxes.items()]
    if max(rows, columns) <= LARGEST_RULED:
        shapes.append(f'<path class="rules" d="{_grid_lines(rows, columns)}"/>')
    if borders:
        shapes.append(f'<path class="borders" d="{"".join(borders)}"/>')
    labelled = style.label is not None and max(rows, columns) <= LARGEST_LABELLED
    if labelled and style.label:
        shapes += _labels(corner, style.label, style.tone)
    cropped = (rows, columns) != (len(grid), len(grid[0]))
    return Drawing(rows, columns, cropped, labelled, frozenset(boxes), Markup("".join(shapes)))


def _map_cells(grid: Grid, function: Callable[[int], object]) -> list[tuple[object, ...]]:
    """Applies a function to every cell, calling it only once for each distinct value."""
    results = {value: function(value) for value in set().union(*grid)}
    return [tuple(map(results.__getitem__, row)) for row in grid]


def _runs(values: Sequence[object]) -> Iterator[tuple[object, int, int]]:
    """Yields each run of equal values, with its start and its length in SVG units."""
    start = 0
    for value, equal in groupby(values):
        length = len(list(equal)) * CELL
        yield value, start, length
        start += length


def _boxes_by_tone(tones: list[tuple[object, ...]]) -> dict[str, list[str]]:
    """Covers the grid with rectangles of one tone each. Equal rows share their rectangles."""
    boxes = defaultdict(list)
    for _, y, height in _runs(tones):
        for tone, x, width in _runs(tones[y // CELL]):
            boxes[str(tone)].append(f"M{x} {y}h{width}v{height}h-{width}z")
    return boxes


def _borders(regions: list[tuple[object, ...]]) -> Iterator[str]:
    """Yields the horizontal and then the vertical lines between different regions."""
    yield from (f"M{x} {y}h{length}" for y, x, length in _edges(regions))
    yield from (f"M{x} {y}v{length}" for x, y, length in _edges(list(zip(*regions, strict=True))))


def _edges(rows: list[tuple[object, ...]]) -> Iterator[tuple[int, int, int]]:
    """Yields the position, start and length of each stretch where a row differs from the one above."""
    for index, (above, below) in enumerate(pairwise(rows), 1):
        if above != below:
            changes = [one != other for one, other in zip(above, below, strict=True)]
            yield from ((index * CELL, start, length) for changed, start, length in _runs(changes) if changed)


def _grid_lines(rows: int, columns: int) -> str:
    across = "".join(f"M0 {row * CELL}h{columns * CELL}" for row in range(1, rows))
    return across + "".join(f"M{column * CELL} 0v{rows * CELL}" for column in range(1, columns))


def _labels(grid: Grid, label: Callable[[int], str], tone: Callable[[int], str]) -> list[str]:
    """Returns the cells' labels, grouped by the tone that they stand on."""
    texts = defaultdict(list)
    for y, row in enumerate(grid):
        for x, value in enumerate(row):
            if text := label(value):
                texts[tone(value)].append(f'<text x="{x * CELL + CELL // 2}" y="{y * CELL + CELL // 2}">{text}</text>')
    return [f'<g class="on-{name}">{"".join(cells)}</g>' for name, cells in texts.items()]
