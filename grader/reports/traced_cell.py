"""Compares the products that one thread added up with those that it should have, in words and as a picture."""

from collections.abc import Sequence, Set

from msgspec import Struct

from grader.reports.elements import MATRICES, ElementMark, MarkedMatrix, draw_marked, is_inside, sides_of
from grader.reports.regions import rectangle_words
from grader.result import MatrixElement, TracedCell
from grader.wording import sentence

Factors = tuple[MatrixElement | None, MatrixElement | None]


class ProductComparison(Struct, frozen=True):
    """A thread's products, sorted by whether they belong in its cell. In each, the factor from M comes first."""

    expected: list[Factors]
    added: list[Factors]
    wrong: list[Factors]  # added, but not expected
    repeated: list[Factors]  # expected, but added again
    missing: list[Factors]


class TracedCellFigure(Struct, frozen=True):
    """M and N with the elements that the thread multiplied, and again with those that it should have."""

    cell: TracedCell
    notice: str
    actual: tuple[MarkedMatrix, ...]
    expected: tuple[MarkedMatrix, ...]


def compare_products(cell: TracedCell) -> ProductComparison:
    """Compares a thread's products with the right ones. Their order does not matter, nor that of two factors."""
    expected: list[Factors] = [
        (MatrixElement("M", cell.row, k), MatrixElement("N", k, cell.column)) for k in range(cell.shape[1])
    ]
    # Tiled kernels multiply the zeros that pad a tile, which changes nothing.
    added = [_m_first(factors) for factors in cell.products if factors != (None, None)]
    belongs, unseen = set(expected), set(expected)
    wrong, repeated = [], []
    for factors in added:
        if factors not in belongs:
            wrong.append(factors)
        elif factors not in unseen:
            repeated.append(factors)
        unseen.discard(factors)
    return ProductComparison(expected, added, wrong, repeated, [factors for factors in expected if factors in unseen])


def traced_cell_sentence(cell: TracedCell) -> str:
    """Returns a short paragraph on what the thread should have multiplied, and what it did."""
    products = compare_products(cell)
    used = _elements(products.added)
    regions = {
        name: rectangle_words({(e.row, e.column) for e in used if e.matrix == name}, sides_of(name, cell.shape))
        for name in MATRICES
    }
    return sentence(
        "report.traced-cell",
        cell=cell,
        products=products,
        regions=regions if all(regions.values()) else None,
        first_wrong=_first(products.wrong),
        first_repeated=_first(products.repeated),
        first_missing=_first(products.missing),
        strays=any(not is_inside(element, cell.shape) for element in used),
    )


def traced_cell_figure(cell: TracedCell) -> TracedCellFigure:
    """Draws the traced cell. An element's number says which product used it, so equal numbers were multiplied."""
    products = compare_products(cell)
    used, needed = _elements(products.added), _elements(products.expected)
    misused, missed = used - needed, needed - used
    if not misused and not missed:  # the right elements, so the fault is in how they were paired
        misused, missed = _elements(products.wrong + products.repeated), _elements(products.missing)
    actual, expected = _marks(products.added, misused, "misused"), _marks(products.expected, missed, "missed")
    return TracedCellFigure(
        cell,
        traced_cell_sentence(cell),
        tuple(draw_marked(name, cell.shape, actual) for name in MATRICES),
        tuple(draw_marked(name, cell.shape, expected) for name in MATRICES),
    )


def _m_first(factors: Factors) -> Factors:
    first, second = factors
    is_swapped = (first is None or first.matrix == "N") and (second is None or second.matrix == "M")
    return (second, first) if is_swapped else factors


def _first(products: Sequence[Factors]) -> str:
    """Returns the first product in words, or "" if there is none."""
    if not products:
        return ""
    return " × ".join(sentence("report.factor", element=element) for element in products[0])


def _elements(products: Sequence[Factors]) -> set[MatrixElement]:
    return {element for factors in products for element in factors if element}


def _marks(products: Sequence[Factors], at_fault: Set[MatrixElement], tone: str) -> dict[MatrixElement, ElementMark]:
    """Numbers each element by the first product that it is in, and gives `tone` to those at fault."""
    marks: dict[MatrixElement, ElementMark] = {}
    for number, factors in enumerate(products, 1):
        for element in filter(None, factors):
            marks.setdefault(element, ElementMark(tone if element in at_fault else "used", str(number)))
    return marks
