"""Says what became of each cell of P on the device, and which thread it belongs to."""

from collections.abc import Sequence
from math import prod
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from grader.cuda.devices.interface import Launch
from grader.experiments.products.dataflow import FinishedLaunch, cells_in
from grader.experiments.products.input_values import Ints
from grader.experiments.products.reference import Expected
from grader.records import Matrix
from grader.rubric.inputs import TestInput

Cell = tuple[int, int]
ThreadMapping = Literal["cols", "rows", "cells"]  # what a thread's place along x picks


class CellOutcomes(NamedTuple):
    """P as the last launch left it. Each array has P's shape."""

    address: int
    values: Matrix
    expected: Matrix
    wrong: NDArray[np.bool_]
    unstored: NDArray[np.bool_]
    launches: Ints  # the last that stored the cell, or else the last that stored any
    # The last that stored it. For an unstored cell, the thread that `mapping` puts there, or -1.
    threads: Ints
    mapping: ThreadMapping | None  # that most stored cells follow, if some are unstored

    def owner(self, cell: Cell) -> tuple[int, int]:
        """Returns the cell's launch and thread or, if it has no thread, those of the nearest cell that has."""
        rows, cols = np.nonzero(self.threads >= 0)
        if not len(rows):
            return int(self.launches[cell]), 0
        nearest = np.argmin(np.abs(rows - cell[0]) + np.abs(cols - cell[1]))
        return int(self.launches[rows[nearest], cols[nearest]]), int(self.threads[rows[nearest], cols[nearest]])


def cell_outcomes(
    launches: Sequence[FinishedLaunch], address: int, test_input: TestInput, expected: Expected
) -> CellOutcomes:
    """Returns the outcome of these launches for the P at this address."""
    shape = expected.product.shape
    values = np.zeros(shape)
    threads, numbers = np.full((2, *shape), -1, np.int64)
    for number, (_, report) in enumerate(launches):
        for area in (area for area in report.touched if area.address == address):
            writers, held = cells_in(area, test_input)
            is_stored = writers >= 0
            values[is_stored], threads[is_stored], numbers[is_stored] = held[is_stored], writers[is_stored], number
    unstored, last = threads < 0, int(numbers.max()) if (threads >= 0).any() else len(launches) - 1
    with np.errstate(all="ignore"):
        wrong = ~unstored & ~(np.abs(values - expected.product) <= expected.bound)
    mapping = None
    if unstored.any() and (numbers[~unstored] == last).all():
        placed = _threads_by_mapping(launches[last][0], shape)
        fits = {name: np.count_nonzero((each == threads) & ~unstored) for name, each in placed.items()}
        best = max(fits, key=fits.__getitem__)
        if 2 * fits[best] > np.count_nonzero(~unstored):
            mapping, threads = best, np.where(unstored, placed[best], threads)
    numbers[unstored] = last
    return CellOutcomes(address, values, expected.product, wrong, unstored, numbers, threads, mapping)


def _threads_by_mapping(launch: Launch, shape: tuple[int, ...]) -> dict[ThreadMapping, Ints]:
    """Returns the thread on each cell, or -1, under each usual way to give every thread one."""
    (across, down, _), (width, height, _), size = launch.grid, launch.block, prod(launch.block)

    def thread_at(x: Ints, y: Ints) -> Ints:
        number = (y // height * across + x // width) * size + y % height * width + x % width
        return np.where((x < across * width) & (y < down * height), number, -1)

    rows, cols = np.indices(shape)
    in_line = rows * shape[1] + cols
    by_cell = np.where(in_line < prod(launch.grid) * size, in_line, -1)
    return {"cols": thread_at(cols, rows), "rows": thread_at(rows, cols), "cells": by_cell}
