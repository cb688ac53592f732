"""Enters and leaves functions. A parameter is a small local variable of the caller, which the callee is lent."""

import numpy as np

from grader.cuda.devices.cpu.decoding.control_flow import BasicBlock
from grader.cuda.devices.cpu.executing.driver_functions import BUILTINS, call_builtin
from grader.cuda.devices.cpu.executing.group import Registers, StackFrame, ThreadGroup
from grader.cuda.devices.cpu.executing.program import DecodedFunction, DecodedProgram
from grader.cuda.devices.cpu.executing.state import SHARED_MASK, BlockBatch
from grader.cuda.devices.cpu.machine.lanes import Lanes
from grader.cuda.devices.cpu.machine.memory import Region
from grader.cuda.devices.cpu.machine.special_registers import RESERVED_SHARED, is_special, special
from grader.cuda.devices.cpu.machine.values import UNSIGNED, Value
from grader.cuda.devices.cpu.watching.unset_values import FRESH
from grader.cuda.devices.interface import Fault
from grader.cuda.ptx.functions import Statement
from grader.cuda.ptx.operands import members
from grader.records import Place

DEEPEST = 256


def start(batch: BlockBatch, code: DecodedFunction, arguments: list[Region]) -> ThreadGroup:
    """Returns a group of all the batch's threads, at the start of the kernel."""
    given = {
        each.name: _address(region.address) for each, region in zip(code.function.parameters, arguments, strict=True)
    }
    return ThreadGroup(batch, batch.all_lanes, *_entered(batch, batch.all_lanes, code, given, None, 0))


def callee_of(statement: Statement) -> str:
    """Returns the called function's name, or the register that holds its address."""
    return next(operand for operand in statement.operands if operand[0] != "(")


def call(group: ThreadGroup, program: DecodedProgram, statement: Statement, name: str, after: BasicBlock) -> None:
    """Moves the group into the named function. It will go on at `after` when that returns."""
    position = statement.operands.index(callee_of(statement))
    results = members(statement.operands[0]) if position else []
    arguments = [
        member for operand in statement.operands[position + 1 :] if operand[0] == "(" for member in members(operand)
    ]
    if name not in program.module.functions:
        if name not in BUILTINS:
            raise group.stop(Fault("unsupported", statement.place, detail=name, reason="unknown-function"))
        call_builtin(group, name, statement.place, arguments, results)
        group.block = after
        return
    if len(group.callers) >= DEEPEST:
        raise group.stop(Fault("stack-overflow", statement.place, detail=str(DEEPEST), reason="call-depth"))
    code = program.function(name)
    declared = (*code.function.results, *code.function.parameters)
    given = {each.name: group.registers[lent] for each, lent in zip(declared, results + arguments, strict=True)}
    group.path += (group.block.number, name)
    group.block = after
    group.drop_dead_registers()
    group.callers = group.frames
    group.resume(_entered(group.batch, group.lanes, code, given, statement.place, len(group.callers)))


def leave(group: ThreadGroup) -> None:
    """Returns the group to its caller."""
    group.resume(group.callers[-1])
    group.callers, group.path = group.callers[:-1], group.path[:-2]


def _entered(
    batch: BlockBatch, lanes: Lanes, code: DecodedFunction, given: Registers, called_from: Place | None, depth: int
) -> StackFrame:
    """Returns a new stack frame, with a value for everything that the function may read before it writes it."""
    frame = StackFrame(code.function.name, called_from, code.entry, given, {}, {})
    batch.budget.spend(10 + 3 * len(code.entry.live), lanes.count // 8)
    for name in sorted(code.entry.live.difference(given)):
        if name in code.variables:
            given[name] = _address(_variable_address(batch, lanes, code, name, depth))
        elif width := code.function.width_of(name):
            given[name], frame.taint[name] = np.zeros(1, UNSIGNED[width]), FRESH
        elif name == RESERVED_SHARED.name:
            given[name] = _address(batch.shared_region(RESERVED_SHARED).address & SHARED_MASK)
        elif name[0] == "%" or is_special(name):
            given[name] = special(name, lanes, batch.state.launch)
        else:
            given[name] = _address(batch.state.symbols.function_address(name))
    return frame


def _variable_address(batch: BlockBatch, lanes: Lanes, code: DecodedFunction, name: str, depth: int) -> int:
    variable = code.variables[name]
    if variable.space == "shared":
        return batch.shared_region(variable).address & SHARED_MASK
    if variable.space in ("global", "const"):
        return batch.state.symbols.region(variable).address
    region = batch.local_region(name, variable, depth)
    if variable.space == "local":
        region.reset(lanes.index)
        batch.budget.spend(5 + region.stride * lanes.count // 4000)
    return region.address


def _address(address: int) -> Value:
    return np.array([address], np.uint64)
