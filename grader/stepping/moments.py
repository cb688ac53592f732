"""Turns the faults of a recorded run into findings, each with the thread and the step at which it shows."""

from collections.abc import Iterator
from math import prod
from typing import NamedTuple

import numpy as np
from msgspec import Struct

from grader.checks.findings.hazards import fault_finding, hazard_findings, hazard_groups, thread_words
from grader.checks.findings.phrases import size_words
from grader.cuda.devices.interface import Factor, Hazard, Launch, Thread
from grader.cuda.devices.timeline import MemoryAccess, Step, Threads
from grader.experiments.launching.launch_kernel import with_matrix_names
from grader.records import Place, coordinates
from grader.result import Finding
from grader.stepping.cells import Cell, CellOutcomes
from grader.stepping.replay import RecordedLaunch
from grader.stepping.survey import Survey
from grader.wording import finding, sentence

_MOST_MISSING_NAMED = 4


class Moment(Struct, frozen=True):
    """A thread at a step of a launch, and perhaps the element that it is concerned with."""

    launch: int
    thread: int
    step: int
    address: int | None = None
    offset: int = 0  # in bytes


class FaultMoment(NamedTuple):
    """A finding, and where it opens."""

    finding: Finding
    moment: Moment
    other: Moment | None = None  # the other access of a race
    cell: Cell | None = None


def thread_number(thread: Thread, launch: Launch) -> int:
    """Returns a thread's number in its launch."""
    block = np.ravel_multi_index(thread.block[::-1], launch.grid[::-1])
    return int(block * prod(launch.block) + np.ravel_multi_index(thread.index[::-1], launch.block[::-1]))


def fault_moments(run: Survey, recorded: list[RecordedLaunch]) -> list[FaultMoment]:
    """Returns the hazards and faults as they happen, then the cells that end badly, then the warnings."""
    found = [each for launch in recorded for each in _unsafe_acts(run, launch)]
    found.sort(key=lambda each: (each.moment.launch, each.moment.step))
    # The optimiser makes what it likes of an unset variable, so the cells are then not those that the steps compute.
    is_unsure = any(h.space == "register" for launch in recorded for h in launch.timeline.report.hazards)
    if run.cells and not is_unsure and not any(report.fault for report in run.calls.reports):
        by_number = {launch.number: launch for launch in recorded}
        for explain, cell in zip((_wrong_cell, _unstored_cell), cells_to_explain(run.cells), strict=True):
            found += [explain(run, run.cells, by_number[run.cells.owner(cell)[0]], cell)] if cell else []
    return sorted(found, key=lambda each: each.finding.severity != "error")


def cells_to_explain(cells: CellOutcomes) -> tuple[Cell | None, Cell | None]:
    """Returns a cell that is wrong, and one that no thread stores."""
    first_unstored = divmod(int(cells.unstored.argmax()), cells.unstored.shape[1])
    return cells.telling(cells.wrong) if cells.wrong.any() else None, first_unstored if cells.unstored.any() else None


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


def _unsafe_acts(run: Survey, recorded: RecordedLaunch) -> Iterator[FaultMoment]:
    launch, size = recorded.launch, size_words(run.test_input.shape)
    surveyed, seen = run.calls.reports[recorded.number], recorded.timeline.report
    kinds = {hazard.kind for hazard in seen.hazards}  # the others lie past the end of the recording
    hazards = [*seen.hazards, *(hazard for hazard in surveyed.hazards if hazard.kind not in kinds)]
    names = {address: array.name for address, array in recorded.arrays.items()}
    for group in hazard_groups(with_matrix_names(hazards, names)):
        (found,), hazard = hazard_findings(group, launch.grid, launch.block, size, run.is_right), group[0]
        moment, other = _race(recorded, hazard) if hazard.kind == "race" else (_hazard_moment(recorded, hazard), None)
        yield FaultMoment(found, moment, other)
    if fault := surveyed.fault or (seen.fault if seen.fault and seen.fault.reason != "steps" else None):
        fault = seen.fault if seen.fault and seen.fault.kind == fault.kind and seen.fault.reason != "steps" else fault
        thread = thread_number(fault.thread, launch) if fault.thread else recorded.blocks[0] * prod(launch.block)
        yield FaultMoment(fault_finding(fault, launch.grid, launch.block, size), _last_step(recorded, thread))


def _position(threads: Threads, thread: int) -> int | None:
    at = int(np.searchsorted(threads, thread))
    return at if at < len(threads) and threads[at] == thread else None


def _steps_of(recorded: RecordedLaunch, thread: int) -> list[tuple[int, Step]]:
    return [
        (at, step) for at, step in enumerate(recorded.timeline.steps) if _position(step.threads, thread) is not None
    ]


def _last_step(recorded: RecordedLaunch, thread: int) -> Moment:
    return Moment(recorded.number, thread, max((at for at, _ in _steps_of(recorded, thread)), default=0))


def _accesses_to(
    recorded: RecordedLaunch, thread: int, offset: int
) -> Iterator[tuple[Moment, Step, MemoryAccess, int]]:
    """Yields the thread's accesses to this offset of any array, each with the barriers that the thread had passed."""
    barriers = 0
    for at, step in _steps_of(recorded, thread):
        barriers += step.is_barrier
        for access in step.accesses:
            position = _position(access.threads, thread)
            if position is not None and 0 <= offset - access.offsets[position] < access.values.itemsize:
                yield Moment(recorded.number, thread, at, access.address, offset), step, access, barriers


def _like(
    recorded: RecordedLaunch, hazard: Hazard, thread: Thread, place: Place | None, direction: str | None
) -> list[tuple[Moment, MemoryAccess, int]]:
    """Returns the accesses that a thread made on this line, in this direction, to the hazard's element."""
    return [
        (moment, access, barriers)
        for moment, step, access, barriers in _accesses_to(
            recorded, thread_number(thread, recorded.launch), hazard.offset
        )
        if step.place == place
        and (access.kind == "read") == (direction == "read")
        and recorded.arrays[access.address].name == hazard.variable
    ]


def _hazard_moment(recorded: RecordedLaunch, hazard: Hazard) -> Moment:
    thread, steps = thread_number(hazard.thread, recorded.launch), recorded.timeline.steps
    for moment, access, _ in _like(recorded, hazard, hazard.thread, hazard.place, hazard.access):
        if hazard.kind == "out-of-bounds" or access.unset.take(_position(access.threads, thread) or 0, mode="clip"):
            return moment
    if hazard.kind in ("divergent-barrier", "early-exit") and hazard.other_thread:
        other = thread_number(hazard.other_thread, recorded.launch)
        for at, step in enumerate(steps):
            is_here = {_position(step.threads, each) is not None for each in (thread, other)}
            if step.is_barrier and step.place == hazard.place and len(is_here) == 2:
                return Moment(recorded.number, thread, at)
    own = (at for at, step in _steps_of(recorded, thread) if step.place == hazard.place)
    return Moment(recorded.number, thread, next(own, _last_step(recorded, thread).step))


def _race(recorded: RecordedLaunch, hazard: Hazard) -> tuple[Moment, Moment | None]:
    """Returns the first two accesses of a race that have no barrier between them."""
    assert hazard.other_thread
    theirs = _like(recorded, hazard, hazard.other_thread, hazard.other_place, hazard.other_access)
    for moment, _, barriers in _like(recorded, hazard, hazard.thread, hazard.place, hazard.access):
        for other, _, their_barriers in theirs:
            if barriers == their_barriers or hazard.thread.block != hazard.other_thread.block:
                return moment, other
    return _hazard_moment(recorded, hazard), None


def _store_of(recorded: RecordedLaunch, cells: CellOutcomes, cell: Cell) -> Moment:
    """Returns the last store to a cell, or the end of its thread's recording."""
    thread, array = int(cells.threads[cell]), recorded.arrays.get(cells.address)
    line, position = cell[::-1] if array and array.by_columns else cell
    offset = (line * array.pitch + position) * array.dtype.itemsize if array else 0
    accesses = _accesses_to(recorded, thread, offset)
    stores = [moment for moment, _, access, _ in accesses if access.kind != "read" and access.address == cells.address]
    return stores[-1] if stores else _last_step(recorded, thread)


def _who(thread: int, launch: Launch) -> str:
    block, index = divmod(thread, prod(launch.block))
    return thread_words(
        Thread(coordinates(index, launch.block), coordinates(block, launch.grid)), launch.grid, launch.block
    )


def _wrong_cell(run: Survey, cells: CellOutcomes, recorded: RecordedLaunch, cell: Cell) -> FaultMoment:
    """Opens at the first product that does not belong in the cell, or else at its store."""
    moment, steps, trace = _store_of(recorded, cells, cell), recorded.timeline.steps, recorded.timeline.report.trace
    stores = (
        [each for each in trace.stores if (each.address, each.offset) == (moment.address, moment.offset)]
        if trace
        else []
    )
    pairs = {
        term: sorted((_element(recorded, product.left), _element(recorded, product.right)))
        for term in (stores[-1].terms if trace and stores and not trace.truncated else ())
        if trace and (product := trace.multiplications[term])
    }
    needed = {k: [("M", cell[0], k), ("N", k, cell[1])] for k in range(run.test_input.shape[1])}
    stray, is_repeat, used = None, False, []
    for term, pair in pairs.items():
        if pair[0][0] and needed.pop(pair[0][2], None) != pair:
            stray, is_repeat = pair, pair in used
            moment = Moment(
                recorded.number, moment.thread, max(at for at, s in enumerate(steps) if s.multiplications <= term)
            )
            break
        used.append(pair)
    is_understood = not stray and len(needed) < run.test_input.shape[1]
    found = finding(
        "step.wrong-cell",
        "error",
        steps[moment.step].place,
        size=size_words(run.test_input.shape),
        cell=cell,
        value=f"{cells.values[cell]:.5g}",
        expected=f"{cells.expected[cell]:.5g}",
        others=int(cells.wrong.sum()) - 1,
        who=_who(moment.thread, recorded.launch),
        stray=stray,
        is_repeat=is_repeat,
        missing=list(needed)[:_MOST_MISSING_NAMED] if is_understood else [],
        more_missing=len(needed) > _MOST_MISSING_NAMED,
    )
    return FaultMoment(found, moment, cell=cell)


def _element(recorded: RecordedLaunch, factor: Factor) -> tuple[str, int, int]:
    """Returns the matrix, row and column that a factor was loaded from. The name is empty if there is none."""
    array = recorded.arrays.get(factor.address or 0)
    if not array or not array.matrix or array.name == "P" or factor.offset is None:
        return "", 0, 0
    line, position = divmod(factor.offset // array.dtype.itemsize, array.pitch)
    return (array.name, position, line) if array.by_columns else (array.name, line, position)


def _unstored_cell(run: Survey, cells: CellOutcomes, recorded: RecordedLaunch, cell: Cell) -> FaultMoment:
    """Opens where the cell's thread ends or, if it has none, at the nearest thread that there is."""
    thread = cells.owner(cell)[1]
    moment, steps = _last_step(recorded, thread), recorded.timeline.steps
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
