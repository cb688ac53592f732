"""The small values that every stage shares."""

from typing import Literal

import msgspec
import numpy as np
from numpy.typing import NDArray

Dim3 = tuple[int, int, int]
Shape = tuple[int, int, int]  # M's height, M's width, N's width
Matrix = NDArray[np.float64]  # doubles hold every value of every element type exactly
Buffer = bytes | memoryview  # a view spares copying a large matrix
DeviceKind = Literal["cpu", "gpu"]


class Place(msgspec.Struct, frozen=True, order=True):
    """A line of one of the student's files. `file` is a key of `Submission.sources`."""

    file: str
    line: int

    @property
    def is_python(self) -> bool:
        """Whether the file is Python's. The line may still be one of a string of CUDA."""
        return self.file.endswith(".py")


def coordinates(number: int, extent: Dim3) -> Dim3:
    """Returns the x, y and z of a thread in its block, or of a block in its grid."""
    return number % extent[0], number // extent[0] % extent[1], number // (extent[0] * extent[1])


def same_bytes(first: Buffer, second: Buffer) -> bool:
    """Returns whether two buffers are equal. Python would compare views a byte at a time."""
    return np.array_equal(np.frombuffer(first, np.uint8), np.frombuffer(second, np.uint8))
