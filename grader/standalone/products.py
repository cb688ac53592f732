"""Watches a run for a launch that looks like a matrix product, and whose output is not one.

A right product costs only the check of a few rows. Any other launch is set aside until its output is used.
"""

from collections.abc import Iterator, Mapping
from typing import Literal

import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from grader.cuda.compiler.artefacts import DeviceSide
from grader.cuda.devices.interface import Device, Launch
from grader.cuda.runtime.trace import Call, Copy
from grader.experiments.evidence import WrongCell
from grader.experiments.host_runs.host_result import pointers_in
from grader.experiments.programs.sighting import Sighting, sightings_of
from grader.rubric.matrices import FRACTION_BITS, MatmulSpec
from grader.standalone.devices import ProgramDevice

_MOST_LAUNCHES = 32  # that differ
_ROWS_CHECKED = 4
_SOME_CELLS, _CLEAR_OF_ZERO = 0.03, 8  # a few cells of a scaled product, and those near zero, are right by chance
# "rounded": every cell is a whole number, unlike the product's. "edge-left-out": the wrong cells all hold one value,
# and fill the outer rows or columns, as where P was cleared and a guard is too tight.
Sign = Literal["partly-right", "rounded", "edge-left-out"]


class Suspect(Struct, frozen=True):
    """A launch whose output is not the plain product, under any order of its matrices."""

    call: Call
    sightings: list[Sighting]
    example: dict[int, WrongCell]  # by the address of P
    signs: set[Sign]
    is_shared: bool = False  # another launch works on its output too
    fetch: Call | None = None  # that copied the output back
    unwritten: int = 0  # cells in that copy


class ProductWatch:
    """Is shown each CUDA call of a run on `device`, and gives the suspect launches as their outputs are used."""

    def __init__(self, code: DeviceSide, device: ProgramDevice, constants: Mapping[str, int]) -> None:
        self._kernels = {kernel.entry: kernel for kernel in code.kernels}
        self._device, self._constants = device, constants
        self._allocations: dict[int, int] = {}
        self._checked: set[Launch] = set()
        self._waiting: list[Suspect] = []

    def add_kernels(self, code: DeviceSide) -> None:
        """Learns of the kernels that a program has loaded as it runs."""
        self._kernels |= {kernel.entry: kernel for kernel in code.kernels}

    def suspects_after(self, call: Call) -> list[Suspect]:
        """Notes a call, and returns the launches whose time has come to be looked into."""
        if call.error:
            return []
        if call.kind == "allocate" and call.address and call.size:
            self._allocations[call.address] = call.size
        elif call.kind == "free":
            self._allocations.pop(call.address or 0, None)
        elif call.launch and call.report and not call.report.fault and call.launch not in self._checked:
            self._check(call, call.launch)
        elif call.copy:
            return list(self._fetched(call, call.copy))
        return []

    def remaining(self) -> list[Suspect]:
        """Returns those whose output was never copied back, as happens with managed memory."""
        waiting, self._waiting = self._waiting, []
        return waiting

    def _check(self, call: Call, launch: Launch) -> None:
        pointers = set(pointers_in(launch))
        self._waiting = [
            replace(each, is_shared=True) if pointers & each.example.keys() else each for each in self._waiting
        ]
        if len(self._checked) >= _MOST_LAUNCHES or launch.entry not in self._kernels:
            return
        self._checked.add(launch)
        sightings = sightings_of(self._kernels[launch.entry], launch, self._allocations, self._constants, MatmulSpec())
        sightings = [each for each in sightings if each.is_certain and min(each.shape) > 1]
        examples, signs = dict[int, WrongCell](), set[Sign]()
        if len({slot.value for each in sightings for slot in each.matrices.values()}) < len("MNP"):
            return
        for sighting in sightings:
            example, shown = _first_wrong_cell(self._device, sighting)
            if example is None:
                return
            examples.setdefault(sighting.matrices["P"].value, example)
            signs |= shown
        self._waiting.append(Suspect(call, sightings, examples, signs))

    def _fetched(self, call: Call, copy: Copy) -> Iterator[Suspect]:
        for suspect in [each for each in self._waiting if copy.source in each.example]:
            is_one_run = "2D" not in call.name and copy.direction != "DeviceToDevice"
            unset = int(self._device.unset(copy.source, copy.size).sum()) if is_one_run else 0
            others = (self._allocations.keys() & suspect.example.keys()) - {copy.source}
            if not unset and any(self._device.unset(each, self._allocations[each]).any() for each in others):
                continue  # Numba copies the inputs back too
            self._waiting.remove(suspect)
            yield replace(suspect, fetch=call, unwritten=unset // suspect.sightings[0].spec.p.dtype.itemsize)


def _first_wrong_cell(device: Device, sighting: Sighting) -> tuple[WrongCell | None, set[Sign]]:
    """Checks a few rows of P, the first and the last among them. Also returns what the wrong cells suggest."""
    (rows, inner, cols), spec = sighting.shape, sighting.spec
    chosen = np.unique(np.linspace(0, rows - 1, _ROWS_CHECKED, dtype=int))

    def read(name: str, first: int, count: int) -> np.ndarray:
        dtype = spec.formats[name].dtype
        data = device.read(sighting.matrices[name].value + first * dtype.itemsize, count * dtype.itemsize)
        return np.frombuffer(data, dtype).astype(
            np.float64 if spec.precision in ("int", "double") else np.float32, copy=False
        )

    m, p = (
        np.stack([read(name, int(row) * width, width) for row in chosen]) for name, width in (("M", inner), ("P", cols))
    )
    n = read("N", 0, inner * cols).reshape(inner, cols)
    with np.errstate(all="ignore"):
        expected = m @ n
        epsilon = 0 if spec.is_integer or (p == expected).all() else 2.0 ** -FRACTION_BITS[spec.precision]
        bound = 2 * inner * epsilon * (np.abs(m) @ np.abs(n)) if epsilon else 0
        right = (p == expected) | (np.abs(p - expected) <= bound)
    if right.all():
        return None, set()
    row, col = np.argwhere(~right)[0]
    cell = WrongCell(int(chosen[row]), int(col), f"{p[row, col]:.7g}", f"{expected[row, col]:.7g}")
    p = np.nan_to_num(p)
    is_clear = (expected != 0) & ((p == expected) | (np.abs(expected) > _CLEAR_OF_ZERO * bound))
    signs: dict[Sign, object] = {
        "partly-right": (right & is_clear).mean() >= _SOME_CELLS,
        "rounded": not spec.is_integer and (p == np.round(p)).all() and (expected != np.round(expected)).any(),
        # A function of the sum may well turn the negative ones to zero.
        "edge-left-out": _is_edge(~right) and len(np.unique(p[~right])) == 1 and (expected[~right] > 0).any(),
    }
    return cell, {sign for sign in signs if signs[sign]}


def _is_edge(cells: np.ndarray) -> bool:
    """Returns whether these are under half of the cells, and the others form one rectangle."""
    rows, cols = np.nonzero(~cells)
    return bool(2 * len(rows) > cells.size and len(rows) == (np.ptp(rows) + 1) * (np.ptp(cols) + 1))
