"""Finds the kernel or device variable that an address in the host code stands for."""

from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from grader.cuda.compiler.artefacts import DeviceSide, HostSide, Parameter, Symbol
from grader.cuda.ptx import kernel_entries
from grader.cuda.runtime.errors import unsupported
from grader.cuda.runtime.hardware import MAX_THREADS, SHARED_BYTES


class KernelAttributes(Struct):
    """What the runtime must know to launch a kernel."""

    name: str
    entry: str = ""  # its name in the PTX; "" if the device side did not build
    parameter_sizes: tuple[int, ...] | None = None
    parameters: tuple[Parameter, ...] = ()
    max_threads: int = MAX_THREADS
    static_shared: int = 0
    max_dynamic_shared: int = SHARED_BYTES  # the program may raise it


class HostSymbols:
    """Matches the symbols of the host library with their counterparts in the device code."""

    def __init__(self, host: HostSide, code: DeviceSide) -> None:
        self._symbols = list(host.symbols)
        self._code = code
        self._kernels: dict[Symbol, KernelAttributes] = {}

    def at(self, offset: int, kind: str) -> Symbol | None:
        """Returns the kernel's stub or the variable that covers this offset in the host library."""
        found = (each for each in self._symbols if each.kind == kind and 0 <= offset - each.offset < each.size)
        return next(found, None)

    def add(self, kind: Literal["kernel", "variable"], name: str, code: DeviceSide) -> int:
        """Makes up a symbol for a name in the PTX of `code`, which extends that so far. Returns its offset."""
        self._code = replace(code, ptx_names=self._code.ptx_names | {name: name})
        self._symbols.append(Symbol(kind, name, len(self._symbols) + 1, 1))
        return len(self._symbols)

    def ptx_name(self, symbol: Symbol) -> str:
        """Returns the symbol's name in the PTX, or "" if it is not there."""
        return self._code.ptx_names.get(symbol.name, "") if self._code.ptx else ""

    def variables(self, *, managed: bool) -> list[Symbol]:
        """Returns the `__managed__` variables, or else the `__device__` and `__constant__` ones."""
        return [each for each in self._symbols if each.kind == "variable" and each.is_managed == managed]

    def kernel(self, stub: Symbol) -> KernelAttributes:
        """Returns a kernel's attributes. It is the same object each time, since the program may change them."""
        if stub not in self._kernels:
            self._kernels[stub] = self._read_attributes(stub)
        return self._kernels[stub]

    def _read_attributes(self, stub: Symbol) -> KernelAttributes:
        name = stub.name.removeprefix("void ").rsplit("(", 1)[0]
        if self._code.ptx is None:
            return KernelAttributes(name)
        entry = kernel_entries(self._code.ptx).get(self.ptx_name(stub))
        if entry is None:
            raise unsupported("missing-kernel", name)
        kernel = next((kernel for kernel in self._code.kernels if kernel.entry == entry.name), None)
        return KernelAttributes(
            name=kernel.name if kernel else name,
            parameters=kernel.parameters if kernel else (),
            entry=entry.name,
            parameter_sizes=tuple(parameter.size for parameter in entry.parameters),
            max_threads=min(entry.max_threads or MAX_THREADS, MAX_THREADS),
            static_shared=entry.static_shared_bytes,
            max_dynamic_shared=SHARED_BYTES - entry.static_shared_bytes,
        )
