"""Edits to calls and launches."""

from collections.abc import Iterator
from itertools import combinations

from grader.repair.edits import Candidate, change, replacing, replacing_token, swapping
from grader.repair.syntax.names import SIZES, is_on_device
from grader.repair.syntax.program import StudentProgram
from grader.repair.syntax.tree import Node
from grader.repair.syntax.words import REAL_TYPES

_TO_DEVICE, _TO_HOST = "cudaMemcpyHostToDevice", "cudaMemcpyDeviceToHost"
# What was written, and what may have been meant.
_DIRECTIONS = {
    _TO_DEVICE: [_TO_HOST],
    _TO_HOST: [_TO_DEVICE],
    "cudaMemcpyDeviceToDevice": [_TO_DEVICE, _TO_HOST],
    "cudaMemcpyHostToHost": [_TO_DEVICE, _TO_HOST],
    "CopyToDeviceMatrix": ["CopyFromDeviceMatrix"],
    "CopyFromDeviceMatrix": ["CopyToDeviceMatrix"],
}
_LOOK_ALIKES = {
    "free": ["cudaFree"],
    "cudaFreeHost": ["cudaFree"],
    "cudaFree": ["free"],
    "FreeMatrix": ["FreeDeviceMatrix"],
    "__syncwarp": ["__syncthreads"],
    "__threadfence": ["__syncthreads"],
    "__threadfence_block": ["__syncthreads"],
    "floor": ["ceil"],
    "round": ["ceil"],
    "min": ["max"],
    "max": ["min"],
}


def other_functions(node: Node, program: StudentProgram) -> Iterator[Candidate]:
    """`cudaFree` for `free`, `ceil` for `floor`."""
    for other in _LOOK_ALIKES.get(node.word, ()) if node.kind == "name" else ():
        yield replacing_token(node, other, "call", 1)


def other_directions(node: Node, program: StudentProgram) -> Iterator[Candidate]:
    """The other direction of a copy: by its name alone, or with its destination and its source exchanged too."""
    for other in _DIRECTIONS.get(node.word, ()) if node.kind == "name" else ():
        yield (renamed := replacing_token(node, other, "direction", 1))
        call = next((each for each in node.ancestors() if each.kind == "call"), None)
        if call and len(ends := call.children[1].children[:2]) == 2 and node not in (*ends[0].walk(), *ends[1].walk()):
            changes = renamed.changes + swapping(ends[0], ends[1], "order", 0).changes
            yield renamed._replace(cost=1.5, node=call, changes=changes)


def other_arguments(node: Node, program: StudentProgram) -> Iterator[Candidate]:
    """Arguments in another order, and a pointer in the place of its address."""
    if node.kind != "list":
        return
    for (position, first), (later, second) in combinations(enumerate(node.children), 2):
        is_alike = program.names.sort_of(first) == program.names.sort_of(second) or (node.word == "<<<" and later == 1)
        if is_alike and first.text != second.text:
            yield swapping(first, second, "order", 0 if node.word == "<<<" else 1 if later == position + 1 else 2.5)
    for argument in node.children if not is_on_device(node) else ():
        if argument.is_a("unary", "&") and node.parent and node.parent.word != "cudaMalloc":
            yield from _pointers_for_addresses(node.parent, argument, program)
        elif argument.kind == "cast" and argument.text.count("*") == 2 and "&" not in argument.words:
            yield replacing(argument.children[1], f"&{argument.children[1].text}", "argument", 4)


def _pointers_for_addresses(call: Node, argument: Node, program: StudentProgram) -> Iterator[Candidate]:
    """Whoever writes `cudaFree(&Md)` once writes it every time, so all the calls of that function change too."""
    others = [each for each in call.root.walk() if each.is_a("call", call.word) and each is not call]
    addresses = [argument, *(a for other in others for a in other.children[1].children if a.is_a("unary", "&"))]
    changes = []
    for address in addresses:
        target = address.children[0]
        variable = program.names.variable(target.word, target) if target.kind == "name" else None
        members = [f".{field.name}" for field in program.names.fields(variable) if field.rank] if variable else []
        changes.append(change(address, address, target.text + "".join(members[:1])))
    if all(argument.start <= address.start for address in addresses):
        yield Candidate("argument", 2, argument, tuple(changes), (argument.start, argument.end))
    yield replacing(argument, changes[0].text, "argument", 2.5)


def dim3_for_commas(node: Node, program: StudentProgram) -> Iterator[Candidate]:
    """`dim3(16, 16)` for `(16, 16)`, which is just 16."""
    if node.kind == "group" and node.children and node.children[0].is_a("binary", ",") and not is_on_device(node):
        yield replacing(node, f"dim3{node.text}", "commas", -2)


def missing_arguments(node: Node, program: StudentProgram) -> Iterator[Candidate]:
    """The second side of a dim3, or the size of the dynamic shared memory."""
    if node.kind != "list" or node.parent is None or not node.children:
        return
    sizes = [integer.text for integer in program.names.integers(node) if integer.role in SIZES]
    first, last = node.children[0], node.children[-1]
    declaration = node.parent.parent
    is_dim3 = node.parent.is_a("call", "dim3") or (declaration is not None and declaration.is_a("declaration", "dim3"))
    if is_dim3 and len(node.children) == 1:
        sides = [integer.text for integer in program.names.integers_in(first)]
        seconds = [first.text, *(first.text.replace(side, size) for side in sides[:1] for size in sizes)]
        yield from (replacing(node, f"({first.text}, {second})", "argument", 2.5) for second in seconds)
    dynamic = [v.type for v in program.names.variables if {"extern", "__shared__"} <= v.qualifiers]
    if node.word == "<<<" and len(node.children) == 2 and dynamic:
        element = dynamic[0] if dynamic[0] in REAL_TYPES else "float"
        for text in [*(f"2 * {size} * {size} * sizeof({element})" for size in sizes), *sizes]:
            yield replacing(node, f"<<<{first.text}, {last.text}, {text}>>>", "argument", 2.5)
