"""A module's code, decoded a basic block at a time as it is first reached. A new instruction is a row here."""

from collections.abc import Callable
from functools import lru_cache
from typing import NamedTuple

from msgspec.structs import replace

from grader.cuda.devices.cpu.decoding.control_flow import BasicBlock, basic_blocks
from grader.cuda.devices.cpu.decoding.local_arrays import with_frame_split
from grader.cuda.devices.cpu.decoding.work import size_registers
from grader.cuda.devices.cpu.executing.group import ThreadGroup
from grader.cuda.devices.cpu.executing.instructions import arithmetic, transfers, warps
from grader.cuda.devices.cpu.executing.instructions.common import Action, Instruction, do_nothing
from grader.cuda.devices.cpu.machine.budget import NOT_UNDERSTOOD
from grader.cuda.devices.interface import Fault
from grader.cuda.ptx.functions import PtxFunction, Statement, parse_function
from grader.cuda.ptx.module import PtxVariable, parse_module, parse_variable
from grader.records import Place


def _faulting(fault: Fault) -> Instruction:
    def run(group: ThreadGroup) -> None:
        raise group.stop(fault)

    return Instruction(run, do_nothing)


# By the opcode's first part. Whatever is not here is looked up in operations/.
_DECODERS: dict[str, Callable[[Statement, PtxFunction], Instruction]] = {
    "mov": arithmetic.move,
    "selp": arithmetic.select,
    "cvta": arithmetic.convert_address,
    "isspacep": arithmetic.is_in_space,
    **dict.fromkeys(("addc", "subc", "madc"), arithmetic.with_carry),
    **dict.fromkeys(("ld", "ldu"), transfers.load),
    "st": transfers.store,
    **dict.fromkeys(("atom", "red"), transfers.atomic),
    **dict.fromkeys(("membar", "fence"), transfers.fence),
    "bar": warps.warp_barrier,  # a block's barrier ends a basic block, and is the scheduler's
    "activemask": warps.active_mask,
    "shfl": warps.shuffle,
    "vote": warps.vote,
    "match": warps.match,
    **dict.fromkeys(("trap", "brkpt"), lambda statement, _: _faulting(Fault("trap", statement.place))),
    **dict.fromkeys(
        ("nanosleep", "prefetch", "prefetchu", "pmevent"), lambda _, __: Instruction(do_nothing, do_nothing)
    ),
}


class DecodedFunction(NamedTuple):
    function: PtxFunction
    entry: BasicBlock
    variables: dict[str, PtxVariable]  # its own, and those of the module that it names
    sizes: frozenset[str]  # registers whose arithmetic is not counted


class DecodedBlock(NamedTuple):
    """A basic block. A header's function is decoded for each line that calls it, and takes that line's place."""

    steps: list[tuple[Action, Action]]
    weight: int
    flops: int
    multiplies: int
    ending: Statement | None
    kind: str  # the first part of the ending's opcode
    place: Place | None


class DecodedProgram:
    def __init__(self, ptx: str) -> None:
        self.module = parse_module(ptx)
        self._code: dict[str, DecodedFunction] = {}
        self._decoded: dict[tuple[BasicBlock, Place | None], DecodedBlock] = {}

    def code(self, name: str) -> DecodedFunction:
        if name not in self._code:
            function = with_frame_split(parse_function(self.module, name))
            entry, declared = basic_blocks(function)[0], self.module.variables
            named = {each: parse_variable(declared[each]) for each in entry.live if each in declared}
            is_kernel = self.module.functions[name].is_kernel
            sizes = size_registers(function) if is_kernel else frozenset()
            self._code[name] = DecodedFunction(function, entry, named | function.variables, sizes)
        return self._code[name]

    def reachable(self, name: str) -> list[DecodedFunction]:
        """The function and all that it names, directly or not."""
        names = [name]
        for each in names:
            names += sorted(self.code(each).entry.live.intersection(self.module.functions).difference(names))
        return [self.code(each) for each in names]

    def decoded(self, group: ThreadGroup) -> DecodedBlock:
        key = (group.block, group.called_from)
        decoded = self._decoded.get(key)
        if decoded is None:
            decoded = self._decoded[key] = _decode_block(*key, self.code(group.function))
        return decoded


@lru_cache(maxsize=16)
def decoded_program(ptx: str) -> DecodedProgram:
    return DecodedProgram(ptx)


def _decode_block(block: BasicBlock, called_from: Place | None, code: DecodedFunction) -> DecodedBlock:
    def placed(statement: Statement) -> Statement:
        return statement if statement.place else replace(statement, place=called_from)

    statements, ending = list(map(placed, block.statements)), block.ending and placed(block.ending)
    steps = [_decode(statement, code.function) for statement in statements]
    counted = [step for step, each in zip(steps, statements, strict=True) if code.sizes.isdisjoint(each.operands[:1])]
    return DecodedBlock(
        [(step.run, step.spread) for step in steps],
        2 + sum(step.weight for step in steps),
        sum(step.flops for step in counted),
        sum(step.multiplies for step in counted),
        ending,
        ending.opcode.partition(".")[0] if ending else "",
        ending.place if ending else statements[-1].place if statements else called_from,
    )


def _decode(statement: Statement, function: PtxFunction) -> Instruction:
    parts = statement.opcode.split(".")
    decoder = arithmetic.with_carry if "cc" in parts else _DECODERS.get(parts[0], arithmetic.compute)
    try:
        return decoder(statement, function)
    except NOT_UNDERSTOOD:
        return _faulting(Fault("unsupported", statement.place, detail=statement.opcode))
