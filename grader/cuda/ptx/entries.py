"""What the PTX declares about each kernel: its parameters, launch bounds and shared memory."""

import re
from functools import lru_cache
from math import prod

from msgspec import Struct

from grader.cuda.ptx.module import PtxModule, PtxVariable, parse_module, parse_parameters, parse_variable

_IDENTIFIER = re.compile(r"[$A-Za-z_][\w$]*")
_SHARED_DECLARATION = re.compile(r"(?<![\w.])\.shared\s[^;]*")
_LAUNCH_BOUNDS = re.compile(r"\.(?:maxntid|reqntid)\s+([\d,\s]+)")
_SOURCE_LINE = re.compile(r"\.loc\s+\d+\s+(\d+)")


class KernelEntry(Struct, frozen=True):
    """One `__global__` function. Its shared memory includes that of the functions that it calls."""

    name: str  # mangled
    parameters: tuple[PtxVariable, ...]
    max_threads: int | None  # of a block, from `__launch_bounds__`
    static_shared_bytes: int
    uses_dynamic_shared: bool  # it names an `extern __shared__` array
    first_line: int  # the source line of its first instruction; 0 if the PTX has no line numbers
    block_axes: str  # those of "xyz" along which it reads `blockIdx`


@lru_cache(maxsize=8)
def kernel_entries(ptx: str) -> dict[str, KernelEntry]:
    """Returns the kernels in the PTX by mangled name, in the order of their definitions."""
    module = parse_module(ptx)
    return {name: _kernel_entry(module, name) for name in module.kernel_names}


def _kernel_entry(module: PtxModule, name: str) -> KernelEntry:
    function, (bodies, names) = module.functions[name], _reached_code(module, name)
    declarations = {text for body in bodies for text in _SHARED_DECLARATION.findall(body)}
    declarations.update(module.variables[each] for each in names.intersection(module.variables))
    shared = {parse_variable(text) for text in declarations if _SHARED_DECLARATION.search(text)}
    bounds, line = _LAUNCH_BOUNDS.search(function.directives), _SOURCE_LINE.search(function.body)
    return KernelEntry(
        name=name,
        parameters=parse_parameters(function.parameters),
        max_threads=prod(map(int, re.findall(r"\d+", bounds[1]))) if bounds else None,
        static_shared_bytes=sum(variable.size for variable in shared),
        uses_dynamic_shared=any(variable.size == 0 for variable in shared),
        first_line=int(line[1]) if line else 0,
        block_axes="".join(axis for axis in "xyz" if any(f"%ctaid.{axis}" in body for body in bodies)),
    )


def _reached_code(module: PtxModule, kernel: str) -> tuple[list[str], set[str]]:
    """Returns the bodies of the kernel and of each function that it reaches, and the names in them."""
    reached, names = [kernel], set[str]()
    for function in reached:
        names.update(_IDENTIFIER.findall(module.functions[function].body))
        reached += names.intersection(module.functions).difference(reached)
    return [module.functions[function].body for function in reached], names
