"""Runs the host code with a stub in place of the kernel, so that a kernel's fault costs the host nothing.

The stub notes which inputs a launch could reach, and fills the other memory that it was given with marker values.
Unlike the true product, those can get into P only by a copy from the device.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from grader.cuda.devices.interface import Device, Launch, LaunchReport
from grader.experiments.evidence import StubRun
from grader.experiments.host_runs.host_result import HostResult, pointers_in, pointers_in_argument
from grader.experiments.host_runs.wrapped_device import WrappedDevice
from grader.experiments.launching.find_binding import ObservedLaunch
from grader.experiments.products.input_values import Mask, distinct, input_values, positions_in, values_in
from grader.records import Matrix
from grader.rubric.inputs import TestInput
from grader.rubric.matrices import converted

Bytes = NDArray[np.uint8]
_FIRST_MARKER = 0x41A00001  # as floats, a run of values just above 20; as doubles, of values near 2^27
_FIRST_SHORT_MARKER, _SHORT_MARKERS = 0x5800, 0x400  # as halves, the values from 128 to 256
_MAX_INSPECTED_BYTES = 16 << 20
_MAX_INSPECTED_LAUNCHES = 1100


class StubDevice(WrappedDevice):
    """A device on which every kernel is the stub."""

    def __init__(self, memory: Device, test_input: TestInput) -> None:
        super().__init__(memory)
        self.observed: dict[str, ObservedLaunch] = {}  # the first launch of each kernel, by its name in the PTX
        self._test_input, self._inputs = test_input, input_values(test_input)
        # For each distinct input value: whether it was on the device at a launch, and whether the launch led to it.
        self._on_device: Mask = np.zeros(len(self._inputs.distinct), bool)
        self._given: Mask = np.zeros(len(self._inputs.distinct), bool)
        self._launches = self._marked_bytes = 0

    def launch(self, launch: Launch) -> LaunchReport:
        """Notes the inputs that are on the device, and marks the memory that a kernel could store P in."""
        self._launches += 1
        if self._launches > _MAX_INSPECTED_LAUNCHES:
            return LaunchReport()
        contents = self._contents()
        if launch.entry not in self.observed:
            matrices = tuple(self._matrix_behind(argument, contents) for argument in launch.arguments)
            self.observed[launch.entry] = ObservedLaunch(launch, self._test_input.shape, matrices)
        reached = self._reached(launch, contents)
        for address, data in contents.items():
            dtype = self._inputs.likeliest_type(data)
            positions = self._inputs.find(values_in(data, dtype))
            self._on_device[positions[positions >= 0]] = True
            if address in reached:
                self._given[positions[positions >= 0]] = True
                if not self._pointed_to(data):
                    self._mark(address, data, dtype)
        return LaunchReport()

    def record(self, result: HostResult) -> StubRun:
        """Returns what the run showed of the host code."""
        passed = {pointer for call in result.run.calls if call.launch for pointer in pointers_in(call.launch)}
        passed -= {area.address for area in result.run.allocations}  # wbSolution may have been given the device's P
        cells = self._inputs.positions
        return StubRun(
            trace=result.trace,
            on_device={name: int(self._on_device[positions].sum()) for name, positions in cells.items()},
            given={name: int(self._given[positions].sum()) for name, positions in cells.items()},
            returned=0 if result.product is None else self._markers_in(result.product),
            host_arguments=tuple(name for name, address in result.trace.host_addresses.items() if address in passed),
        )

    def _contents(self) -> dict[int, Bytes]:
        """Returns the bytes of each allocation. If there are too many, the largest are cut short."""
        contents, room = {}, _MAX_INSPECTED_BYTES
        for address, size in sorted(self.sizes.items(), key=lambda pair: pair[1]):
            if length := min(size, room):
                contents[address] = np.frombuffer(self.read(address, length), np.uint8)
                room -= length
        return contents

    def _matrix_behind(self, argument: bytes, contents: dict[int, Bytes]) -> str | None:
        """Returns "m", "n" or "p" if the argument holds a pointer to that input's values."""
        for pointer in pointers_in_argument(argument):
            if (start := self.allocation_at(pointer)) in contents and start is not None:
                first = values_in(contents[start][pointer - start :], self._inputs.likeliest_type(contents[start]))[:1]
                positions = self._inputs.find(first[first != 0])
                names = self._inputs.matrices_among(positions[positions >= 0])
                return names[0].lower() if len(names) == 1 else None
        return None

    def _reached(self, launch: Launch, contents: dict[int, Bytes]) -> set[int]:
        """Returns the device variables, the allocations that the arguments point to, and what those point to."""
        direct = self.variables | self._pointed_to(np.array(pointers_in(launch), np.uint64).view(np.uint8))
        return direct.union(*(self._pointed_to(contents[address]) for address in direct if address in contents))

    def _pointed_to(self, data: Bytes) -> set[int]:
        pointers = data[: len(data) // 8 * 8].view(np.uint64)
        return {start for start, size in self.sizes.items() if ((pointers >= start) & (pointers < start + size)).any()}

    def _mark(self, address: int, data: Bytes, dtype: np.dtype[Any]) -> None:
        """Fills an allocation with markers, except where it holds M or N, which a later launch may need."""
        values = values_in(data, dtype)
        factors = np.append(self._inputs.positions["M"], self._inputs.positions["N"])
        is_factor = np.isin(self._inputs.find(values), factors, kind="table") & (values != 0)
        keep = np.zeros(len(data), bool)
        keep[: len(values) * dtype.itemsize] = is_factor.repeat(dtype.itemsize)
        self.write(address, np.where(keep, data, self._markers(len(data))).tobytes())
        self._marked_bytes = max(self._marked_bytes, len(data))

    def _markers(self, size: int) -> Bytes:
        if self._test_input.spec.p.dtype.itemsize == 2:
            shorts = _FIRST_SHORT_MARKER + np.arange(size // 2 + 1) % _SHORT_MARKERS
            return shorts.astype(np.uint16).view(np.uint8)[:size]
        return np.arange(_FIRST_MARKER, _FIRST_MARKER + size // 4 + 1, dtype=np.uint32).view(np.uint8)[:size]

    def _markers_in(self, product: Matrix) -> int:
        """Counts the cells of P that hold a marker. One that was copied into several cells counts once."""
        p_dtype, markers = self._test_input.spec.p.dtype, self._markers(self._marked_bytes)
        stored = np.concatenate([converted(values_in(markers, dtype), p_dtype) for dtype in self._inputs.dtypes])
        found = product[(positions_in(np.sort(stored), product) >= 0) & (product != 0)]
        return len(found) if p_dtype.itemsize == 2 else len(distinct(found))  # 16 bits have too few to go round
