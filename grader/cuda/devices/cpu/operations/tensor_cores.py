"""The arithmetic of a tensor core: D = A x B + C, for a stack of small matrices.

The PTX manual leaves the rounding open, and generations of GPUs differ in the last bits. We do as an H100 does.
It forms the products of a row and a column exactly, lines them and C up with the largest, cuts each off 25 bits below
that one's leading bit, and adds them exactly. A float result is then cut off too, and a half is rounded to nearest.
"""

from math import prod

import numpy as np

from grader.cuda.devices.cpu.decoding.fragments import TensorProduct
from grader.cuda.devices.cpu.operations import exact
from grader.cuda.devices.cpu.operations.formats import FORMATS, decoded, encoded, rounded
from grader.cuda.devices.cpu.operations.table import Array

_KEPT_BITS = 25
_NO_EXPONENT = -1000  # of a zero, which never decides where the others are cut off
_LOWEST_EXPONENT = -133  # terms that are all smaller are cut off as if one were this large
_TF32_BITS = 0xFFFFE000
_PRODUCTS_AT_ONCE = 1 << 16  # so that the work stays in the processor's cache


def numbers(bits: Array, type_name: str) -> Array:
    """Returns the values of a tensor core's operands, as doubles or as 64-bit integers."""
    if type_name in ("s8", "u8", "s32"):
        return bits.astype(np.int64)
    return decoded((bits & _TF32_BITS).view(np.float32), "f32") if type_name == "tf32" else decoded(bits, type_name)


def multiply_add(a: Array, b: Array, c: Array, product: TensorProduct) -> Array:
    """Returns the bits of D, given the `numbers` of the operands."""
    if product.d.type == "s32":
        total: Array = a @ b + c
        return (np.clip(total, -(2**31), 2**31 - 1) if product.saturates else total).astype(np.int32)
    if product.d.type == "f64":
        for k in range(product.shape.k):
            left, right = np.broadcast_arrays(a[:, :, k, None], b[:, None, k])
            c = exact.fused_doubles(left.ravel(), right.ravel(), c.ravel()).reshape(c.shape)
        return c
    sum_type = "f16" if product.c.type == product.d.type == "f16" else "f32"
    step = max(_PRODUCTS_AT_ONCE // prod(product.shape), 1)
    stacks = [slice(first, first + step) for first in range(0, len(c), step)]
    for first in range(0, product.shape.k, product.terms_at_once):
        left, right = a[:, :, first : first + product.terms_at_once], b[:, first : first + product.terms_at_once]
        sums = np.concatenate([_aligned_sum(left[at], right[at], c[at], product.a.type, sum_type) for at in stacks])
        c = rounded(sums, sum_type, "rn" if sum_type == "f16" else "rz") + 0.0  # which makes -0 into 0
        c = np.where(np.abs(sums) >= 2.0**128, sums * np.inf, c)
    return encoded(c if sum_type == product.d.type else rounded(c, "f16", "rn"), product.d.type)


def _aligned_sum(a: Array, b: Array, c: Array, factor_type: str, sum_type: str) -> Array:
    left, right = a.transpose(2, 0, 1)[..., None], b.transpose(1, 0, 2)[:, :, None]
    exponents = (_exponent(left, factor_type) + _exponent(right, factor_type)).max(axis=0)
    largest = np.maximum(exponents, _exponent(c, sum_type)).clip(min=_LOWEST_EXPONENT)
    scale = np.ldexp(1.0, _KEPT_BITS - largest)
    terms = left * right
    terms *= scale
    total: Array = (np.trunc(terms, out=terms).sum(axis=0) + np.trunc(c * scale)) / scale
    return total


def _exponent(values: Array, type_name: str) -> Array:
    """Returns the exponent as the format stores it, so that of the smallest normal number for a subnormal one."""
    lowest = 1 - FORMATS["f32" if type_name == "tf32" else type_name].top_exponent
    return np.where(values == 0, _NO_EXPONENT, np.maximum(np.frexp(values)[1] - 1, lowest)).astype(np.int16)
