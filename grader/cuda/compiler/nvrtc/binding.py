"""The one place that calls NVRTC, through CuPy's binding.

CuPy's public `compile_using_nvrtc` asks the driver for the GPU's architecture, so we call the layer below it.
"""

import ctypes
from functools import cache

from msgspec import Struct

from grader.cuda.compiler.nvrtc import ARCHITECTURE
from grader.cuda.ptx import KernelEntry
from grader.cuda.wheels import header_folders, wheel_file


class NvrtcJob(Struct, frozen=True):
    """One source text to compile, and how."""

    source: str
    expressions: tuple[str, ...] = ()  # kernels and variables to name in the PTX; naming a template instantiates it
    debug: bool = False
    minimal: bool = False  # leaves out textures and the runtime's types, which saves a third of the time
    architecture: int = ARCHITECTURE
    assemble: bool = False  # gives no PTX, but the assembler's report on each kernel in the log


class NvrtcResult(Struct, frozen=True):
    """The PTX, or None if the compile failed, and what NVRTC said."""

    ptx: str | None
    log: str = ""
    lowered: dict[str, str] = {}  # the mangled name of each expression
    limit: str = ""  # the sandbox's limit that stopped it
    # A worker reads these from the PTX, where its limits bound the work.
    entries: tuple[KernelEntry, ...] = ()
    managed_variables: tuple[str, ...] = ()
    external_functions: tuple[str, ...] = ()
    demangled: dict[str, str] = {}  # of the names in those three


@cache
def load_library() -> None:
    """Loads the wheel's NVRTC, for CuPy to use. Its own search skips PYTHONPATH, and may find a toolkit's."""
    nvrtc = wheel_file("lib/libnvrtc.so.13")
    for library in (*nvrtc.parent.glob("libnvrtc-builtins.so.*"), nvrtc):  # it asks for the first by name
        ctypes.CDLL(str(library))


def run_nvrtc(job: NvrtcJob) -> NvrtcResult:
    """Compiles in this process, which must be confined if the text is a student's."""
    from cupy_backends.cuda.libs import nvrtc

    load_library()
    # With its cache on, NVRTC starts the driver wherever there is one.
    # Without a seed, each process has its own name for a kernel in an anonymous namespace.
    options = ["-std=c++17", "-no-cache", "-frandom-seed=1"]
    if job.assemble:
        options += [f"-arch=sm_{job.architecture}", "--ptxas-options=-v"]
    else:
        options += [f"-arch=compute_{job.architecture}", "-G" if job.debug else "-lineinfo"]
    options += [f"-I{folder}" for folder in header_folders()] + ["-minimal"] * job.minimal
    program = nvrtc.createProgram(job.source, "kernel.cu", [], [])
    try:
        for expression in job.expressions:
            nvrtc.addNameExpression(program, expression)
        nvrtc.compileProgram(program, options)
        if job.assemble:
            return NvrtcResult(None, nvrtc.getProgramLog(program))
        lowered = {expression: nvrtc.getLoweredName(program, expression) for expression in job.expressions}
        ptx = nvrtc.getPTX(program).decode(errors="replace").rstrip("\0")
        return NvrtcResult(ptx, nvrtc.getProgramLog(program), lowered)
    except nvrtc.NVRTCError as error:
        log = nvrtc.getProgramLog(program) or str(error)
        is_memory = "OUT_OF_MEMORY" in str(error) or "atastrophic error: out of memory" in log
        return NvrtcResult(None, log, limit="memory" if is_memory else "")
    finally:
        nvrtc.destroyProgram(program)
