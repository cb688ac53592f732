"""Chooses the headers that g++ reads for a unit."""

from collections.abc import Collection

from grader.cuda.compiler.source import includes
from grader.cuda.compiler.source.units import TranslationUnit
from grader.cuda.compiler.toolchain import PRELUDES

_STREAM_HEADERS = {"iostream", "fstream", "sstream", "helper_cuda.h", "helper_functions.h", *includes.THRUST_HEADERS}
_BROUGHT_BY_THRUST = ("algorithm", "iostream", "vector")
_ONLY_FOR_KERNELS = ("mma.h", "cuda_pipeline", "cuda_awbarrier")


def prelude_for(unit: TranslationUnit) -> str | None:
    """Returns the precompiled header that is read before the unit, as nvcc reads cuda_runtime.h before a .cu file."""
    if "wb.h" in unit.includes:
        return "labs.h"
    if not unit.is_cuda and not any(each.space_specifiers for each in unit.declarations):
        return None
    return "plain.h" if _STREAM_HEADERS.isdisjoint(unit.includes) else "streams.h"


def is_c_with_cuda(unit: TranslationUnit) -> bool:
    """Returns whether the unit is C that includes CUDA's headers. Ours are C++, so it is then compiled as that."""
    return unit.name.endswith(".c") and any(name.startswith(("cu", "helper_")) for name in unit.includes)


def include_lines(header: str, words: Collection[str]) -> list[str]:
    """Returns the #include lines that stand for a library header, in host code that holds these words."""
    origin = includes.origin(header)
    if origin != "wheels":
        if header in includes.THRUST_HEADERS and "thrust" not in words:
            return [f"#include <{name}>" for name in _BROUGHT_BY_THRUST]
        needed = [*includes.number_headers(header, words), header] if origin in ("ours", "system") else []
        return [f"#include <{name}>" for name in needed]
    # NVIDIA's headers take g++ longer than a whole lab does, so it reads only those that host code uses.
    if header.startswith("cuda/"):
        needed = [header] if "cuda" in words else []
    elif header.startswith(_ONLY_FOR_KERNELS):
        needed = includes.number_headers(header, words)
    else:
        needed = [header]
    return [f'#include "{PRELUDES / "host_names.h"}"', *(f"#include <{name}>" for name in needed)]
