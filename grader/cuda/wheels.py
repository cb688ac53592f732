"""Finds NVIDIA's headers and libraries, which pip installs with this package. No toolkit is ever read.

They come in several wheels, which may lie in different folders of Python's path.
"""

import importlib.util
from functools import cache
from pathlib import Path

from grader.errors import UsageError


@cache
def _wheel_folders() -> list[Path]:
    spec = importlib.util.find_spec("nvidia")
    return [Path(location) / "cu13" for location in (spec and spec.submodule_search_locations) or ()]


def wheel_file(path: str) -> Path:
    """Returns a file such as `include/cuda.h` or `lib/libnvrtc.so.13`, from the first wheel that has it."""
    for folder in _wheel_folders():
        if (folder / path).is_file():
            return folder / path
    raise UsageError(f"NVIDIA's CUDA 13 wheels are not installed (no {path}). `mmgrade doctor` says how to get them.")


@cache
def header_folders() -> tuple[Path, ...]:
    """Returns the folders of CUDA's headers and of its C++ library."""
    headers = ("driver_types.h", "crt/host_defines.h", "cccl/nv/target")  # one of each wheel
    runtime, compiler, library = (wheel_file(f"include/{header}") for header in headers)
    return tuple(dict.fromkeys([runtime.parent, compiler.parents[1], library.parents[1]]))
