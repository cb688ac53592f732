"""Whole kernels: writes one from a seed, runs it on a device, and compares two devices' outputs."""

import re
import struct
from functools import cache
from pathlib import Path
from random import Random
from typing import Any

import msgspec
import numpy as np

from benchmarks.conformance.values import values
from grader.cuda.devices.cpu.operations.table import Array
from grader.cuda.devices.interface import Device, Launch, LaunchReport
from grader.records import Dim3

HERE = Path(__file__).parent
POOL, SLOTS, ROUGH, TOTALS_BYTES = 256, 16, 4, 80  # as in skeleton.cu
BLOCKS = [(32, 1, 1), (64, 1, 1), (16, 4, 1), (8, 4, 2), (12, 8, 1)]
GRIDS = [(1, 1, 1), (2, 1, 1), (1, 2, 1)]
EXPRESSION_DEPTH, STATEMENT_DEPTH = 3, 3


class Approximation(msgspec.Struct, frozen=True):
    """A call whose last bits may differ, and by how much."""

    call: str
    ulps: int = 0
    absolute: float = 0.0
    double: bool = False


class Grammar(msgspec.Struct, frozen=True):
    """The contents of grammar.yaml."""

    leaves: dict[str, list[Any]]
    expressions: dict[str, list[str]]
    statements: dict[str, list[str]]
    approximations: list[Approximation]


class GeneratedKernel(msgspec.Struct, frozen=True):
    """A generated kernel, with its launch and its inputs."""

    source: str
    grid: Dim3
    block: Dim3
    inputs: bytes
    approximations: list[Approximation]
    debug: bool  # compiled with -G, which keeps variables in local memory and inlines little

    @property
    def threads(self) -> int:
        """How many threads the launch has."""
        return int(np.prod(self.grid + self.block))


@cache
def grammar() -> Grammar:
    """Reads grammar.yaml."""
    return msgspec.yaml.decode((HERE / "grammar.yaml").read_bytes(), type=Grammar)


def generate(seed: int) -> GeneratedKernel:
    """Returns the kernel for a seed."""
    random = Random(seed)
    chosen = [random.choice(grammar().approximations) for _ in range(ROUGH)]
    stores = "\n    ".join(f"rough[id * ROUGH + {index}] = {each.call};" for index, each in enumerate(chosen))
    frame = (HERE / "skeleton.cu").read_text().replace("<<approximations>>", stores)
    inputs = b"".join(values(name, POOL, random).tobytes() for name in ("u64", "f64", "f32"))
    source = expand(frame, random, EXPRESSION_DEPTH, STATEMENT_DEPTH)
    return GeneratedKernel(source, random.choice(GRIDS), random.choice(BLOCKS), inputs, chosen, debug=seed % 10 == 0)


def expand(text: str, random: Random, expression_depth: int, statement_depth: int) -> str:
    """Returns the text with each <<name>> replaced by a random form from the grammar."""

    def fill(match: re.Match[str]) -> str:
        name, rules = match[1], grammar()
        if name in rules.leaves:
            return expand(str(random.choice(rules.leaves[name])), random, 0, 0)
        if name in rules.expressions:
            forms = rules.expressions[name]
            goes_on = random.random() * EXPRESSION_DEPTH < expression_depth
            return expand(random.choice(forms) if goes_on else forms[0], random, expression_depth - 1, 0)
        forms = rules.statements[name]
        form = random.choice(forms) if statement_depth > 0 or name == "assignment" else forms[0]
        return expand(form, random, EXPRESSION_DEPTH, statement_depth - 1) + "\n"

    return re.sub(r"<<([a-z][\w-]*)>>", fill, text)


def run(kernel: GeneratedKernel, device: Device) -> tuple[LaunchReport, bytes]:
    """Runs a kernel. The output is each thread's approximations, then each thread's exact words, then the totals."""
    rough_bytes, exact_bytes = 8 * ROUGH * kernel.threads, 4 * SLOTS * kernel.threads
    size = rough_bytes + exact_bytes + TOTALS_BYTES
    inputs, output = device.allocate(len(kernel.inputs)), device.allocate(size)
    assert inputs and output
    device.write(inputs, kernel.inputs)
    device.write(output, bytes(size))
    pointers = (inputs, output + rough_bytes, output, output + rough_bytes + exact_bytes)
    arguments = tuple(struct.pack("<Q", pointer) for pointer in pointers)
    report = device.launch(Launch("generated", kernel.grid, kernel.block, 8 * int(np.prod(kernel.block)), arguments))
    return report, device.read(output, size)


def difference(kernel: GeneratedKernel, cpu: bytes, gpu: bytes) -> str:
    """Returns the first way in which the outputs disagree, or ""."""
    rough_count = ROUGH * kernel.threads
    ours, theirs = (np.frombuffer(output, np.uint32, offset=8 * rough_count) for output in (cpu, gpu))
    if len(wrong := np.flatnonzero(ours != theirs)):
        thread, slot = divmod(int(wrong[0]), SLOTS)
        where = f"thread {thread}, slot {slot}" if thread < kernel.threads else "the totals"
        return f"{len(wrong)} exact words differ, first in {where}"
    columns = (np.frombuffer(output, np.float64, rough_count).reshape(-1, ROUGH).T for output in (cpu, gpu))
    for approximation, a, b in zip(kernel.approximations, *columns, strict=True):
        if len(wrong := np.flatnonzero(~is_close(approximation, a, b))):
            return f"{approximation.call} is {float(a[wrong[0]])!r}, and {float(b[wrong[0]])!r} on the GPU"
    return ""


def is_close(approximation: Approximation, a: Array, b: Array) -> Array:
    """Returns which results are within the documented error of each other."""
    with np.errstate(all="ignore"):
        larger = np.maximum(abs(a), abs(b)).astype(np.float64 if approximation.double else np.float32)
        last_place = larger - np.nextafter(larger, 0)
        near = np.isfinite(larger) & (abs(a - b) <= np.maximum(approximation.ulps * last_place, approximation.absolute))
    close: Array = near | (a == b) | np.isnan(a) & np.isnan(b)
    return close
