"""Decodes a module's code into instructions that can run, a basic block at a time as each is first reached."""

from collections.abc import Callable
from functools import lru_cache
from typing import NamedTuple

from msgspec.structs import replace

from grader.cuda.devices.cpu.decoding.bit_fields import with_bit_fields_marked
from grader.cuda.devices.cpu.decoding.control_flow import BasicBlock, basic_blocks
from grader.cuda.devices.cpu.decoding.local_arrays import with_frame_split
from grader.cuda.devices.cpu.decoding.lowering import lowered
from grader.cuda.devices.cpu.decoding.speculation import Speculation, speculation_in
from grader.cuda.devices.cpu.decoding.work import Arithmetic, WorkAnalysis
from grader.cuda.devices.cpu.executing.group import ThreadGroup
from grader.cuda.devices.cpu.executing.instructions.arithmetic import factor_actions
from grader.cuda.devices.cpu.executing.instructions.common import Action, do_nothing
from grader.cuda.devices.cpu.executing.instructions.decoders import decode, tracing_actions
from grader.cuda.devices.cpu.executing.instructions.transfers import as_speculative, gate_action
from grader.cuda.ptx.functions import PtxFunction, Statement, parse_function
from grader.cuda.ptx.module import PtxVariable, parse_module, parse_variable, reading_ptx
from grader.records import Place


class DecodedFunction(NamedTuple):
    """A function that has been cut into basic blocks."""

    function: PtxFunction
    entry: BasicBlock
    variables: dict[str, PtxVariable]  # its own, and those of the module that it names
    work: WorkAnalysis
    speculation: Speculation = Speculation()


class DecodedBlock(NamedTuple):
    """A basic block that is ready to run."""

    steps: list[tuple[Action, Action]]  # each instruction's `run` and `spread`
    weight: int  # its cost in steps of the budget
    arithmetic: Arithmetic | None
    ending: Statement | None
    kind: str  # the first part of the ending's opcode
    place: Place | None


class BlockHooks(NamedTuple):
    """Actions to run among a basic block's statements."""

    on_entering: list[Action]
    around: Callable[[Statement], tuple[list[Action], list[Action]]]  # those before one, and those after it


class DecodedProgram:
    """A module, with all that has been decoded of it so far. It holds no state of any launch."""

    def __init__(self, ptx: str) -> None:
        self.module = parse_module(ptx)
        self._functions: dict[str, DecodedFunction] = {}
        self._blocks: dict[tuple[BasicBlock, Place | None, bool, bool, bool], DecodedBlock] = {}

    def function(self, name: str) -> DecodedFunction:
        """Returns the named function, reading it on first use."""
        if name not in self._functions:
            with reading_ptx():
                function = self._prepared(parse_function(self.module, name))
                entry, declared = basic_blocks(function)[0], self.module.variables
                named = {each: parse_variable(declared[each]) for each in entry.live if each in declared}
                work = WorkAnalysis(function, self.module.functions[name].is_kernel)
                speculation = speculation_in(function)
            self._functions[name] = DecodedFunction(function, entry, named | function.variables, work, speculation)
        return self._functions[name]

    def reachable(self, name: str) -> list[DecodedFunction]:
        """Returns the function, followed by all that it names, directly or not."""
        names = [name]
        for each in names:
            names += sorted(self.function(each).entry.live.intersection(self.module.functions).difference(names))
        return [self.function(each) for each in names]

    def next_block(self, group: ThreadGroup) -> DecodedBlock:
        """Returns the basic block that the group runs next.

        A header's function has no lines of the student's, so it is decoded anew for each line that calls it.
        """
        key = (group.block, group.called_from, group.batch.traced, group.batch.quick, group.batch.lists_factors)
        decoded = self._blocks.get(key)
        if decoded is None:
            with reading_ptx():
                decoded = self._blocks[key] = _decode_block(self.function(group.function), *key, self._hooks(group))
        return decoded

    def _prepared(self, function: PtxFunction) -> PtxFunction:
        """Returns the function as it is to be run."""
        return lowered(with_bit_fields_marked(with_frame_split(function)))

    def _hooks(self, group: ThreadGroup) -> BlockHooks | None:
        """Returns what to do around the statements of the group's next block, if anything."""
        return None


@lru_cache(maxsize=16)
def decoded_program(ptx: str) -> DecodedProgram:
    """Returns the program for this PTX, which devices share so that it is decoded only once."""
    return DecodedProgram(ptx)


def _decode_block(
    code: DecodedFunction,
    block: BasicBlock,
    called_from: Place | None,
    traced: bool,
    quick: bool,
    lists_factors: bool,
    hooks: BlockHooks | None,
) -> DecodedBlock:
    def placed(statement: Statement) -> Statement:
        return statement if statement.place else replace(statement, place=called_from)

    statements, ending = list(map(placed, block.statements)), block.ending and placed(block.ending)
    steps = _as_steps(hooks.on_entering) if hooks else []
    weight, counted = 2, []
    for statement, original in zip(statements, block.statements, strict=True):
        as_run = code.work.unfused(statement) if quick else statement
        instruction = decode(as_speculative(as_run) if original in code.speculation.loads else as_run, code.function)
        arithmetic = code.work.arithmetic_of(statement)
        before, after = hooks.around(original) if hooks else ([], [])
        before += [gate_action(*gate) for gate in code.speculation.gates.get(original, ())]
        if traced:
            before += tracing_actions(statement, arithmetic)
        if lists_factors:
            before += factor_actions(statement)
        steps += [*_as_steps(before), (instruction.run, instruction.spread), *_as_steps(after)]
        weight += instruction.weight
        counted += [arithmetic] if any(arithmetic) else []
    if hooks and block.ending:
        steps += _as_steps(hooks.around(block.ending)[0])
    return DecodedBlock(
        steps=steps,
        weight=weight,
        arithmetic=Arithmetic(*map(sum, zip(*counted, strict=True))) if counted else None,
        ending=ending,
        kind=ending.opcode.partition(".")[0] if ending else "",
        place=ending.place if ending else statements[-1].place if statements else called_from,
    )


def _as_steps(actions: list[Action]) -> list[tuple[Action, Action]]:
    return [(action, do_nothing) for action in actions]
