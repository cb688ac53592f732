"""Edits to the operators, terms and factors of an expression."""

from collections.abc import Iterator

from grader.repair.edits import Candidate, replacing, replacing_token, swapping
from grader.repair.records import EditKind
from grader.repair.syntax.names import INDICES, SIZES, Integer, Role, is_on_device
from grader.repair.syntax.program import StudentProgram
from grader.repair.syntax.tree import Node
from grader.repair.syntax.words import COMPARISONS

# What was written, what may have been meant, and the cost of supposing so.
_OTHER_OPERATORS: dict[str, dict[str, float]] = {
    "<=": {"<": 0.5, ">=": 4, ">": 4},
    "<": {"<=": 3, ">=": 3, ">": 4, "!=": 5},
    ">": {">=": 1, "<": 2, "<=": 4},
    ">=": {">": 3, "<": 2.5, "<=": 4},
    "==": {"!=": 3, "<": 3, ">=": 3},
    "!=": {"==": 3, "<": 2.5, ">=": 3},
    "&&": {"||": 2},
    "||": {"&&": 1.5},
    "&": {"&&": 3, "+": 3},
    "|": {"||": 3, "+": 3},
    "^": {"+": 2, "*": 2},
    "<<": {"*": 2},
    ">>": {"/": 2},
    ",": {"&&": 1},
    "+": {"*": 2.5, "-": 4},
    "-": {"+": 2, "*": 4},
    "*": {"+": 2.5, "/": 4.5},
    "/": {"*": 2.5, "%": 2.5},
    "%": {"/": 2.5, "*": 4},
    "=": {"+=": 2.5},
    "+=": {"=": 2.5, "-=": 5},
    "-=": {"+=": 1.5},
    "*=": {"+=": 1.5},
    "++": {"--": 4.5},
    "--": {"++": 2},
}


def other_operators(node: Node, program: StudentProgram) -> Iterator[Candidate]:
    """`<` for `<=`, `+=` for `=`, `&&` for `||`."""
    is_step = node.kind in ("unary", "postfix") and node.word in ("++", "--")
    if node.kind in ("binary", "assignment") or is_step:
        kind: EditKind = "comparison" if node.word in COMPARISONS else "operator"
        sorts = set(map(program.names.sort_of, node.children))
        barred = ("*", "/", "%", "+=") if "pointer" in sorts else ("%",) if sorts != {"int"} else ()
        for operator, cost in _OTHER_OPERATORS.get(node.word, {}).items():
            if operator not in barred:
                yield replacing_token(node, operator, "logic" if operator in ("&&", "||") else kind, cost)
    if is_step:
        for size in _with_roles(node, program, "tile"):
            yield replacing(node, f"{node.children[0].text} += {size.text}", "size", 3)


def without_an_operand(node: Node, program: StudentProgram) -> Iterator[Candidate]:
    """A stray `+ 1`, factor, condition, minus sign, cast or function."""
    if node.is_a("binary", "+", "-", "*", "/", "%", "&&", "||"):
        left, right = node.children
        yield replacing(node, left.text, "stray-term", 1.5 if right.kind == "number" else 3.5, right)
        if node.word in ("+", "*", "&&", "||") and program.names.sort_of(left) != "pointer":
            yield replacing(node, right.text, "stray-term", 3.5, left)
    elif node.is_a("unary", "-", "!") or (node.kind == "cast" and is_on_device(node)):
        yield replacing(node, node.children[-1].text, "stray-term", 2.5)
    elif node.kind == "call" and is_on_device(node) and len(node.children[1].children) == 1:
        (argument,) = node.children[1].children
        text = argument.text if argument.kind in ("name", "subscript") else f"({argument.text})"
        yield replacing(node, text, "stray-term", 1.5, node.children[0])


def other_orders(node: Node, program: StudentProgram) -> Iterator[Candidate]:
    """`a[y][x]` for `a[x][y]`, `row * width + col` for `col * width + row`, and the two arms of a `?`."""
    if node.kind == "subscript" and node.children[0].kind == "subscript":
        yield swapping(node.children[0].children[1], node.children[1], "order", 2)
    elif node.kind == "conditional":
        yield swapping(node.children[1], node.children[2], "order", 4)
    elif node.is_a("binary", "-", "/", "%", *COMPARISONS):
        yield swapping(node.children[0], node.children[1], "order", 5)
    elif (parts := row_and_column(node, program)) and is_whole_integer(node, program):
        row, stride, column = parts
        for side in [stride.text, *(side.text for side in _with_roles(node, program, "side"))]:
            text = f"{_as_factor(column)} * {side} + {row.without_parentheses().text}"
            yield replacing(node, text, "order", 2 if side == stride.text else 3.5)


def row_and_column(index: Node, program: StudentProgram) -> tuple[Node, Node, list[Node]] | None:
    """Reads an index as `row * stride + column`. Returns the row, the stride, and the terms of the column."""
    terms = index.without_parentheses().operands("+")
    readings = []
    for term in terms if len(terms) > 1 else ():
        for row, stride in (term.children, term.children[::-1]) if term.is_a("binary", "*") else ():
            size = program.names.integer(stride)
            if (size and size.role in SIZES) or stride.kind == "number":
                readings.append((bool(size and size.role == "side"), row, stride, [t for t in terms if t is not term]))
    return max(readings, key=lambda reading: reading[0])[1:] if readings else None


def other_parentheses(node: Node, program: StudentProgram) -> Iterator[Candidate]:
    """`(start + ty) * width` for `start + ty * width`, and the other way round."""
    if node.kind == "group" and node.children[0].is_a("binary", "+", "-") and program.names.is_integral(node):
        yield replacing(node, node.children[0].text, "parentheses", 4.5)
    if node.kind == "name" and node.root.kind == "macro" and node.parent and node.parent.kind == "binary":
        yield replacing(node, f"({node.text})", "parentheses", 3)
    is_whole_sum = node.is_a("binary", "+", "-") and not (node.parent and node.parent.is_a("binary", "+", "-"))
    if not is_whole_sum or program.names.sort_of(node) == "pointer":
        return
    terms, text = node.operands("+", "-"), node.file.text
    for position, term in enumerate(terms):
        factors = term.operands("*", "/")
        ends = [(earlier.start, factors[0].end) for earlier in terms[:position]]
        ends += [(factors[-1].start, later.end) for later in terms[position + 1 :]]
        for start, end in ends if len(factors) > 1 else ():
            grouped = f"{text[node.start : start]}({text[start:end]}){text[end : node.end]}"
            yield replacing(node, grouped, "parentheses", 3 if end == factors[0].end else 4.5)


def rounded_up(node: Node, program: StudentProgram) -> Iterator[Candidate]:
    """`(n + TILE - 1) / TILE` for `n / TILE`, `ceil(n / TILE)`, and other tries at rounding up."""
    if not is_whole_value(node) and not node.is_a("binary", "/"):
        return
    division = next((each for each in node.walk() if each.is_a("binary", "/")), None)
    if division is None or node.kind == "subscript" or program.names.sort_of(node) not in ("int", "real", ""):
        return
    divisor = division.children[1]
    sides = [integer.text for integer in program.names.integers_in(node) if integer.role == "side"]
    while divisor.kind == "cast":
        divisor = divisor.children[1]
    if program.names.is_integral(divisor) and not (node.kind == "call" and len(node.children[1].children) > 1):
        for side in dict.fromkeys(sides):
            cost = 1.5 if division.children[0].text == side and node is division else 3
            yield replacing(node, f"({side} + {divisor.text} - 1) / {divisor.text}", "rounding", cost, division)
    if node is division and program.names.is_integral(node) and not program.names.is_constant(node):
        yield replacing(node, f"({node.children[0].text} + {divisor.text} - 1) / {divisor.text}", "rounding", 1.5)


def with_a_factor(node: Node, program: StudentProgram) -> Iterator[Candidate]:
    """`row * width + k` for `row + k`, and a count of elements where bytes belong."""
    is_term = node.parent is not None and node.parent.is_a("binary", "+") and not node.is_a("binary", "+")
    is_whole = is_whole_integer(node, program)
    if not (is_term or is_whole) or not program.names.is_integral(node) or node.kind == "number":
        return
    if not is_on_device(node) and is_whole and "sizeof" not in node.words:
        for element in program.names.element_types():
            yield replacing(node, f"{_as_factor([node])} * sizeof({element})", "missing-factor", 2.5)
    is_one_side_of_bytes = "sizeof" in node.words and len(program.names.integers_in(node)) == 1
    for size in _with_roles(node, program, *SIZES):
        cost = 1.5 if is_one_side_of_bytes else 3 + 1.5 * node.is_a("binary", "*") * is_term + 1.5 * is_whole
        yield replacing(node, f"{_as_factor([node])} * {size.text}", "missing-factor", cost)


def with_a_term(node: Node, program: StudentProgram) -> Iterator[Candidate]:
    """A missing `+ tx`, `+ blockIdx.x * TILE` or `- 1`."""
    is_address = is_whole_value(node) and is_on_device(node) and program.names.sort_of(node) == "pointer"
    if not (is_address or is_whole_integer(node, program)):
        return
    yield from (replacing(node, f"{node.text} {sign} 1", "missing-term", 4.5) for sign in "+-")
    for size in _with_roles(node, program, "tile") if is_address else ():  # two tiles in one array
        for offset in (size.text, f"{size.text} * {size.text}"):
            yield replacing(node, f"{node.text} + {offset}", "missing-term", 2.5)
    present = {integer.same_as for integer in program.names.integers_in(node)}
    for index in _with_roles(node, program, *INDICES) if is_on_device(node) else ():
        if index.same_as not in present:
            yield replacing(node, f"{node.text} + {index.text}", "missing-term", 3.5)
            for size in _with_roles(node, program, "tile") if index.role in ("block", "counter") else ():
                yield replacing(node, f"{index.text} * {size.text} + {node.text}", "missing-term", 4.5)


def is_whole_value(node: Node) -> bool:
    """Says whether an expression is all of an index, an argument, a value that is assigned, or one side of a test."""
    parent = node.parent
    if parent is None or node.kind in ("bound", "list", "empty", "lambda"):
        return False
    if parent.kind in ("subscript", "assignment", "macro"):
        return node is parent.children[-1]
    return parent.kind in ("declarator", "list", "jump") or parent.is_a("binary", *COMPARISONS)


def is_whole_integer(node: Node, program: StudentProgram) -> bool:
    """Says whether an expression is an integer, and a whole value or all that a pair of parentheses holds."""
    is_enclosed = node.parent is not None and node.parent.kind == "group"
    return (is_whole_value(node) or is_enclosed) and program.names.is_integral(node)


def _with_roles(node: Node, program: StudentProgram, *roles: Role) -> list[Integer]:
    integers = program.names.integers(node)
    return [integer for integer in integers if integer.role in roles and integer.part != "grid"]


def _as_factor(terms: list[Node]) -> str:
    text = " + ".join(term.text for term in terms)
    is_loose = len(terms) > 1 or (terms[0].kind == "binary" and terms[0].word not in ("*", "/", "%"))
    return f"({text})" if is_loose else text
