"""The PTX instructions that only compute registers from registers. A new one is a row in one of these tables."""

from functools import cache

from grader.cuda.devices.cpu.operations import approximate, bits, comparisons, conversions, floats, integers
from grader.cuda.devices.cpu.operations.table import DTYPES, Opcode, Operation

__all__ = ["DTYPES", "ROWS", "Operation", "operation"]

ROWS = (*integers.ROWS, *bits.ROWS, *floats.ROWS, *approximate.ROWS, *comparisons.ROWS, *conversions.ROWS)


@cache
def operation(opcode: str) -> Operation | None:
    """Returns what a whole opcode such as "fma.rn.f32" does, or None if any part of it is unknown."""
    parsed = Opcode.parse(opcode)
    return next((row.bind(parsed) for row in ROWS if row.matches(parsed)), None)
