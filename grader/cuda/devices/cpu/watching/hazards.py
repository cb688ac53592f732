"""Folds a launch's unsafe acts into one `Hazard` for each kind, line and array."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from math import prod
from typing import Literal, NamedTuple

import numpy as np
from msgspec.structs import replace

from grader.cuda.devices.cpu.decoding.speculation import SharedElement
from grader.cuda.devices.cpu.machine.memory import Region
from grader.cuda.devices.cpu.machine.values import Integers, Mask
from grader.cuda.devices.interface import MOST_STRAY_OFFSETS, Hazard, HazardKind, Launch, Space, Thread
from grader.records import Place

Direction = Literal["read", "write"]

_MOST_HAZARDS, _MOST_PENDING, _MOST_PENDING_ALIKE = 100, 64, 16
_MOST_THREADS_TOLD_APART = 1 << 20
_STRAYS_AT_ONCE = _THREADS_IN_A_PAGE = 1 << 16


class ArrayDescription(NamedTuple):
    """How a report names a region of memory."""

    space: Space
    address: int | None  # only for memory that the host knows of
    variable: str


@dataclass
class _HazardTally:
    """All the times that one hazard happened."""

    first: Hazard
    offenders: dict[int, Mask] = field(default_factory=dict)  # for each thread of the launch, a page at a time
    times: int = 0
    strays: list[Integers] = field(default_factory=list)
    stray_count: int = 0

    def note_offenders(self, threads: Integers) -> None:
        """Marks these threads as having done it."""
        pages, within = np.divmod(threads, _THREADS_IN_A_PAGE)
        for page in np.unique(pages).tolist():
            self.offenders.setdefault(page, np.zeros(_THREADS_IN_A_PAGE, bool))[within[pages == page]] = True

    def nearest_strays(self) -> Integers:
        """Returns the distinct stray offsets that are nearest the array, and forgets the others."""
        offsets = np.unique(np.concatenate(self.strays))
        distances = np.maximum(-offsets, offsets - self.first.size)
        nearest = np.sort(offsets[distances.argsort(kind="stable")[:MOST_STRAY_OFFSETS]])
        self.strays, self.stray_count = [nearest], 0
        return nearest


class PendingRace(NamedTuple):
    """A race that matters only if one of the threads that loaded, at those times, has an effect afterwards."""

    hazard: Hazard
    threads: Integers
    readers: Integers
    times: Integers
    speculated: SharedElement | None  # if so, the thread must also have kept its value


class HazardCollector:
    """Collects the hazards of one launch. Threads are given by their numbers in the launch."""

    def __init__(self, launch: Launch, source_name: Callable[[str], str]) -> None:
        self._launch, self.source_name = launch, source_name
        self._last_effect = np.zeros(min(prod(launch.grid) * prod(launch.block), _MOST_THREADS_TOLD_APART), np.int32)
        self._last_kept = dict[SharedElement, np.ndarray]()
        self._pending: list[PendingRace] = []
        self._tallies: dict[tuple[object, ...], _HazardTally] = {}
        self.ends_launch = False  # a quick launch has met a hazard

    def thread(self, number: int) -> Thread:
        """Returns the coordinates of a thread."""
        return self._launch.thread(int(number))

    def describe_array(self, region: Region) -> ArrayDescription:
        """Returns how a report names the region."""
        space: Space = "local" if region.space == "param" else region.space
        address = region.address if space in ("global", "const") else None
        return ArrayDescription(space, address, self.source_name(region.name))

    def describe(self, kind: HazardKind, place: Place | None, thread: int) -> Hazard:
        """Returns the hazard of one thread, for `add`."""
        return Hazard(kind, place, self.thread(thread), threads=1, times=1)

    def at_element(self, hazard: Hazard, region: Region, access: Direction, offset: int, size: int) -> Hazard:
        """Returns the hazard with the element of `size` bytes that was accessed."""
        return replace(
            hazard,
            **self.describe_array(region)._asdict(),
            access=access,
            offset=int(offset),
            size=region.size,
            freed=region.freed,
            element_size=size,
        )

    def add(self, hazard: Hazard, threads: Integers, times: int | None = None, strays: Integers | None = None) -> None:
        """Notes that `threads` did it: once for each time that they are listed, unless `times` says otherwise."""
        key = hazard_key(hazard)
        if key not in self._tallies:
            if len(self._tallies) >= _MOST_HAZARDS and any(known[0] == hazard.kind for known in self._tallies):
                return
            self._tallies[key] = _HazardTally(hazard)
            self.ends_launch |= self._launch.quick and hazard.is_harmful
        tally = self._tallies[key]
        tally.note_offenders(threads)
        tally.times += len(threads) if times is None else times
        if strays is not None:
            tally.strays.append(strays)
            tally.stray_count += len(strays) + 20
            if tally.stray_count > _STRAYS_AT_ONCE:
                tally.nearest_strays()

    def note_effect(self, threads: Integers, time: int) -> None:
        """Notes that these threads stored something or passed it to other lanes, so what they had read may matter."""
        self._last_effect.put(threads, time, mode="wrap")

    def note_kept(self, element: SharedElement, threads: Integers, time: int) -> None:
        """Notes that these threads kept the value of a speculative load."""
        if element not in self._last_kept:
            self._last_kept[element] = np.zeros_like(self._last_effect)
        self._last_kept[element].put(threads, time, mode="wrap")

    def add_if_used(self, race: PendingRace) -> None:
        """Adds a race for a load, but only once one of its readers has had an effect after that load."""
        self._pending.append(race)

    def resolve_pending(self) -> None:
        """Adds the races whose readers have had an effect by now, and keeps a few of the others for later."""
        pending, self._pending = self._pending, []
        waiting = Counter[object]()  # one harmless race, in every tile, must not crowd out the others
        for race in pending:
            is_used = self._last_effect.take(race.readers, mode="wrap") > race.times
            if race.speculated:
                kept = self._last_kept.get(race.speculated)
                is_used &= kept is not None and kept.take(race.readers, mode="wrap") >= race.times
            key = hazard_key(race.hazard), race.speculated
            if is_used.any():
                self.add(race.hazard, race.threads)
            elif len(self._pending) < _MOST_PENDING and waiting[key] < _MOST_PENDING_ALIKE:
                self._pending.append(race)
                waiting[key] += 1

    def found(self, all_counted: bool) -> tuple[Hazard, ...]:
        """Returns the launch's hazards, in the order in which they were first noticed."""
        self.resolve_pending()
        return tuple(
            replace(
                tally.first,
                threads=sum(int(np.count_nonzero(page)) for page in tally.offenders.values()),
                times=tally.times,
                all_counted=all_counted,
                stray_offsets=tuple(tally.nearest_strays().tolist()) if tally.strays else (),
            )
            for tally in self._tallies.values()
        )


def hazard_key(hazard: Hazard) -> tuple[object, ...]:
    """Returns what hazards have in common if they are reported as one."""
    return hazard.kind, hazard.place, hazard.access, hazard.address, hazard.variable, hazard.other_place
