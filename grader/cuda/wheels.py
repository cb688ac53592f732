"""Finds NVIDIA's headers and libraries, which pip installs with this package. No toolkit is ever read."""

import importlib.util
from functools import cache
from pathlib import Path

from grader.errors import UsageError


@cache
def wheel_folder() -> Path:
    """Returns the folder that holds CUDA's `include` and `lib`."""
    spec = importlib.util.find_spec("nvidia")
    for location in (spec and spec.submodule_search_locations) or ():
        if (Path(location) / "cu13" / "include").is_dir():
            return Path(location) / "cu13"
    raise UsageError("NVIDIA's CUDA 13 wheels are not installed. `mmgrade doctor` says how to get them.")


def header_folders() -> tuple[Path, Path]:
    """Returns the folder of CUDA's headers, and inside it that of its C++ library."""
    return wheel_folder() / "include", wheel_folder() / "include" / "cccl"
