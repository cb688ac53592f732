"""The results of a build: for each side, what was built and what the compilers said."""

from pathlib import Path
from typing import TYPE_CHECKING, Literal

from msgspec import Struct

from grader.cuda.compiler.nvrtc import ARCHITECTURE
from grader.cuda.compiler.nvrtc.binding import NvrtcJob
from grader.records import Place

if TYPE_CHECKING:
    from grader.cuda.python.modules import PythonHost

ElementType = Literal["float", "double", "int", "half", "bfloat16"]


class Diagnostic(Struct, frozen=True):
    """One message from a compiler or the linker."""

    # "limit": the compiler ran out of time or memory. "unsupported": real CUDA that we lack, such as a header.
    kind: Literal["error", "warning", "limit", "unsupported"]
    message: str
    place: Place | None = None
    text: str = ""  # as the compiler showed it, without this machine's paths
    # Set if the compiler or the linker objected to this line of the driver. `place` is then the student's declaration
    # that the compiler pointed to as well, if there is one.
    driver_line: int | None = None


class Parameter(Struct, frozen=True):
    """One parameter of a kernel."""

    name: str  # "" if it has none
    # An "array" is Numba's: two unused words, the count, the element's size, the pointer, the sides and the strides.
    kind: Literal["pointer", "integer", "float", "struct", "array"]
    size: int  # in bytes
    element: ElementType | None = None  # its own type or, for a pointer, the type that it points to


class Kernel(Struct, frozen=True):
    """A compiled `__global__` function, or one instance of a template."""

    name: str  # as C++ spells it, with any namespace and template arguments, without the parameters
    entry: str  # its mangled name in the PTX
    parameters: tuple[Parameter, ...]
    place: Place | None
    static_shared_bytes: int = 0
    uses_dynamic_shared: bool = False  # it names an `extern __shared__` array
    max_threads: int | None = None  # of a block, from `__launch_bounds__`
    block_axes: str = "xyz"  # those along which it may read `blockIdx`


class KernelResources(Struct, frozen=True):
    """What the assembler says that each thread of a kernel needs."""

    stack_bytes: int  # of local memory, for arrays and spills
    spill_store_bytes: int  # summed over the instructions, however often each runs
    spill_load_bytes: int
    registers: int


class Symbol(Struct, frozen=True):
    """A kernel's stub, or the host's copy of a device variable, in the host library."""

    kind: Literal["kernel", "variable"]
    name: str  # demangled
    offset: int  # from the library's load address
    size: int
    is_managed: bool = False  # a __managed__ variable, which host code reads and writes directly


class HostSide(Struct, frozen=True):
    """The result of building the host code."""

    library: Path | None  # a shared object with debug lines; None if it did not build
    diagnostics: tuple[Diagnostic, ...] = ()
    symbols: tuple[Symbol, ...] = ()
    units: tuple[str, ...] = ()  # the files that were compiled and linked, if it built
    python: "PythonHost | None" = None  # in place of `library`

    @property
    def can_run(self) -> bool:
        """Whether it built."""
        return self.library is not None or self.python is not None


class DeviceSide(Struct, frozen=True):
    """The result of building the device code."""

    ptx: str | None  # None if it did not build
    diagnostics: tuple[Diagnostic, ...] = ()
    kernels: tuple[Kernel, ...] = ()
    ptx_names: dict[str, str] = {}  # by `Symbol.name`
    architecture: int = ARCHITECTURE  # the compute capability that the PTX needs, times ten
    job: NvrtcJob | None = None  # that gave the PTX
    # These two are set for Python, whose modules are built as it runs.
    is_debug: bool = False
    prints: bool = True
