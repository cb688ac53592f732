"""The GPU memory of one run. It is mapped at fixed addresses, which CuPy has no binding for, hence ctypes."""

import ctypes
from ctypes import byref, c_int, c_size_t, c_uint, c_uint64
from functools import cached_property
from mmap import PAGESIZE

from cupy_backends.cuda.api import driver, runtime

# Linux maps nothing here unasked, so the student's process can hold managed memory at the same addresses.
WANTED_ADDRESS = 1 << 43
MIRROR = range(1 << 44, 5 << 44)  # where the CPU device allocates
CAPACITY = 2 << 30
PAGE = 2 << 20  # the least that a GPU maps
CHUNK = 16 * PAGE
GUARD = 1 << 20  # zeros on both sides of an allocation: an overrun of a few rows reads them and harms nothing

PLAIN_MEMORY, ON_DEVICE, READ_WRITE = 1, 1, 3
ALLOCATION = (c_int * 8)(PLAIN_MEMORY, 0, ON_DEVICE, 0)  # CUmemAllocationProp, for device 0
ACCESS = (c_int * 3)(ON_DEVICE, 0, READ_WRITE)  # CUmemAccessDesc


class Arena:
    """A fixed range of GPU addresses, in which each allocation has zeros on both sides."""

    def __init__(self) -> None:
        self._cuda = ctypes.CDLL("libcuda.so.1")
        status, self._start = self._reserve(WANTED_ADDRESS, CAPACITY)
        driver.check_status(status)
        self._mapped_end = self._start
        self._ends: dict[int, int] = {}  # of each allocation with its guard, by its address
        self._mirrored: dict[int, int] = {}

    def allocate(self, size: int) -> int | None:
        """Returns the address of zeroed memory in the first gap that is wide enough, or None."""
        span = _rounded_up(size, PAGESIZE) + GUARD
        address = self._start + GUARD
        for start, end in sorted(self._ends.items()):
            if address + span <= start:
                break
            address = end
        if address + span > self._start + CAPACITY:
            return None
        self._map_up_to(address + span)
        runtime.memset(address, 0, span)
        self._ends[address] = address + span
        return address

    def allocate_at(self, address: int, size: int, word: int) -> bool:
        """Maps memory at an address of the CPU device's, and fills it with a word. Returns whether it could."""
        span = _rounded_up(size, PAGE)
        if not (self._has_mirror and address in MIRROR):
            return False
        try:
            self._map(address, span)
        except driver.CUDADriverError:  # the card is full
            return False
        self._mirrored[address] = span
        driver.check_status(self._cuda.cuMemsetD32_v2(c_uint64(address), c_uint(word), c_size_t(span // 4)))
        return True

    @cached_property
    def _has_mirror(self) -> bool:
        """Reserves all those addresses at once. The driver puts a small range wherever it has room left."""
        status, start = self._reserve(MIRROR.start, len(MIRROR))
        return not status and start == MIRROR.start

    def free(self, address: int) -> None:
        """Makes the allocation a gap again, or unmaps one from `allocate_at`."""
        if span := self._mirrored.pop(address, 0):
            runtime.deviceSynchronize()
            driver.check_status(self._cuda.cuMemUnmap(c_uint64(address), c_size_t(span)))
        else:
            del self._ends[address]

    def clear(self) -> None:
        """Frees everything. One chunk stays mapped, and is wiped, since mapping is slow and most runs need no more."""
        for address in [*self._ends, *self._mirrored]:
            self.free(address)
        runtime.deviceSynchronize()
        while self._mapped_end > self._start + CHUNK:
            self._mapped_end -= CHUNK
            driver.check_status(self._cuda.cuMemUnmap(c_uint64(self._mapped_end), c_size_t(CHUNK)))
        if self._mapped_end > self._start:
            runtime.memset(self._start, 0, CHUNK)

    def _reserve(self, wanted: int, size: int) -> tuple[int, int]:
        """Returns the driver's status, and where it has put the range."""
        start, reserve = c_uint64(), self._cuda.cuMemAddressReserve
        return reserve(byref(start), c_size_t(size), c_size_t(0), c_uint64(wanted), c_uint64()), start.value

    def _map_up_to(self, end: int) -> None:
        # A full card is our trouble and raises. Only passing CAPACITY is the program's.
        while self._mapped_end < end:
            self._map(self._mapped_end, CHUNK)
            runtime.memset(self._mapped_end, 0, CHUNK)
            self._mapped_end += CHUNK

    def _map(self, start: int, span: int) -> None:
        handle, address, size = c_uint64(), c_uint64(start), c_size_t(span)
        driver.check_status(self._cuda.cuMemCreate(byref(handle), size, ALLOCATION, c_uint64()))
        driver.check_status(self._cuda.cuMemMap(address, size, c_size_t(0), handle, c_uint64()))
        driver.check_status(self._cuda.cuMemRelease(handle))  # the mapping now keeps it alive
        driver.check_status(self._cuda.cuMemSetAccess(address, size, ACCESS, c_size_t(1)))


def _rounded_up(size: int, unit: int) -> int:
    return -(-size // unit) * unit
