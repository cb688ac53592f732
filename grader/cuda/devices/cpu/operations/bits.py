"""Logic, shifts and bit fields. NumPy shifts by the width or more as PTX does: every bit leaves."""

import numpy as np

from grader.cuda.devices.cpu.operations.integers import INTEGER
from grader.cuda.devices.cpu.operations.table import Array, Opcode, OpcodeRow, unsigned, width

BITS = "b16|b32|b64"
REVERSED_BYTES = np.array([int(f"{byte:08b}"[::-1], 2) for byte in range(256)], np.uint8)
# For each of prmt's modes and each value of its two selector bits, the general selector that does the same.
PERMUTATIONS = {
    "f4e": (0x3210, 0x4321, 0x5432, 0x6543),
    "b4e": (0x5670, 0x6701, 0x7012, 0x0123),
    "rc8": (0x0000, 0x1111, 0x2222, 0x3333),
    "ecl": (0x3210, 0x3211, 0x3222, 0x3333),
    "ecr": (0x0000, 0x1110, 0x2210, 0x3210),
    "rc16": (0x1010, 0x3232, 0x1010, 0x3232),
}


def shift_count(values: Array, count: Array) -> Array:
    """Returns the count in the values' type, and no more than their width."""
    return np.minimum(count, width(values)).astype(values.dtype)


def low_bits(like: Array, count: Array) -> Array:
    """Returns a mask of the lowest `count` bits."""
    return ~(~np.zeros_like(like) << shift_count(like, count))


def limited(opcode: Opcode, count: Array) -> Array:
    """Returns the count modulo 32 for .wrap, and at most 32 for .clamp."""
    return count & 31 if "wrap" in opcode else np.minimum(count, 32)


def joined(low: Array, high: Array) -> Array:
    """Returns two words as one 64-bit number."""
    pair: Array = high.astype(np.uint64) << 32 | low
    return pair


def funnel_shift(opcode: Opcode, low: Array, high: Array, count: Array) -> Array:
    """Computes shf, which shifts a pair of words and keeps one."""
    count = limited(opcode, count)
    shifted: Array = joined(low, high) >> (32 - count if "l" in opcode else count)
    return shifted.astype(np.uint32)


def permute(opcode: Opcode, low: Array, high: Array, selector: Array) -> Array:
    """Computes prmt, which picks four of eight bytes."""
    if mode := opcode.choice(PERMUTATIONS):
        selector = np.array(PERMUTATIONS[mode], np.uint32)[selector & 3]
    pair, result = joined(low, high), np.zeros_like(low)
    for byte in range(4):
        nibble = selector >> 4 * byte
        chosen = (pair >> 8 * (nibble & 7)).astype(np.int8)
        result = result | unsigned(np.where(nibble & 8, chosen >> 7, chosen)).astype(np.uint32) << 8 * byte
    return result


def field_bound(like: Array, count: Array) -> Array:
    """Returns a bit field's start or length. The manual takes only the low byte; hardware does so only for 32 bits."""
    return count & 0xFF if width(like) == 32 else count


def extract_field(_: Opcode, a: Array, start: Array, length: Array) -> Array:
    """Computes bfe."""
    start, length = field_bound(a, start), field_bound(a, length)
    spare = (width(a) - np.minimum(length, width(a))).astype(a.dtype)
    field: Array = a >> shift_count(a, start) << spare >> spare
    return field


def insert_field(_: Opcode, field: Array, base: Array, start: Array, length: Array) -> Array:
    """Computes bfi."""
    start = shift_count(base, field_bound(base, start))
    mask = low_bits(base, field_bound(base, length)) << start
    merged: Array = base & ~mask | field << start & mask
    return merged


def bit_length(values: Array) -> Array:
    """Returns how many bits each number needs."""
    for step in (1, 2, 4, 8, 16, 32):
        values = values | values >> step
    length: Array = np.bitwise_count(values).astype(np.uint32)
    return length


def find_top_bit(opcode: Opcode, a: Array) -> Array:
    """Computes bfind: the position of the highest bit that differs from the sign."""
    length = bit_length(unsigned(np.where(a < 0, ~a, a)))
    return np.where(length == 0, 0xFFFFFFFF, width(a) - length if "shiftamt" in opcode else length - 1)


def reverse(_: Opcode, a: Array) -> Array:
    """Computes brev."""
    return REVERSED_BYTES[a.byteswap().view(np.uint8)].view(a.dtype)


def look_up(_: Opcode, a: Array, b: Array, c: Array, table: Array) -> Array:
    """Computes lop3: any function of three bits, given as its truth table."""
    result = np.zeros_like(a)
    for row in range(8):
        result |= (a if row & 4 else ~a) & (b if row & 2 else ~b) & (c if row & 1 else ~c) & -(table >> row & 1)
    return result


def extend(opcode: Opcode, a: Array, count: Array) -> Array:
    """Computes szext, which widens the lowest `count` bits."""
    return extract_field(opcode, a, np.zeros_like(count), limited(opcode, count))


def bit_mask(opcode: Opcode, start: Array, length: Array) -> Array:
    """Computes bmsk."""
    return low_bits(start, limited(opcode, length)) << limited(opcode, start)


ROWS = (
    OpcodeRow(f"and.pred|{BITS}", "T = T T", np.bitwise_and),
    OpcodeRow(f"or.pred|{BITS}", "T = T T", np.bitwise_or),
    OpcodeRow(f"xor.pred|{BITS}", "T = T T", np.bitwise_xor),
    OpcodeRow(f"not.pred|{BITS}", "T = T", np.invert),
    OpcodeRow(f"cnot.{BITS}", "T = T", lambda _, a: (a == 0).astype(a.dtype)),
    OpcodeRow("lop3.b32", "T = T T T T", look_up),
    OpcodeRow(f"shl.{BITS}", "T = T u32", lambda _, a, count: a << shift_count(a, count)),
    OpcodeRow(f"shr.{BITS}|{INTEGER}", "T = T u32", lambda _, a, count: a >> shift_count(a, count)),
    OpcodeRow("shf.l|r.clamp|wrap.b32", "T = T T u32", funnel_shift),
    OpcodeRow(f"prmt.b32.{'|'.join(PERMUTATIONS)}?", "T = T T T", permute),
    OpcodeRow("bfe.s32|s64|u32|u64", "T = T u32 u32", extract_field),
    OpcodeRow("bfi.b32|b64", "T = T T u32 u32", insert_field),
    OpcodeRow("bfind.shiftamt?.s32|s64|u32|u64", "u32 = T", find_top_bit),
    OpcodeRow("brev.b32|b64", "T = T", reverse),
    OpcodeRow("popc.b32|b64", "u32 = T", lambda _, a: np.bitwise_count(a).astype(np.uint32)),
    OpcodeRow("clz.b32|b64", "u32 = T", lambda _, a: width(a) - bit_length(a)),
    OpcodeRow("szext.clamp|wrap.s32|u32", "T = T u32", extend),
    OpcodeRow("bmsk.clamp|wrap.b32", "T = T T", bit_mask),
)
