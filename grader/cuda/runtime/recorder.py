"""Keeps the calls of a run, in bounded memory."""

import numpy as np
from msgspec.structs import replace

from grader.cuda.devices.interface import Touched
from grader.cuda.runtime.budget import MIB
from grader.cuda.runtime.failures import Frames
from grader.cuda.runtime.trace import Call

_KEPT_WHOLE = 64 * MIB
_MAX_FOLDED = 128 * MIB


class Recorder:
    """Each launch brings arrays as large as the memory that it touched. Past a limit they are folded together."""

    def __init__(self) -> None:
        self._calls: list[tuple[Call, Frames]] = []
        self._kept = 0
        self._folded: dict[int, Touched] = {}
        self._last_folded = 0

    def add(self, call: Call, frames: Frames) -> None:
        if call.report and self._kept > _KEPT_WHOLE:
            for touched in call.report.touched:
                self._fold(touched)
            call = replace(call, report=replace(call.report, touched=(), output=""))
            self._last_folded = len(self._calls)
        elif call.report:
            self._kept += len(call.report.output) + sum(map(_size, call.report.touched))
        self._calls.append((call, frames))

    def calls(self) -> list[tuple[Call, Frames]]:
        calls = list(self._calls)
        if self._folded:
            call, frames = calls[self._last_folded]
            assert call.report
            report = replace(call.report, touched=tuple(self._folded.values()))
            calls[self._last_folded] = replace(call, report=report), frames
        return calls

    def _fold(self, later: Touched) -> None:
        earlier = self._folded.pop(later.address, None)
        if earlier and earlier.loads.shape == later.loads.shape:
            writer = np.where(later.writer >= 0, later.writer, earlier.writer)
            later = replace(later, before=earlier.before, loads=earlier.loads + later.loads, writer=writer)
        # Only a program that keeps allocating afresh gets here. What it touched longest ago goes first.
        while self._folded and sum(map(_size, self._folded.values())) > _MAX_FOLDED:
            del self._folded[next(iter(self._folded))]
        self._folded[later.address] = later


def _size(touched: Touched) -> int:
    return 4 * touched.loads.nbytes
