"""Runs a few blocks of a launch just as it was made, and says which elements of M and N a cell was made from.

That tells a wrong product from a right program of another kind. A scale, a bias, a transposed operand or a function of
the sum changes the values, but each term is still an element of the cell's row times the matching one of its column.
"""

from collections.abc import Iterator
from itertools import product
from math import prod
from typing import Literal

import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from grader.cuda.devices import open_device
from grader.cuda.devices.interface import Device, Launch, LaunchTrace, TracedStore
from grader.cuda.runtime.hardware import launch_refusal
from grader.experiments.programs.sighting import Sighting, sizes_at
from grader.rubric.matrices import matrix_sides

# "complete": every term is there. "mismatched": the right number of terms, of the wrong elements. "short": matching
# terms, with some left out. "other": no product at all, a slice of one on purpose, or too much for us to trace.
Terms = Literal["complete", "mismatched", "short", "other"]
_MOST_BYTES, _MOST_STEPS = 1 << 29, 2_500_000
_LONG_SUM, _LONGEST_SUM = 2048, 8192  # terms of one thread; tracing the longer takes seconds
_LONG_TILE, _LONGEST_SHORTENED_SUM = 128, 4 * _LONGEST_SUM
_MOST_SLICES = 8
_VALUES = (1, 2, 3, 4, 5, 6, 7)  # tiles must differ, or a store that races would change nothing


class LaunchSample(Struct, frozen=True):
    """What a few blocks of a launch did."""

    terms: Terms = "other"
    stored: frozenset[str] = frozenset()  # "M", "N" or "P"
    unsafe_in: frozenset[str | None] = frozenset()  # the memory spaces of any hazards; None for a fault or a barrier
    has_ended: bool = False  # the blocks were run, and to their end


class _Cell(Struct, frozen=True):
    """A stored element of P, and the elements of M and N in each of its terms. All are offsets in elements."""

    offset: int
    terms: list[tuple[int, int]]


def sample_launch(sighting: Sighting, ptx: str, sets_p: bool) -> LaunchSample:
    """Traces two threads of the launch, in memory of the same sizes. `sets_p` says that the host code did."""
    if launch_refusal(sighting.launch):
        return LaunchSample()
    terms = prod(sighting.shape) // prod(sighting.launch.grid + sighting.launch.block)
    if terms > _LONG_SUM and (short := _shortened(sighting)):
        is_brief = terms * short.shape[1] // sighting.shape[1] <= _LONGEST_SHORTENED_SUM
        sample = _sample(short, ptx, sets_p) if is_brief else LaunchSample()
        return replace(sample, unsafe_in=sample.unsafe_in - {"global"})  # a larger tile may not fit our sides
    return _sample(sighting, ptx, sets_p) if terms <= _LONGEST_SUM else LaunchSample()


def _shortened(sighting: Sighting) -> Sighting | None:
    """Returns the first block of the launch with shorter sides, or None if they are not all among its arguments."""
    lengths = sorted(set(sighting.shape))
    if not {slot.value for slot in sighting.integers}.issuperset(lengths):
        return None
    rows, inner, cols = (
        min(side, _LONG_TILE * (1 + lengths.index(side)) + side % _LONG_TILE) for side in sighting.shape
    )
    shape = (rows, inner, cols)
    values = dict(zip(sizes_at(sighting.shape).values(), sizes_at(shape).values(), strict=True))
    arguments = [bytearray(data) for data in sighting.launch.arguments]
    for slot in sighting.integers:
        slot.put(values.get(slot.value, slot.value), arguments)
    launch = replace(sighting.launch, grid=(1, 1, sighting.launch.grid[2]), arguments=tuple(map(bytes, arguments)))
    return replace(sighting, launch=launch, shape=shape)


def _sample(sighting: Sighting, ptx: str, sets_p: bool) -> LaunchSample:
    needed = sighting.spec.byte_counts(sighting.shape)
    sizes = {name: min(sighting.room[name] or size, size) for name, size in needed.items()}
    if sum(sizes.values()) > _MOST_BYTES:
        return LaunchSample()
    with open_device("cpu", ptx, extra_bytes=sum(sizes.values())) as device:
        addresses = {name: _filled(device, sighting, name, size, sets_p) for name, size in sizes.items()}
        launch, threads = _moved(sighting, addresses), prod(sighting.launch.block)
        reports = [
            device.launch(replace(launch, blocks=(thread // threads,), trace_thread=thread, most_steps=_MOST_STEPS))
            for thread in _telling_threads(launch)
        ]
    names = {address: name for name, address in addresses.items()}
    cells = [cell for report in reports if report.trace for cell in _cells(report.trace, names, sighting)]
    stored = {store.address for report in reports if report.trace for store in report.trace.stores}
    stored |= {area.address for report in reports for area in report.touched if (area.unit_writers >= 0).any()}
    unsafe = {hazard.space for report in reports for hazard in report.hazards if hazard.is_harmful}
    faults = {report.fault.kind for report in reports if report.fault} - {"never-finishes", "unsupported"}
    return LaunchSample(
        _verdict(cells, sighting),
        frozenset(names[address] for address in stored & names.keys()),
        frozenset(unsafe | ({None} if faults else set())),
        not any(report.fault for report in reports),
    )


def _filled(device: Device, sighting: Sighting, name: str, size: int, sets_p: bool) -> int:
    if (address := device.allocate(size)) is None:
        raise MemoryError("the device has no room for the launch's matrices")
    dtype = sighting.spec.formats[name].dtype
    if name != "P" or sets_p:
        count = size // dtype.itemsize
        values = np.tile(np.array(_VALUES, dtype), count // len(_VALUES) + 1)[:count]
        device.write(address, values.view(np.uint8).data)
    return address


def _moved(sighting: Sighting, addresses: dict[str, int]) -> Launch:
    arguments = [bytearray(data) for data in sighting.launch.arguments]
    for name, slot in sighting.matrices.items():
        slot.put(addresses[name], arguments)
    return replace(sighting.launch, arguments=tuple(map(bytes, arguments)))


def _telling_threads(launch: Launch) -> list[int]:
    """Returns threads off the first row, the first column and the diagonal, where many wrong indices are right."""
    (width, height, _), (across, down, _) = launch.grid, launch.block
    middle = (width - 1) // 2 + width * ((height - 1) // 2)
    near, next_to_it = min(2, across - 1) + across * min(1, down - 1), min(1, across - 1) + across * min(2, down - 1)
    return list(dict.fromkeys((middle * prod(launch.block) + near, next_to_it)))


def _cells(trace: LaunchTrace, names: dict[int, str], sighting: Sighting) -> Iterator[_Cell]:
    """Yields the first and the last cell that the thread stored, as it left them."""
    formats = sighting.spec.formats
    last: dict[int, TracedStore] = {store.offset: store for store in trace.stores if names.get(store.address) == "P"}
    for offset in {min(last), max(last)} if last and not trace.truncated else ():
        terms = []
        for multiplication in (trace.multiplications[term] for term in last[offset].terms):
            factors = {
                name: factor.offset // formats[name].dtype.itemsize
                for factor in (multiplication.left, multiplication.right)
                if (name := names.get(factor.address or 0)) and factor.offset is not None
            }
            if factors.keys() == {"M", "N"}:
                terms.append((factors["M"], factors["N"]))
        yield _Cell(offset // formats["P"].dtype.itemsize, terms)


def _verdict(cells: list[_Cell], sighting: Sighting) -> Terms:
    inner = sighting.shape[1]
    if not cells or not all(cell.terms for cell in cells):
        return "other"
    for by_rows in product((True, False), repeat=3):
        found = [_matching_terms(cell, sighting, by_rows) for cell in cells]
        if all(found):
            return "other" if any(each != found[0] for each in found) else _coverage(found[0], inner)
    is_as_long = inner > 2 and all(inner < 2 * len(cell.terms) <= 4 * inner for cell in cells)
    return "mismatched" if is_as_long and not any(_pairs_lines_anew(each, sighting) for each in cells) else "other"


def _pairs_lines_anew(cell: _Cell, sighting: Sighting) -> bool:
    """Returns whether a line of M meets a line of N out of order, as in a convolution. A slip in an index keeps it."""
    in_m, in_n = np.array(sorted(cell.terms)).T
    steps = (set(np.diff(np.sort(each))) for each in (in_m, in_n))
    are_lines = all(len(each) == 1 and each <= {1, *sighting.shape} for each in steps)
    return are_lines and bool((np.diff(in_n) < 0).any())


def _matching_terms(cell: _Cell, sighting: Sighting, by_rows: tuple[bool, ...]) -> list[int]:
    """Returns the k of each term, if all are M[row][k] * N[k][col] when the matrices are stored in these orders."""
    sides = matrix_sides(sighting.shape)

    def position(name: str, offset: int) -> tuple[int, ...]:
        height, width = sides[name]
        return divmod(offset, width) if by_rows["MNP".index(name)] else divmod(offset, height)[::-1]

    row, col = position("P", cell.offset)
    pairs = [(position("M", m), position("N", n)) for m, n in cell.terms]
    matches = all(m == (row, n[0]) and n[1] == col for m, n in pairs)
    return sorted(m[1] for m, _ in pairs) if matches else []


def _coverage(terms: list[int], inner: int) -> Terms:
    count = len(terms)
    if terms == list(range(inner)):
        return "complete"
    is_slice = count > 1 and any(abs(count * slices - inner) < slices for slices in range(2, _MOST_SLICES + 1))
    return "short" if terms == list(range(terms[0], terms[0] + count)) and not is_slice else "other"
