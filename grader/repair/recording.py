"""Records what a run does to the device, so that it can be done again with other kernels.

An edit inside a kernel changes nothing that the host does, so it can be tried without building or running the host.
"""

from collections.abc import Callable
from operator import methodcaller
from typing import Literal

from msgspec.structs import replace

from grader.cuda.devices.interface import Device, Launch, LaunchReport
from grader.experiments.host_runs.host_result import pointers_in
from grader.experiments.host_runs.wrapped_device import WrappedDevice
from grader.records import Buffer
from grader.rubric.inputs import TestInput


class RecordingDevice(WrappedDevice):
    """Passes each call on to another device, and remembers the launches and all that leads up to them."""

    def __init__(self, device: Device, lists_factors: bool = False) -> None:
        super().__init__(device)
        self._lists_factors = lists_factors
        self.allocations: dict[int, int] = {}  # the size at each address, as at the last launch
        self.uploads: list[tuple[int, Buffer]] = []
        self.read_bytes: dict[int, int] = {}  # the bytes read from each allocation since the last launch
        self.launches: list[Launch] = []
        self.reports: list[LaunchReport] = []
        self._calls: list[list[Callable[[Device], object]]] = [[]]  # those before each launch

    def allocate(self, size: int) -> int | None:
        self._calls[-1].append(methodcaller("allocate", size))
        return super().allocate(size)

    def free(self, address: int) -> None:
        self._calls[-1].append(methodcaller("free", address))
        super().free(address)

    def write(self, address: int, data: Buffer) -> None:
        self._calls[-1].append(methodcaller("write", address, data))
        self.uploads.append((address, data))
        super().write(address, data)

    def read(self, address: int, size: int) -> bytes:
        start = self.allocation_at(address) or address
        self.read_bytes[start] = self.read_bytes.get(start, 0) + size
        return super().read(address, size)

    def copy(self, to: int, source: int, size: int) -> None:
        self._calls[-1].append(methodcaller("copy", to, source, size))
        super().copy(to, source, size)

    def variable(self, name: str) -> tuple[int, int] | None:
        self._calls[-1].append(methodcaller("variable", name))
        return super().variable(name)

    def launch(self, launch: Launch) -> LaunchReport:
        self.allocations = {address: size for address, size in self.sizes.items() if address not in self.variables}
        self._calls.append([])
        self.read_bytes = {}
        self.launches.append(launch)
        self.reports.append(super().launch(replace(launch, lists_factors=self._lists_factors)))
        return self.reports[-1]

    def inputs_sent(self, test_input: TestInput) -> dict[int, Literal["M", "N"]]:
        """Returns the addresses that M and N were copied to whole."""
        encoded = test_input.encoded()
        return {address: name for address, data in self.uploads for name in ("M", "N") if data == encoded[name]}

    def inputs_passed(self, test_input: TestInput) -> list[Literal["M", "N"]]:
        """Returns which of those the last launch was given, in the order of its arguments."""
        sent = self.inputs_sent(test_input)
        return [sent[each] for launch in self.launches[-1:] for each in pointers_in(launch) if each in sent]

    def replay(self, device: Device, make_launch: Callable[[Launch], LaunchReport]) -> list[LaunchReport]:
        """Repeats the calls on a fresh device, up to the last launch or the first fault, and returns the reports."""
        reports: list[LaunchReport] = []
        for calls, launch in zip(self._calls, self.launches, strict=False):
            for call in calls:
                call(device)
            reports.append(make_launch(launch))
            if reports[-1].fault:
                break
        return reports
