"""Explains a cell of P that ends wrong, and one that no thread stores."""

from collections.abc import Iterator

import numpy as np

from grader.checks.findings.hazards import thread_words
from grader.checks.findings.phrases import size_words
from grader.cuda.devices.interface import Factor, Launch
from grader.experiments.products.compare import telling_cell
from grader.stepping.cells import Cell, CellOutcomes
from grader.stepping.moments import FaultMoment, Moment, accesses_to, last_step
from grader.stepping.replay import RecordedLaunch
from grader.stepping.survey import Survey
from grader.wording import finding, sentence

_Element = tuple[str, int, int]  # "M" or "N", the row and the column


def cells_to_explain(cells: CellOutcomes) -> tuple[Cell | None, Cell | None]:
    """Returns a cell that is wrong, and one that no thread stores."""
    first_unstored = divmod(int(cells.unstored.argmax()), cells.unstored.shape[1])
    return telling_cell(cells.wrong) if cells.wrong.any() else None, first_unstored if cells.unstored.any() else None


def cell_faults(run: Survey, cells: CellOutcomes, recorded: list[RecordedLaunch]) -> Iterator[FaultMoment]:
    """Yields a finding for each of `cells_to_explain`."""
    by_number = {launch.number: launch for launch in recorded}
    for explain, cell in zip((_wrong_cell, _unstored_cell), cells_to_explain(cells), strict=True):
        if cell:
            yield explain(run, cells, by_number[cells.owner(cell)[0]], cell)


def why_unstored(cells: CellOutcomes, launch: Launch) -> str:
    """Returns how the launch's threads lie on P, and which part of P they store."""
    rows, cols = np.nonzero(~cells.unstored)
    return sentence(
        "step.coverage",
        launch=launch,
        threads=[blocks * threads for blocks, threads in zip(launch.grid, launch.block, strict=True)],
        sides=cells.unstored.shape,
        mapping=cells.mapping,
        is_only_launch=not cells.launches.any(),
        stored=(rows.min(), rows.max(), cols.min(), cols.max()) if len(rows) else None,
    )


def _wrong_cell(run: Survey, cells: CellOutcomes, recorded: RecordedLaunch, cell: Cell) -> FaultMoment:
    """Opens at the first product that does not belong in the cell, or else at its store."""
    moment, steps, inner = _store_of(recorded, cells, cell), recorded.timeline.steps, run.test_input.shape[1]
    needed = [[("M", cell[0], k), ("N", k, cell[1])] for k in range(inner)]
    missing, stray = needed.copy(), None
    for term, pair in _products_in(recorded, moment):
        if pair not in missing:
            step = max(at for at, each in enumerate(steps) if each.multiplications <= term)
            moment, stray = Moment(recorded.number, moment.thread, step), pair
            break
        missing.remove(pair)
    found = finding(
        "step.wrong-cell",
        "error",
        steps[moment.step].place if steps else None,
        size=size_words(run.test_input.shape),
        spec=run.test_input.spec,
        cell=cell,
        value=f"{cells.values[cell]:.5g}",
        expected=f"{cells.expected[cell]:.5g}",
        others=int(cells.wrong.sum()) - 1,
        who=_who(moment.thread, recorded.launch),
        stray=stray,
        is_repeat=stray in needed,
        missing=[k for (_, _, k), _ in missing] if len(missing) < inner else [],  # or else we could not follow any
    )
    return FaultMoment(found, moment, cell=cell)


def _products_in(recorded: RecordedLaunch, store: Moment) -> Iterator[tuple[int, list[_Element]]]:
    """Yields the products of two input elements that the traced thread's store was made from, each with its number."""
    trace = recorded.timeline.report.trace
    if trace is None or trace.truncated:
        return
    stores = [each for each in trace.stores if (each.address, each.offset) == (store.address, store.offset)]
    for term in stores[-1].terms if stores else ():
        product = trace.multiplications[term]
        if (left := _element(recorded, product.left)) and (right := _element(recorded, product.right)):
            yield term, sorted((left, right))


def _store_of(recorded: RecordedLaunch, cells: CellOutcomes, cell: Cell) -> Moment:
    """Returns the last store to a cell, or the end of its thread's recording."""
    thread, array = int(cells.threads[cell]), recorded.arrays.get(cells.address)
    line, position = cell[::-1] if array and array.by_columns else cell
    offset = (line * array.pitch + position) * array.dtype.itemsize if array else 0
    accesses = accesses_to(recorded, thread, offset)
    stores = [moment for moment, _, access, _ in accesses if access.kind != "read" and access.address == cells.address]
    return stores[-1] if stores else last_step(recorded, thread)


def _element(recorded: RecordedLaunch, factor: Factor) -> _Element | None:
    """Returns the element of M or N that a factor was loaded from, if any. A read out of bounds gives 0, and none."""
    array = recorded.arrays.get(factor.address or 0)
    if not array or not array.matrix or array.name == "P" or factor.offset is None:
        return None
    if not 0 <= (index := factor.offset // array.dtype.itemsize) < array.length:
        return None
    line, position = divmod(index, array.pitch)
    return (array.name, position, line) if array.by_columns else (array.name, line, position)


def _unstored_cell(run: Survey, cells: CellOutcomes, recorded: RecordedLaunch, cell: Cell) -> FaultMoment:
    """Opens where the cell's thread ends or, if it has none, at the nearest thread that there is."""
    thread = cells.owner(cell)[1]
    moment, steps = last_step(recorded, thread), recorded.timeline.steps
    found = finding(
        "step.unstored-cell",
        "error",
        steps[moment.step].place if cells.threads[cell] >= 0 and steps else None,
        size=size_words(run.test_input.shape),
        cell=cell,
        others=int(cells.unstored.sum()) - 1,
        coverage=why_unstored(cells, recorded.launch),
        mapping=cells.mapping,
        has_thread=cells.threads[cell] >= 0,
        who=_who(thread, recorded.launch),
    )
    return FaultMoment(found, moment, cell=cell)


def _who(thread: int, launch: Launch) -> str:
    return thread_words(launch.thread(thread), launch.grid, launch.block)
