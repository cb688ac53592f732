"""Measures how much of a product a run gets right, one aspect at a time.

With two mistakes, mending one leaves P as wrong as before. But it shows in one aspect: say, each cell now uses its own
row of M. Factors are known by their values, since no two elements of a probe's M and N are equal.
"""

from collections.abc import Sequence
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from grader.cuda.devices.interface import LaunchReport, Multiplied, Touched
from grader.cuda.runtime.trace import Call
from grader.experiments.products.dataflow import cells_in
from grader.experiments.products.input_values import Ints, values_in
from grader.experiments.products.reference import Expected
from grader.records import Matrix
from grader.repair.recording import RecordingDevice
from grader.repair.records import Aspect
from grader.rubric.inputs import TestInput

Shares = dict[Aspect, float]  # from 0 to 1, where 1 is wholly right
OF_HOST_CODE: tuple[Aspect, ...] = ("sent-m", "sent-n", "passed", "calls", "launch")
_INPUTS: tuple[Literal["M", "N"], ...] = ("M", "N")
_HASH_BITS, _HASH_FACTOR = 18, np.uint32(0x9E3779B1)
_DIGITS = 4  # of a cell that is as good as right


class Gauge:
    """Measures runs on one input."""

    def __init__(self, test_input: TestInput, expected: Expected) -> None:
        self._input, self._expected, self._encoded = test_input, expected, test_input.encoded()
        self._has_fractions = np.modf(expected.product)[0].any()
        # M and N in one row. The last entry stands for any other value.
        self._values = np.concatenate([test_input.m.ravel(), test_input.n.ravel(), [np.nan]]).astype(np.float32)
        self._table = np.full(1 << _HASH_BITS, -1, np.int32)
        self._table[_hashed(self._values[:-1])] = np.arange(len(self._values) - 1)
        # Of elements that share a slot, only one can be recognised. The others are not asked for.
        self._known = self._positions(self._values[:-1]) == np.arange(len(self._values) - 1)
        self._known_m = self._known[: test_input.m.size].reshape(test_input.m.shape)
        self._known_n = self._known[test_input.m.size :].reshape(test_input.n.shape)

    def of_host_code(self, recording: RecordingDevice, calls: Sequence[Call]) -> Shares:
        """Returns the aspects that no kernel can change."""
        kept = dict(recording.uploads).values()  # a later copy to the same place undoes an earlier one
        sent = [
            max((len(data) for data in kept if data == wanted[: len(data)]), default=0) / len(wanted)
            for wanted in (self._encoded[name] for name in _INPUTS)
        ]
        failed = sum(bool(call.error) for call in calls)
        shares: Shares = {"sent-m": sent[0], "sent-n": sent[1], "calls": 1 - failed / max(len(calls), 1)}
        passed = len(set(recording.inputs_passed(self._input))) / len(_INPUTS)
        return shares | {"passed": passed, "launch": bool(recording.launches)}

    def of_kernels(self, reports: Sequence[LaunchReport], recording: RecordingDevice) -> Shares:
        """Returns the aspects of the launch that multiplied most. `recording` says what the host code then fetched."""
        if not reports:
            return {}
        report = max(reports, key=lambda each: each.counts.multiplies)
        rows, _, cols = self._input.shape
        writers, output, fetched = np.full((rows, cols), -1, np.int64), np.zeros((rows, cols)), 0.0
        if (area := max(report.touched, key=_stores, default=None)) and _stores(area):
            writers, output = cells_in(area, self._input)
            fetched = recording.read_bytes.get(area.address, 0) / self._input.spec.p.byte_count(rows, cols)
        shares: Shares = {"ends": not reports[-1].fault, "stores": (writers >= 0).mean(), "fetched": min(fetched, 1)}
        shares |= {"values": self._closeness(output), "loads": self._loaded(report.touched)}
        if output.any() and self._has_fractions:
            shares["fractions"] = bool(np.modf(output)[0].any())
        return shares | (self._of_factors(report.multiplied, writers) if report.multiplied else {})

    def _loaded(self, areas: Sequence[Touched]) -> float:
        dtype, positions = self._input.spec.m.dtype, [np.empty(0, np.int32)]
        for area in areas:
            values, loads = values_in(area.before, dtype), area.loads_by_element(dtype.itemsize)
            with np.errstate(all="ignore"):
                positions.append(self._positions(values[np.flatnonzero(loads[: len(values)])].astype(np.float32)))
        found = np.concatenate(positions)
        return _used(found[found >= 0], self._known)

    def _closeness(self, output: Matrix) -> float:
        product = self._expected.product
        with np.errstate(all="ignore"):
            error = np.abs(output - product)
            digits = np.nan_to_num(-np.log10(error / np.abs(product).mean())).clip(0, _DIGITS - 1)
        return float(np.where(error <= self._expected.bound, 1, digits / _DIGITS).mean())

    def _of_factors(self, multiplied: Multiplied, writers: Ints) -> Shares:
        (rows, inner, cols), m_size = self._input.shape, self._input.m.size
        left, right = self._positions(multiplied.left), self._positions(multiplied.right)
        m = np.where((left >= 0) & (left < m_size), left, np.where(right < m_size, right, -1))
        n = np.maximum(left, right) - m_size
        has_m, has_n = m >= 0, n >= 0
        (m_row, m_k), (n_k, n_col) = np.divmod(m, inner), np.divmod(n, cols)
        pairs, is_pair = np.zeros((rows, inner, cols), bool), has_m & has_n & (m_k == n_k)
        pairs.ravel()[m[is_pair] * cols + n_col[is_pair]] = True
        threads = multiplied.threads
        return {
            "uses-m": _used(m[has_m], self._known_m),
            "uses-n": _used(n[has_n], self._known_n),
            "rows": _own_lines(threads[has_m], m_row[has_m], m_k[has_m], writers, self._known_m),
            "columns": _own_lines(threads[has_n], n_col[has_n], n_k[has_n], writers.T, self._known_n.T),
            "terms": pairs.sum() / max(self._known_m.sum(axis=0) @ self._known_n.sum(axis=1), 1),
        }

    def _positions(self, values: NDArray[np.float32]) -> NDArray[np.int32]:
        """Returns where each value is in M and N, or -1. A binary search would cost more than the run did."""
        found = self._table.take(_hashed(values))
        return np.where(self._values.take(found) == values, found, np.int32(-1))


def _hashed(values: NDArray[np.float32]) -> NDArray[np.uint32]:
    return values.view(np.uint32) * _HASH_FACTOR >> np.uint32(32 - _HASH_BITS)


def _stores(area: Touched) -> int:
    return int((area.unit_writers >= 0).sum())


def _used(positions: NDArray[np.int32], known: NDArray[np.bool_]) -> float:
    return np.count_nonzero(np.bincount(positions)) / max(int(known.sum()), 1)


def _own_lines(
    threads: Ints, lines: NDArray[np.int32], ks: NDArray[np.int32], writers: Ints, known: NDArray[np.bool_]
) -> float:
    """Returns how much of a row of M was multiplied by each thread that stored a cell in that row of P.

    With the matrices transposed, it says the same of columns of N.
    """
    stored_lines, stored_at = np.nonzero(writers >= 0)
    if not len(stored_lines):
        return 0
    owners = np.unique(writers[stored_lines, stored_at] * len(writers) + stored_lines)
    keys = threads * len(writers) + lines
    number = np.full(owners[-1] + 2, -1, np.int32)
    number[owners] = np.arange(len(owners))
    found = number.take(keys, mode="clip")
    seen = np.zeros((len(owners) + 1, known.shape[1]), bool)  # the last row takes what is no owner's
    seen[found, ks] = True
    return int(seen[:-1].sum()) / max(int(known.sum(axis=1)[owners % len(writers)].sum()), 1)
