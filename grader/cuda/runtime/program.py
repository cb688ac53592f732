"""Finds the kernel or device variable that a host address stands for, and what the PTX declares about it."""

import re
from math import prod

from msgspec import Struct

from grader.cuda.compiler.artefacts import DeviceSide, HostSide, Symbol
from grader.cuda.runtime.budget import KILLED
from grader.cuda.runtime.failures import Ended
from grader.cuda.runtime.hardware import MAX_THREADS, SHARED_BYTES
from grader.cuda.runtime.trace import Ending

_SHARED = re.compile(r"^\s*\.shared\s+(?:\.align \d+\s+)?\.[a-z](\d+)\s+[\w$]+(?:\[(\d+)\])?;", re.M)
_BOUNDS = re.compile(r"^\.maxntid (\d+)(?:, (\d+), (\d+))?", re.M)


class Function(Struct):
    name: str
    entry: str = ""  # "" if the device side did not build
    parameter_sizes: tuple[int, ...] | None = None
    max_threads: int = MAX_THREADS
    static_shared: int = 0
    max_dynamic_shared: int = SHARED_BYTES  # the program may raise it


class Program:
    def __init__(self, host: HostSide, code: DeviceSide) -> None:
        self._symbols = host.symbols
        self._code = code
        self._functions: dict[Symbol, Function] = {}

    def symbol_at(self, offset: int, kind: str) -> Symbol | None:
        found = (each for each in self._symbols if each.kind == kind and 0 <= offset - each.offset < each.size)
        return next(found, None)

    def ptx_name(self, symbol: Symbol) -> str:
        return self._code.ptx_names.get(symbol.name, "") if self._code.ptx else ""

    def managed_variables(self) -> list[Symbol]:
        return [symbol for symbol in self._symbols if symbol.is_managed]

    def function(self, symbol: Symbol) -> Function:
        if symbol not in self._functions:
            self._functions[symbol] = self._described(symbol)
        return self._functions[symbol]

    def _described(self, symbol: Symbol) -> Function:
        name = symbol.name.removeprefix("void ").rsplit("(", 1)[0]
        if self._code.ptx is None:
            return Function(name)
        entry = self.ptx_name(symbol)
        _, found, rest = self._code.ptx.partition(f".entry {entry}(")
        if not found:
            raise Ended(Ending("unsupported", KILLED, name, cause="missing-kernel"))
        body = re.split(r"\.entry |\.func ", rest, maxsplit=1)[0]
        kernel = next((kernel for kernel in self._code.kernels if kernel.entry == entry), None)
        bounds = _BOUNDS.search(body)
        shared = sum(int(bits) // 8 * int(count or 1) for bits, count in _SHARED.findall(body))
        return Function(
            name=kernel.name if kernel else name,
            entry=entry,
            parameter_sizes=tuple(parameter.size for parameter in kernel.parameters) if kernel else None,
            max_threads=min(prod(map(int, bounds.groups("1"))), MAX_THREADS) if bounds else MAX_THREADS,
            static_shared=shared,
            max_dynamic_shared=SHARED_BYTES - shared,
        )
