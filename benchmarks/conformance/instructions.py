"""Returns PTX with a kernel for each opcode."""

import itertools
import re
import struct
import subprocess
import tempfile
from functools import cache
from pathlib import Path
from random import Random

import numpy as np

from benchmarks.conformance.values import edges, values
from grader.cuda.devices.cpu.operations import DTYPES, ROWS, Operation, operation
from grader.cuda.devices.cpu.operations.table import Array, unsigned
from grader.cuda.devices.gpu import open_gpu
from grader.cuda.devices.interface import Launch

LANES, BLOCK = 2048, 256
EDGES = 23  # the most that a type has
TARGET = "sm_90"  # so that bf16 is covered too
HEADER = f".version 8.0\n.target {TARGET}\n.address_size 64\n"
ENTRY = Path(__file__).with_name("instruction.ptx")


def opcodes() -> list[str]:
    """Returns the opcodes that have one right answer. `set` has thousands of spellings, so only some are taken."""
    spelled = {".".join(filter(None, parts)) for row in ROWS for parts in itertools.product(*row.parts())}
    exact = [opcode for opcode in sorted(spelled) if not re.search(r"\.(approx|full)\.", opcode)]
    some = [opcode for opcode in exact if not opcode.startswith("set.") or Random(opcode).random() < 0.05]
    return accepted(some)


def accepted(candidates: list[str]) -> list[str]:
    """Returns those that ptxas assembles."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "all.ptx"
        path.write_text(module(candidates))
        command = ["ptxas", f"-arch={TARGET}", str(path), "-o", str(path.with_suffix(".cubin"))]
        complaints = subprocess.run(command, capture_output=True, text=True).stderr
    lines = ENTRY.read_text().count("\n")
    refused = {(int(line) - 1 - HEADER.count("\n")) // lines for line in re.findall(r"line (\d+); error", complaints)}
    return [opcode for index, opcode in enumerate(candidates) if index not in refused]


def known(opcode: str) -> Operation:
    """Returns the operation of an opcode that is in our tables."""
    found = operation(opcode)
    assert found, opcode
    return found


def result_types(opcode: str) -> tuple[str, ...]:
    """Returns the types of the results that the instruction really has."""
    return known(opcode).results[: 1 if opcode.endswith("f16") else 2]  # setp on one half has no second result


def module(batch: list[str]) -> str:
    return HEADER + "".join(entry(index, opcode) for index, opcode in enumerate(batch))


def entry(index: int, opcode: str) -> str:
    """Returns one opcode's kernel. Operand k of a thread is the 8 bytes at [%at + 8 k], and the results come first."""
    results = result_types(opcode)
    before, after, names = [], [], []
    for k, name in enumerate(results + known(opcode).sources):
        width, place = max(16, 8 * DTYPES[name].itemsize), f"[%at+{8 * k}]"
        before.append(f".reg .b{width} %v{k}; .reg .pred %p{k}; ld.global.b{width} %v{k}, {place};")
        names.append(f"%p{k}" if name == "pred" else f"%v{k}")
        if name == "pred":
            before.append(f"setp.ne.b16 %p{k}, %v{k}, 0;")
            after.append(f"selp.b16 %v{k}, 1, 0, %p{k};")
        after.append(f"st.global.b{width} {place}, %v{k};")
    if opcode == "lop3.b32":
        names[-1] = str(sources(opcode)[-1][0])
    line = f"{opcode} {'|'.join(names[: len(results)])}, {', '.join(names[len(results) :])};"
    return ENTRY.read_text().replace("NAME", f"k{index}").replace("BODY", " ".join([*before, line, *after]))


@cache
def operand(name: str, position: int) -> Array:
    """Returns inputs of one type. The first lanes hold every pair of edge values, with a zero and an edge third."""
    lane = np.arange(2 * EDGES**2)
    index = [lane % EDGES, lane // EDGES % EDGES, np.where(lane < EDGES**2, 0, lane // 2), lane // 3][position]
    return np.concatenate([edges(name).take(index, mode="wrap"), values(name, LANES - len(lane), Random(position))])


def sources(opcode: str) -> list[Array]:
    """Returns the inputs of an opcode."""
    arrays = [operand(name, position) for position, name in enumerate(known(opcode).sources)]
    if opcode == "lop3.b32":
        arrays[-1] = np.full(LANES, 0x6A, np.uint32)  # its table is a literal
    return arrays


def on_gpu(batch: list[str]) -> dict[str, bytes]:
    """Returns each opcode's results on the GPU."""
    outputs = {}
    with open_gpu(module(batch)) as device:
        address = device.allocate(64 * LANES)
        assert address
        for index, opcode in enumerate(batch):
            results, table = result_types(opcode), np.zeros((LANES, 8), np.uint64)
            for k, source in enumerate(sources(opcode), len(results)):
                table[:, k] = unsigned(source)
            device.write(address, table.tobytes())
            launch = Launch(f"k{index}", (LANES // BLOCK, 1, 1), (BLOCK, 1, 1), 0, (struct.pack("<Q", address),))
            if fault := device.launch(launch).fault:
                raise RuntimeError(f"{opcode}: {fault}")
            table = np.frombuffer(device.read(address, table.nbytes), np.uint64).reshape(table.shape)
            columns = (table[:, k].astype(f"u{DTYPES[name].itemsize}") for k, name in enumerate(results))
            outputs[opcode] = b"".join(column.tobytes() for column in columns)
    return outputs


def on_cpu(opcode: str) -> bytes:
    """Returns the opcode's results from its table row."""
    with np.errstate(all="ignore"):
        results = known(opcode).apply(*sources(opcode))
    results = results if isinstance(results, tuple) else (results,)
    return b"".join(result.tobytes() for result in results[: len(result_types(opcode))])


def difference(opcode: str, gpu: bytes) -> str:
    """Returns the first lane in which the results differ, in words, or ""."""
    size = DTYPES[known(opcode).results[0]].itemsize
    ours, theirs = (np.frombuffer(output, f"u{size}") for output in (on_cpu(opcode), gpu))
    if not len(wrong := np.flatnonzero(ours != theirs)):
        return ""
    given = ", ".join(f"{unsigned(source)[wrong[0] % LANES]:#x}" for source in sources(opcode))
    return f"{len(wrong)} lanes differ: ({given}) gives {ours[wrong[0]]:#x}, and {theirs[wrong[0]]:#x} on the GPU"
