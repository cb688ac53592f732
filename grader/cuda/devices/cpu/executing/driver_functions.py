"""The functions that the driver gives to kernels: printf, assert, malloc and free."""

import re
import struct
from collections.abc import Callable

import numpy as np

from grader.cuda.devices.cpu.executing.group import ThreadGroup
from grader.cuda.devices.cpu.executing.state import BlockBatch
from grader.cuda.devices.interface import Fault
from grader.records import Place

_LONGEST_STRING = 4096
_CONVERSION = re.compile(r"%([-+ #0]*)(\*|\d{0,4})(?:\.(\*|\d{0,4}))?(hh|h|ll|l|z|j|t|L)?([diouxXcspfFeEgGaA%])")

# Each takes the group, one of its threads, the call's place and that thread's arguments.
Builtin = Callable[[ThreadGroup, int, Place | None, list[int]], int]


def call_builtin(group: ThreadGroup, name: str, place: Place | None, arguments: list[str], results: list[str]) -> None:
    """Runs one of `BUILTINS` for each thread of the group in turn.

    Printing takes no steps, or a kernel that prints much would pass for endless. The room for output bounds its work.
    """
    batch, prints = group.batch, name == "vprintf"
    region = batch.region_near(group.registers[results[0]].item()) if results else None
    for lane, index in enumerate(group.lanes.index.tolist() if batch.state.output_room > 0 or not prints else ()):
        addresses = [group.registers[argument].item() for argument in arguments]
        values = [int.from_bytes(_bytes_at(batch, index, address, 8), "little") for address in addresses]
        result = BUILTINS[name](group, lane, place, values)
        if region:
            region.write(index * region.stride, (result % 2**64).to_bytes(8, "little")[: region.size])
    if not prints:
        batch.budget.spend(8 * group.lanes.count)
        batch.memory_unchanged = False


def _bytes_at(batch: BlockBatch, thread: int, address: int, size: int) -> bytes:
    """Returns as many of the bytes at the address as are in bounds."""
    region = batch.region_near(address)
    if region is None or not 0 <= (offset := address - region.address) < region.limit:
        return b""
    start = offset + (thread // region.threads_per_copy * region.stride if region.threads_per_copy else 0)
    return region.bytes[start : start + min(size, region.limit - offset)].tobytes()


def _string_at(batch: BlockBatch, thread: int, address: int) -> str:
    return _bytes_at(batch, thread, address, _LONGEST_STRING).partition(b"\0")[0].decode(errors="replace")


class _PrintfFormatter:
    """Formats one thread's printf. Its arguments lie one after another, each aligned to its size."""

    def __init__(self, batch: BlockBatch, thread: int, address: int) -> None:
        self.batch, self.thread, self.address, self.taken = batch, thread, address, 0

    def take(self, packing: str) -> int:
        """Reads the next argument, given its `struct` format."""
        size = struct.calcsize(packing)
        self.address += -self.address % size + size
        self.taken += 1
        data = _bytes_at(self.batch, self.thread, self.address - size, size)
        value: int = struct.unpack(packing, data.ljust(size, b"\0"))[0]
        return value

    def convert(self, found: re.Match[str]) -> str:
        """Returns the text for one conversion, such as "%5.2f"."""
        flags, width, precision, length, kind = found.groups()
        if kind == "%":
            return "%"
        width, precision = (str(self.take("i") % 10_000) if each == "*" else each for each in (width, precision))
        field = f"%{flags}{width}"
        exact = field if precision is None else f"{field}.{precision}"
        if kind in "fFeEgG":
            return f"{exact}{kind}" % self.take("d")
        if kind in "aA":
            return f"{field}s" % re.sub(r"\.?0*p", "p", float(self.take("d")).hex())
        if kind == "s":
            address = self.take("Q")
            return f"{exact}s" % (_string_at(self.batch, self.thread, address) if address else "(null)")
        if kind == "p":
            return f"{field}s" % (hex(address) if (address := self.take("Q")) else "(nil)")
        if kind == "c":
            return f"{field}s" % chr(self.take("I") & 0xFF)
        number = self.take("i" if length in (None, "h", "hh") else "q")
        size = {None: 4, "h": 2, "hh": 1}.get(length, 8)
        number = int(np.int64(number).astype(f"{'i' if kind in 'di' else 'u'}{size}"))
        return (f"{exact}{kind}" % number).replace("0o", "0")


def _printf(group: ThreadGroup, lane: int, _: Place | None, arguments: list[int]) -> int:
    batch, run, thread = group.batch, group.batch.state, int(group.lanes.index[lane])
    if run.output_room <= 0:
        return 0
    printer = _PrintfFormatter(batch, thread, arguments[1])
    text = _CONVERSION.sub(printer.convert, _string_at(batch, thread, arguments[0]))
    run.output_room -= len(text) or 1
    run.output.append(text if run.output_room > 0 else f"{text}\n[The rest of the kernel's output is cut.]\n")
    return printer.taken


def _assert(group: ThreadGroup, lane: int, place: Place | None, arguments: list[int]) -> int:
    condition = _string_at(group.batch, int(group.lanes.index[lane]), arguments[0])
    raise group.stop(Fault("assert", place, detail=condition), lane)


def _malloc(group: ThreadGroup, _: int, __: Place | None, arguments: list[int]) -> int:
    return group.batch.state.heap.malloc(arguments[0])


def _free(group: ThreadGroup, _: int, __: Place | None, arguments: list[int]) -> int:
    group.batch.state.heap.free(arguments[0])
    return 0


BUILTINS: dict[str, Builtin] = {"vprintf": _printf, "__assertfail": _assert, "malloc": _malloc, "free": _free}
