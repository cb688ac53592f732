"""The text that NVRTC gets: the device's declarations from every unit, and the types and constants that they name."""

import re
from collections.abc import Collection, Sequence
from functools import cache

from grader.cuda.compiler import headers, sides
from grader.cuda.compiler.declarations import Piece, declared_names, members
from grader.cuda.compiler.preprocess import Unit, included
from grader.cuda.compiler.tokens import Token, line_directive, render, written
from grader.cuda.compiler.toolchain import PRELUDES

_KNOWN_NAMESPACES = {"::", "std", "nvcuda", "wmma", "cooperative_groups", "cuda"}
# These headers take seconds to read, so each is read only if device code names its namespace.
_COSTLY = {"cooperative_groups": "cooperative_groups", "mma.h": "nvcuda", "cuda/": "cuda"}


def device_pieces(units: Sequence[Unit], also_named: set[str]) -> list[Piece]:
    """All units make one program, since a device takes one PTX. What two units both declare is kept once."""
    pieces: list[Piece] = []
    earlier: set[tuple[object, ...]] = set()
    for unit in units:
        chosen = _chosen(unit.pieces, also_named)
        keys = [(piece.scope, *piece.words) for piece in chosen]
        pieces += [p for p, key in zip(chosen, keys, strict=True) if key not in earlier or p.kind in ("open", "close")]
        earlier.update(keys)
    return pieces


def _chosen(pieces: Sequence[Piece], also_named: set[str]) -> list[Piece]:
    needed = sides.needed_by_device(pieces, also_named)
    namespaces = _KNOWN_NAMESPACES | {
        part for piece in pieces if piece.kind == "open" for part in piece.name.split("::")
    }
    namespaces |= {name for piece in needed if piece.words[0] == "namespace" for name in declared_names(piece)}
    return [
        piece
        for piece in pieces
        if piece.kind in ("open", "close")
        or piece in needed
        or sides.is_device_only(piece)
        or (sides.is_using_directive(piece) and namespaces.issuperset(piece.words[2:-1]))
        or piece.words[0].startswith(("#pragma pack", "#pragma nv_"))
    ]


def device_text(pieces: Sequence[Piece], includes: Collection[str]) -> str:
    tokens = [token for piece in pieces for token in _on_device(piece) if not included(token)]
    names = {token.text for token in tokens}
    tokens = [_usable_pragma(token, names) for token in tokens]
    wanted = [name for name in includes if headers.is_for_device(name) and _is_used(name, names)]
    uses_std = "std" in sides.names_in(piece for piece in pieces if not sides.is_using_directive(piece))
    preludes = _prelude("device.h") + (_prelude("device_std.h") if uses_std else "")
    if "mma.h" in includes and "mma.h" not in wanted:
        wanted.append("cuda_fp16.h")
    return "".join(f"#include <{name}>\n" for name in wanted) + preludes + render(tokens)


def _usable_pragma(token: Token, names: set[str]) -> Token:
    """The preprocessor leaves the macro in `#pragma unroll TILE` as it is. The count is only a hint, so it goes."""
    if token.text.startswith("#pragma unroll") and not names.issuperset(re.findall(r"\b[A-Za-z_]\w*", token.text)[2:]):
        return written("#pragma unroll", token)
    return token


def _is_used(header: str, names: set[str]) -> bool:
    return all(namespace in names for start, namespace in _COSTLY.items() if header.startswith(start))


@cache
def _prelude(name: str) -> str:
    return f"{line_directive(f'<{name}>', 1)}\n{(PRELUDES / name).read_text(encoding='utf-8')}"


def _on_device(piece: Piece) -> list[Token]:
    """NVRTC refuses even to read a host function, so a class loses those."""
    if parts := members(piece):
        kept = [token for member in parts[1] if not sides.is_host_member(member) for token in _on_device(member)]
        return [*parts[0], *kept, *parts[2]]
    if piece.kind == "function" and not piece.spaces and "constexpr" in piece.words[: piece.parameters]:
        at = piece.words.index("constexpr")
        return [*piece.tokens[:at], written("__host__ __device__ ", piece.tokens[at]), *piece.tokens[at:]]
    return [token for token in piece.tokens if token.text != "register"]  # which C++17 dropped
