"""The CPU device for a person's own program, at any size. It compiles a launch that is too long to interpret."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from concurrent.futures import Future, wait
from math import prod
from threading import Thread

import numpy as np
from msgspec.structs import replace

from grader.cuda.devices.cpu.compiled.library import BlockRunner, built
from grader.cuda.devices.cpu.compiled.passes import MOST_BLOCKS, CompiledLaunch
from grader.cuda.devices.cpu.compiled.translation import MOST_THREADS, translated
from grader.cuda.devices.cpu.compiled.turns import reachable_from
from grader.cuda.devices.cpu.device import SAMPLE_STEPS, CpuDevice
from grader.cuda.devices.cpu.executing.state import LaunchState
from grader.cuda.devices.cpu.machine.memory import Backup, Region
from grader.cuda.devices.cpu.sample import SampleLog
from grader.cuda.devices.cpu.watching.counters import Footprint
from grader.cuda.devices.cpu.watching.hazards import hazard_key
from grader.cuda.devices.interface import DEFAULT_STEPS, Hazard, Launch, LaunchInterrupted, LaunchReport, Touched
from grader.cuda.ptx.module import PtxError
from grader.records import Place

_SHORT_STEPS = 500_000  # a launch of no more, about a second, is interpreted whole
_SHORT_STEPS_A_KERNEL = 6 * _SHORT_STEPS  # after which its launches are compiled, unless they are next to nothing
_TINY_STEPS = 10_000
_STATEMENTS_A_SECOND = 200  # that g++ builds, so a larger kernel is worth interpreting for longer
_LESS_ONCE_UNSAFE = 10
Lines = frozenset[Place | None]


class PatientCpuDevice(CpuDevice):
    """Interprets a short launch. Of a long one it interprets a sample, takes that back, and runs all of it compiled."""

    def __init__(
        self,
        ptx: str,
        steps: int = DEFAULT_STEPS,
        *,
        extra_bytes: int = 0,
        on_progress: Callable[[int, int], None] | None = None,
        on_sample: Callable[[Launch, LaunchReport], None] | None = None,
    ) -> None:
        super().__init__(ptx, steps, patient=True, extra_bytes=extra_bytes, on_progress=on_progress)
        self._on_sample = on_sample or (lambda launch, report: None)
        self._short_steps: Counter[str] = Counter()
        self._long: set[Launch] = set()
        self._samples = SampleLog()
        self._unsafe: set[str] = set()  # the kernels that have shown a hazard
        self._may_stray: dict[str, Lines] = {}  # for each kernel, the lines that have been seen out of bounds
        self._runners: dict[tuple[str, Lines], Future[BlockRunner | None]] = {}

    def launch(self, launch: Launch) -> LaunchReport:
        """Runs a launch until it ends or faults. Of a long one, the counts and the steps are those of the sample."""
        is_plain = launch == Launch(launch.entry, launch.grid, launch.block, launch.shared_bytes, launch.arguments)
        fits = prod(launch.grid) <= MOST_BLOCKS and prod(launch.block) <= MOST_THREADS
        if not (is_plain and fits and self.can_take_back):
            return super().launch(launch)
        report = self._run_short_or_long(launch)
        if any(hazard.is_harmful for hazard in report.hazards):
            self._unsafe.add(launch.entry)
        return report

    def _run_short_or_long(self, launch: Launch) -> LaunchReport:
        # Following a hazard is several times slower, and the person already has one to mend in such a kernel.
        divisor = _LESS_ONCE_UNSAFE if launch.entry in self._unsafe else 1
        backup = Backup()
        if launch not in self._long:
            if report := self.launch_if_short(launch, self._steps_to_interpret(launch.entry, divisor), backup):
                self._short_steps[launch.entry] += report.steps
                return report
            self._long.add(launch)
        self._runner(launch.entry, self._stray_lines(launch.entry, []))  # g++ works while the sample runs
        sample = self.sample(launch, backup, SAMPLE_STEPS // divisor) if self._samples.take(launch) else LaunchReport()
        reports = [replace(sample, fault=None, output="")]  # a true fault will come again
        self._on_sample(launch, LaunchReport(hazards=_hazards_of(reports)))
        try:
            return self._run_compiled(launch, backup, reports)
        except KeyboardInterrupt as interrupt:
            reports += [interrupt.report] if isinstance(interrupt, LaunchInterrupted) else []
            raise LaunchInterrupted(LaunchReport(hazards=_hazards_of(reports))) from None

    def _steps_to_interpret(self, entry: str, divisor: int) -> int:
        """Returns the most steps at which a launch is quicker interpreted than compiled."""
        spent = self._short_steps[entry]
        usual = (_SHORT_STEPS if spent < _SHORT_STEPS_A_KERNEL else _TINY_STEPS) // divisor
        if any(entry == started for started, _ in self._runners):
            return usual
        try:
            statements = sum(len(block.statements) for block in reachable_from(self._program.function(entry).entry))
        except PtxError:  # which the launch reports
            return usual
        return max(usual, statements // _STATEMENTS_A_SECOND * _SHORT_STEPS - spent)

    def _run_compiled(self, launch: Launch, backup: Backup, reports: list[LaunchReport]) -> LaunchReport:
        """Runs every block, and adds to `reports` those of the interpreter, which gets what compiled code cannot do."""
        state = LaunchState(launch, self._memory, self._symbols, self._heap, self._budget)
        first, blocks, tried = 0, prod(launch.grid), set[Lines]()
        with self._arguments(launch) as arguments:
            compiled = CompiledLaunch(state, self._program.function(launch.entry), arguments, backup)
            # Of every allocation, since the interpreter reaches those that compiled code has no room for.
            live = (each for each in self._memory.zones.values() if each.space != "param" and not each.freed)
            footprints = {region: Footprint(region) for region in live}
            while first < blocks and not reports[-1].fault:
                # Blocks that fail often are worth another pass only if the interpreter has since explained why.
                lines = self._stray_lines(launch.entry, reports)
                runner = None if lines in tried else self._awaited(self._runner(launch.entry, lines), blocks)
                if runner is None:
                    self._on_progress(0, blocks - first)
                    reports.append(self._interpret(launch, self._budget, start=first))
                    break
                tried.add(lines)
                first, failed = compiled.run(runner, first, self._on_progress)
                if failed:
                    reports.append(self._interpret(replace(launch, blocks=failed), self._budget))
        seen: dict[int, list[Touched]] = defaultdict(list)
        for each in (each for report in reports for each in report.touched):
            seen[each.address].append(each)
        touched = (_touched(region, own, compiled, seen[region.address], launch) for region, own in footprints.items())
        return replace(
            reports[0],
            fault=reports[-1].fault,
            output="".join(report.output for report in reports),
            hazards=_hazards_of(reports),
            touched=tuple(filter(None, touched)),
            is_sampled=True,
        )

    def _awaited(self, build: Future[BlockRunner | None], blocks: int) -> BlockRunner | None:
        """Waits for g++, which takes minutes over a kernel that is unrolled far, and shows signs of life meanwhile."""
        while wait([build], 1).not_done:
            self._on_progress(0, blocks)
        return build.result()

    def _stray_lines(self, entry: str, reports: list[LaunchReport]) -> Lines:
        lines = frozenset(each.place for each in _hazards_of(reports) if each.kind == "out-of-bounds")
        self._may_stray[entry] = self._may_stray.get(entry, lines) | lines
        return self._may_stray[entry]

    def _runner(self, entry: str, may_stray: Lines) -> Future[BlockRunner | None]:
        if (entry, may_stray) not in self._runners:
            source = translated(self._program.function(entry), may_stray)
            self._runners[entry, may_stray] = build = Future[BlockRunner | None]()
            # A pool's thread would keep the command from ending, even after Ctrl-C, until g++ had finished.
            Thread(target=_build_into, args=(build, source), daemon=True).start()
        return self._runners[entry, may_stray]


def _build_into(build: Future[BlockRunner | None], source: str) -> None:
    try:
        build.set_result(built(source))
    except Exception as error:
        build.set_exception(error)


def _hazards_of(reports: Iterable[LaunchReport]) -> tuple[Hazard, ...]:
    hazards: dict[object, Hazard] = {}
    for report in reports:
        for hazard in report.hazards:
            hazards.setdefault(hazard_key(hazard), replace(hazard, all_counted=False))
    return tuple(hazards.values())


def _touched(
    region: Region, footprint: Footprint, compiled: CompiledLaunch, seen: list[Touched], launch: Launch
) -> Touched | None:
    """Returns what all blocks did to the region, if anything. `seen` is what the interpreted ones did.

    A compiled block's first thread stands for its writer.
    """
    blocks = compiled.writers(region, footprint.size // 4)
    if not seen and blocks is None and region not in compiled.read:
        return None
    touched = footprint.touched()
    writers = touched.writer if blocks is None else (blocks * prod(launch.block)).clip(-1, 2**31 - 1).astype(np.int32)
    return replace(
        touched,
        unit_loads=sum((each.loads for each in seen), touched.loads),
        unit_writers=np.maximum.reduce([writers, *(each.writer for each in seen)]),
        was_read=region in compiled.read or any(each.was_read for each in seen),
    )
