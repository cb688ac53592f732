"""The one place that calls NVRTC, through CuPy's binding. It needs no GPU and no driver.

CuPy's public `compile_using_nvrtc` asks the driver for the GPU's architecture, so we call the layer below it.
"""

import ctypes
import importlib.util
from functools import cache
from pathlib import Path

from msgspec import Struct

from grader.errors import UsageError

ARCHITECTURE = 75  # the oldest that CUDA 13 knows, so any GPU that it supports runs the PTX


class Job(Struct, frozen=True):
    source: str
    expressions: tuple[str, ...] = ()  # kernels and variables to name in the PTX; naming a template instantiates it
    debug: bool = False
    minimal: bool = False  # leaves out textures and the runtime's types, which saves a third of the time


class Compiled(Struct, frozen=True):
    ptx: str | None
    log: str = ""
    lowered: dict[str, str] = {}  # by expression
    demangled: dict[str, str] = {}  # by entry
    managed: dict[str, str] = {}  # the demangled names of __managed__ variables, by their names in the PTX
    limit: str = ""


@cache
def wheel_folders() -> tuple[Path, Path]:
    """CUDA's own headers, from NVIDIA's wheels. A toolkit on this machine is never read."""
    spec = importlib.util.find_spec("nvidia")
    for location in (spec and spec.submodule_search_locations) or ():
        if (folder := Path(location) / "cu13" / "include").is_dir():
            return folder, folder / "cccl"
    raise UsageError("NVIDIA's CUDA 13 wheels are not installed. `mmgrade doctor` says how to get them.")


@cache
def load_library() -> None:
    """Loads the wheel's NVRTC, for CuPy to use. Its own search skips PYTHONPATH, and may find a toolkit's."""
    folder = wheel_folders()[0].parent / "lib"
    for library in (*folder.glob("libnvrtc-builtins.so.*"), folder / "libnvrtc.so.13"):  # it asks for the first by name
        ctypes.CDLL(str(library))


def compile_here(job: Job) -> Compiled:
    from cupy_backends.cuda.libs import nvrtc

    load_library()

    # With its cache on, NVRTC starts the driver wherever there is one.
    options = [f"-arch=compute_{ARCHITECTURE}", "-std=c++17", "-no-cache", "-G" if job.debug else "-lineinfo"]
    options += [f"-I{folder}" for folder in wheel_folders()] + ["-minimal"] * job.minimal
    program = nvrtc.createProgram(job.source, "kernel.cu", [], [])
    try:
        for expression in job.expressions:
            nvrtc.addNameExpression(program, expression)
        nvrtc.compileProgram(program, options)
        lowered = {expression: nvrtc.getLoweredName(program, expression) for expression in job.expressions}
        return Compiled(
            nvrtc.getPTX(program).decode(errors="replace").rstrip("\0"), nvrtc.getProgramLog(program), lowered
        )
    except nvrtc.NVRTCError as error:
        log = nvrtc.getProgramLog(program) or str(error)
        is_memory = "OUT_OF_MEMORY" in str(error) or "atastrophic error: out of memory" in log
        return Compiled(None, log, limit="memory" if is_memory else "")
    finally:
        nvrtc.destroyProgram(program)


@cache
def compile_trusted(source: str, debug: bool = False) -> str:
    """PTX for CUDA of our own, in this process. Never for a student's text. `debug` is -G."""
    compiled = compile_here(Job(source, debug=debug))
    if compiled.ptx is None:
        raise RuntimeError(compiled.log)
    return compiled.ptx
