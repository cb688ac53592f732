"""Whatever is done to a module's text, a launch gives a report."""

import random
import re
import struct
from pathlib import Path

import pytest

from benchmarks.ptx import compile_trusted
from grader.cuda.devices.cpu import CpuDevice
from grader.cuda.devices.interface import Launch

JUNK = (
    "",
    "{",
    "}",
    ";",
    ",",
    "[",
    "]",
    "(",
    "@",
    "!",
    '"',
    "/*",
    "%r1",
    "%p1",
    "%rd1",
    "-1",
    "9" * 30,
    "0f",
    "\0",
    "é",
)


def mutated(ptx, generator):
    tokens = re.findall(r"\s+|[\w%$]+|.", ptx)
    for _ in range(generator.randint(1, 3)):
        tokens[generator.randrange(len(tokens))] = generator.choice(generator.choice((JUNK, tokens)))
    text = "".join(tokens)
    return text[: generator.randrange(len(text))] if generator.random() < 0.05 else text


@pytest.mark.parametrize("entry", ["tiled", "vectorised"])
def test_damaged_ptx_never_raises(debug, entry):
    source = Path(__file__).with_name("matmuls.cu").read_text()
    others = rf"^KERNEL\((?!{entry}\)).*?^}}"
    ptx = compile_trusted(re.sub(others, "", source, flags=re.S | re.M), debug=debug).partition(".section")[0]
    generator, outcomes = random.Random(entry), set()
    for _ in range(60):
        device = CpuDevice(mutated(ptx, generator), steps=10_000)
        pointers = [struct.pack("<Q", device.allocate(1024)) for _ in range(3)]
        fault = device.launch(Launch(entry, (1, 1, 1), (4, 4, 1), 0, (*pointers, struct.pack("<i", 16)))).fault
        outcomes.add(fault and fault.kind)
    assert outcomes >= {None, "unsupported"}
