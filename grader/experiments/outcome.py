"""What goes into a call on a large input, and what comes out, whichever way the code is entered."""

from typing import NamedTuple

from msgspec import Struct

from grader.cuda.devices.interface import Launch, LaunchReport
from grader.experiments.evidence import HostTrace
from grader.experiments.options import RunOptions
from grader.records import Buffer
from grader.rubric.inputs import TestInput


class LargeCall(NamedTuple):
    """One call to make."""

    test_input: TestInput
    options: RunOptions


class CallOutcome(Struct, frozen=True):
    """What one call left behind."""

    output: Buffer | None  # P as it lies in memory; None if none of the right shape was handed over
    launches: list[tuple[Launch, LaunchReport]]
    names: dict[int, str]  # "M", "N" or "P", by the address of a device allocation
    changed: tuple[str, ...] = ()  # the inputs that were not left as they were
    trace: HostTrace | None = None  # None for a launch of ours
