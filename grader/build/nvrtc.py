"""The one place that calls NVRTC, through CuPy's binding. It needs no GPU and no driver."""

from functools import cache

ARCHITECTURE = 75  # the oldest that CUDA 13 knows, so any GPU that it supports runs the PTX


@cache
def compile_trusted(source: str, debug: bool = False) -> str:
    """PTX for CUDA of our own, in this process. Never for a student's text. `debug` is -G."""
    from cupy_backends.cuda.libs import nvrtc

    program = nvrtc.createProgram(source, "kernel.cu", [], [])
    try:
        nvrtc.compileProgram(program, [f"-arch=compute_{ARCHITECTURE}", "-G" if debug else "-lineinfo"])
        return str(nvrtc.getPTX(program).decode().rstrip("\0"))
    except nvrtc.NVRTCError as error:
        raise RuntimeError(nvrtc.getProgramLog(program)) from error
    finally:
        nvrtc.destroyProgram(program)
