"""Turns tree-sitter's trees into ours, which have fewer kinds of node, and count characters of the student's text."""

import re
from collections.abc import Iterator

from tree_sitter import Node as Parsed

from grader.repair.syntax.grammar import Grammar, stand_in
from grader.repair.syntax.tree import Node, NodeKind, RawToken, SourceFile, TooComplex, split_tokens

_DEFINE = re.compile(r"\s*#\s*define\s+(?P<name>\w+)(?P<parameters>\([^()]*\))?")
_BEFORE_A_BODY = b"return "  # so that `a * b` is no declaration
# For these types of tree-sitter's, our children are its named ones, and our token is the first of its other children.
_KINDS: dict[str, NodeKind] = {
    **dict.fromkeys(("argument_list", "initializer_list", "kernel_call_syntax"), "list"),
    **dict.fromkeys(("unary_expression", "pointer_expression", "sizeof_expression", "update_expression"), "unary"),
    **dict.fromkeys(("binary_expression", "comma_expression"), "binary"),
    "parenthesized_expression": "group",
    "assignment_expression": "assignment",
    "conditional_expression": "conditional",
    "cast_expression": "cast",
    "compound_statement": "block",
    "if_statement": "if",
    "while_statement": "while",
    "do_statement": "do",
    "switch_statement": "switch",
}
_NAMES = ("identifier", "qualified_identifier", "template_function", "primitive_type", "true", "false", "null", "this")
_JUMPS = ("return_statement", "break_statement", "continue_statement")
_DECLARATIONS = ("declaration", "field_declaration", "parameter_declaration", "optional_parameter_declaration")
_ALIASES = ("alias_declaration", "type_definition")
_CASTS = ("static_cast", "reinterpret_cast", "const_cast")


def parse_file(file: SourceFile) -> list[Node]:
    """Returns what a file defines at its top level. Raises TooComplex if it is past a limit."""
    grammar, tokens = Grammar(), split_tokens(file.text)
    try:
        macros = [macro for token in tokens if token.is_directive for macro in _macro(file, token, grammar)]
        return macros + list(_Converter(file, tokens).roots(grammar.parse(stand_in(tokens, 0))))
    except RecursionError:
        raise TooComplex from None


def _macro(file: SourceFile, directive: RawToken, grammar: Grammar) -> Iterator[Node]:
    """Yields the macro that a directive defines, if its body is one expression."""
    if not (head := _DEFINE.match(file.text, directive.start, directive.end)):
        return
    name, *parameters = split_tokens(file.text, head.start("name"), head.end())
    tokens = split_tokens(file.text, head.end(), directive.end)
    tree = grammar.parse(bytearray(_BEFORE_A_BODY) + stand_in(tokens, head.end()) + b";")
    if tokens and not tree.has_error and tree.child_count == 1:
        body = _Converter(file, tokens, head.end() - len(_BEFORE_A_BODY)).node(tree.children[0].children[1])
        named = [Node("name", file, each.start, each.end, each) for each in parameters if each.is_name]
        yield Node("macro", file, name.start, body.end, name, [*named, body])


class _Converter:
    """Converts the tree of a stand-in whose first byte stands for the offset `shift` in the file."""

    def __init__(self, file: SourceFile, tokens: list[RawToken], shift: int = 0) -> None:
        self._file, self._shift = file, shift
        self._tokens = {offset - shift: token for token in tokens for offset in range(token.start, token.end)}

    def roots(self, parsed: Parsed, outer: Parsed | None = None) -> Iterator[Node]:
        """Yields the functions, methods, structs, aliases and variables, at any depth of namespaces."""
        declarator, body, name = map(parsed.child_by_field_name, ("declarator", "body", "name"))
        if parsed.type == "function_definition" and declarator and body:
            parts = [*self._parameters(outer), *self._parameters(declarator), self.node(body)]
            yield self._made("function", outer or parsed, _name_in(declarator), *parts)
            return
        if parsed.type in ("struct_specifier", "class_specifier") and body:
            fields = [field for field in map(self.node, body.named_children) if field.kind == "declaration"]
            yield self._made(
                "struct", parsed, (outer and outer.child_by_field_name("declarator")) or name or body, *fields
            )
        elif parsed.type in ("declaration", *_ALIASES) and (root := self.node(parsed)).kind != "unknown":
            yield root
        for child in parsed.named_children:
            yield from self.roots(child, parsed if parsed.type in ("template_declaration", "type_definition") else None)

    def node(self, parsed: Parsed) -> Node:
        """Converts a statement or an expression. One that we do not know keeps those of its parts that we do."""
        head = (each for each in parsed.children if not _is_statement(each))
        if parsed.type != "compound_statement" and (parsed.is_error or any(each.has_error for each in head)):
            return self._made("unknown", parsed, parsed, *map(self.node, filter(_is_statement, parsed.children)))
        if parsed.type in _KINDS and (parsed.type != "conditional_expression" or parsed.named_child_count == 3):
            sign = next(each for each in parsed.children if not each.is_named)
            is_postfix = parsed.type == "update_expression" and parsed.children[0].is_named
            kind = "postfix" if is_postfix else _KINDS[parsed.type]
            return self._made(kind, parsed, sign, *map(self.node, _parts(parsed)))
        found = self._expression(parsed) or self._statement(parsed)
        return found or self._made("unknown", parsed, parsed, *map(self.node, parsed.named_children))

    def _expression(self, parsed: Parsed) -> Node | None:
        match parsed.type, parsed.children:
            case "number_literal", _ if self._token(parsed).text in ("-", "+"):
                digits = self._tokens[parsed.end_byte - 1]
                return self._made("unary", parsed, parsed, Node("number", self._file, *digits[1:], digits))
            case "number_literal", _:  # or a name that was respelt as one
                return self._made("name" if self._token(parsed).is_name else "number", parsed, parsed)
            case (("string_literal" | "concatenated_string"), _):
                return self._made("string", parsed, parsed)
            case kind, _ if kind in _NAMES:
                return self._made("name", parsed, _name_in(parsed))
            case "type_descriptor", _:
                return self._made("type", parsed, _name_in(parsed))
            case (("condition_clause" | "else_clause"), _):
                return self.node(parsed.named_children[-1])
            case "field_expression", [owner, _, member]:
                return self._made("member", parsed, _name_in(member), self.node(owner))
            case "subscript_expression", [array, indices] if indices.named_child_count == 1:
                return self._made("subscript", parsed, indices, self.node(array), self.node(indices.children[1]))
            case "call_expression", [cast, operand] if self._token(cast).text in _CASTS and cast.child_count == 2:
                group = self._made("group", operand, operand, *map(self.node, operand.named_children))
                return self._made("cast", parsed, cast, self.node(cast.children[1].children[1]), group)
            case "call_expression", _:
                function, *lists = map(self.node, parsed.named_children)
                return self._made("launch" if lists[1:] else "call", parsed, function.token, function, *lists)
            case "lambda_expression", [*_, body]:
                parameters = self._parameters(parsed.child_by_field_name("declarator"))
                return self._made("lambda", parsed, parsed, *parameters, self.node(body))
        return None

    def _statement(self, parsed: Parsed) -> Node | None:
        field = parsed.child_by_field_name
        match parsed.type, parsed.children:
            case "expression_statement", [*expression, end]:
                return self._simple_statement(next(iter(expression), None), end)
            case kind, [*_, end] if kind in _JUMPS:
                return self._made("jump", parsed, parsed, self._or_empty(next(iter(parsed.named_children), None), end))
            case "for_statement", [_, _, first, second, *_, closer, body]:
                end = next(each for each in reversed(parsed.children) if each.type == ";")
                if first.type == "declaration":
                    start = self.node(first)
                else:
                    start = self._simple_statement(field("initializer"), second if first.is_named else first)
                head = (start, self._or_empty(field("condition"), end), self._or_empty(field("update"), closer))
                return self._made("for", parsed, parsed, *head, self.node(body))
            case "for_range_loop", [*_, values, _, body] if variable := self._declaration(parsed):
                return self._made("range-for", parsed, parsed, variable, self.node(values), self.node(body))
            case kind, _ if kind in _ALIASES and (written := field("type")) and self._token(written).text != "struct":
                meant = self._made("type", written, _name_in(written))
                return self._made("alias", parsed, field("name") or field("declarator") or parsed, meant)
            case kind, _ if kind in _DECLARATIONS:
                return self._declaration(parsed)
        return None

    def _simple_statement(self, expression: Parsed | None, semicolon: Parsed) -> Node:
        if expression is None:
            return self._made("empty", semicolon, semicolon)
        inner = self.node(expression)
        return Node("expression", self._file, inner.start, self._token(semicolon).end, inner.token, [inner])

    def _declaration(self, parsed: Parsed) -> Node | None:
        written, declarators = parsed.child_by_field_name("type"), parsed.children_by_field_name("declarator")
        if written is None or not declarators or any(map(_parameter_list, declarators)):
            return None
        specifiers = [each for each in parsed.children if each.end_byte <= declarators[0].start_byte]
        first = self._token(specifiers[2 if parsed.type == "for_range_loop" else 0])
        kind = Node("type", self._file, first.start, self._end(specifiers[-1]), self._token(_name_in(written)))
        default = parsed.child_by_field_name("default_value") if parsed.type in _DECLARATIONS[2:] else None
        variables = [self._declarator(each, each.child_by_field_name("value") or default) for each in declarators]
        end = variables[-1].end if parsed.type == "for_range_loop" else self._end(parsed)
        return Node("declaration", self._file, kind.start, end, kind.token, [kind, *variables])

    def _declarator(self, parsed: Parsed, value: Parsed | None) -> Node:
        parts = [self.node(value)] if value else []
        for array in (each for each in _declarators(parsed) if each.type == "array_declarator"):
            opener, size = self._token(array.children[1]), array.child_by_field_name("size")
            length = self._or_empty(size, array.children[-1])
            parts.insert(0, Node("bound", self._file, opener.start, self._end(array), opener, [length]))
        end = max(map(self._end, (parsed, value or parsed)))
        return Node("declarator", self._file, self._token(parsed).start, end, self._token(_name_in(parsed)), parts)

    def _parameters(self, owner: Parsed | None) -> list[Node]:
        listed = _parameter_list(owner) if owner else None
        return [each for each in map(self.node, listed.named_children if listed else ()) if each.kind == "declaration"]

    def _or_empty(self, parsed: Parsed | None, closer: Parsed) -> Node:
        token = self._token(closer)
        return self.node(parsed) if parsed else Node("empty", self._file, token.start, token.start, token)

    def _token(self, parsed: Parsed) -> RawToken:
        return self._tokens.get(parsed.start_byte) or RawToken("", self._end(parsed), self._end(parsed))

    def _end(self, parsed: Parsed) -> int:
        return parsed.end_byte + self._shift

    def _made(self, kind: NodeKind, parsed: Parsed, token: Parsed | RawToken, *children: Node) -> Node:
        token = token if isinstance(token, RawToken) else self._token(token)
        return Node(kind, self._file, self._token(parsed).start, self._end(parsed), token, list(children))


def _parts(parsed: Parsed) -> Iterator[Parsed]:
    """Yields the named children, with the statements of each `case` in its place."""
    for child in parsed.named_children:
        yield from filter(_is_statement, child.children) if child.type == "case_statement" else [child]


def _is_statement(parsed: Parsed) -> bool:
    return parsed.type.endswith(("_statement", "_loop")) or parsed.type in ("declaration", "else_clause")


def _declarators(parsed: Parsed) -> Iterator[Parsed]:
    """Yields a declarator and those inside it, down to its name."""
    yield parsed
    if parsed.type.endswith("_declarator") and parsed.type != "lambda_declarator" and parsed.named_children:
        yield from _declarators(parsed.child_by_field_name("declarator") or parsed.named_children[-1])


def _parameter_list(parsed: Parsed) -> Parsed | None:
    return next(filter(None, (each.child_by_field_name("parameters") for each in _declarators(parsed))), None)


def _name_in(parsed: Parsed) -> Parsed:
    """Returns the word that counts in a declarator, a type or a name, such as `size_t` in `std::size_t`."""
    *_, parsed = _declarators(parsed)
    while name := parsed.child_by_field_name("type" if parsed.type == "type_descriptor" else "name"):
        parsed = name
    return parsed.children[-1] if parsed.type == "sized_type_specifier" else parsed
