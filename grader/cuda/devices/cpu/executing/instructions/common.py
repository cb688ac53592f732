"""What a decoded instruction is, and the helpers that decoders share for reading operands and spreading taint."""

from collections.abc import Callable
from functools import lru_cache, reduce
from typing import NamedTuple

import numpy as np

from grader.cuda.devices.cpu.decoding.control_flow import registers_of
from grader.cuda.devices.cpu.executing.group import Registers, ThreadGroup
from grader.cuda.devices.cpu.machine.values import Value, constant, retyped
from grader.cuda.devices.cpu.operations import DTYPES
from grader.cuda.devices.cpu.watching.unset_values import CLEAN, Taint, UnsetSource, as_computed
from grader.cuda.ptx.functions import Statement
from grader.cuda.ptx.operands import is_literal, literal_bits

Action = Callable[[ThreadGroup], None]
Reader = Callable[[Registers], Value]


class Instruction(NamedTuple):
    """A statement that is ready to run for a group of threads."""

    run: Action
    spread: Action  # moves the taint of unset values; called just before `run`, and only if there is any
    weight: int = 1  # its cost in steps of the budget


@lru_cache(maxsize=4096)
def reader(operand: str, type_name: str) -> Reader:
    """Returns a function that gives the value of a register or a literal as that type."""
    dtype, size = DTYPES[type_name], DTYPES[type_name].itemsize
    if operand[0] == "!":
        read = reader(operand[1:], type_name)
        return lambda registers: ~read(registers)
    if is_literal(operand):
        literal = constant(literal_bits(operand, type_name), dtype)
        return lambda _: literal

    def read_register(registers: Registers) -> Value:
        value = registers[operand]
        if value.dtype is dtype:
            return value
        return value.view(dtype) if value.itemsize == size else retyped(value, dtype)

    return read_register


def do_nothing(_: ThreadGroup) -> None:
    """Is the action of an instruction that has no effect, or that moves no taint."""
    pass


def taint_at_use(group: ThreadGroup, name: str, statement: Statement) -> Taint:
    """Returns a register's taint. If this is the first use of an unset register, any hazard will be placed here."""
    if name not in group.taint:
        return CLEAN
    group.batch.budget.spend(4, len(group.taint[name]))
    source = UnsetSource(statement.place, register=f"{group.function} {name}")
    return group.batch.unset.with_source(group.taint[name], group.lanes, source)


def set_taint(group: ThreadGroup, name: str, taint: Taint | None) -> None:
    """Sets a register's taint, or removes it if every thread's value is set."""
    if taint is not None and np.count_nonzero(taint):
        group.taint[name] = taint
    else:
        group.taint.pop(name, None)


def spread_from_sources(statement: Statement) -> Action:
    """Returns the usual spread of taint: a result is unset if any source is."""
    reads, writes = registers_of(statement)

    def spread(group: ThreadGroup) -> None:
        taints = [taint_at_use(group, name, statement) for name in reads if name in group.taint]
        taint = as_computed(reduce(np.maximum, taints)) if taints else None
        for name in writes:
            set_taint(group, name, taint)

    return spread


def spread_by_copy(targets: list[str], source: str) -> Action:
    """Returns the spread of a plain copy, which does not count as a use."""

    def spread(group: ThreadGroup) -> None:
        taint = group.taint.get(source)
        for name in targets:
            set_taint(group, name, taint)

    return spread


def report_if_unset(group: ThreadGroup, name: str, statement: Statement) -> None:
    """Notes that the register decides an address or a branch, which is a hazard if it is unset."""
    if name in group.taint:
        group.batch.budget.spend(20, group.lanes.count)
        group.batch.unset.report_if_unset(taint_at_use(group, name, statement), group.lanes)
