"""Works out what memory instructions ask of the hardware, from the addresses of their first few turns."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from math import prod
from typing import Literal, NamedTuple

import numpy as np

from grader.cuda.devices.cpu.decoding.fragments import ELEMENT_BYTES, shape_in
from grader.cuda.devices.cpu.executing.group import ThreadGroup
from grader.cuda.devices.cpu.executing.instructions.common import reader
from grader.cuda.devices.cpu.executing.state import SHARED_MASK, SHARED_WINDOW
from grader.cuda.devices.cpu.machine.lanes import WARP, Lanes
from grader.cuda.devices.cpu.machine.values import INT64, Integers, per_thread, retyped
from grader.cuda.devices.cpu.operations import DTYPES
from grader.cuda.devices.cpu.profiling.records import AccessCount, AccessKind, MemorySpace
from grader.cuda.devices.cpu.watching.traffic import SECTOR, WORD, WarpRequest, distinct, wavefronts
from grader.cuda.ptx.functions import Statement
from grader.cuda.ptx.operands import literal_bits, parse_address
from grader.records import Place

CACHE_LINE = 128
_SAMPLED_TURNS = 16  # enough for a loop over halves to reach its next sector
_WIDEST = 16  # bytes of one access by one thread
_IDLE = -1 << 40  # the address of a lane that takes no part
_KINDS: dict[str, AccessKind] = {"ld": "read", "ldu": "read", "st": "write", "atom": "atomic", "red": "atomic"}


class MemoryInstruction(NamedTuple):
    """One access by an instruction."""

    place: Place | None
    space: MemorySpace | Literal["generic"]
    kind: AccessKind
    register: str
    offset: int
    width: int  # in bytes, for each thread; for a tile, of an element
    tiles: int = 0  # of ldmatrix: 8 rows of 16 bytes each
    tile_sides: tuple[int, int] | None = None  # of wmma: the lines in memory, and the elements in each
    stride: str = "0"  # of wmma: from one line to the next, in elements

    @property
    def form(self) -> "MemoryInstruction":
        """What it has in common with the instructions that differ only by an offset."""
        return self._replace(place=None, offset=0)


@lru_cache(maxsize=8192)
def memory_instructions(statement: Statement) -> tuple[MemoryInstruction, ...]:
    """Returns the accesses of a statement: none, one, or for an asynchronous copy two."""
    parts, place = statement.opcode.replace("::cta", "").split("."), statement.place
    addresses = [parse_address(operand) for operand in statement.operands if operand[0] == "["]
    if not addresses or "param" in parts or "const" in parts:
        return ()
    spaces: tuple[MemorySpace, ...] = ("global", "shared", "local")
    space: MemorySpace | Literal["generic"] = next((each for each in spaces if each in parts), "generic")
    if parts[0] in _KINDS:
        count = next((int(part[1]) for part in parts if part in ("v2", "v4", "v8")), 1)
        return (MemoryInstruction(place, space, _KINDS[parts[0]], *addresses[0], count * DTYPES[parts[-1]].itemsize),)
    if parts[0] == "ldmatrix":
        tiles = next(int(part[1]) for part in parts if part in ("x1", "x2", "x4"))
        return (MemoryInstruction(place, "shared", "read", *addresses[0], _WIDEST, tiles),)
    if parts[0] == "wmma":
        m, n, k = shape_in(statement.opcode)
        height, width = (m, k) if "a" in parts else (k, n) if "b" in parts else (m, n)
        sides = (height, width) if "row" in parts else (width, height)
        stride = statement.operands[2] if len(statement.operands) > 2 else str(sides[1])
        kind: AccessKind = "read" if "load" in parts else "write"
        return (MemoryInstruction(place, space, kind, *addresses[0], ELEMENT_BYTES[parts[-1]], 0, sides, stride),)
    if parts[0] == "cp" and len(addresses) == 2:
        size = literal_bits(statement.operands[2], "u32")
        return (
            MemoryInstruction(place, "shared", "write", *addresses[0], size),
            MemoryInstruction(place, "global", "read", *addresses[1], size),
        )
    return ()


class AccessRun:
    """The instructions of one basic block that access memory in one way, at offsets from one register.

    `is_unrolled` says that the block is a loop which the GPU's assembler unrolls.
    """

    def __init__(self, is_unrolled: bool) -> None:
        self._is_unrolled = is_unrolled
        self.instructions: list[MemoryInstruction] = []
        self._samples: list[tuple[Lanes, Integers]] = []
        self._stride = 0

    def sample(self, group: ThreadGroup) -> None:
        """Keeps the register's value in each thread, for the first few turns."""
        if len(self._samples) < _SAMPLED_TURNS:
            first = self.instructions[0]
            self._samples.append((group.lanes, retyped(reader(first.register, "u64")(group.registers), INT64)))
            self._stride = int(reader(first.stride, "u32")(group.registers)[0])

    @property
    def space(self) -> MemorySpace:
        """The memory that it accesses."""
        space = self.instructions[0].space
        if space == "generic":
            return "shared" if int(self._samples[0][1][0]) >> 48 == SHARED_WINDOW >> 48 else "global"
        return space

    def loads_from(self, space: MemorySpace) -> bool:
        """Returns whether it reads that memory."""
        return self.instructions[0].kind == "read" and self.space == space

    @property
    def bytes_each(self) -> int:
        """The bytes that one thread moves in one turn."""
        first = self.instructions[0]
        return len(self.instructions) * first.width * prod(first.tile_sides or (WARP,)) // WARP

    @property
    def sampled_warps(self) -> int:
        """How many turns of a warp the samples hold."""
        return sum(len(lanes.distinct_warps) for lanes, _ in self._samples)

    def sectors(self) -> Integers:
        """Returns each sector that the sampled turns touch, once."""
        starts = np.unique(np.concatenate([self._requests(*sample)[0].ravel() for sample in self._samples]))
        offsets = np.array([each.offset for each in self.instructions])
        return np.unique((starts[starts >= 0, None] + offsets) // SECTOR)

    def counts(self, warps: int, new_sectors: int) -> Iterator[AccessCount]:
        """Yields the counts for this many turns of a warp. `new_sectors` of `sectors()` had not been loaded before."""
        first, space, (lanes, addresses) = self.instructions[0], self.space, self._samples[0]
        if space == "local":  # it is interleaved, so that a warp's words lie side by side
            for each in self.instructions:
                words = warps * max(each.width // WORD, 1)
                yield AccessCount(each.place, space, each.kind, warps, words)
            return
        rows, width = self._requests(lanes, addresses)
        joins = space == "shared" and first.kind != "atomic" and not first.tiles and not first.tile_sides
        copies, step = self._unrolling() if joins else (1, 0)
        unrolled = [each._replace(offset=each.offset + n * step) for n in range(copies) for each in self.instructions]
        accesses = _joined(unrolled, rows) if joins else [(each, width) for each in unrolled]
        turns, costs = warps / len(lanes.distinct_warps) / copies, {}
        for each, width in accesses:
            if width not in costs:
                costs[width] = _costs(rows + each.offset, each, space, width)
            bank_turns, lines, sectors = (turns * cost for cost in costs[width])
            if each.kind == "read":
                sectors = new_sectors * warps / self.sampled_warps / len(accesses)
            yield AccessCount(each.place, space, each.kind, turns * len(rows), bank_turns, lines, sectors)

    def _unrolling(self) -> tuple[int, int]:
        """Returns how many turns of the loop one wide access could serve, and the bytes from one turn to the next."""
        if self._is_unrolled and len(self._samples) > 1:
            step = int(self._samples[1][1][0] - self._samples[0][1][0])
            if 0 < step < _WIDEST:
                return _WIDEST // step, step
        return 1, 0

    def _requests(self, lanes: Lanes, addresses: Integers) -> tuple[Integers, int]:
        """Returns the addresses of one instruction, with a row for each request, and the bytes at each."""
        first = self.instructions[0]
        addresses = per_thread(addresses & SHARED_MASK if self.space == "shared" else addresses, lanes.count)
        rows = np.full((len(lanes.distinct_warps), WARP), _IDLE)
        rows[np.searchsorted(lanes.distinct_warps, lanes.warps), lanes.in_warp] = addresses
        if first.tiles:
            rows[:, 8 * first.tiles :] = _IDLE
        if first.tile_sides:  # a request is for 16 bytes from each of 8 lines
            lines, elements = first.tile_sides
            line_starts = np.arange(lines).reshape(-1, 1, 8, 1) * self._stride * first.width
            within = np.arange(max(elements * first.width, _WIDEST), step=WORD).reshape(1, -1, 1, 4)
            return (rows[:, :1, None] + (line_starts + within).reshape(-1, WARP)).reshape(-1, WARP), WORD
        return rows, first.width


def _joined(instructions: Sequence[MemoryInstruction], rows: Integers) -> list[tuple[MemoryInstruction, int]]:
    """Returns the accesses to shared memory, each with its width, once the GPU's assembler has joined neighbours.

    It makes one access of 16 or 8 bytes out of narrower ones, if that is aligned in every thread.
    """
    left, width, addresses = {each.offset: each for each in instructions}, instructions[0].width, rows[rows >= 0]
    joined = []
    for wide in (_WIDEST, _WIDEST // 2):
        if wide <= width or ((addresses - addresses[0]) % wide).any():
            continue
        for start in sorted(left):
            offsets = range(start, start + wide, width)
            if (addresses[0] + start) % wide == 0 and all(offset in left for offset in offsets):
                first, *_ = [left.pop(offset) for offset in offsets]
                joined.append((first, wide))
    return joined + [(each, width) for each in left.values()]


def _costs(rows: Integers, access: MemoryInstruction, space: MemorySpace, width: int) -> tuple[int, int, int]:
    """Returns the wavefronts, cache lines and sectors of these requests. L1 has the same banks as shared memory."""
    lanes_can_pair = space == "shared" and access.kind == "read" and not access.tiles
    turns, _ = wavefronts(rows, WarpRequest(shared=True, store=not lanes_can_pair, width=width))
    if space == "shared":
        return turns, 0, 0
    rows = np.sort(rows, axis=1)
    return turns, int(distinct(rows // CACHE_LINE).sum()), int(distinct(rows // SECTOR).sum())
