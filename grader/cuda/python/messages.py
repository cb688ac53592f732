"""The records that pass between a Python program and the runtime. What the program sends may be anything."""

from pathlib import Path
from typing import Literal

from msgspec import Struct

from grader.cuda.compiler.artefacts import Parameter
from grader.sandbox import Policy

LINE_BITS = 20  # a frame of a call stack is a file's number, shifted by this, and a line
FAILURES = ("raised", "syntax", "no-function")  # why a program ends, by the number that it sends
# How much of the top level runs before a call. "trial" is "all", but gives up if it does more than define things.
# "needed" and "notebook", which is all of it, go on after an exception. Only "notebook" makes its launches.
TopLevel = Literal["all", "trial", "needed", "notebook"]


class CudaSource(Struct, frozen=True, tag=True):
    """CUDA C++ to compile and load."""

    text: str
    options: tuple[str, ...] = ()  # as for nvcc; only -D has an effect
    instances: tuple[str, ...] = ()  # of templates, such as "tiled<16>"


class NumbaKernel(Struct, frozen=True, tag=True):
    """One kernel that Numba has compiled. With only its `key`, it asks for the one that an earlier run sent."""

    key: str  # differs whenever the compiled code could
    name: str = ""
    # Has one entry with these parameters, and names the student's files in `.file` as `runtime.source_name` does.
    ptx: str = ""
    parameters: tuple[Parameter, ...] = ()
    error: str = ""  # why it did not compile
    file: str = ""  # with `line`, the place of the error, or else of the definition
    line: int = 0


class LoadedModule(Struct, frozen=True):
    """The answer to either. A handle serves wherever the CUDA runtime takes a kernel or a device variable."""

    error: str = ""  # the compiler's
    kernels: dict[str, int] = {}  # by the name in the PTX, and by each of `instances`
    variables: dict[str, int] = {}


class KernelArgument(Struct, frozen=True, array_like=True):
    """One argument of a launch."""

    data: bytes  # a value, or the pointer to an array
    dtype: str = ""  # NumPy's name for the type of the value or of the array's elements, if that is known
    form: Literal["value", "array", "strided-array"] = "value"  # the last is not in C's order, or has gaps
    is_fortran: bool = False  # in Fortran's order, without gaps


class MatrixArgument(Struct, frozen=True, tag=True):
    """A matrix that we pass to the student's function, as a view of one of the job's buffers."""

    buffer: int
    dtype: str
    sides: tuple[int, int]  # the positions of its height and width among the job's integers
    order: Literal["C", "F"] = "C"


class SizeArgument(Struct, frozen=True, tag=True):
    """One of the job's integers."""

    position: int


class PythonCall(Struct, frozen=True):
    """How to call the student's function."""

    function: str
    arguments: tuple[MatrixArgument | SizeArgument | int | float | bool | str, ...]
    output: MatrixArgument  # the function returns it, unless it is among the arguments
    memory: Literal["host", "device", "managed"] = "host"
    p_has_values: bool = False
    is_kernel: bool = False  # then it is launched, which in a dry run shows what it compiles to
    returns_tuple: bool = False  # with the product first


class PythonProgram(Struct, frozen=True):
    """What the guest is to run."""

    files: dict[str, str]  # all of the student's
    units: tuple[str, ...]  # one file, or a notebook's cells in order
    root: str = ""  # the folder on disk that has the files; with none, each run gets a copy
    call: PythonCall | None = None  # with none, the units run as `__main__`
    top_level: TopLevel = "all"
    prints: bool = True  # or its kernels are built as if they did not


class GuestJob(Struct, frozen=True):
    """All that a new child of the server needs."""

    program: PythonProgram
    arguments: tuple[str, ...]
    policy: Policy
    channel_library: Path
    started_in: Path  # the grader's working folder
