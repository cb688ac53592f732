"""Parses statements, and the functions, macros, structs and variables at the top level of a file."""

from collections.abc import Iterator
from contextlib import suppress

from grader.repair.syntax.expressions import INTEGER_TYPES, QUALIFIERS, TYPE_WORDS, ExpressionParser, UnknownSyntax
from grader.repair.syntax.tree import Node, RawToken, SourceFile, split_tokens

_OPENERS, _CLOSERS = ("(", "[", "{"), (")", "]", "}")
_BEFORE_A_DECLARATOR = ("*", "&", "const", "__restrict__", "__restrict")


def parse_file(file: SourceFile) -> list[Node]:
    """Returns what a file defines at its top level. Raises RecursionError if it is nested absurdly deep."""
    tokens = split_tokens(file.text)
    macros = [macro for token in tokens if token.is_directive for macro in _macro(file, token)]
    return macros + list(StatementParser(file, [token for token in tokens if not token.is_directive]).top_level())


def _macro(file: SourceFile, directive: RawToken) -> Iterator[Node]:
    """Yields the macro that a directive defines, if its body is one expression."""
    parser = ExpressionParser(file, split_tokens(file.text, file.text.index("#", directive.start) + 1, directive.end))
    with suppress(UnknownSyntax):
        parser.take("define")
        name = parser.take()
        parameters = parser.bracketed_list().children if file.text[name.end : name.end + 1] == "(" else []
        body = parser.expression()
        if not parser.peek():
            yield parser.node("macro", name.start, name, *parameters, body)


class StatementParser(ExpressionParser):
    """Reads statements and declarations from a list of tokens."""

    def top_level(self) -> Iterator[Node]:
        """Yields the functions, structs and variables, those inside namespaces included."""
        while self.peek():
            head = self._head()
            has_body = self.peek(len(head)) == "{"
            if not head or (has_body and (head[0] == "namespace" or head == ["extern", '"C"'])):
                self.position += len(head) + 1
                continue
            before = self.position
            try:
                if has_body and head[-1] == ")":
                    yield self._function(head)
                elif has_body and "struct" in head[:2]:
                    yield self._struct(head)
                else:
                    yield self._declaration()
            except UnknownSyntax:
                self.position = before
                self._unknown()

    def _head(self) -> list[str]:
        """Returns the words up to the next brace or semicolon."""
        words: list[str] = []
        while (word := self.peek(len(words))) not in ("{", "}", ";", ""):
            words.append(word)
        return words

    def _function(self, head: list[str]) -> Node:
        first, body_position = self.tokens[self.position], self.position + len(head)
        opener = next((i for i, word in enumerate(head) if word == "(" and not head[i - 1].endswith("__")), 0)
        parameters = []
        if self.skip("template") and self.skip("<"):
            parameters += self._parameters(">")
        self.position = body_position - len(head) + max(opener - 1, 0)
        name = self.take()
        self.take("(")
        parameters += self._parameters(")")
        self.position = body_position
        return self.node("function", first.start, name, *parameters, self.statement())

    def _parameters(self, closer: str) -> list[Node]:
        parameters = []
        while not self.skip(closer):
            written = self._type()
            if self.peek() not in (",", closer):
                parameters.append(self.node("declaration", written.start, written.token, written, self._declarator()))
            self.skip(",")
        return parameters

    def _struct(self, head: list[str]) -> Node:
        first, name = self.tokens[self.position], self.tokens[self.position + len(head) - 1]
        self.position += len(head)
        fields = [member for member in self.statement().children if member.kind == "declaration"]
        if first.text == "typedef":
            name = self.take()
        return self.node("struct", first.start, name, *fields)

    def statement(self) -> Node:
        """Reads one statement. One that we cannot read becomes a node of the kind "unknown"."""
        before = self.position
        try:
            return self._known_statement()
        except UnknownSyntax:
            self.position = before
            return self._unknown()

    def _known_statement(self) -> Node:
        if self._is_at_declaration():
            return self._declaration()
        if self.peek() not in ("{", ";", "if", "for", "while", "do", "return", "break", "continue"):
            expression = self.expression()
            self.take(";")
            return self.node("expression", expression.start, expression.token, expression)
        first = self.take()
        match first.text:
            case "{":
                statements = []
                while self.peek() and not self.skip("}"):
                    statements.append(self.statement())
                return self.node("block", first.start, first, *statements)
            case ";":
                return self.node("empty", first.start, first)
            case "if":
                parts = [self._condition(), self.statement()]
                return self.node("if", first.start, first, *parts, *([self.statement()] if self.skip("else") else []))
            case "for":
                self.take("(")
                parts = [self._known_statement(), self._expression_before(";"), self._expression_before(")")]
                return self.node("for", first.start, first, *parts, self.statement())
            case "while":
                return self.node("while", first.start, first, self._condition(), self.statement())
            case "do":
                body = self.statement()
                self.take("while")
                condition = self._condition()
                self.take(";")
                return self.node("do", first.start, first, body, condition)
            case _:
                return self.node("jump", first.start, first, self._expression_before(";"))

    def _condition(self) -> Node:
        self.take("(")
        return self._expression_before(")")

    def _expression_before(self, closer: str) -> Node:
        """Reads an expression, which may be left out, and the sign that ends it."""
        if self.peek() == closer:
            end = self.take()
            return Node("empty", self.file, end.start, end.start, end)
        expression = self.expression()
        self.take(closer)
        return expression

    def _unknown(self) -> Node:
        """Moves past a statement, to its semicolon or to the end of its braces."""
        first = self.take()
        depth, word = int(first.text in _OPENERS), first.text
        while self.peek() and (depth or (word not in (";", "}") and self.peek() != "}")):
            word = self.take().text
            depth = max(0, depth + (word in _OPENERS) - (word in _CLOSERS))
        return self.node("unknown", first.start, first)

    def _is_at_declaration(self) -> bool:
        if self.peek() in TYPE_WORDS:
            return True
        if not self.peek().isidentifier() or self.peek() in ("return", "else", "do", "delete", "goto", "case"):
            return False
        ahead = 1
        while self.peek(ahead) in ("*", "&"):
            ahead += 1
        return self.peek(ahead).isidentifier() and self.peek(ahead + 1) in ("=", ";", ",", "[", "(", "{")

    def _declaration(self) -> Node:
        written = self._type()
        declarators = [self._declarator()]
        while self.skip(","):
            declarators.append(self._declarator())
        self.take(";")
        return self.node("declaration", written.start, written.token, written, *declarators)

    def _type(self) -> Node:
        """Reads a type with its qualifiers. The node's token is the word that names the type."""
        start, name = self.position, None
        while self.peek() in TYPE_WORDS or (name is None and self.peek().isidentifier()):
            token = self.take()
            if token.text == "__align__":
                self.bracketed_list()
            elif token.text not in QUALIFIERS and (name is None or name.text in INTEGER_TYPES):
                name = token
        if name is None:
            raise UnknownSyntax
        return self.node("type", self.tokens[start].start, name)

    def _declarator(self) -> Node:
        first = name = self.take()
        while name.text in _BEFORE_A_DECLARATOR:
            name = self.take()
        if not name.is_name:
            raise UnknownSyntax
        parts = []
        while self.peek() == "[":
            bracket = self.take()
            parts.append(self.node("bound", bracket.start, bracket, self._expression_before("]")))
        if self.skip("="):
            parts.append(self.value())
        elif self.peek() in ("(", "{"):
            parts.append(self.bracketed_list())
        return self.node("declarator", first.start, name, *parts)
