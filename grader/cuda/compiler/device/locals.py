"""Recognises device code that cannot misuse a local variable, and so needs no -G build to show that.

Such code is only kernels. They give each variable a value where they declare it, have no local array, take no address
and call nothing. Whatever is not plainly of that form does not count.
"""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from grader.cuda.compiler.source import sides
from grader.cuda.compiler.source.declarations import TopLevelDeclaration
from grader.cuda.compiler.tokens import closing, split_list

_BEFORE_PARENTHESIS = {"if", "for", "while", "__syncthreads", "min", "max", "fmaf"}
_UNPLAIN = {"&", "bitand", "::", "goto", "switch", "new", "static_cast", "reinterpret_cast", "const_cast"}
_JUMPS = {"return", "break", "continue"}
_AFTER_A_VARIABLE = {"=", "[", ".", "->", "+", "-", "/"}  # none of which can follow a type


def has_only_safe_locals(declarations: Sequence[TopLevelDeclaration]) -> bool:
    """Returns whether no local variable of this device code can be read unset, or out of its bounds."""
    return all(map(_is_safe, declarations))


def _is_safe(declaration: TopLevelDeclaration) -> bool:
    if declaration.kind == "directive":
        return True
    if declaration.body is None:  # a type must have no array and no function
        return declaration.kind == "function" or {"(", "[", "union"}.isdisjoint(declaration.words)
    if not sides.is_kernel(declaration) or "[" in declaration.words[: declaration.body]:
        return False
    body = " ".join(token.text for token in declaration.tokens[declaration.body :] if not token.is_directive)
    words = body.replace("& & )", "&").replace("& &", "&&").split()
    callees = {word for word, after in pairwise(words) if after == "(" and (word.isidentifier() or word == "]")}
    return _UNPLAIN.isdisjoint(words) and callees <= _BEFORE_PARENTHESIS and all(map(_sets_all, _statements(words)))


def _statements(words: list[str]) -> Iterator[list[str]]:
    """Yields each simple statement of a body, and the first clause of each `for`."""
    at = 0
    while at < len(words):
        if words[at] in ("{", "}", ";", "else", "do"):
            end = at
        elif words[at : at + 2] in (["if", "("], ["for", "("], ["while", "("]):
            head = words[at + 2 : (end := closing(words, at + 1))]
            yield head if "{" in head else head[: head.index(";")] if ";" in head else []
        else:
            end = next((index for index in range(at, len(words)) if words[index] == ";"), len(words))
            yield words[at:end]
        at = end + 1


def _sets_all(statement: list[str]) -> bool:
    """Returns whether it declares no local variable, or else only single ones, each with a value from elsewhere."""
    if "{" in statement:
        return False
    first, second, third = [*statement, "", "", ""][:3]
    if first in ("", "*", "(", "+", "-", "__syncthreads", *_JUMPS) or "__shared__" in (first, second):
        return True
    if first.isidentifier() and (second in _AFTER_A_VARIABLE or second + third == "*="):
        return True
    return all(_is_initialised(statement[item.start : item.stop]) for item in split_list(statement))


def _is_initialised(declarator: list[str]) -> bool:
    if "=" not in declarator[1:]:
        return False
    named, value = declarator[: (at := declarator.index("=", 1))], declarator[at:]
    used = {word for before, word in pairwise(value) if before not in (".", "->")}
    return all(word == "*" or word.isidentifier() for word in named) and named[-1] not in used
