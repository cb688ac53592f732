"""Reads and writes the device's arrays for cuBLAS and cuRAND, whose arithmetic NumPy does on both devices."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from grader.cuda.runtime.calls.copies import read_block, write_memory
from grader.cuda.runtime.context import HANDLERS, CudaContext
from grader.cuda.runtime.errors import CudaError, broke_protocol
from grader.cuda.runtime.state.libraries import as_library_sees
from grader.cuda.runtime.state.memory import MemoryBlock
from grader.cuda.runtime.state.streams import StreamWork

Cells = NDArray[Any]
F32, F64, F16, I8, C32, C64, I32, U32, BF16 = 0, 1, 2, 3, 4, 5, 10, 12, 14  # of cudaDataType
TYPES = {F32: "f4", F64: "f8", F16: "f2", I8: "i1", C32: "c8", C64: "c16", I32: "i4", U32: "u4", BF16: "bfloat16"}


class DeviceArray(Struct, frozen=True):
    """A matrix that is stored by columns, `step` elements apart. A vector is one row."""

    address: int
    type: int  # a cudaDataType
    rows: int
    cols: int
    step: int  # a vector with a negative one is stored backwards

    @property
    def dtype(self) -> np.dtype[Any]:
        """The type of its elements."""
        if self.type not in TYPES:
            raise broke_protocol()
        if self.type == BF16:
            import ml_dtypes  # noqa: F401 (slow to import, and teaches NumPy the name)
        return np.dtype(TYPES[self.type])

    @property
    def size(self) -> int:
        """The bytes from its first element to the end of its last."""
        return (abs(self.step) * (self.cols - 1) + self.rows) * self.dtype.itemsize

    def runs(self) -> Iterator[tuple[int, slice]]:
        """Yields the offset of each unbroken run of bytes, and the columns that it holds."""
        if self.step == self.rows:
            yield 0, slice(0, self.cols)
            return
        for col in range(self.cols):
            position = col if self.step >= 0 else self.cols - 1 - col
            yield position * abs(self.step) * self.dtype.itemsize, slice(col, col + 1)


class _StrayAccess(Exception):
    """A library's kernel would leave the memory that it may use. The argument is the cause."""


class LibraryWork:
    """The work of one call on the device."""

    def __init__(self, cuda: CudaContext, work: StreamWork) -> None:
        self._cuda, self._work = cuda, work

    def read(self, array: DeviceArray, is_data: bool = True) -> Cells:
        """Returns an array's cells. Unless they are data, as scalars and pointers are not, no device may hide them."""
        cuda, (block, start) = self._cuda, self.locate(array)
        cells = np.empty((array.cols, array.rows), array.dtype)
        for offset, cols in array.runs():
            cuda.meter.check_time()
            data = read_block(cuda, self._work, block, start + offset, cells[cols].nbytes)
            seen = as_library_sees(cuda.device, HANDLERS[cuda.request.name].kind, data) if is_data else data
            cells[cols] = np.frombuffer(seen, array.dtype).reshape(-1, array.rows)
        return cells.T

    def write(self, array: DeviceArray, cells: Cells) -> None:
        """Stores cells in an array, rounded to its type. What lies between its columns is left alone."""
        (block, start), by_columns = self.locate(array), cells.T.astype(array.dtype, copy=False)
        for offset, cols in array.runs():
            self._cuda.meter.check_time()
            write_memory(self._cuda, self._work, block, start + offset, by_columns[cols].tobytes())

    def locate(self, array: DeviceArray) -> tuple[MemoryBlock, int]:
        """Returns the allocation that holds all of an array, and its offset there."""
        found = self._cuda.memory.find(array.address)
        if found is None:
            if self._cuda.memory.was_freed(array.address):
                raise _StrayAccess("freed-memory")
            self._cuda.sticky_error = CudaError.IllegalAddress
            raise _StrayAccess("array-not-on-device")
        # A vector whose step is 0 takes no room in the allocation, but it does when we read it.
        if found[1] + max(array.size, array.cols) > found[0].size:
            raise _StrayAccess("past-the-array")
        return found


@contextmanager
def library_work(cuda: CudaContext, stream: int) -> Iterator[LibraryWork]:
    """Adds the call being served to a stream.

    A real library only starts a kernel, and reports success whatever memory it is given. So does this, but it records
    a stray access as the call's error.
    """
    try:
        with np.errstate(all="ignore"):
            yield LibraryWork(cuda, cuda.enqueue(stream))
    except _StrayAccess as stray:
        cuda.record(error=CudaError.IllegalAddress.full_name, cause=stray.args[0])
