"""Lets threads past __syncthreads, and reports those that did not all come to the same one."""

import numpy as np
from msgspec.structs import replace

from grader.cuda.devices.cpu.executing.group import ThreadGroup
from grader.cuda.devices.cpu.executing.instructions.common import reader, report_if_unset
from grader.cuda.devices.cpu.executing.state import BlockBatch
from grader.cuda.devices.cpu.machine.values import Integers, Mask
from grader.cuda.devices.interface import Fault, HazardKind
from grader.cuda.ptx.functions import Statement
from grader.records import Place

WaitingGroups = list[tuple[ThreadGroup, Statement]]


class BlockBarriers:
    """The `__syncthreads` of one batch. Threads that have exited count as arrived, as on hardware."""

    def __init__(self, batch: BlockBatch) -> None:
        self._batch = batch
        self._reported = np.zeros(batch.sets.count, bool)  # exited, and already reported
        self._last_release = np.zeros(batch.sets.blocks, np.int64)

    def release(self, waiting: WaitingGroups) -> None:
        """Lets these groups pass. Every thread of their blocks has arrived or exited."""
        batch = self._batch
        if waiting[0][0].lanes.count < batch.sets.count:
            batch.budget.spend(10 + 20 * len(waiting), batch.sets.count // 4)
            self._check_same_barrier(waiting)
            self._check_exited(waiting)
        for group, statement in waiting:
            self._check_whole_block(group, statement)
            batch.ordering.note_barrier(group.lanes)
            self._last_release[group.lanes.distinct_blocks] = batch.ordering.now
        if reducing := [(group, statement) for group, statement in waiting if ".red" in statement.opcode]:
            self._reduce(reducing)

    def _check_whole_block(self, group: ThreadGroup, statement: Statement) -> None:
        operands = statement.operands[1:-1] if ".red" in statement.opcode else statement.operands
        whole = len(operands) < 2 or (reader(operands[1], "u32")(group.registers) >= group.lanes.sets.block_size).all()
        if ".arrive" in statement.opcode or ".cluster" in statement.opcode or not whole:
            raise group.stop(Fault("unsupported", statement.place, reason="partial-barrier"))

    def _check_same_barrier(self, waiting: WaitingGroups) -> None:
        # Barriers are told apart by their line, since the compiler may have made copies of one.
        for number, (group, statement) in enumerate(waiting):
            for other, other_statement in waiting[number + 1 : number + 9]:
                if statement.place == other_statement.place:
                    continue
                ours = np.isin(group.lanes.blocks, other.lanes.distinct_blocks)
                if ours.any():
                    theirs = other.lanes.threads[other.lanes.blocks == group.lanes.blocks[ours][0]]
                    self._report(
                        "divergent-barrier", statement, group.lanes.threads[ours], theirs[0], other_statement.place
                    )

    def _check_exited(self, waiting: WaitingGroups) -> None:
        """Reports threads that skipped the barrier: as divergent if they went on to store, else as an early exit."""
        batch, all_lanes = self._batch, self._batch.all_lanes
        if not (missing := batch.exited & ~self._reported).any():
            return
        # A store that is later than any of those who wait was made after the threads had parted.
        stores = np.where(batch.exited, 0, batch.last_global_store).reshape(batch.sets.blocks, -1)
        went_on = batch.last_global_store > np.maximum(stores.max(axis=1), self._last_release)[all_lanes.blocks]
        for group, statement in waiting:
            here = missing & ~self._reported & np.isin(all_lanes.blocks, group.lanes.distinct_blocks)
            self._reported |= here
            kinds: tuple[tuple[HazardKind, Mask], ...] = (
                ("divergent-barrier", here & went_on),
                ("early-exit", here & ~went_on),
            )
            for kind, who in kinds:
                if who.any():
                    waiter = group.lanes.threads[group.lanes.blocks == all_lanes.blocks[who][0]][0]
                    self._report(kind, statement, all_lanes.threads[who], waiter, None)

    def _report(
        self, kind: HazardKind, barrier: Statement, threads: Integers, other: int, other_place: Place | None
    ) -> None:
        hazards = self._batch.state.hazards
        hazard = hazards.describe(kind, barrier.place, threads[0])
        hazards.add(replace(hazard, other_thread=hazards.thread(other), other_place=other_place), threads)

    def _reduce(self, waiting: WaitingGroups) -> None:
        """Gives the results of `__syncthreads_count`, `_and` and `_or`."""
        yes, voters = np.zeros((2, self._batch.sets.blocks), np.uint32)
        for group, statement in waiting:
            report_if_unset(group, statement.operands[-1].lstrip("!"), statement)
            np.add.at(yes, group.lanes.blocks, reader(statement.operands[-1], "pred")(group.registers))
            self._batch.state.hazards.note_effect(group.lanes.threads, self._batch.ordering.now)
            np.add.at(voters, group.lanes.blocks, 1)
            self._batch.budget.spend(40, group.lanes.count)
        for group, statement in waiting:
            result = yes if ".popc" in statement.opcode else yes == voters if ".and" in statement.opcode else yes > 0
            group.registers[statement.operands[0]] = result[group.lanes.blocks]
            group.taint.pop(statement.operands[0], None)
