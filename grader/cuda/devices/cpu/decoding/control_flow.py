"""Cuts a function into basic blocks, orders them for the scheduler, and finds the registers live in each."""

import re
from dataclasses import dataclass, field
from functools import lru_cache

from grader.cuda.ptx.functions import PtxFunction, Statement
from grader.cuda.ptx.module import PtxError
from grader.cuda.ptx.operands import NAME

CARRY = "%carry"
# Opcodes of our own. SKIP is the branch round a guarded instruction; CONVERGE waits for the lanes that a mask names.
SKIP, CONVERGE = "skip", "converge"
_ENDINGS = {"bra", "brx", "call", "ret", "exit", "bar", "barrier", SKIP, CONVERGE}
_ALONE = {"brx", "call", "bar", "barrier"}  # each has a block to itself, at which a group can wait or be split
_NO_RESULT = {"bra", "brx", "call", "bar", "barrier", "nanosleep", "aligned", "cp", SKIP, CONVERGE}
_WARP_WIDE = re.compile(r"bar\.warp\.sync|(shfl|vote|match|redux)\.(.*\.)?sync")
_LONGEST_BLOCK = 128  # dead registers are dropped between blocks


@dataclass(eq=False)
class BasicBlock:
    """Statements that always run one after another, and the branch, call or barrier that ends them."""

    statements: list[Statement] = field(default_factory=list)
    ending: Statement | None = None  # None runs on into the next block
    successors: list["BasicBlock"] = field(default_factory=list)  # a branch's targets, then the next block
    number: int = 0
    live: frozenset[str] = frozenset()  # on entry


def basic_blocks(function: PtxFunction) -> list[BasicBlock]:
    """Returns the reachable basic blocks in reverse postorder.

    In that order both sides of an `if` come before what follows it. So threads that have parted meet again, as long as
    those at the earliest block always run first.
    """
    blocks, labels = _cut(function.statements)
    for block, following in zip(blocks, [*blocks[1:], None], strict=True):
        names, runs_on = _targets(block.ending, function)
        if any(name not in labels for name in names):
            raise PtxError(f"bra {', '.join(names)}")
        block.successors = [labels[name] for name in names] + ([following] if following and runs_on else [])
    ordered = _reverse_postorder(blocks)
    _find_live(ordered)
    return ordered


@lru_cache(maxsize=8192)
def registers_of(statement: Statement) -> tuple[list[str], list[str]]:
    """Returns the names that a statement reads and writes. Variables and %tid.x count as registers set on entry."""
    parts, operands = statement.opcode.split("."), statement.operands
    if parts[0] in ("bra", SKIP):
        return NAME.findall(statement.guard), []
    if parts[0] == "brx":
        return NAME.findall(operands[0]), []
    has_result = bool(operands) and operands[0][0] != "[" and (parts[0] not in _NO_RESULT or "red" in parts)
    reads = NAME.findall(",".join(operands[has_result:]))
    writes = NAME.findall(operands[0]) if has_result else []
    return reads + [CARRY] * (parts[0] in ("addc", "subc", "madc")), writes + [CARRY] * ("cc" in parts)


def negated(guard: str) -> str:
    """Returns the guard that holds when this one does not."""
    return guard[1:] if guard[0] == "!" else f"!{guard}"


def _cut(statements: list[Statement]) -> tuple[list[BasicBlock], dict[str, BasicBlock]]:
    """Returns the basic blocks in source order, and the block that each label starts."""
    blocks, labels = [BasicBlock()], {}
    targets = {statement.operands[0] for statement in statements if statement.opcode.startswith(("bra", SKIP))}
    tabled = any(statement.opcode[:3] == "brx" for statement in statements)

    def begin(ending: Statement | None = None) -> BasicBlock:
        blocks[-1].ending = ending
        blocks.append(BasicBlock(number=len(blocks)))
        return blocks[-1]

    for number, statement in enumerate(statements):
        if statement.opcode == ":":
            if tabled or statement.operands[0] in targets:
                labels[statement.operands[0]] = begin() if blocks[-1].statements else blocks[-1]
            continue
        base = statement.opcode.partition(".")[0]
        if skipped := statement.guard and base not in ("bra", SKIP):
            begin(Statement(SKIP, (f"#{number}",), statement.place, negated(statement.guard)))
        if warp_wide := _WARP_WIDE.match(statement.opcode):
            begin(Statement(CONVERGE, (statement.operands[-1],), statement.place))
        if base in _ENDINGS and not warp_wide:
            if base in _ALONE and blocks[-1].statements:
                begin()
            begin(statement)
        else:
            blocks[-1].statements.append(statement)
        if skipped or len(blocks[-1].statements) >= _LONGEST_BLOCK:
            labels[f"#{number}"] = begin()
    blocks[-1].ending = Statement("ret", ())
    return blocks, labels


def _targets(ending: Statement | None, function: PtxFunction) -> tuple[tuple[str, ...], bool]:
    """Returns the labels that a block may jump to, and whether it may run on into the next."""
    base = ending.opcode.partition(".")[0] if ending else ""
    if ending and base in ("bra", SKIP):
        return ending.operands[:1], bool(ending.guard)
    if ending and base == "brx":
        return function.tables[ending.operands[1]], False
    return (), base not in ("ret", "exit")


def _reverse_postorder(blocks: list[BasicBlock]) -> list[BasicBlock]:
    # Visiting the later successor first leaves a loop's exit after its body.
    finished: list[BasicBlock] = []
    seen, path = {blocks[0]}, [blocks[0]]
    while path:
        if unseen := [block for block in path[-1].successors if block not in seen]:
            path.append(max(unseen, key=lambda block: block.number))
            seen.add(path[-1])
        else:
            finished.append(path.pop())
    finished.reverse()
    for number, block in enumerate(finished):
        block.number = number
    return finished


def _find_live(blocks: list[BasicBlock]) -> None:
    """Fills in `live` by the usual backward data flow, repeated until nothing changes."""
    written = {}
    for block in blocks:
        read_first: set[str] = set()
        written[block] = set[str]()
        for statement in reversed([*block.statements, block.ending] if block.ending else block.statements):
            reads, writes = registers_of(statement)
            read_first.difference_update(writes)
            read_first.update(reads)
            written[block].update(writes)
        block.live = frozenset(read_first)
    changed = True
    while changed:
        changed = False
        for block in reversed(blocks):
            live = block.live.union(*(successor.live - written[block] for successor in block.successors))
            changed |= len(live) > len(block.live)
            block.live = live
