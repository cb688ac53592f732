"""Mistakes that we must report ourselves, since neither compiler sees the program as the student wrote it."""

from collections.abc import Iterable, Sequence

from grader.cuda.compiler import headers, sides
from grader.cuda.compiler.artefacts import Diagnostic
from grader.cuda.compiler.declarations import Piece
from grader.cuda.compiler.diagnostics import error_at, unsupported_at
from grader.cuda.compiler.preprocess import Unit
from grader.cuda.compiler.signatures import launch_sites

_UNKNOWN_NAME = ('identifier "{}" is undefined', 'no instance of overloaded function "{}" matches the argument list')


def unclosed(pieces: Iterable[Piece]) -> list[Diagnostic]:
    return [
        error_at(piece.tokens[-1].place, f"expected '}}' to close {_described(piece)}")
        for piece in pieces
        if not piece.is_closed
    ]


def _described(piece: Piece) -> str:
    name = f"'{piece.name}'" if piece.name else "the declaration"
    return f"{name}, which begins on line {piece.tokens[0].line}"


def header_problems(unit: Unit) -> list[Diagnostic]:
    problems = []
    for name, token in unit.includes.items():
        if headers.origin(name) == "unknown":
            problems.append(error_at(token.place, f"{name}: No such file or directory"))
        elif headers.origin(name) == "lacking":
            problems.append(unsupported_at(token.place, f"the header <{name}> is not available here"))
    return problems


def launch_problems(pieces: Sequence[Piece]) -> list[Diagnostic]:
    """On the host a kernel is an ordinary function, so g++ would let either kind be called either way."""
    kernels = {piece.name for piece in pieces if sides.is_kernel(piece)}
    functions = {piece.name for piece in pieces if piece.kind == "function" and not sides.is_kernel(piece)}
    problems = []
    for piece in pieces:
        if piece.body is None or sides.is_device_only(piece):
            continue
        words = piece.words
        for site in launch_sites(words):
            place, name = piece.tokens[site.opener].place, words[site.opener - 1]
            if site.closer is None:
                problems.append(error_at(place, "expected a launch of the form kernel<<<grid, block>>>(arguments)"))
            elif name in functions - kernels:
                problems.append(error_at(place, f"'{name}' is launched, but is not declared __global__"))
        for index in range(piece.body + 1, len(words) - 1):
            is_call = words[index + 1] == "(" and words[index - 1] in (";", "{", "}", ")", "else")
            if is_call and words[index] in kernels - functions:
                message = f"'{words[index]}' is a kernel, so its call needs <<<grid, block>>>"
                problems.append(error_at(piece.tokens[index].place, message))
    return problems


def with_host_calls_named(diagnostics: Iterable[Diagnostic], pieces: Sequence[Piece]) -> list[Diagnostic]:
    """The device's compiler is not shown host functions, so it takes a call of one for an unknown name."""
    on_host = [p for p in pieces if p.kind == "function" and not sides.is_device_only(p) and not sides.is_for_both(p)]
    better = {
        said.format(p.name): f"'{p.name}' is not declared __device__, so no kernel can call it"
        for p in on_host
        for said in _UNKNOWN_NAME
    }
    return [error_at(d.place, better[d.message]) if d.place and d.message in better else d for d in diagnostics]
