"""Splits C++ into tokens, and joins them again. Each token keeps its file and line, so errors point to the source."""

import re
from collections.abc import Iterable, Sequence

from msgspec import Struct

from grader.cuda.compiler.budget import spend
from grader.records import Place

COMMENT = r"//(?:\\\n|[^\n])*|/\*(?s:.*?)(?:\*/|\Z)"
# Operators stay single characters, so that `<<<` and `<< <` read alike. `CppToken.gap` puts them together again.
WORD = (
    r'(?:u8|[uUL])?R"(?P<fence>[^\s()\\]{0,16})\((?s:.*?)(?:\)(?P=fence)"|\Z)'
    r"""|(?:u8|[uUL])?"(?:\\(?s:.)|[^"\\\n])*+"?|[uUL]?'(?:\\.|[^'\\\n])*+'?"""
    r"|\.?\d(?:[eEpP][-+]|'\w|[\w.])*+|[\w$]+|::|->|\.\.\.|\S"
)
_TOKEN = re.compile(rf"(?P<gap>[^\S\n]*+)(?:(?P<newline>\n)|(?P<text>^#[^\n]*|{WORD}))", re.M)
_LINE_MARKER = re.compile(r'# (\d+) "((?:\\.|[^"\\])*)"( [12])?')
_CLOSERS = {"(": ")", "[": "]", "{": "}"}


class CppToken(Struct, frozen=True):
    """A word, literal or operator, and where it came from."""

    text: str  # a directive, such as a #pragma, is one token
    file: str
    line: int
    gap: str = " "  # the space before it
    depth: int = 0  # of #includes

    @property
    def place(self) -> Place:
        """The token's file and line."""
        return Place(self.file, self.line)

    @property
    def is_directive(self) -> bool:
        """Whether this is a whole line such as `#pragma unroll`."""
        return self.text[0] == "#" and len(self.text) > 1


def tokenize(preprocessed: str) -> list[CppToken]:
    """Returns the tokens of text that has no comments. The preprocessor's line markers set their files and lines."""
    tokens = []
    file, line, depth = "", 1, 0
    for match in _TOKEN.finditer(preprocessed):
        text = match["text"]
        if text is None:
            line += 1
        elif text[0] == "#" and (marker := _LINE_MARKER.match(text)):
            file, line = re.sub(r"\\(.)", lambda escape: escape[1].replace("n", "\n"), marker[2]), int(marker[1]) - 1
            depth += {" 1": 1, " 2": -1}.get(marker[3], 0)
        else:
            tokens.append(CppToken(text, file, line, match["gap"], depth))
            line += text.count("\n")
    return tokens


def render(tokens: Iterable[CppToken]) -> str:
    """Returns source text in which the compiler finds each token on the line that it came from."""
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
    """Returns the `#line` directive that puts the next line at this place."""
    escaped = file.replace("\\", "\\\\").replace('"', '\\"').replace("\n", "\\n").replace("\r", "\\r")
    return f'#line {line} "{escaped}"'


def written(text: str, at: CppToken) -> CppToken:
    """Returns a token that holds text of our own, on the line of one of the student's tokens."""
    return CppToken(text, at.file, at.line)


def texts(tokens: Iterable[CppToken]) -> list[str]:
    """Returns the text of each token."""
    return [token.text for token in tokens]


def closing(words: Sequence[str], start: int) -> int:
    """Returns the index of the bracket that closes the one at `start`, or the length if none does."""
    opener, closer, depth = words[start], _CLOSERS[words[start]], 0
    for index in range(start, len(words)):
        depth += (words[index] == opener) - (words[index] == closer)
        if not depth:
            spend(index - start)
            return index
    spend(len(words) - start)
    return len(words)


def opening(words: Sequence[str], end: int) -> int:
    """Returns the index of the `(`, `[` or `<` that the bracket at `end` closes, or 0 if there is none."""
    closer, opener, depth = words[end], {")": "(", "]": "[", ">": "<"}[words[end]], 0
    index = end
    while index > 0:
        if closer == ">" and words[index] == ")":
            index = opening(words, index)
        depth += (words[index] == closer) - (words[index] == opener)
        if not depth:
            break
        index -= 1
    spend(end - index)
    return index


def split_list(words: Sequence[str]) -> list[range]:
    """Returns the indices of each item in a comma-separated list of parameters or types."""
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
