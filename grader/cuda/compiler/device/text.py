"""Writes the text that NVRTC gets: the device code of every unit, and the types and constants that it uses."""

import re
from collections.abc import Collection, Sequence
from functools import cache

from grader.cuda.compiler.source import includes, sides
from grader.cuda.compiler.source.declarations import TopLevelDeclaration, declared_names, split_class
from grader.cuda.compiler.source.preprocess import included_header
from grader.cuda.compiler.source.units import TranslationUnit
from grader.cuda.compiler.tokens import Token, line_directive, render, texts, written
from grader.cuda.compiler.toolchain import PRELUDES

_KNOWN_NAMESPACES = {"::", "std", "nvcuda", "wmma", "cooperative_groups", "cuda"}
# Headers that start so take seconds to read, so each is read only if device code names its namespace.
_SLOW_HEADERS = {"cooperative_groups": "cooperative_groups", "mma.h": "nvcuda", "cuda/": "cuda"}


def device_declarations(units: Sequence[TranslationUnit], also_named: set[str]) -> list[TopLevelDeclaration]:
    """Returns the device's declarations from all units, since a device takes one PTX module.

    What two units both declare is kept once. The student's function takes the place of an unchanged starter's.
    """
    own_functions = {
        (each.scope, each.name)
        for unit in units
        for each in unit.declarations
        if each.body is not None and not unit.is_as_handed_out and sides.is_device_only(each)
    }
    kept: list[TopLevelDeclaration] = []
    earlier: set[tuple[object, ...]] = set()
    for unit in units:
        chosen = _for_device(unit.declarations, also_named)
        if unit.is_as_handed_out:
            chosen = [each for each in chosen if each.body is None or (each.scope, each.name) not in own_functions]
        kept += [each for each in chosen if each.kind in ("open", "close") or (each.scope, *each.words) not in earlier]
        earlier.update((each.scope, *each.words) for each in chosen)
    return kept


def _for_device(declarations: Sequence[TopLevelDeclaration], also_named: set[str]) -> list[TopLevelDeclaration]:
    needed = sides.needed_by_device(declarations, also_named)
    namespaces = set(_KNOWN_NAMESPACES)
    namespaces.update(part for each in declarations if each.kind == "open" for part in each.name.split("::"))
    namespaces.update(alias for each in needed if each.words[0] == "namespace" for alias in declared_names(each))
    return [
        each
        for each in declarations
        if each.kind in ("open", "close")
        or each in needed
        or sides.is_device_only(each)
        or (sides.is_using_directive(each) and namespaces.issuperset(each.words[2:-1]))
        or each.words[0].startswith(("#pragma pack", "#pragma nv_"))
    ]


def device_text(declarations: Sequence[TopLevelDeclaration], headers: Collection[str]) -> str:
    """Returns the declarations as one source text, after those of the program's headers that they need."""
    tokens = [token for each in declarations for token in _on_device(each) if not included_header(token)]
    words = set(texts(tokens))
    tokens = [_without_unknown_unroll_count(token, words) for token in tokens]
    wanted = [header for header in headers if includes.is_for_device(header) and _is_used(header, words)]
    if "mma.h" in headers and "mma.h" not in wanted:
        wanted += includes.number_headers(words)
    uses_std = "std" in sides.words_in(each for each in declarations if not sides.is_using_directive(each))
    preludes = _prelude("device.h") + (_prelude("device_std.h") if uses_std else "")
    return "".join(f"#include <{header}>\n" for header in wanted) + preludes + render(tokens)


def _without_unknown_unroll_count(token: Token, words: set[str]) -> Token:
    """Drops the count from `#pragma unroll TILE`, since the preprocessor leaves that macro as it is. It is a hint."""
    if token.text.startswith("#pragma unroll") and not words.issuperset(re.findall(r"\b[A-Za-z_]\w*", token.text)[2:]):
        return written("#pragma unroll", token)
    return token


def _is_used(header: str, words: set[str]) -> bool:
    return all(namespace in words for start, namespace in _SLOW_HEADERS.items() if header.startswith(start))


@cache
def _prelude(name: str) -> str:
    return f"{line_directive(f'<{name}>', 1)}\n{(PRELUDES / name).read_text(encoding='utf-8')}"


def _on_device(declaration: TopLevelDeclaration) -> list[Token]:
    """Returns the declaration as NVRTC can read it. It refuses even to read a host function, so a class loses those."""
    tokens, words = declaration.tokens, declaration.words
    if parts := split_class(declaration):
        kept = [token for member in parts.members if not sides.is_host_member(member) for token in _on_device(member)]
        return [*parts.head, *kept, *parts.tail]
    is_host_function = declaration.kind == "function" and not declaration.space_specifiers
    if is_host_function and "constexpr" in words[: declaration.parameters]:
        at = words.index("constexpr")
        return [*tokens[:at], written("__host__ __device__ ", tokens[at]), *tokens[at:]]
    return [token for token in tokens if token.text != "register"]  # which C++17 dropped
