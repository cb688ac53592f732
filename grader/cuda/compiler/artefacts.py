"""What a build gives: for each side, an artefact or diagnostics."""

from pathlib import Path
from typing import Literal

from msgspec import Struct

from grader.records import Place

ElementType = Literal["float", "double", "int", "half", "bfloat16"]


class Diagnostic(Struct, frozen=True):
    # "limit": the compiler ran out of time or memory. "unsupported": real CUDA that we lack, such as a header.
    kind: Literal["error", "warning", "limit", "unsupported"]
    message: str
    place: Place | None = None
    text: str = ""  # as the compiler showed it, without this machine's paths
    # Set if the compiler or the linker objected to this line of the driver. `place` is then the student's declaration
    # that the compiler pointed to as well, if there is one.
    driver_line: int | None = None


class Parameter(Struct, frozen=True):
    name: str
    kind: Literal["pointer", "integer", "float", "struct"]
    size: int
    element: ElementType | None = None  # its own type or, for a pointer, the type that it points to


class Kernel(Struct, frozen=True):
    name: str  # as C++ spells it, with any namespace and template arguments, without the parameters
    entry: str  # in the PTX
    parameters: tuple[Parameter, ...]
    place: Place | None


class Symbol(Struct, frozen=True):
    """A kernel's stub or a device variable's stand-in, in the host library."""

    kind: Literal["kernel", "variable"]
    name: str  # demangled
    offset: int  # from the library's load address
    size: int
    is_managed: bool = False  # a __managed__ variable, which host code reads and writes directly


class HostSide(Struct, frozen=True):
    library: Path | None  # a shared object with debug lines; None if it did not build
    diagnostics: tuple[Diagnostic, ...] = ()
    symbols: tuple[Symbol, ...] = ()


class DeviceSide(Struct, frozen=True):
    ptx: str | None  # None if it did not build
    diagnostics: tuple[Diagnostic, ...] = ()
    kernels: tuple[Kernel, ...] = ()
    ptx_names: dict[str, str] = {}  # by `Symbol.name`
