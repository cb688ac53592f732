"""Parses expressions, by precedence climbing."""

from collections.abc import Sequence

from grader.repair.syntax.tree import Node, NodeKind, RawToken, SourceFile

INTEGER_TYPES = frozenset(
    {"int", "unsigned", "signed", "long", "short", "char", "size_t", "uint", "ptrdiff_t"}
    | {f"{sign}int{bits}_t" for sign in ("", "u") for bits in (16, 32, 64)}
)
REAL_TYPES = frozenset({"float", "double", "half", "__half", "__nv_bfloat16"})
QUALIFIERS = frozenset(
    {"const", "constexpr", "static", "extern", "volatile", "register", "struct", "__restrict__", "__restrict"}
    | {"__shared__", "__constant__", "__device__", "__managed__"}
)
TYPE_WORDS = INTEGER_TYPES | REAL_TYPES | QUALIFIERS | {"void", "bool", "auto"}
ASSIGNMENTS = ("=", "+=", "-=", "*=", "/=", "%=", "&=", "|=", "^=", "<<=", ">>=")
COMPARISONS = ("<", "<=", ">", ">=", "==", "!=")

_LEVELS = (",", "? " + " ".join(ASSIGNMENTS), "||", "&&", "|", "^", "&", "== !=", "< <= > >=", "<< >>", "+ -", "* / %")
PRECEDENCE = {operator: level for level, operators in enumerate(_LEVELS) for operator in operators.split()}
_PREFIXES = ("-", "+", "!", "~", "*", "&", "++", "--")
_CLOSERS = {"(": ")", "{": "}", "<<<": ">>>"}
_LONGEST_TYPE = 12  # tokens


class UnknownSyntax(Exception):
    """The text is not in the part of C++ that we read."""


class ExpressionParser:
    """Reads expressions from a list of tokens."""

    def __init__(self, file: SourceFile, tokens: Sequence[RawToken]) -> None:
        self.file, self.tokens, self.position = file, tokens, 0

    def peek(self, ahead: int = 0) -> str:
        """Returns the text of a token to come, or "" past the end."""
        index = self.position + ahead
        return self.tokens[index].text if index < len(self.tokens) else ""

    def take(self, expected: str = "") -> RawToken:
        """Returns the next token and moves past it."""
        if not self.peek() or (expected and self.peek() != expected):
            raise UnknownSyntax
        self.position += 1
        return self.tokens[self.position - 1]

    def skip(self, text: str) -> bool:
        """Moves past the next token if it is `text`, and says whether it was."""
        return self.peek() == text and bool(self.take())

    def node(self, kind: NodeKind, start: int, token: RawToken, *children: Node) -> Node:
        """Returns a node that reaches from `start` to the end of the last token taken."""
        return Node(kind, self.file, start, self.tokens[self.position - 1].end, token, list(children))

    def expression(self, lowest: int = 0) -> Node:
        """Reads an expression whose operators have at least that precedence."""
        left = self._unary()
        while (level := PRECEDENCE.get(self.peek(), -1)) >= lowest:
            operator = self.take()
            if operator.text == "?":
                if_true = self.expression()
                self.take(":")
                left = self.node("conditional", left.start, operator, left, if_true, self.expression(level))
            elif operator.text in ASSIGNMENTS:
                left = self.node("assignment", left.start, operator, left, self.expression(level))
            else:
                left = self.node("binary", left.start, operator, left, self.expression(level + 1))
        return left

    def value(self) -> Node:
        """Reads one argument or first value, which a comma ends."""
        return self.bracketed_list() if self.peek() == "{" else self.expression(PRECEDENCE["="])

    def bracketed_list(self) -> Node:
        """Reads values between parentheses, braces, or the angle brackets of a launch."""
        opener, values = self.take(), []
        while not self.skip(_CLOSERS[opener.text]):
            values.append(self.value())
            if self.peek() != _CLOSERS[opener.text]:
                self.take(",")
        return self.node("list", opener.start, opener, *values)

    def template_arguments_length(self, ahead: int = 0) -> int:
        """Returns how many tokens a list such as `<float, 16>` takes there, or 0 if there is none."""
        for length in range(1, _LONGEST_TYPE if self.peek(ahead) == "<" else 0):
            word = self.peek(ahead + length)
            if word == ">":
                return length + 1
            if not (word.isidentifier() or word.isdigit() or word in (",", "*", "::")):
                break
        return 0

    def _unary(self) -> Node:
        if self.peek() in _PREFIXES:
            operator = self.take()
            return self.node("unary", operator.start, operator, self._unary())
        if self.peek() == "sizeof":
            operator = self.take()
            operand = self._type_in_parentheses() if self._is_at_type() else self._unary()
            return self.node("unary", operator.start, operator, operand)
        if self._is_at_type():
            opener = self.tokens[self.position]
            return self.node("cast", opener.start, opener, self._type_in_parentheses(), self._unary())
        return self._postfix(self._primary())

    def _is_at_type(self) -> bool:
        """Says whether a type in parentheses comes next. Of a lone unknown name, what follows it tells."""
        words = [self.peek(ahead) for ahead in range(_LONGEST_TYPE)] if self.peek() == "(" else []
        if ")" not in words[2:-1]:
            return False
        inside, after = words[1 : words.index(")")], words[words.index(")") + 1]
        if not inside or not all(word.isidentifier() or word == "*" for word in inside):
            return False
        return inside[0] in TYPE_WORDS or inside[-1] == "*" or after[:1].isalnum()

    def _type_in_parentheses(self) -> Node:
        self.take("(")
        first = self.take()
        while self.peek() != ")":
            self.take()
        written = self.node("type", first.start, first)
        self.take(")")
        return written

    def _primary(self) -> Node:
        token = self.take()
        if token.text == "(":
            inner = self.expression()
            self.take(")")
            return self.node("group", token.start, token, inner)
        if token.text[-1] in "\"'":
            while self.peek().endswith('"'):
                self.take()
            return self.node("string", token.start, token)
        if token.text.lstrip(".")[:1].isdigit():
            return self.node("number", token.start, token)
        if not token.is_name:
            raise UnknownSyntax
        start = token.start
        while self.skip("::"):
            token = self.take()
        length = self.template_arguments_length()
        if self.peek(length) in ("(", "<<<"):
            self.position += length
        return self.node("name", start, token)

    def _postfix(self, left: Node) -> Node:
        while (word := self.peek()) in ("(", "<<<", "[", ".", "->", "++", "--"):
            if word == "(":
                left = self.node("call", left.start, left.token, left, self.bracketed_list())
            elif word == "<<<":
                configuration = self.bracketed_list()
                if self.peek() != "(":
                    raise UnknownSyntax
                left = self.node("launch", left.start, left.token, left, configuration, self.bracketed_list())
            elif word == "[":
                bracket, index = self.take(), self.expression()
                self.take("]")
                left = self.node("subscript", left.start, bracket, left, index)
            elif word in (".", "->"):
                self.take()
                left = self.node("member", left.start, self.take(), left)
            else:
                left = self.node("postfix", left.start, self.take(), left)
        return left
