"""Packs recorded runs for the page's script: JSON, whose arrays of numbers follow it as raw bytes, all deflated."""

import zlib
from base64 import b64encode
from typing import Any

import msgspec
import numpy as np
from numpy.typing import NDArray

from grader.cuda.devices.timeline import MemoryAccess, Step
from grader.records import Place
from grader.stepping.arrays import ShownArray
from grader.stepping.bad_cells import why_unstored
from grader.stepping.cells import Cell
from grader.stepping.moments import FaultMoment, Moment
from grader.stepping.opening import Opening
from grader.stepping.plan import Scene
from grader.stepping.replay import RecordedLaunch

Json = dict[str, Any]
_ALIGNMENT = 8
_INT32 = np.iinfo(np.int32)


class _NumberTable:
    """Keeps each distinct array of numbers once. In the JSON, an array is its position here."""

    def __init__(self) -> None:
        self.positions: dict[tuple[str, bytes], int] = {}

    def add(self, numbers: NDArray[Any]) -> int:
        """Returns the array's position. One whose entries are all the same is kept as one entry."""
        if numbers.dtype.kind not in "iub" and numbers.itemsize < 4:  # JavaScript has no halves
            numbers = numbers.astype(np.float32)
        data = numbers.tobytes()
        data = first if data == (first := data[: numbers.itemsize]) * numbers.size else data
        return self.positions.setdefault((f"{numbers.dtype.kind}{numbers.itemsize}", data), len(self.positions))

    def add_indices(self, indices: NDArray[np.int64]) -> int:
        """Adds whole numbers in as few bytes as hold them."""
        fits = not indices.size or (_INT32.min <= indices.min() and indices.max() <= _INT32.max)
        return self.add(indices.astype(np.int32 if fits else np.float64))


def packed(scenes: list[Scene], files: list[str], opening: Opening, cell: Cell) -> str:
    """Returns the scenes as text. A place is the position of its file in `files`, and its line."""
    table = _NumberTable()
    described = [_scene(scene, files, table) for scene in scenes]
    sizes = [(kind, len(data)) for kind, data in table.positions]
    start = {**opening._asdict(), "cell": cell if opening.fault is None and opening.moment is None else None}
    head = msgspec.json.encode({"scenes": described, "start": start, "numbers": sizes})
    pieces = [len(head).to_bytes(_ALIGNMENT, "little"), head, *(data for _, data in table.positions)]
    return b64encode(zlib.compress(b"".join(piece + bytes(-len(piece) % _ALIGNMENT) for piece in pieces), 1)).decode()


def _scene(scene: Scene, files: list[str], table: _NumberTable) -> Json:
    cells, launches = scene.run.cells, scene.run.calls.launches
    by_number = {launch.number: launch for launch in scene.launches}

    def moment(at: Moment | None) -> Json | None:
        if at is None:
            return None
        arrays = by_number[at.launch].arrays
        element = at.address and [list(arrays).index(at.address), at.offset // arrays[at.address].dtype.itemsize]
        return {"launch": at.launch, "thread": at.thread, "step": at.step, "element": element}

    def fault(each: FaultMoment) -> Json:
        return {"moment": moment(each.moment), "other": moment(each.other), "cell": each.cell}

    return {
        "shape": scene.run.test_input.shape,
        "launchCount": len(launches),
        "launches": [
            {"kernel": scene.kernel_names.get(each.launch.entry, ""), **_LaunchPacker(each, files, table).packed()}
            for each in scene.launches
        ],
        "faults": list(map(fault, scene.faults)),
        "start": moment(scene.start),
        "cells": cells
        and {
            "values": table.add(cells.values),
            "expected": table.add(cells.expected),
            "wrong": table.add(cells.wrong),
            "unstored": table.add(cells.unstored),
            "launches": table.add_indices(cells.launches),
            "threads": table.add_indices(cells.threads),
            "coverage": why_unstored(cells, launches[cells.launches[cells.unstored][0]])
            if cells.unstored.any()
            else "",
        },
    }


class _LaunchPacker:
    """Describes one recorded launch. An array of memory is given by its position, and an offset in elements."""

    def __init__(self, recorded: RecordedLaunch, files: list[str], table: _NumberTable) -> None:
        self._recorded, self._files, self._table = recorded, files, table
        self._addresses = list(recorded.arrays)

    def packed(self) -> Json:
        """Returns the whole launch."""
        recorded, timeline = self._recorded, self._recorded.timeline
        return {
            "number": recorded.number,
            "grid": recorded.launch.grid,
            "block": recorded.launch.block,
            "blocks": recorded.blocks,
            "isOptimised": recorded.is_optimised,
            "isCut": timeline.cut_at is not None,
            "ended": self._table.add_indices(timeline.ended),
            "scopes": timeline.scopes,
            "variables": timeline.variables,
            "loops": list(map(self._place, timeline.loops)),
            "arrays": [self._array(address, array) for address, array in recorded.arrays.items()],
            "steps": list(map(self._step, timeline.steps)),
        }

    def _place(self, place: Place | None) -> tuple[int, int] | None:
        return (self._files.index(place.file), place.line) if place and place.file in self._files else None

    def _array(self, address: int, array: ShownArray) -> Json:
        return {
            "name": array.name,
            "alias": array.alias,
            "space": array.space,
            "address": str(address),  # too long for a number of JavaScript's
            "itemSize": array.dtype.itemsize,
            "count": array.length,
            "pitch": array.pitch,
            "sides": array.sides,
            "isMatrix": array.matrix,
            "byColumns": array.by_columns,
            "values": None if array.values is None else self._table.add(array.values),
            "unset": None if array.unset is None else self._table.add(array.unset),
        }

    def _step(self, step: Step) -> Json:
        add, indices = self._table.add, self._table.add_indices
        return {
            "place": self._place(step.place),
            "threads": indices(step.threads),
            "scopes": list(step.scopes),
            "loops": step.loops,
            "turn": step.turn and (step.turn[0], indices(step.turn[1])),
            "isBarrier": step.is_barrier,
            "assignments": [(a.variable, indices(a.threads), add(a.values), add(a.unset)) for a in step.assignments],
            "accesses": [element for access in step.accesses for element in self._elements(access)],
        }

    def _elements(self, access: MemoryAccess) -> list[Json]:
        """Returns an access as one for each of the array's own elements, of which a wide one covers several."""
        add, indices, array = self._table.add, self._table.add_indices, self._recorded.arrays[access.address]
        size = array.dtype.itemsize
        values = np.ascontiguousarray(access.values).view(array.dtype).reshape(len(access.values), -1)
        return [
            {
                "array": self._addresses.index(access.address),
                "kind": access.kind,
                "threads": indices(access.threads),
                "indices": indices(access.offsets // size + number),
                "values": add(values[:, number]),
                "unset": add(access.unset),
                **self._origins(access, number * size // self._recorded.timeline.origin_unit),
            }
            for number in range(values.shape[1])
        ]

    def _origins(self, access: MemoryAccess, column: int) -> Json:
        """Returns where stored values were loaded from: an array and an index, or -1 for nowhere and -2 for several."""
        if access.origin_addresses is None or access.origin_offsets is None:
            return {}
        column = min(column, access.origin_addresses.shape[1] - 1)
        addresses, offsets = access.origin_addresses[:, column], access.origin_offsets[:, column].copy()
        arrays = np.where(addresses == 0, -1, -2)
        for position, (address, array) in enumerate(self._recorded.arrays.items()):
            arrays[addresses == address] = position
            offsets[addresses == address] //= array.dtype.itemsize
        return {"fromArrays": self._table.add_indices(arrays), "fromIndices": self._table.add_indices(offsets)}
