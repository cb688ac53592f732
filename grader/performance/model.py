"""Turns the counts of one block into the time of a launch.

1. Each line keeps some of an SM's units busy. The units work side by side, so a block takes about as long as the
   busiest of them.
2. An SM holds a few blocks at once. They take turns on its units, and fill one another's waits for memory.
3. The grid runs in waves of such blocks, on all SMs.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from math import ceil, prod

from grader.cuda.compiler.artefacts import KernelResources
from grader.cuda.devices.cpu.profiling.records import AccessCount, BlockProfile, InstructionCount
from grader.cuda.devices.interface import Launch
from grader.performance.gpu import WARP, GpuModel
from grader.performance.records import Doubt, KernelTime, Limit, LineTime, OutsideModel
from grader.records import Place

LineCycles = tuple[Place | None, Limit, float]

_WORD, _SECTOR = 4, 32
_FREE = ("mov", "cvta", "ld.param", "ld.const", "ret", "cvt.s64", "cvt.u64")  # the assembler folds these into others
_INSTRUCTIONS_A_DIVISION = 20
_CYCLES_OF_A_LONE_WARP = 2  # for each instruction: results are not ready at once
_MEMORIES: dict[str, Limit] = {"shared": "shared-memory", "global": "global-memory", "local": "local-memory"}
_FEW_WARPS = 8  # on one SM, on average
_MOST_LINES = 12


def launch_time(
    launch: Launch, block: BlockProfile, resources: KernelResources, gpu: GpuModel, dram_bytes: int
) -> KernelTime:
    """Returns the estimated time of a launch. It reads or writes `dram_bytes` of distinct data, at the most."""
    warps = ceil(prod(launch.block) / WARP)
    resident = gpu.resident_blocks(warps, resources.registers, block.shared_bytes)
    if not resident:
        raise OutsideModel("does-not-fit")
    lines = list(_line_cycles(block, resources, gpu))
    units: dict[Limit, float] = defaultdict(float)
    for _, limit, cycles in lines:
        units[limit] += cycles
    memories = {limit: units.pop(limit, 0) for limit in _MEMORIES.values()}  # one unit serves all three
    units[max(memories, key=memories.__getitem__)] = sum(memories.values())
    work = _overlapped(units.values(), gpu.unit_overlap)

    idle = block.idle_waits * gpu.tile_wait_cycles
    one_warp = (
        units["instructions"] / gpu.instruction_cycles / warps * _CYCLES_OF_A_LONE_WARP
        + block.overlapped_waits * gpu.load_wait_cycles
        + block.shared_waits * gpu.shared_wait_cycles
    )

    def wave(blocks: int) -> float:
        together = work + _overlapped(((blocks - 1) * work, idle), gpu.wait_overlap)
        return _overlapped((together, one_warp + idle), gpu.unit_overlap) if blocks else 0

    each_sm = ceil(block.working_blocks / gpu.sms)
    full_waves, left_over = divmod(each_sm, resident)
    l2_bytes = each_sm * _SECTOR * sum(access.l2_sectors for access in block.accesses)
    dram = gpu.cycles_for(min(dram_bytes / gpu.sms, l2_bytes), gpu.dram_gigabytes_per_second)
    starting = ceil(prod(launch.grid) / gpu.sms) * gpu.block_start_cycles
    overhead = gpu.launch_microseconds * gpu.megahertz
    total = overhead + _overlapped((full_waves * wave(resident) + wave(left_over), dram, starting), gpu.unit_overlap)

    limits = {limit: each_sm * cycles for limit, cycles in units.items()}
    are_few = block.working_blocks * warps < _FEW_WARPS * gpu.sms
    limits["too-few-threads" if are_few else "waiting"] = ceil(each_sm / resident) * (one_warp + idle)
    limits["dram"], limits["launching"] = dram, overhead + starting
    doubts: dict[Doubt, bool] = {
        "local-memory": memories["local-memory"] > work / 10,
        "very-short": total < 4 * overhead,
    }
    per_millisecond = 1000 * gpu.megahertz
    return KernelTime(
        milliseconds=total / per_millisecond,
        limits={limit: cycles / per_millisecond for limit, cycles in limits.items() if cycles},
        lines=_line_times(lines, each_sm / per_millisecond),
        multiplies=block.multiplies * block.working_blocks,
        multiply_add_cycles=_multiply_add_cycles(block, units, gpu),
        loaded_bytes=block.loaded_bytes * block.working_blocks,
        registers=resources.registers,
        spilled_bytes=resources.spill_store_bytes,
        resident_warps=min(resident, each_sm) * warps,
        doubts=tuple(doubt for doubt, applies in doubts.items() if applies),
    )


def _overlapped(times: Iterable[float], power: float) -> float:
    """Returns how long things take side by side: more than the longest, and less than their sum."""
    return float(sum(time**power for time in times) ** (1 / power))


def _multiply_add_cycles(block: BlockProfile, units: dict[Limit, float], gpu: GpuModel) -> float:
    """Returns the cycles of one multiply-add for a warp, in the kind of arithmetic that the block mostly uses."""
    if "tensor-cores" in units:
        return WARP * units["tensor-cores"] / sum(each.count * each.tensor_multiplies for each in block.instructions)
    products = [each for each in block.instructions if each.opcode.startswith(("fma", "mad"))]
    commonest = max(products, key=lambda each: each.count, default=None)
    if commonest is None:
        return gpu.instruction_cycles
    return sum(cycles for _, _, cycles in _instruction_cycles(commonest, gpu)) / commonest.count


def _line_cycles(block: BlockProfile, resources: KernelResources, gpu: GpuModel) -> Iterator[LineCycles]:
    """Yields the cycles for which each line of one block keeps each unit busy."""
    for instruction in block.instructions:
        yield from _instruction_cycles(instruction, gpu)
    for access in block.accesses:
        if access.space != "local" or resources.stack_bytes:  # otherwise the assembler kept the array in registers
            yield from _access_cycles(access, gpu)
    # The assembler does not say where it spills, so spills are taken to run as often as the average instruction.
    turns = sum(instruction.count for instruction in block.instructions) / block.code_length
    stores, loads = turns * resources.spill_store_bytes / _WORD, turns * resources.spill_load_bytes / _WORD
    yield from _access_cycles(AccessCount(None, "local", "write", stores, stores), gpu)
    yield from _access_cycles(AccessCount(None, "local", "read", loads, loads), gpu)


def _instruction_cycles(instruction: InstructionCount, gpu: GpuModel) -> Iterator[LineCycles]:
    name, *modifiers = instruction.opcode.split(".")
    if instruction.opcode.startswith(_FREE):
        return
    cycles = gpu.instruction_cycles
    if instruction.tensor_multiplies:
        types = [each for each in modifiers if each in gpu.tensor_cycles] or ["f16"] * (modifiers[-1] == "f32")
        if not types or types[0] not in gpu.tensor_cycles:
            raise OutsideModel("unsupported", instruction.place)
        thousands = instruction.count * instruction.tensor_multiplies / 1024
        yield instruction.place, "tensor-cores", thousands * gpu.tensor_cycles[types[0]]
    elif name in ("div", "rem", "sqrt", "rcp"):
        cycles *= _INSTRUCTIONS_A_DIVISION
    elif "f64" in modifiers:
        cycles = gpu.double_cycles
    elif name == "mad":
        cycles = gpu.integer_multiply_cycles
    elif name == "shfl":
        yield instruction.place, "shared-memory", instruction.count
    yield instruction.place, "instructions", instruction.count * cycles


def _access_cycles(access: AccessCount, gpu: GpuModel) -> Iterator[LineCycles]:
    yield access.place, "instructions", access.requests * gpu.instruction_cycles
    yield access.place, _MEMORIES[access.space], max(access.wavefronts, access.cache_lines / gpu.cache_lines_per_cycle)
    if access.kind == "read":
        yield access.place, "l2", gpu.cycles_for(access.l2_sectors * _SECTOR, gpu.l2_gigabytes_per_second)
    else:  # L1 passes every store on, those to local memory too
        sectors = access.wavefronts * WARP * _WORD / _SECTOR if access.space == "local" else access.l2_sectors
        yield access.place, "l2", sectors * gpu.l2_store_cycles


def _line_times(lines: list[LineCycles], milliseconds_a_cycle: float) -> tuple[LineTime, ...]:
    """Returns the costliest lines, each with the unit that it keeps busiest."""
    by_line: dict[Place, dict[Limit, float]] = defaultdict(lambda: defaultdict(float))
    for place, limit, cycles in lines:
        if place:
            by_line[place][limit] += cycles * milliseconds_a_cycle
    times = [LineTime(place, *max(units.items(), key=lambda unit: unit[1])) for place, units in by_line.items()]
    return tuple(sorted(times, key=lambda line: -line.milliseconds)[:_MOST_LINES])
