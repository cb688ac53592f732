"""Holds an output against the expected product and, if it is wrong, works out what it is instead."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from grader.experiments.evidence import Comparison, Pattern, WrongCell
from grader.experiments.products.reference import Expected
from grader.records import Matrix
from grader.rubric.inputs import TestInput
from grader.rubric.matrices import FRACTION_BITS

Mask = NDArray[np.bool_]
# These two only choose the explanation. Whether a cell is right is for the rubric's tolerance alone to say.
LOOKS_THE_SAME = 1e-4
LOOKS_ROUNDED = 0.02
MAX_DRAWN_CELLS = 256 * 256


def compare(
    output: Matrix | None, test_input: TestInput, expected: Expected, written: Mask | None = None, diagnose: bool = True
) -> Comparison:
    """Compares an output with the expected product. `written` marks the cells that a kernel stored, where known.

    Without `diagnose`, a wrong output is not searched for a known mistake.
    """
    if output is None:
        return Comparison("absent")
    if output.shape != expected.product.shape:
        return Comparison("wrong-shape", sides=output.shape)
    digits = 17 if test_input.spec.precision in ("double", "int") else 7
    with np.errstate(all="ignore"):
        right = np.abs(output - expected.product) <= expected.bound
        sample = " ".join(f"{value:.{digits}g}" for value in output.flat[:8])
        if right.all():
            return Comparison("right", sample=sample)
        written = np.ones_like(right) if written is None else written | right
        is_small = diagnose and output.size <= MAX_DRAWN_CELLS
        pattern: Pattern = "unwritten" if right[written].all() else "other"
        terms: tuple[int, ...] = ()
        if pattern == "other" and is_small:
            pattern, terms = _diagnose(output, test_input, expected, written)
    row, col = (int(index) for index in np.argwhere(~right if pattern == "unwritten" else written & ~right)[0])
    marks = np.where(right, ".", np.where(written, "x", "-")).tolist() if is_small else []
    return Comparison(
        pattern,
        wrong=int((written & ~right).sum()),
        unwritten=int((~written).sum()),
        terms=terms,
        example=WrongCell(row, col, f"{output[row, col]:.{digits}g}", f"{expected.product[row, col]:.{digits}g}"),
        cells=tuple(map("".join, marks)),
        sample=sample,
    )


def telling_cell(among: Mask) -> tuple[int, int]:
    """Returns a cell off row 0, column 0 and the diagonal if there is one: on those, many wrong indices work."""
    rows, cols = np.nonzero(among)
    best = int(np.argmax(2 * (np.minimum(rows, cols) > 0) + (rows != cols)))
    return int(rows[best]), int(cols[best])


def _diagnose(
    output: Matrix, test_input: TestInput, expected: Expected, written: Mask
) -> tuple[Pattern, tuple[int, ...]]:
    """Returns what the written cells of a wrong output hold, and the terms that are missing or repeated."""
    spec, values = test_input.spec, output[written]
    if not np.isfinite(values).all():
        return "not-a-number", ()
    if not values.any():
        return "zeros", ()
    scale = abs(spec.alpha) * float((np.abs(test_input.m) @ np.abs(test_input.n)).mean())
    margin = scale * max(LOOKS_THE_SAME, 2.0 ** -FRACTION_BITS.get(spec.precision, np.inf))
    # An explanation must also fit far better than the right product does.
    margin = min(margin, float(np.abs(values - expected.product[written]).max()) / 4)
    added = np.zeros_like(output) if test_input.p is None else spec.beta * test_input.p
    mistakes = [(pattern, spec.alpha * product + added) for pattern, product in _classic_mistakes(test_input)]
    for pattern, candidate in (*_forgotten_factors(test_input, added), *mistakes):
        if np.abs(values - candidate[written]).max() <= margin:
            return pattern, ()
    times = _times_each_term_was_added((output - added)[written] / spec.alpha, test_input, written, margin)
    if times is not None and (times == 0).any():
        return "missing-terms", tuple(np.flatnonzero(times == 0).tolist())
    if times is not None and (times > 1).any():
        return "repeated-terms", tuple(np.flatnonzero(times > 1).tolist())
    if spec.is_integer:
        return "other", ()
    if (values == np.round(values)).all():
        return "whole-numbers", ()
    is_close = np.abs(values - expected.product[written]).max() <= LOOKS_ROUNDED * scale
    return "imprecise" if is_close else "other", ()


def _classic_mistakes(test_input: TestInput) -> Iterator[tuple[Pattern, Matrix]]:
    """Yields what each well-known mistake computes in place of M x N."""
    rows, inner, cols = test_input.shape
    m, n, spec = test_input.m, test_input.n, test_input.spec
    m_by_rows, n_by_rows, p_by_rows = (each.layout == "row-major" for each in spec.formats.values())
    other_m, other_n = _read_in_other_order(m, m_by_rows), _read_in_other_order(n, n_by_rows)
    if not (m_by_rows and n_by_rows and p_by_rows):
        as_row_major = (m if m_by_rows else other_m) @ (n if n_by_rows else other_n)
        yield "wrong-layout", as_row_major if p_by_rows else _read_in_other_order(as_row_major, stored_by_rows=True)
    yield "transposed-result", _read_in_other_order(m @ n, stored_by_rows=not p_by_rows)
    yield "transposed-m", other_m @ n
    yield "transposed-n", m @ other_n
    if rows == inner == cols:
        yield "swapped-operands", n @ m
        yield "elementwise", m * n
    yield "transposed-both", other_m @ other_n


def _read_in_other_order(matrix: Matrix, stored_by_rows: bool) -> Matrix:
    """Returns what is seen if a matrix is stored row by row and read column by column, or the other way round."""
    height, width = matrix.shape
    return matrix.reshape(width, height).T if stored_by_rows else matrix.T.reshape(height, width)


def _forgotten_factors(test_input: TestInput, added: Matrix) -> Iterator[tuple[Pattern, Matrix]]:
    """Yields the outputs of code that leaves out alpha or beta. `added` is beta times P."""
    alpha, product = test_input.spec.alpha, test_input.m @ test_input.n
    if alpha != 1:
        yield "ignores-alpha", product + added
    if test_input.p is not None:
        yield "ignores-beta", alpha * product
        if test_input.spec.beta != 1:
            yield "ignores-beta", alpha * product + test_input.p
        yield "ignores-alpha-and-beta", product


def _times_each_term_was_added(values: Matrix, test_input: TestInput, written: Mask, margin: float) -> Matrix | None:
    """Solves P[i, j] = sum over k of times[k] * M[i, k] * N[k, j]. Returns None unless whole numbers fit."""
    m, n, inner = test_input.m, test_input.n, test_input.shape[1]
    if values.size <= inner:
        return None
    chosen = np.random.default_rng(0).permutation(values.size)[: 8 * inner]
    rows, cols = (indices[chosen] for indices in np.nonzero(written))
    times = np.round(np.linalg.lstsq(m[rows] * n.T[cols], values[chosen], rcond=None)[0])
    fits = np.abs(((m * times) @ n)[written] - values).max() <= margin
    return times if fits and (times >= 0).all() else None
