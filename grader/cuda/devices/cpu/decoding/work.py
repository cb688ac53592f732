"""Decides how much arithmetic each instruction counts for, so that only work on the data is counted.

Three things need more than the opcode. ceil(width / 16.0) is done in floats, but is no part of a product. Integer
multiplications mostly work out indices. And CUDA's headers write bfloat16 additions and multiplications as fused
multiply-adds, with a factor of 1 or a term of -0.
"""

import re
from collections import Counter
from functools import cached_property
from math import prod
from typing import NamedTuple

from msgspec.structs import replace

from grader.cuda.devices.cpu.decoding.control_flow import registers_of
from grader.cuda.devices.cpu.decoding.fragments import tensor_product
from grader.cuda.devices.cpu.machine.lanes import WARP
from grader.cuda.devices.cpu.operations import operation
from grader.cuda.ptx.functions import PtxFunction, Statement

# How many multiplications each does.
INTEGER_MULTIPLIES = {"mul": 1, "mad": 1, "mul24": 1, "mad24": 1, "dp2a": 2, "dp4a": 4}

_INTEGER_TO_FLOAT = re.compile(r"cvt\..*f(32|64)\.[su]\d+")
_SIZE_ARITHMETIC = {"mov", "cvt", "add", "sub", "mul", "mad", "fma", "div", "rcp", "shl", "shr", "neg", "min", "max"}
_ONES = {"0f3f800000", "0fbf800000", "0x3f80", "0xbf80", "0x3f803f80", "0xbf80bf80"}  # with either sign
_NEGATIVE_ZEROS = {"0f80000000", "0x8000", "0x80008000"}


class Arithmetic(NamedTuple):
    """What one thread does in an instruction or a basic block."""

    flops: int = 0
    multiplies: int = 0
    integer_multiplies: int = 0
    tensor_multiplies: int = 0


class WorkAnalysis:
    """Counts the arithmetic of one function's instructions."""

    def __init__(self, function: PtxFunction, is_kernel: bool) -> None:
        self._function, self._is_kernel = function, is_kernel

    def arithmetic_of(self, statement: Statement) -> Arithmetic:
        """Returns what the statement counts for."""
        parts, operands = statement.opcode.split("."), statement.operands
        if parts[0] in ("atom", "red"):
            known = operation(f"add.{parts[-1]}") if "add" in parts else None
            return Arithmetic(known.flops if known else 0)
        if product := tensor_product(statement.opcode):
            share = prod(product.shape) // WARP
            return Arithmetic(0, 0, share, share) if product.d.type == "s32" else Arithmetic(2 * share, share, 0, share)
        known = operation(statement.opcode)
        if known is None or len(operands) != 1 + len(known.sources):
            return Arithmetic()
        if not known.flops:
            is_data = parts[0] in INTEGER_MULTIPLIES and self._loaded_registers.issuperset(operands[1:3])
            return Arithmetic(integer_multiplies=INTEGER_MULTIPLIES[parts[0]] if is_data else 0)
        if operands[0] in self._size_registers:
            return Arithmetic()
        if parts[0] == "fma":
            left, right, term = (self._literals.get(name, name).lower().rstrip("u") for name in operands[1:])
            if left in _ONES or right in _ONES:
                return Arithmetic(known.multiplies, 0)
            if term in _NEGATIVE_ZEROS:
                return Arithmetic(known.multiplies, known.multiplies)
        return Arithmetic(known.flops, known.multiplies)

    def unfused(self, statement: Statement) -> Statement:
        """Returns a multiply-add of two loaded values as one that rounds twice, which is five times as quick to run.

        That is only for launches whose product is held to a tolerance. Indices stay exact.
        """
        is_fused = statement.opcode in ("fma.rn.f32", "fma.rn.f64") and not self._function.debug
        if is_fused and self._loaded_registers.issuperset(statement.operands[1:3]):
            return replace(statement, opcode=statement.opcode.replace("fma.rn", "unfused"))
        return statement

    @cached_property
    def _times_set(self) -> Counter[str]:
        return Counter(name for statement in self._function.statements for name in registers_of(statement)[1])

    @cached_property
    def _literals(self) -> dict[str, str]:
        """The registers that only ever hold one number."""
        moves = [each.operands for each in self._function.statements if each.opcode.startswith("mov.")]
        return {move[0]: move[-1] for move in moves if move and move[-1][0] == "0" and self._times_set[move[0]] == 1}

    @cached_property
    def _size_registers(self) -> set[str]:
        """The registers that are set once, from nothing but the kernel's parameters, its launch and constants."""
        statements = self._function.statements
        found: set[str] = set()
        if not self._is_kernel or not any(_INTEGER_TO_FLOAT.match(each.opcode) for each in statements):
            return found
        parameters = {parameter.name for parameter in self._function.parameters}
        for statement in statements:
            reads, writes = registers_of(statement)
            is_parameter = statement.opcode.startswith("ld.param") and parameters.issuperset(reads)
            from_sizes = all(name in found or not self._times_set[name] for name in reads)
            if is_parameter or (from_sizes and statement.opcode.partition(".")[0] in _SIZE_ARITHMETIC):
                found.update(name for name in writes if self._times_set[name] == 1)
        return found

    @cached_property
    def _loaded_registers(self) -> set[str]:
        """The registers that may hold a value from memory, or one computed from such a value. Parameters are not."""
        found: list[str] = []
        computed_from: dict[str, list[str]] = {}
        for statement in self._function.statements:
            reads, writes = registers_of(statement)
            if statement.opcode.startswith("ld"):
                found += [] if statement.opcode.startswith("ld.param") else writes
            elif not statement.opcode.startswith("setp"):
                for name in reads:
                    computed_from.setdefault(name, []).extend(writes)
        for name in found:
            found += computed_from.pop(name, [])
        return set(found)
