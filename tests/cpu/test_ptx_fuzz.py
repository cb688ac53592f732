"""Whatever is done to a module's text, reading it succeeds or says that we cannot."""

import random
import re
from pathlib import Path

import pytest

from benchmarks.ptx import compile_trusted
from grader.cuda.devices.cpu.decoding.control_flow import basic_blocks
from grader.cuda.devices.cpu.executing.instructions.decoders import decode
from grader.cuda.devices.cpu.executing.program import DecodedProgram
from grader.cuda.ptx.module import PtxError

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
def test_damaged_ptx_is_read_or_refused(debug, entry):
    source = Path(__file__).with_name("matmuls.cu").read_text()
    others = rf"^KERNEL\((?!{entry}\)).*?^}}"
    ptx = compile_trusted(re.sub(others, "", source, flags=re.S | re.M), debug=debug).partition(".section")[0]
    generator, outcomes = random.Random(entry), set()
    for _ in range(60):
        try:
            function = DecodedProgram(mutated(ptx, generator)).function(entry).function
            decoded = [decode(each, function) for block in basic_blocks(function) for each in block.statements]
            outcomes.add(bool(decoded))
        except PtxError:
            outcomes.add("refused")
    assert outcomes >= {True, "refused"}
