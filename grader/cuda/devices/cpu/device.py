"""The Device that others see: memory, and launches cut into batches of blocks."""

from math import prod

import numpy as np

from grader.cuda.devices.cpu import calls
from grader.cuda.devices.cpu.budget import NOT_UNDERSTOOD, Budget, Stop
from grader.cuda.devices.cpu.heap import Heap
from grader.cuda.devices.cpu.memory import Memory, Region
from grader.cuda.devices.cpu.program import Code, program_of
from grader.cuda.devices.cpu.scheduler import Scheduler
from grader.cuda.devices.cpu.state import MOST_LOCAL_BYTES, Batch, Run
from grader.cuda.devices.cpu.symbols import Symbols
from grader.cuda.devices.interface import DEFAULT_STEPS, Fault, Launch, LaunchReport
from grader.cuda.ptx.module import PtxError, parse_variable

_THREADS_AT_ONCE = 12_288
_SHARED_BYTES_AT_ONCE = 4 << 20

# Once glibc has freed a block this large, it stops returning our many short-lived arrays' pages to the system.
np.empty(16 << 20, np.uint8)


class CpuDevice:
    def __init__(self, ptx: str, steps: int = DEFAULT_STEPS, *, trace: bool = False) -> None:
        self._trace = trace
        self._program = program_of(ptx)
        self._memory, self._budget = Memory(), Budget(steps)
        self._symbols, self._heap = Symbols(self._program.module, self._memory), Heap(self._memory)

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
        run, fault = Run(launch, self._memory, self._symbols, self._heap, self._budget), None
        with np.errstate(all="ignore"):
            try:
                self._execute(run)
                self._budget.renew()  # or a timing loop, which stores nothing new, would pass for an endless kernel
            except Stop as stop:
                fault = stop.fault
            except NOT_UNDERSTOOD as error:
                fault = Fault("unsupported", detail=str(error))
            run.settle()
        touched = tuple(footprint.touched() for footprint in run.counters.footprints.values())
        self._heap.recycle()
        self._budget.held = 0
        return LaunchReport(fault, "".join(run.output), 0.0, run.hazards.found(), run.counters.counts(), touched)

    def _execute(self, run: Run) -> None:
        if run.launch.entry not in self._program.module.functions:
            raise PtxError(f"no kernel {run.launch.entry} in the PTX")
        reachable, blocks = self._program.reachable(run.launch.entry), prod(run.launch.grid)
        run.counters.shared_bytes = _bytes_in("shared", reachable) + run.launch.shared_bytes
        local_bytes = _bytes_in("local", reachable) + 1
        threads = min(_THREADS_AT_ONCE, MOST_LOCAL_BYTES // 8 // local_bytes)
        at_once = max(
            min(threads // prod(run.launch.block), _SHARED_BYTES_AT_ONCE // (run.counters.shared_bytes + 1)), 1
        )
        arguments = [self._argument(data) for data in run.launch.arguments]
        try:
            for first in range(0, blocks, at_once):
                batch = Batch(run, first, min(at_once, blocks - first))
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


def _bytes_in(space: str, functions: list[Code]) -> int:
    sizes = {name: each.size for code in functions for name, each in code.variables.items() if each.space == space}
    return sum(sizes.values())
