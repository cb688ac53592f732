"""Lends device memory to the host while one of Thrust's algorithms runs there.

The host has nothing at the device's addresses, so its first touch of each window faults, and the window is then mapped
there read-only. A second fault is a write, and such windows go back to the device at the end.

A functor that names a `__device__` or `__constant__` variable gets the host's copy of it, so that copy holds the
device's value meanwhile.
"""

from collections.abc import Iterator, Mapping
from mmap import PAGESIZE, PROT_READ, PROT_WRITE

import numpy as np
from msgspec import Struct

from grader.cuda.devices.interface import Device
from grader.cuda.runtime.host.channel import Channel
from grader.cuda.runtime.limits import MIB
from grader.cuda.runtime.state.libraries import as_library_sees
from grader.cuda.runtime.state.memory import UNSET, MemoryBlock, MemoryMap

_LIBRARY_BYTES = 1 << 31  # all that the host's build defines lies this close together


class _Window(Struct):
    """Whole pages that the host has borrowed."""

    start: int
    end: int
    is_written: bool = False


class _LentVariable(Struct):
    """A device variable whose value has been put in the host's copy of it."""

    block: MemoryBlock
    host: int  # the address of that copy
    lent: bytes
    own: bytes  # what the copy held before


class Loans:
    """The variables that the running algorithm has been lent, and the windows that it has touched."""

    def __init__(self, device: Device, channel: Channel, memory: MemoryMap) -> None:
        self.is_open = False
        self._device, self._channel, self._memory = device, channel, memory
        self._windows: list[_Window] = []
        self._variables: list[_LentVariable] = []
        self._has_strayed = False

    @property
    def has_foreign_pointer(self) -> bool:
        """Whether a variable that is lent points to something that we cannot lend, such as a function."""
        for variable in self._variables:
            own, lent = (np.frombuffer(each, np.int64, len(each) // 8) for each in (variable.own, variable.lent))
            pointers = lent[abs(own - variable.host) < _LIBRARY_BYTES]
            if any(pointer and not self._memory.find(pointer) for pointer in pointers.tolist()):
                return True
        return False

    def open(self, variables: Mapping[int, MemoryBlock]) -> None:
        """Starts a loan. `variables` are the device's, by the addresses of the host's copies."""
        self.is_open = True
        for host, block in variables.items():
            lent = as_library_sees(self._device, "library", self._device.read(block.address, block.size)).tobytes()
            own = bytes(self._channel.read(host, block.size))
            if lent != own:  # a constant that holds an address differs, and lies on a read-only page
                self._channel.protect(host - host % PAGESIZE, host % PAGESIZE + block.size, PROT_READ | PROT_WRITE)
                self._channel.write(host, lent)
            self._variables.append(_LentVariable(block, host, lent, own))

    def handle_page_fault(self, address: int) -> bool:
        """Returns whether an algorithm caused a fault at this address, and can now go on."""
        if not self.is_open:
            return False
        window = next((each for each in reversed(self._windows) if each.start <= address < each.end), None)
        if window is None:
            return self._lend(address)
        was_written, window.is_written = window.is_written, True
        self._channel.protect(window.start, window.end - window.start, PROT_READ | PROT_WRITE)
        return not was_written

    def close(self) -> bool:
        """Takes everything back. Returns whether the algorithm stayed inside the allocations, as far as that shows."""
        for window in self._windows:
            if window.is_written:
                data = np.frombuffer(self._channel.read(window.start, window.end - window.start), np.uint8)
                strays = data != np.full(len(data) // 8, UNSET, np.uint64).view(np.uint8)
                for part in self._allocated_parts(window):
                    self._device.write(window.start + part.start, data[part].tobytes())
                    strays[part] = False
                self._has_strayed |= bool(strays.any())
            self._channel.unmap(window.start, window.end - window.start)
        for variable in self._variables:
            self._take_back(variable)
        stayed_inside = not self._has_strayed
        self.is_open, self._windows, self._variables, self._has_strayed = False, [], [], False
        return stayed_inside

    def _take_back(self, variable: _LentVariable) -> None:
        """Gives the device the bytes that the algorithm changed. It may have changed others through a pointer."""
        block, now = variable.block, bytes(self._channel.read(variable.host, variable.block.size))
        if now != variable.lent:
            on_device = self._device.read(block.address, block.size)
            new, old, kept = (np.frombuffer(each, np.uint8) for each in (now, variable.lent, on_device))
            self._device.write(block.address, np.where(new != old, new, kept).tobytes())
        if now != variable.own:
            self._channel.write(variable.host, variable.own)

    def _lend(self, address: int) -> bool:
        window = _Window(address - address % PAGESIZE, address - address % PAGESIZE + PAGESIZE)
        if (found := self._memory.find(address)) and found[0].host is None:
            first, last, around = found[0].address, found[0].address + found[0].size, address - address % MIB
            window = _Window(max(around, first - first % PAGESIZE), min(around + MIB, last + -last % PAGESIZE))
        else:
            self._has_strayed = True  # it still gets a page, so that it can end and fail as Thrust does
        # What no allocation holds keeps the pattern, so that even a store of zero there shows.
        if not self._channel.map(window.start, window.end - window.start, UNSET):
            return False
        for part in self._allocated_parts(window):
            data = self._device.read(window.start + part.start, part.stop - part.start)
            self._channel.write(window.start + part.start, as_library_sees(self._device, "library", data).tobytes())
        self._channel.protect(window.start, window.end - window.start, PROT_READ)
        self._windows.append(window)
        return True

    def _allocated_parts(self, window: _Window) -> Iterator[slice]:
        """Yields the bytes of a window that each allocation holds. On a GPU, small variables share a page."""
        for block in self._memory.all_blocks:
            start, end = max(block.address, window.start), min(block.address + block.size, window.end)
            if start < end and not block.freed:
                yield slice(start - window.start, end - window.start)
