"""Edits that put another name or number in the place of one."""

from collections.abc import Iterator

from grader.repair.edits import Candidate, change, replacing, swapping
from grader.repair.records import EditKind
from grader.repair.syntax.names import (
    BUILT_IN,
    INDICES,
    SIZES,
    Integer,
    assigned_name,
    is_kernel,
    is_on_device,
    looks_alike,
)
from grader.repair.syntax.program import StudentProgram
from grader.repair.syntax.tree import Node
from grader.repair.syntax.words import REAL_TYPES

_USUAL_TILES = (16, 32, 8)


def other_integers(node: Node, program: StudentProgram) -> Iterator[Candidate]:
    """`tx` for `ty`, `N.width` for `M.width`, `blockIdx.x` for `blockIdx.y`."""
    old = program.names.integer(node)
    if old is None or node.parent is None or (node.parent.kind == "macro" and node is not node.parent.children[-1]):
        return
    is_assigned = assigned_name(node.parent) is node or node.parent.is_a("unary", "&")
    kind: EditKind = "size" if old.role in SIZES else "index"
    targets = {
        target.text for outer in node.ancestors() if outer.is_a("assignment", "=") for target in outer.children[:1]
    }
    for new in program.names.integers(node):
        is_allowed = new.is_assignable if is_assigned else new.is_constant or not _must_be_constant(node)
        if new.same_as != old.same_as and is_allowed and new.text not in {"argc", *targets}:
            is_strange = "." in new.text and new.role == "side" and new.text not in node.root.text
            cost = (
                (0.5 if node.parent.word in ("++", "--") or node.kind == "member" else 2) * is_assigned
                + 0.4 * is_strange
                + _cost_against_name(node, new)
            )
            yield replacing(node, new.text, kind, cost + _cost_of_confusing(old, new))
    if not is_assigned and old.role in INDICES and node.parent.kind in ("declarator", "assignment", "list"):
        yield from (replacing(node, number, kind, 4) for number in ("0", "1"))


def _cost_against_name(node: Node, new: Integer) -> float:
    """`ty` and `row` are usually meant to follow y, and `tx` and `col` to follow x."""
    name = next((outer.word.lower() for outer in node.ancestors() if outer.kind == "declarator"), "")
    meant = "y" if name.endswith("y") or "row" in name else "x" if name.endswith("x") or "col" in name else ""
    return 0 if not meant or new.axis not in ("x", "y") else -0.3 if new.axis == meant else 1


def _must_be_constant(node: Node) -> bool:
    is_macro_with_parameters = node.root.kind == "macro" and len(node.root.children) > 1
    is_in_function = node.root.kind == "function" or is_macro_with_parameters
    return not is_in_function or any(outer.kind == "bound" for outer in node.ancestors())


def _cost_of_confusing(old: Integer, new: Integer) -> float:
    """People mix up names that play the same part, and names that look alike."""
    if old.role == new.role:
        cost = 1.5
    elif old.axis == new.axis and {old.text.partition(".")[0], new.text.partition(".")[0]} <= BUILT_IN.keys():
        cost = 2.5
    elif (old.role in INDICES) == (new.role in INDICES):
        cost = 3.0
    else:
        cost = 5.5
    return cost - 0.7 * looks_alike(old.text, new.text) + 2.5 * (new.part == "grid")


def other_numbers(node: Node, program: StudentProgram) -> Iterator[Candidate]:
    """A loop that starts at 1, a sum that starts at 1, a tile of 64, or a literal 16 where a size belongs."""
    if node.kind != "number":
        return
    if not program.names.is_integral(node):
        if node.word.strip("0.fF"):
            yield replacing(node, "0.0f", "number", 2)
        return
    value = int(node.word.rstrip("uUlL"))
    # A tile of 1 hides many faults and cures none.
    if value > 2:
        yield from (replacing(node, str(other), "constant", 3.5) for other in (value - 1, value + 1))
        yield from (replacing(node, str(tile), "constant", 2.5) for tile in _USUAL_TILES if tile != value)
    else:
        for other in sorted({0, 1, value - 1, value + 1} - {value, -1}):
            yield replacing(node, str(other), "number", 1.5 if other == 0 else 3.5)
    for integer in program.names.integers(node) if node.root.kind == "function" else ():
        if integer.same_as != node.text and (integer.is_constant or not _must_be_constant(node)):
            is_size = integer.role in SIZES
            cost = 1 if is_size and value > 2 else 4 if is_size == (value > 0) else 5.5
            yield replacing(node, integer.text, "size" if is_size else "index", cost)


def other_objects(node: Node, program: StudentProgram) -> Iterator[Candidate]:
    """Another array, matrix, dim3 or running sum: `Ns` for `Ms`, `hostA` for `deviceA`."""
    old = program.names.variable(node.word, node) if node.kind == "name" else None
    if old is None or old.is_integer or node.parent is None or program.names.integer(node.parent):
        return
    for new in program.names.visible(node):
        is_read_only = "const" in new.qualifiers and "const" not in old.qualifiers
        if new is not old and (new.type, new.rank) == (old.type, old.rank) and not is_read_only:
            is_unlike = is_on_device(node) and new.is_parameter != old.is_parameter
            is_array = old.rank or old.type not in REAL_TYPES
            yield replacing(node, new.name, "array" if is_array else "index", 2 + 2 * is_unlike)


def exchanged_inputs(node: Node, program: StudentProgram) -> Iterator[Candidate]:
    """A kernel that reads N where it should read M, and M where it should read N."""
    if not is_kernel(node):
        return
    parameters = {each.name for each in program.names.variables if each.scope is node}
    subscripts = [each for each in node.walk() if each.kind == "subscript"]
    reads = [each.children[0] for each in subscripts if each.parent and assigned_name(each.parent) is not each]
    inputs = [array for array in reads if array.words[0] in parameters]
    if len(inputs) == 2 and inputs[0].text != inputs[1].text:
        yield swapping(inputs[0], inputs[1], "array", 1)._replace(mark=(inputs[0].start, inputs[0].end))


def thread_for_block(node: Node, program: StudentProgram) -> Iterator[Candidate]:
    """A kernel that takes all its indices from blockIdx, and none from threadIdx."""
    if is_kernel(node) and "threadIdx" not in node.names():
        uses = [each for each in node.walk() if each.is_a("name", "blockIdx")]
        changes = tuple(change(use, use, "threadIdx") for use in uses)
        yield from (Candidate("index", -1, use, changes, (use.start, use.end)) for use in uses[:1])
