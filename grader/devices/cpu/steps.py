"""An instruction made ready to run, and the pieces from which instructions are made."""

from collections.abc import Callable
from functools import reduce
from typing import NamedTuple

import numpy as np

from grader.devices.cpu.flow import registers_of
from grader.devices.cpu.group import Group, Registers
from grader.devices.cpu.operations import DTYPES
from grader.devices.cpu.ptx import Function, Statement, is_literal, literal_bits
from grader.devices.cpu.unset import Taint, computed
from grader.devices.cpu.values import Value, constant, retyped

Action = Callable[[Group], None]
Reader = Callable[[Registers], Value]


class Step(NamedTuple):
    run: Action
    spread: Action  # moves the taint of unset values; called just before `run`, and only if there is any
    weight: int = 1  # its cost in steps of the budget
    flops: int = 0
    multiplies: int = 0


def reader(operand: str, type_name: str) -> Reader:
    dtype = DTYPES[type_name]
    if operand[0] == "!":
        read = reader(operand[1:], type_name)
        return lambda registers: ~read(registers)
    if is_literal(operand):
        literal = constant(literal_bits(operand, type_name), dtype)
        return lambda _: literal

    def read_register(registers: Registers) -> Value:
        value = registers[operand]
        return value if value.dtype is dtype else retyped(value, dtype)

    return read_register


def width_of(register: str, function: Function) -> int:
    """In bytes; 0 for the sink "_"."""
    return function.widths.get(register) or function.widths.get(register.rstrip("0123456789"), 0)


def nothing(_: Group) -> None:
    pass


def taint_of(group: Group, names: list[str]) -> Taint | None:
    found = [group.taint[name] for name in names if name in group.taint]
    return reduce(np.maximum, found) if found else None


def set_taint(group: Group, name: str, taint: Taint | None) -> None:
    if taint is not None and np.count_nonzero(taint):
        group.taint[name] = taint
    else:
        group.taint.pop(name, None)


def computing(statement: Statement) -> Action:
    """The usual spread of taint: a result is unset if any source is."""
    reads, writes = registers_of(statement)

    def spread(group: Group) -> None:
        taint = taint_of(group, reads)
        if taint is not None:
            group.batch.budget.spend(6, len(taint))
            taint = computed(group.batch.origins.placed(taint, group.lanes, statement.place))
        for name in writes:
            set_taint(group, name, taint)

    return spread


def copying(targets: list[str], source: str) -> Action:
    def spread(group: Group) -> None:
        taint = group.taint.get(source)
        for name in targets:
            set_taint(group, name, taint)

    return spread


def blame(group: Group, name: str, statement: Statement) -> None:
    """The register decides an address or a branch."""
    if name in group.taint:
        group.batch.budget.spend(20, group.lanes.count)
        group.batch.origins.blame(group.taint[name], group.lanes, statement.place)
