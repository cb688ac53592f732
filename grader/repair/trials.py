"""Builds edited programs and runs them on public inputs on the CPU device, counting the work that this takes."""

import re
from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from functools import cache, partial
from math import prod
from typing import NamedTuple

import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from grader.cuda.compiler.artefacts import DeviceSide, Diagnostic, HostSide
from grader.cuda.devices import open_device
from grader.cuda.devices.interface import Device, Launch, LaunchReport
from grader.cuda.python.strings import cuda_views, from_cuda_view
from grader.experiments.entries import SubmissionRunner
from grader.experiments.evidence import CodeEvidence, RealSizeRun
from grader.experiments.options import RunOptions
from grader.experiments.plan import gather_evidence
from grader.experiments.real_sizes.calls import RealSizeCalls
from grader.records import Matrix, Shape
from grader.repair.progress import OF_HOST_CODE, Gauge, Shares
from grader.repair.recording import RecordingDevice
from grader.repair.records import Aspect
from grader.repair.switch import CHOICES
from grader.rubric.sizes import shape_range

# Work is counted in units of about a millisecond of CPU time. It is never timed, so all machines stop at the same edit.
_HOST_BUILD, _DEVICE_BUILD, _PER_ALTERNATIVE = 110, 40, 1.0
_HOST_RUN, _LARGE_RUN, _REPLAY, _PER_STEP = 8, 20, 1.5, 0.0008
_PER_BYTE = 6e-6
_MOST_TO_OPTIMISE = 24  # alternatives; with more, the optimiser can take seconds to copy the loops for each
_HOST_THAT_HANGS, ALL_EXPERIMENTS, FIRST_LOOK = 3000, 600, 250
_PER_FACTOR = 3e-5
_PATIENCE = 4
_HEAVY_HEADERS = 200
_HEAVY_HEADER = re.compile(r'#\s*include\s*[<"](?:cooperative_groups|cuda/|thrust/|mma\.h)')


class HazardKey(NamedTuple):
    """What tells hazards apart across versions."""

    kind: str
    address: int | None
    variable: str
    access: str | None


class Outcome(Struct, frozen=True):
    """What is wrong with one run."""

    stopped: bool = False  # by a fault or a crash
    wrong_cells: int = 0
    hazards: frozenset[HazardKey] = frozenset()
    # These three judge an edit to the host code, and are 0 in a replay.
    bad_calls: int = 0  # CUDA calls that failed, and allocations that were never freed
    idle_blocks: int = 0  # that stored nothing
    multiplies: int = 0
    shares: Shares = {}  # how right each aspect is

    @property
    def is_right_and_safe(self) -> bool:
        """Whether it ran to its end, with the right product and no hazard."""
        return not (self.stopped or self.wrong_cells or self.hazards)

    @property
    def right_aspects(self) -> set[Aspect]:
        """Those that are wholly right."""
        right = {aspect for aspect, share in self.shares.items() if share >= 1}
        return right if self.wrong_cells or self.stopped else right | {"values"}


class Version(Struct, frozen=True):
    """A build of edited sources."""

    host: HostSide
    kernels: DeviceSide
    has_new_host_code: bool = True  # if not, the recording of the original will do
    choices: tuple[int, ...] = ()  # how to set its switches, if it has any

    @property
    def errors(self) -> list[Diagnostic]:
        """The compilers' errors."""
        return [each for each in self.kernels.diagnostics + self.host.diagnostics if each.kind != "warning"]


class Trials:
    """Builds and runs versions of one submission.

    With `debug`, every version is built with the optimiser off. It hides unset variables, and drops the products that a
    mistake leaves unused, so only builds without it can be compared. `usual_steps` are the most that a right run took.
    """

    def __init__(self, runner: SubmissionRunner, debug: bool = False, usual_steps: int = 0) -> None:
        self.runner, self._debug, self._usual_steps = runner, debug, usual_steps
        self.sources = cuda_views(runner.sources)  # what edits are made in
        self.work = 0.0
        self._originals: dict[Shape, tuple[RecordingDevice, Outcome]] = {}
        self._own_steps: dict[Shape, int] = {}
        self._gauge = cache(lambda shape: Gauge(probe := runner.probe(shape), runner.expected(probe)))

    def build(self, sources: Mapping[str, str], shape: Shape, *, with_host: bool, alternatives: int = 0) -> Version:
        """Builds edited sources. The shape matters only where the size is compiled in."""
        is_host_built = with_host and self.runner.has_host_code
        self.work += _DEVICE_BUILD + _PER_ALTERNATIVE * alternatives + _HOST_BUILD * is_host_built
        debug = self._debug or alternatives > _MOST_TO_OPTIMISE
        host, kernels = self.runner.builds.edited(self.as_written(sources), shape, with_host, debug)
        self.work += _HEAVY_HEADERS * any(_HEAVY_HEADER.search(text) is not None for text in sources.values())
        return Version(host, kernels, with_host)

    def as_written(self, sources: Mapping[str, str]) -> Mapping[str, str]:
        """Returns the student's files with the changes that have been made in `self.sources`."""
        originals = self.runner.sources
        return {
            name: from_cuda_view(originals[name], text) if name.endswith(".py") else text
            for name, text in sources.items()
        }

    def examine(self, written: Mapping[str, str]) -> CodeEvidence:
        """Makes every run of edited files that an upload gets on the CPU device."""
        self.work += ALL_EXPERIMENTS
        with ExitStack() as cleanup:
            return gather_evidence(self.runner.for_sources(written, cleanup), "cpu", with_speed=False)

    def recording(self, shape: Shape) -> RecordingDevice:
        """Returns what the program as it was handed in does to the device."""
        return self._original(shape)[0]

    def outcome_before(self, shape: Shape) -> Outcome:
        """Returns the outcome of the program as it was handed in."""
        return self._original(shape)[1]

    def run(self, version: Version, shape: Shape) -> Outcome:
        """Runs a version on the public input of this shape."""
        if version.has_new_host_code:
            return self._run_whole(version.host, version, shape)[1]
        recording, before = self._original(shape)
        with open_device("cpu", version.kernels.ptx or "", self._most_steps(shape)) as device:

            def launch(recorded: Launch) -> LaunchReport:
                _set_switches(device, version)
                return device.launch(replace(recorded, lists_factors=True))

            reports = recording.replay(device, launch)
            self.work += _REPLAY + _work_of(reports)
            stopped = not reports or bool(reports[-1].fault)
            outputs = () if stopped else self.possible_outputs(device, recording, shape).values()
        wrong = min((self._count_wrong(output, shape) for output in outputs), default=shape[0] * shape[2])
        if before.shares.get("values") == 1:  # the host code loses a right P, and still would
            wrong = max(wrong, before.wrong_cells)
        shares = {aspect: before.shares[aspect] for aspect in OF_HOST_CODE}
        shares |= self._gauge(shape).of_kernels(reports, recording)
        return Outcome(stopped, wrong, _hazards(reports), shares=shares)

    def cures(self, version: Version, fault: RealSizeRun) -> bool:
        """Says whether a version is right where the original has a fault at a real size, and by the same kernel.

        An edit that only steers round a faulty kernel is on the wrong line.
        """
        kind, host = shape_range(self.runner.code), version.host
        assert kind, "only code for any shape is run at real sizes"
        calls = RealSizeCalls(
            self.runner,
            kind,
            self._usual_steps,
            (host, version.kernels),
            prepare=partial(_set_switches, version=version),
        )
        run = calls.last_of([*fault.after, fault.shape], "affordable")
        self.work += _LARGE_RUN + _PER_BYTE * sum(self.runner.spec.byte_counts(fault.shape).values())
        self.work += _PER_STEP * (run.kernel_run.work.steps if run.kernel_run else 0)
        is_same_kernel = not fault.kernel_run or bool(
            run.kernel_run and run.kernel_run.kernel == fault.kernel_run.kernel
        )
        return run.verdict == "right" and is_same_kernel

    def possible_outputs(self, device: Device, recording: RecordingDevice, shape: Shape) -> dict[int, Matrix]:
        """Reads the end of each allocation that is large enough as if it held P, and returns them by address."""
        rows, _, cols = shape
        p_format = self.runner.spec.p
        size = p_format.byte_count(rows, cols)
        large = [(start, length) for start, length in recording.allocations.items() if length >= size]
        addresses = dict.fromkeys(address for start, length in large for address in (start, start + length - size))
        return {address: p_format.decode(device.read(address, size), rows, cols) for address in addresses}

    def wrong_cells(self, output: Matrix, shape: Shape) -> np.ndarray:
        """Returns which cells of an output are wrong."""
        expected = self.runner.expected(self.runner.probe(shape))
        with np.errstate(all="ignore"):
            return ~(np.abs(output - expected.product) <= expected.bound)

    def _count_wrong(self, output: Matrix | None, shape: Shape) -> int:
        rows, _, cols = shape
        is_comparable = output is not None and output.shape == (rows, cols)
        return int(self.wrong_cells(output, shape).sum()) if output is not None and is_comparable else rows * cols

    def _most_steps(self, shape: Shape) -> int:
        """Returns enough for a right kernel with a row to each thread. Little is lost on an edit that never ends."""
        _, inner, cols = shape
        return max(20_000 + 30 * inner * cols, 3 * self._usual_steps, self._own_steps.get(shape, 0))

    def _original(self, shape: Shape) -> tuple[RecordingDevice, Outcome]:
        if shape not in self._originals:
            host, kernels = (
                self.runner.builds.host(shape),
                self.runner.builds.device(shape, RunOptions(debug=self._debug)),
            )
            self._own_steps[shape] = _PATIENCE * self._most_steps(shape)  # a heavy kernel is slow with no optimiser
            recording, _ = self._originals[shape] = self._run_whole(host, Version(host, kernels), shape)
            self._own_steps[shape] = 2 * sum(report.steps for report in recording.reports if not report.fault)
        return self._originals[shape]

    def _run_whole(self, host: HostSide, version: Version, shape: Shape) -> tuple[RecordingDevice, Outcome]:
        with open_device("cpu", version.kernels.ptx or "", self._most_steps(shape)) as device:
            _set_switches(device, version)
            recording = RecordingDevice(device, lists_factors=True)
            product, trace = self.runner.run_built(host, version.kernels, recording, self.runner.probe(shape))
        reports = recording.reports
        self.work += _HOST_RUN + _work_of(reports)
        stopped, bad_calls = any(report.fault for report in reports), 0
        if trace:
            self.work += _HOST_THAT_HANGS * (trace.ending.kind in ("timed-out", "flooded") and not stopped)
            stopped = stopped or not trace.finished or bool(trace.early_accesses)
            leaks = [each for each in trace.allocations if each.kind != "variable" and not each.freed]
            bad_calls = len(leaks) + sum(bool(call.error) for call in trace.calls)
        idle_blocks = sum(map(_idle_blocks, recording.launches, reports))
        gauge, wrong = self._gauge(shape), self._count_wrong(product, shape)
        shares = gauge.of_host_code(recording, trace.calls if trace else ()) | gauge.of_kernels(reports, recording)
        multiplies = sum(report.counts.multiplies for report in reports)
        return recording, Outcome(stopped, wrong, _hazards(reports), bad_calls, idle_blocks, multiplies, shares)


def _work_of(reports: Sequence[LaunchReport]) -> float:
    factors = sum(len(report.multiplied.threads) for report in reports if report.multiplied)
    return _PER_STEP * sum(report.steps for report in reports) + _PER_FACTOR * factors


def _set_switches(device: Device, version: Version) -> None:
    for name, ptx_name in version.kernels.ptx_names.items():
        if CHOICES in name and (found := device.variable(ptx_name)):
            device.write(found[0], np.array(version.choices, np.int32).tobytes())


def _hazards(reports: Sequence[LaunchReport]) -> frozenset[HazardKey]:
    """Returns the harmful hazards. Their lines are left out, since switches move them."""
    found = (hazard for report in reports for hazard in report.hazards if hazard.is_harmful)
    return frozenset(HazardKey(hazard.kind, hazard.address, hazard.variable, hazard.access) for hazard in found)


def _idle_blocks(launch: Launch, report: LaunchReport) -> int:
    writers = [area.unit_writers[area.unit_writers >= 0] // prod(launch.block) for area in report.touched]
    return prod(launch.grid) - len(np.unique(np.concatenate([np.empty(0), *writers])))
