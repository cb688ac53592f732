"""A register's value for a group of threads: an array with an entry a thread, or one entry if they all agree.

Arrays are never changed once made, so they are shared freely. They keep the dtype of whatever made them.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Value = NDArray[Any]
Mask = NDArray[np.bool_]
Integers = NDArray[np.int64]
DType = np.dtype[Any]

UNSIGNED: dict[int, DType] = {size: np.dtype(f"u{size}") for size in (1, 2, 4, 8)}
BOOL, INT64 = np.dtype(np.bool_), np.dtype(np.int64)


def constant(bits: int, dtype: DType) -> Value:
    """Returns a value that all threads share, from its bits."""
    if dtype == BOOL:
        return np.array([bits != 0])
    return np.array([bits % (1 << 8 * dtype.itemsize)], UNSIGNED[dtype.itemsize]).view(dtype)


def retyped(value: Value, dtype: DType) -> Value:
    """Returns the same bits as another type, cut short or filled with zeros if its width differs."""
    if value.itemsize == dtype.itemsize:
        return value.view(dtype)
    return value.view(UNSIGNED[value.itemsize]).astype(UNSIGNED[dtype.itemsize]).view(dtype)


def widened(value: Value, width: int) -> Value:
    """Returns the value as a wider register holds it: a signed value keeps its sign."""
    return value.astype(f"i{width}") if value.dtype.kind == "i" else retyped(value, UNSIGNED[width])


def per_thread(value: Value, count: int) -> Value:
    """Returns the value with an entry for each of `count` threads. It is np.broadcast_to at a fifth of the cost."""
    return value if len(value) == count else np.ndarray((count,), value.dtype, value, 0, (0,))


def part(value: Value, chosen: Integers | slice) -> Value:
    """Returns the value for the threads at these positions."""
    if len(value) == 1:
        return value
    return value[chosen] if isinstance(chosen, slice) else value.take(chosen, axis=0)
