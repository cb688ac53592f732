"""Names the memory that a recorded launch uses, and says how each array is laid out and what it holds at the start."""

from itertools import pairwise
from math import isqrt
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from grader.cuda.devices.cpu import CpuDevice
from grader.cuda.devices.timeline import LaunchTimeline, TimelineArray
from grader.experiments.host_runs.host_result import pointers_in
from grader.rubric.inputs import TestInput
from grader.rubric.matrices import matrix_sides
from grader.stepping.survey import Survey
from grader.wording import sentence

MOST_ELEMENTS = 256 * 256  # that are drawn of one array
_ROW_LENGTH = 32  # of an array whose rows we do not know


class ShownArray(NamedTuple):
    """An array as the page draws it."""

    name: str
    alias: str  # the kernel's parameter that points to it, if that has another name
    space: str
    dtype: np.dtype[Any]
    length: int  # in elements
    pitch: int  # the elements from one line of the picture to the next
    sides: tuple[int, ...] = ()  # that its indices run over; empty if it has only one
    matrix: bool = False  # it is M, N or P
    by_columns: bool = False
    values: NDArray[Any] | None = None  # None for shared memory, which starts unset
    unset: NDArray[np.bool_] | None = None
    is_blank: bool = False  # the launch only reads it, and it holds nothing but zeros or unset bytes


def shown_arrays(run: Survey, number: int, timeline: LaunchTimeline, device: CpuDevice) -> dict[int, ShownArray]:
    """Returns the arrays that the launch was given or that it used, by address. `device` is as the launch found it."""
    launch, sizes = run.calls.launches[number], run.calls.sizes_at[number]
    given = {at: TimelineArray(at, "global", sizes[at], "", ()) for at in pointers_in(launch) if at in sizes}
    accessed: dict[int, set[np.dtype[Any]]] = {}
    usual = run.test_input.spec.m.dtype
    for access in (access for step in timeline.steps for access in step.accesses):
        accessed.setdefault(access.address, set()).add(access.values.dtype)
        # Halves, and structs such as float4, are copied as plain bits.
        is_copy = access.origin_addresses is not None and access.origin_addresses.max() > 1
        if is_copy and access.values.dtype.kind != "f" and access.values.itemsize >= usual.itemsize:
            accessed[access.address].add(usual)
    blanks = _blank_inputs(timeline, device)
    parameters, shown = _parameter_names(timeline), dict[int, ShownArray]()
    for address, array in (given | timeline.arrays).items():
        dtype, alias = _element_type(accessed.get(address, set()), usual), array.name or parameters.get(address, "")
        if array.space == "shared":
            shown[address] = _plain(array, alias, dtype, max(launch.block[0], 8))
            continue
        data = np.frombuffer(device.read(address, array.size), np.uint8)
        unset = device.unset(address, len(data))
        matrix = _as_matrix(run, address, data, unset) or _as_missing_input(run, address, blanks)
        if matrix and all(matrix.dtype.itemsize <= each.itemsize for each in accessed.get(address, ())):
            found = matrix._replace(alias="" if alias == matrix.name else alias, space=array.space)
        else:
            side = isqrt(count := array.size // dtype.itemsize)
            name = alias or sentence("step.unnamed-array", number=len(shown) + 1)
            found = _plain(array, name, dtype, side if side * side == count else _ROW_LENGTH)
        size = found.dtype.itemsize
        drawn = min(len(data) // size, MOST_ELEMENTS) * size
        shown[address] = found._replace(
            values=data[:drawn].view(found.dtype), unset=unset[:drawn:size], is_blank=address in blanks
        )
    return shown


def _blank_inputs(timeline: LaunchTimeline, device: CpuDevice) -> dict[int, int]:
    """Returns the size of each array that the launch only reads, though it holds no value but 0, by address."""
    written = {access.address for step in timeline.steps for access in step.accesses if access.kind != "read"}
    read = (array for address, array in timeline.arrays.items() if array.space != "shared" and address not in written)
    return {array.address: array.size for array in read if not device.read(array.address, array.size).strip(b"\0")}


def _parameter_names(timeline: LaunchTimeline) -> dict[int, str]:
    """Returns the first variable that was given each address."""
    names: dict[int, str] = {}
    for assignment in (each for step in timeline.steps[:1] for each in step.assignments):
        variable = timeline.variables[assignment.variable]
        if variable.kind == "pointer":
            names.setdefault(int(assignment.values[0]), variable.name + variable.part)
    return names


def _element_type(accessed: set[np.dtype[Any]], usual: np.dtype[Any]) -> np.dtype[Any]:
    """Returns an array's type from those of its accesses. `usual` is that of the matrices."""
    narrowest = min(accessed, key=lambda dtype: (dtype.itemsize, dtype.kind != "f"), default=usual)
    if narrowest.kind == "f":
        return narrowest
    if narrowest.itemsize == 2:
        return usual if usual.itemsize == 2 else np.dtype("f2")
    return np.dtype(f"i{narrowest.itemsize}")


def _plain(array: TimelineArray, name: str, dtype: np.dtype[Any], row_length: int) -> ShownArray:
    count, spans = array.size // dtype.itemsize, (array.size, *array.strides, dtype.itemsize)
    if array.strides and all(outer >= inner and outer % inner == 0 for outer, inner in pairwise(spans)):
        sides = tuple(outer // inner for outer, inner in pairwise(spans))
        return ShownArray(name, "", array.space, dtype, count, sides[-1], sides)
    return ShownArray(name, "", array.space, dtype, count, max(min(row_length, count, 64), 1))


def _as_matrix(run: Survey, address: int, data: NDArray[np.uint8], unset: NDArray[np.bool_]) -> ShownArray | None:
    """Returns the array as P, or as the input that all its set bytes agree with, or None."""
    test_input = run.test_input
    for name in ("P",) if run.cells and address == run.cells.address else ("M", "N"):
        stored = test_input.spec.formats[name]
        for dtype in (stored.dtype,) if name == "P" else (stored.dtype, np.dtype("f8")):  # NumPy converts unasked
            if name != "P":
                wanted = np.frombuffer(test_input.encoded()[name], stored.dtype).astype(dtype).view(np.uint8)
                length = min(len(wanted), len(data))
                is_set = ~unset[:length]
                if not is_set.any() or (data[:length] != wanted[:length])[is_set].any():
                    continue
            return _matrix(test_input, name, dtype, len(data))
    return None


def _as_missing_input(run: Survey, address: int, blanks: dict[int, int]) -> ShownArray | None:
    """Returns a blank array as the input that was never sent, if their sizes leave no doubt."""
    test_input, sent = run.test_input, run.calls.inputs_sent(run.test_input).values()
    sizes = test_input.spec.byte_counts(test_input.shape)
    names = [name for name in ("M", "N") if name not in sent and sizes[name] == blanks.get(address)]
    if len(names) != 1 or list(blanks.values()).count(blanks[address]) > 1:
        return None
    return _matrix(test_input, names[0], test_input.spec.formats[names[0]].dtype, blanks[address])


def _matrix(test_input: TestInput, name: str, dtype: np.dtype[Any], size: int) -> ShownArray:
    stored, sides = test_input.spec.formats[name], matrix_sides(test_input.shape)[name]
    pitch, by_columns = stored.leading_dimension(*sides), stored.layout == "column-major"
    return ShownArray(name, "", "global", dtype, size // dtype.itemsize, pitch, sides, True, by_columns)
