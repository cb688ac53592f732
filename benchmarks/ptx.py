"""Compiles CUDA of our own straight to PTX, for the benchmarks and tests that need no host side and no sandbox."""

from functools import cache

from grader.cuda.compiler.nvrtc import ARCHITECTURE
from grader.cuda.compiler.nvrtc.binding import NvrtcJob, run_nvrtc


@cache
def compile_trusted(source: str, debug: bool = False, architecture: int = ARCHITECTURE) -> str:
    """Returns the PTX, compiled in this process, so never for a student's text. `debug` is -G."""
    compiled = run_nvrtc(NvrtcJob(source, debug=debug, architecture=architecture))
    if compiled.ptx is None:
        raise RuntimeError(compiled.log)
    return compiled.ptx
