"""Folds a launch's unsafe acts into one Hazard for each kind, line and array."""

from collections.abc import Callable
from dataclasses import dataclass
from math import prod
from typing import Literal

import numpy as np
from msgspec.structs import replace

from grader.cuda.devices.cpu.machine.memory import Region
from grader.cuda.devices.cpu.machine.values import Integers, Mask
from grader.cuda.devices.interface import Hazard, HazardKind, Launch, Space, Thread
from grader.records import Dim3, Place

Direction = Literal["read", "write"]

_MOST_HAZARDS, _MOST_PENDING = 100, 16
_MOST_THREADS_TOLD_APART = 1 << 20


@dataclass
class _HazardTally:
    first: Hazard
    offenders: Mask
    times: int = 0


class HazardCollector:
    def __init__(self, launch: Launch, source_name: Callable[[str], str]) -> None:
        self._launch, self.source_name = launch, source_name
        self._threads = min(prod(launch.grid) * prod(launch.block), _MOST_THREADS_TOLD_APART)
        self._last_effect = np.zeros(self._threads, np.int32)
        self._pending: list[tuple[Hazard, Integers, Integers, Integers]] = []
        self._tallies: dict[tuple[object, ...], _HazardTally] = {}

    def thread(self, number: int) -> Thread:
        block, thread = divmod(int(number), prod(self._launch.block))
        return Thread(_coordinates(thread, self._launch.block), _coordinates(block, self._launch.grid))

    def describe(
        self,
        kind: HazardKind,
        place: Place | None,
        thread: int,
        region: Region | None = None,
        access: Direction | None = None,
        offset: int = 0,
    ) -> Hazard:
        hazard = Hazard(kind, place, self.thread(thread), 1, 1, access=access)
        if region is None:
            return hazard
        space: Space = "local" if region.space == "param" else region.space
        return replace(
            hazard,
            space=space,
            address=region.address if space in ("global", "const") else None,
            variable=self.source_name(region.name),
            offset=int(offset),
            size=region.size,
            freed=region.freed,
        )

    def add(self, hazard: Hazard, threads: Integers, times: int | None = None) -> None:
        """`threads` did it, once for each time that they are listed unless `times` says otherwise."""
        key = (hazard.kind, hazard.place, hazard.access, hazard.address, hazard.variable, hazard.other_place)
        if key not in self._tallies:
            if len(self._tallies) >= _MOST_HAZARDS and any(known[0] == hazard.kind for known in self._tallies):
                return
            self._tallies[key] = _HazardTally(hazard, np.zeros(self._threads, bool))
        tally = self._tallies[key]
        tally.offenders.put(threads, True, mode="wrap")
        tally.times += len(threads) if times is None else times

    def note_effect(self, threads: Integers, time: int) -> None:
        """They stored something or passed it to other lanes, so what they had read may matter."""
        self._last_effect.put(threads, time, mode="wrap")

    def add_if_used(self, hazard: Hazard, threads: Integers, readers: Integers, times: Integers) -> None:
        """A race for a load is harmless if the thread that loaded has no effect afterwards."""
        self._pending.append((hazard, threads, readers, times))

    def resolve_pending(self) -> None:
        """Keeps a few of those whose readers may yet have an effect."""
        pending, self._pending = self._pending, []
        for hazard, threads, readers, times in pending:
            if (self._last_effect.take(readers, mode="wrap") > times).any():
                self.add(hazard, threads)
            elif len(self._pending) < _MOST_PENDING:
                self._pending.append((hazard, threads, readers, times))

    def found(self) -> tuple[Hazard, ...]:
        self.resolve_pending()
        return tuple(
            replace(tally.first, threads=int(np.count_nonzero(tally.offenders)), times=tally.times)
            for tally in self._tallies.values()
        )


def _coordinates(number: int, extent: Dim3) -> Dim3:
    return number % extent[0], number // extent[0] % extent[1], number // (extent[0] * extent[1])
