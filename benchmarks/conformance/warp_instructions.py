"""Instructions of a whole warp, each alone in a kernel: wmma, mma, ldmatrix, movmatrix and redux.

The output is every register that the instruction writes, so the layout of fragments is compared too.
"""

import struct
from itertools import product
from pathlib import Path
from random import Random

import numpy as np

from benchmarks.conformance.values import values
from grader.cuda.devices import open_device
from grader.cuda.devices.cpu.decoding.fragments import Fragment, fragment, shape_in, tensor_product
from grader.cuda.devices.cpu.operations import DTYPES
from grader.cuda.devices.cpu.operations.formats import FORMATS, encoded, rounded
from grader.cuda.devices.cpu.operations.table import Array
from grader.cuda.devices.interface import Launch
from grader.records import DeviceKind

WARPS, THREAD_BYTES, STRIDE = 8, 256, 48  # the first two as in warp_instruction.ptx
THREADS = 32 * WARPS
HEADER = ".version 8.0\n.target sm_80\n.address_size 64\n"
TEMPLATE = Path(__file__).with_name("warp_instruction.ptx")

WMMA_SHAPES = ["m16n16k16", "m8n32k16", "m32n8k16"]
# The shapes of each family, and the types of D, A, B and C.
WMMA = [
    (WMMA_SHAPES, ["f32.f16.f16.f32", "f16.f16.f16.f16", "f32.f16.f16.f16", "f16.f16.f16.f32", "f32.bf16.bf16.f32"]),
    (WMMA_SHAPES, ["s32.s8.s8.s32", "s32.u8.u8.s32", "s32.s8.s8.s32.satfinite"]),
    (["m16n16k8"], ["f32.tf32.tf32.f32"]),
    (["m8n8k4"], ["f64.f64.f64.f64"]),
]
MMA = [
    (["m16n8k8", "m16n8k16"], ["f32.f16.f16.f32", "f16.f16.f16.f16", "f32.bf16.bf16.f32"]),
    (["m16n8k4", "m16n8k8"], ["f32.tf32.tf32.f32"]),
    (["m8n8k16", "m16n8k16", "m16n8k32"], ["s32.s8.s8.s32", "s32.u8.s8.s32", "satfinite.s32.s8.u8.s32"]),
    (["m8n8k4"], ["f64.f64.f64.f64"]),
]


def opcodes() -> list[str]:
    """Returns every opcode that is compared."""
    found, layouts = [], ["row", "col"]
    for shapes, families in WMMA:
        for shape, types, layout in product(shapes, families, layouts):
            d, a, b, c = types.split(".")[:4]
            tail = f"sync.aligned.{layout}.{shape}"
            found += [f"wmma.load.a.{tail}.{a}", f"wmma.load.b.{tail}.{b}", f"wmma.load.c.{tail}.{c}"]
            found += [f"wmma.store.d.{tail}.{d}"]
            spelled = f"{d}.{c}" if a == "f16" else types
            found += [f"wmma.mma.sync.aligned.{layout}.{other}.{shape}.{spelled}" for other in layouts]
    for shapes, families in MMA:
        found += [f"mma.sync.aligned.{shape}.row.col.{types}" for shape, types in product(shapes, families)]
    found += [f"ldmatrix.sync.aligned.m8n8.x{n}{way}.shared.b16" for n, way in product((1, 2, 4), ("", ".trans"))]
    found += [f"redux.sync.{name}.{type_name}" for name, type_name in product(("add", "min", "max"), ("s32", "u32"))]
    found += [f"redux.sync.{name}.b32" for name in ("and", "or", "xor")]
    return [*dict.fromkeys(found), "movmatrix.sync.aligned.m8n8.trans.b16"]


def run(opcode: str, kind: DeviceKind, seed: int = 0) -> bytes:
    """Returns what the instruction gives on that device."""
    line, results, sources = instruction(opcode)
    bits = 64 if opcode.endswith("f64") else 32
    table = np.random.RandomState(seed).randint(0, 256, (THREADS, THREAD_BYTES), np.uint8)
    for first, held in sources:
        operand = numbers(held, Random(f"{seed} {first}")).view(np.uint8).reshape(THREADS, -1)
        table[:, first * bits // 8 :][:, : operand.shape[1]] = operand
    loads = [f"ld.global.b{bits} %v{bits}_{n}, [%wide+{n * bits // 8}];" for n in range(32)]
    stores = [f"st.global.b{bits} [%at+{n * bits // 8}], %v{bits}_{n};" for n in range(results)]
    body = "\n".join([*loads, line.replace("%v", f"%v{bits}_"), *stores])
    with open_device(kind, HEADER + TEMPLATE.read_text().replace("BODY", body)) as device:
        addresses = [device.allocate(table.nbytes) or 0 for _ in range(2)]
        device.write(addresses[0], table.tobytes())
        arguments = tuple(struct.pack("<Q", address) for address in addresses)
        report = device.launch(Launch("k", (1, 1, 1), (THREADS, 1, 1), 0, arguments))
        if report.fault or report.hazards:
            raise RuntimeError(f"{opcode}: {report.fault or report.hazards}")
        output = device.read(addresses[1], table.nbytes)
    by_thread = np.frombuffer(output, np.uint8).reshape(table.shape)
    return by_thread[:, : results * bits // 8].tobytes() if results else output


def instruction(opcode: str) -> tuple[str, int, list[tuple[int, Fragment]]]:
    """Returns its line of PTX, how many registers it writes, and the first register of each matrix that it reads."""
    parts = opcode.split(".")

    def vector(first: int, count: int) -> str:
        return "{" + ", ".join(f"%v{first + n}" for n in range(count)) + "}"

    def registers(held: Fragment, is_factor: bool) -> int:
        return 8 if parts[0] == "wmma" and is_factor and held.type == "f16" else held.registers

    if found := tensor_product(opcode):
        sources = [(8, found.a), (16, found.b), (24, found.c)]
        operands = [vector(first, registers(held, first < 24)) for first, held in sources]
        return f"{opcode} {vector(0, found.d.registers)}, {', '.join(operands)};", found.d.registers, sources
    if parts[0] == "wmma":
        held = fragment("a" if parts[2] == "a" else "b" if parts[2] == "b" else "c", shape_in(opcode), parts[-1])
        count = registers(held, parts[2] in "ab")
        if parts[1] == "store":
            return f"{opcode} [%out], {vector(0, count)}, {STRIDE};", 0, []
        return f"{opcode} {vector(0, count)}, [%in], {STRIDE};", count, []
    if parts[0] == "ldmatrix":
        return f"{opcode} {vector(0, int(parts[4][1]))}, [%row];", int(parts[4][1]), []
    return f"{opcode} %v0, %v1{', %mask' * (parts[0] == 'redux')};", 1, []


def numbers(held: Fragment, random: Random) -> Array:
    """Returns fragments for all warps. Their magnitudes vary more from warp to warp, and the last has edge values."""
    name, count = held.type.replace("tf32", "f32"), held.height * held.width
    generator = np.random.RandomState(random.getrandbits(32))
    if name not in FORMATS:
        bits = generator.randint(0, 2**32, WARPS * count, np.int64).astype(DTYPES[name])
        bits[-count:] = np.iinfo(bits.dtype).max - bits[-count:] % 100  # for .satfinite
        return bits
    spread = np.repeat([0, 0, 1, 2, 4, 6, 2, 0], count)
    scale = np.repeat([0, 0, 0, 0, 0, -4, -FORMATS[name].top_exponent // 2 - 6, 0], count)
    exponents = np.rint(scale + spread * generator.uniform(-1, 1, len(spread)))
    wide = generator.normal(size=len(spread)) * 2.0**exponents * (generator.random(len(spread)) > 0.05)
    result = encoded(rounded(wide, name, "rn"), name)
    some = generator.random(count) < 0.1
    result[-count:][some] = values(name, count, random)[some]
    return result
