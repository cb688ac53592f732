"""The CPU device as others see it: its memory, and launches that it cuts into batches of blocks."""

from collections.abc import Callable, Iterator
from math import prod

import numpy as np
from msgspec.structs import replace

from grader.cuda.devices.cpu.executing import calls
from grader.cuda.devices.cpu.executing.program import DecodedFunction, decoded_program
from grader.cuda.devices.cpu.executing.scheduler import Scheduler
from grader.cuda.devices.cpu.executing.state import MOST_LOCAL_BYTES, BlockBatch, LaunchState
from grader.cuda.devices.cpu.machine.budget import LANES_PER_STEP, LaunchStopped, StepBudget
from grader.cuda.devices.cpu.machine.heap import KernelHeap
from grader.cuda.devices.cpu.machine.memory import CAPACITY, AddressSpace, Region
from grader.cuda.devices.cpu.machine.symbols import ModuleSymbols
from grader.cuda.devices.cpu.machine.values import Integers
from grader.cuda.devices.interface import DEFAULT_STEPS, Fault, Launch, LaunchInterrupted, LaunchReport
from grader.cuda.ptx.module import PtxError, parse_variable, reading_ptx
from grader.records import Buffer

_THREADS_AT_ONCE = 12_288
_SHARED_BYTES_AT_ONCE = 4 << 20

# Once glibc has freed a block this large, it stops returning our many short-lived arrays' pages to the system.
np.empty(16 << 20, np.uint8)


class CpuDevice:
    """A `Device` that interprets PTX. Get one from `open_device`, which explains the arguments."""

    def __init__(
        self,
        ptx: str,
        steps: int = DEFAULT_STEPS,
        *,
        trace: bool = False,
        patient: bool = False,
        extra_bytes: int = 0,
        on_progress: Callable[[int, int], None] | None = None,
    ) -> None:
        self._program, self._traces_all = decoded_program(ptx), trace
        self._on_progress = on_progress
        self._memory, self._budget = AddressSpace(CAPACITY + extra_bytes), StepBudget(steps, patient)
        self._symbols, self._heap = ModuleSymbols(self._program.module, self._memory), KernelHeap(self._memory)

    def allocate(self, size: int) -> int | None:
        """Returns the address of new memory, or None if there is no room."""
        region = self._memory.allocate(size)
        return region.address if region else None

    def free(self, address: int) -> None:
        """Frees an allocation. A later access to it is a hazard."""
        self._memory.free(address)

    def write(self, address: int, data: Buffer) -> None:
        """Copies bytes to the device, and marks them as set."""
        region, offset = self._memory.find(address)
        region.write(offset, data)

    def read(self, address: int, size: int) -> bytes:
        """Copies bytes from the device."""
        region, offset = self._memory.find(address)
        return region.bytes[offset : offset + size].tobytes()

    def copy(self, to: int, source: int, size: int) -> None:
        """Copies bytes within the device. What was never set stays unset."""
        (region, offset), (origin, origin_offset) = self._memory.find(to), self._memory.find(source)
        region.copy_from(origin, offset, origin_offset, size)

    def variable(self, name: str) -> tuple[int, int] | None:
        """Returns the address and size of a __device__ or __constant__ variable, by its name in the PTX."""
        try:
            with reading_ptx():
                variable = parse_variable(self._program.module.variables[name])
            region = self._symbols.region(variable) if variable.space in ("global", "const") else None
        except (PtxError, LaunchStopped):
            return None
        return (region.address, region.size) if region else None

    def launch(self, launch: Launch) -> LaunchReport:
        """Runs a launch until it ends or faults, and reports all that it did."""
        launch = replace(launch, trace=launch.trace or self._traces_all or launch.trace_thread is not None)
        budget = self._budget if launch.most_steps is None else StepBudget(launch.most_steps, renewable=False)
        state = LaunchState(launch, self._memory, self._symbols, self._heap, budget)
        fault, spent_before = None, budget.spent
        with np.errstate(all="ignore"):
            try:
                self._execute(state)
                budget.renew()  # or a timing loop, which stores nothing new, would pass for an endless kernel
            except LaunchStopped as stop:
                fault = stop.fault
            except PtxError as error:
                fault = Fault("unsupported", detail=str(error))
            except KeyboardInterrupt:
                raise LaunchInterrupted(LaunchReport(hazards=state.hazards.found(all_counted=False))) from None
            state.flush_logs()
        report = state.report(fault, steps=(budget.spent - spent_before) // LANES_PER_STEP)
        self._heap.recycle()
        budget.held = 0
        return report

    def _execute(self, state: LaunchState) -> None:
        launch = state.launch
        if launch.entry not in self._program.module.functions:
            raise PtxError(launch.entry)
        functions = self._program.reachable(launch.entry)
        if launch.trace:
            state.start_tracing([each.function for each in functions])
        shared_bytes = state.counters.shared_bytes = _bytes_in("shared", functions) + launch.shared_bytes
        threads = min(_THREADS_AT_ONCE, MOST_LOCAL_BYTES // 8 // (_bytes_in("local", functions) + 1))
        blocks_at_once = max(min(threads // prod(launch.block), _SHARED_BYTES_AT_ONCE // (shared_bytes + 1)), 1)
        arguments = [self._argument(data) for data in launch.arguments]
        try:
            for blocks in _batches(launch, blocks_at_once):
                batch = BlockBatch(state, blocks)
                try:
                    Scheduler(self._program, batch).run(calls.start(batch, functions[0], arguments))
                finally:
                    batch.close()
                if state.hazards.ends_launch:
                    break
                if state.budget.patient:
                    state.budget.renew()
                if self._on_progress:
                    self._on_progress(int(blocks[-1]) + 1, prod(launch.grid))
        finally:
            for region in arguments:
                self._memory.remove(region)

    def _argument(self, data: bytes) -> Region:
        region = self._memory.add(Region("param", self._memory.far_address(), len(data)))
        region.write(0, data)
        return region


def _batches(launch: Launch, most: int) -> Iterator[Integers]:
    """Yields the numbers of the blocks that are to run, at most `most` at a time."""
    every = range(prod(launch.grid))
    chosen = every if launch.blocks is None else sorted({block for block in launch.blocks if block in every})
    for first in range(0, len(chosen), most):
        yield np.array(chosen[first : first + most], np.int64)


def _bytes_in(space: str, functions: list[DecodedFunction]) -> int:
    sizes = {name: each.size for code in functions for name, each in code.variables.items() if each.space == space}
    return sum(sizes.values())
