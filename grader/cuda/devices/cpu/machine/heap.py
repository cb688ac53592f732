"""The memory behind malloc and free in a kernel. It is one region, so an overrun within it is not seen."""

from grader.cuda.devices.cpu.machine.memory import AddressSpace, Region

_SIZE = 32 << 20


class KernelHeap:
    """Hands out addresses in order, and starts again once everything has been freed."""

    def __init__(self, memory: AddressSpace) -> None:
        self._memory = memory
        self.region: Region | None = None
        self._end = 0
        self._live: set[int] = set()

    def malloc(self, size: int) -> int:
        """Returns the address of new memory, or 0 if there is no room."""
        self.region = self.region or self._memory.add(Region("global", self._memory.far_address(), _SIZE, "malloc"))
        if self._end + size > _SIZE:
            return 0
        address = self.region.address + self._end
        self._end += max((size + 15) & ~15, 16)
        self._live.add(address)
        return address

    def free(self, address: int) -> None:
        """Notes that the memory is no longer used."""
        self._live.discard(address)

    def recycle(self) -> None:
        """Starts again if nothing is in use. Call it only between launches, or two owners would seem to race."""
        if self.region and not self._live:
            self._memory.remove(self.region)
            self.region, self._end = None, 0
