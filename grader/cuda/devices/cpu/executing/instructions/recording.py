"""What a recorded launch, and no other, does around each instruction. See `watching/timeline.py`."""

from collections.abc import Iterator
from typing import Literal

import numpy as np

from grader.cuda.devices.cpu.decoding.control_flow import BasicBlock, registers_of
from grader.cuda.devices.cpu.decoding.source_map import SourceMap
from grader.cuda.devices.cpu.executing.group import ThreadGroup
from grader.cuda.devices.cpu.executing.instructions import transfers
from grader.cuda.devices.cpu.executing.instructions.common import Action, reader
from grader.cuda.devices.cpu.executing.instructions.tracing import accessed
from grader.cuda.devices.cpu.machine.memory import SET, Region
from grader.cuda.devices.cpu.machine.values import DType, Integers, Mask, Value, part, retyped
from grader.cuda.devices.cpu.watching.access_log import AccessSite
from grader.cuda.devices.cpu.watching.provenance import NO_ORIGINS, with_columns
from grader.cuda.devices.cpu.watching.timeline import CodePoint, TimelineRecorder
from grader.cuda.devices.cpu.watching.unset_values import CLEAN
from grader.cuda.devices.timeline import MemoryAccess
from grader.cuda.ptx.functions import Statement
from grader.cuda.ptx.module import PtxError, reading_ptx
from grader.cuda.ptx.operands import members


def on_entering(source: SourceMap, block: BasicBlock) -> list[Action]:
    """Returns the actions at the start of a basic block."""
    return [_start_turn(number) for number, loop in enumerate(source.loops) if loop.turn_start is block]


def around(source: SourceMap, block: BasicBlock, statement: Statement) -> tuple[list[Action], list[Action]]:
    """Returns the actions before a statement of the block, and those after it."""
    name, is_ending = statement.opcode.partition(".")[0], statement is block.ending
    is_barrier = is_ending and name in ("bar", "barrier")
    # A thread that returns early jumps to the closing brace, and runs that last. So the brace is no step.
    is_step = is_barrier or (statement.has_line and name != "ret")
    before = [_reach(source, block, statement, is_barrier)] if is_step else []
    after = [_assign(source, register) for register in registers_of(statement)[1] if register in source.held]
    try:
        with reading_ptx():
            if name in ("ret", "exit"):
                before.append(_leave(always=name == "exit"))
            elif name in ("ld", "ldu") and ".param" not in statement.opcode:
                before.append(_look_at_memory(transfers.site_of(statement, "read", statement.operands[1])))
            elif name == "st" and ".param" not in statement.opcode:
                after.append(_store(statement))
            elif name in ("atom", "red"):
                after.append(_look_at_memory(transfers.atomic_update(statement).site))
    except PtxError:
        pass  # the instruction itself stops the launch
    return before, after


def _recorder(group: ThreadGroup) -> TimelineRecorder:
    recorder = group.batch.state.timeline
    assert recorder
    return recorder


def _start_turn(loop: int) -> Action:
    return lambda group: _recorder(group).start_turn(group.function, len(group.callers), loop, group.lanes.threads)


def _reach(source: SourceMap, block: BasicBlock, statement: Statement, is_barrier: bool) -> Action:
    scopes, loops = source.scopes_at(statement), source.loops_at(block)

    def run(group: ThreadGroup) -> None:
        recorder, traced = _recorder(group), group.batch.state.recorder
        point = recorder.point(group.function, len(group.callers), scopes, loops)
        for depth, caller in reversed(list(enumerate(group.callers))):
            theirs = recorder.maps[caller.function]
            call = theirs.blocks[int(group.path[2 * depth])]
            outer = recorder.point(caller.function, depth, theirs.scopes_at(call.ending), theirs.loops_at(call))
            point = CodePoint(outer.scopes + point.scopes, outer.loops + point.loops)
        products = len(traced.multiplications) if traced else 0
        if is_barrier:
            recorder.wait(statement.place or group.called_from, point, group.lanes.threads, products)
        else:
            recorder.reach(statement.place, group.path, point, group.lanes.threads, products)

    return run


def _leave(always: bool) -> Action:
    def run(group: ThreadGroup) -> None:
        if always or not group.callers:
            _recorder(group).leave(group.lanes.threads)

    return run


def _assign(source: SourceMap, register: str) -> Action:
    def run(group: ThreadGroup) -> None:
        unset = group.taint.get(register, CLEAN) != 0
        for held in source.held[register]:
            values = retyped(group.registers[register], held.scalar.dtype)
            _recorder(group).assign(group.function, len(group.callers), held, group.lanes.threads, values, unset)

    return run


def _elements(group: ThreadGroup, site: AccessSite) -> Iterator[tuple[int, Region, Integers | slice, Integers]]:
    """Yields each element of a vector, with a region, the threads that go there, and their offsets."""
    for region, chosen, starts in accessed(group, site):
        for element in range(site.count):
            yield element, region, chosen, starts + element * site.size


def _contents(region: Region, lanes: Integers, offsets: Integers, dtype: DType) -> tuple[Value, Mask]:
    """Returns what these threads find at their offsets, and whether it is unset. Out of bounds they find zero."""
    inside = (offsets >= 0) & (offsets + dtype.itemsize <= region.limit)
    if not inside.any():
        return np.zeros(1, dtype), np.zeros(1, bool)
    at = offsets + lanes // region.threads_per_copy * region.stride if region.threads_per_copy else offsets
    values = np.where(inside, region.view(dtype).take(at // dtype.itemsize, mode="clip"), dtype.type(0))
    return values, np.zeros(1, bool) if region.marks is None else inside & (region.marks.take(at, mode="clip") != SET)


def _look_at_memory(site: AccessSite) -> Action:
    """Records a load before it runs, or an atomic after it has."""
    kind: Literal["read", "atomic"] = "read" if site.kind == "read" else "atomic"

    def run(group: ThreadGroup) -> None:
        for _, region, chosen, offsets in _elements(group, site):
            if region.space not in ("local", "param"):
                found = _contents(region, group.lanes.index[chosen], offsets, site.dtype)
                threads = group.lanes.threads[chosen]
                _recorder(group).access(region, MemoryAccess(region.address, kind, threads, offsets, *found))

    return run


def _store(statement: Statement) -> Action:
    site, sources = transfers.site_of(statement, "write", statement.operands[0]), members(statement.operands[1])
    reads = [reader(source, statement.opcode.rpartition(".")[2]) for source in sources]

    def run(group: ThreadGroup) -> None:
        tracker = group.batch.state.provenance
        assert tracker
        for element, region, chosen, offsets in _elements(group, site):
            if region.space in ("local", "param"):
                _assign_in_frame(group, region, chosen, offsets, site.size)
                continue
            values = part(reads[element](group.registers), chosen)
            unset = part(group.taint.get(sources[element], CLEAN), chosen) != 0
            origins = part(group.origins.get(sources[element], NO_ORIGINS), chosen)
            units = max(site.size // tracker.unit, 1)
            came_from = tracker.locate_all(with_columns(origins, units)) if region.space == "shared" else (None, None)
            facts = (group.lanes.threads[chosen], offsets, values, unset, *came_from)
            _recorder(group).access(region, MemoryAccess(region.address, "write", *facts))

    return run


def _assign_in_frame(group: ThreadGroup, region: Region, chosen: Integers | slice, starts: Integers, size: int) -> None:
    """Records the variables that a store to a stack frame has changed. The frame may be a caller's."""
    recorder, low, high = _recorder(group), int(starts.min()), int(starts.max()) + size
    for depth, frame in enumerate(group.frames):
        if group.batch.locals.get((region.name, depth)) is not region:
            continue
        for held in recorder.maps[frame.function].held.get(region.name, ()):
            if low < held.offset + held.scalar.dtype.itemsize and held.offset < high:
                lanes = group.lanes.index[chosen]
                found = _contents(region, lanes, np.full(len(lanes), held.offset), held.scalar.dtype)
                recorder.assign(frame.function, depth, held, group.lanes.threads[chosen], *found)
