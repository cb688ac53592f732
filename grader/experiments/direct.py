"""Launches the student's kernel ourselves, with no host code: the standard launch, a replay, or a bare kernel."""

import struct
from collections.abc import Sequence

import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from grader.cuda.compiler.artefacts import Kernel, Parameter
from grader.cuda.devices.interface import Device, Hazard, Launch
from grader.experiments.compare import compare
from grader.experiments.dataflow import follow, work_done
from grader.experiments.evidence import Geometry, KernelRun
from grader.experiments.expected import Addresses, Expected, download, upload
from grader.records import Dim3, Shape
from grader.rubric.inputs import TestInput
from grader.rubric.signature import KernelLaunch

Argument = str | bytes  # a matrix or a side by name, or a constant
MATRIX_LAYOUTS = {24: "<IIIxxxxQ", 16: "<IIQ"}  # width, height, perhaps pitch, elements
OTHER_TILE_SIDES = (32, 8, 4)
USUAL_SIDES = {
    2: ("rows", "cols"),
    3: ("rows", "inner", "cols"),
    4: ("rows", "inner", "inner", "cols"),
    6: ("rows", "inner", "inner", "cols", "rows", "cols"),
}


class Binding(Struct, frozen=True):
    """A kernel, and what to pass for each of its parameters."""

    kernel: Kernel
    arguments: tuple[Argument, ...]

    def launch(self, geometry: Geometry, shape: Shape, addresses: Addresses) -> Launch:
        packed = zip(self.kernel.parameters, self.arguments, strict=True)
        arguments = tuple(_packed(parameter, argument, shape, addresses) for parameter, argument in packed)
        return Launch(self.kernel.entry, geometry.grid, geometry.block, geometry.shared_bytes, arguments)


def bind(kernel: Kernel, seen: tuple[Launch, Shape] | None = None) -> Binding | None:
    """M, N and P in that order. The integers are sizes, in the order of `seen`: the student's own launch."""
    matrices = iter("mnp")
    integers = [parameter for parameter in kernel.parameters if parameter.kind == "integer"]
    sides = iter(USUAL_SIDES.get(len(integers), ()))
    arguments: list[Argument] = []
    for index, parameter in enumerate(kernel.parameters):
        if _holds_a_matrix(parameter):
            arguments.append(next(matrices, ""))
        elif seen and len(seen[0].arguments) == len(kernel.parameters):
            names = dict(zip(seen[1], ("rows", "inner", "cols"), strict=True))
            passed = seen[0].arguments[index]
            arguments.append(names.get(int.from_bytes(passed, "little"), passed))
        else:
            arguments.append(next(sides, "inner") if parameter.kind == "integer" else "")
    return None if "" in arguments or next(matrices, None) else Binding(kernel, tuple(arguments))


def bind_as_stated(kernel: Kernel, launch: KernelLaunch) -> Binding | None:
    fits = len(kernel.parameters) == len(launch.parameters) and all(
        _holds_a_matrix(parameter) if role in ("m", "n", "p") else parameter.kind == "integer"
        for parameter, role in zip(kernel.parameters, launch.parameters, strict=True)
    )
    return Binding(kernel, tuple(map(str, launch.parameters))) if fits else None


def covering_grid(width: int, height: int, covers: Sequence[int]) -> Dim3:
    return (-(-width // covers[0]), -(-height // covers[1]), 1)


def other_coverings(shape: Shape, usual: Geometry, any_block: bool) -> list[Geometry]:
    """For a kernel that lays rows along x, numbers its cells in one line, or has a tile that no launch told us of."""
    rows, _, cols = shape
    layouts = [(rows, cols, usual.block)]
    if usual.block[1] == 1:
        layouts.append((rows * cols, 1, usual.block))
    if any_block:
        layouts += [(cols, rows, (side, side, 1)) for side in OTHER_TILE_SIDES]
    others = [
        Geometry(covering_grid(width, height, block), block, usual.shared_bytes) for width, height, block in layouts
    ]
    return [other for other in others if other != usual]


def stated_geometry(launch: KernelLaunch, shape: Shape) -> Geometry:
    rows, _, cols = shape
    width, height = {"cols": (cols, rows), "rows": (rows, cols), "cells": (rows * cols, 1)}[launch.x]
    x, y = map(int, launch.block)
    covers = [int(side) for side in launch.covers or launch.block]
    return Geometry(covering_grid(width, height, covers), (x, y, 1), launch.shared_bytes)


def run_directly(
    device: Device,
    binding: Binding,
    geometry: Geometry,
    problem: TestInput,
    expected: Expected,
    *,
    zero_p: bool = False,
    with_pictures: bool = False,
) -> KernelRun:
    addresses = upload(device, problem)
    if zero_p:
        device.write(addresses[2], bytes(expected.product.nbytes))
    launch = binding.launch(geometry, problem.shape, addresses)
    report = device.launch(launch)
    writer_of = np.full(expected.product.shape, -1, np.int64)
    for area in report.touched:
        if area.address == addresses[2]:
            writer_of[:] = area.writer[: writer_of.size].reshape(writer_of.shape)
    output = download(device, addresses[2], problem.shape)
    return KernelRun(
        shape=problem.shape,
        kernel=binding.kernel.name,
        geometry=geometry,
        product=compare(output, problem, expected, (writer_of >= 0) | (output != 0)),
        work=work_done(follow([(launch, report)], problem), problem, writer_of, with_pictures),
        hazards=named(report.hazards, dict(zip(addresses, "MNP", strict=True))),
        fault=report.fault,
    )


def named(hazards: Sequence[Hazard], names: dict[int, str]) -> tuple[Hazard, ...]:
    """Students know an allocation by the matrix that it holds."""
    return tuple(replace(hazard, variable=names.get(hazard.address or 0, hazard.variable)) for hazard in hazards)


def _holds_a_matrix(parameter: Parameter) -> bool:
    return parameter.kind == "pointer" or (parameter.kind == "struct" and parameter.size in MATRIX_LAYOUTS)


def _packed(parameter: Parameter, argument: Argument, shape: Shape, addresses: Addresses) -> bytes:
    if isinstance(argument, bytes):
        return argument
    rows, inner, cols = shape
    if argument not in ("m", "n", "p"):
        side = {"rows": rows, "inner": inner, "cols": cols}[argument]
        return side.to_bytes(8, "little")[: parameter.size]
    address = addresses["mnp".index(argument)]
    if parameter.kind == "pointer":
        return struct.pack("<Q", address)
    height, width = {"m": (rows, inner), "n": (inner, cols), "p": (rows, cols)}[argument]
    sizes = (width, height, width) if parameter.size == 24 else (width, height)
    return struct.pack(MATRIX_LAYOUTS[parameter.size], *sizes, address)
