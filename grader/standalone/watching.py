"""Runs `main`, and gives each finding as soon as it is known."""

from collections.abc import Iterable

from grader.cuda.compiler.artefacts import DeviceSide, HostSide
from grader.cuda.compiler.source.integers import integer_constants
from grader.cuda.devices.interface import Launch, LaunchInterrupted
from grader.cuda.runtime.run import OnLoad, run_host
from grader.cuda.runtime.timing import LaunchTimer
from grader.cuda.runtime.trace import Call, HostRun, RunMain
from grader.standalone.devices import ProgramDevice
from grader.standalone.findings import RunFindings
from grader.standalone.products import ProductWatch, Suspect
from grader.standalone.sources import SourceSet

_MOST_DIAGNOSES = 4


class RunWatcher:
    """One run of a program on a device."""

    def __init__(
        self, sources: SourceSet, code: DeviceSide, device: ProgramDevice, job: RunMain, findings: RunFindings
    ) -> None:
        self._sources, self._code, self._device, self._job, self._findings = sources, code, device, job, findings
        self._products = ProductWatch(code, device, integer_constants(sources.files))
        self._put_off: list[Suspect] = []
        self._diagnosed: set[str] = set()  # kernels
        self._last_launch: Launch | None = None

    def run(self, host: HostSide, timer: LaunchTimer, on_load: OnLoad) -> HostRun:
        """Runs the program. After Ctrl-C it still gives what it has seen, unless that is pressed again."""

        def loaded(code: DeviceSide) -> None:
            self._code = code
            self._products.add_kernels(code)
            on_load(code)

        try:
            run = run_host(
                host, self._code, self._device, self._job, launch_timer=timer, watch=self._watch, on_load=loaded
            )
        except KeyboardInterrupt as interrupt:
            if isinstance(interrupt, LaunchInterrupted) and self._last_launch:
                self._findings.add_launch(self._last_launch, interrupt.report)
            self._look_into(self._products.remaining())
            raise
        self._findings.add_ending(run)
        self._look_into(self._put_off + self._products.remaining())
        return run

    def _watch(self, call: Call) -> None:
        self._last_launch = call.launch or self._last_launch
        self._findings.add_call(call)
        suspects = self._products.suspects_after(call)
        if self._job.interactive:
            self._look_into(suspects)
        else:  # the time would count against the program's limits
            self._put_off += suspects

    def _look_into(self, suspects: Iterable[Suspect]) -> None:
        for suspect in suspects:
            if suspect.call.name not in self._diagnosed and len(self._diagnosed) < _MOST_DIAGNOSES:
                from grader.standalone.diagnosis import diagnose  # a right program need not wait for this import

                if found := diagnose(suspect, self._sources, self._code.ptx or "", self._job):
                    self._diagnosed.add(suspect.call.name)
                    self._findings.add(found)
