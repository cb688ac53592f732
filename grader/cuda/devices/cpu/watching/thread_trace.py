"""Lists the multiplications and stores of the one thread that a launch was asked to trace."""

from collections.abc import Hashable

import numpy as np

from grader.cuda.devices.cpu.machine.lanes import Lanes
from grader.cuda.devices.cpu.machine.memory import Region
from grader.cuda.devices.cpu.watching.hazards import HazardCollector
from grader.cuda.devices.cpu.watching.provenance import MIXED, NO_ORIGIN, ProvenanceTracker
from grader.cuda.devices.cpu.watching.unset_values import UnsetSource
from grader.cuda.devices.interface import Factor, Multiplication, TracedStore
from grader.records import Place

MOST_MULTIPLICATIONS = 20_000
_MOST_STORED_TERMS = 500_000


class ThreadRecorder:
    """Keeps the thread's multiplications in order, and which of them each of its values was made from.

    A set of multiplications is an int, in which bit n stands for the nth. `terms` has one for each register, by
    (call depth, name), and for each element of memory that the thread stored, by (region, offset).
    """

    def __init__(self, thread: int, provenance: ProvenanceTracker, hazards: HazardCollector) -> None:
        self._thread, self._provenance, self._hazards = thread, provenance, hazards
        self.terms: dict[Hashable, int] = {}
        self.multiplications: list[Multiplication] = []
        self.stores: list[TracedStore] = []
        self.truncated = False
        self._stored_terms = 0

    def position_in(self, lanes: Lanes) -> int | None:
        """Returns the thread's position among these, or None if it is not one of them."""
        position = int(np.searchsorted(lanes.threads, self._thread))
        return position if position < lanes.count and lanes.threads[position] == self._thread else None

    def factor(self, origin: int, value: float, unset: UnsetSource | None = None) -> Factor:
        """Describes a value by its origin. `unset` is where it came from if it was never set."""
        if origin not in (NO_ORIGIN, MIXED):
            (place, region), offset = self._provenance.locate(origin)
            array = self._hazards.describe_array(region)
            facts = (value, place, array.space, array.address, offset, array.variable)
            return Factor("out-of-bounds" if origin < 0 else "unset" if unset else "loaded", *facts)
        if unset and unset.region:
            array = self._hazards.describe_array(unset.region)
            return Factor("unset", value, unset.place, array.space, variable=array.variable)
        if unset:
            return Factor("unset", value, unset.place, "register")
        return Factor("computed" if origin == MIXED else "constant", value)

    def add_multiplication(self, place: Place | None, left: Factor, right: Factor) -> int:
        """Lists a multiplication, and returns the set that holds only it."""
        if len(self.multiplications) >= MOST_MULTIPLICATIONS:
            self.truncated = True
            return 0
        self.multiplications.append(Multiplication(place, left, right))
        return 1 << len(self.multiplications) - 1

    def add_store(self, place: Place | None, region: Region, offset: int, terms: int) -> None:
        """Notes that the thread stored a value made from these multiplications."""
        self.terms[region, offset] = terms
        if region.space != "global":
            return
        self._stored_terms += 25 + terms.bit_count()
        if self._stored_terms > _MOST_STORED_TERMS:
            self.truncated = True
            return
        positions = tuple(position for position, bit in enumerate(reversed(f"{terms:b}")) if bit == "1")
        self.stores.append(TracedStore(place, region.address, offset, positions))
