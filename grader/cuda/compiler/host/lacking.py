"""Cuts what we lack out of the host code, so that it does harm only if it is reached.

A statement that needs it becomes a call that ends the run as unsupported. Nothing after that in its block can run, so
the rest goes too, with every use of the variables that it declared. Any other declaration is left out whole.
"""

import json
from collections.abc import Sequence

from msgspec import structs

from grader.cuda.compiler.artefacts import Diagnostic
from grader.cuda.compiler.diagnostics.unsupported import unknown_name
from grader.cuda.compiler.source.declarations import TopLevelDeclaration, declared_names, split_class
from grader.cuda.compiler.source.units import TranslationUnit
from grader.cuda.compiler.tokens import CppToken, closing, written

_HEADS = ("if", "for", "while", "switch", "catch")
_LABELS = ("case", "default")
# A file that is not CUDA has none of our headers. This reads the same in C and in C++.
_DECLARES_STOP = 'int mmgrade_stop(const char*, const char*) __asm__("mmgrade_tell");'


class Cuts:
    """The cuts of one build. Using what an earlier cut left out is lacking too."""

    def __init__(self) -> None:
        self._left_out: dict[str, str] = {}  # what each name lacked

    def applied(self, units: Sequence[TranslationUnit], diagnostics: Sequence[Diagnostic]) -> list[TranslationUnit]:
        """Returns the units less the code that these diagnostics show us to lack. An uncut one is the same object."""
        found = [(each, what) for each in diagnostics if each.place and (what := self._what_lacks(each))]
        return [self._shortened(unit, found) for unit in units]

    def _what_lacks(self, diagnostic: Diagnostic) -> str:
        if diagnostic.kind == "unsupported":
            return unknown_name(diagnostic.message) or diagnostic.message
        return self._left_out.get(unknown_name(diagnostic.message), "")

    def _shortened(self, unit: TranslationUnit, found: Sequence[tuple[Diagnostic, str]]) -> TranslationUnit:
        kept = unit.declarations
        for diagnostic, what in reversed(found):
            assert diagnostic.place
            around = [each for each in kept if each.kind in ("function", "other") and each.spans(diagnostic.place)]
            on_line = [token for each in around for token in each.tokens if token.place == diagnostic.place]
            name = unknown_name(diagnostic.message).rpartition("::")[2]
            # Without the name, the whole line: stopping too early is safe.
            culprits = set([token for token in on_line if token.text == name] or on_line)
            kept = tuple(
                left for each in kept for left in (self._cut(each, culprits, what) if each in around else [each])
            )
        if kept == unit.declarations:
            return unit
        stop = TopLevelDeclaration("directive", (written(_DECLARES_STOP, unit.declarations[0].tokens[0]),))
        return structs.replace(unit, declarations=(stop, *kept))

    def _cut(self, declaration: TopLevelDeclaration, culprits: set[CppToken], what: str) -> list[TopLevelDeclaration]:
        """Returns what is left of a declaration, if any."""
        tokens, body = declaration.tokens, declaration.body
        found = [index for index, token in enumerate(tokens) if token in culprits]
        if not found:
            return [declaration]
        if parts := split_class(declaration):
            members = [left for member in parts.members for left in self._cut(member, culprits, what)]
            kept = (*parts.head, *(token for member in members for token in member.tokens), *parts.tail)
            return [declaration if members == parts.members else structs.replace(declaration, tokens=kept)]
        if body is None or found[-1] <= body:
            self._left_out |= dict.fromkeys(declared_names(declaration), what)
            return []
        at = next(index for index in found if index > body)
        start = _statement_start(declaration.words, body, at)
        end = _unreachable_end(declaration.words, start)
        return [structs.replace(declaration, tokens=(*tokens[:start], *_stop(what, tokens[at]), *tokens[end:]))]


def _stop(what: str, at: CppToken) -> list[CppToken]:
    """Returns the statement that ends the run. Its braces are tokens of their own, for later cuts to see."""
    call = f'mmgrade_stop("lacking", {json.dumps(what)})'
    return [written(text, at) for text in ("{", call, ";", "__builtin_trap()", ";", "}")]


def _statement_start(words: Sequence[str], body: int, index: int) -> int:
    """Returns where the innermost statement around a word begins. A lambda is part of the statement that holds it."""
    start = at = body + 1
    while at < index:
        word = words[at]
        if word in ("(", "[") or (word == "{" and at != start):
            is_head = words[start] in _HEADS
            if (at := closing(words, at)) < index and is_head:
                start = at + 1
        elif (
            word in (";", "{", "}", "else", "do", "try") or word[0] == "#" or (word == ":" and words[start] in _LABELS)
        ):
            start = at + 1
        at += 1
    return start


def _unreachable_end(words: Sequence[str], start: int) -> int:
    """Returns the index just past the code that can run only after the statement at `start` has begun."""
    before = next(word for word in reversed(words[:start]) if word[0] != "#")
    if before in (")", "else", "do"):  # it is the whole body of another statement
        return _statement_end(words, start)
    while start < len(words) and words[start] not in ("}", *_LABELS):
        start = closing(words, start) + 1 if words[start] in ("(", "{") else start + 1
    return start


def _statement_end(words: Sequence[str], at: int) -> int:
    """Returns the index just past the statement that begins here."""
    open_ifs = 0
    while at < len(words):
        open_ifs += words[at] == "if"
        is_block = words[at] == "{" and words[at - 1] in (")", "else")
        at = closing(words, at) if words[at] in ("(", "{") else at
        at += 1
        if is_block or words[at - 1 : at] == [";"]:
            if not open_ifs or words[at : at + 1] != ["else"]:
                break
            open_ifs -= 1
    return at
