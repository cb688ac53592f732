"""Edits that keep a thread inside a matrix. The tests to add are read from the indices that the code itself uses."""

from collections.abc import Iterable, Iterator

from grader.repair.candidates.arithmetic import row_and_column
from grader.repair.edits import Candidate, replacing
from grader.repair.syntax.names import INDICES, Integer, is_on_device
from grader.repair.syntax.program import StudentProgram
from grader.repair.syntax.tree import Node

Limit = tuple[str, str]  # an index, and the side that it must stay below


def stricter_conditions(node: Node, program: StudentProgram) -> Iterator[Candidate]:
    """Adds the missing half of `row < height && col < width`."""
    if node.kind not in ("if", "conditional", "for") or not is_on_device(node):
        return
    condition, guarded = (node.children[1], node.children[3]) if node.kind == "for" else node.children[:2]
    leaves = _leaves(guarded)
    reach = node.later_siblings() if leaves else [guarded]
    for limits in _limits(reach, condition, program):
        if leaves:
            text = f"{condition.text} || {_outside(limits)}"
        else:
            old = f"({condition.text})" if condition.is_a("binary", "||") else condition.text
            text = f"{old} && {_inside(limits)}"
        yield replacing(condition, text, "guard", 1.5 + len(limits) + 2 * (node.kind == "for"))


def usual_conditions(node: Node, program: StudentProgram) -> Iterator[Candidate]:
    """Writes a guard afresh, for one that is wrong in more ways than one."""
    if node.kind in ("if", "conditional") and is_on_device(node):
        condition, guarded = node.children[:2]
        leaves = _leaves(guarded)
        for limits in _limits(node.later_siblings() if leaves else [guarded], condition, program):
            yield replacing(condition, _outside(limits) if leaves else _inside(limits), "formula", 7 - len(limits))


def new_guards(node: Node, program: StudentProgram) -> Iterator[Candidate]:
    """Guards a store or a load into a tile, or sends home the threads that have no cell."""
    if node.kind == "expression" and node.children[0].kind == "assignment" and is_on_device(node):
        target, value = node.children[0].children
        for limits in _limits([target], node, program):
            yield replacing(node, f"if ({_inside(limits)}) {node.text}", "guard", 3 - 0.3 * len(limits), target)
        for limits in _limits([value], node, program) if node.children[0].word == "=" else ():
            yield replacing(value, f"{_inside(limits)} ? {value.text} : 0", "guard", 4 - 0.2 * len(limits))
    if node.kind == "block" and node.parent and node.parent.kind == "block" and is_on_device(node):
        for limits in _limits([node], node, program):
            yield replacing(node, f"if ({_inside(limits)}) {node.text}", "guard", 3 - 0.3 * len(limits), node.token)
    is_in_kernel = node.parent is not None and node.parent.parent is node.root and is_on_device(node)
    if node.kind == "for" and is_in_kernel and "__syncthreads" not in node.root.names():
        for limits in _limits(node.later_siblings(), node, program):
            text = f"if ({_outside(limits)}) return; {node.text}"
            yield replacing(node, text, "guard", 4.5 - 0.2 * len(limits), node.token)


def zero_filling(node: Node, program: StudentProgram) -> Iterator[Candidate]:
    """Adds the `else` that puts a zero in the part of a tile that lies outside the matrix."""
    if node.kind == "if" and len(node.children) == 2 and is_on_device(node):
        statement = _only_statement(node.children[1])
        if statement.kind == "expression" and statement.children[0].is_a("assignment", "="):
            target = statement.children[0].children[0]
            yield replacing(node, f"{node.text} else {target.text} = 0;", "guard", 3, node.children[0])


def _limits(code: Iterable[Node], at: Node, program: StudentProgram) -> Iterator[list[Limit]]:
    """Yields sets of limits that could keep the accesses in `code` inside their matrices, in names known at `at`."""
    sides = [integer for integer in program.names.integers(at) if integer.part.startswith("side")]
    for access in (node for part in code for node in part.walk() if node.kind == "subscript"):
        parts = row_and_column(_spelled_out(access.children[1], program), program)
        if parts is None:  # a macro or a helper may hide the form, so any of its indices may need any side
            hidden = [
                each for call in access.children[1].walk() if call.kind == "call" for each in call.children[1].children
            ]
            indices = [each for each in hidden if (found := program.names.integer(each)) and found.role in INDICES]
            yield from ([(each.text, side.text)] for each in indices if _is_known(each, at, program) for side in sides)
            continue
        row, stride, column = parts
        rows = [(row.without_parentheses().text, side.text) for side in sides if _may_limit(side, row, program)]
        rows = rows if _is_known(row, at, program) else []
        columns = [(" + ".join(term.text for term in column), stride.text)]
        columns = columns if all(_is_known(term, at, program) for term in column) else []
        yield from ([limit] for limit in columns + rows)
        yield from ([first, second] for first in rows for second in columns)


def _may_limit(side: Integer, index: Node, program: StudentProgram) -> bool:
    """Only an index that moves with a loop can run along the inner side."""
    follows_a_loop = any(each.role in ("counter", "term") for each in program.names.integers_in(index))
    return follows_a_loop or side.axis != "inner"


def _spelled_out(index: Node, program: StudentProgram) -> Node:
    """Returns the expression behind an index that was first put in a variable."""
    variable = program.names.variable(index.word, index) if index.kind == "name" else None
    return variable.values[0] if variable and len(variable.values) == 1 else index


def _is_known(expression: Node, at: Node, program: StudentProgram) -> bool:
    variable = program.names.variable
    return all(variable(name, at) is variable(name, expression) for name in expression.names())


def _leaves(statement: Node) -> bool:
    jump = _only_statement(statement)
    return jump.kind == "jump" and jump.children[0].kind == "empty"


def _only_statement(statement: Node) -> Node:
    return statement.children[0] if statement.kind == "block" and len(statement.children) == 1 else statement


def _inside(limits: list[Limit]) -> str:
    return " && ".join(f"{index} < {side}" for index, side in limits)


def _outside(limits: list[Limit]) -> str:
    return " || ".join(f"{index} >= {side}" for index, side in limits)
