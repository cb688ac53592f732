"""What an #include means: one of the student's files, a header that we have, real CUDA that we lack, or nothing."""

import posixpath
import re
from collections.abc import Collection, Sequence
from functools import lru_cache
from typing import Literal

from grader.cuda.compiler.nvrtc import wheel_folders
from grader.cuda.compiler.toolchain import toolchain
from grader.cuda.native import INCLUDE

Origin = Literal["ours", "wheels", "system", "lacking", "unknown"]
# NVIDIA's own headers that NVRTC can read. The host side gets the first kind too.
PLAIN_HEADERS = re.compile(r"math_constants\.h|cuComplex\.h")
_DEVICE_HEADERS = re.compile(
    r"cuda_(fp16|bf16)\.h|mma\.h|cooperative_groups(/\w{1,40})?\.h|cuda_(pipeline|awbarrier)\.h|cuda/[\w/]{1,40}"
)
_REAL_ELSEWHERE = re.compile(
    r"(thrust|cub|cutlass|cute|nvtx3|gl|opencv2?|boost|eigen)/.*"
    r"|(cu(blas|dnn|fft|rand|solver|sparse|til|da)|npp|nvml|nvtools|nccl|helper_|shr|sdk|mkl|cblas|mpi)\w*\.h"
    r"|(windows|conio|tchar|io|process|direct|intrin|stdafx)\.h"
)


@lru_cache(maxsize=1024)
def origin(name: str) -> Origin:
    if not re.fullmatch(r"[\w+-]{1,99}(/[\w+-]{1,99}){0,4}(\.\w{1,9})?", name):
        return "unknown"  # above all, no path that leads out of the folders asked about
    if (INCLUDE / name).is_file():
        return "ours"
    if is_for_device(name):
        return "wheels"
    if _is_in_wheels(name) or _REAL_ELSEWHERE.fullmatch(name.lower()):
        return "lacking"
    return "system" if any((folder / name).is_file() for folder in toolchain().includes) else "unknown"


def is_for_device(name: str) -> bool:
    return bool(PLAIN_HEADERS.fullmatch(name) or _DEVICE_HEADERS.fullmatch(name)) and _is_in_wheels(name)


def _is_in_wheels(name: str) -> bool:
    return any((folder / name).is_file() for folder in wheel_folders())


def tidied(name: str) -> str:
    """A header's name as Windows would have read it."""
    name = re.sub(r"[\\/]+", "/", name.strip())
    return name.lower() if origin(name) in ("unknown", "lacking") and origin(name.lower()) != "unknown" else name


def own_file(
    name: str, is_quoted: bool, includer: str, files: Collection[str], include_paths: Sequence[str]
) -> str | None:
    """The student's file that an #include names. Their copy of a header such as wb.h gives way to ours."""
    base = posixpath.basename(name).lower()
    if origin(base) == "ours":
        return None
    beside = posixpath.dirname(includer)
    if is_quoted:
        folders = [beside, *include_paths, ""]
    else:
        folders = [*include_paths] if origin(name) == "system" else [*include_paths, beside, ""]
    wanted = [posixpath.normpath(posixpath.join(folder, name)) for folder in folders]
    exact = [path for path in wanted if path in files]
    any_case = [file for path in wanted for file in files if file.lower() == path.lower()]
    # The student's own build may have had an -I for the folder.
    elsewhere = [file for file in files if posixpath.basename(file).lower() == base]
    is_clear = len(elsewhere) == 1 and origin(name) == "unknown"
    return next(iter(exact + any_case + (elsewhere if is_clear else [])), None)


def library_header(name: str) -> str:
    """`../common/inc/helper_cuda.h` is helper_cuda.h, wherever the student kept it."""
    base = posixpath.basename(name).lower()
    return base if origin(name) != "system" and origin(base) == "ours" else name
