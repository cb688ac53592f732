"""What each instruction does to the origins of values in a traced launch. See `watching/provenance.py`.

Each function here returns an action that runs just before its instruction. An untraced launch has none of them.
"""

from collections.abc import Callable, Iterator
from functools import reduce

import numpy as np

from grader.cuda.devices.cpu.decoding.byte_moves import ByteSources, byte_sources
from grader.cuda.devices.cpu.decoding.control_flow import registers_of
from grader.cuda.devices.cpu.decoding.work import INTEGER_MULTIPLIES, Arithmetic
from grader.cuda.devices.cpu.executing import access
from grader.cuda.devices.cpu.executing.group import ThreadGroup
from grader.cuda.devices.cpu.executing.instructions import transfers, warps
from grader.cuda.devices.cpu.executing.instructions.common import Action, reader
from grader.cuda.devices.cpu.machine.memory import Region
from grader.cuda.devices.cpu.machine.values import Integers, per_thread
from grader.cuda.devices.cpu.operations import DTYPES, Operation, operation
from grader.cuda.devices.cpu.operations.formats import FORMATS, decoded
from grader.cuda.devices.cpu.watching.access_log import AccessSite
from grader.cuda.devices.cpu.watching.provenance import (
    MIXED,
    NO_ORIGINS,
    LoadSource,
    Origins,
    ProvenanceTracker,
    combined,
    of_element,
    side_by_side,
    with_columns,
)
from grader.cuda.devices.cpu.watching.thread_trace import ThreadRecorder
from grader.cuda.devices.interface import Factor
from grader.cuda.ptx.functions import Statement
from grader.cuda.ptx.operands import members


def origin_action(statement: Statement, arithmetic: Arithmetic) -> Action:
    """Returns the action that gives the statement's results their origins, and counts its multiplications."""
    if rule := _RULES.get(statement.opcode.partition(".")[0]):
        return rule(statement)
    if moved := byte_sources(statement):
        return _move_bytes(moved)
    known = operation(statement.opcode)
    if known is None or known.results[0] == "pred":
        return _forget(registers_of(statement)[1])
    return _compute(statement, known, arithmetic)


def _tracker(group: ThreadGroup) -> ProvenanceTracker:
    tracker = group.batch.state.provenance
    assert tracker
    return tracker


def _forget(targets: list[str]) -> Action:
    def run(group: ThreadGroup) -> None:
        for name in targets:
            group.origins.pop(name, None)

    return run


def _move_bytes(moved: ByteSources) -> Action:
    def run(group: ThreadGroup) -> None:
        unit, origins = _tracker(group).unit, group.origins
        for target, sources in moved.items():
            units = [next(filter(None, sources[at : at + unit]), ("", 0)) for at in range(0, len(sources), unit)]
            if any(name in origins for name, _ in units):
                columns = [of_element(origins.get(name, NO_ORIGINS), byte // unit, 1) for name, byte in units]
                origins[target] = side_by_side(columns)
            else:
                origins.pop(target, None)

    return run


def _compute(statement: Statement, known: Operation, arithmetic: Arithmetic) -> Action:
    """A result keeps the origin of its only source that has one. Pairs and bit patterns are taken a part at a time."""
    target, *sources = statement.operands
    name = statement.opcode.partition(".")[0]
    multiplies = arithmetic.multiplies > 0 or (name in INTEGER_MULTIPLIES and not known.flops)
    factor_types = _element_types(name, known)
    sizes = [DTYPES[type_name].itemsize for type_name in known.sources]
    result_size = DTYPES[known.results[0]].itemsize

    def run(group: ThreadGroup) -> None:
        tracker, origins = _tracker(group), group.origins
        if multiplies:
            _multiply(group, statement, known, factor_types)
        given = [(origins[source], size) for source, size in zip(sources, sizes, strict=True) if source in origins]
        if not given:
            origins.pop(target, None)
            return
        unit = tracker.unit
        parts = result_size // unit if name in ("and", "or", "xor") else 2 if known.results[0].endswith("x2") else 1
        columns = []
        for part in range(parts):
            elements = (of_element(each, part * size // parts // unit, size // parts // unit) for each, size in given)
            columns += [reduce(combined, elements)] + [NO_ORIGINS[0]] * (parts > 1) * (result_size // parts // unit - 1)
        origins[target] = side_by_side(columns)

    return run


def _element_types(name: str, known: Operation) -> list[str]:
    """Returns the types of the numbers that are multiplied: a register may hold two halves, or four bytes."""
    if name in ("dp4a", "dp2a"):
        return [f"{known.sources[0][0]}{8 if name == 'dp4a' else 16}", f"{known.sources[1][0]}8"]
    return [type_name.removesuffix("x2") for type_name in known.sources[:2]]


def _multiply(group: ThreadGroup, statement: Statement, known: Operation, types: list[str]) -> None:
    """Counts each of the instruction's multiplications, and lists those of the traced thread."""
    tracker, recorder, operands = _tracker(group), group.batch.state.recorder, statement.operands[1:3]
    left, right = (group.origins.get(operand, NO_ORIGINS) for operand in operands)
    if left is right is NO_ORIGINS and not (known.flops and recorder):
        return
    position = recorder.position_in(group.lanes) if recorder else None
    count = DTYPES[known.sources[0]].itemsize // DTYPES[types[0]].itemsize
    for element in range(count):
        elements = (element, element + 2 * statement.opcode.startswith("dp2a.hi"))
        a, b = (
            element_origins(group, operand, type_name, number)
            for operand, type_name, number in zip(operands, types, elements, strict=True)
        )
        if left is not NO_ORIGINS and right is not NO_ORIGINS:
            tracker.count_products(a, b)
        if recorder and position is not None and (known.flops or a[position] or b[position]):
            factors = [
                describe_factor(group, recorder, position, *each)
                for each in zip(operands, known.sources, types, elements, strict=False)
            ]
            group.batch.new_terms |= recorder.add_multiplication(statement.place, *factors)


def element_origins(group: ThreadGroup, register: str, type_name: str, element: int) -> Integers:
    """Returns each thread's origin for one of the elements of that type that the register holds."""
    units = DTYPES[type_name].itemsize // _tracker(group).unit
    found = of_element(group.origins.get(register, NO_ORIGINS), element * units, units)
    return per_thread(np.ascontiguousarray(found), group.lanes.count)


def describe_factor(
    group: ThreadGroup,
    recorder: ThreadRecorder,
    position: int,
    operand: str,
    operand_type: str,
    type_name: str,
    element: int,
) -> Factor:
    """Describes one element of an operand, in the thread at that position of the group."""
    held = reader(operand, operand_type)(group.registers).take([position], mode="clip")
    number = held.view(DTYPES[type_name])[element : element + 1]
    value = float((decoded(number, type_name) if type_name in FORMATS else number)[0])
    taint = int(group.taint[operand].take(position, mode="clip")) if operand in group.taint else 0
    origin = int(element_origins(group, operand, type_name, element)[position])
    return recorder.factor(origin, value, group.batch.unset.source_of(taint))


def _select(statement: Statement) -> Action:
    target, yes, no, condition = statement.operands
    read_condition = reader(condition, "pred")

    def run(group: ThreadGroup) -> None:
        a, b = group.origins.get(yes, NO_ORIGINS), group.origins.get(no, NO_ORIGINS)
        if a is b is NO_ORIGINS:
            group.origins.pop(target, None)
            return
        columns = max(a.shape[1], b.shape[1])
        chosen = read_condition(group.registers)[:, None]
        group.origins[target] = np.where(chosen, with_columns(a, columns), with_columns(b, columns))

    return run


def _shuffle(statement: Statement) -> Action:
    target, source = members(statement.operands[0])[0], statement.operands[1]
    partners = warps.shuffle_partners(statement)

    def run(group: ThreadGroup) -> None:
        if source in group.origins:
            group.origins[target] = group.origins[source].take(partners(group)[0], axis=0, mode="clip")
        else:
            group.origins.pop(target, None)

    return run


def accessed(group: ThreadGroup, site: AccessSite) -> Iterator[tuple[Region, Integers | slice, Integers]]:
    """Yields each region that the access touches, the positions of the threads that do so, and their offsets."""
    addresses = access.addresses_of(group, site)
    lowest, highest = (group.batch.region_near(int(address)) for address in (addresses.min(), addresses.max()))
    if lowest and lowest is highest:  # the usual case, and much quicker
        yield lowest, slice(None), addresses - lowest.address
        return
    for region, chosen in access.by_region(group, addresses):
        if region:
            yield region, chosen, addresses[chosen] - region.address


def _cells(group: ThreadGroup, region: Region, chosen: Integers | slice, offsets: Origins) -> Origins:
    """Returns where in `region.origins` these threads' offsets are, each thread's in its own copy of the region."""
    if region.threads_per_copy:
        offsets = (
            offsets
            + ((group.lanes.index if region.threads_per_copy == 1 else group.lanes.blocks)[chosen] * region.stride)[
                :, None
            ]
        )
    return offsets >> _tracker(group).unit.bit_length() - 1


def _load(statement: Statement) -> Action:
    site, targets = transfers.site_of(statement, "read", statement.operands[1]), members(statement.operands[0])

    def run(group: ThreadGroup) -> None:
        tracker = _tracker(group)
        within = np.arange(0, site.width, tracker.unit)
        loaded = np.zeros((group.lanes.count, len(within)), np.int64)
        for region, chosen, starts in accessed(group, site):
            offsets, source = starts[:, None] + within, LoadSource(site.place, region)
            if region.space in ("global", "const"):
                loaded[chosen] = tracker.origins_of(source, offsets)
            elif region.origins is not None and region.size:
                loaded[chosen] = region.origins.take(_cells(group, region, chosen, offsets), mode="clip")
            if starts.min() < 0 or starts.max() + site.width > region.limit:
                stray = (offsets < 0) | (offsets >= region.limit)
                loaded[chosen] = np.where(stray, -tracker.origins_of(source, offsets), loaded[chosen])
        units = len(within) // site.count
        for number, name in enumerate(targets):
            origins = loaded[:, number * units : (number + 1) * units]
            if origins.any():
                group.origins[name] = origins
            else:
                group.origins.pop(name, None)

    return run


def _store(statement: Statement) -> Action:
    site, sources = transfers.site_of(statement, "write", statement.operands[0]), members(statement.operands[1])

    def run(group: ThreadGroup) -> None:
        units = site.size // _tracker(group).unit
        held = [with_columns(group.origins.get(source, NO_ORIGINS), units) for source in sources]
        _keep(group, site, side_by_side([column for origins in held for column in origins.T]))

    return run


def _atomic(statement: Statement) -> Action:
    address = next(operand for operand in statement.operands if operand[0] == "[")
    site, forget = transfers.site_of(statement, "atomic", address), _forget(registers_of(statement)[1])

    def run(group: ThreadGroup) -> None:
        if statement.operands[-1] in group.origins:
            _keep(group, site, np.full((1, site.width // _tracker(group).unit), MIXED))
        forget(group)

    return run


def _keep(group: ThreadGroup, site: AccessSite, stored: Origins) -> None:
    """Writes the origins of a store beside the shared or local memory that it goes to."""
    unit = _tracker(group).unit
    for region, chosen, starts in accessed(group, site):
        if region.space in ("global", "const") or (region.origins is None and not stored.any()):
            continue
        if region.origins is None:
            region.origins = np.zeros(len(region.bytes) // unit, np.int64)
        offsets = starts[:, None] + np.arange(0, site.width, unit)
        inside = (offsets >= 0) & (offsets < region.limit)
        values = np.broadcast_to(stored, (group.lanes.count, stored.shape[1]))[chosen]
        region.origins[_cells(group, region, chosen, offsets)[inside]] = values[inside]


_RULES: dict[str, Callable[[Statement], Action]] = {
    **dict.fromkeys(("ld", "ldu"), _load),
    "st": _store,
    **dict.fromkeys(("atom", "red"), _atomic),
    "selp": _select,
    "shfl": _shuffle,
}
