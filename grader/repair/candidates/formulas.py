"""Edits that write a whole expression afresh in a usual form, for one that is wrong in more ways than one."""

import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import islice, product

from grader.repair.candidates.arithmetic import is_whole_value
from grader.repair.edits import Candidate, replacing
from grader.repair.syntax.names import is_on_device
from grader.repair.syntax.program import StudentProgram
from grader.repair.syntax.tree import Node

# Each word stands for any name that plays that part. A word that comes twice is the same name both times,
# and a word with a ' is another name of that part.
_GLOBAL_INDICES = (
    "position.y * side.inner + counter",
    "counter * side.cols + position.x",
    "position.y * side.cols + position.x",
    "position.y * side.inner + term.x",
    "term.y * side.cols + position.x",
    "position.y * side.inner + counter.wide + thread.x",
    "(counter.wide + thread.y) * side.cols + position.x",
    "position.y * side.inner + counter * tile + thread.x",
    "(counter * tile + thread.y) * side.cols + position.x",
)
_SHARED_INDICES = ("thread.y * tile + thread.x", "thread.y * tile + counter", "counter * tile + thread.x")
_SHARED_ELEMENTS = ("shared[thread.y][thread.x]", "shared[thread.y][counter]", "shared[counter][thread.x]")
_COORDINATES = (
    "block.x * tile + thread.x",
    "block.y * tile + thread.y",
    "counter * tile + thread.x",
    "counter * tile + thread.y",
    "counter.wide + thread.x",
    "counter.wide + thread.y",
    "position.y * side.cols + position.x",
)
_PRODUCTS = (
    "real * real'",
    "shared[thread.y][counter] * shared'[counter][thread.x]",
    "shared[thread.y * tile + counter] * shared'[counter * tile + thread.x]",
    "array[position.y * side.inner + counter] * array'[counter * side.cols + position.x]",
)
_LOOP_TESTS = ("counter < side", "counter < tile", "counter.wide < side")
_COUNTS = ("(side + tile - 1) / tile",)
_BYTES = ("side * side' * sizeof(float)",)
# In a single block a thread's index is its position, and with square matrices any side will do.
_STAND_INS = {
    "position.x": "thread.x",
    "side.inner": "side",
    "side.cols": "side",
    "tile": "side",
}
_PART = re.compile(r"(?:position|thread|block|term|side|counter|tile|shared|array|real)(?:\.\w+)?'?")
_MOST_FILLINGS = 16


def usual_formulas(node: Node, program: StudentProgram) -> Iterator[Candidate]:
    """Tries the forms that usually stand in this node's place, filled in with the student's own names."""
    if not (forms := _forms_for(node, program)):
        return
    names, kept = _names_by_part(node, program), set(node.words)
    for form in forms:
        cost = 3 if _PART.fullmatch(form) else 4.5  # one name is a smaller edit than a whole formula
        lacks_a_factor = form in _PRODUCTS and node.kind in ("name", "subscript")
        cost -= 2 * (form in _LOOP_TESTS or lacks_a_factor)  # plainly amiss
        for text, added in islice(_fillings(form, names, kept), _MOST_FILLINGS):
            if text.replace(" ", "") != "".join(node.words):
                yield replacing(node, text, "product" if lacks_a_factor else "formula", cost + 0.2 * added)


def _forms_for(node: Node, program: StudentProgram) -> tuple[str, ...]:
    parent, is_value = node.parent, is_whole_value(node)
    if parent is None:
        return ()
    if not is_on_device(node):
        has_side = is_value and node.kind != "name" and any(i.role == "side" for i in program.names.integers_in(node))
        return () if not has_side or node.kind == "member" else _BYTES if "sizeof" in node.words else _COUNTS
    if parent.kind == "for" and node is parent.children[1] and not node.names() & parent.children[2].names():
        return _LOOP_TESTS
    if is_value and parent.kind == "subscript":
        array = program.names.variable(parent.children[0].words[0], node)
        return () if array is None or array.rank > 1 else _SHARED_INDICES if array.is_shared else _GLOBAL_INDICES
    if _is_added_to_a_sum(node) and not program.names.is_integral(parent.children[0]):
        has_tiles = any(v.rank and not v.is_parameter and v.name in node.names() for v in program.names.visible(node))
        return _PRODUCTS[:-1] if has_tiles else _PRODUCTS  # going round the tiles would hide their faults
    if node.kind == "subscript" and node.children[0].kind == "subscript":
        return _SHARED_ELEMENTS
    if is_value and parent.is_a("assignment", "=") and parent.children[0].kind == "subscript":
        target = program.names.variable(parent.children[0].words[0], node)
        return ("real",) if target and not target.is_shared else ()
    roles = {integer.role for integer in program.names.integers_in(node)} if is_value else set()
    if parent.kind == "declarator" and roles - {"side", "tile"} and "[" not in node.words:
        return _COORDINATES
    is_bound = parent.kind == "declarator" or (parent.parent is not None and parent.parent.kind == "for")
    return (*_COUNTS, "side.inner") if is_bound and "side" in roles and "[" not in node.words else ()


def _is_added_to_a_sum(node: Node) -> bool:
    """Says whether a node is the `x` of `sum += x` or of `sum = sum + x`."""
    parent = node.parent
    if parent is None or node is not parent.children[-1]:
        return False
    outer = parent.parent
    is_spelled_out = outer and outer.is_a("assignment", "=") and outer.children[0].text == parent.children[0].text
    return parent.is_a("assignment", "+=") or bool(parent.is_a("binary", "+") and is_spelled_out)


def _names_by_part(at: Node, program: StudentProgram) -> dict[str, list[str]]:
    names = defaultdict(list)
    for integer in program.names.integers(at):
        names[integer.part].append(integer.text)
    for variable in (each for each in program.names.visible(at) if each.type != "dim3"):
        pointers = [f"{variable.name}.{field.name}" for field in program.names.fields(variable) if field.rank]
        names[variable.part] += [] if variable.is_integer else pointers or [variable.name]
    names["side"] += names["side.inner"]
    rows_by_block = [each for each in (*names["block.x"], *names["block.y"]) if "." not in each]  # a block for each row
    of_a_flat_grid = names["position.x"][1:]  # the row and the column both come from one index
    names["position.y"] = names["position.y"] or of_a_flat_grid + rows_by_block + names["thread.y"]
    for part, stand_in in _STAND_INS.items():
        names[part] = names[part] or names[stand_in]
    return names


def _fillings(form: str, names: dict[str, list[str]], kept: set[str]) -> Iterator[tuple[str, int]]:
    """Yields the form with names put in, and how many of them are new to the expression. Its own names come first."""

    def is_new(name: str) -> bool:
        return not kept.issuperset(name.split("."))

    parts = list(dict.fromkeys(_PART.findall(form)))
    template = _PART.sub(lambda match: f"{{{parts.index(match[0])}}}", form)
    for chosen in product(*(sorted(names[part.rstrip("'")], key=is_new)[:4] for part in parts)):
        if len(set(chosen)) == len(chosen):
            yield template.format(*chosen), sum(map(is_new, chosen))
