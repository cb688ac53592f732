"""Draws M or N with some of its elements marked. Marks outside the matrix are drawn in a margin around it."""

from collections.abc import Mapping

from msgspec import Struct

from grader.records import Shape
from grader.reports.drawing import CellStyle, Drawing, draw
from grader.reports.regions import Position
from grader.result import MatrixElement

MATRICES = ("M", "N")
WIDEST_MARGIN = 16


class ElementMark(Struct, frozen=True):
    """How one marked element is drawn."""

    tone: str
    label: str = ""


class MarkedMatrix(Struct, frozen=True):
    """A drawing of M or N. `rows` and `columns` are the matrix's own, without the margin."""

    name: str
    rows: int
    columns: int
    drawing: Drawing
    too_far: int  # marks that lie beyond the widest margin, and are not drawn


def sides_of(matrix: str, shape: Shape) -> tuple[int, int]:
    """Returns the height and width of M or N."""
    rows, inner, columns = shape
    return (rows, inner) if matrix == "M" else (inner, columns)


def is_inside(element: MatrixElement, shape: Shape) -> bool:
    """Returns whether an element lies within its matrix."""
    rows, columns = sides_of(element.matrix, shape)
    return 0 <= element.row < rows and 0 <= element.column < columns


def draw_marked(matrix: str, shape: Shape, marks: Mapping[MatrixElement, ElementMark]) -> MarkedMatrix:
    """Draws one matrix, outlined, with those of the marks that are its own."""
    rows, columns = sides_of(matrix, shape)
    own = {(element.row, element.column): mark for element, mark in marks.items() if element.matrix == matrix}
    near = {at: mark for at, mark in own.items() if _is_near(at[0], rows) and _is_near(at[1], columns)}
    kinds: dict[tuple[ElementMark, bool], int] = {}  # numbers each kind of cell, since `draw` takes numbers

    def kind_at(position: Position) -> int:
        inside = 0 <= position[0] < rows and 0 <= position[1] < columns
        mark = near.get(position) or ElementMark("unmarked" if inside else "margin")
        return kinds.setdefault((mark, inside), len(kinds))

    drawn_rows, drawn_columns = _span(rows, [at[0] for at in near]), _span(columns, [at[1] for at in near])
    grid = [[kind_at((row, column)) for column in drawn_columns] for row in drawn_rows]
    cells = list(kinds)
    style = CellStyle(
        tone=lambda kind: cells[kind][0].tone,
        label=lambda kind: cells[kind][0].label,
        region=lambda kind: cells[kind][1],
    )
    return MarkedMatrix(matrix, rows, columns, draw(grid, style), len(own) - len(near))


def _is_near(index: int, side: int) -> bool:
    return -WIDEST_MARGIN <= index < side + WIDEST_MARGIN


def _span(side: int, indices: list[int]) -> range:
    """Returns the smallest range that holds a side of the matrix and all the indices."""
    return range(min([0, *indices]), max([side - 1, *indices]) + 1)
