"""Computes the expected product with the reference tiled kernel, and holds that against float64."""

import struct
import threading
from functools import cache
from pathlib import Path

import numpy as np
from cachetools import LRUCache, cached
from msgspec import Struct

from grader.cache import fingerprint, made_once
from grader.cuda.compiler import Project
from grader.cuda.devices import open_device
from grader.cuda.devices.interface import Device, Launch
from grader.cuda.wheels import header_folders
from grader.paths import REFERENCE, cache_folder
from grader.records import DeviceKind, Matrix, Shape
from grader.rubric.inputs import TestInput
from grader.rubric.matrices import CUDA_TYPES, FRACTION_BITS, MatmulSpec
from grader.version import __version__

REFERENCE_TILE = 16  # as in reference/tiled_kernel.cu
_CACHED_BYTES = 64 << 20
Addresses = dict[str, int]  # of "M", "N" and "P" on the device
UNUSED_ADDRESSES: Addresses = {"M": 1 << 40, "N": 2 << 40, "P": 3 << 40}  # for a launch that is only counted
_CHECKED_ROWS = 8
_computing = threading.Lock()  # so that no thread computes what another is about to have


class Expected(Struct, frozen=True):
    """The right product, and how far each cell may be from it."""

    product: Matrix
    bound: Matrix


def expected_product(test_input: TestInput, tolerance: float, device_kind: DeviceKind = "cpu") -> Expected:
    """Returns the reference kernel's product on that kind of device, with `tolerance` times the rounding bound."""
    with _computing:
        reference = _reference_product(test_input, device_kind)
    return Expected(reference.product, tolerance * reference.bound)


def exact_expected(test_input: TestInput, tolerance: float) -> Expected:
    """Returns NumPy's product as the expected one, which saves running the reference kernel."""
    return Expected(exact_product(test_input), tolerance * rounding_bound(test_input))


def large_expected(product: Matrix, test_input: TestInput, tolerance: float) -> Expected:
    """Returns the reference kernel's product of a large input as the expected one.

    All of it would take NumPy seconds. So a few rows are held against float64, and their widest bound serves for all.
    """
    rows = np.linspace(0, len(product) - 1, _CHECKED_ROWS, dtype=int)
    sample = test_input.part(rows)
    bound = rounding_bound(sample)
    if not (np.abs(product[rows] - exact_product(sample)) <= bound).all():
        raise RuntimeError(f"the reference kernel disagrees with float64 at {test_input.shape} on the gpu")
    # The worst case of a long sum would excuse a dropped term. With random signs, the errors add up at random.
    margin = np.sqrt(test_input.shape[1]) if test_input.spec.precision in ("float", "double") else 1
    return Expected(product, np.asarray(tolerance * bound.max() / margin))


def exact_product(test_input: TestInput) -> Matrix:
    """Returns the product as NumPy computes it in doubles."""
    added = 0 if test_input.p is None else test_input.spec.beta * test_input.p
    return np.asarray(test_input.spec.alpha * (test_input.m @ test_input.n) + added)


def rounding_bound(test_input: TestInput) -> Matrix:
    """Returns how far rounding can move each cell, whatever the order of the sum.

    A dot product of k terms is within k * epsilon / 2 * (|M| . |N|) of the truth, and both the student's and the
    reference's may be. In 16 bits that worst case would excuse any output at all, so there we allow for errors that
    add up at random.
    """
    spec, inner = test_input.spec, test_input.shape[1]
    magnitude = abs(spec.alpha) * (np.abs(test_input.m) @ np.abs(test_input.n))
    if test_input.p is not None:
        magnitude += np.abs(spec.beta * test_input.p)
    if spec.is_integer:
        return np.zeros(magnitude.shape)
    epsilon = 2.0 ** -FRACTION_BITS[spec.precision]
    scalings = (spec.alpha != 1) + 2 * (spec.beta != 0)
    if spec.precision in ("float", "double"):
        return np.asarray((inner + scalings) * epsilon * magnitude)
    return np.asarray(epsilon / 2 * ((1 + scalings) * magnitude + np.sqrt(inner) * np.abs(exact_product(test_input))))


@cache
def reference_ptx(spec: MatmulSpec = MatmulSpec()) -> str:  # noqa: B008 (it is frozen)
    """Returns the reference kernel for these types and layouts. It is compiled once, and kept in the cache folder."""

    def make(folder: Path) -> None:
        with reference_project(spec) as project:
            built = project.device()
        if built.ptx is None:
            raise RuntimeError(f"the reference kernel does not compile: {built.diagnostics}")
        (folder / "tiled.ptx").write_text(built.ptx, encoding="utf-8")

    version = fingerprint((__version__, spec, header_folders()), [REFERENCE / "tiled_kernel.cu", Path(__file__)])
    return (made_once(cache_folder() / "reference" / version, make) / "tiled.ptx").read_text(encoding="utf-8")


def reference_project(spec: MatmulSpec, kernel: str = "tiled") -> Project:
    """Returns the sources of our "tiled" or "plain" kernel, for these types and layouts."""
    defines = {"ALPHA": repr(spec.alpha), "BETA": repr(spec.beta), "PADDING": str(spec.p.padding)}
    types = {each.type for each in spec.formats.values()}
    defines["SUM_TYPE"] = "int" if spec.is_integer else "double" if "double" in types else "float"
    defines |= {f"USES_{name.upper()}": "1" for name in sorted(types)}
    for name, matrix_format in spec.formats.items():
        defines[f"{name}_TYPE"] = CUDA_TYPES[matrix_format.type]
        defines[f"{name}_BY_COLUMNS"] = str(int(matrix_format.layout == "column-major"))
    sources = {"reference.cu": (REFERENCE / f"{kernel}_kernel.cu").read_text(encoding="utf-8")}
    return Project(sources, list(sources), defines=defines)


def reference_launch(shape: Shape, addresses: Addresses, kernel: str = "tiled") -> Launch:
    """Returns the launch of one of our kernels on matrices at these addresses."""
    rows, _, cols = shape
    grid = (-(-cols // REFERENCE_TILE), -(-rows // REFERENCE_TILE), 1)
    arguments = [struct.pack("<Q", addresses[name]) for name in "MNP"] + [struct.pack("<i", side) for side in shape]
    return Launch(f"reference_{kernel}", grid, (REFERENCE_TILE, REFERENCE_TILE, 1), 0, tuple(arguments))


def upload(device: Device, test_input: TestInput) -> Addresses:
    """Allocates M, N and P on the device, and copies the inputs there. Without a beta, P is left unset."""
    addresses = {}
    for name, size in test_input.spec.byte_counts(test_input.shape).items():
        address = device.allocate(size)
        if address is None:
            raise MemoryError("the device has no room for the test input")
        addresses[name] = address
    for name, data in test_input.encoded().items():
        device.write(addresses[name], data)
    return addresses


def download(device: Device, addresses: Addresses, test_input: TestInput) -> Matrix:
    """Reads P from the device."""
    rows, _, cols = test_input.shape
    p_format = test_input.spec.p
    return p_format.decode(device.read(addresses["P"], p_format.byte_count(rows, cols)), rows, cols)


@cached(
    LRUCache(_CACHED_BYTES, getsizeof=lambda expected: 2 * expected.product.nbytes),
    key=lambda test_input, device_kind: (test_input.fingerprint, device_kind),
)
def _reference_product(test_input: TestInput, device_kind: DeviceKind) -> Expected:
    with open_device(device_kind, reference_ptx(test_input.spec)) as device:
        addresses = upload(device, test_input)
        fault = device.launch(reference_launch(test_input.shape, addresses)).fault
        product = download(device, addresses, test_input)
    bound = rounding_bound(test_input)
    if fault or not (np.abs(product - exact_product(test_input)) <= bound).all():
        raise RuntimeError(
            f"the reference kernel disagrees with float64 at {test_input.shape} on the {device_kind}: {fault}"
        )
    return Expected(product, bound)
