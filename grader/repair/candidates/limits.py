"""Edits for faults that small first calls hide: a fixed grid, a cap, a short array, a narrow type, or a kept value."""

from collections.abc import Iterator
from itertools import permutations, product

from grader.repair.edits import Candidate, Change, replacing
from grader.repair.syntax.names import is_on_device
from grader.repair.syntax.program import StudentProgram
from grader.repair.syntax.tree import Node
from grader.repair.syntax.words import INTEGER_TYPES

_MOST_SIDES, _MOST_TILES = 6, 3
_NARROW = {"char", "short", "int8_t", "uint8_t", "int16_t", "uint16_t"}
_SMALLEST_LIMIT = 16
_LONG_ENOUGH = ("2560", "4096 * 4096")  # for a side, and for a matrix


def covering_grids(node: Node, program: StudentProgram) -> Iterator[Candidate]:
    """`((cols + TILE - 1) / TILE, (rows + TILE - 1) / TILE)` for `(32, 32)`, and the like for one dimension."""
    parent = node.parent
    if parent is None or is_on_device(node):
        return
    is_dim3 = parent.is_a("call", "dim3") or (parent.parent is not None and parent.parent.is_a("declaration", "dim3"))
    counts = node.children[:2] if node.kind == "list" and is_dim3 else [node] if _is_grid_of_launch(node) else []
    launches = [each for each in node.root.walk() if each.kind == "launch"] if counts else []
    is_block = any(
        parent.word in launch.children[1].children[1].names() for launch in launches if launch.children[1].children[1:]
    )
    if not counts or is_block or not all(map(program.names.is_constant, counts)):
        return
    integers = program.names.integers(node)
    passed = {name for launch in launches for name in launch.children[2].names()}
    sides = [each.text for each in integers if each.role == "side"]
    sides = ([side for side in sides if side.partition(".")[0] in passed] or sides)[:_MOST_SIDES]
    tiles = [each.text for each in integers if each.role == "tile"]
    tiles += [
        each.text for each in node.root.walk() if each.kind == "number" and each.word in ("8", "16", "32", "128", "256")
    ]
    for (across, down), tile in product(permutations(sides, 2), list(dict.fromkeys(tiles))[:_MOST_TILES]):
        lengths = [across, down] if len(counts) == 2 else [f"{across} * {down}"]
        text = ", ".join(f"({length} + {tile} - 1) / {tile}" for length in lengths)
        change = Change(node.file.name, counts[0].start, counts[-1].end, text)
        yield Candidate("grid", 3, node, (change,), (node.start, node.end))


def _is_grid_of_launch(node: Node) -> bool:
    return node.parent is not None and node.parent.word == "<<<" and node is node.parent.children[0]


def without_a_cap(node: Node, program: StudentProgram) -> Iterator[Candidate]:
    """`blocks` for `min(blocks, 64)`."""
    if node.kind == "call" and node.children[0].words[-1] == "min" and len(node.children[1].children) == 2:
        for kept, cap in permutations(node.children[1].children):
            if program.names.is_constant(cap):
                yield replacing(node, f"({kept.text})", "limit", 1, cap)


def larger_limits(node: Node, program: StudentProgram) -> Iterator[Candidate]:
    """A longer array, or a larger value for the constant that gives its length."""
    parent = node.parent
    is_length = parent is not None and (parent.kind in ("bound", "macro") or parent.kind == "declarator")
    if is_length and program.names.is_integral(node) and program.names.is_constant(node):
        numbers = [int(each.word) for each in node.walk() if each.kind == "number" and each.word.isdigit()]
        if max(numbers, default=0) > _SMALLEST_LIMIT:
            yield from (replacing(node, f"({length})", "limit", 2) for length in _LONG_ENOUGH)
        if max(numbers, default=0) > 2:
            yield replacing(node, f"(2 * ({node.text}))", "limit", 3.5)


def wider_types(node: Node, program: StudentProgram) -> Iterator[Candidate]:
    """`int` for `short` or `char`."""
    if node.kind == "type" and _NARROW.intersection(node.words) and "*" not in node.words:
        kept = [word for word in node.words if word not in INTEGER_TYPES | _NARROW | {"std", "::"}]
        yield replacing(node, " ".join([*kept, "int"]), "limit", 0)


def set_on_every_call(node: Node, program: StudentProgram) -> Iterator[Candidate]:
    """A variable that is not `static`, or a step that is no longer skipped because a static says that it is done."""
    if node.kind == "type" and "static" in node.words and node.root.kind == "function" and not is_on_device(node):
        yield replacing(node, node.text.replace("static", "", 1).strip(), "lifetime", 2)
    elif node.kind == "if" and not is_on_device(node):
        test = node.children[0]
        tested = filter(None, (program.names.variable(name, test) for name in test.names()))
        if any(each.scope is None or "static" in each.qualifiers for each in tested):
            yield replacing(test, "(true)", "lifetime", 1)
