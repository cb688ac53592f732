"""Finds the loads that the optimiser may have taken out of an `if`.

`if (t == 0) sum += part[0]` becomes a load by every thread, and a `selp` that drops the value for all but one. Such a
load races only for the threads that keep it. The optimiser dares this only at a fixed address, which cannot stray.
"""

from collections import defaultdict
from collections.abc import Collection, Mapping
from typing import NamedTuple

from grader.cuda.devices.cpu.decoding.control_flow import negated, registers_of
from grader.cuda.devices.cpu.operations import operation
from grader.cuda.ptx.functions import PtxFunction, Statement
from grader.cuda.ptx.operands import members, parse_address

SharedElement = tuple[str, int]  # a variable, and an offset in it
_MOST_REGISTERS = 32  # that one value is followed through; the optimiser takes out only a few instructions
_MOST_ELEMENTS = 16  # each may take a number for every thread


class Speculation(NamedTuple):
    """The loads whose values can have an effect only by passing a gate, and those gates.

    A gate has a predicate, as "%p1" or "!%p1", for each element whose value it may let pass.
    """

    loads: frozenset[Statement] = frozenset()
    gates: Mapping[Statement, set[tuple[SharedElement, str]]] = {}


class _Flow(NamedTuple):
    """The registers that a loaded value gets into before any gate, and those gates, unless it can avoid them."""

    held: list[str]
    gates: dict[Statement, str]


def speculation_in(function: PtxFunction) -> Speculation:
    """Returns the function's loads of shared memory that only some threads may use."""
    fixed = [each for each in function.statements if each.opcode[:9] == "ld.shared" and each.operands[1][1] != "%"]
    users, loads, gates, elements = defaultdict(list), set(), defaultdict(set), set[SharedElement]()
    for statement in function.statements if fixed else ():
        for name in (*registers_of(statement)[0], statement.guard.lstrip("!")):
            users[name].append(statement)
    # In `a > 0 && b > 0`, neither may pass for the other's gate: both may have come too early.
    loaded = {name for load in fixed for target in members(load.operands[0]) for name in _flow(target, users).held}
    for load in fixed:
        variable, start = parse_address(load.operands[1])
        size = int(load.opcode.rpartition(".")[2][1:]) // 8
        flows = {
            (variable, start + number * size): _flow(target, users, loaded)
            for number, target in enumerate(members(load.operands[0]))
        }
        if all(flow.gates for flow in flows.values()) and len(elements | flows.keys()) <= _MOST_ELEMENTS:
            loads.add(load)
            elements |= flows.keys()
            for element, flow in flows.items():
                for gate, predicate in flow.gates.items():
                    gates[gate].add((element, predicate))
    return Speculation(frozenset(loads), dict(gates))


def _flow(register: str, users: Mapping[str, list[Statement]], no_gates: Collection[str] = ()) -> _Flow:
    held, gates, escapes = [register], {}, False
    for name in held:
        for user in users.get(name, ()):
            predicate = _opening(user, held)
            gates[user] = "" if predicate.lstrip("!") in no_gates else predicate
            is_pure = user.opcode.startswith(("mov.", "selp.")) or operation(user.opcode)
            if user.guard or not is_pure or len(held) > _MOST_REGISTERS:
                escapes = True
            elif not gates[user]:
                held += [each for each in registers_of(user)[1] if each not in held]
    return _Flow(held, {gate: predicate for gate, predicate in gates.items() if predicate and not escapes})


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
