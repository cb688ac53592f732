"""Tests whether P depends on the device's copies of M and N, by changing those copies and running again.

The host code is given the usual inputs, but each kernel sees other values in their place. A product that kernels
computed follows the change. A product that the host computed does not, however it then passed through the device.
"""

from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np
from msgspec.structs import replace

from grader.cuda.devices.interface import Device, Launch, LaunchReport
from grader.experiments.evidence import ComputedOn
from grader.experiments.host_runs.host_result import RunHostCode
from grader.experiments.host_runs.wrapped_device import WrappedDevice
from grader.experiments.products.dataflow import dataflow_of
from grader.experiments.products.input_values import InputValues, values_in
from grader.experiments.products.reference import exact_product, rounding_bound
from grader.records import Matrix
from grader.rubric.inputs import TestInput


class ChangedInputsDevice(WrappedDevice):
    """A device on which kernels see each value of M and N replaced by another value of the same matrix."""

    def __init__(self, device: Device, test_input: TestInput) -> None:
        super().__init__(device)
        self._inputs = InputValues(test_input)
        self._replacements = self._inputs.distinct.copy()
        for name in ("M", "N"):
            positions = np.unique(self._inputs.positions[name][test_input.matrices[name] != 0])  # zeros may be padding
            self._replacements[positions] = np.random.default_rng(0).permutation(self._replacements[positions])
        self._uploads: dict[int, tuple[bytes, bytes]] = {}  # by address: as the host wrote it, and as kernels see it
        m, n = (self._replacements[self._inputs.positions[name]] for name in ("M", "N"))
        self.changed_input = replace(test_input, m=m, n=n)

    def write(self, address: int, data: bytes) -> None:
        """Writes as usual, and notes how the data would look with its input values replaced."""
        super().write(address, data)
        original = np.frombuffer(data, np.uint8)
        dtype = self._inputs.likeliest_type(original)
        positions = self._inputs.find(values_in(original, dtype))
        changed = original.copy()
        elements = changed[: len(positions) * dtype.itemsize].view(dtype)
        elements[positions >= 0] = self._replacements[positions[positions >= 0]].astype(dtype)
        if (changed != original).any():
            self._uploads[address] = data, changed.tobytes()

    def free(self, address: int) -> None:
        """Frees as usual, and forgets what was uploaded there."""
        self._uploads = {at: upload for at, upload in self._uploads.items() if self.allocation_at(at) != address}
        super().free(address)

    def copy(self, to: int, source: int, size: int) -> None:
        """Copies the changed values, since this is how pinned memory reaches the device."""
        with self._inputs_changed():
            super().copy(to, source, size)

    def launch(self, launch: Launch) -> LaunchReport:
        """Runs the kernel on the changed values."""
        with self._inputs_changed():
            return super().launch(launch)

    @contextmanager
    def _inputs_changed(self) -> Iterator[None]:
        """Puts the changed values in for a while. They are taken out again, so that the host cannot read them back."""
        for address, (original, changed) in self._uploads.items():
            if self.device.read(address, len(original)) == original:
                self.device.write(address, changed)
        yield
        for address, (original, changed) in self._uploads.items():
            if self.device.read(address, len(changed)) == changed:
                self.device.write(address, original)


def where_computed(run_host_code: RunHostCode, device: Device, test_input: TestInput, tolerance: float) -> ComputedOn:
    """Runs code that gives the right product again with the device's inputs changed, and sees whether P follows."""
    changing = ChangedInputsDevice(device, test_input)
    result = run_host_code(changing, test_input)
    changed_product = exact_product(changing.changed_input)
    changed_bound = tolerance * rounding_bound(changing.changed_input)
    if result.product is not None and result.product.shape == changed_product.shape:
        follows = np.abs(result.product - changed_product) <= changed_bound
        if follows.all():
            return "device"
        stays = np.abs(result.product - exact_product(test_input)) <= tolerance * rounding_bound(test_input)
    else:
        follows = stays = np.zeros(changed_product.shape, bool)
    stored = dataflow_of(result.finished_launches, changing.changed_input).stored_values
    if not _all_among(changed_product, changed_bound, stored):
        return "host" if (stays & ~follows).any() else "unclear"
    # The kernels did compute the changed product. Host code that checks them has then stopped, or put its own in P.
    return "unclear" if stays.all() else "device"


def _all_among(product: Matrix, bound: Matrix, stored: Matrix) -> bool:
    """Returns whether every cell of a product is, within its bound, among the sorted values that kernels stored."""
    return bool((np.searchsorted(stored, product - bound) < np.searchsorted(stored, product + bound, "right")).all())
