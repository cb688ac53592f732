"""Finds arithmetic that only works on sizes. ceil(width / 16.0) is done in floats, but is no part of the product."""

import re
from collections import Counter

from grader.cuda.devices.cpu.decoding.control_flow import registers_of
from grader.cuda.ptx.functions import PtxFunction

_INTEGER_TO_FLOAT = re.compile(r"cvt\..*f(32|64)\.[su]\d+")
_PLAIN = {"mov", "cvt", "add", "sub", "mul", "mad", "fma", "div", "rcp", "shl", "shr", "neg", "min", "max"}


def size_registers(kernel: PtxFunction) -> frozenset[str]:
    """Those that are set once, from nothing but the kernel's parameters, its launch and constants."""
    if not any(_INTEGER_TO_FLOAT.match(statement.opcode) for statement in kernel.statements):
        return frozenset()
    uses = [(statement.opcode, *registers_of(statement)) for statement in kernel.statements]
    times_set = Counter(name for _, _, writes in uses for name in writes)
    parameters = {parameter.name for parameter in kernel.parameters}
    found: set[str] = set()
    for opcode, reads, writes in uses:
        is_parameter = opcode.startswith("ld.param") and parameters.issuperset(reads)
        is_derived = opcode.partition(".")[0] in _PLAIN and all(name in found or not times_set[name] for name in reads)
        if is_parameter or is_derived:
            found.update(name for name in writes if times_set[name] == 1)
    return frozenset(found)
