"""Follows the traced thread's products into the values that it stores. See `watching/thread_trace.py`.

A thread may compute many results at once, so its list of multiplications alone does not explain one of them.
"""

from collections.abc import Callable

from grader.cuda.devices.cpu.decoding.control_flow import registers_of
from grader.cuda.devices.cpu.executing import access
from grader.cuda.devices.cpu.executing.group import ThreadGroup
from grader.cuda.devices.cpu.executing.instructions import transfers
from grader.cuda.devices.cpu.executing.instructions.common import Action, reader
from grader.cuda.devices.cpu.machine.memory import Region
from grader.cuda.devices.cpu.watching.access_log import AccessSite
from grader.cuda.devices.cpu.watching.thread_trace import ThreadRecorder
from grader.cuda.ptx.functions import Statement
from grader.cuda.ptx.operands import members

# Takes the recorder, the group, and the traced thread's position in the group.
_Rule = Callable[[ThreadRecorder, ThreadGroup, int], None]


def terms_action(statement: Statement) -> Action:
    """Returns the action that notes which multiplications the statement's results are made from."""
    rule = _RULES.get(statement.opcode.partition(".")[0], _compute)(statement)

    def run(group: ThreadGroup) -> None:
        recorder = group.batch.state.recorder
        if recorder and (position := recorder.position_in(group.lanes)) is not None:
            rule(recorder, group, position)

    return run


def _compute(statement: Statement) -> _Rule:
    reads, writes = registers_of(statement)

    def follow(recorder: ThreadRecorder, group: ThreadGroup, _: int) -> None:
        depth, terms, group.batch.new_terms = len(group.callers), group.batch.new_terms, 0
        for name in reads:
            terms |= recorder.terms.get((depth, name), 0)
        for name in writes:
            recorder.terms[depth, name] = terms

    return follow


def _select(statement: Statement) -> _Rule:
    target, yes, no, condition = statement.operands
    read_condition = reader(condition, "pred")

    def follow(recorder: ThreadRecorder, group: ThreadGroup, position: int) -> None:
        chosen = yes if read_condition(group.registers).take(position, mode="clip") else no
        recorder.terms[len(group.callers), target] = recorder.terms.get((len(group.callers), chosen), 0)

    return follow


def _elements(group: ThreadGroup, site: AccessSite, position: int) -> list[tuple[Region, int]]:
    """Returns the region and offset of each element that the thread accesses."""
    address = int(access.addresses_of(group, site)[position])
    region = group.batch.region_near(address)
    return [(region, address - region.address + at) for at in range(0, site.width, site.size)] if region else []


def _load(statement: Statement) -> _Rule:
    site, targets = transfers.site_of(statement, "read", statement.operands[1]), members(statement.operands[0])

    def follow(recorder: ThreadRecorder, group: ThreadGroup, position: int) -> None:
        for name, element in zip(targets, _elements(group, site, position), strict=False):
            recorder.terms[len(group.callers), name] = recorder.terms.get(element, 0)

    return follow


def _store(statement: Statement) -> _Rule:
    """Also for atomics, which add to what the element was made from."""
    is_atomic = not statement.opcode.startswith("st")
    site = transfers.site_of(statement, "write", next(each for each in statement.operands if each[0] == "["))
    sources = members(statement.operands[-1])

    def follow(recorder: ThreadRecorder, group: ThreadGroup, position: int) -> None:
        for name, element in zip(sources, _elements(group, site, position), strict=False):
            earlier = recorder.terms.get(element, 0) if is_atomic else 0
            recorder.add_store(site.place, *element, earlier | recorder.terms.get((len(group.callers), name), 0))

    return follow


_RULES: dict[str, Callable[[Statement], _Rule]] = {
    **dict.fromkeys(("ld", "ldu"), _load),
    **dict.fromkeys(("st", "atom", "red"), _store),
    "selp": _select,
}
