"""Finds the loads that the optimiser may have taken out of an `if`.

`if (t == 0) sum += part[0]` becomes a load by every thread, and a `selp` that drops the value for all but one. Such a
load races only for the threads that keep it. The optimiser dares this only at a fixed address, which cannot stray.
"""

from collections import defaultdict
from collections.abc import Mapping
from typing import NamedTuple

from grader.cuda.devices.cpu.decoding.control_flow import negated, registers_of
from grader.cuda.devices.cpu.operations import operation
from grader.cuda.ptx.functions import PtxFunction, Statement

_MOST_REGISTERS = 32  # that one value is followed through; the optimiser takes out only a few instructions


class Speculation(NamedTuple):
    """The loads whose values can have an effect only by passing a gate, and those gates."""

    loads: frozenset[Statement] = frozenset()
    gates: Mapping[Statement, set[str]] = {}  # each with the predicates, as "%p1" or "!%p1", that let a value pass


def speculation_in(function: PtxFunction) -> Speculation:
    """Returns the function's loads of shared memory that only some threads may use."""
    fixed = [
        each
        for each in function.statements
        if each.opcode.startswith("ld.shared") and not each.operands[1].startswith("[%")
    ]
    users, loads, gates = defaultdict(list), set(), defaultdict(set)
    for statement in function.statements if fixed else ():
        for name in (*registers_of(statement)[0], statement.guard.lstrip("!")):
            users[name].append(statement)
    for load in fixed:
        for gate, predicate in _gates_of(load, users).items():
            loads.add(load)
            gates[gate].add(predicate)
    return Speculation(frozenset(loads), dict(gates))


def _gates_of(load: Statement, users: Mapping[str, list[Statement]]) -> dict[Statement, str]:
    """Returns the gates that a loaded value meets, or none if it can have an effect by any other way."""
    held, gates = list(registers_of(load)[1]), {}
    for name in held:
        for user in users.get(name, ()):
            gates[user] = _opening(user, held)
            is_pure = user.opcode.startswith(("mov.", "selp.")) or operation(user.opcode)
            if user.guard or not is_pure or len(held) > _MOST_REGISTERS:
                return {}
            held += [] if gates[user] else [each for each in registers_of(user)[1] if each not in held]
    return {gate: predicate for gate, predicate in gates.items() if predicate}


def _opening(statement: Statement, held: list[str]) -> str:
    """Returns the predicate under which a statement passes on what these registers hold, or "" if it always may."""
    sources = statement.operands[1:]
    are_held = [each.lstrip("!") in held for each in sources]
    if sum(are_held) != 1:
        return ""
    if statement.opcode.startswith("selp.") and not are_held[2]:
        return sources[2] if are_held[0] else negated(sources[2])
    if statement.opcode in ("and.pred", "or.pred"):
        other = sources[are_held[0]]
        return other if statement.opcode == "and.pred" else negated(other)
    return ""
