"""Threads that are at the same instruction, with their registers. A branch splits a group, and groups merge again."""

from collections.abc import Set
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from grader.cuda.devices.cpu.decoding.control_flow import BasicBlock
from grader.cuda.devices.cpu.executing.state import BlockBatch
from grader.cuda.devices.cpu.machine.budget import LaunchStopped
from grader.cuda.devices.cpu.machine.lanes import Lanes, LaneSplit
from grader.cuda.devices.cpu.machine.values import Integers, Value, part, per_thread, retyped
from grader.cuda.devices.cpu.watching.unset_values import CLEAN, Taint
from grader.cuda.devices.interface import Fault
from grader.records import Place

Registers = dict[str, Value]


class StackFrame(NamedTuple):
    """A function that has been entered: where it goes on, and what it has."""

    function: str
    called_from: Place | None  # stands in for the lines of a header's function
    block: BasicBlock
    registers: Registers
    taint: dict[str, Taint]


@dataclass(eq=False, slots=True)
class ThreadGroup:
    batch: BlockBatch
    lanes: Lanes
    function: str
    called_from: Place | None
    block: BasicBlock  # the next to run
    registers: Registers
    taint: dict[str, Taint]  # only of registers that are unset in some thread
    callers: tuple[StackFrame, ...] = ()
    path: tuple[int | str, ...] = ()  # each call's block and callee
    # Done by each thread, and not yet added to the batch's counts.
    loaded_bytes: int = 0
    flops: int = 0
    multiplies: int = 0

    @property
    def position(self) -> tuple[int | str, ...]:
        return (*self.path, self.block.number)

    @property
    def frames(self) -> tuple[StackFrame, ...]:
        return (*self.callers, StackFrame(self.function, self.called_from, self.block, self.registers, self.taint))

    def resume(self, frame: StackFrame) -> None:
        self.function, self.called_from, self.block, self.registers, self.taint = frame

    def stop(self, fault: Fault, lane: int = 0) -> LaunchStopped:
        return LaunchStopped(replace(fault, thread=self.batch.state.hazards.thread(self.lanes.threads[lane])))

    def drop_dead_registers(self) -> None:
        live = self.block.live
        self.registers = {name: self.registers[name] for name in live}
        self.taint = {name: taint for name, taint in self.taint.items() if name in live}

    def count_work(self) -> None:
        for row, amount in zip(self.batch.work, (self.loaded_bytes, self.flops, self.multiplies), strict=True):
            if amount:
                row[self.lanes.index] += amount
        self.loaded_bytes = self.flops = self.multiplies = 0

    def split(self, split: LaneSplit, yes: BasicBlock, no: BasicBlock) -> tuple["ThreadGroup", "ThreadGroup"]:
        self.count_work()
        return self._part(split.yes, split.yes_lanes, yes), self._part(split.no, split.no_lanes, no)

    def _part(self, chosen: Integers, lanes: Lanes, block: BasicBlock) -> "ThreadGroup":
        *callers, top = self.frames
        frames = [_part_of(frame, chosen) for frame in (*callers, top._replace(block=block))]
        self.batch.budget.spend(5 + sum(len(frame.registers) for frame in frames) // 2, lanes.count)
        return ThreadGroup(self.batch, lanes, *frames[-1], tuple(frames[:-1]), self.path)

    def merged(self, other: "ThreadGroup") -> "ThreadGroup":
        self.count_work()
        other.count_work()
        lanes, order = self.lanes.union(other.lanes)
        join = _GroupJoin(self.lanes.count, other.lanes.count, order)
        frames = [join.frames(ours, theirs) for ours, theirs in zip(self.frames, other.frames, strict=True)]
        self.batch.budget.spend(8 + 2 * sum(len(frame.registers) for frame in frames), lanes.count)
        return ThreadGroup(self.batch, lanes, *frames[-1], tuple(frames[:-1]), self.path)


GroupQueue = dict[tuple[int | str, ...], ThreadGroup]  # by position


def _part_of(frame: StackFrame, chosen: Integers) -> StackFrame:
    live = frame.block.live
    taints = {name: part(taint, chosen) for name, taint in frame.taint.items() if name in live}
    return frame._replace(
        registers={name: part(frame.registers[name], chosen) for name in live},
        taint={name: taint for name, taint in taints.items() if taint.any()},
    )


class _GroupJoin(NamedTuple):
    ours: int
    theirs: int
    order: Integers

    def frames(self, a: StackFrame, b: StackFrame) -> StackFrame:
        live = a.block.live
        tainted: Set[str] = (a.taint.keys() | b.taint.keys()) & live
        return a._replace(
            registers={name: self.values(a.registers[name], b.registers[name]) for name in live},
            taint={name: self.values(a.taint.get(name, CLEAN), b.taint.get(name, CLEAN)) for name in tainted},
        )

    def values(self, a: Value, b: Value) -> Value:
        if len(a) == len(b) == 1 and (a is b or a.tobytes() == b.tobytes()):
            return a
        if a.itemsize < b.itemsize:
            a = retyped(a, b.dtype)
        elif a.dtype != b.dtype:
            b = retyped(b, a.dtype)
        return np.concatenate((per_thread(a, self.ours), per_thread(b, self.theirs))).take(self.order)
