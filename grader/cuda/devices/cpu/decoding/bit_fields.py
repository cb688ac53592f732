"""Finds the assignments to bit fields in a -G build.

The compiler loads the whole byte, clears the field with `and`, sets it with `or` and stores the byte again. The first
such assignment to a new struct loads unset memory, which is no fault. So that `and` gets an opcode of our own, `clear`,
whose result counts as set.
"""

from msgspec.structs import replace

from grader.cuda.ptx.functions import PtxFunction
from grader.cuda.ptx.operands import is_literal


def with_bit_fields_marked(function: PtxFunction) -> PtxFunction:
    """Returns the function with `clear` for the `and` of each assignment to a bit field."""
    statements = list(function.statements)
    for number in range(len(statements) - 3 if function.debug else 0):
        if not statements[number + 1].opcode.startswith("and.b"):
            continue
        load, mask, merge, store = statements[number : number + 4]
        is_update = (load.opcode[:3], merge.opcode[:3], store.opcode[:3]) == ("ld.", "or.", "st.")
        if is_update and load.operands[1:] == store.operands[:1] and is_literal(mask.operands[-1]):
            statements[number + 1] = replace(mask, opcode=mask.opcode.replace("and", "clear"))
    return replace(function, statements=statements)
