"""Decodes the instructions that access memory: ld, st, atom, red and fences."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any, Literal, NamedTuple

import msgspec
import numpy as np

from grader.cuda.devices.cpu.decoding.speculation import SharedElement
from grader.cuda.devices.cpu.executing import access
from grader.cuda.devices.cpu.executing.group import ThreadGroup
from grader.cuda.devices.cpu.executing.instructions.common import (
    Action,
    Instruction,
    do_nothing,
    reader,
    report_if_unset,
    taint_at_use,
)
from grader.cuda.devices.cpu.machine.values import per_thread, widened
from grader.cuda.devices.cpu.operations import DTYPES, operation
from grader.cuda.devices.cpu.watching.access_log import AccessSite
from grader.cuda.devices.interface import Fault
from grader.cuda.ptx.functions import PtxFunction, Statement
from grader.cuda.ptx.module import PtxError
from grader.cuda.ptx.operands import members, parse_address

_ORDERED = {"volatile", "relaxed", "acquire", "release", "acq_rel"}
_UPDATES: dict[str, Callable[..., Any]] = {
    "exch": lambda old, new: new,
    "cas": lambda old, expected, new: np.where(old == expected, new, old),
    "inc": lambda old, limit: np.where(old >= limit, 0, old + 1),
    "dec": lambda old, limit: np.where((old == 0) | (old > limit), limit, old - 1),
}


def site_of(
    statement: Statement, kind: Literal["read", "write", "atomic", "swap", "signal"], address: str
) -> AccessSite:
    """Returns the description of the access that a statement makes at this address operand."""
    parts, (register, offset) = statement.opcode.split("."), parse_address(address)
    count = next((int(part[1]) for part in parts if part in ("v2", "v4", "v8")), 1)
    shared, dtype = ".shared" in statement.opcode, DTYPES[parts[-1]]
    volatile = not _ORDERED.isdisjoint(parts) and not ("volatile" in parts and dtype.kind == "f")  # no float is a flag
    return AccessSite(statement.place, kind, shared, dtype, count, register, offset, volatile, "speculative" in parts)


def as_speculative(statement: Statement) -> Statement:
    """Returns a load with our own mark, which says that it races only for the threads that keep its value."""
    return msgspec.structs.replace(statement, opcode=statement.opcode.replace("ld.", "ld.speculative.", 1))


def gate_action(element: SharedElement, predicate: str) -> Action:
    """Returns what notes the threads that keep the value of such a load."""
    read = reader(predicate, "pred")

    def run(group: ThreadGroup) -> None:
        keeping = group.lanes.threads[per_thread(read(group.registers), group.lanes.count)]
        group.batch.state.hazards.note_kept(element, keeping, group.batch.ordering.now)

    return run


def load(statement: Statement, function: PtxFunction) -> Instruction:
    """Decodes ld and ldu."""
    site = site_of(statement, "read", statement.operands[1])
    targets = [(name, function.width_of(name)) for name in members(statement.operands[0])]

    def run(group: ThreadGroup) -> None:
        if site.volatile:
            _poll(group)
        for (name, width), (value, taint) in zip(targets, access.load(group, site), strict=True):
            group.registers[name] = widened(value, width) if width > site.size else value
            if taint is not None:
                group.taint[name] = taint

    def run_plain(group: ThreadGroup) -> None:
        """Does what `run` does for one value that fills its register, as most loads are, in less time."""
        ((group.registers[first], taint),) = access.load(group, site)
        if taint is not None:
            group.taint[first] = taint

    def spread(group: ThreadGroup) -> None:
        report_if_unset(group, site.register, statement)
        for name, _ in targets:
            group.taint.pop(name, None)

    first, is_plain = (
        targets[0][0],
        site.count == len(targets) == 1 and targets[0][1] <= site.size and not site.volatile,
    )
    return Instruction(run_plain if is_plain else run, spread, 2 + 2 * site.count)


def store(statement: Statement, function: PtxFunction) -> Instruction:
    """Decodes st, and our own `st.deferred` that starts an asynchronous copy."""
    releases = ".release" in statement.opcode
    site = site_of(
        statement, "signal" if releases or ".relaxed" in statement.opcode else "write", statement.operands[0]
    )
    # A struct is copied as integers. But the optimiser, which takes wide ones for that, copies a float as one too.
    site.copies_structs = site.dtype.kind != "f" and (function.debug or site.width != 4)
    signal = site_of(statement, "signal", statement.operands[0]) if site.volatile else site
    sources, type_name = members(statement.operands[1]), statement.opcode.rpartition(".")[2]
    reads = [reader(source, type_name) for source in sources]

    if ".async" in statement.opcode or ".bulk" in statement.opcode:
        raise PtxError(statement.opcode)
    copy_sites = None
    if ".deferred" in statement.opcode:
        copy_sites = replace(site, copy_stage="start"), replace(site, copy_stage="end")

    def run(group: ThreadGroup) -> None:
        if releases:
            _fence(group)
        taints = None
        if group.taint and any(source in group.taint for source in sources):
            taints = [taint_at_use(group, source, statement) for source in sources]
        values = [read(group.registers) for read in reads]
        if copy_sites:
            access.start_copy(group, *copy_sites, values, taints)
            return
        # After a fence, a volatile store is a flag that another thread waits for.
        fenced = site.volatile and group.batch.ordering.has_fenced
        access.store(group, signal if fenced else site, values, taints)
        if fenced:
            group.batch.ordering.note_signal(group.lanes)

    return Instruction(run, lambda group: report_if_unset(group, site.register, statement), 6 + 6 * site.count)


class AtomicUpdate(NamedTuple):
    """What an atomic does: it stores `change(old, *sources)` at the site, and puts the old value in `target`."""

    target: str
    site: AccessSite
    change: Callable[..., Any]
    sources: list[str]


def atomic_update(statement: Statement) -> AtomicUpdate:
    """Reads atom, and red, which is an atomic without a result."""
    parts = statement.opcode.split(".")
    target, address, *sources = ("_", *statement.operands) if parts[0] == "red" else statement.operands
    (name,) = {"add", "min", "max", "and", "or", "xor", *_UPDATES}.intersection(parts)
    site = site_of(statement, "swap" if name in ("cas", "exch") else "atomic", address)
    # In global memory, the hardware's float addition flushes subnormal numbers.
    known = operation(f"{name}{'.ftz' * (parts[-1] == 'f32' and not site.shared)}.{parts[-1]}")
    if site.count > 1 or not (known or name in _UPDATES):
        raise PtxError(statement.opcode)
    return AtomicUpdate(target, site, known.apply if known else _UPDATES[name], sources)


def atomic(statement: Statement, _: PtxFunction) -> Instruction:
    """Decodes atom and red."""
    parts, (target, site, change, sources) = statement.opcode.split("."), atomic_update(statement)
    reads, releases = [reader(source, parts[-1]) for source in sources], "release" in parts or "acq_rel" in parts

    def run(group: ThreadGroup) -> None:
        if releases:
            _fence(group)
        group.registers[target] = access.update(group, site, change, [read(group.registers) for read in reads])
        group.batch.ordering.note_signal(group.lanes)
        _poll(group)

    def spread(group: ThreadGroup) -> None:
        for register in (site.register, *sources):
            report_if_unset(group, register, statement)
        group.taint.pop(target, None)

    return Instruction(run, spread, 30)


def require_alignment(statement: Statement, _: PtxFunction) -> Instruction:
    """Decodes our own `aligned`, which checks the rows of a tile that ldmatrix loads."""
    read = reader(statement.operands[0], "u32")

    def run(group: ThreadGroup) -> None:
        if (misaligned := np.flatnonzero(read(group.registers) & 15)).size:
            raise group.stop(Fault("misaligned", statement.place), misaligned[0])

    return Instruction(run, do_nothing)


def fence(_: Statement, __: PtxFunction) -> Instruction:
    """Decodes membar and fence."""
    return Instruction(_fence, do_nothing, 3)


def _fence(group: ThreadGroup) -> None:
    group.batch.ordering.note_fence(group.lanes)


def _poll(group: ThreadGroup) -> None:
    group.batch.polled = True
    group.batch.ordering.note_poll(group.lanes)
