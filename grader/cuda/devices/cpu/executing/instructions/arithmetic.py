"""Decodes the instructions that compute registers from registers: those in `operations/`, and a few others."""

import numpy as np
from msgspec.structs import replace

from grader.cuda.devices.cpu.decoding.control_flow import CARRY
from grader.cuda.devices.cpu.executing.group import ThreadGroup
from grader.cuda.devices.cpu.executing.instructions.common import (
    Action,
    Instruction,
    Reader,
    reader,
    set_taint,
    spread_by_copy,
    spread_from_sources,
    taint_at_use,
)
from grader.cuda.devices.cpu.executing.state import SHARED_MASK, SHARED_WINDOW
from grader.cuda.devices.cpu.machine.special_registers import is_special
from grader.cuda.devices.cpu.machine.values import UNSIGNED, Value, constant, per_thread, retyped, widened
from grader.cuda.devices.cpu.operations import DTYPES, Operation, operation
from grader.cuda.devices.cpu.watching.unset_values import CLEAN, as_computed
from grader.cuda.ptx.functions import PtxFunction, Statement
from grader.cuda.ptx.module import PtxError
from grader.cuda.ptx.operands import members

# Steps of the budget, where an instruction takes much longer than an addition.
_WEIGHTS = {"fma": 5, "mad": 2, "cvt": 2, "div": 6, "rem": 6, "rcp": 6, "sqrt": 6, "rsqrt": 6, "bfe": 8, "bfi": 8}
_WEIGHTS |= dict.fromkeys(("sin", "cos", "ex2", "lg2", "tanh", "prmt", "brev", "clz", "bfind", "shf", "lop3"), 10)
CLOCKS = ("%clock", "%clock64", "%globaltimer", "%globaltimer_lo")


def compute(statement: Statement, function: PtxFunction) -> Instruction:
    """Decodes any instruction that has a row in `operations/`."""
    known = operation(statement.opcode)
    if known is None:
        raise PtxError(statement.opcode)
    sources = [member for operand in statement.operands[1:] for member in members(operand)]
    reads = [reader(source, type_name) for source, type_name in zip(sources, known.sources, strict=True)]
    targets = [(name, function.width_of(name)) for name in members(statement.operands[0])]
    if len(known.results) == 1 and targets[0][1] <= DTYPES[known.results[0]].itemsize and len(reads) > 1:
        run = {2: _binary, 3: _ternary}.get(len(reads), _general)(known, reads, targets)
    else:
        run = _general(known, reads, targets)
    spread = (
        _short_circuit(statement) if statement.opcode in ("and.pred", "or.pred") else spread_from_sources(statement)
    )
    return Instruction(run, spread, _weight(statement, known))


def factor_actions(statement: Statement) -> list[Action]:
    """Returns what a launch that lists its factors does just before the statement."""
    known = operation(statement.opcode)
    if not (known and known.multiplies and known.sources[0] in ("f32", "f64")):
        return []
    read_left, read_right = (reader(source, known.sources[0]) for source in statement.operands[1:3])

    def run(group: ThreadGroup) -> None:
        group.batch.state.factors.add(group.lanes.threads, read_left(group.registers), read_right(group.registers))

    return [run]


def _general(known: Operation, reads: list[Reader], targets: list[tuple[str, int]]) -> Action:
    def run(group: ThreadGroup) -> None:
        values = [read(group.registers) for read in reads]
        count = max(map(len, values))
        results = known.apply(*[per_thread(value, count) for value in values])
        for (name, width), value in zip(targets, results if type(results) is tuple else (results,), strict=False):
            group.registers[name] = widened(value, width) if width > value.itemsize else value

    return run


def _binary(known: Operation, reads: list[Reader], targets: list[tuple[str, int]]) -> Action:
    """Does what `_general` does for two sources, in half the time. Most instructions have two or three."""
    (read_a, read_b), target, apply = reads, targets[0][0], known.apply
    broadcasts = isinstance(apply, np.ufunc)

    def run(group: ThreadGroup) -> None:
        registers = group.registers
        a, b = read_a(registers), read_b(registers)
        if not broadcasts and len(a) != len(b):
            a, b = per_thread(a, group.lanes.count), per_thread(b, group.lanes.count)
        registers[target] = apply(a, b)

    return run


def _ternary(known: Operation, reads: list[Reader], targets: list[tuple[str, int]]) -> Action:
    (read_a, read_b, read_c), target, apply = reads, targets[0][0], known.apply

    def run(group: ThreadGroup) -> None:
        registers, count = group.registers, group.lanes.count
        a, b, c = read_a(registers), read_b(registers), read_c(registers)
        if not len(a) == len(b) == len(c):
            a, b, c = per_thread(a, count), per_thread(b, count), per_thread(c, count)
        registers[target] = apply(a, b, c)

    return run


def _weight(statement: Statement, known: Operation) -> int:
    parts = statement.opcode.split(".")
    if {"rz", "rm", "rp"} & set(parts) or (parts[0] == "fma" and "f32" not in parts):
        return 40  # rounded in software
    return _WEIGHTS.get(parts[0], 3 if known.flops or "hi" in parts else 1)


def _short_circuit(statement: Statement) -> Action:
    """Spreads taint as `ready && value > 0` is written: a false left side settles it, though both are computed."""
    target, *sources = statement.operands
    reads, names = [reader(source, "pred") for source in sources], [source.lstrip("!") for source in sources]
    deciding, usual = statement.opcode == "or.pred", spread_from_sources(statement)

    def spread(group: ThreadGroup) -> None:
        if group.taint.keys().isdisjoint(names):
            return usual(group)
        a, b = (
            (read(group.registers) == deciding) & (group.taint.get(name, CLEAN) == 0)
            for read, name in zip(reads, names, strict=True)
        )
        usual(group)
        return set_taint(group, target, np.where(a | b, CLEAN, group.taint.get(target, CLEAN)))

    return spread


def clear_bit_field(statement: Statement, function: PtxFunction) -> Instruction:
    """Decodes our own `clear`: an `and` whose result counts as set. See `decoding/bit_fields.py`."""
    masking = compute(replace(statement, opcode=statement.opcode.replace("clear", "and")), function)
    return masking._replace(spread=lambda group: set_taint(group, statement.operands[0], None))


def move(statement: Statement, function: PtxFunction) -> Instruction:
    """Decodes mov, which also packs and unpacks vectors and reads the clock."""
    target, source = statement.operands
    type_name = statement.opcode.rpartition(".")[2]
    if target[0] == "{":
        return _unpack(members(target), source, type_name)
    if source[0] == "{":
        return _pack(target, members(source), type_name)
    if source[0] == "%" and not function.width_of(source) and not is_special(source):
        raise PtxError(source)
    read, dtype = reader(source, type_name), DTYPES[type_name]

    def run(group: ThreadGroup) -> None:
        group.registers[target] = read(group.registers)

    def run_clock(group: ThreadGroup) -> None:
        budget = group.batch.budget
        budget.spend(1)
        group.batch.memory_unchanged = False
        group.registers[target] = constant(budget.spent, dtype)

    return Instruction(run_clock if source in CLOCKS else run, spread_by_copy([target], source))


def _unpack(targets: list[str], source: str, type_name: str) -> Instruction:
    read, size = reader(source, type_name), DTYPES[type_name].itemsize // len(targets)

    def run(group: ThreadGroup) -> None:
        value = read(group.registers)
        for number, target in enumerate(targets):
            group.registers[target] = (value >> 8 * size * number).astype(UNSIGNED[size])

    return Instruction(run, spread_by_copy(targets, source), 2 * len(targets))


def _pack(target: str, sources: list[str], type_name: str) -> Instruction:
    dtype = DTYPES[type_name]
    bits = 8 * dtype.itemsize // len(sources)
    reads = [reader(source, f"b{bits}") for source in sources]

    def run(group: ThreadGroup) -> None:
        value = np.zeros(1, dtype)
        for number, read in enumerate(reads):
            value = value | read(group.registers).astype(dtype) << bits * number
        group.registers[target] = value

    return Instruction(run, spread_by_copy([target], sources[0]), 2 * len(sources))


def select(statement: Statement, _: PtxFunction) -> Instruction:
    """Decodes selp. The result is unset only if the chosen side or the condition is."""
    target, yes, no, condition = statement.operands
    type_name = statement.opcode.rpartition(".")[2]
    read_yes, read_no, read_condition = reader(yes, type_name), reader(no, type_name), reader(condition, "pred")

    def run(group: ThreadGroup) -> None:
        registers = group.registers
        registers[target] = np.where(read_condition(registers), read_yes(registers), read_no(registers))

    def spread(group: ThreadGroup) -> None:
        taint = None
        if yes in group.taint or no in group.taint:
            taint = np.where(read_condition(group.registers), group.taint.get(yes, CLEAN), group.taint.get(no, CLEAN))
        if condition in group.taint:
            doubt = as_computed(taint_at_use(group, condition, statement))
            taint = doubt if taint is None else np.maximum(taint, doubt)
        set_taint(group, target, taint)

    return Instruction(run, spread, 2)


def convert_address(statement: Statement, function: PtxFunction) -> Instruction:
    """Decodes cvta. Only shared memory has addresses of its own."""
    if "shared" not in statement.opcode:
        return move(statement, function)
    target, source = statement.operands
    read = reader(source, "u64")
    window = 0 if ".to." in statement.opcode else SHARED_WINDOW

    def run(group: ThreadGroup) -> None:
        group.registers[target] = (read(group.registers) & SHARED_MASK) + window

    return Instruction(run, spread_by_copy([target], source), 2)


def is_in_space(statement: Statement, _: PtxFunction) -> Instruction:
    """Decodes isspacep, which tests what kind of memory an address is in."""
    target, source = statement.operands
    read, space = reader(source, "u64"), statement.opcode.split(".")[1].partition(":")[0]

    def run(group: ThreadGroup) -> None:
        addresses, which = np.unique(read(group.registers), return_inverse=True)
        regions = map(group.batch.region_near, addresses.tolist())
        group.registers[target] = np.array([(each.space if each else "global") == space for each in regions])[which]
        group.batch.budget.spend(len(addresses))

    return Instruction(run, spread_from_sources(statement), 20)


def with_carry(statement: Statement, _: PtxFunction) -> Instruction:
    """Decodes add.cc, addc, sub.cc, subc, mad.cc and madc. For a subtraction the flag is the borrow."""
    parts = statement.opcode.split(".")
    target, type_name = statement.operands[0], parts[-1]
    reads, bits = [reader(source, type_name) for source in statement.operands[1:]], UNSIGNED[int(type_name[1:]) // 8]
    multiply = operation(f"mul.{'hi' if 'hi' in parts else 'lo'}.{type_name}") if parts[0][:3] == "mad" else None

    def run(group: ThreadGroup) -> None:
        values: list[Value] = [per_thread(read(group.registers), group.lanes.count) for read in reads]
        if multiply:
            values[:2] = [multiply.apply(*values[:2])]
        a, b = (retyped(value, bits) for value in values)
        carry = group.registers[CARRY].astype(bits) if parts[0][-1] == "c" else bits.type(0)
        if parts[0][:3] == "sub":
            result, carried = a - b - carry, (a < b) | (a - b < carry)
        else:
            result, carried = a + b + carry, (a + b < a) | (a + b + carry < a + b)
        group.registers[target] = result
        if "cc" in parts:
            group.registers[CARRY] = carried

    return Instruction(run, spread_from_sources(statement), 12)
