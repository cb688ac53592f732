"""The Device that others see: memory, and launches cut into batches of blocks."""

from math import prod

import numpy as np

from grader.cuda.devices.cpu.executing import calls
from grader.cuda.devices.cpu.executing.program import DecodedFunction, decoded_program
from grader.cuda.devices.cpu.executing.scheduler import Scheduler
from grader.cuda.devices.cpu.executing.state import MOST_LOCAL_BYTES, BlockBatch, LaunchState
from grader.cuda.devices.cpu.machine.budget import NOT_UNDERSTOOD, LaunchStopped, StepBudget
from grader.cuda.devices.cpu.machine.heap import KernelHeap
from grader.cuda.devices.cpu.machine.memory import AddressSpace, Region
from grader.cuda.devices.cpu.machine.symbols import ModuleSymbols
from grader.cuda.devices.interface import DEFAULT_STEPS, Fault, Launch, LaunchReport
from grader.cuda.ptx.module import PtxError, parse_variable

_THREADS_AT_ONCE = 12_288
_SHARED_BYTES_AT_ONCE = 4 << 20

# Once glibc has freed a block this large, it stops returning our many short-lived arrays' pages to the system.
np.empty(16 << 20, np.uint8)


class CpuDevice:
    def __init__(self, ptx: str, steps: int = DEFAULT_STEPS, *, trace: bool = False) -> None:
        self._trace = trace
        self._program = decoded_program(ptx)
        self._memory, self._budget = AddressSpace(), StepBudget(steps)
        self._symbols, self._heap = ModuleSymbols(self._program.module, self._memory), KernelHeap(self._memory)

    def allocate(self, size: int) -> int | None:
        region = self._memory.allocate(size)
        return region.address if region else None

    def free(self, address: int) -> None:
        self._memory.free(address)

    def write(self, address: int, data: bytes) -> None:
        region, offset = self._memory.find(address)
        region.write(offset, data)

    def read(self, address: int, size: int) -> bytes:
        region, offset = self._memory.find(address)
        return region.bytes[offset : offset + size].tobytes()

    def copy(self, to: int, source: int, size: int) -> None:
        (region, offset), (origin, origin_offset) = self._memory.find(to), self._memory.find(source)
        region.copy_from(origin, offset, origin_offset, size)

    def variable(self, name: str) -> tuple[int, int] | None:
        try:
            variable = parse_variable(self._program.module.variables[name])
            region = self._symbols.region(variable) if variable.space in ("global", "const") else None
        except NOT_UNDERSTOOD:
            return None
        return (region.address, region.size) if region else None

    def launch(self, launch: Launch) -> LaunchReport:
        state, fault = LaunchState(launch, self._memory, self._symbols, self._heap, self._budget), None
        with np.errstate(all="ignore"):
            try:
                self._execute(state)
                self._budget.renew()  # or a timing loop, which stores nothing new, would pass for an endless kernel
            except LaunchStopped as stop:
                fault = stop.fault
            except NOT_UNDERSTOOD as error:
                fault = Fault("unsupported", detail=str(error))
            state.flush_logs()
        touched = tuple(footprint.touched() for footprint in state.counters.footprints.values())
        self._heap.recycle()
        self._budget.held = 0
        return LaunchReport(fault, "".join(state.output), 0.0, state.hazards.found(), state.counters.counts(), touched)

    def _execute(self, state: LaunchState) -> None:
        if state.launch.entry not in self._program.module.functions:
            raise PtxError(f"no kernel {state.launch.entry} in the PTX")
        reachable, blocks = self._program.reachable(state.launch.entry), prod(state.launch.grid)
        state.counters.shared_bytes = _bytes_in("shared", reachable) + state.launch.shared_bytes
        local_bytes = _bytes_in("local", reachable) + 1
        threads = min(_THREADS_AT_ONCE, MOST_LOCAL_BYTES // 8 // local_bytes)
        at_once = max(
            min(threads // prod(state.launch.block), _SHARED_BYTES_AT_ONCE // (state.counters.shared_bytes + 1)), 1
        )
        arguments = [self._argument(data) for data in state.launch.arguments]
        try:
            for first in range(0, blocks, at_once):
                batch = BlockBatch(state, first, min(at_once, blocks - first))
                try:
                    Scheduler(self._program, batch).run(calls.start(batch, reachable[0], arguments))
                finally:
                    batch.close()
        finally:
            for region in arguments:
                self._memory.remove(region)

    def _argument(self, data: bytes) -> Region:
        region = self._memory.add(Region("param", self._memory.far_address(), len(data)))
        region.write(0, data)
        return region


def _bytes_in(space: str, functions: list[DecodedFunction]) -> int:
    sizes = {name: each.size for code in functions for name, each in code.variables.items() if each.space == space}
    return sum(sizes.values())
