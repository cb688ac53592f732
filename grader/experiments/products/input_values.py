"""Recognises the elements of M and N in memory that the student allocated.

Where we allocate, we know where each matrix is. A student's host code may instead pad, transpose, split or convert the
inputs on their way to the device, so there they are known by their values. No two matrices share a value.
"""

from typing import Any

import numpy as np
from cachetools import LRUCache, cached, cachedmethod
from numpy.typing import NDArray

from grader.records import Matrix
from grader.rubric.inputs import TestInput
from grader.rubric.matrices import converted, dtype_of

Ints = NDArray[np.int64]
Mask = NDArray[np.bool_]
_RECENT_ELEMENTS, _RECENT_INPUTS = 1 << 15, 24


def values_in(data: NDArray[Any], dtype: np.dtype[Any]) -> Matrix:
    """Returns the bytes of an array read as elements of `dtype`, in doubles. A part of an element is left out."""
    as_bytes = data.view(np.uint8)
    return converted(as_bytes[: len(as_bytes) // dtype.itemsize * dtype.itemsize].view(dtype), dtype)


def distinct(values: NDArray[Any]) -> NDArray[Any]:
    """Returns each value once, in ascending order. `np.unique` takes twice as long, and imports `numpy.ma` first."""
    ordered = np.sort(values, axis=None)
    return np.concatenate([ordered[:1], ordered[1:][ordered[1:] != ordered[:-1]]])


def positions_in(ordered: Matrix, values: Matrix) -> Ints:
    """Returns the position of each value in an ascending array, or -1 if it is not there."""
    if not ordered.size:
        return np.full(values.shape, -1, np.int64)
    positions = np.minimum(np.searchsorted(ordered, values), len(ordered) - 1)
    return np.where(ordered[positions] == values, positions, -1)


class InputValues:
    """The distinct values of a test input's matrices, in ascending order, and the types that may hold them."""

    def __init__(self, test_input: TestInput) -> None:
        spec, matrices = test_input.spec, test_input.matrices
        self.distinct: Matrix = distinct(np.concatenate([matrix.ravel() for matrix in matrices.values()]))
        # For each cell of each matrix, the position of its value in `distinct`.
        self.positions = {name: np.searchsorted(self.distinct, matrix) for name, matrix in matrices.items()}
        dtypes = [each.dtype for each in spec.formats.values()]
        if not spec.is_integer:  # host code may convert to any type that loses nothing
            dtypes += [dtype_of("float"), dtype_of("double")]
            dtypes += [dtype_of(name) for name in ("half", "bfloat16") if name == spec.precision]
        self.dtypes = list(dict.fromkeys(dtypes))
        self._recent: LRUCache[bytes, Any] = LRUCache(_RECENT_ELEMENTS, getsizeof=lambda reading: len(reading[1]) + 1)

    def find(self, values: Matrix) -> Ints:
        """Returns the position of each value in `distinct`, or -1 if it is no input's."""
        return positions_in(self.distinct, values)

    def likeliest_type(self, data: NDArray[Any]) -> np.dtype[Any]:
        """Returns the type in which these bytes hold the most input values."""
        return self.recognised(data)[0]

    @cachedmethod(lambda self: self._recent, key=lambda _, data: data.tobytes())
    def recognised(self, data: NDArray[Any]) -> tuple[np.dtype[Any], Matrix, Ints]:
        """Returns the likeliest type of these bytes, their values in it, and what `find` says of those.

        Read as a wrong type, thousands of bytes give a few values that equal an input's by chance.
        """
        readings = [(dtype, values := values_in(data, dtype), self.find(values)) for dtype in self.dtypes]
        return max(readings, key=lambda each: int(((each[2] >= 0) & (each[1] != 0)).sum()) * each[0].itemsize)

    def matrices_among(self, positions: Ints) -> list[str]:
        """Returns the names of the matrices that any of these positions in `distinct` belong to."""
        is_among = np.zeros(len(self.distinct), bool)
        is_among[positions] = True
        return [name for name, own in self.positions.items() if is_among[own].any()]


@cached(LRUCache(_RECENT_INPUTS), key=lambda test_input: test_input.fingerprint)
def input_values(test_input: TestInput) -> InputValues:
    """Returns the values of a test input. Every run and every upload of a class asks about the same few."""
    return InputValues(test_input)
