"""The CPU device as others see it: its memory, and launches that it cuts into batches of blocks."""

import hashlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from math import prod

import numpy as np
from msgspec.structs import replace

from grader.cuda.devices.cpu.executing import calls
from grader.cuda.devices.cpu.executing.program import DecodedFunction, decoded_program
from grader.cuda.devices.cpu.executing.scheduler import Scheduler
from grader.cuda.devices.cpu.executing.state import MOST_LOCAL_BYTES, BlockBatch, LaunchState
from grader.cuda.devices.cpu.machine.budget import LANES_PER_STEP, LaunchStopped, StepBudget, TrialBudget
from grader.cuda.devices.cpu.machine.heap import KernelHeap
from grader.cuda.devices.cpu.machine.memory import CAPACITY, SET, AddressSpace, Backup, Region
from grader.cuda.devices.cpu.machine.symbols import ModuleSymbols
from grader.cuda.devices.cpu.machine.values import Mask
from grader.cuda.devices.cpu.sample import sample_of
from grader.cuda.devices.interface import DEFAULT_STEPS, MOST_OUTPUT, Fault, Launch, LaunchInterrupted, LaunchReport
from grader.cuda.ptx.module import PtxError, parse_variable, reading_ptx
from grader.records import Buffer

SAMPLE_STEPS = 3_000_000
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
        most_output: int = MOST_OUTPUT,
        on_progress: Callable[[int, int], None] | None = None,
    ) -> None:
        self._program, self._traces_all, self._most_output = decoded_program(ptx), trace, most_output
        self._on_progress = on_progress or (lambda done, blocks: None)
        self._memory, self._budget = AddressSpace(CAPACITY + extra_bytes, patient), StepBudget(steps, patient)
        self._symbols, self._heap = ModuleSymbols(self._program.module, self._memory), KernelHeap(self._memory)

    def load(self, ptx: str) -> None:
        """Replaces the program."""
        self._program = decoded_program(ptx)
        self._symbols.load(self._program.module)

    def allocate(self, size: int) -> int | None:
        """Returns the address of new memory, or None if there is no room."""
        region = self._memory.allocate(size)
        return region.address if region else None

    def free(self, address: int) -> None:
        """Frees an allocation. A later access to it is a hazard."""
        self._memory.free(address)

    def write(self, address: int, data: Buffer, unless_unset: Mask | None = None) -> None:
        """Copies bytes to the device, and marks them as set. Those of `unless_unset` that are unset stay so."""
        region, offset = self._memory.find(address)
        if unless_unset is None or region.marks is None:
            region.write(offset, data)
            return
        window, is_new = slice(offset, offset + len(data)), ~(unless_unset & self.unset(address, len(data)))
        np.copyto(region.bytes[window], np.frombuffer(data, np.uint8), where=is_new)
        np.copyto(region.marks[window], SET, where=is_new)

    def read(self, address: int, size: int) -> bytes:
        """Copies bytes from the device."""
        region, offset = self._memory.find(address)
        return region.bytes[offset : offset + size].tobytes()

    def copy(self, to: int, source: int, size: int) -> None:
        """Copies bytes within the device. What was never set stays unset."""
        (region, offset), (origin, origin_offset) = self._memory.find(to), self._memory.find(source)
        region.copy_from(origin, offset, origin_offset, size)

    def unset(self, address: int, size: int) -> Mask:
        """Returns, for each of these bytes, whether nothing has ever written it."""
        region, offset = self._memory.find(address)
        return np.zeros(size, bool) if region.marks is None else region.marks[offset : offset + size] != SET

    def digest(self, address: int) -> bytes:
        """Returns a digest of an allocation's bytes, and of which of them are set."""
        region, _ = self._memory.find(address)
        if region.is_fresh:
            return b""
        region.drop_marks_if_all_set()
        digest = hashlib.sha256(region.bytes.data)
        if region.marks is not None:
            digest.update(np.packbits(region.marks == SET).data)
        return digest.digest()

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
        budget = self._budget if launch.most_steps is None else StepBudget(launch.most_steps, renewable=False)
        return self._interpret(launch, budget)

    @property
    def can_take_back(self) -> bool:
        """Whether a launch can be undone, which one that calls malloc cannot."""
        return {"malloc", "free"}.isdisjoint(self._program.module.external_functions)

    def launch_if_short(self, launch: Launch, steps: int, backup: Backup) -> LaunchReport | None:
        """Interprets the launch if that takes no more steps. Otherwise it changes nothing, and returns None."""
        report = self._interpret(launch, TrialBudget(steps), backup)
        if report.fault and report.fault.reason == "steps":
            backup.restore()
            return None
        return report

    def sample(self, launch: Launch, backup: Backup, steps: int = SAMPLE_STEPS) -> LaunchReport:
        """Returns what a few blocks of the launch do, for as long as their steps last, and changes nothing."""
        for quick in (True, False):  # a quick launch stops at its first hazard
            chosen = replace(launch, blocks=sample_of(launch.grid), quick=quick)
            report = self._interpret(chosen, TrialBudget(steps), backup)
            backup.restore()
            if not any(hazard.is_harmful for hazard in report.hazards):
                break
        return replace(report, fault=None) if report.fault and report.fault.reason == "steps" else report

    def _interpret(
        self, launch: Launch, budget: StepBudget, backup: Backup | None = None, start: int = 0
    ) -> LaunchReport:
        """Runs the launch's own choice of blocks, or else all from `start` on."""
        launch = replace(launch, trace=launch.trace or self._traces_all or launch.trace_thread is not None)
        state = LaunchState(launch, self._memory, self._symbols, self._heap, budget)
        state.backup, state.output_room = backup, self._most_output
        fault, spent_before = None, budget.spent
        with np.errstate(all="ignore"):
            try:
                self._execute(state, start)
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

    def _execute(self, state: LaunchState, start: int) -> None:
        launch = state.launch
        if launch.entry not in self._program.module.functions:
            raise PtxError(launch.entry)
        functions = self._program.reachable(launch.entry)
        if launch.trace:
            state.start_tracing([each.function for each in functions])
        shared_bytes = state.counters.shared_bytes = _bytes_in("shared", functions) + launch.shared_bytes
        threads = min(_THREADS_AT_ONCE, MOST_LOCAL_BYTES // 8 // (_bytes_in("local", functions) + 1))
        blocks_at_once = max(min(threads // prod(launch.block), _SHARED_BYTES_AT_ONCE // (shared_bytes + 1)), 1)
        every = range(prod(launch.grid))
        chosen = every[start:] if launch.blocks is None else sorted({each for each in launch.blocks if each in every})
        # Many long blocks in lock step store nothing for so long that they would pass for endless. So on a patient
        # device one goes first, and shows how much work to allow for each of the others.
        budget, done, block_work = state.budget, 0, 0
        size, spent_before = 1 if budget is self._budget and budget.patient else blocks_at_once, budget.spent
        with self._arguments(launch) as arguments:
            while done < len(chosen):
                blocks = np.array(chosen[done : done + size], np.int64)
                budget.start_batch(len(blocks) / len(chosen), len(blocks) * block_work)
                batch = BlockBatch(state, blocks)
                try:
                    Scheduler(self._program, batch).run(calls.start(batch, functions[0], arguments))
                finally:
                    batch.close()
                if state.hazards.ends_launch:
                    break
                done, size, block_work = done + len(blocks), blocks_at_once, block_work or budget.spent - spent_before
                if isinstance(chosen, range) and done >= min(2, len(chosen)):  # a first block says little of the pace
                    self._on_progress(done, len(chosen))

    @contextmanager
    def _arguments(self, launch: Launch) -> Iterator[list[Region]]:
        regions = [Region("param", self._memory.far_address(), len(data)) for data in launch.arguments]
        for region, data in zip(regions, launch.arguments, strict=True):
            self._memory.add(region).write(0, data)
        try:
            yield regions
        finally:
            for region in regions:
                self._memory.remove(region)


def _bytes_in(space: str, functions: list[DecodedFunction]) -> int:
    sizes = {name: each.size for code in functions for name, each in code.variables.items() if each.space == space}
    return sum(sizes.values())
