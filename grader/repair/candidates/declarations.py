"""Edits to the type, the first value or the memory space of a variable."""

from collections.abc import Iterator

from grader.repair.edits import Candidate, Change, replacing
from grader.repair.syntax.names import Variable, first_value, is_on_device
from grader.repair.syntax.program import StudentProgram
from grader.repair.syntax.tree import Node
from grader.repair.syntax.words import INTEGER_TYPES, REAL_TYPES


def other_types(node: Node, program: StudentProgram) -> Iterator[Candidate]:
    """A sum or a tile of ints, an unsigned counter that counts down, or the size of the wrong type."""
    if node.kind != "type" or node.parent is None:
        return
    elements = program.names.element_types()
    if node.parent.is_a("unary", "sizeof"):
        yield from (replacing(node, element, "type", 2) for element in elements if element != node.text)
    elif node.parent.kind in ("cast", "alias") and node.word in INTEGER_TYPES:
        yield replacing(node, "float", "precision", 3)
    elif node.parent.kind == "declaration":
        variables = [variable for variable in program.names.variables if variable.node.parent is node.parent]
        reals = [element for element in elements if element in REAL_TYPES]
        qualifiers = [word for word in node.words if word not in INTEGER_TYPES | REAL_TYPES | {"auto", "std", "::"}]
        if node.word in INTEGER_TYPES | {"half", "__half", "auto"} and any(
            _holds_data(each, program) for each in variables
        ):
            yield from (replacing(node, " ".join([*qualifiers, element]), "precision", 1.5) for element in reals)
        if node.word in INTEGER_TYPES and {"unsigned", "size_t", "char", "short"} & set(node.words):
            yield replacing(node, " ".join([*qualifiers, "int"]), "type", 5)


def _holds_data(variable: Variable, program: StudentProgram) -> bool:
    """Says whether a variable seems to hold elements of the matrices, and not an index."""
    is_index = not variable.rank and all(map(program.names.is_integral, variable.values))
    return is_on_device(variable.node) and not is_index


def own_declarations(node: Node, program: StudentProgram) -> Iterator[Candidate]:
    """A sum that is an int only because it ends a list of indices: `int row = ..., col = ..., sum = 0;`."""
    if node.kind == "declaration" and node.word in INTEGER_TYPES and len(node.children) > 2:
        before, last = node.children[-2:]
        if any(each.node is last and _holds_data(each, program) for each in program.names.variables):
            for element in sorted(REAL_TYPES.intersection(program.names.element_types())):
                split = Change(node.file.name, before.end, last.start, f"; {element} ")
                yield Candidate("precision", 1.5, last, (split,), (last.token.start, last.token.end))


def first_values(node: Node, program: StudentProgram) -> Iterator[Candidate]:
    """`float sum = 0;` for `float sum;`."""
    declaration = node.parent
    if node.kind != "declarator" or first_value(node) or declaration is None or not is_on_device(node):
        return
    is_local = declaration.parent is not None and declaration.parent.kind in ("block", "for")
    if (
        is_local
        and "__shared__" not in declaration.children[0].words
        and declaration.word in INTEGER_TYPES | REAL_TYPES
    ):
        yield replacing(node, node.text + (" = {}" if node.children else " = 0"), "first-value", 2.5, node.token)


def other_memory_spaces(node: Node, program: StudentProgram) -> Iterator[Candidate]:
    """Tiles that are not __shared__, or a thread's own sum that is."""
    if node.kind != "block" or not is_on_device(node):
        return
    private = []
    for declaration in (child for child in node.children if child.kind == "declaration"):
        written = declaration.children[0]
        is_array = any(child.kind == "bound" for child in declaration.children[1].children)
        if "__shared__" in written.words and not is_array:
            # A shared variable can have no first value, so the private one needs to be given one.
            own = declaration.text.replace("__shared__", "").strip()
            yield replacing(declaration, f"{own.removesuffix(';')} = 0;", "memory-space", 2, written)
        elif "__shared__" not in written.words and is_array:
            private.append(replacing(written, f"__shared__ {written.text}", "memory-space", 2))
    yield from private
    if len(private) > 1:
        yield private[0]._replace(cost=2.5, changes=private[0].changes + private[1].changes)
