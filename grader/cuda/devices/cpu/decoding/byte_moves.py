"""Recognises the instructions that only move bytes about, as compilers do to pack and unpack narrow numbers."""

from grader.cuda.devices.cpu.operations import DTYPES
from grader.cuda.ptx.functions import Statement
from grader.cuda.ptx.operands import is_literal, literal_bits, members

ByteSource = tuple[str, int] | None  # an operand and the number of its byte; None for a zero or a copy of the sign
ByteSources = dict[str, list[ByteSource]]  # for each register that is written, lowest byte first


def byte_sources(statement: Statement) -> ByteSources | None:
    """Returns where each byte of each result comes from, or None if the instruction does more than move bytes."""
    name, *parts = statement.opcode.split(".")
    if name not in ("mov", "cvt", "shl", "shr", "and", "bfe", "bfi", "prmt") or parts[-1] == "pred":
        return None
    target, *sources = statement.operands
    size = DTYPES[parts[-1]].itemsize
    if name == "mov":
        moved = [byte for each in members(sources[0]) for byte in _bytes(each, size // len(members(sources[0])))]
        share = size // len(members(target))
        return {each: moved[number * share : (number + 1) * share] for number, each in enumerate(members(target))}
    if name == "cvt":  # two floats to a pair of halves, the second in the low half
        return {target: _bytes(sources[1], 2) + _bytes(sources[0], 2)} if len(sources) == 2 else None
    data, controls = (sources[:2], sources[2:]) if name in ("bfi", "prmt") else (sources[:1], sources[1:])
    if len(parts) > 1 or not all(map(is_literal, controls)):
        return None
    result = _rearranged(name, [_bytes(each, size) for each in data], [literal_bits(each, "u64") for each in controls])
    return None if result is None else {target: result[:size]}


def _bytes(operand: str, count: int) -> list[ByteSource]:
    return [None if is_literal(operand) else (operand, byte) for byte in range(count)]


def _rearranged(name: str, data: list[list[ByteSource]], controls: list[int]) -> list[ByteSource] | None:
    first = data[0]
    if name == "and":
        return [byte if controls[0] >> 8 * number & 0xFF else None for number, byte in enumerate(first)]
    if name == "prmt":
        selectors = [controls[0] >> 4 * number & 0xF for number in range(4)]
        return [(first + data[1])[selector] if selector < 8 else None for selector in selectors]
    if any(control % 8 or not 0 <= control <= 64 for control in controls):
        return None
    start, length = controls[0] // 8, controls[-1] // 8
    zeros: list[ByteSource] = [None] * 8
    if name == "shl":
        return zeros[:start] + first
    if name == "bfi":
        return data[1][:start] + first[:length] + data[1][start + length :]
    return (first[start:] if name == "shr" else first[start : start + length]) + zeros
