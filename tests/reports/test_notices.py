"""What the pictures tell a student to notice."""

import pytest
from reports import examples

from grader.reports.pictures import figures_of
from grader.reports.traced_cell import traced_cell_figure, traced_cell_sentence
from grader.result import MatrixElement, Pictures


@pytest.mark.parametrize(
    ("cells", "said"),
    [
        ("... ... ...", ""),
        (".xx x.x xx.", "Only the diagonal is right"),
        ("xxx xxx xxx", "Every cell that was written is wrong"),
        ("..x ..x xxx", "exactly row 2 and column 2."),
        ("... .xx .xx", "exactly columns 1 to 2 of rows 1 to 2."),
        (".x. x.. ...", "The first is P[0][1]"),
        ("..x ..x ---", "exactly column 2. What is different for the threads there? No thread wrote row 2."),
        (".-. .-. .-.", "No thread wrote column 1."),
        ("--- --- ---", "No thread wrote to P at all"),
    ],
)
def test_wrong_cells_are_described_by_where_they_lie(cells, said):
    notice = figures_of(Pictures((3, 3, 3), tuple(cells.split()))).cells.notice
    assert said in notice and bool(said) == bool(notice)


def test_stray_reads_far_from_the_matrix_are_counted_and_not_drawn():
    strays = (MatrixElement("M", -1, 3), MatrixElement("M", 10**9, 0))
    figure = figures_of(Pictures((4, 4, 4), stray_reads=strays)).stray_reads
    assert [(matrix.name, matrix.drawing.rows) for matrix in figure.matrices] == [("M", 5)]
    assert "row -1, column 3. 1 place is too far away" in figure.notice


@pytest.mark.parametrize(
    ("factors", "count", "said"),
    [
        (
            lambda k: ((3, k), (5, k)),
            16,
            "using row 3 of M and row 5 of N. 15 of them do not belong, starting with M[3][0] × N[5][0].",
        ),
        (lambda k: ((3, k), (k, 5)), 15, "rows 0 to 14 of column 5 of N. It left out M[3][15] × N[15][5]."),
        (lambda k: ((3, k % 8), (k % 8, 5)), 16, "It added M[3][0] × N[0][5] more than once. It left out 8"),
        (lambda k: ((3 + k // 16, k % 16), (k, 5)), 17, "M[4][0] × N[16][5] does not belong. It reached outside"),
        (lambda k: ((3, 15 - k), (15 - k, 5)), 16, "Those are the right ones"),
        (None, 0, "from 0 products. It left out all the right ones"),
        (lambda k: ((3, 2 * k), (2 * k, 5)), 8, "columns 0 to 14 (in steps of 2) of row 3 of M"),
        (lambda k: ((5, k), (k, 3)), 16, "None of those belongs: the first is M[5][0] × N[0][3]."),
    ],
)
def test_a_traced_cell_is_compared_with_its_dot_product(factors, count, said):
    assert said in traced_cell_figure(examples.traced_cell(factors, count)).notice


def test_the_order_of_factors_and_a_tiles_padding_are_no_mistakes():
    right = examples.traced_cell(lambda k: ((3, k), (k, 5)))
    products = (*(factors[::-1] for factors in right.products), (None, None))
    assert "Those are the right ones" in traced_cell_sentence(examples.replace(right, products=products))


def test_only_the_matrix_that_was_misread_is_drawn_as_wrong():
    m, n = traced_cell_figure(examples.traced_cell()).actual
    assert ("misused" in m.drawing.tones, "misused" in n.drawing.tones) == (False, True)
