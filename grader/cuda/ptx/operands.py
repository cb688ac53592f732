"""Reads the operands of an instruction: names, lists and numbers."""

import re
import struct
from functools import lru_cache

from grader.cuda.ptx.module import PtxError

NAME = re.compile(r"(?<![\w$.])[%$A-Za-z_][\w$#.]*")  # of a register, variable, label or function
_ADDRESS = re.compile(r"\[([%$A-Za-z_][\w$#]*)(?:\+?(-?\w+))?\]")


def members(operand: str) -> list[str]:
    """Returns the members of a vector "{a,b}", a list "(a,b)" or a pair "a|b". Any other operand is its own member."""
    return [member for member in operand.strip("{}()").replace("|", ",").split(",") if member]


def parse_address(operand: str) -> tuple[str, int]:
    """Returns the register or variable of an address such as "[%rd4+16]", and its offset."""
    found = _ADDRESS.fullmatch(operand)
    if not found:
        raise PtxError(operand)
    return found[1], int(found[2] or "0", 0)


def is_literal(operand: str) -> bool:
    """Returns whether the operand is a number."""
    return operand[0] in "-+.0123456789"


@lru_cache(maxsize=4096)
def literal_bits(text: str, type_name: str) -> int:
    """Returns the bits of a number as that type. An integer may have more bits than the type holds."""
    prefix, packing = text[:2].lower(), {"f16": "<e", "f32": "<f", "f64": "<d"}.get(type_name)
    if prefix in ("0f", "0d"):
        written = "<f" if prefix == "0f" else "<d"
        if packing in (None, written):
            return int(text[2:], 16)
        (value,) = struct.unpack(written, bytes.fromhex(text[2:])[::-1])
    elif packing and prefix != "0x":
        value = float(text)
    else:
        digits = text.rstrip("Uu")
        return int(digits, 8 if re.fullmatch(r"-?0\d+", digits) else 0)
    assert packing
    return int.from_bytes(struct.pack(packing, value), "little")
