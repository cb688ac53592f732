"""Where to show a host program that we stopped. The line that it was on is chance, but the loop around it is not."""

import re
from collections.abc import Mapping, Sequence

from grader.cuda.compiler.tokens import COMMENT, WORD, closing, tokenize
from grader.records import Place


def outermost_loop(stack: Sequence[Place], sources: Mapping[str, str]) -> Place | None:
    """The first line of the outermost loop around any line of the stack, which is given innermost first."""
    loops = {file: _loops(sources.get(file, "")) for file in {place.file for place in stack}}
    return next((Place(p.file, lines[0]) for p in reversed(stack) for lines in loops[p.file] if p.line in lines), None)


def _loops(text: str) -> list[range]:
    """The lines of each outermost loop."""
    tokens = tokenize(re.sub(f"({COMMENT})|{WORD}", _without_comment, text))
    words, loops, index = [token.text for token in tokens], [], 0
    while index < len(words):
        if words[index] in ("for", "while", "do"):
            start, index = index, _end_of_statement(words, index)
            loops.append(range(tokens[start].line, tokens[index].line + 1))
        index += 1
    return loops


def _without_comment(match: re.Match[str]) -> str:
    return " " + "\n" * match[1].count("\n") if match[1] else match[0]


def _end_of_statement(words: list[str], start: int) -> int:
    index = start
    while index < len(words):
        if words[index] in ("(", "{"):
            index = min(closing(words, index), len(words) - 1)
        goes_on = words[index + 1 : index + 2] == ["else"] or (words[start] == "do" and words[index] == "}")
        if words[index] in (";", "}") and not goes_on:
            return index
        index += 1
    return len(words) - 1
