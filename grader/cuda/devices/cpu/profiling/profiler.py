"""Runs the slice of one block, and adds up what the whole block would have done."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator
from itertools import groupby
from math import prod

import numpy as np
from msgspec.structs import replace

from grader.cuda.devices.cpu.decoding.control_flow import CONVERGE, SKIP, BasicBlock
from grader.cuda.devices.cpu.device import CpuDevice
from grader.cuda.devices.cpu.machine.lanes import WARP
from grader.cuda.devices.cpu.profiling.records import (
    AccessCount,
    BlockProfile,
    CannotProfile,
    InstructionCount,
    MemorySpace,
)
from grader.cuda.devices.cpu.profiling.requests import memory_instructions
from grader.cuda.devices.cpu.profiling.slicing import SlicedProgram, statements_of
from grader.cuda.devices.interface import Launch, LaunchReport
from grader.cuda.ptx.functions import Statement
from grader.cuda.ptx.module import PtxError, reading_ptx
from grader.records import Place

_MOST_STEPS = 600_000  # about a second
_LOADS_TOGETHER = 16
_IDLE_SHARE, _MOST_IDLE_STEPS = 8, 400  # a block is idle if it ends within an eighth of the first block's steps


class _SliceDevice(CpuDevice):
    """The CPU device, with a slice for its program."""

    def __init__(self, program: SlicedProgram, steps: int) -> None:
        super().__init__("", steps)
        self._program = program


def profile_block(ptx: str, launch: Launch) -> BlockProfile:
    """Returns the counts of a launch's first block. The launch's pointers need not lead anywhere.

    Raises `CannotProfile` if only a real run could tell.
    """
    try:
        with reading_ptx():
            program = SlicedProgram(ptx, launch.entry)
        return _profile(program, launch)
    except PtxError as error:
        raise CannotProfile("unsupported") from error


def _profile(program: SlicedProgram, launch: Launch) -> BlockProfile:
    report = _run(program, launch, 0, _MOST_STEPS)
    if report.fault:
        raise CannotProfile("too-long" if report.fault.kind == "never-finishes" else "unsupported", report.fault.place)
    multiplies = {block: _multiplies(program, block) for block in program.basic_blocks}
    idle_waits, overlapped_waits = _global_waits(program, multiplies)
    return BlockProfile(
        instructions=_instructions(program),
        accesses=tuple(_accesses(program)),
        multiplies=sum(multiplies.values()),
        loaded_bytes=sum(
            tally.threads * run.bytes_each
            for tally in program.tallies.values()
            for run in tally.runs
            if run.loads_from("global")
        ),
        shared_bytes=report.counts.shared_bytes,
        code_length=len(program.kernel.function.statements),
        idle_waits=idle_waits,
        overlapped_waits=overlapped_waits,
        shared_waits=_waits(program, program.basic_blocks, "shared"),
        # This goes last, since the blocks that it tries are added to the tallies.
        working_blocks=_working_blocks(program, launch, min(report.steps // _IDLE_SHARE, _MOST_IDLE_STEPS)),
    )


def _run(program: SlicedProgram, launch: Launch, block: int, steps: int) -> LaunchReport:
    return _SliceDevice(program, steps).launch(replace(launch, blocks=(block,), quick=True))


def _working_blocks(program: SlicedProgram, launch: Launch, idle_steps: int) -> int:
    """Returns how many blocks work. In a grid that is too large, those past some point on each axis leave at once."""

    def is_idle(block: int) -> bool:
        return _run(program, launch, block, idle_steps).fault is None

    if not is_idle(prod(launch.grid) - 1):
        return prod(launch.grid)
    steps = (1, launch.grid[0], launch.grid[0] * launch.grid[1])
    return prod(
        bisect_left(range(side), True, lo=1, key=lambda index, step=step: is_idle(index * step))  # type: ignore[misc]
        for side, step in zip(launch.grid, steps, strict=True)
    )


def _multiplies(program: SlicedProgram, block: BasicBlock) -> int:
    threads = program.tallies[block].threads
    work = map(program.kernel.work.arithmetic_of, block.statements if threads else ())
    return threads * sum(each.multiplies + each.integer_multiplies for each in work)


def _instructions(program: SlicedProgram) -> tuple[InstructionCount, ...]:
    counts: Counter[tuple[Place | None, str]] = Counter()
    examples: dict[str, Statement] = {}
    for block, tally in program.tallies.items():
        for statement in statements_of(block) if tally.warps else ():
            if statement.opcode not in (SKIP, CONVERGE) and not memory_instructions(statement):
                counts[statement.place, statement.opcode] += tally.warps
                examples[statement.opcode] = statement
    tensor = {opcode: program.kernel.work.arithmetic_of(each).tensor_multiplies for opcode, each in examples.items()}
    return tuple(InstructionCount(*key, count, WARP * tensor[key[1]]) for key, count in counts.items())


def _accesses(program: SlicedProgram) -> Iterator[AccessCount]:
    loaded = np.zeros(0, np.int64)  # the sectors that L1 is taken to hold
    for tally in program.tallies.values():
        for run in tally.runs if tally.warps else ():
            before = len(loaded)
            if run.loads_from("global"):
                loaded = np.union1d(loaded, run.sectors())
            yield from run.counts(tally.warps, len(loaded) - before)


def _global_waits(program: SlicedProgram, multiplies: dict[BasicBlock, int]) -> tuple[float, float]:
    """Returns a warp's waits for global memory: between barriers with nothing to multiply, and all the others."""
    barriers_before = np.cumsum([_is_barrier(block) for block in program.basic_blocks])
    statements = program.kernel.function.statements
    copies_ahead = any(each.opcode == "cp.async.wait_group" and each.operands != ("0",) for each in statements)
    idle = overlapped = 0.0
    for _, phase in groupby(program.basic_blocks, key=lambda block: barriers_before[block.number]):
        blocks = list(phase)
        if copies_ahead or any(multiplies[block] for block in blocks):
            overlapped += _waits(program, blocks, "global")
        else:
            idle += _waits(program, blocks, "global")
    return idle, overlapped


def _waits(program: SlicedProgram, blocks: list[BasicBlock], space: MemorySpace) -> float:
    """Returns how often a warp waits for loads from this memory: once in each stretch of code with no loop's edge."""
    back_edges = [(block, to) for block in program.basic_blocks for to in block.successors if to.number <= block.number]
    starts = {number for block, to in back_edges for number in (to.number, block.number + 1)}
    waits = longest = 0.0
    for block in blocks:
        if block.number in starts or _is_barrier(block):
            waits, longest = waits + longest, 0
        tally = program.tallies[block]
        loads = sum(len(run.instructions) for run in tally.runs if tally.warps and run.loads_from(space))
        if loads:
            only_loads = all(run.instructions[0].kind == "read" for run in tally.runs)
            # The GPU's assembler unrolls a short loop further, and makes the loads of several turns together.
            turns_together = max(_LOADS_TOGETHER // loads, 1) if block in block.successors and only_loads else 1
            longest = max(longest, tally.warps / tally.most_warps / turns_together)
    return waits + longest


def _is_barrier(block: BasicBlock) -> bool:
    return block.ending is not None and block.ending.opcode.startswith("bar")
