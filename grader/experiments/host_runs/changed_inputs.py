"""Tests whether P depends on the device's copies of M and N, by changing those copies and running again.

The host code is given the usual inputs, but each kernel sees other values in their place. A product that kernels
computed follows the change. A product that the host computed does not, however it then passed through the device.
"""

from typing import Any

import numpy as np
from msgspec.structs import replace
from numpy.typing import NDArray

from grader.cuda.devices.interface import Device, Launch, LaunchReport
from grader.experiments.evidence import ComputedOn
from grader.experiments.host_runs.host_result import RunHostCode
from grader.experiments.host_runs.wrapped_device import WrappedDevice
from grader.experiments.products.dataflow import dataflow_of
from grader.experiments.products.input_values import Mask, distinct, input_values, values_in
from grader.experiments.products.reference import exact_product, rounding_bound
from grader.records import Buffer, Matrix
from grader.rubric.inputs import TestInput

_NEARLY_ALL = 0.9  # a few cells keep their value by chance, and more do within the tolerance of a coarse type


class _UploadedInputs:
    """The places in one allocation where the host has put an input value, and what kernels are to see there."""

    def __init__(self, size: int, dtype: np.dtype[Any]) -> None:
        self.dtype = dtype
        self.is_input: Mask = np.zeros(size // dtype.itemsize, bool)
        self.original: NDArray[Any] = np.zeros(len(self.is_input), dtype)
        self.changed: NDArray[Any] = np.zeros(len(self.is_input), dtype)

    def span(self, offset: int, size: int) -> slice:
        """Returns the elements that a range of bytes holds."""
        first = offset // self.dtype.itemsize
        return slice(first, first + size // self.dtype.itemsize)


class ChangedInputsDevice(WrappedDevice):
    """A device on which kernels see each value of M and N replaced by another value of the same matrix.

    The replacements are in memory only while a kernel runs, so no copy and no shared page can show them to the host.
    """

    def __init__(self, device: Device, test_input: TestInput) -> None:
        super().__init__(device)
        self._inputs = input_values(test_input)
        self._replacements = self._inputs.distinct.copy()
        for name in ("M", "N"):
            positions = distinct(self._inputs.positions[name][test_input.matrices[name] != 0])  # zeros may be padding
            self._replacements[positions] = np.roll(self._inputs.distinct[positions], len(positions) // 2)
        self._uploads: dict[int, _UploadedInputs] = {}  # by the allocation's address
        m, n = (self._replacements[self._inputs.positions[name]] for name in ("M", "N"))
        self.changed_input = replace(test_input, m=m, n=n)

    def write(self, address: int, data: Buffer) -> None:
        """Writes as usual, and notes the input values among what is new.

        Managed memory is written again before each launch, and what kernels left in it must not pass for an input.
        """
        new, old = np.frombuffer(data, np.uint8), np.frombuffer(self.read(address, len(data)), np.uint8)
        super().write(address, data)
        dtype = self._inputs.likeliest_type(new)
        values = values_in(new, dtype)
        self._note(address, values, dtype, among=values != values_in(old, dtype))

    def copy(self, to: int, source: int, size: int) -> None:
        """Copies as usual, and notes where the inputs that the host uploaded have gone."""
        super().copy(to, source, size)
        start = self.allocation_at(source)
        if start in self._uploads and start is not None:
            uploaded = self._uploads[start]
            values = values_in(np.frombuffer(self.read(to, size), np.uint8), uploaded.dtype)
            self._note(to, values, uploaded.dtype, among=uploaded.is_input[uploaded.span(source - start, size)])

    def free(self, address: int) -> None:
        """Frees as usual, and forgets what was uploaded there."""
        self._uploads.pop(address, None)
        super().free(address)

    def launch(self, launch: Launch) -> LaunchReport:
        """Runs the kernel with the changed values put in, and then takes them out again."""
        for address, uploaded in self._uploads.items():
            self._exchange(address, uploaded, uploaded.original, uploaded.changed)
        report = super().launch(launch)
        for address, uploaded in self._uploads.items():
            self._exchange(address, uploaded, uploaded.changed, uploaded.original)
        return report

    def _note(self, address: int, values: Matrix, dtype: np.dtype[Any], among: Mask) -> None:
        """Notes which of the values that now lie at an address are inputs. Only those marked in `among` may be."""
        positions, start = self._inputs.find(values), self.allocation_at(address)
        found = np.flatnonzero((positions >= 0) & among & (values != 0))
        if start is None or not found.size:
            return
        if start not in self._uploads or self._uploads[start].dtype != dtype:
            self._uploads[start] = _UploadedInputs(self.sizes[start], dtype)
        uploaded = self._uploads[start]
        elements = uploaded.span(address - start, 0).start + found
        uploaded.is_input[elements] = True
        uploaded.original[elements] = values[found]
        uploaded.changed[elements] = self._replacements[positions[found]]

    def _exchange(self, address: int, uploaded: _UploadedInputs, old: NDArray[Any], new: NDArray[Any]) -> None:
        """Puts the new values in place of the old. A place that holds something else is no longer an input."""
        contents = np.frombuffer(self.read(address, old.nbytes), uploaded.dtype).copy()
        with np.errstate(invalid="ignore"):
            uploaded.is_input &= contents == old
        contents[uploaded.is_input] = new[uploaded.is_input]
        self.device.write(address, contents.tobytes())


def where_computed(run_host_code: RunHostCode, device: Device, test_input: TestInput, tolerance: float) -> ComputedOn:
    """Runs code that gives the right product again with the device's inputs changed, and sees whether P follows."""
    changing = ChangedInputsDevice(device, test_input)
    result = run_host_code(changing, test_input)
    changed_product = exact_product(changing.changed_input)
    changed_bound = tolerance * rounding_bound(changing.changed_input)
    is_unchanged = False
    if result.product is not None and result.product.shape == changed_product.shape:
        if (np.abs(result.product - changed_product) <= changed_bound).all():
            return "device"
        stays = np.abs(result.product - exact_product(test_input)) <= tolerance * rounding_bound(test_input)
        is_unchanged = bool(stays.mean() >= _NEARLY_ALL)
    stored = dataflow_of(result.finished_launches, changing.changed_input).stored_values
    if not result.may_see_stores or not all_among(changed_product, changed_bound, stored):
        return "host" if is_unchanged else "unclear"
    # The kernels did compute the changed product. Host code that checks them has then stopped, or put its own in P.
    return "unclear" if is_unchanged else "device"


def all_among(product: Matrix, bound: Matrix, stored: Matrix) -> bool:
    """Returns whether every cell of a product is, within its bound, among the sorted values that kernels stored."""
    return bool((np.searchsorted(stored, product - bound) < np.searchsorted(stored, product + bound, "right")).all())
