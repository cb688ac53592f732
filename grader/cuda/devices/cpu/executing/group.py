"""Groups of threads that are at the same instruction, with their registers. Branches split them; they merge again."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from grader.cuda.devices.cpu.decoding.control_flow import BasicBlock
from grader.cuda.devices.cpu.decoding.work import Arithmetic
from grader.cuda.devices.cpu.executing.state import BlockBatch
from grader.cuda.devices.cpu.machine.budget import LaunchStopped
from grader.cuda.devices.cpu.machine.lanes import Lanes, LaneSplit
from grader.cuda.devices.cpu.machine.values import Integers, Value, part, per_thread, retyped
from grader.cuda.devices.cpu.watching.provenance import NO_ORIGINS, Origins, with_columns
from grader.cuda.devices.cpu.watching.unset_values import CLEAN, Taint
from grader.cuda.devices.interface import Fault
from grader.records import Place

Registers = dict[str, Value]
Position = tuple[int | str, ...]  # in the program: each call's basic block and callee, then the next basic block


class StackFrame(NamedTuple):
    """A function that has been entered: where it goes on, and its registers."""

    function: str
    called_from: Place | None  # stands in for the lines of a header's function
    block: BasicBlock
    registers: Registers
    taint: dict[str, Taint]
    origins: dict[str, Origins]


@dataclass(eq=False, slots=True)
class ThreadGroup:
    """Threads that run in lock step. The fields from `function` to `origins` are their innermost stack frame."""

    batch: BlockBatch
    lanes: Lanes
    function: str
    called_from: Place | None
    block: BasicBlock  # the next to run
    registers: Registers
    taint: dict[str, Taint]  # only of registers that are unset in some thread
    origins: dict[str, Origins]  # only in a traced launch, and only of registers that hold loaded values
    callers: tuple[StackFrame, ...] = ()
    path: Position = ()  # the calls that led here
    # Done by each thread, and not yet added to the batch's counts.
    loaded_bytes: int = 0
    flops: int = 0
    multiplies: int = 0
    integer_multiplies: int = 0
    tensor_multiplies: int = 0

    @property
    def position(self) -> Position:
        """Where the group is in the program. Groups at one position are merged, and the earliest runs first."""
        return (*self.path, self.block.number)

    @property
    def frames(self) -> tuple[StackFrame, ...]:
        """The whole call stack, outermost first."""
        top = StackFrame(self.function, self.called_from, self.block, self.registers, self.taint, self.origins)
        return (*self.callers, top)

    def resume(self, frame: StackFrame) -> None:
        """Makes `frame` the innermost one."""
        self.function, self.called_from, self.block, self.registers, self.taint, self.origins = frame

    def stop(self, fault: Fault, lane: int = 0) -> LaunchStopped:
        """Returns the exception that ends the launch with this fault, caused by the thread at position `lane`."""
        return LaunchStopped(replace(fault, thread=self.batch.state.hazards.thread(self.lanes.threads[lane])))

    def drop_dead_registers(self) -> None:
        """Forgets the registers that will not be read again."""
        live = self.block.live
        self.registers = {name: self.registers[name] for name in live}
        self.taint = {name: taint for name, taint in self.taint.items() if name in live}
        if self.origins:
            self.origins = {name: origins for name, origins in self.origins.items() if name in live}

    def add_arithmetic(self, done: Arithmetic) -> None:
        """Notes what each thread did in a basic block."""
        self.flops += done.flops
        self.multiplies += done.multiplies
        self.integer_multiplies += done.integer_multiplies
        self.tensor_multiplies += done.tensor_multiplies

    def count_work(self) -> None:
        """Adds the work done so far to each thread's own counts."""
        done = (self.loaded_bytes, self.flops, self.multiplies, self.integer_multiplies, self.tensor_multiplies)
        for row, amount in enumerate(done):
            if amount:
                self.batch.work[row][self.lanes.index] += amount
        self.loaded_bytes = self.flops = self.multiplies = self.integer_multiplies = self.tensor_multiplies = 0

    def split(self, split: LaneSplit, yes: BasicBlock, no: BasicBlock) -> tuple["ThreadGroup", "ThreadGroup"]:
        """Returns two groups, which go on at `yes` and at `no`."""
        self.count_work()
        return self._subgroup(split.yes, split.yes_lanes, yes), self._subgroup(split.no, split.no_lanes, no)

    def _subgroup(self, chosen: Integers, lanes: Lanes, block: BasicBlock) -> "ThreadGroup":
        *callers, top = self.frames
        frames = [_part_of(frame, chosen) for frame in (*callers, top._replace(block=block))]
        self.batch.budget.spend(5 + sum(len(frame.registers) for frame in frames) // 2, lanes.count)
        return ThreadGroup(self.batch, lanes, *frames[-1], tuple(frames[:-1]), self.path)

    def merged(self, other: "ThreadGroup") -> "ThreadGroup":
        """Returns one group of these threads and the other's, which are at the same position."""
        self.count_work()
        other.count_work()
        lanes, order = self.lanes.union(other.lanes)
        join = _GroupJoin(self.lanes.count, other.lanes.count, order)
        frames = [join.frames(ours, theirs) for ours, theirs in zip(self.frames, other.frames, strict=True)]
        self.batch.budget.spend(8 + 2 * sum(len(frame.registers) for frame in frames), lanes.count)
        return ThreadGroup(self.batch, lanes, *frames[-1], tuple(frames[:-1]), self.path)


GroupQueue = dict[Position, ThreadGroup]


def _part_of(frame: StackFrame, chosen: Integers) -> StackFrame:
    live = frame.block.live
    taints = {name: part(taint, chosen) for name, taint in frame.taint.items() if name in live}
    return frame._replace(
        registers={name: part(frame.registers[name], chosen) for name in live},
        taint={name: taint for name, taint in taints.items() if taint.any()},
        origins={name: part(origins, chosen) for name, origins in frame.origins.items() if name in live},
    )


class _GroupJoin(NamedTuple):
    """Joins the registers of two groups of these sizes. `order` sorts the joined threads."""

    ours: int
    theirs: int
    order: Integers

    def frames(self, a: StackFrame, b: StackFrame) -> StackFrame:
        """Returns one frame with the live registers of both."""
        live = a.block.live
        tainted, traced = (a.taint.keys() | b.taint.keys()) & live, (a.origins.keys() | b.origins.keys()) & live
        return a._replace(
            registers={name: self._values(a.registers[name], b.registers[name]) for name in live},
            taint={name: self._values(a.taint.get(name, CLEAN), b.taint.get(name, CLEAN)) for name in tainted},
            origins={
                name: self._origins(a.origins.get(name, NO_ORIGINS), b.origins.get(name, NO_ORIGINS)) for name in traced
            },
        )

    def _values(self, a: Value, b: Value) -> Value:
        if len(a) == len(b) == 1 and (a is b or a.tobytes() == b.tobytes()):
            return a
        if a.itemsize < b.itemsize:
            a = retyped(a, b.dtype)
        elif a.dtype != b.dtype:
            b = retyped(b, a.dtype)
        return np.concatenate((per_thread(a, self.ours), per_thread(b, self.theirs))).take(self.order)

    def _origins(self, a: Origins, b: Origins) -> Origins:
        joined = np.empty((len(self.order), max(a.shape[1], b.shape[1])), np.int64)
        joined[: self.ours], joined[self.ours :] = with_columns(a, joined.shape[1]), with_columns(b, joined.shape[1])
        return joined.take(self.order, axis=0)
