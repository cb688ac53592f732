"""Integer arithmetic. NumPy wraps round on overflow, as the hardware does."""

from collections.abc import Callable

import numpy as np

from grader.cuda.devices.cpu.operations.table import Array, Opcode, OpcodeRow, unsigned, width

SIGNED = "s16|s32|s64"
INTEGER = f"{SIGNED}|u16|u32|u64"


def saturated(exact: Array) -> Array:
    """Returns the nearest numbers that fit in an int."""
    return np.clip(exact, -(2**31), 2**31 - 1).astype(np.int32)


def multiply_wide(_: Opcode, a: Array, b: Array) -> Array:
    """Returns the whole product, at twice the width."""
    product: Array = np.multiply(a, b, dtype=f"{a.dtype.kind}{2 * a.itemsize}")
    return product


def multiply_high(opcode: Opcode, a: Array, b: Array) -> Array:
    """Returns the upper half of the whole product."""
    if width(a) < 64:
        return (multiply_wide(opcode, a, b) >> width(a)).astype(a.dtype)
    (a_high, a_low), (b_high, b_low) = np.divmod(unsigned(a), 2**32), np.divmod(unsigned(b), 2**32)
    middle = a_high * b_low + (a_low * b_low >> 32)
    other_middle = a_low * b_high + (middle & 0xFFFFFFFF)
    high: Array = (a_high * b_high + (middle >> 32) + (other_middle >> 32)).view(a.dtype)
    # Read as unsigned, a negative factor is 2**64 too large.
    high -= np.where(a < 0, b, 0) + np.where(b < 0, a, 0)
    return high


def multiply_24(opcode: Opcode, a: Array, b: Array) -> Array:
    """Computes mul24, which multiplies the lowest 24 bits."""
    product = multiply_wide(opcode, a << 8 >> 8, b << 8 >> 8)
    return (product >> 16 if "hi" in opcode else product).astype(a.dtype)


def then_add(multiply: Callable[[Opcode, Array, Array], Array]) -> Callable[..., Array]:
    """Returns the multiply-add that goes with this multiplication."""

    def multiply_add(opcode: Opcode, a: Array, b: Array, c: Array) -> Array:
        product = multiply(opcode, a, b)
        return saturated(product.astype(np.int64) + c) if "sat" in opcode else product + c

    return multiply_add


def divide(_: Opcode, a: Array, b: Array) -> Array:
    """Divides, rounding towards zero. The manual leaves division by zero open; the hardware sets every bit."""
    return np.where(b == 0, ~b, (a - np.fmod(a, b)) // b)


def remainder(_: Opcode, a: Array, b: Array) -> Array:
    """Returns the remainder, with the dividend's sign."""
    return np.where(b == 0, ~b, np.fmod(a, b))


def dot_product(opcode: Opcode, a: Array, b: Array, c: Array) -> Array:
    """Computes dp4a, four bytes by four bytes, or dp2a, two shorts by the low or the high two bytes."""
    count = 4 if opcode.name == "dp4a" else 2
    for term in range(count):
        left = (a >> 32 // count * term).astype(f"{a.dtype.kind}{4 // count}")
        right = (b >> 8 * (term + 2 * ("hi" in opcode))).astype(f"{b.dtype.kind}1")
        c = c + left.astype(c.dtype) * right.astype(c.dtype)
    return c


ROWS = (
    OpcodeRow(f"add.{INTEGER}", "T = T T", np.add),
    OpcodeRow(f"sub.{INTEGER}", "T = T T", np.subtract),
    OpcodeRow("add.sat.s32", "T = T T", lambda _, a, b: saturated(a.astype(np.int64) + b)),
    OpcodeRow("sub.sat.s32", "T = T T", lambda _, a, b: saturated(a.astype(np.int64) - b)),
    OpcodeRow(f"mul.lo.{INTEGER}", "T = T T", np.multiply),
    OpcodeRow(f"mul.hi.{INTEGER}", "T = T T", multiply_high),
    OpcodeRow("mul.wide.s16|s32|u16|u32", "W = T T", multiply_wide),
    OpcodeRow(f"mad.lo.{INTEGER}", "T = T T T", lambda _, a, b, c: a * b + c),
    OpcodeRow(f"mad.hi.{INTEGER}", "T = T T T", then_add(multiply_high)),
    OpcodeRow("mad.hi.sat.s32", "T = T T T", then_add(multiply_high)),
    OpcodeRow("mad.wide.s16|s32|u16|u32", "W = T T W", then_add(multiply_wide)),
    OpcodeRow("mul24.lo|hi.s32|u32", "T = T T", multiply_24),
    OpcodeRow("mad24.lo|hi.s32|u32", "T = T T T", then_add(multiply_24)),
    OpcodeRow("mad24.hi.sat.s32", "T = T T T", then_add(multiply_24)),
    OpcodeRow(f"sad.{INTEGER}", "T = T T T", lambda _, a, b, c: np.maximum(a, b) - np.minimum(a, b) + c),
    OpcodeRow(f"div.{INTEGER}", "T = T T", divide),
    OpcodeRow(f"rem.{INTEGER}", "T = T T", remainder),
    OpcodeRow(f"abs.{SIGNED}", "T = T", np.absolute),
    OpcodeRow(f"neg.{SIGNED}", "T = T", np.negative),
    OpcodeRow(f"min.{INTEGER}", "T = T T", np.minimum),
    OpcodeRow(f"max.{INTEGER}", "T = T T", np.maximum),
    OpcodeRow("dp4a.s32|u32.s32|u32", "b32 = T U b32", dot_product),
    OpcodeRow("dp2a.lo|hi.s32|u32.s32|u32", "b32 = T U b32", dot_product),
)
