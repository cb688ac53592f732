"""Builds a translated kernel with g++, in the sandbox, and loads it."""

import ctypes
import tempfile
from collections.abc import Callable
from pathlib import Path

from grader import sandbox

BlockRunner = Callable[..., None]  # `run_blocks` of blocks.h

_HEADERS = Path(__file__).parent
_LIMITS = sandbox.Limits(cpu_seconds=120, memory_bytes=4 << 30, may_spawn=True)
# Integers wrap, memory has no types, and a multiplication and an addition are never fused unasked: all as in PTX.
_MEANING = ("-fwrapv", "-fno-strict-aliasing", "-ffp-contract=off", "-fno-math-errno", "-fno-trapping-math")
FLAGS = ("-std=gnu++17", "-w", "-O2", "-ftree-vectorize", "-march=native", *_MEANING)
_LINKING = ("-fno-exceptions", "-fPIC", "-shared", "-nodefaultlibs", "-pipe")


def built(source: str) -> BlockRunner | None:
    """Returns the kernel's `run_blocks`, or None if it cannot be built and loaded here."""
    with tempfile.TemporaryDirectory(prefix="mmgrade-kernel-", ignore_cleanup_errors=True) as scratch:
        folder = Path(scratch).resolve()
        (folder / "kernel.cpp").write_text(source)
        command = ["g++", *FLAGS, *_LINKING, f"-I{_HEADERS}", "kernel.cpp", "-o", "kernel.so", "-lm", "-lc", "-lgcc"]
        if sandbox.run(command, sandbox.Policy(folder, (_HEADERS,), _LIMITS)).status:
            return None
        try:
            runner = ctypes.CDLL(str(folder / "kernel.so")).run_blocks
        except OSError:
            return None
    runner.argtypes, runner.restype = (ctypes.c_void_p, ctypes.c_void_p, ctypes.c_uint64), None
    return runner
