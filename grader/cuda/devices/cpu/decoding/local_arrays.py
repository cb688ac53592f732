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


def with_frame_split(function: PtxFunction) -> PtxFunction:
    """Returns the function with a variable for each local array, and its statements changed to use them."""
    frame = next((each for each in function.variables.values() if each.name.startswith(FRAME)), None)
    if frame is None:
        return function
    starts = sorted({0, *(int(each.operands[2]) for each in function.statements if _takes_address(each))})
    bases = {start: start for start in starts}

    def start_of(offset: int) -> int:
        return starts[bisect_right(starts, offset) - 1]

    # A variable whose address is never taken stays with the piece before it, which must then keep its alignment.
    for statement in function.statements:
        for offset in _DIRECT.findall(",".join(statement.operands)):
            if (start := start_of(int(offset or 0))) != int(offset or 0):
                bases[start] = start - start % frame.align

    def located(offset: int) -> tuple[str, str]:
        return piece_name(frame.name, start_of(offset)), str(offset - bases[start_of(offset)])

    def moved(statement: Statement) -> Statement:
        if _takes_address(statement):
            return replace(statement, operands=(statement.operands[0], *located(int(statement.operands[2]))))
        operands = (_DIRECT.sub(lambda at: "[{}+{}]".format(*located(int(at[1] or 0))), x) for x in statement.operands)
        return replace(statement, operands=tuple(operands))

    pieces = [
        PtxVariable(piece_name(frame.name, start), "local", "b8", end - bases[start], frame.align)
        for start, end in zip(starts, [*starts[1:], frame.size], strict=True)
    ]
    variables = function.variables | {piece.name: piece for piece in pieces}
    return replace(function, statements=list(map(moved, function.statements)), variables=variables)


def _takes_address(statement: Statement) -> bool:
    return statement.opcode == "add.u64" and statement.operands[1] in ("%SP", "%SPL")
