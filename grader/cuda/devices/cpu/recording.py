"""A CPU device that can also record a launch, line by line. Only `mmgrade step` loads this."""

from functools import cached_property, partial

from msgspec.structs import replace

from grader.cuda.devices.cpu.decoding.dwarf import DebugInfo
from grader.cuda.devices.cpu.decoding.local_arrays import FrameLayout, frame_layout
from grader.cuda.devices.cpu.decoding.source_map import SourceMap
from grader.cuda.devices.cpu.decoding.source_variables import FunctionSource
from grader.cuda.devices.cpu.device import CpuDevice
from grader.cuda.devices.cpu.executing.group import ThreadGroup
from grader.cuda.devices.cpu.executing.instructions import recording
from grader.cuda.devices.cpu.executing.program import BlockHooks, DecodedProgram
from grader.cuda.devices.cpu.executing.state import LaunchState
from grader.cuda.devices.cpu.machine.budget import StepBudget
from grader.cuda.devices.cpu.machine.memory import Backup
from grader.cuda.devices.cpu.watching.timeline import TimelineRecorder
from grader.cuda.devices.interface import DEFAULT_STEPS, Launch
from grader.cuda.devices.timeline import LaunchTimeline
from grader.cuda.ptx.functions import PtxFunction
from grader.cuda.ptx.linking import modules_in
from grader.cuda.ptx.module import parse_module, reading_ptx


class _RecordedProgram(DecodedProgram):
    """A program whose instructions tell the launch's recorder what they do."""

    def __init__(self, ptx: str, entry: str) -> None:
        super().__init__(ptx)
        # Each module of a Python program has its own debug information.
        self._sections = next(
            (each.sections for each in map(parse_module, modules_in(ptx)) if entry in each.functions), {}
        )
        self._sources: dict[str, tuple[FunctionSource, FrameLayout | None]] = {}

    @cached_property
    def _info(self) -> DebugInfo:
        return DebugInfo(self._sections)

    def source_maps(self, entry: str) -> dict[str, SourceMap]:
        """Returns the map of the kernel, and of each function that it may call."""
        with reading_ptx():
            starts = {each.function.name: each.entry for each in self.reachable(entry)}
            return {name: SourceMap(*self._sources[name], start) for name, start in starts.items()}

    def _prepared(self, function: PtxFunction) -> PtxFunction:
        source = FunctionSource(super()._prepared(function), self._info)
        self._sources[function.name] = source, frame_layout(function)
        return source.function

    def _hooks(self, group: ThreadGroup) -> BlockHooks:
        assert group.batch.state.timeline
        source = group.batch.state.timeline.maps[group.function]
        return BlockHooks(recording.on_entering(source, group.block), partial(recording.around, source, group.block))


class RecordingCpuDevice(CpuDevice):
    """A CPU device on which a launch can be watched before it is made."""

    _recorder: TimelineRecorder | None = None
    _origin_unit = 4

    def record(self, ptx: str, launch: Launch, most_steps: int) -> LaunchTimeline:
        """Returns what the launch would do with this build of the program, and leaves the memory as it is."""
        usual, backup = self._program, Backup()
        self._program = _RecordedProgram(ptx, launch.entry)
        self._symbols.load(self._program.module)
        self._recorder = recorder = TimelineRecorder(most_steps)
        report = self._interpret(replace(launch, trace=True), StepBudget(DEFAULT_STEPS, renewable=False), backup)
        backup.restore()
        self._program, self._recorder = usual, None
        self._symbols.load(usual.module)
        return recorder.finish(report, self._origin_unit)

    def _execute(self, state: LaunchState, start: int) -> None:
        if self._recorder and isinstance(self._program, _RecordedProgram):
            self._recorder.maps, state.timeline = self._program.source_maps(state.launch.entry), self._recorder
        try:
            super()._execute(state, start)
        finally:
            self._origin_unit = state.provenance.unit if state.provenance else 4
