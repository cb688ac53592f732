"""The expected product: the reference tiled kernel's, on the same device, itself held against float64."""

import struct
from contextlib import AbstractContextManager, nullcontext
from functools import cache, lru_cache

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from grader.cuda.compiler import Project
from grader.cuda.devices.cpu import CpuDevice
from grader.cuda.devices.interface import Device, Launch
from grader.paths import REFERENCE
from grader.records import DeviceKind, Matrix, Shape
from grader.rubric.inputs import TestInput

REFERENCE_TILE = 16  # as in reference/tiled_kernel.cu
EPSILON = float(np.finfo(np.float32).eps)
Addresses = tuple[int, int, int]


class Expected(Struct, frozen=True):
    product: Matrix
    bound: NDArray[np.float32]  # on each cell's error


def open_device(kind: DeviceKind, ptx: str) -> AbstractContextManager[Device]:
    if kind == "cpu":
        return nullcontext(CpuDevice(ptx))
    from grader.cuda.devices.gpu import open_gpu

    return open_gpu(ptx)


def expected_product(problem: TestInput, tolerance: float, kind: DeviceKind) -> Expected:
    product, unit = _reference_product(problem.m.tobytes(), problem.n.tobytes(), problem.shape, kind)
    return Expected(product, np.float32(tolerance) * unit)


@cache
def reference_ptx() -> str:
    """Built as a student's is, since that compiler is already warm."""
    sources = {"reference.cu": (REFERENCE / "tiled_kernel.cu").read_text(encoding="utf-8")}
    with Project(sources, list(sources)) as project:
        built = project.device()
    if built.ptx is None:
        raise RuntimeError(f"the reference kernel does not compile: {built.diagnostics}")
    return built.ptx


def reference_launch(shape: Shape, addresses: Addresses) -> Launch:
    rows, _, cols = shape
    grid = (-(-cols // REFERENCE_TILE), -(-rows // REFERENCE_TILE), 1)
    arguments = [struct.pack("<Q", address) for address in addresses] + [struct.pack("<i", side) for side in shape]
    return Launch("reference_tiled", grid, (REFERENCE_TILE, REFERENCE_TILE, 1), 0, tuple(arguments))


def upload(device: Device, problem: TestInput) -> Addresses:
    """M and N on the device, and room for P, which is left unset."""
    rows, _, cols = problem.shape
    m, n, p = (device.allocate(size) for size in (problem.m.nbytes, problem.n.nbytes, 4 * rows * cols))
    if m is None or n is None or p is None:
        raise MemoryError("the device has no room for the test input")
    device.write(m, problem.m.tobytes())
    device.write(n, problem.n.tobytes())
    return m, n, p


def download(device: Device, address: int, shape: Shape) -> Matrix:
    rows, _, cols = shape
    return np.frombuffer(device.read(address, 4 * rows * cols), np.float32).reshape(rows, cols)


@lru_cache(maxsize=128)
def _reference_product(m_bytes: bytes, n_bytes: bytes, shape: Shape, kind: DeviceKind) -> tuple[Matrix, Matrix]:
    rows, inner, cols = shape
    m = np.frombuffer(m_bytes, np.float32).reshape(rows, inner)
    n = np.frombuffer(n_bytes, np.float32).reshape(inner, cols)
    with open_device(kind, reference_ptx()) as device:
        addresses = upload(device, TestInput("reference", m, n))
        fault = device.launch(reference_launch(shape, addresses)).fault
        product = download(device, addresses[2], shape)
    # A dot product of k terms, summed in any order, is within k * epsilon / 2 * (|M| . |N|) of the truth.
    unit = (np.abs(m) @ np.abs(n)) * np.float32(inner * EPSILON)
    if fault or not (np.abs(product - m.astype(np.float64) @ n.astype(np.float64)) <= unit).all():
        raise RuntimeError(f"the reference kernel disagrees with float64 at {shape} on the {kind}: {fault}")
    return product, unit
