"""Estimates the launches of one build."""

from collections import Counter
from collections.abc import Sequence
from functools import cached_property

from msgspec.structs import replace

from grader.cuda.compiler import Project
from grader.cuda.compiler.artefacts import DeviceSide, KernelResources
from grader.cuda.devices.cpu.profiling.profiler import profile_block
from grader.cuda.devices.cpu.profiling.records import CannotProfile
from grader.cuda.devices.interface import Launch
from grader.performance.gpu import GpuModel
from grader.performance.model import launch_time
from grader.performance.records import KernelTime, Limit, OutsideModel
from grader.performance.savings import time_with_savings

_MOST_KINDS_OF_LAUNCH = 8


class Estimator:
    """Estimates launches of a build's kernels. Its methods raise `OutsideModel` where it cannot."""

    def __init__(self, project: Project, build: DeviceSide, gpu: GpuModel) -> None:
        self._project, self._build, self._gpu = project, build, gpu

    def launch(self, launch: Launch, dram_bytes: int = 0, with_savings: bool = False) -> KernelTime:
        """Returns the time of one launch, which reads or writes `dram_bytes` of distinct data at the most."""
        try:
            block = profile_block(self._build.ptx or "", launch)
        except CannotProfile as error:
            raise OutsideModel(error.reason, error.place) from None
        if launch.entry not in self._resources:
            raise OutsideModel("unsupported")
        model = time_with_savings if with_savings else launch_time
        return model(launch, block, self._resources[launch.entry], self._gpu, dram_bytes)

    def launches(self, launches: Sequence[Launch], dram_bytes: int) -> KernelTime:
        """Returns the time of launches in a row. Those that differ only in their arguments are taken to be alike."""
        kinds = Counter(replace(launch, arguments=()) for launch in launches)
        if not kinds or len(kinds) > _MOST_KINDS_OF_LAUNCH:
            raise OutsideModel("many-launches" if kinds else "no-launch")
        examples = {replace(launch, arguments=()): launch for launch in reversed(launches)}
        times = [
            (count, self.launch(examples[kind], dram_bytes // count, with_savings=True))
            for kind, count in kinds.items()
        ]
        limits: dict[Limit, float] = {}
        for count, time in times:
            limits |= {limit: limits.get(limit, 0) + count * alone for limit, alone in time.limits.items()}
        lines = [replace(line, milliseconds=count * line.milliseconds) for count, time in times for line in time.lines]
        _, longest = max(times, key=lambda pair: pair[0] * pair[1].milliseconds)
        return replace(
            longest,
            milliseconds=sum(count * time.milliseconds for count, time in times),
            limits=limits,
            lines=tuple(sorted(lines, key=lambda line: -line.milliseconds)),
            multiplies=sum(count * time.multiplies for count, time in times),
            loaded_bytes=sum(count * time.loaded_bytes for count, time in times),
            access_savings=tuple(
                replace(each, milliseconds=count * each.milliseconds)
                for count, time in times
                for each in time.access_savings
            ),
            occupancy_saving=sum(count * time.occupancy_saving for count, time in times),
        )

    @cached_property
    def _resources(self) -> dict[str, KernelResources]:
        return self._project.resources(self._build, self._gpu.architecture)
