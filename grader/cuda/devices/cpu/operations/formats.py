"""The floating-point formats: to and from doubles, which hold every value of each of them exactly."""

from collections.abc import Callable
from typing import Any

import numpy as np
from msgspec import Struct

from grader.cuda.devices.cpu.operations.table import DTYPES, Array, Opcode, primitive, unsigned

TO_INTEGER: dict[str, Callable[[Array], Array]] = {"rn": np.rint, "rz": np.trunc, "rm": np.floor, "rp": np.ceil}
ROUNDING = "rn|rz|rm|rp"
QUIET = 1 << 51  # the bit that makes a double's NaN a quiet one


class FloatFormat(Struct, frozen=True):
    """A binary floating-point format. `digits` includes the hidden bit."""

    digits: int
    top_exponent: int

    @property
    def smallest_normal(self) -> float:
        """The least positive number that has all its digits."""
        return 2.0 ** (1 - self.top_exponent)

    @property
    def largest(self) -> float:
        """The greatest finite number."""
        return (2 - 2.0 ** (1 - self.digits)) * 2.0**self.top_exponent


FORMATS = {
    "f16": FloatFormat(11, 15),
    "bf16": FloatFormat(8, 127),
    "f32": FloatFormat(24, 127),
    "f64": FloatFormat(53, 1023),
}


def rounding_of(opcode: Opcode) -> str:
    """Returns the opcode's rounding mode."""
    return opcode.choice(TO_INTEGER, "rn")


def flushed(wide: Array, name: str) -> Array:
    """Returns the numbers with subnormal ones made zeros of their sign."""
    return np.where(np.abs(wide) < FORMATS[name].smallest_normal, np.copysign(0.0, wide), wide)


def decoded(values: Array, name: str, flush: bool = False) -> Array:
    """Returns the numbers of that format as doubles."""
    if name == "bf16":
        values = (values.astype(np.uint32) << 16).view(np.float32)
    wide = values.astype(np.float64, copy=False)
    return flushed(wide, name) if flush else wide


def rounded(wide: Array, name: str, mode: str) -> Array:
    """Returns the doubles that a narrower format holds in place of these."""
    if name == "f64":
        return wide
    if mode == "rn" and name != "bf16":
        return wide.astype(DTYPES[name]).astype(np.float64)
    form = FORMATS[name]
    last_place = np.maximum(np.frexp(wide)[1], 2 - form.top_exponent) - form.digits
    result = np.ldexp(TO_INTEGER[mode](np.ldexp(wide, -last_place)), last_place)
    # Rounding towards zero never makes a finite number infinite.
    above = np.inf if mode in ("rn", "rp") else form.largest
    below = -np.inf if mode in ("rn", "rm") else -form.largest
    result = np.where(result > form.largest, above, np.where(result < -form.largest, below, result))
    return np.where(np.isinf(wide), wide, result)


@primitive
def canonical(result: Array) -> Array:
    """Makes every NaN, in place, the only one that formats below f64 produce: every bit set but the sign."""
    is_nan = np.isnan(result)
    if np.count_nonzero(is_nan):
        unsigned(result)[is_nan] = (1 << 8 * result.itemsize - 1) - 1
    return result


def encoded(wide: Array, name: str) -> Array:
    """Returns doubles that the format can hold as numbers of that format."""
    if name == "f64":
        return wide
    if name == "bf16":
        return (unsigned(canonical(wide.astype(np.float32))) >> 16).astype(np.uint16)
    return canonical(wide.astype(DTYPES[name]))


def finished(opcode: Opcode, wide: Array, name: str, flush: bool) -> Array:
    """Does the last steps of an instruction: flush, round, clamp and encode."""
    mode = rounding_of(opcode)
    if flush:
        # What counts is the result rounded to all its digits. Doubling keeps the last digit of one just too small.
        wide = np.where(flushed(rounded(2 * wide, name, mode) / 2, name) == 0, np.copysign(0.0, wide), wide)
    wide = rounded(wide, name, mode)
    if "sat" in opcode:
        wide = np.where(wide > 0, np.minimum(wide, 1.0), 0.0)
    if "relu" in opcode:
        wide = np.where(wide <= 0, 0.0, wide)
    return encoded(wide, name)


def unpacked(values: Array, name: str) -> Array:
    """Returns pairs as twice as many lanes, the low half first."""
    return values.copy().view(DTYPES[name[:-2]]) if name.endswith("x2") else values


def through_doubles(function: Callable[..., Array]) -> Callable[..., Any]:
    """Makes a row's function, for any format, packed or not, from one that works on doubles."""

    def apply(opcode: Opcode, *sources: Array) -> Array:
        packed = opcode.types[0]
        name, flush = packed.removesuffix("x2"), "ftz" in opcode
        wide = [decoded(unpacked(source, packed), name, flush) for source in sources]
        result = function(*wide) if isinstance(function, np.ufunc) else function(opcode, *wide)
        return finished(opcode, result, name, flush).view(DTYPES[packed])

    return apply
