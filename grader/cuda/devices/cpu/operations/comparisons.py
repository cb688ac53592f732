"""Comparisons, and the instructions that test or choose by a value."""

from collections.abc import Callable

import numpy as np

from grader.cuda.devices.cpu.operations.bits import BITS
from grader.cuda.devices.cpu.operations.formats import FORMATS, decoded, encoded, unpacked
from grader.cuda.devices.cpu.operations.integers import INTEGER
from grader.cuda.devices.cpu.operations.table import DTYPES, Array, Opcode, OpcodeRow

# A comparison with a NaN is false, unless its name ends in "u" for unordered.
COMPARISONS: dict[str, Callable[[Array, Array], Array]] = {
    "eq": np.equal,
    "ne": lambda a, b: (a < b) | (a > b) if a.dtype.kind == "f" else a != b,
    "lt": np.less,
    "le": np.less_equal,
    "gt": np.greater,
    "ge": np.greater_equal,
    "lo": np.less,
    "ls": np.less_equal,
    "hi": np.greater,
    "hs": np.greater_equal,
    "equ": lambda a, b: ~((a < b) | (a > b)),
    "neu": np.not_equal,
    "ltu": lambda a, b: ~(a >= b),
    "leu": lambda a, b: ~(a > b),
    "gtu": lambda a, b: ~(a <= b),
    "geu": lambda a, b: ~(a < b),
    "num": lambda a, b: ~(np.isnan(a) | np.isnan(b)),
    "nan": lambda a, b: np.isnan(a) | np.isnan(b),
}
COMBINERS: dict[str, Callable[[Array, Array], Array]] = {
    "and": np.logical_and,
    "or": np.logical_or,
    "xor": np.logical_xor,
}
CLASSES: dict[str, Callable[[Array], Array]] = {
    "finite": np.isfinite,
    "infinite": np.isinf,
    "number": lambda a: ~np.isnan(a),
    "notanumber": np.isnan,
    "normal": lambda a: np.isfinite(a) & ~is_subnormal(a),  # zero counts as normal
    "subnormal": lambda a: is_subnormal(a),
}

COMPARE = "|".join(COMPARISONS)
COMBINE = "|".join(COMBINERS)
SINGLE = f"{BITS}|{INTEGER}|f16|bf16|f32|f64"
PAIR = "f16x2|bf16x2"


def is_subnormal(a: Array) -> Array:
    """Returns which numbers are too small to be normal, and not zero."""
    tiny: Array = (a != 0) & (np.abs(a) < np.finfo(a.dtype).smallest_normal)
    return tiny


def compared(opcode: Opcode, a: Array, b: Array) -> Array:
    """Returns whether the comparison holds, with two entries a thread for pairs of halves."""
    packed = opcode.types[-1]
    if "f16" in packed or "ftz" in opcode:
        name = packed.removesuffix("x2")
        a, b = (decoded(unpacked(x, packed), name, "ftz" in opcode) if name in FORMATS else x for x in (a, b))
    return COMPARISONS[opcode.choice(COMPARISONS)](a, b)


def set_predicates(opcode: Opcode, a: Array, b: Array, other: Array | None = None) -> tuple[Array, Array]:
    """Computes setp. Its second result is the opposite, or for pairs that of the high halves."""
    holds = compared(opcode, a, b)
    first, second = (holds[::2], holds[1::2]) if opcode.types[0].endswith("x2") else (holds, ~holds)
    if other is None:
        return first, second
    combine = COMBINERS[opcode.choice(COMBINERS)]
    return combine(first, other), combine(second, other)


def set_value(opcode: Opcode, a: Array, b: Array, other: Array | None = None) -> Array:
    """Computes set. True is 1.0 in a floating-point result, and every bit set in an integer."""
    holds, result = compared(opcode, a, b), opcode.types[0]
    halves = 2 if opcode.types[1].endswith("x2") else 1
    if other is not None:
        holds = COMBINERS[opcode.choice(COMBINERS)](holds, other.repeat(halves))
    if (name := result.removesuffix("x2")) in FORMATS:
        return encoded(holds.astype(np.float64), name).view(DTYPES[result])
    return (-holds.astype(f"i{DTYPES[result].itemsize // halves}")).view(DTYPES[result])


def select_by_sign(opcode: Opcode, a: Array, b: Array, sign: Array) -> Array:
    """Computes slct."""
    return np.where((decoded(sign, "f32", flush=True) if "ftz" in opcode else sign) >= 0, a, b)


ROWS = (
    OpcodeRow(f"setp.{COMPARE}.ftz?.{SINGLE}|{PAIR}", "pred pred = T T", set_predicates),
    OpcodeRow(f"setp.{COMPARE}.{COMBINE}.ftz?.{SINGLE}|{PAIR}", "pred pred = T T pred", set_predicates),
    OpcodeRow(f"set.{COMPARE}.ftz?.u16|s16|u32|s32|f16|bf16|f32.{SINGLE}", "T = U U", set_value),
    OpcodeRow(f"set.{COMPARE}.{COMBINE}.ftz?.u16|s16|u32|s32|f16|bf16|f32.{SINGLE}", "T = U U pred", set_value),
    OpcodeRow(f"set.{COMPARE}.ftz?.u32|s32|{PAIR}.{PAIR}", "T = U U", set_value),
    OpcodeRow(f"set.{COMPARE}.{COMBINE}.ftz?.u32|s32|{PAIR}.{PAIR}", "T = U U pred", set_value),
    OpcodeRow(f"slct.ftz?.{BITS}|{INTEGER}|f32|f64.s32|f32", "T = T T U", select_by_sign),
    OpcodeRow(f"testp.{'|'.join(CLASSES)}.f32|f64", "pred = T", lambda opcode, a: CLASSES[opcode.choice(CLASSES)](a)),
)
