"""Splits a function's stack frame into its local arrays, so that each has its own bounds.

The compiler packs them into one variable. It takes an array's address with `add.u64 %rd, %SP, offset`, so those offsets
are where the arrays start.
"""

import re
from bisect import bisect_right

from msgspec.structs import replace

from grader.cuda.ptx.functions import PtxFunction, Statement
from grader.cuda.ptx.module import PtxVariable

FRAME = "__local_depot"
_DIRECT = re.compile(r"\[%SPL?(?:\+(\d+))?\]")


def piece_name(frame: str, start: int) -> str:
    """Returns the name of the array that starts at this offset of the frame."""
    return f"{frame}#{start}" if start else frame


class FrameLayout:
    """Where the pieces of one function's frame start."""

    def __init__(self, function: PtxFunction, frame: PtxVariable) -> None:
        self._frame = frame
        self._starts = sorted({0, *(int(each.operands[2]) for each in function.statements if _takes_address(each))})
        self._bases = {start: start for start in self._starts}
        # A variable whose address is never taken stays with the piece before it, which must then keep its alignment.
        for statement in function.statements:
            for offset in _DIRECT.findall(",".join(statement.operands)):
                if (start := self._start_of(int(offset or 0))) != int(offset or 0):
                    self._bases[start] = start - start % frame.align

    @property
    def pieces(self) -> list[PtxVariable]:
        """A variable for each piece."""
        frame = self._frame
        return [
            PtxVariable(piece_name(frame.name, start), "local", "b8", end - self._bases[start], frame.align)
            for start, end in zip(self._starts, [*self._starts[1:], frame.size], strict=True)
        ]

    def locate(self, offset: int) -> tuple[str, int]:
        """Returns the piece that an offset of the frame lies in, and its offset there."""
        start = self._start_of(offset)
        return piece_name(self._frame.name, start), offset - self._bases[start]

    def _start_of(self, offset: int) -> int:
        return self._starts[bisect_right(self._starts, offset) - 1]


def frame_layout(function: PtxFunction) -> FrameLayout | None:
    """Returns the layout of the function's frame, or None if it has none."""
    frame = next((each for each in function.variables.values() if each.name.startswith(FRAME)), None)
    return FrameLayout(function, frame) if frame else None


def with_frame_split(function: PtxFunction) -> PtxFunction:
    """Returns the function with a variable for each local array, and its statements changed to use them."""
    layout = frame_layout(function)
    if layout is None:
        return function

    def located(offset: int) -> tuple[str, ...]:
        return tuple(map(str, layout.locate(offset)))

    def moved(statement: Statement) -> Statement:
        if _takes_address(statement):
            return replace(statement, operands=(statement.operands[0], *located(int(statement.operands[2]))))
        operands = (_DIRECT.sub(lambda at: "[{}+{}]".format(*located(int(at[1] or 0))), x) for x in statement.operands)
        return replace(statement, operands=tuple(operands))

    variables = function.variables | {piece.name: piece for piece in layout.pieces}
    return replace(function, statements=list(map(moved, function.statements)), variables=variables)


def _takes_address(statement: Statement) -> bool:
    return statement.opcode == "add.u64" and statement.operands[1] in ("%SP", "%SPL")
