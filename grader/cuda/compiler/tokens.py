"""C++ as a list of tokens that remember their line, so that code can be cut up and still be blamed exactly."""

import re
from collections.abc import Iterable, Sequence

from msgspec import Struct

from grader.cuda.compiler.budget import check_budget
from grader.records import Place

COMMENT = r"//(?:\\\n|[^\n])*|/\*(?s:.*?)(?:\*/|\Z)"
# Operators stay single characters, so that `<<<` and `<< <` read alike. `Token.gap` puts them together again.
WORD = (
    r'(?:u8|[uUL])?R"(?P<fence>[^\s()\\]{0,16})\((?s:.*?)(?:\)(?P=fence)"|\Z)'
    r"""|(?:u8|[uUL])?"(?:\\(?s:.)|[^"\\\n])*+"?|[uUL]?'(?:\\.|[^'\\\n])*+'?"""
    r"|\.?\d(?:[eEpP][-+]|'\w|[\w.])*+|[\w$]+|::|->|\.\.\.|\S"
)
_PIECE = re.compile(rf"(?P<gap>[^\S\n]*+)(?:(?P<newline>\n)|(?P<text>^#[^\n]*|{WORD}))", re.M)
_LINE_MARKER = re.compile(r'# (\d+) "((?:\\.|[^"\\])*)"( [12])?')
_CLOSERS = {"(": ")", "[": "]", "{": "}"}


class Token(Struct, frozen=True):
    text: str  # a directive, such as a #pragma, is one token
    file: str
    line: int
    gap: str = " "  # the space before it
    depth: int = 0  # of #includes

    @property
    def place(self) -> Place:
        return Place(self.file, self.line)

    @property
    def is_directive(self) -> bool:
        return self.text[0] == "#" and len(self.text) > 1


def tokenize(preprocessed: str) -> list[Token]:
    tokens = []
    file, line, depth = "", 1, 0
    for piece in _PIECE.finditer(preprocessed):
        text = piece["text"]
        if text is None:
            line += 1
        elif text[0] == "#" and (marker := _LINE_MARKER.match(text)):
            file, line = re.sub(r"\\(.)", lambda escape: escape[1].replace("n", "\n"), marker[2]), int(marker[1]) - 1
            depth += {" 1": 1, " 2": -1}.get(marker[3], 0)
        else:
            tokens.append(Token(text, file, line, piece["gap"], depth))
            line += text.count("\n")
    return tokens


def render(tokens: Iterable[Token]) -> str:
    """Source text in which the compiler finds each token on the line that it came from."""
    parts = []
    file, line, after_directive = None, 0, False
    for token in tokens:
        ahead = token.line - line
        own_line = after_directive or token.is_directive
        if token.file != file or not 0 <= ahead <= 8 or (own_line and ahead == 0):
            parts.append(f"\n{line_directive(token.file, token.line)}\n")
        elif ahead:
            parts.append("\n" * ahead)
        parts.append(token.gap + token.text)
        file, line, after_directive = token.file, token.line + token.text.count("\n"), token.is_directive
    return "".join(parts) + "\n"


def line_directive(file: str, line: int) -> str:
    escaped = file.replace("\\", "\\\\").replace('"', '\\"').replace("\n", "\\n").replace("\r", "\\r")
    return f'#line {line} "{escaped}"'


def written(text: str, at: Token) -> Token:
    """Text of ours, put on the line of one of the student's tokens."""
    return Token(text, at.file, at.line)


def texts(tokens: Iterable[Token]) -> list[str]:
    check_budget()
    return [token.text for token in tokens]


def closing(words: Sequence[str], start: int) -> int:
    """Where the bracket at `start` closes, counting only its own kind. The length, if it never does."""
    check_budget()
    opener, closer, depth = words[start], _CLOSERS[words[start]], 0
    for index in range(start, len(words)):
        depth += (words[index] == opener) - (words[index] == closer)
        if not depth:
            return index
    return len(words)


def opening(words: Sequence[str], end: int) -> int:
    """Where the bracket that closes at `end` opened, `<` included. 0 if it never did."""
    check_budget()
    closer, opener, depth = words[end], {")": "(", "]": "[", ">": "<"}[words[end]], 0
    index = end
    while index > 0:
        if closer == ">" and words[index] == ")":
            index = opening(words, index)
        depth += (words[index] == closer) - (words[index] == opener)
        if not depth:
            return index
        index -= 1
    return 0


def split_list(words: Sequence[str]) -> list[range]:
    """The items of a list of parameters or types."""
    items, start, depth, angles = [], 0, 0, 0
    in_default = False
    for index, word in enumerate(words):
        depth += (word in ("(", "[", "{")) - (word in (")", "]", "}"))
        if depth == 0 and not in_default:
            angles += (word == "<") - (word == ">")
            in_default = word == "=" and angles == 0
        if word == "," and depth == angles == 0:
            items.append(range(start, index))
            start, in_default = index + 1, False
    return [*items, range(start, len(words))] if words else []
