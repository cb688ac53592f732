"""Says in words where a set of cells lies in its matrix, so that a picture can say what to notice."""

from collections.abc import Set

from grader.reports.phrases import joined, numbered

Position = tuple[int, int]  # row and column


def region_words(cells: Set[Position], among: Set[Position]) -> str:
    """Describes `cells` as whole rows and columns of `among`, or as a rectangle. Returns "" if they are neither."""
    others = among - cells
    rows, columns = _rows(cells) - _rows(others), _columns(cells) - _columns(others)
    if all(row in rows or column in columns for row, column in cells):
        return joined([numbered(noun, whole) for noun, whole in (("row", rows), ("column", columns)) if whole])
    return rectangle_words(cells)


def rectangle_words(cells: Set[Position], sides: tuple[int, int] = (0, 0)) -> str:
    """Describes cells that are the same columns of several rows, in a matrix of `sides`. Returns "" if they are not."""
    rows, columns = _rows(cells), _columns(cells)
    if not cells or len(cells) != len(rows) * len(columns):
        return ""
    if columns == set(range(sides[1])):
        return numbered("row", rows)
    if rows == set(range(sides[0])):
        return numbered("column", columns)
    if len(rows) > len(columns):
        return f"{numbered('row', rows)} of {numbered('column', columns)}"
    return f"{numbered('column', columns)} of {numbered('row', rows)}"


def _rows(cells: Set[Position]) -> set[int]:
    return {row for row, _ in cells}


def _columns(cells: Set[Position]) -> set[int]:
    return {column for _, column in cells}
