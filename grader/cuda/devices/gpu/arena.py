"""The GPU memory of one run. It is mapped at fixed addresses, which CuPy has no binding for, hence ctypes."""

import ctypes
from contextlib import suppress
from ctypes import byref, c_int, c_size_t, c_uint, c_uint64
from mmap import PAGESIZE

from cupy_backends.cuda.api import driver, runtime

# Linux maps nothing here unasked, so the student's process can hold managed memory at the same addresses.
WANTED_ADDRESS = 2 << 44  # the start of one of the CPU device's zones, well before its allocation
CAPACITY = 2 << 30
PAGE = 2 << 20  # the least that a GPU maps
CHUNK = 16 * PAGE
LEAST_RESERVED = 64 << 20  # the driver puts a smaller range of addresses where it likes
GUARD = 1 << 20  # zeros on both sides of an allocation: an overrun of a few rows reads them and harms nothing

PLAIN_MEMORY, ON_DEVICE, READ_WRITE = 1, 1, 3
ALLOCATION = (c_int * 8)(PLAIN_MEMORY, 0, ON_DEVICE, 0)  # CUmemAllocationProp, for device 0
ACCESS = (c_int * 3)(ON_DEVICE, 0, READ_WRITE)  # CUmemAccessDesc


class Arena:
    """A fixed range of GPU addresses, in which each allocation has zeros on both sides."""

    def __init__(self) -> None:
        self._cuda = ctypes.CDLL("libcuda.so.1")
        start = c_uint64()
        reserve = self._cuda.cuMemAddressReserve
        driver.check_status(
            reserve(byref(start), c_size_t(CAPACITY), c_size_t(0), c_uint64(WANTED_ADDRESS), c_uint64())
        )
        self._start = self._mapped_end = start.value
        self._ends: dict[int, int] = {}  # of each allocation with its guard, by its address
        self._spans_apart: dict[int, int] = {}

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
        """Maps memory outside the range, at just this address, and fills it with a word. Returns whether it could."""
        span, start = _rounded_up(size, PAGE), c_uint64()
        reserved = c_size_t(_rounded_up(size, LEAST_RESERVED))
        if self._cuda.cuMemAddressReserve(byref(start), reserved, c_size_t(0), c_uint64(address), c_uint64()):
            return False
        with suppress(driver.CUDADriverError):  # the card is full
            if start.value == address:
                self._map(address, span)
                self._spans_apart[address] = span
                driver.check_status(self._cuda.cuMemsetD32_v2(start, c_uint(word), c_size_t(span // 4)))
                return True
        self._cuda.cuMemAddressFree(start, reserved)
        return False

    def free(self, address: int) -> None:
        """Makes the allocation a gap again, or unmaps one that lies apart."""
        if span := self._spans_apart.pop(address, 0):
            runtime.deviceSynchronize()
            start, reserved = c_uint64(address), c_size_t(_rounded_up(span, LEAST_RESERVED))
            driver.check_status(self._cuda.cuMemUnmap(start, c_size_t(span)))
            driver.check_status(self._cuda.cuMemAddressFree(start, reserved))
        else:
            del self._ends[address]

    def clear(self) -> None:
        """Frees everything. One chunk stays mapped, and is wiped, since mapping is slow and most runs need no more."""
        for address in [*self._ends, *self._spans_apart]:
            self.free(address)
        runtime.deviceSynchronize()
        while self._mapped_end > self._start + CHUNK:
            self._mapped_end -= CHUNK
            driver.check_status(self._cuda.cuMemUnmap(c_uint64(self._mapped_end), c_size_t(CHUNK)))
        if self._mapped_end > self._start:
            runtime.memset(self._start, 0, CHUNK)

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
