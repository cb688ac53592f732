"""Follows M, N and P through device memory by their values, so any way of moving them is understood."""

from collections import Counter
from collections.abc import Sequence

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from grader.cuda.devices.interface import Branch, Counts, Launch, LaunchReport, Touched, Traffic
from grader.experiments.evidence import Grid, Work
from grader.records import Matrix
from grader.rubric.inputs import TestInput

Words = NDArray[np.uint32]
Ints = NDArray[np.int64]
Ran = tuple[Launch, LaunchReport]


class Flow(Struct, frozen=True):
    """What a run's kernels loaded and stored."""

    counts: Counts
    loads: Ints  # from global memory, of each element of M and then of N
    seen: NDArray[np.bool_]  # loaded from anywhere, constant memory included
    stored: Matrix  # each value once
    stored_by: Ints  # the last thread, for each of `stored`
    stored_words: int
    stored_new_values: bool  # some are neither inputs nor zero, so even integer arithmetic shows
    foreign: Matrix  # values that were loaded, and are neither inputs nor a kernel's own
    names: dict[int, str]  # "M" or "N", by allocation


def as_floats(words: Words, tags: NDArray[np.integer]) -> tuple[Matrix, Ints]:
    """The words read as floats, then in pairs as doubles, since either type may hold a matrix. Each keeps its tag."""
    pairs = len(words) // 2 * 2
    with np.errstate(all="ignore"):
        doubles = words[:pairs].view(np.float64).astype(np.float32)
    return np.concatenate([words.view(np.float32), doubles]), np.concatenate([tags, tags[:pairs:2]]).astype(np.int64)


def input_values(problem: TestInput) -> Matrix:
    return np.concatenate([problem.m.ravel(), problem.n.ravel()])


def follow(ran: Sequence[Ran], problem: TestInput) -> Flow:
    distinct, element_of = np.unique(input_values(problem), return_inverse=True)
    seen: NDArray[np.bool_] = np.zeros(len(distinct), bool)
    stored, stored_by, foreign = np.empty(0, np.float32), np.empty(0, np.int64), [np.empty(0, np.float32)]
    stored_new_values = False
    names: dict[int, str] = {}
    written: dict[int, NDArray[np.bool_]] = {}
    # Keyed so that a launch that repeats an earlier one on the same data replaces it.
    different: dict[tuple[Launch, bytes], tuple[Counts, Ints]] = {}
    for launch, report in ran:
        loads = np.zeros(len(distinct), np.int64)
        for area in report.touched:
            index, times, others = _loaded(area, distinct)
            seen[index] = True
            if area.space == "global":
                np.add.at(loads, index, times)
            names |= _name(area, distinct[index], problem)
            if others.size:
                foreign.append(np.setdiff1d(others, stored))
            values, writers = as_floats(area.after, area.writer)
            if (is_stored := writers >= 0).any():
                stored, stored_by = _latest(np.r_[stored, values[is_stored]], np.r_[stored_by, writers[is_stored]])
            floats = area.after.view(np.float32)[area.writer >= 0]
            stored_new_values = stored_new_values or not np.isin(floats[floats != 0], distinct).all()
            written[area.address] = (area.writer >= 0) | written.get(area.address, False)
        different[launch, loads.tobytes()] = report.counts, loads
    return Flow(
        counts=_summed([counts for counts, _ in different.values()]),
        loads=sum((loads for _, loads in different.values()), np.zeros(len(distinct), np.int64))[element_of],
        seen=seen[element_of],
        stored=stored,
        stored_by=stored_by,
        stored_words=sum(int(mask.sum()) for mask in written.values()),
        stored_new_values=stored_new_values,
        foreign=np.concatenate(foreign),
        names=names,
    )


def work_done(flow: Flow, problem: TestInput, writer_of: Ints, with_pictures: bool) -> Work:
    m, n = problem.m, problem.n
    # A kernel may skip an element that only ever meets zeros.
    needed = np.concatenate(
        [((m != 0) & np.any(n, axis=1)).ravel(), ((n != 0) & np.any(m.T, axis=1, keepdims=True)).ravel()]
    )

    def picture(values: Ints, like: tuple[int, ...]) -> Grid:
        return tuple(map(tuple, values.reshape(like).tolist())) if with_pictures else ()

    return Work(
        counts=flow.counts,
        input_loads=int(flow.loads.sum()),
        loaded_all=bool(flow.seen[needed].all()),
        arithmetic=bool(flow.seen.any()) and (flow.counts.flops > 0 or flow.stored_new_values),
        writers=len(np.unique(writer_of[writer_of >= 0])),
        loads_m=picture(flow.loads[: m.size], m.shape),
        loads_n=picture(flow.loads[m.size :], n.shape),
        writer_of=picture(writer_of, writer_of.shape),
    )


def writers_by_value(flow: Flow, output: Matrix) -> Ints:
    """For each cell, the last thread that stored its value anywhere, or -1."""
    wanted = np.isin(flow.stored, output)
    latest = dict(zip(flow.stored[wanted].tolist(), flow.stored_by[wanted].tolist(), strict=True))
    return np.array([latest.get(value, -1) for value in output.ravel().tolist()], np.int64).reshape(output.shape)


def _latest(values: Matrix, writers: Ints) -> tuple[Matrix, Ints]:
    distinct, last = np.unique(values[::-1], return_index=True)
    return distinct, writers[::-1][last]


def _loaded(area: Touched, distinct: Matrix) -> tuple[Ints, Ints, Matrix]:
    """Which of the inputs' values were loaded from here and how often, and what else was."""
    values, times = as_floats(area.before, area.loads)
    is_double = np.flatnonzero(times) >= len(area.before)
    values, times = values[times > 0], times[times > 0]
    index = np.searchsorted(distinct, values).clip(max=len(distinct) - 1)
    is_input = distinct[index] == values
    # Read as the wrong type, thousands of words give some values that equal an input or a cell of P by chance.
    as_float, as_double = np.bincount(is_double[is_input & (values != 0)], minlength=2)
    is_real = np.where(is_double, as_double >= as_float, as_float >= as_double)
    return index[is_real & is_input], times[is_real & is_input], values[is_real & ~is_input & (values != 0)]


def _name(area: Touched, loaded: Matrix, problem: TestInput) -> dict[int, str]:
    held = [name for name, matrix in (("M", problem.m), ("N", problem.n)) if np.isin(loaded, matrix).any()]
    return {area.address: held[0]} if len(held) == 1 else {}


def _summed(launches: Sequence[Counts]) -> Counts:
    if len(launches) < 2:
        return launches[0] if launches else Counts()
    traffic: dict[Traffic, Ints] = {}
    executed: Counter[Branch] = Counter()
    diverged: Counter[Branch] = Counter()
    for counts in launches:
        for line in counts.traffic:
            key = Traffic(line.place, line.space, line.access, 0, 0, 0)
            traffic[key] = np.array([line.requests, line.transactions, line.ideal]) + traffic.get(key, 0)
        for branch in counts.branches:
            executed[Branch(branch.place, 0, 0)] += branch.executed
            diverged[Branch(branch.place, 0, 0)] += branch.diverged
    return Counts(
        global_loads=sum(counts.global_loads for counts in launches),
        flops=sum(counts.flops for counts in launches),
        multiplies=sum(counts.multiplies for counts in launches),
        busiest_global_loads=max(counts.busiest_global_loads for counts in launches),
        busiest_flops=max(counts.busiest_flops for counts in launches),
        busiest_multiplies=max(counts.busiest_multiplies for counts in launches),
        working_threads=max(counts.working_threads for counts in launches),
        shared_bytes=max(counts.shared_bytes for counts in launches),
        traffic=tuple(Traffic(key.place, key.space, key.access, *sums.tolist()) for key, sums in traffic.items()),
        branches=tuple(Branch(key.place, times, diverged[key]) for key, times in executed.items()),
    )
