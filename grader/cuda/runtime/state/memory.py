"""The memory that CUDA knows of, by address.

Managed and pinned memory exist twice: on the device, and mapped at the same address in the host process, so that a
pointer to them is good on both sides wherever it is stored. pending.py keeps the two in step.
"""

from bisect import bisect_right, insort
from mmap import PAGESIZE

from msgspec import Struct

from grader.cuda.devices.interface import Device
from grader.cuda.runtime.errors import CallFailed, CallStack, CudaError, unsupported
from grader.cuda.runtime.hardware import MEMORY_BYTES
from grader.cuda.runtime.host.channel import Channel
from grader.cuda.runtime.limits import RunLimits
from grader.cuda.runtime.trace import MemoryKind

_TRIES = 4
_HOST_BYTES = 64 << 30  # more is a size that was never set, or is negative
# Fills the host's view of fresh managed and pinned memory, so that we can tell what it has set. Read as any
# floating-point type, these 8 bytes are all but zero.
UNSET = 0x000701B9_00530271


class MemoryBlock(Struct, eq=False):
    """One allocation, registered range or device variable."""

    kind: MemoryKind
    address: int  # on the device
    size: int
    stack: CallStack
    device_base: int | None  # what the device gave us, to give back
    host: int | None = None  # where the host sees it
    freed: bool = False

    @property
    def owns_host_pages(self) -> bool:
        """Whether we mapped its host pages. Registered memory and managed variables lie in pages of the program."""
        return self.host == self.address


class MemoryMap:
    """Allocates and frees blocks, and finds them by address."""

    def __init__(self, device: Device, channel: Channel, limits: RunLimits, fresh_pattern: int) -> None:
        self.all_blocks: list[MemoryBlock] = []  # freed ones included
        self.shared_with_host: list[MemoryBlock] = []
        self.used = 0  # of the GPU that we show
        self._held = 0  # on our device, which has a copy of pinned memory too
        self._device = device
        self._channel = channel
        self._limits = limits
        self._fresh_pattern = fresh_pattern
        self._starts: list[int] = []
        self._by_start: dict[int, MemoryBlock] = {}

    def find(self, address: int) -> tuple[MemoryBlock, int] | None:
        """Returns the live block that holds the address, and the offset in it."""
        index = bisect_right(self._starts, address)
        if not index:
            return None
        start = self._starts[index - 1]
        block = self._by_start[start]
        return (block, address - start) if address - start < block.size else None

    def was_freed(self, address: int) -> bool:
        """Returns whether the address lies in a block that has been freed."""
        return any(block.freed and 0 <= address - block.address < block.size for block in self.all_blocks)

    def allocate(self, kind: MemoryKind, size: int, stack: CallStack) -> MemoryBlock:
        """Allocates memory that only the device can use."""
        address = self._from_device(kind, size)
        return self.add(MemoryBlock(kind, address, size, stack, address))

    def allocate_mapped(self, kind: MemoryKind, size: int, stack: CallStack) -> MemoryBlock:
        """Allocates memory that the host sees at the same address as the device.

        Pages are protected whole, so the block starts on one. A real GPU packs its allocations, so that may take
        padding.
        """
        self._check_room_on_host(kind, size)
        padding = 0
        for _ in range(_TRIES):
            device_base = self._from_device(kind, size + padding)
            address = device_base + -device_base % PAGESIZE
            if address - device_base > padding:
                self._device.free(device_base)
                padding = PAGESIZE
            elif self._channel.map(address, size, self._fresh_pattern):
                return self.add(MemoryBlock(kind, address, size, stack, device_base, host=address))
        raise unsupported("mappings", amount=len(self._starts))

    def register(self, host: int, size: int, stack: CallStack) -> MemoryBlock:
        """Gives a range of the host's own memory a counterpart on the device, as cudaHostRegister does."""
        self._check_room_on_host("pinned", size)
        if self.find(host) or bisect_right(self._starts, host) != bisect_right(self._starts, host + size - 1):
            raise CallFailed("already-registered", CudaError.HostMemoryAlreadyRegistered)
        if len(self._channel.read_some(host, size)) < size:
            raise CallFailed("not-host-memory")
        address = self._from_device("pinned", size)
        return self.add(MemoryBlock("pinned", address, size, stack, address, host))

    def add(self, block: MemoryBlock) -> MemoryBlock:
        """Adds a block that already exists on the device."""
        self.all_blocks.append(block)
        self._count(block, block.size)
        for start in _starts_of(block):
            insort(self._starts, start)
            self._by_start[start] = block
        if block.host is not None:
            self.shared_with_host.append(block)
        return block

    def release(self, block: MemoryBlock) -> None:
        """Frees a block, on both sides."""
        block.freed = True
        self._count(block, -block.size)
        for start in _starts_of(block):
            self._starts.remove(start)
            self._by_start.pop(start, None)
        if block.host is not None:
            self.shared_with_host.remove(block)
        if block.owns_host_pages:
            self._channel.unmap(block.address, block.size)
        if block.device_base is not None:
            self._device.free(block.device_base)

    def _count(self, block: MemoryBlock, size: int) -> None:
        self._held += size
        self.used += size * (block.kind != "pinned")

    def _from_device(self, kind: MemoryKind, size: int) -> int:
        has_room = self._would_fit(kind, size) and self._held + size <= self._limits.device_bytes
        address = self._device.allocate(size) if has_room else None
        if address is None:
            raise self._no_room(kind, size)
        return address

    def _check_room_on_host(self, kind: MemoryKind, size: int) -> None:
        if size + sum(block.size for block in self.shared_with_host) > self._limits.mapped_bytes:
            raise self._no_room(kind, size)

    def _would_fit(self, kind: MemoryKind, size: int) -> bool:
        """Returns whether the machine that we claim to be has room. Pinned memory is the host's."""
        return size <= _HOST_BYTES if kind == "pinned" else self.used + size <= MEMORY_BYTES

    def _no_room(self, kind: MemoryKind, size: int) -> Exception:
        """Returns a failing call if that machine would be full too. Otherwise the lack is ours."""
        if not self._would_fit(kind, size):
            return CallFailed("out-of-memory", CudaError.MemoryAllocation)
        return unsupported("memory", amount=self._held + size)


def _starts_of(block: MemoryBlock) -> set[int]:
    """Returns the addresses at which a block starts: on the device and, if it differs, on the host."""
    return {block.address, block.address if block.host is None else block.host}
