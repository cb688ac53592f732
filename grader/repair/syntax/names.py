"""What the names of a program stand for: their types, and the part that each integer plays in a kernel."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from grader.repair.syntax.tree import Node
from grader.repair.syntax.words import INTEGER_TYPES, REAL_TYPES

Role = Literal[
    "side",  # a size that follows the matrices
    "tile",  # a size that is fixed
    "thread",  # from threadIdx alone
    "block",  # from blockIdx alone
    "counter",  # of a loop
    "position",  # from threadIdx and blockIdx, such as a row of P
    "term",  # from a counter and one of those, such as the column of M that a thread loads
]
SIZES: tuple[Role, ...] = ("side", "tile")
INDICES: tuple[Role, ...] = ("thread", "block", "counter", "position", "term")
_SCOPE_CHANGES = ("declarator", "expression", "jump", "if", "while", "block", "macro")
_GROUP_METHODS = {"thread_index": "threadIdx", "group_index": "blockIdx", "group_dim": "blockDim"}
BUILT_IN: dict[str, Role] = {"threadIdx": "thread", "blockIdx": "block", "blockDim": "tile", "gridDim": "side"}


class Integer(NamedTuple):
    """An integer that code can name: a variable, a macro, a field such as `M.width`, or `threadIdx.x`."""

    text: str
    role: Role
    # Of an index: "x" or "y", if it follows just one. Of a side: "rows", "inner" or "cols", if that is known.
    # Of a counter: "wide", if it takes steps of more than 1.
    axis: str = ""
    same_as: str = ""  # equal for two names of one value, such as `tx` and `threadIdx.x`
    is_constant: bool = False  # known when the code is compiled
    is_assignable: bool = False

    @property
    def part(self) -> str:
        """The part that it plays, such as "thread.x" or "side.inner"."""
        if self.text.startswith("gridDim"):
            return "grid"
        return f"{self.role}.{self.axis}" if self.axis and self.role != "tile" else self.role


@dataclass(eq=False)
class Variable:
    """A variable, a parameter, or a macro without parameters."""

    node: Node  # its declarator, or the macro
    type: str  # "int" for every integer type
    qualifiers: frozenset[str] = frozenset()
    rank: int = 0  # how many stars and pairs of square brackets it has
    scope: Node | None = None  # None at the top level
    values: list[Node] = field(default_factory=list)  # every expression that is assigned to it
    is_stepped: bool = False  # by ++ or +=, or as the variable of a loop
    is_shared: bool = False  # it is in shared memory, or points there

    @property
    def name(self) -> str:
        return self.node.word

    @property
    def is_integer(self) -> bool:
        return self.type == "int" and not self.rank

    @property
    def part(self) -> str:
        """The part that it plays, if it is no integer: "shared" memory, a "real" number, or some other "array"."""
        if self.is_shared:
            return "shared"
        return "real" if self.type in REAL_TYPES and not self.rank else "array"

    @property
    def is_parameter(self) -> bool:
        return self.scope is not None and self.scope.kind in ("function", "lambda", "macro")


def first_value(declarator: Node) -> Node | None:
    """Returns the expression or list that a declarator gives its variable."""
    return next((child for child in declarator.children if child.kind != "bound"), None)


def is_on_device(node: Node) -> bool:
    """Says whether a node is in a kernel or a __device__ function."""
    root = node.root
    head = root.file.text[root.start : root.token.start]
    return root.kind == "function" and ("__global__" in head or "__device__" in head)


def is_kernel(node: Node) -> bool:
    """Says whether a node is a __global__ function."""
    return node.kind == "function" and "__global__" in node.file.text[node.start : node.token.start]


def looks_alike(first: str, second: str) -> bool:
    """Says whether two names share a half, as `M.width` does with `M.height` and with `N.width`."""
    return "." in first and any(a == b for a, b in zip(first.split("."), second.split("."), strict=False))


def assigned_name(node: Node) -> Node | None:
    """Returns what an assignment, a ++ or a -- changes."""
    is_step = node.kind in ("unary", "postfix") and node.word in ("++", "--")
    return node.children[0] if is_step or node.kind == "assignment" else None


class Names:
    """The variables and macros of a program. Those in `side_names` hold a side, though they look fixed."""

    def __init__(self, roots: Sequence[Node], side_names: Collection[str | None] = ()) -> None:
        self._side_names = side_names
        self._sides: dict[str, str] = {}
        self._block: dict[str, str] = {}
        self._structs = {root.word: list(_variables_in(root)) for root in roots if root.kind == "struct"}
        self.variables = [variable for root in roots if root.kind != "struct" for variable in _variables_in(root)]
        self._by_name: dict[str, list[Variable]] = defaultdict(list)
        self._visible: dict[Node, list[Variable]] = {}
        self._integers: dict[Node, list[Integer]] = {}
        self._described: dict[Variable, Integer] = {}
        for variable in self.variables:
            self._by_name[variable.name].append(variable)
        for node in (node for root in roots for node in root.walk()):
            target = assigned_name(node)
            if target and target.kind == "name" and (assigned := self.variable(target.word, node)):
                assigned.is_stepped |= node.word != "="
                assigned.values += node.children[1:]
        self._pass_arguments(roots)
        self._resolve_types(roots)
        shared = {variable.name for variable in self.variables if "__shared__" in variable.qualifiers}
        for variable in self.variables:
            points_there = variable.rank > 0 and any(value.names() & shared for value in variable.values)
            variable.is_shared = points_there or "__shared__" in variable.qualifiers
            shared |= {variable.name} if points_there else set()

    def _pass_arguments(self, roots: Sequence[Node]) -> None:
        """Counts what is passed to a device function or a lambda among the values of its parameters."""
        helpers = {root.word: root for root in roots if is_on_device(root)}
        helpers |= {each.name: value for each in self.variables for value in each.values if value.kind == "lambda"}
        for call in (node for root in roots for node in root.walk() if node.kind == "call" and node.word in helpers):
            parameters = (each for each in self.variables if each.scope is helpers[call.word])
            for parameter, argument in zip(parameters, call.children[1].children, strict=False):
                parameter.values += [] if parameter.rank else [argument]

    def _resolve_types(self, roots: Sequence[Node]) -> None:
        """Puts the type that it stands for in the place of each alias and each `auto`."""
        found = (node for root in roots for node in root.walk() if node.kind == "alias" and "*" not in node.words)
        aliases = {node.word: node.children[0].word for node in found}
        for variable in (*self.variables, *(each for struct in self._structs.values() for each in struct)):
            variable.type = aliases.get(variable.type, variable.type)
            if variable.type == "auto" and variable.values:
                value = variable.values[0]
                sort = "dim3" if value.is_a("call", "dim3", *_GROUP_METHODS) else self.sort_of(value)
                variable.type = "float" if sort in ("real", "pointer") else sort or "auto"
                variable.rank = variable.rank or int(sort == "pointer")
            variable.type = "int" if variable.type in INTEGER_TYPES else variable.type
        self._described.clear()

    def learn_launch(self, sides: Mapping[str, str], block: Sequence[int] = ()) -> None:
        """Notes the size of a block, if it is fixed, and which side each of the kernel's parameters holds.

        `sides` is like {"M.width": "inner"}, with "" for a side if all are equal.
        """
        self._sides, self._block = dict(sides), dict(zip("xyz", map(str, block), strict=False))
        self._described.clear()
        self._integers.clear()

    def variable(self, name: str, at: Node) -> Variable | None:
        """Returns the variable that a name means at a node."""
        visible = [variable for variable in self._by_name.get(name, ()) if _is_visible(variable, at)]
        return max(visible, key=lambda variable: variable.scope.start if variable.scope else -1, default=None)

    def visible(self, at: Node) -> list[Variable]:
        """Returns every variable that code at a node can name."""
        statement = _statement_of(at)
        if statement not in self._visible:
            known = (variable for name in self._by_name if (variable := self.variable(name, at)))
            self._visible[statement] = [each for each in known if each.scope or self._is_at_hand(each, at)]
        return self._visible[statement]

    def _is_at_hand(self, variable: Variable, at: Node) -> bool:
        """We follow no #include, so of the top level we offer only integer constants and what the function names."""
        return variable.name in at.root.names() or (variable.is_integer and self._describe(variable).is_constant)

    def fields(self, variable: Variable) -> list[Variable]:
        """Returns the fields of a variable that is a struct."""
        return [] if variable.rank else self._structs.get(variable.type, [])

    def integers(self, at: Node) -> list[Integer]:
        """Returns the integers that code at a node can name, each value under one name."""
        by_value: dict[str, Integer] = {}
        for integer in sorted(self._all_integers(at), key=lambda each: not looks_alike(each.text, at.text)):
            by_value.setdefault(integer.same_as, integer)
        return list(by_value.values())

    def _all_integers(self, at: Node) -> list[Integer]:
        if (statement := _statement_of(at)) in self._integers:
            return self._integers[statement]
        found = []
        for variable in sorted(self.visible(at), key=lambda variable: variable.scope is None):
            spellings = [variable.name, *(f"{variable.name}.{each.name}" for each in self.fields(variable))]
            spellings += [f"{variable.name}.{axis}" for axis in "xy" if variable.type == "dim3"]
            found += [self.integer_named(spelling, at) for spelling in spellings]
        if is_on_device(at):
            found += [self.integer_named(f"{name}.{axis}", at) for name in BUILT_IN for axis in "xy"]
        return self._integers.setdefault(statement, list(filter(None, found)))

    def integer(self, node: Node) -> Integer | None:
        """Returns the integer that an expression is the name of, if it is one."""
        if node.kind == "member" and node.children[0].is_a("call", *_GROUP_METHODS):
            return self.integer_named(f"{_GROUP_METHODS[node.children[0].word]}.{node.word}", node)
        if node.kind == "member" and node.children[0].kind == "name":
            return self.integer_named(f"{node.children[0].word}.{node.word}", node)
        return self.integer_named(node.word, node) if node.kind == "name" else None

    def integer_named(self, text: str, at: Node) -> Integer | None:
        """Returns the integer that a name such as `row` or `M.width` means at a node, if it is one."""
        name, _, member = text.partition(".")
        if name in BUILT_IN and member:
            return Integer(text, BUILT_IN[name], member, self._block.get(member, text) if name == "blockDim" else text)
        variable = self.variable(name, at)
        if variable and variable.scope and text in self._sides and is_kernel(variable.scope):
            return Integer(text, "side", self._sides[text], f"the side {self._sides[text]}")
        if variable is None or not member:
            return self._describe(variable) if variable and variable.is_integer else None
        if variable.type == "dim3":
            return Integer(text, "tile", member, text, is_assignable=True)
        is_size = any(each.name == member and each.is_integer for each in self.fields(variable))
        return Integer(text, "side", "", text, is_assignable="const" not in variable.qualifiers) if is_size else None

    def integers_in(self, expression: Node) -> list[Integer]:
        """Returns the integers that an expression names."""
        return [integer for node in expression.walk() if (integer := self.integer(node))]

    def is_constant(self, expression: Node) -> bool:
        """Says whether an expression is made of literals and constants alone."""
        named = [self.integer(node) for node in expression.walk() if node.kind == "name"]
        return all(integer and integer.is_constant for integer in named)

    def sort_of(self, expression: Node) -> str:
        """Returns a rough type: "int", "real", "pointer", the name of a struct, or "" if we cannot tell."""
        if self.is_integral(expression):
            return "int"
        if (variable := self._variable_named_by(expression)) is not None:
            return "pointer" if variable.rank else "real" if variable.type in REAL_TYPES else variable.type
        if expression.kind == "cast":
            return "pointer" if "*" in expression.children[0].words else "real"
        if expression.kind in ("group", "binary"):
            sorts = set(map(self.sort_of, expression.children))
            return next((sort for sort in ("pointer", "real") if sort in sorts), "")
        if expression.is_a("unary", "&"):
            return "pointer"
        return "real" if expression.kind in ("number", "subscript") or expression.is_a("unary", "*") else ""

    def element_types(self) -> list[str]:
        """Returns the types of number that the program keeps in arrays."""
        fields = [each for struct in self._structs.values() for each in struct]
        return sorted({each.type for each in (*self.variables, *fields) if each.rank} & (REAL_TYPES | {"int"}))

    def _variable_named_by(self, expression: Node) -> Variable | None:
        if expression.kind == "member" and (struct := self._variable_named_by(expression.children[0])):
            return next((each for each in self.fields(struct) if each.name == expression.word), None)
        return self.variable(expression.word, expression) if expression.kind == "name" else None

    def is_integral(self, expression: Node) -> bool:
        """Says whether an expression is arithmetic on integers, as an index or a size is."""
        if expression.kind == "number":
            return expression.word.rstrip("uUlL").isdigit()
        if expression.kind in ("group", "binary"):
            is_arithmetic = expression.word in ("(", "+", "-", "*", "/", "%")
            return is_arithmetic and all(map(self.is_integral, expression.children))
        if expression.kind == "cast":
            return expression.children[0].word in INTEGER_TYPES
        return expression.is_a("unary", "sizeof") or self.integer(expression) is not None

    def _describe(self, variable: Variable) -> Integer:
        if variable not in self._described:
            # A variable's value may name the variable itself.
            self._described[variable] = Integer(variable.name, "counter", same_as=variable.name)
            self._described[variable] = self._from_values(variable)
        return self._described[variable]

    def _from_values(self, variable: Variable) -> Integer:
        name, values = variable.name, variable.values
        sources = [integer for value in values for integer in self.integers_in(value)]
        is_fixed = variable.node.kind == "macro" or not variable.qualifiers.isdisjoint({"const", "constexpr"})
        is_constant = is_fixed and bool(values) and self.is_constant(values[0])
        indices = {source.role for source in sources if source.role in INDICES}
        role: Role
        if variable.is_stepped:
            role = "counter"
        elif indices:
            role = indices.pop() if len(indices) == 1 else "term" if indices & {"counter", "term"} else "position"
        elif name in self._side_names or not values or any(source.role == "side" for source in sources):
            role = "side"
        else:
            role = "tile" if all(self.is_integral(value) for value in values) else "side"
        axes = {source.axis for source in sources if source.axis in ("x", "y") and source.role in INDICES}
        alias = self.integer(values[0].without_parentheses()) if len(values) == 1 and role != "counter" else None
        if variable.is_stepped and len(values) > 1 and values[-1].text != "1":
            return Integer(name, role, "wide", name, is_assignable=True)
        axis = alias.axis if alias else axes.pop() if len(axes) == 1 and role != "counter" else ""
        is_literal = is_constant and role == "tile" and values[0].kind == "number"
        same_as = alias.same_as if alias else values[0].text if is_literal else name
        return Integer(name, role, axis, same_as, is_constant, not is_fixed)


def _variables_in(root: Node) -> Iterable[Variable]:
    if root.kind == "macro":
        *parameters, body = root.children
        yield from (Variable(parameter, "int", scope=root) for parameter in parameters)
        if not parameters and not any(node.kind == "string" or node.word in REAL_TYPES for node in body.walk()):
            is_real = any(node.kind == "number" and "." in node.word for node in body.walk())
            yield Variable(root, "float" if is_real else "int", values=[body])
    for declaration in (node for node in root.walk() if node.kind == "declaration"):
        written, *declarators = declaration.children
        for declarator in declarators:
            stars = declarator.file.text.count("*", declarator.start, declarator.token.start)
            value = first_value(declarator)
            yield Variable(
                declarator,
                type=written.word,
                qualifiers=frozenset(written.words),
                rank=stars + sum(child.kind == "bound" for child in declarator.children),
                scope=declaration.parent,
                values=[value] if value else [],
                is_stepped=declaration.parent is not None and declaration.parent.kind in ("for", "range-for"),
            )


def _statement_of(node: Node) -> Node:
    """Returns the smallest statement or declarator around a node. The same names are visible all through it."""
    around = (node, *node.ancestors())
    return next((each for each in around if each.kind in _SCOPE_CHANGES or (each.parent or each).kind == "for"), node)


def _is_visible(variable: Variable, at: Node) -> bool:
    if variable.node.file.name != at.file.name:
        return variable.scope is None
    return variable.node.end <= at.start < (variable.scope.end if variable.scope else len(at.file.text))
