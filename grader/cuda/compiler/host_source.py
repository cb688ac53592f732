"""The text that g++ gets: each kernel becomes a stub that sends its arguments, and each launch a plain call.

C++ itself then picks the overload, deduces the template and converts the arguments, just as it does under nvcc.
"""

import re
from collections.abc import Sequence

from grader.cuda.compiler import headers, sides
from grader.cuda.compiler.declarations import Piece, members
from grader.cuda.compiler.nvrtc import wheel_folders
from grader.cuda.compiler.preprocess import Unit, included
from grader.cuda.compiler.signatures import launch_sites, parameters_of
from grader.cuda.compiler.tokens import Token, closing, render, texts, written
from grader.cuda.compiler.toolchain import PRELUDES

KERNEL_MARK = "mmgrade_is_kernel"  # a static variable in each stub, by which the symbol table tells a kernel


def host_pieces(units: Sequence[Unit], driver: str) -> list[list[Piece]]:
    """For each unit, all but what only device code uses, so that a mistake there is the device side's alone."""
    everything = [piece for unit in units for piece in unit.pieces]
    helpers = {piece for piece in everything if _is_device_helper(piece)}
    optional = helpers | {piece for unit in units for piece in sides.needed_by_device(unit.pieces)}
    if not optional:
        return [list(unit.pieces) for unit in units]
    names = set(re.findall(r"\w+", driver))
    for piece in everything:
        if piece not in optional:
            names.update(texts(piece.tokens[: piece.body] if sides.is_kernel(piece) else piece.tokens))
    needed = sides.reached(names, [piece for piece in optional if piece not in helpers], for_device=False)
    # A __device__ function is declared on the host only where shared code, or a variable's first value, names it.
    shared = [*needed, *(piece for piece in everything if sides.is_device_variable(piece))]
    needed |= sides.reached(sides.names_in(shared), list(optional), for_device=False)
    return [[piece for piece in unit.pieces if piece not in optional or piece in needed] for unit in units]


def _is_device_helper(piece: Piece) -> bool:
    return sides.is_device_only(piece) and not sides.is_kernel(piece) and not sides.is_device_variable(piece)


def host_text(pieces: Sequence[Piece], driver: str) -> str:
    restored = [line for piece in pieces for token in _on_host(piece) for line in _restored(token)]
    return render(restored) + driver


def _restored(token: Token) -> list[Token]:
    """Turns a marker back into an #include."""
    name = included(token)
    if name is None:
        return [token]
    if headers.origin(name) != "wheels":
        return [written(f"#include <{name}>", token)] if headers.origin(name) in ("ours", "system") else []
    paths = [PRELUDES / "host_names.h"]
    if name == "cuda_bf16.h":
        paths.append(PRELUDES / "host_bf16.h")
    elif headers.PLAIN_HEADERS.fullmatch(name):
        paths.append(wheel_folders()[0] / name)
    return [written(f'#include "{path}"', token) for path in paths]


def _on_host(piece: Piece) -> list[Token]:
    tokens = list(piece.tokens)
    if sides.is_kernel(piece):
        return _stub(piece) if piece.body is not None else tokens
    if sides.is_device_only(piece) and piece.body is not None:
        return [*_without_initialisers(piece), written("{ __builtin_trap(); }", tokens[piece.body])]
    if parts := members(piece):
        return [*parts[0], *(token for member in parts[1] for token in _on_host(member)), *parts[2]]
    if piece.name == "main" and piece.words[0] == "void":
        tokens[0] = written("int", tokens[0])
    return _with_plain_launches(tokens)


def _without_initialisers(function: Piece) -> list[Token]:
    words = function.words[: function.body]
    after = closing(words, function.parameters or 0)
    return list(function.tokens[: words.index(":", after) if ":" in words[after:] else len(words)])


def _stub(kernel: Piece) -> list[Token]:
    head = list(kernel.tokens[: kernel.body])
    end = head[-1]
    arguments: list[str] = []
    for number, parameter in reversed(list(enumerate(parameters_of(kernel)))):
        name = parameter.name or f"mmgrade_unnamed_{number}"
        if not parameter.name:
            head.insert(parameter.position, written(f"{name} ", head[parameter.position - 1]))
        arguments.insert(0, name + "..." * parameter.is_pack)
    words = texts(head)
    missing = ")" * (words.count("(") - words.count(")"))
    body = f"static char {KERNEL_MARK} __attribute__((used)); ::mmgrade::launch({', '.join(arguments)});"
    return [*head, written(f"{missing} {{ {body} }}", end)]


def _with_plain_launches(tokens: list[Token]) -> list[Token]:
    result: list[Token] = []
    done = 0
    for site in launch_sites(texts(tokens)):
        if site.closer is not None and site.start >= done:
            at = tokens[site.start]
            result += [*tokens[done : site.start], written("(::mmgrade::configure(", at)]
            result += [*tokens[site.opener + 3 : site.closer], written("),", at), *tokens[site.start : site.opener]]
            # The call counts as on the line of its `(`, which should be the line of the kernel's name.
            result += [written("(", at), *tokens[site.closer + 4 : site.end], written(")", tokens[site.end - 1])]
            done = site.end
    return result + tokens[done:]
