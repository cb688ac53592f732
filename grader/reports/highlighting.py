"""Highlights one line of CUDA as HTML, and marks a token in it.

Pygments is slow and a class shares most of its lines, so each line is lexed alone and remembered.
"""

import re
from collections.abc import Iterable
from functools import cache, lru_cache
from html import escape
from typing import TYPE_CHECKING, cast

if TYPE_CHECKING:
    from pygments.lexer import RegexLexer

Span = tuple[str, str]  # a class of student.css, or "", and the text

_COMMENT_OR_STRING = re.compile(r'//[^\n]*|"(?:\\.|[^"\\\n])*"?|/\*.*?(?:\*/|\Z)', re.DOTALL)
# The first that fits gives a token its class.
_TOKEN_CLASSES = (
    ("Token.Comment.Preproc", "k"),
    ("Token.Comment", "c"),
    ("Token.Keyword", "k"),
    ("Token.Name.Builtin", "b"),
    ("Token.Literal", "n"),
)


@lru_cache(maxsize=8)
def lines_inside_comments(text: str) -> frozenset[int]:
    """Returns the numbers of the lines that begin within a block comment, which a line alone cannot show."""
    inside: set[int] = set()
    line, position = 1, 0
    for match in _COMMENT_OR_STRING.finditer(text):
        line += text.count("\n", position, match.start())
        position = match.start()
        if match[0].startswith("/*"):
            inside.update(range(line + 1, line + 1 + match[0].count("\n")))
    return frozenset(inside)


@lru_cache(maxsize=8192)
def highlight(line: str, in_comment: bool, columns: tuple[int, int] | None = None) -> str:
    """Returns a line as HTML. The slice `columns` is wrapped in a mark, which is empty where a token is missing."""
    spans = _spans(line, in_comment)
    if columns is None:
        return _html(spans)
    start, end = columns
    before, token, after = _sliced(spans, 0, start), _sliced(spans, start, end), _sliced(spans, end, len(line))
    return f'{_html(before)}<mark class="token">{_html(token)}</mark>{_html(after)}'


def _spans(line: str, in_comment: bool) -> list[Span]:
    if in_comment:
        comment, end, rest = line.partition("*/")
        return [("c", comment + end), *_spans(rest, False)]
    # Starting in "statement" skips the search for function headers, which is most of the lexer's time.
    tokens = _lexer().get_tokens_unprocessed(line + "\n", ("root", "statement"))
    return [(_class_of(kind), text.rstrip("\n")) for _, kind, text in tokens]


def _sliced(spans: Iterable[Span], start: int, end: int) -> list[Span]:
    """Returns the spans cut down to the characters from `start` to `end` of their line."""
    cut, offset = [], 0
    for name, text in spans:
        cut.append((name, text[max(start - offset, 0) : max(end - offset, 0)]))
        offset += len(text)
    return cut


def _html(spans: Iterable[Span]) -> str:
    escaped = ((name, escape(text, quote=False)) for name, text in spans if text)
    return "".join(f'<i class="{name}">{html}</i>' if name else html for name, html in escaped)


@cache
def _class_of(kind: object) -> str:
    return next((name for prefix, name in _TOKEN_CLASSES if str(kind).startswith(prefix)), "")


@cache
def _lexer() -> "RegexLexer":
    from pygments.lexers import get_lexer_by_name

    return cast("RegexLexer", get_lexer_by_name("cuda"))
