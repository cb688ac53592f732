"""Relates a function's statements to its source: their scopes and loops, and the variables that they assign.

A -G build copies each value that a variable takes into a register that is that variable's alone. So a variable holds
whatever was last written to any of its registers. DWARF's own ranges follow the order of the text, not of the run, and
would give a variable in an `else` the register that it had in the `if`.
"""

from collections import defaultdict
from typing import NamedTuple

from grader.cuda.devices.cpu.decoding.control_flow import BasicBlock
from grader.cuda.devices.cpu.decoding.local_arrays import FrameLayout
from grader.cuda.devices.cpu.decoding.source_variables import FunctionSource, Scalar
from grader.cuda.ptx.functions import Statement
from grader.cuda.ptx.operands import is_literal, literal_bits
from grader.records import Place


class SourceLoop(NamedTuple):
    """A loop of the student's."""

    place: Place
    blocks: frozenset[BasicBlock]
    turn_start: BasicBlock  # where its body begins, after any condition


class HeldScalar(NamedTuple):
    """One scalar of a variable, and its offset in the piece of the stack frame that holds it."""

    variable: int
    scalar: Scalar
    offset: int = 0


class SourceMap:
    """What a person who steps through one function needs to know of it."""

    def __init__(self, source: FunctionSource, frame: FrameLayout | None, entry: BasicBlock) -> None:
        self.source, self.blocks, function = source, _reachable(entry), source.function
        self.loops = _loops(self.blocks) if function.debug else []  # the optimiser unrolls them
        self.strides = _strides(function.statements)
        self.held: dict[str, list[HeldScalar]] = defaultdict(list)  # by register, or by piece of the frame
        self._positions = {id(statement): position for position, statement in enumerate(function.statements)}
        for number, variable in enumerate(self.source.variables):
            for name, offset in variable.homes:
                name, start = frame.locate(offset) if frame and offset is not None else (name, 0)
                self.held[name] += [HeldScalar(number, each, start + each.offset) for each in variable.scalars]

    def scopes_at(self, statement: Statement | None) -> tuple[int, ...]:
        """Returns the scopes that a statement is in."""
        position = self._positions.get(id(statement), -1)
        return tuple(number for number, scope in enumerate(self.source.scopes) if position in scope.statements)

    def loops_at(self, block: BasicBlock) -> tuple[int, ...]:
        """Returns the loops that a basic block is in, outermost first."""
        return tuple(number for number, loop in enumerate(self.loops) if block in loop.blocks)


def _reachable(entry: BasicBlock) -> list[BasicBlock]:
    """Returns a function's basic blocks, each at the position that is its number."""
    blocks, seen = [entry], {entry}
    for block in blocks:
        blocks += [each for each in dict.fromkeys(block.successors) if each not in seen]
        seen.update(block.successors)
    return sorted(blocks, key=lambda block: block.number)


def _loops(blocks: list[BasicBlock]) -> list[SourceLoop]:
    """Returns the natural loops, outermost first."""
    before: dict[BasicBlock, list[BasicBlock]] = defaultdict(list)
    for block in blocks:
        for successor in block.successors:
            before[successor].append(block)
    loops = []
    for header in blocks:
        body, found = {header}, [each for each in before[header] if each.number >= header.number]
        if not found:
            continue
        for block in found:
            found += before[block] if block not in body and block.number > header.number else []
            body.add(block)
        inside = sorted(body, key=lambda block: block.number)
        if place := next(filter(None, map(_first_place, inside)), None):
            loops.append(SourceLoop(place, frozenset(body), _turn_start(inside, place)))
    return loops


def _first_place(block: BasicBlock) -> Place | None:
    return next((each.place for each in (*block.statements, block.ending) if each and each.has_line), None)


def _turn_start(inside: list[BasicBlock], place: Place) -> BasicBlock:
    """Returns the block after a loop's condition, or its first block if the condition comes last."""
    test = next((block for block in inside if any(each not in inside for each in block.successors)), None)
    if test and test.ending and test.ending.place == place:
        after = next((each for each in test.successors if each in inside), inside[0])
        while not after.statements and after.ending and after.ending.opcode == "bra.uni" and after is not inside[0]:
            after = after.successors[0]  # the jump into the body, which has the condition's line
        return after
    return inside[0]


def _strides(statements: list[Statement]) -> dict[str, set[int]]:
    """Returns the strides of all but the last index of each variable. DWARF does not describe shared arrays."""
    scales: dict[str, int] = {}  # of the registers that hold an index times a constant
    pointers: dict[str, tuple[str, int]] = {}  # the variable that each points into, and the stride last added
    strides: dict[str, set[int]] = defaultdict(set)
    for statement in (each for each in statements if len(each.operands) > 1):
        name, (target, first, *rest) = statement.opcode.partition(".")[0], statement.operands
        if name in ("mov", "cvta") and (first in pointers or first[0] == "_"):
            pointers[target] = pointers.get(first, (first, 0))
        elif name in ("shl", "mul") and statement.opcode[-3] in "bsu" and rest and is_literal(rest[0]):
            factor = literal_bits(rest[0], "u32")
            scales[target] = 1 << factor % 32 if name == "shl" else factor
        elif name == "add" and first in pointers and rest:
            (variable, outer), inner = pointers[first], scales.get(rest[0], 0)
            pointers[target] = variable, inner
            if outer > inner:
                strides[variable].add(outer)
    return strides
