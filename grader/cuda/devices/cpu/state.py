"""What a launch keeps while it runs, and what each batch of its blocks keeps."""

from collections import Counter
from math import prod

import numpy as np

from grader.cuda.devices.cpu.budget import Budget, Stop
from grader.cuda.devices.cpu.counters import Counters
from grader.cuda.devices.cpu.hazards import Hazards
from grader.cuda.devices.cpu.heap import Heap
from grader.cuda.devices.cpu.lanes import LaneSets
from grader.cuda.devices.cpu.log import Log
from grader.cuda.devices.cpu.memory import ZONE_BITS, Memory, Region, RegionSpace
from grader.cuda.devices.cpu.ordering import Ordering
from grader.cuda.devices.cpu.races import RaceFinder, could_race
from grader.cuda.devices.cpu.symbols import Symbols
from grader.cuda.devices.cpu.unset import Origins
from grader.cuda.devices.cpu.values import Integers, Mask
from grader.cuda.devices.interface import Fault, Launch
from grader.cuda.ptx.module import PtxError, PtxVariable

# A shared address has 32 bits, of which the top 8 say which variable. Adding the window makes it a generic address.
SHARED_WINDOW = (1 << 56) + (1 << 47)
SHARED_MASK = (1 << 32) - 1
_SHARED_ZONE_BITS = 24
MOST_LOCAL_BYTES = 64 << 20
_ENOUGH_RACY_ACCESSES = 30_000


class Run:
    def __init__(self, launch: Launch, memory: Memory, symbols: Symbols, heap: Heap, budget: Budget) -> None:
        self.launch, self.memory, self.symbols, self.heap, self.budget = launch, memory, symbols, heap, budget
        self.hazards = Hazards(launch, symbols.source_name)
        self.counters = Counters(budget)
        self.ordering = Ordering(prod(launch.block), budget)
        self.logs: dict[Region, Log] = {}
        self.output: list[str] = []
        self.output_length = 0
        self._racy_accesses: Counter[object] = Counter()
        self._alone = prod(launch.block) * prod(launch.grid) == 1

    def open_log(self, region: Region) -> Log:
        if region.space != "shared":
            self.counters.touch(region)
        return self.logs.setdefault(region, {})

    def settle(self, *, only_shared: bool = False) -> None:
        """Counts what the logs hold, searches them for races, and empties them."""
        for region in [region for region in self.logs if region.space == "shared" or not only_shared]:
            log = self.logs.pop(region)
            self.budget.spend(10 + 3 * len(log))
            self.counters.add_log(region, log)
            if region.space == "shared" and len(region.bytes) < 1 << 18:
                region.drop_marks_if_all_set()
            if not self._alone and could_race(region, log):
                self._search(region, log)
        if not only_shared:
            self.ordering.forget()

    def _search(self, region: Region, log: Log) -> None:
        # Finding the same race in every tile would use up the budget, and tell nothing new.
        lines = (region.address, frozenset(site.place for site, _ in log))
        if self._racy_accesses[lines] < _ENOUGH_RACY_ACCESSES:
            self._racy_accesses[lines] += RaceFinder(region, log, self.ordering, self.hazards, self.budget).search()


class Batch:
    """As many blocks as run in lock step together."""

    def __init__(self, run: Run, first_block: int, blocks: int) -> None:
        self.run, self.budget, self.ordering, self.logs = run, run.budget, run.ordering, run.logs
        self.sets = LaneSets(first_block, blocks, prod(run.launch.block), run.budget)
        self.everyone = self.sets.of(np.arange(self.sets.count))
        self.origins = Origins(self.everyone)
        self.work = np.zeros((3, self.sets.count), np.int64)  # bytes loaded, operations and multiplies
        self.exited = np.zeros(self.sets.count, bool)
        self.last_global_store = np.zeros(self.sets.count, np.int64)
        self.polled = False  # a thread has looked at memory that another may be about to change
        self.undisturbed = False  # no store has changed anything since this was set
        self.shared: dict[str, Region] = {}
        self._zones = run.memory.zones
        self._shared_zones: dict[int, Region] = {}
        self._locals: dict[tuple[str, int], Region] = {}
        self._local_bytes = 0

    def region_near(self, address: int) -> Region | None:
        if address >> 48 == SHARED_WINDOW >> 48:
            return self._shared_zones.get((address & SHARED_MASK) >> _SHARED_ZONE_BITS)
        return self._zones.get(address >> ZONE_BITS)

    def same_zone(self, addresses: Integers, address: int) -> Mask:
        """Which of the addresses are near the same region as that one."""
        in_shared = address >> 48 == SHARED_WINDOW >> 48
        zone_bits = -1 << 48 | SHARED_MASK & -1 << _SHARED_ZONE_BITS if in_shared else -1 << ZONE_BITS
        same: Mask = (addresses ^ address) & zone_bits == 0
        return same

    def shared_region(self, variable: PtxVariable) -> Region:
        key = variable.name if variable.size else ""  # all extern arrays are the same memory
        if key not in self.shared:
            zone = len(self.shared) + 1
            if zone >> (32 - _SHARED_ZONE_BITS):
                raise PtxError("more than 255 shared variables")
            address = SHARED_WINDOW + (2 * zone + 1 << _SHARED_ZONE_BITS - 1)
            size = variable.size or self.run.launch.shared_bytes
            region = Region("shared", address, size, variable.name, self.sets.blocks, self.sets.block_size)
            self.shared[key] = self._shared_zones[zone] = region
            self.budget.spend(5 + len(region.bytes) // 2000)
        return self.shared[key]

    def local_region(self, name: str, variable: PtxVariable, depth: int) -> Region:
        """A local variable or a call's parameter, for a function that is this many calls deep."""
        if (name, depth) not in self._locals:
            self._local_bytes += (variable.size + 15) * self.sets.count
            if self._local_bytes > MOST_LOCAL_BYTES:
                raise Stop(Fault("stack-overflow" if depth else "unsupported", detail="too much local memory"))
            memory = self.run.memory
            space: RegionSpace = "param" if variable.space == "param" else "local"
            region = Region(space, memory.far_address(), variable.size, name * (space == "local"), self.sets.count, 1)
            self._locals[name, depth] = memory.add(region)
            self.budget.spend(5 + len(region.bytes) // 2000)
        return self._locals[name, depth]

    def tidy(self) -> None:
        self.run.settle()
        self.sets.forget()
        self.budget.held = 0

    def close(self) -> None:
        self.run.settle(only_shared=True)
        self.origins.report(self.run.hazards)
        self.run.counters.add_threads(self.work)
        self.sets.forget()
        for region in self._locals.values():
            self.run.memory.remove(region)
