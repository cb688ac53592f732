"""What a launch keeps while it runs, and what each batch of its blocks keeps."""

from collections import Counter
from math import prod
from typing import TYPE_CHECKING

import numpy as np

from grader.cuda.devices.cpu.executing.async_copies import AsyncCopies
from grader.cuda.devices.cpu.machine.budget import LaunchStopped, StepBudget
from grader.cuda.devices.cpu.machine.heap import KernelHeap
from grader.cuda.devices.cpu.machine.lanes import LaneSets
from grader.cuda.devices.cpu.machine.mbarrier import MemoryBarrier
from grader.cuda.devices.cpu.machine.memory import ZONE_BITS, AddressSpace, Backup, Region, RegionSpace
from grader.cuda.devices.cpu.machine.special_registers import RESERVED_SHARED
from grader.cuda.devices.cpu.machine.symbols import ModuleSymbols
from grader.cuda.devices.cpu.machine.values import Integers, Mask
from grader.cuda.devices.cpu.watching.access_log import AccessLog
from grader.cuda.devices.cpu.watching.counters import WORK_ROWS, LaunchCounters
from grader.cuda.devices.cpu.watching.factor_log import FactorLog
from grader.cuda.devices.cpu.watching.happens_before import HappensBefore
from grader.cuda.devices.cpu.watching.hazards import HazardCollector
from grader.cuda.devices.cpu.watching.provenance import ProvenanceTracker
from grader.cuda.devices.cpu.watching.races import RaceFinder, could_race
from grader.cuda.devices.cpu.watching.thread_trace import ThreadRecorder
from grader.cuda.devices.cpu.watching.unset_values import UnsetTracker
from grader.cuda.devices.interface import Fault, Launch, LaunchReport, LaunchTrace
from grader.cuda.ptx.functions import PtxFunction
from grader.cuda.ptx.module import PtxVariable

if TYPE_CHECKING:
    from grader.cuda.devices.cpu.watching.timeline import TimelineRecorder

# A shared address has 32 bits, of which the top 8 say which variable. Adding the window makes it a generic address.
SHARED_WINDOW = (1 << 56) + (1 << 47)
SHARED_MASK = (1 << 32) - 1
SHARED_ZONE_BITS = 24
MOST_LOCAL_BYTES = 64 << 20
_ENOUGH_RACY_ACCESSES = 30_000


class LaunchState:
    """All that lasts for a whole launch: the device's memory, and what has been observed so far."""

    def __init__(
        self, launch: Launch, memory: AddressSpace, symbols: ModuleSymbols, heap: KernelHeap, budget: StepBudget
    ) -> None:
        self.launch, self.memory, self.symbols, self.heap, self.budget = launch, memory, symbols, heap, budget
        self.hazards = HazardCollector(launch, symbols.source_name)
        self.counters = LaunchCounters(budget)
        self.ordering = HappensBefore(prod(launch.block), budget)
        self.logs: dict[Region, AccessLog] = {}
        self.output: list[str] = []
        self.output_room = 0  # in characters
        self.blocks_cooperate = False
        self.backup: Backup | None = None  # if the launch may have to be taken back
        self.provenance: ProvenanceTracker | None = None
        self.recorder: ThreadRecorder | None = None
        self.timeline: TimelineRecorder | None = None
        self.factors = FactorLog()
        self._racy_accesses: Counter[object] = Counter()
        self._alone = prod(launch.block) * prod(launch.grid) == 1

    def start_tracing(self, functions: list[PtxFunction]) -> None:
        """Prepares to follow loaded values through these functions."""
        self.provenance = ProvenanceTracker(functions)
        if self.launch.trace_thread is not None:
            self.recorder = ThreadRecorder(self.launch.trace_thread, self.provenance, self.hazards)

    def report(self, fault: Fault | None, steps: int) -> LaunchReport:
        """Returns all that the finished launch did."""
        return LaunchReport(
            fault=fault,
            output="".join(self.output),
            hazards=self.hazards.found(all_counted=not (fault or self.hazards.ends_launch or self.launch.blocks)),
            counts=self.counters.counts(),
            touched=tuple(footprint.touched() for footprint in self.counters.footprints.values()),
            trace=self._trace(),
            steps=steps,
            blocks_cooperate=self.blocks_cooperate,
            multiplied=self.factors.multiplied(),
        )

    def _trace(self) -> LaunchTrace | None:
        if self.provenance is None:
            return None
        products, recorder = self.provenance.products, self.recorder
        if recorder is None:
            return LaunchTrace(products)
        return LaunchTrace(products, tuple(recorder.multiplications), tuple(recorder.stores), recorder.truncated)

    def open_log(self, region: Region) -> AccessLog:
        """Returns the region's access log, starting it if need be."""
        if region.space != "shared" and not self.launch.quick:
            self.counters.touch(region)
        return self.logs.setdefault(region, {})

    def flush_logs(self, *, only_shared: bool = False) -> None:
        """Counts what the logs hold, searches them for races, and empties them."""
        for region in [region for region in self.logs if region.space == "shared" or not only_shared]:
            log = self.logs.pop(region)
            self.budget.spend(10 + 3 * len(log))
            if not self.launch.quick:
                self.counters.add_log(region, log)
            if region.space == "shared" and len(region.bytes) < 1 << 18:
                region.drop_marks_if_all_set()
            if not self._alone and could_race(region, log):
                self._search(region, log)
        if not only_shared:
            self.ordering.forget()

    def _search(self, region: Region, log: AccessLog) -> None:
        # Finding the same race in every tile would use up the budget, and tell nothing new.
        lines = (region.address, frozenset(site.place for site, _ in log))
        if self._racy_accesses[lines] < _ENOUGH_RACY_ACCESSES:
            self._racy_accesses[lines] += RaceFinder(region, log, self.ordering, self.hazards, self.budget).search()


class BlockBatch:
    """Blocks that run in lock step together, with their shared and local memory."""

    def __init__(self, state: LaunchState, blocks: Integers) -> None:
        self.state, self.budget, self.ordering, self.logs = state, state.budget, state.ordering, state.logs
        self.sets = LaneSets(blocks, prod(state.launch.block), state.budget)
        self.all_lanes = self.sets.of(np.arange(self.sets.count))
        self.unset = UnsetTracker(self.all_lanes)
        self.work = np.zeros((len(WORK_ROWS), self.sets.count), np.int64)
        self.traced, self.quick, self.lists_factors = state.launch.trace, state.launch.quick, state.launch.lists_factors
        self.new_terms = 0  # the traced thread's multiplications in the instruction that is about to run
        self.exited = np.zeros(self.sets.count, bool)
        self.last_global_store = np.zeros(self.sets.count, np.int64)
        self.polled = False  # a thread has looked at memory that another may be about to change
        self.memory_unchanged = False  # no store has changed anything since this was set
        self.copies = AsyncCopies(self.sets.count, self.budget)
        self.mbarriers: dict[int, MemoryBarrier] = {}  # by address
        self.shared: dict[str, Region] = {}
        self._zones = state.memory.zones
        self._shared_zones: dict[int, Region] = {}
        self.locals: dict[tuple[str, int], Region] = {}
        self._local_bytes = 0

    def region_near(self, address: int) -> Region | None:
        """Returns the region that a generic address is in or was meant for, or None."""
        if address >> 48 == SHARED_WINDOW >> 48:
            return self._shared_zones.get((address & SHARED_MASK) >> SHARED_ZONE_BITS)
        return self._zones.get(address >> ZONE_BITS)

    def same_zone(self, addresses: Integers, address: int) -> Mask:
        """Returns which of the addresses are near the same region as that one."""
        in_shared = address >> 48 == SHARED_WINDOW >> 48
        zone_bits = -1 << 48 | SHARED_MASK & -1 << SHARED_ZONE_BITS if in_shared else -1 << ZONE_BITS
        same: Mask = (addresses ^ address) & zone_bits == 0
        return same

    def shared_region(self, variable: PtxVariable) -> Region:
        """Returns the memory of a shared variable, with a copy for each block. It is made on first use."""
        key = variable.name if variable.size else ""  # all extern arrays are the same memory
        if key not in self.shared:
            zone = len(self.shared) + 1
            if zone >> (32 - SHARED_ZONE_BITS):
                raise LaunchStopped(Fault("unsupported", detail=str(zone - 1), reason="shared-variables"))
            address = SHARED_WINDOW + (2 * zone + 1 << SHARED_ZONE_BITS - 1)
            size = variable.size or self.state.launch.shared_bytes
            region = Region("shared", address, size, variable.name, self.sets.blocks, self.sets.block_size)
            if variable is RESERVED_SHARED:  # cooperative groups set the bits that they use, and ignore the others
                region.marks = None
            self.shared[key] = self._shared_zones[zone] = region
            self.budget.spend(5 + len(region.bytes) // 2000)
        return self.shared[key]

    def local_region(self, name: str, variable: PtxVariable, depth: int) -> Region:
        """Returns the memory of a local variable or a call's parameter, in a function that is this many calls deep."""
        if (name, depth) not in self.locals:
            self._local_bytes += (variable.size + 15) * self.sets.count
            if self._local_bytes > MOST_LOCAL_BYTES:
                raise LaunchStopped(Fault("stack-overflow" if depth else "unsupported", reason="local-memory"))
            memory = self.state.memory
            space: RegionSpace = "param" if variable.space == "param" else "local"
            region = Region(space, memory.far_address(), variable.size, name * (space == "local"), self.sets.count, 1)
            self.locals[name, depth] = memory.add(region)
            self.budget.spend(5 + len(region.bytes) // 2000)
        return self.locals[name, depth]

    def free_caches(self) -> None:
        """Empties the logs and caches, which hold too much memory."""
        self.state.flush_logs()
        self.sets.forget()
        self.budget.held = 0

    def close(self) -> None:
        """Adds the batch's hazards and counts to the launch's, and frees its memory."""
        self.state.flush_logs(only_shared=True)
        self.unset.report(self.state.hazards)
        self.state.counters.add_threads(self.work)
        self.sets.forget()
        for region in self.locals.values():
            self.state.memory.remove(region)
