"""Says which elements of a tensor core's matrices each lane of a warp holds in its registers (its *fragment*).

A fragment is made of tiles of 8 lines. Lanes 4g to 4g + 3 share line g of a tile, each with a run of neighbouring
elements. A line is a row of A or of the accumulator, and a column of B. The PTX manual gives this layout for `mma`.
For `wmma` it leaves the layout open, and we use the one that an H100 has.
"""

import re
from functools import cache
from itertools import product
from typing import Literal, NamedTuple

import numpy as np

from grader.cuda.devices.cpu.machine.lanes import WARP
from grader.cuda.devices.cpu.machine.values import Integers
from grader.cuda.ptx.module import PtxError

Role = Literal["a", "b", "c"]
ELEMENT_BYTES = {"s8": 1, "u8": 1, "f16": 2, "bf16": 2, "tf32": 4, "f32": 4, "s32": 4, "f64": 8}
_LINES, _LANES_A_LINE = 8, 4
_OPPOSITE: dict[Role, Role] = {"a": "b", "b": "a", "c": "c"}


class TileShape(NamedTuple):
    """A is m x k, B is k x n, and the accumulator is m x n."""

    m: int
    n: int
    k: int


class Fragment(NamedTuple):
    """How one matrix is spread over a warp."""

    type: str
    height: int
    width: int
    lines_are_rows: bool
    run: int  # how many neighbouring elements of a line a lane holds
    tiles: tuple[tuple[int, int], ...]  # the row and column at which each starts, in the order of the registers

    @property
    def per_register(self) -> int:
        """How many elements a register holds."""
        return max(4 // ELEMENT_BYTES[self.type], 1)

    @property
    def registers(self) -> int:
        """How many registers a lane needs. Those of `wmma` for halves may have copies of them after that."""
        return len(self.tiles) * self.run // self.per_register

    def cells(self) -> Integers:
        """Returns row * width + column for each element of each lane."""
        line, place = np.divmod(np.arange(WARP), _LANES_A_LINE)
        lines, along = line[:, None], place[:, None] * self.run + np.arange(self.run)
        rows, columns = (lines, along) if self.lines_are_rows else (along, lines)
        return np.hstack([(top + rows) * self.width + left + columns for top, left in self.tiles])


class TensorProduct(NamedTuple):
    """What an `mma` or `wmma.mma` opcode computes: D = A x B + C."""

    shape: TileShape
    a: Fragment
    b: Fragment
    c: Fragment
    d: Fragment
    saturates: bool
    terms_at_once: int  # how many products are added before the sum is rounded


def shape_in(opcode: str) -> TileShape:
    """Returns the shape that an opcode names, as in "m16n8k16"."""
    found = re.search(r"\.m(8|16|32)n(8|16|32)k(4|8|16|32)\b", opcode)
    if not found:
        raise PtxError(opcode)
    return TileShape(*map(int, found.groups()))


@cache
def fragment(role: Role, shape: TileShape, type_name: str) -> Fragment:
    """Returns the layout of A, of B or of an accumulator."""
    if shape.n == 32:  # the hardware has no such shape, and computes the transposed product
        other = fragment(_OPPOSITE[role], TileShape(shape.n, shape.m, shape.k), type_name)
        transposed = tuple((left, top) for top, left in other.tiles)
        return Fragment(type_name, other.width, other.height, not other.lines_are_rows, other.run, transposed)
    height, width = {"a": (shape.m, shape.k), "b": (shape.k, shape.n), "c": (shape.m, shape.n)}[role]
    run = 2 if role == "c" else max(4 // ELEMENT_BYTES[type_name], 1)
    lines_are_rows = role != "b"
    tall, wide = (_LINES, _LANES_A_LINE * run) if lines_are_rows else (_LANES_A_LINE * run, _LINES)
    if height % tall or width % wide:
        raise PtxError(type_name)
    # In each band of 16 rows, the registers go down and then across.
    corners = product(range(0, height, tall), range(0, width, wide))
    tiles = tuple(sorted(corners, key=lambda corner: (corner[0] // 16, corner[1], corner[0])))
    return Fragment(type_name, height, width, lines_are_rows, run, tiles)


@cache
def tensor_product(opcode: str) -> TensorProduct | None:
    """Returns what the opcode computes, or None if it is not a dense product in a type that we have."""
    parts = opcode.split(".")
    types = [part for part in parts if part in ELEMENT_BYTES]
    if opcode.startswith("wmma.mma.") and len(types) == 2 and "s32" not in types:
        types[1:1] = ["f16", "f16"]  # the oldest form names only the accumulators
    if not opcode.startswith(("mma.sync.", "wmma.mma.")) or len(types) != 4 or {"rz", "rm", "rp"} & set(parts):
        return None
    try:
        shape = shape_in(opcode)
        a, b = fragment("a", shape, types[1]), fragment("b", shape, types[2])
        c, d = fragment("c", shape, types[3]), fragment("c", shape, types[0])
    except PtxError:
        return None
    terms_at_once = 4 if parts[0] == "wmma" and a.type == "tf32" else shape.k
    return TensorProduct(shape, a, b, c, d, "satfinite" in parts, terms_at_once)
