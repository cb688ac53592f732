"""Holds an output against the expected product and, if it is wrong, works out what it is instead."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from grader.experiments.evidence import Cell, Comparison, Pattern
from grader.experiments.expected import Expected
from grader.records import Matrix
from grader.rubric.inputs import TestInput

Mask = NDArray[np.bool_]
# These only choose the explanation. Whether a cell is right is the rubric's tolerance alone.
LOOKS_THE_SAME = 1e-4
LOOKS_ROUNDED = 0.02
MAX_DRAWN_CELLS = 256 * 256


def compare(output: Matrix | None, problem: TestInput, expected: Expected, written: Mask | None = None) -> Comparison:
    if output is None:
        return Comparison("absent")
    if output.shape != expected.product.shape:
        return Comparison("wrong-shape", sample=" x ".join(map(str, output.shape)))
    with np.errstate(all="ignore"):
        right = np.abs(output - expected.product) <= expected.bound
        sample = " ".join(f"{value:.7g}" for value in output.flat[:8])
        if right.all():
            return Comparison("right", sample=sample)
        written = np.ones_like(right) if written is None else written | right
        is_small = output.size <= MAX_DRAWN_CELLS
        is_quick = is_small or right[written].all()
        pattern, terms = _diagnosis(output, problem, expected, written, right) if is_quick else ("other", ())
    row, col = (int(index) for index in np.argwhere(~right if pattern == "unwritten" else written & ~right)[0])
    marks = np.where(right, ".", np.where(written, "x", "-")).tolist() if is_small else []
    return Comparison(
        pattern,
        wrong=int((written & ~right).sum()),
        unwritten=int((~written).sum()),
        terms=terms,
        example=Cell(row, col, f"{output[row, col]:.7g}", f"{expected.product[row, col]:.7g}"),
        cells=tuple(map("".join, marks)),
        sample=sample,
    )


def _diagnosis(
    output: Matrix, problem: TestInput, expected: Expected, written: Mask, right: Mask
) -> tuple[Pattern, tuple[int, ...]]:
    if right[written].all():
        return "unwritten", ()
    values = output[written].astype(np.float64)
    if not np.isfinite(values).all():
        return "not-a-number", ()
    if not values.any():
        return "zeros", ()
    scale = float((np.abs(problem.m) @ np.abs(problem.n)).mean())
    for pattern, candidate in _classic_mistakes(problem, expected.product):
        if np.abs(values - candidate[written]).max() <= LOOKS_THE_SAME * scale:
            return pattern, ()
    times = _times_each_term_was_added(values, problem, written, scale)
    if times is not None and (times == 0).any():
        return "missing-terms", tuple(np.flatnonzero(times == 0).tolist())
    if times is not None and (times > 1).any():
        return "repeated-terms", tuple(np.flatnonzero(times > 1).tolist())
    if (values == np.round(values)).all():
        return "whole-numbers", ()
    is_close = np.abs(values - expected.product[written]).max() <= LOOKS_ROUNDED * scale
    return "imprecise" if is_close else "other", ()


def _classic_mistakes(problem: TestInput, product: Matrix) -> Iterator[tuple[Pattern, Matrix]]:
    rows, inner, cols = problem.shape
    m, n = problem.m, problem.n
    m_by_columns, n_by_columns = m.reshape(inner, rows).T, n.reshape(cols, inner).T
    yield "transposed-result", product.T.reshape(rows, cols)
    yield "transposed-m", m_by_columns @ n
    yield "transposed-n", m @ n_by_columns
    if rows == inner == cols:
        yield "swapped-operands", n @ m
        yield "elementwise", m * n
    yield "transposed-both", m_by_columns @ n_by_columns


def _times_each_term_was_added(
    values: NDArray[np.float64], problem: TestInput, written: Mask, scale: float
) -> NDArray[np.float64] | None:
    """Solves P[i, j] = sum over k of times[k] * M[i, k] * N[k, j]. None unless whole numbers fit."""
    inner = problem.shape[1]
    if values.size <= inner:
        return None
    chosen = np.random.default_rng(0).permutation(values.size)[: 8 * inner]
    rows, cols = (indices[chosen] for indices in np.nonzero(written))
    terms = problem.m[rows].astype(np.float64) * problem.n.T[cols]
    times = np.round(np.linalg.lstsq(terms, values[chosen], rcond=None)[0])
    fits = np.abs(((problem.m * times) @ problem.n)[written] - values).max() <= LOOKS_THE_SAME * scale
    return times if fits and (times >= 0).all() else None
