"""A CPU device that can also record a launch, line by line. Only `mmgrade step` loads this."""

from functools import partial

from msgspec.structs import replace

from grader.cuda.devices.cpu.decoding.dwarf import DebugInfo
from grader.cuda.devices.cpu.decoding.local_arrays import frame_layout
from grader.cuda.devices.cpu.decoding.source_map import SourceMap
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
from grader.cuda.ptx.functions import parse_function
from grader.cuda.ptx.linking import modules_in
from grader.cuda.ptx.module import parse_module, reading_ptx


class _RecordedProgram(DecodedProgram):
    """A program whose instructions tell the launch's recorder what they do."""

    def __init__(self, ptx: str) -> None:
        super().__init__(ptx)
        self._modules = list(map(parse_module, modules_in(ptx)))

    def source_maps(self, entry: str) -> dict[str, SourceMap]:
        """Returns the map of the kernel, and of each function that it may call."""
        with reading_ptx():
            info = DebugInfo(next((each.sections for each in self._modules if entry in each.functions), {}))
            return {
                function.name: SourceMap(
                    function, frame_layout(parse_function(self.module, function.name)), start, info
                )
                for function, start, *_ in self.reachable(entry)
            }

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
        self._program = _RecordedProgram(ptx)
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
