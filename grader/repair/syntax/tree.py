"""Source files, their tokens, and the nodes of their syntax trees."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal, NamedTuple

from grader.cuda.compiler.tokens import COMMENT, WORD

_OPERATOR = r"<<[ \t]*<|>>[ \t]*>|<<=?|>>=?|\+\+|--|&&|\|\||[-+*/%&|^<>=!]="
_DIRECTIVE = rf"^[^\S\n]*+#(?:{COMMENT}|\\\r?\n|[^\n])*+"
_TOKEN = re.compile(rf"(?P<directive>{_DIRECTIVE})|(?P<comment>{COMMENT}|\\\r?\n)|(?P<sign>{_OPERATOR})|{WORD}", re.M)

NodeKind = Literal[
    # Expressions. The token is the name, the literal, the operator or the member's name.
    "name",
    "number",
    "string",
    "type",  # in a declaration, a cast or a sizeof
    "group",  # in parentheses
    "list",  # arguments or a braced initialiser, with its brackets
    "unary",
    "postfix",
    "binary",
    "assignment",
    "conditional",
    "cast",
    "member",
    "subscript",  # children: the array, the index
    "call",  # children: the function, a list
    "launch",  # children: the kernel, the list between <<< and >>>, the list of arguments
    "lambda",  # children: a declaration for each parameter, then the body
    # Statements
    "block",
    "if",  # children: the condition, a statement, and perhaps the one after `else`
    "for",  # children: the first statement, the condition, the step, the body
    "range-for",  # children: the declaration, the range, the body
    "switch",  # children: the value, and a block of the statements of all its cases
    "while",  # children: the condition, the body
    "do",  # children: the body, the condition
    "jump",  # return, break or continue
    "expression",
    "empty",
    "unknown",  # a statement or an expression; children: those of its parts that we can read
    "declaration",  # children: a type, then declarators
    "declarator",  # children: a "bound" for each pair of square brackets, then perhaps the first value
    "bound",
    "alias",  # by `using` or `typedef`; child: the type
    # At the top level
    "function",  # children: a declaration for each parameter, then the body
    "macro",  # children: a name for each parameter, then the body
    "struct",  # children: declarations
]


class TooComplex(Exception):
    """A file is too deeply nested or too slow to parse."""


class RawToken(NamedTuple):
    """A word or sign, and its offsets in the file's text."""

    text: str
    start: int
    end: int

    @property
    def is_name(self) -> bool:
        return self.text.isidentifier()

    @property
    def is_directive(self) -> bool:
        return self.text.lstrip().startswith("#")


def split_tokens(text: str, start: int = 0, end: int | None = None) -> list[RawToken]:
    """Returns the tokens of a part of `text`, without comments. A whole directive is one token."""
    return [
        RawToken("".join(match[0].split()) if match["sign"] else match[0], match.start(), match.end())
        for match in _TOKEN.finditer(text, start, len(text) if end is None else end)
        if match["comment"] is None
    ]


class SourceFile(NamedTuple):
    """One of the student's files."""

    name: str
    text: str

    def line_at(self, offset: int) -> int:
        """Returns the number of the line that holds an offset, counting from 1."""
        return self.text.count("\n", 0, offset) + 1


@dataclass(eq=False)
class Node:
    """An expression, a statement or a declaration: the text of `file` from `start` to `end`."""

    kind: NodeKind
    file: SourceFile = field(repr=False)
    start: int
    end: int
    token: RawToken
    children: list["Node"] = field(default_factory=list)
    parent: "Node | None" = field(default=None, repr=False)

    def __post_init__(self) -> None:
        for child in self.children:
            child.parent = self

    @property
    def text(self) -> str:
        return self.file.text[self.start : self.end]

    @property
    def word(self) -> str:
        return self.token.text

    @property
    def words(self) -> list[str]:
        return [token.text for token in split_tokens(self.file.text, self.start, self.end)]

    @property
    def on_one_line(self) -> str:
        """Its text, fit to be put elsewhere without moving any line."""
        return (
            " ".join(word for word in self.words if not word.lstrip().startswith("#"))
            if "\n" in self.text
            else self.text
        )

    @property
    def line(self) -> int:
        return self.file.line_at(self.start)

    def is_a(self, kind: NodeKind, *words: str) -> bool:
        """Says whether this node is of that kind and, if any words are given, has one of them as its token."""
        return self.kind == kind and (not words or self.word in words)

    def walk(self) -> Iterator["Node"]:
        """Yields this node and all that it holds, in the order of the text."""
        waiting = [self]
        while waiting:
            yield (node := waiting.pop())
            waiting += reversed(node.children)

    def ancestors(self) -> Iterator["Node"]:
        """Yields the nodes that hold this one, innermost first."""
        node = self.parent
        while node:
            yield node
            node = node.parent

    def later_siblings(self) -> list["Node"]:
        """Returns the nodes that follow this one in its parent, such as the rest of a block."""
        return self.parent.children[self.parent.children.index(self) + 1 :] if self.parent else []

    @cached_property
    def root(self) -> "Node":
        """The function, macro or declaration at the top level that holds this node."""
        return self.parent.root if self.parent else self

    def names(self) -> set[str]:
        """Returns the variables, macros and functions that this node names."""
        return {node.word for node in self.walk() if node.kind == "name"}

    def without_parentheses(self) -> "Node":
        """Returns the expression inside any parentheses."""
        return self.children[0].without_parentheses() if self.kind == "group" else self

    def operands(self, *operators: str) -> list["Node"]:
        """Returns the operands of a chain such as `a + b + c`, or just this node if it is no such chain."""
        if not self.is_a("binary", *operators):
            return [self]
        return [operand for child in self.children for operand in child.operands(*operators)]
