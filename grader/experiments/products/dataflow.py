"""Sums up what a run's kernels loaded and stored, over all its launches."""

from collections import Counter
from collections.abc import Hashable, Sequence

import numpy as np
from msgspec import Struct

from grader.cuda.devices.interface import Branch, Counts, Launch, LaunchReport, Touched, Traffic
from grader.experiments.evidence import KernelWork, NumberGrid
from grader.experiments.options import RunOptions
from grader.experiments.products.input_values import Ints, Mask, distinct, input_values, positions_in, values_in
from grader.records import Matrix
from grader.rubric.inputs import TestInput
from grader.rubric.matrices import converted

FinishedLaunch = tuple[Launch, LaunchReport]


class Dataflow(Struct, frozen=True):
    """What a run's kernels loaded and stored."""

    counts: Counts
    steps: int
    loads: dict[str, Ints]  # how often each cell of "M" and "N" was loaded from global memory
    loaded: dict[str, Mask]  # whether it was loaded from anywhere, constant memory included
    names: dict[int, str]  # "M" or "N", by the address of an allocation that holds just that input
    stored_values: Matrix  # each once, in ascending order
    stored_by: Ints  # for each of those, the last thread to store it
    stored_new_values: bool  # some are neither an input's nor zero
    loaded_other_data: bool  # some loaded values are neither an input's, nor zero, nor a kernel's own result
    input_products: int | None  # of a traced run: the multiplications of two loaded values

    def writers_of(self, output: Matrix) -> Ints:
        """Returns, for each cell of an output, the last thread that stored its value anywhere, or -1."""
        return np.append(self.stored_by, -1)[positions_in(self.stored_values, output)]


def dataflow_of(launches: Sequence[FinishedLaunch], test_input: TestInput) -> Dataflow:
    """Follows the inputs through these launches."""
    tally = _DataflowTally(test_input)
    for launch, report in launches:
        tally.add(launch, report)
    return tally.total()


def cells_in(area: Touched, test_input: TestInput) -> tuple[Ints, Matrix]:
    """Reads an allocation as P. Returns the last thread to store each cell or -1, and its value or 0 past the end."""
    p_format, (rows, _, cols) = test_input.spec.p, test_input.shape
    writers, values = area.writers_by_element(p_format.dtype.itemsize), values_in(area.after, p_format.dtype)
    count = min(len(writers), len(values))
    at = np.minimum(p_format.indices(rows, cols), count)
    return np.append(writers[:count], -1)[at], np.append(values[:count], 0)[at]


class _DataflowTally:
    """Adds up launches one by one. Loads are counted for each distinct input value."""

    def __init__(self, test_input: TestInput) -> None:
        self._inputs, self._p_dtype = input_values(test_input), test_input.spec.p.dtype
        self._loaded: Mask = np.zeros(len(self._inputs.distinct), bool)
        self._names: dict[int, str] = {}
        self._stored_values: Matrix = np.empty(0)
        self._stored_by: Ints = np.empty(0, np.int64)
        self._stored_new_values = self._loaded_other_data = False
        # Keyed so that a launch that repeats an earlier one's work replaces it, even if it writes to another buffer.
        self._different: dict[Hashable, tuple[LaunchReport, Ints]] = {}

    def add(self, launch: Launch, report: LaunchReport) -> None:
        loads = np.zeros(len(self._loaded), np.int64)
        for allocation in report.touched:
            self._add_loads(allocation, loads)
            self._add_stores(allocation)
        written = [np.flatnonzero(allocation.unit_writers >= 0).tobytes() for allocation in report.touched]
        work = (launch.entry, launch.grid, launch.block, loads.tobytes(), *filter(None, written))
        self._different[work] = report, loads

    def total(self) -> Dataflow:
        reports = [report for report, _ in self._different.values()]
        loads = sum((loads for _, loads in self._different.values()), np.zeros(len(self._loaded), np.int64))
        factors = {name: self._inputs.positions[name] for name in ("M", "N")}
        traces = [report.trace for report in reports if report.trace]
        return Dataflow(
            counts=_summed([report.counts for report in reports]),
            steps=sum(report.steps for report in reports),
            loads={name: _shared_out(loads, positions) for name, positions in factors.items()},
            loaded={name: self._loaded[positions] for name, positions in factors.items()},
            names=self._names,
            stored_values=self._stored_values,
            stored_by=self._stored_by,
            stored_new_values=self._stored_new_values,
            loaded_other_data=self._loaded_other_data,
            input_products=sum(trace.products for trace in traces) if traces else None,
        )

    def _add_loads(self, allocation: Touched, loads: Ints) -> None:
        if not allocation.unit_loads.any():
            return
        dtype, values, positions = self._inputs.recognised(allocation.before)
        times = allocation.loads_by_element(dtype.itemsize)[: len(values)]
        loaded = np.flatnonzero(times)
        values, positions, times = values[loaded], positions[loaded], times[loaded]
        is_input = positions >= 0
        self._loaded[positions[is_input]] = True
        if allocation.space == "global":
            np.add.at(loads, positions[is_input], times[is_input])
        if (names := self._inputs.matrices_among(positions[is_input])) in (["M"], ["N"]):
            self._names[allocation.address] = names[0]
        self._loaded_other_data |= bool(
            (positions_in(self._stored_values, values[~is_input & (values != 0)]) < 0).any()
        )

    def _add_stores(self, allocation: Touched) -> None:
        if not (allocation.unit_writers >= 0).any():
            return
        # The host may convert the result on its way back, so it is read as each type that it could have.
        for dtype in self._inputs.dtypes:
            values = converted(values_in(allocation.after, dtype), self._p_dtype)
            writers = allocation.writers_by_element(dtype.itemsize)[: len(values)]
            values, writers = values[: len(writers)][writers >= 0], writers[writers >= 0]
            if dtype == self._p_dtype:
                self._stored_new_values |= bool((self._inputs.find(values[values != 0]) < 0).any())
            newest_first = np.concatenate([self._stored_values, values])[::-1]
            self._stored_values, newest = np.unique(newest_first, return_index=True)
            self._stored_by = np.concatenate([self._stored_by, writers])[::-1][newest]


def _shared_out(loads: Ints, positions: Ints) -> Ints:
    """Returns each cell's loads, given each value's. Cells with the same value share its loads evenly."""
    cells = positions.ravel()
    if (counts := np.bincount(cells)).max() == 1:
        return loads[positions]
    order = np.argsort(cells, kind="stable")
    rank = np.empty_like(cells)
    rank[order] = np.arange(len(cells)) - np.searchsorted(cells[order], cells[order])
    each, spare = np.divmod(loads[cells], counts[cells])
    return np.asarray(each + (rank < spare), np.int64).reshape(positions.shape)


def work_done(flow: Dataflow, test_input: TestInput, writer_of: Ints, options: RunOptions) -> KernelWork:
    """Returns what the kernels did with M and N. `writer_of` has the last thread to store each cell of P."""
    m, n, counts = test_input.m, test_input.n, flow.counts
    # A kernel may skip an element that only ever meets zeros.
    needed = {"M": (m != 0) & np.any(n, axis=1), "N": (n != 0) & np.any(m.T, axis=1, keepdims=True)}
    is_integer = test_input.spec.is_integer
    loaded_any = any(mask.any() for mask in flow.loaded.values())

    def picture(numbers: Ints) -> NumberGrid:
        return tuple(map(tuple, numbers.tolist())) if options.pictures else ()

    return KernelWork(
        counts=counts,
        multiplies=counts.multiplies + is_integer * counts.integer_multiplies,
        busiest_multiplies=counts.busiest_multiplies + is_integer * counts.busiest_integer_multiplies,
        input_loads=sum(int(loads.sum()) for loads in flow.loads.values()),
        loaded_all=all(flow.loaded[name][mask].all() for name, mask in needed.items()),
        did_arithmetic=loaded_any and (counts.flops > 0 or counts.integer_multiplies > 0 or flow.stored_new_values),
        steps=flow.steps,
        writers=len(distinct(writer_of[writer_of >= 0])),
        loads_m=picture(flow.loads["M"]),
        loads_n=picture(flow.loads["N"]),
        writer_of=picture(writer_of),
    )


def _summed(launches: Sequence[Counts]) -> Counts:
    """Returns the counts of several launches as one. Totals add up, and what describes one thread or block does not."""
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
    numbers = {}
    for field in set(Counts.__struct_fields__) - {"traffic", "branches"}:
        values = [getattr(counts, field) for counts in launches]
        is_total = not field.startswith("busiest_") and field not in ("working_threads", "shared_bytes")
        numbers[field] = sum(values) if is_total else max(values)
    return Counts(
        **numbers,
        traffic=tuple(Traffic(key.place, key.space, key.access, *sums.tolist()) for key, sums in traffic.items()),
        branches=tuple(Branch(key.place, times, diverged[key]) for key, times in executed.items()),
    )
