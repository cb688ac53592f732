"""Runs the whole kernels of pipelines.cu, which use asynchronous copies and tensor cores."""

import struct
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from benchmarks.ptx import compile_trusted
from grader.cuda.devices import DEFAULT_STEPS, open_device
from grader.cuda.devices.cpu.operations import DTYPES
from grader.cuda.devices.cpu.operations.formats import FORMATS, encoded, rounded
from grader.cuda.devices.cpu.operations.table import Array
from grader.cuda.devices.interface import Launch, LaunchReport
from grader.records import DeviceKind, Dim3

SOURCE = Path(__file__).with_name("pipelines.cu").read_text()
WIDTH = 48
TILE, ONE_WARP = (16, 16, 1), (32, 1, 1)
# The block of each kernel, and the types of its inputs and its output.
KERNELS: dict[str, tuple[Dim3, str, str]] = {
    **dict.fromkeys(("primitives", "zero_fill", "groups", "barrier", "block_pipeline"), (TILE, "f32", "f32")),
    "wmma_half": (ONE_WARP, "f16", "f32"),
    "wmma_half_sum": (ONE_WARP, "f16", "f16"),
    "wmma_bfloat16": (ONE_WARP, "bf16", "f32"),
    "wmma_tf32": (ONE_WARP, "f32", "f32"),
    "wmma_int8": (ONE_WARP, "s8", "s32"),
    "mma_half": (ONE_WARP, "f16", "f32"),
}


class PipelineRun(NamedTuple):
    """One launch, with its matrices as numbers."""

    report: LaunchReport
    inputs: Array
    product: Array


def compiled(debug: bool = False) -> str:
    """Returns the PTX of all the kernels."""
    return compile_trusted(SOURCE, debug, 80)


def run(
    entry: str, kind: DeviceKind, ptx: str, seed: int = 0, steps: int = DEFAULT_STEPS, **options: Any
) -> PipelineRun:
    """Multiplies two random matrices. `options` are those of `Launch`."""
    block, input_type, output_type = KERNELS[entry]
    inputs = np.random.RandomState(seed).uniform(-1, 1, (2, WIDTH, WIDTH))
    inputs = rounded(inputs, input_type, "rn") if input_type in FORMATS else np.rint(127 * inputs)
    m, n = encoded(inputs, input_type) if input_type in FORMATS else inputs.astype(DTYPES[input_type])
    output_bytes = WIDTH**2 * DTYPES[output_type].itemsize
    with open_device(kind, ptx, steps) as device:
        addresses = [device.allocate(size) or 0 for size in (m.nbytes, n.nbytes, output_bytes)]
        device.write(addresses[0], m.tobytes())
        device.write(addresses[1], n.tobytes())
        arguments = (*(struct.pack("<Q", address) for address in addresses), struct.pack("<i", WIDTH))
        report = device.launch(Launch(entry, (WIDTH // 16, WIDTH // 16, 1), block, 0, arguments, **options))
        product = np.frombuffer(device.read(addresses[2], output_bytes), DTYPES[output_type])
    return PipelineRun(report, inputs, product.reshape(WIDTH, WIDTH))
