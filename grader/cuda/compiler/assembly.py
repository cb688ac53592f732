"""What nvcc's last step, ptxas, would refuse. NVRTC stops at the PTX, and so lets these through."""

import re
from collections.abc import Sequence

from grader.cuda.compiler.artefacts import Diagnostic, Kernel
from grader.cuda.compiler.declarations import Piece
from grader.cuda.compiler.diagnostics import error_at

_STATIC_SHARED_BYTES = 48 * 1024
_SHARED = re.compile(r"^\t\.shared \.align \d+ \.[a-z]+(\d+) [\w$]+(?:\[(\d+)\])?;", re.M)
_EXTERNAL = re.compile(r"^\.extern \.func\s+(?:\([^)]*\)\s*)?([\w$]+)", re.M)


def assembly_problems(ptx: str, kernels: Sequence[Kernel], pieces: Sequence[Piece]) -> list[Diagnostic]:
    return _too_much_shared(ptx, kernels) + _undefined_functions(ptx, pieces)


def _too_much_shared(ptx: str, kernels: Sequence[Kernel]) -> list[Diagnostic]:
    """Counts what a kernel declares itself, which is never more than it uses."""
    by_entry = {kernel.entry: kernel for kernel in kernels}
    problems = []
    for text in ptx.split(".entry ")[1:]:
        kernel = by_entry.get(text.partition("(")[0].strip())
        size = sum(int(bits) // 8 * int(count or 1) for bits, count in _SHARED.findall(text.partition("\n}")[0]))
        if kernel and kernel.place and size > _STATIC_SHARED_BYTES:
            message = f"'{kernel.name}' declares {size} bytes of shared memory, and the most is {_STATIC_SHARED_BYTES}"
            problems.append(error_at(kernel.place, message))
    return problems


def _undefined_functions(ptx: str, pieces: Sequence[Piece]) -> list[Diagnostic]:
    external = " ".join(_EXTERNAL.findall(ptx))
    return [
        error_at(piece.tokens[0].place, f"the device function '{piece.name}' is called, but never defined")
        for piece in pieces
        if piece.kind == "function" and piece.body is None and f"_Z{len(piece.name)}{piece.name}" in external
    ]
