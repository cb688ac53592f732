"""Instructions whose last bits the manual leaves to the hardware. We give the true value, rounded to nearest."""

from collections.abc import Callable

import numpy as np

from grader.cuda.devices.cpu.operations.formats import flushed, through_doubles
from grader.cuda.devices.cpu.operations.table import Array, Opcode, OpcodeRow, unsigned


def reciprocal_root(_: Opcode, a: Array) -> Array:
    """Computes rsqrt."""
    return 1 / np.sqrt(a)


def quick_quotient(_: Opcode, a: Array, b: Array) -> Array:
    """Computes div.approx, which multiplies by the reciprocal. That of a huge divisor is flushed to zero."""
    return np.where(np.abs(b) > 2.0**126, a * np.copysign(0.0, b), a / b)


def on_upper_words(function: Callable[[Opcode, Array], Array]) -> Callable[[Opcode, Array], Array]:
    """Returns the function as a first guess for doubles: only the upper 32 bits are read and written."""

    def apply(opcode: Opcode, a: Array) -> Array:
        upper = flushed((unsigned(a) >> 32 << 32).view(np.float64), "f64")
        result = flushed(function(opcode, upper), "f64")
        bits = np.where(np.isnan(result), np.uint64(0x7FFFFFFF), unsigned(result) >> 32)
        return (bits << 32).view(np.float64)

    return apply


ROWS = (
    OpcodeRow("div.approx.ftz?.f32", "T = T T", through_doubles(quick_quotient), flops=1),
    OpcodeRow("div.full.ftz?.f32", "T = T T", through_doubles(np.divide), flops=1),
    OpcodeRow("rcp.approx.ftz?.f32", "T = T", through_doubles(np.reciprocal), flops=1),
    OpcodeRow("rcp.approx.ftz.f64", "T = T", on_upper_words(lambda _, a: 1 / a), flops=1),
    OpcodeRow("sqrt.approx.ftz?.f32", "T = T", through_doubles(np.sqrt)),
    OpcodeRow("rsqrt.approx.ftz.f64", "T = T", on_upper_words(reciprocal_root)),
    OpcodeRow("rsqrt.approx.ftz?.f32|f64", "T = T", through_doubles(reciprocal_root)),
    OpcodeRow("sin.approx.ftz?.f32", "T = T", through_doubles(np.sin)),
    OpcodeRow("cos.approx.ftz?.f32", "T = T", through_doubles(np.cos)),
    OpcodeRow("lg2.approx.ftz?.f32", "T = T", through_doubles(np.log2)),
    OpcodeRow("ex2.approx.ftz?.f32|f16|f16x2|bf16|bf16x2", "T = T", through_doubles(np.exp2)),
    OpcodeRow("tanh.approx.f32|f16|f16x2|bf16|bf16x2", "T = T", through_doubles(np.tanh)),
)
