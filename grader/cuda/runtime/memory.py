"""The memory that CUDA knows of, by address.

Managed and pinned memory exist twice: on the device, and mapped at the same address in the host process, so that a
pointer to them is good on both sides wherever it is stored. pending.py keeps the two in step.
"""

from bisect import bisect_right, insort
from mmap import PAGESIZE

from msgspec import Struct

from grader.cuda.devices.interface import Device
from grader.cuda.runtime.budget import KILLED, MIB
from grader.cuda.runtime.channel import Channel
from grader.cuda.runtime.failures import Ended, Error, Frames, Refused
from grader.cuda.runtime.hardware import MEMORY_BYTES
from grader.cuda.runtime.trace import Ending, MemoryKind

_MAX_SHARED_WITH_HOST = 256 * MIB
_TRIES = 4


class Region(Struct, eq=False):
    kind: MemoryKind
    address: int  # on the device
    size: int
    frames: Frames
    allocated: int | None  # what the device gave us, to give back
    host: int | None = None  # where the host sees it
    freed: bool = False

    @property
    def mapped(self) -> bool:
        """Its host pages are ours alone. Those of registered memory and of managed variables are the program's."""
        return self.host == self.address


class Memory:
    def __init__(self, device: Device, channel: Channel) -> None:
        self.regions: list[Region] = []  # all that there have been
        self.shared_with_host: list[Region] = []
        self.used = 0
        self._device = device
        self._channel = channel
        self._starts: list[int] = []
        self._by_start: dict[int, Region] = {}

    def find(self, address: int) -> tuple[Region, int] | None:
        """The live region that holds the address, and the offset in it."""
        index = bisect_right(self._starts, address)
        if not index:
            return None
        start = self._starts[index - 1]
        region = self._by_start[start]
        return (region, address - start) if address - start < region.size else None

    def was_freed(self, address: int) -> bool:
        return any(region.freed and 0 <= address - region.address < region.size for region in self.regions)

    def allocate(self, kind: MemoryKind, size: int, frames: Frames) -> Region:
        address = self._from_device(size)
        return self.add(Region(kind, address, size, frames, address))

    def allocate_mapped(self, kind: MemoryKind, size: int, frames: Frames) -> Region:
        """Pages are protected whole, so it starts on one. A real GPU packs allocations, and may need padding."""
        self._check_room_on_host(size)
        padding = 0
        for _ in range(_TRIES):
            allocated = self._from_device(size + padding)
            address = allocated + -allocated % PAGESIZE
            if address - allocated > padding:
                self._device.free(allocated)
                padding = PAGESIZE
            elif self._channel.map(address, size):
                return self.add(Region(kind, address, size, frames, allocated, host=address))
        raise Refused("out-of-memory", Error.MemoryAllocation)

    def register(self, host: int, size: int, frames: Frames) -> Region:
        self._check_room_on_host(size)
        if self.find(host) or bisect_right(self._starts, host) != bisect_right(self._starts, host + size - 1):
            raise Refused("already-registered", Error.HostMemoryAlreadyRegistered)
        if len(self._channel.read_some(host, size)) < size:
            raise Refused("not-host-memory")
        address = self._from_device(size)
        return self.add(Region("pinned", address, size, frames, address, host))

    def add(self, region: Region) -> Region:
        self.regions.append(region)
        self.used += region.size
        for start in _starts_of(region):
            insort(self._starts, start)
            self._by_start[start] = region
        if region.host is not None:
            self.shared_with_host.append(region)
        return region

    def release(self, region: Region) -> None:
        region.freed = True
        self.used -= region.size
        for start in _starts_of(region):
            self._starts.remove(start)
            self._by_start.pop(start, None)
        if region.host is not None:
            self.shared_with_host.remove(region)
        if region.mapped:
            self._channel.unmap(region.address, region.size)
        if region.allocated is not None:
            self._device.free(region.allocated)

    def _from_device(self, size: int) -> int:
        address = self._device.allocate(size) if self.used + size <= MEMORY_BYTES else None
        if address is None:
            raise self._no_room(size)
        return address

    def _check_room_on_host(self, size: int) -> None:
        if size + sum(region.size for region in self.shared_with_host) > _MAX_SHARED_WITH_HOST:
            raise self._no_room(size)

    def _no_room(self, size: int) -> Exception:
        """What any GPU could give, and we cannot, is our lack and no failing call."""
        if self.used + size > MEMORY_BYTES:
            return Refused("out-of-memory", Error.MemoryAllocation)
        return Ended(Ending("unsupported", KILLED, cause="memory", amount=self.used + size))


def _starts_of(region: Region) -> set[int]:
    return {region.address, region.address if region.host is None else region.host}
