"""Chooses the headers that g++ reads for a unit."""

from collections.abc import Collection

from grader.cuda.compiler.nvrtc.binding import wheel_folders
from grader.cuda.compiler.source import includes
from grader.cuda.compiler.source.units import TranslationUnit
from grader.cuda.compiler.toolchain import PRELUDES

_STREAM_HEADERS = {"iostream", "fstream", "sstream", "helper_cuda.h", "helper_functions.h"}


def prelude_for(unit: TranslationUnit) -> str | None:
    """Returns the precompiled header that is read before the unit, as nvcc reads cuda_runtime.h before a .cu file."""
    if "wb.h" in unit.includes:
        return "labs.h"
    if not _STREAM_HEADERS.isdisjoint(unit.includes):
        return "streams.h"
    return "plain.h" if unit.is_cuda or any(each.space_specifiers for each in unit.declarations) else None


def include_lines(header: str, words: Collection[str]) -> list[str]:
    """Returns the #include lines that stand for a library header, in host code that holds these words."""
    origin = includes.origin(header)
    if origin != "wheels":
        return [f"#include <{header}>"] if origin in ("ours", "system") else []
    paths = [PRELUDES / "host_names.h"]
    if header == "cuda_bf16.h":
        paths.append(PRELUDES / "host_bf16.h")
    elif header in ("math_constants.h", "cuComplex.h"):
        paths.append(wheel_folders()[0] / header)
    return [f'#include "{path}"' for path in paths]
