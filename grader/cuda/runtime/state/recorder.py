"""Keeps the calls of a run, in bounded memory."""

import numpy as np
from msgspec.structs import replace

from grader.cuda.devices.interface import Touched
from grader.cuda.runtime.errors import CallStack
from grader.cuda.runtime.limits import MIB
from grader.cuda.runtime.trace import Call

_KEPT_WHOLE = 64 * MIB
_MAX_MERGED = 128 * MIB


class CallRecorder:
    """Collects calls. Each launch brings arrays as large as the memory it touched, so past a limit they are merged."""

    def __init__(self) -> None:
        self._calls: list[tuple[Call, CallStack]] = []
        self._kept = 0
        self._merged: dict[int, Touched] = {}
        self._last_merged = 0

    def add(self, call: Call, stack: CallStack) -> None:
        """Records a call and where it was made."""
        if call.report and self._kept > _KEPT_WHOLE:
            for touched in call.report.touched:
                self._merge(touched)
            call = replace(call, report=replace(call.report, touched=(), output=""))
            self._last_merged = len(self._calls)
        elif call.report:
            self._kept += len(call.report.output) + sum(map(_size, call.report.touched))
        self._calls.append((call, stack))

    def calls(self) -> list[tuple[Call, CallStack]]:
        """Returns the calls in order. The last launch that was merged holds the sum of all that were."""
        calls = list(self._calls)
        if self._merged:
            call, stack = calls[self._last_merged]
            assert call.report
            report = replace(call.report, touched=tuple(self._merged.values()))
            calls[self._last_merged] = replace(call, report=report), stack
        return calls

    def _merge(self, later: Touched) -> None:
        """Adds what a launch did to an allocation to what the merged launches before it did."""
        earlier = self._merged.pop(later.address, None)
        if earlier and earlier.before.shape == later.before.shape:
            unit = min(earlier.unit, later.unit)
            loads = earlier.loads_by_element(unit) + later.loads_by_element(unit)
            writers = later.writers_by_element(unit)
            writers = np.where(writers >= 0, writers, earlier.writers_by_element(unit))
            later = replace(later, before=earlier.before, unit_loads=loads, unit_writers=writers, unit=unit)
        # Only a program that keeps allocating afresh gets here. What it touched longest ago goes first.
        while self._merged and sum(map(_size, self._merged.values())) > _MAX_MERGED:
            del self._merged[next(iter(self._merged))]
        self._merged[later.address] = later


def _size(touched: Touched) -> int:
    return 2 * (touched.before.nbytes + touched.unit_loads.nbytes)
