"""The instructions that wait for asynchronous copies, and those of mbarriers. See `executing/async_copies.py`."""

from collections.abc import Callable, Iterator

import numpy as np

from grader.cuda.devices.cpu.executing import access
from grader.cuda.devices.cpu.executing.group import ThreadGroup
from grader.cuda.devices.cpu.executing.instructions.common import (
    Instruction,
    do_nothing,
    reader,
    report_if_unset,
    spread_from_sources,
)
from grader.cuda.devices.cpu.executing.instructions.transfers import site_of
from grader.cuda.devices.cpu.executing.state import BlockBatch
from grader.cuda.devices.cpu.machine.lanes import Lanes
from grader.cuda.devices.cpu.machine.mbarrier import MemoryBarrier
from grader.cuda.devices.cpu.machine.values import INT64, Integers, Value, per_thread
from grader.cuda.devices.cpu.watching.access_log import AccessSite
from grader.cuda.ptx.functions import PtxFunction, Statement
from grader.cuda.ptx.module import PtxError
from grader.cuda.ptx.operands import literal_bits

# What an arrival returns is opaque. Ours has the phase in its low half, and the pending count in its high half.
_PHASE_BITS = 32
_PHASE_MASK = (1 << _PHASE_BITS) - 1


def copy_control(statement: Statement, _: PtxFunction) -> Instruction:
    """Decodes cp.async.commit_group, .wait_group, .wait_all and .mbarrier.arrive."""
    if statement.opcode.startswith("cp.async.mbarrier.arrive"):
        return _track_copies(statement)
    commits = statement.opcode in ("cp.async.commit_group", "cp.async.wait_all")
    waits = statement.opcode in ("cp.async.wait_group", "cp.async.wait_all")
    if not commits and not waits:
        raise PtxError(statement.opcode)
    newest = literal_bits(statement.operands[0], "u32") if statement.operands else 0

    def run(group: ThreadGroup) -> None:
        copies = group.batch.copies
        if commits:
            copies.committed[group.lanes.index] += 1
        if waits:
            access.finish_copies(group.batch, copies.take_old_groups(group.lanes, newest))

    return Instruction(run, do_nothing, 5)


def mbarrier(statement: Statement, _: PtxFunction) -> Instruction:
    """Decodes the mbarrier instructions of compute capability 8.0."""
    parts = statement.opcode.split(".")
    if parts[1] not in _OPERATIONS or "expect_tx" in parts or "cluster" in statement.opcode:
        raise PtxError(statement.opcode)
    return _OPERATIONS[parts[1]](statement)


def _barriers(group: ThreadGroup, site: AccessSite) -> Iterator[tuple[int, MemoryBarrier, Integers, Lanes]]:
    """Yields each barrier that the threads name: its address, its state, and those threads' positions and lanes."""
    batch, addresses = group.batch, access.addresses_of(group, site)
    for address in np.unique(addresses).tolist():
        batch.budget.spend(30, batch.sets.count)
        if address not in batch.mbarriers:
            batch.mbarriers[address] = MemoryBarrier(batch.sets)
            batch.budget.spend(20 + batch.sets.count // 4)  # which also bounds the memory that they take
        chosen = np.flatnonzero(addresses == address)
        yield address, batch.mbarriers[address], chosen, batch.sets.of(group.lanes.index[chosen])


def _operand(group: ThreadGroup, read: Callable[..., Value]) -> Integers:
    return per_thread(read(group.registers).astype(INT64), group.lanes.count)


def _initialise(statement: Statement) -> Instruction:
    site, read_count = site_of(statement, "write", statement.operands[0]), reader(statement.operands[1], "u32")

    def run(group: ThreadGroup) -> None:
        counts = _operand(group, read_count)
        access.store(group, site, [counts.copy()], None)  # so that an arrival that comes too early is a hazard
        for _, barrier, chosen, lanes in _barriers(group, site):
            barrier.initialise(lanes, counts[chosen])

    return Instruction(run, lambda group: report_if_unset(group, site.register, statement), 12)


def _arrive(statement: Statement) -> Instruction:
    target, address, *count = statement.operands
    site, read_count = site_of(statement, "read", address), reader(count[0] if count else "1", "u32")
    drops_out = "arrive_drop" in statement.opcode

    def run(group: ThreadGroup) -> None:
        ((_, taint),) = access.load(group, site)
        if taint is not None:
            group.batch.unset.report_if_unset(taint, group.lanes)
        counts, tokens = _operand(group, read_count), np.empty(group.lanes.count, np.int64)
        for address, barrier, chosen, lanes in _barriers(group, site):
            tokens[chosen] = (barrier.pending << _PHASE_BITS | barrier.phase)[lanes.blocks]
            _count_arrivals(group.batch, address, lanes, counts[chosen], drops_out)
        group.registers[target] = tokens

    return Instruction(run, spread_from_sources(statement), 10)


def _count_arrivals(batch: BlockBatch, address: int, lanes: Lanes, counts: Integers, drops_out: bool = False) -> None:
    completed = batch.mbarriers[address].arrive(lanes, counts, drops_out)
    batch.ordering.note_arrival(address, lanes, np.flatnonzero(completed))
    batch.memory_unchanged = False


def _track_copies(statement: Statement) -> Instruction:
    """The barrier's phase is to wait for these threads' copies so far. With .noinc that counts as an arrival."""
    site = site_of(statement, "read", statement.operands[0])

    def run(group: ThreadGroup) -> None:
        for address, barrier, _, lanes in _barriers(group, site):
            barrier.copies_tracked[lanes.index] = group.batch.ordering.now
            if ".noinc" in statement.opcode:
                _count_arrivals(group.batch, address, lanes, np.ones(lanes.count, np.int64))

    return Instruction(run, do_nothing, 5)


def _test_wait(statement: Statement) -> Instruction:
    """Tests whether a phase is complete. The program loops until it is."""
    target, address, phase = statement.operands
    by_parity = ".parity" in statement.opcode
    site, read_phase = site_of(statement, "read", address), reader(phase, "u32" if by_parity else "s64")

    def run(group: ThreadGroup) -> None:
        awaited, is_complete = _operand(group, read_phase) & _PHASE_MASK, np.empty(group.lanes.count, bool)
        for address, barrier, chosen, lanes in _barriers(group, site):
            ahead = barrier.phase[lanes.blocks] - awaited[chosen]
            passed = is_complete[chosen] = (ahead & 1 if by_parity else ahead) != 0
            if passed.any():
                _pass_barrier(group.batch, address, lanes.sets.of(lanes.index[passed]))
        group.registers[target] = is_complete
        group.batch.polled |= not is_complete.all()

    return Instruction(run, spread_from_sources(statement), 10)


def _pass_barrier(batch: BlockBatch, address: int, lanes: Lanes) -> None:
    """Finishes the copies that the completed phases tracked, as if their threads had only now arrived."""
    if batch.copies.pending:
        in_these_blocks = np.isin(batch.all_lanes.blocks, lanes.distinct_blocks)
        copies = batch.copies.take_started_by(batch.mbarriers[address].copies_due * in_these_blocks)
        access.finish_copies(batch, copies)
        for copiers in dict.fromkeys(copy.pattern.lanes for copy in copies):
            batch.ordering.note_arrival(address, copiers, copiers.distinct_blocks)
    batch.ordering.note_passing(address, lanes)


def _pending_count(statement: Statement) -> Instruction:
    target, read_token = statement.operands[0], reader(statement.operands[1], "u64")

    def run(group: ThreadGroup) -> None:
        group.registers[target] = (read_token(group.registers) >> _PHASE_BITS).astype(np.uint32)

    return Instruction(run, spread_from_sources(statement), 2)


_OPERATIONS: dict[str, Callable[[Statement], Instruction]] = {
    "init": _initialise,
    "inval": lambda _: Instruction(do_nothing, do_nothing),
    **dict.fromkeys(("arrive", "arrive_drop"), _arrive),
    "test_wait": _test_wait,
    "pending_count": _pending_count,
}
