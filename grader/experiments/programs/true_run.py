"""Runs a small `main` with its own kernels and its own data.

We grade a kernel on our memory, and watch `main` with NumPy in its place. Neither shows what the kernel really gets.
"""

from collections.abc import Callable
from contextlib import AbstractContextManager

import numpy as np
from msgspec.structs import replace

from grader.cuda.compiler.artefacts import DeviceSide, HostSide
from grader.cuda.devices import open_device
from grader.cuda.devices.interface import Device, Launch, LaunchReport
from grader.cuda.runtime.errors import RunEnded
from grader.cuda.runtime.run import run_host
from grader.cuda.runtime.trace import Ending, HostRun, RunMain
from grader.experiments.evidence import Doubt
from grader.experiments.host_runs.wrapped_device import WrappedDevice
from grader.experiments.programs.main_run import MARKED_BYTE
from grader.experiments.programs.sighting import Sighting
from grader.records import Place
from grader.rubric.matrices import matrix_sides

_LIMITS = ((400_000, 1.1), (8_000_000, 10.0))  # steps and CPU seconds: the second only if the launch was not reached
_MOST_REPEATS = 3  # of one launch; more are a loop that times it
_FEWEST_BLANK = 9  # elements; fewer may all be zero by chance
_WILD_EXPONENT = 99  # of two; integers and addresses, read as floats, lie beyond it
_FENCED_HEAP = {"MMGRADE_FENCED_HEAP": str(MARKED_BYTE)}  # a copy that runs past a block from malloc then crashes
PlacedDoubt = tuple[Doubt | None, Place | None]


class _AuditedDevice(WrappedDevice):
    """Runs every launch, and notes what is amiss with each that is like the sighted one."""

    def __init__(self, device: Device, sighting: Sighting, steps: int) -> None:
        super().__init__(device)
        self.doubts: list[Doubt | None] = []
        self._sighting, self._steps_left = sighting, steps
        self._reports: dict[Launch, list[LaunchReport]] = {}

    def launch(self, launch: Launch) -> LaunchReport:
        if len(earlier := self._reports.setdefault(launch, [])) >= _MOST_REPEATS:
            return earlier[-1]
        earlier.append(report := super().launch(replace(launch, most_steps=self._steps_left)))
        self._steps_left -= report.steps
        if self._steps_left <= 0 or (report.fault and report.fault.kind in ("never-finishes", "unsupported")):
            raise RunEnded(Ending("timed-out", cause="device-time"))
        own = self._sighting.launch
        if (launch.entry, launch.grid, launch.block) == (own.entry, own.grid, own.block):
            is_unsafe = report.fault or any(hazard.is_harmful for hazard in report.hazards)
            self.doubts.append("unsafe-launch" if is_unsafe else "odd-data" if self._has_odd_data(launch) else None)
        return report

    def _has_odd_data(self, launch: Launch) -> bool:
        """Returns whether two matrices are one, or any holds what nobody would choose."""
        sighting, sides = self._sighting, matrix_sides(self._sighting.shape)
        addresses = {name: slot.read(launch.arguments) for name, slot in sighting.matrices.items()}
        for name, size in sighting.spec.byte_counts(sighting.shape).items():
            start = self.allocation_at(addresses[name])
            if start is None or addresses[name] + size > start + self.sizes[start]:
                return True
            values = np.frombuffer(self.read(addresses[name], size), sighting.spec.formats[name].dtype)
            if (name != "P" or sighting.factors) and (_is_odd(values) or _has_longer_rows(values, sides[name][1])):
                return True
        return len(set(addresses.values())) < len(addresses)


def _is_odd(values: np.ndarray) -> bool:
    """Returns whether a matrix shows a copy that was short, or came from the wrong place or from another type."""
    data = values.view(np.uint8)
    tail = data[-max(values.size // 2, _FEWEST_BLANK) * values.itemsize :]
    is_blank = (values.size >= _FEWEST_BLANK and not tail.any()) or (tail == MARKED_BYTE).all()
    first = int.from_bytes(data[:8].tobytes(), "little")
    starts_with_address = first >> 44 == 7 and first % 16 == 0  # as the heap's do
    is_wild = values.dtype in (np.float32, np.float64) and (np.abs(np.frexp(values)[1]) > _WILD_EXPONENT).any()
    return bool(is_blank or starts_with_address or is_wild)


def _has_longer_rows(values: np.ndarray, width: int) -> bool:
    """Returns whether zeros follow each row, as when the corner of a larger array is copied in one piece."""
    (at,) = np.nonzero(values)
    pitches = range(width + 1, int(min(at[at >= width], default=0)) + 1)
    is_dense = 2 * len(at[at < width]) > width
    return values.size >= 2 * _FEWEST_BLANK and is_dense and any((at % pitch < width).all() for pitch in pitches)


def doubt_of_true_run(
    host: HostSide, kernels: DeviceSide, job: Callable[[], AbstractContextManager[RunMain]], sighting: Sighting
) -> PlacedDoubt:
    """Returns what is amiss when `main` makes a launch that is flawless on our memory. One sound launch will do."""
    for steps, seconds in _LIMITS:
        with open_device("cpu", kernels.ptx or "") as cpu, job() as started:
            device = _AuditedDevice(cpu, sighting, steps)
            fenced = replace(started, cpu_seconds=seconds, variables={**started.variables, **_FENCED_HEAP})
            run = run_host(host, kernels, device, fenced)
        if device.doubts or run.ending.kind != "timed-out":
            break
    if device.doubts and all(device.doubts):
        return device.doubts[-1], None
    if has_crashed(run):
        return "broke-off", run.ending.place
    return "unsafe-launch" if run.early_accesses else None if device.doubts else "untried", None


def has_crashed(run: HostRun) -> bool:
    """Returns whether `main` crashed. A failed `assert` is its own check, which earns and costs nothing."""
    return run.ending.kind == "crashed" and run.ending.cause != "assert"
