"""Cuts a kernel down to its *slice*: the instructions that decide where it branches and which addresses it uses."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field

from grader.cuda.devices.cpu.decoding.control_flow import SKIP, BasicBlock, basic_blocks, registers_of
from grader.cuda.devices.cpu.decoding.work import WorkAnalysis
from grader.cuda.devices.cpu.executing.group import ThreadGroup
from grader.cuda.devices.cpu.executing.instructions.common import Action, do_nothing
from grader.cuda.devices.cpu.executing.instructions.decoders import decode
from grader.cuda.devices.cpu.executing.program import DecodedBlock, DecodedFunction, DecodedProgram
from grader.cuda.devices.cpu.profiling.records import CannotProfile
from grader.cuda.devices.cpu.profiling.requests import AccessRun, MemoryInstruction, memory_instructions
from grader.cuda.ptx.functions import Statement, parse_function
from grader.cuda.ptx.module import parse_variable
from grader.cuda.ptx.operands import NAME, is_literal

_LONGEST_UNROLLED = 64  # instructions
_BRANCHES = ("bra", SKIP, "brx", "ret", "exit")
_GIVES_DATA = ("ld", "atom", "wmma", "mma", "mbarrier", "bar", "tex")


@dataclass(eq=False)
class BlockTally:
    """How much one basic block has run, and the addresses that it has used."""

    warps: int = 0
    threads: int = 0
    most_warps: int = 0  # that ran it at once
    runs: list[AccessRun] = field(default_factory=list)

    def count(self, group: ThreadGroup) -> None:
        """Notes that a group runs the block."""
        warps = len(group.lanes.distinct_warps)
        self.warps += warps
        self.threads += group.lanes.count
        self.most_warps = max(self.most_warps, warps)


class SlicedProgram(DecodedProgram):
    """A program in which one kernel runs only its slice. `tallies` says what the whole kernel would have run."""

    def __init__(self, ptx: str, entry: str) -> None:
        super().__init__(ptx)
        function = parse_function(self.module, entry)
        self.basic_blocks, declared = basic_blocks(function), self.module.variables
        named = {name: parse_variable(declared[name]) for name in self.basic_blocks[0].live if name in declared}
        work = WorkAnalysis(function, is_kernel=True)
        self.kernel = DecodedFunction(function, self.basic_blocks[0], named | function.variables, work)
        self.tallies = {block: BlockTally() for block in self.basic_blocks}
        self._kept = _slice(self.basic_blocks)
        self._sliced: dict[BasicBlock, DecodedBlock] = {}

    def reachable(self, name: str) -> list[DecodedFunction]:
        """Returns the kernel alone, since a call ends the profile."""
        return [self.kernel]

    def next_block(self, group: ThreadGroup) -> DecodedBlock:
        """Returns the slice of the basic block that the group runs next. Barriers are left out: no data is shared."""
        block = group.block
        if block not in self._sliced:
            steps: list[tuple[Action, Action]] = [(action, do_nothing) for action in self._actions(block)]
            kind = block.ending.opcode.partition(".")[0] if block.ending else ""
            ending = block.ending if kind in _BRANCHES else None
            self._sliced[block] = DecodedBlock(steps, 2 + len(steps), None, ending, kind, None)
        return self._sliced[block]

    def _actions(self, block: BasicBlock) -> Iterator[Action]:
        tally = self.tallies[block]
        yield tally.count
        runs: dict[object, AccessRun] = {}
        times_set: Counter[str] = Counter()
        for position, statement in enumerate(statements_of(block)):
            for access in memory_instructions(statement):
                key = (access.form, times_set[access.register], times_set[access.stride])
                if key not in runs:
                    runs[key] = AccessRun(_is_unrolled(block))
                    tally.runs.append(runs[key])
                    yield runs[key].sample
                runs[key].instructions.append(access)
            if statement.opcode.startswith("call"):
                raise CannotProfile("call", statement.place)
            times_set.update(registers_of(statement)[1])
            if (block, position) in self._kept:
                if statement.opcode.startswith(_GIVES_DATA) and not statement.opcode.startswith("ld.param"):
                    raise CannotProfile("data-dependent", statement.place)
                yield decode(statement, self.kernel.function).run


def statements_of(block: BasicBlock) -> list[Statement]:
    """Returns the statements of a basic block, with its ending."""
    return [*block.statements, block.ending] if block.ending else block.statements


def _is_unrolled(block: BasicBlock) -> bool:
    """Returns whether the GPU's assembler would unroll the block: it is a short loop that counts up to a constant."""
    comparisons = [each for each in block.statements if each.opcode.startswith("setp")]
    is_short_loop = block in block.successors and len(block.statements) <= _LONGEST_UNROLLED
    return is_short_loop and len(comparisons) == 1 and is_literal(comparisons[0].operands[-1])


def _slice(blocks: list[BasicBlock]) -> set[tuple[BasicBlock, int]]:
    """Returns the statements whose results a branch or an address needs, by block and position.

    Each block's `live` becomes the registers that the slice needs on entry. It is the usual backward data flow.
    """
    kept, changed = set(), True
    for block in blocks:
        block.live = frozenset()
    while changed:
        changed = False
        for block in reversed(blocks):
            needed = {name for successor in block.successors for name in successor.live}
            for position, statement in reversed(list(enumerate(statements_of(block)))):
                reads, writes = registers_of(statement)
                if not needed.isdisjoint(writes):
                    kept.add((block, position))
                if (block, position) in kept or statement.opcode.startswith(_BRANCHES):
                    needed.difference_update(writes)
                    needed.update(reads)
                needed.update(name for access in memory_instructions(statement) for name in _address_registers(access))
            changed |= needed != block.live
            block.live = frozenset(needed)
    return kept


def _address_registers(access: MemoryInstruction) -> list[str]:
    return NAME.findall(f"{access.register},{access.stride}")
