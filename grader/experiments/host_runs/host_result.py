"""What a run of host code hands back, whichever way the code was entered."""

import struct
from collections.abc import Callable

from msgspec import Struct

from grader.cuda.devices.interface import Device, Launch
from grader.cuda.runtime.trace import HostRun
from grader.experiments.evidence import HostTrace
from grader.experiments.products.dataflow import FinishedLaunch
from grader.records import Matrix
from grader.rubric.inputs import TestInput


class HostResult(Struct, frozen=True):
    """One run of the host code."""

    run: HostRun  # as the runtime saw it, with our driver's calls and every launch's report
    trace: HostTrace  # the part that is kept as evidence
    product: Matrix | None  # P as the host left it; None if it handed none over

    @property
    def finished_launches(self) -> list[FinishedLaunch]:
        """The launches that the device ran, with their reports."""
        return [(call.launch, call.report) for call in self.run.calls if call.launch and call.report]


RunHostCode = Callable[[Device, TestInput], HostResult]


def pointers_in(launch: Launch) -> list[int]:
    """Returns every 8-byte field of a launch's arguments, since any of them may be a pointer."""
    return [pointer for argument in launch.arguments for pointer in pointers_in_argument(argument)]


def pointers_in_argument(argument: bytes) -> list[int]:
    """Returns every 8-byte field of one argument."""
    return [word for (word,) in struct.iter_unpack("<Q", argument[: len(argument) // 8 * 8])]
