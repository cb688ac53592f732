"""Writes what NVRTC reads before the student's device code, in place of the headers that nvcc would read.

NVRTC has no standard library, and NVIDIA's headers take it seconds, so the code gets only what it names.
"""

import re
from collections.abc import Collection, Sequence
from functools import cache
from itertools import pairwise
from pathlib import Path

from grader.cuda.compiler.source import includes
from grader.cuda.compiler.tokens import line_directive
from grader.cuda.compiler.toolchain import PRELUDES, system_macros
from grader.cuda.native import INCLUDE

# A header whose name starts so is read only if device code names its namespace.
_SLOW_HEADERS = {"cooperative_groups": "cooperative_groups", "mma.h": "nvcuda", "cuda/": "cuda"}
# Under NVRTC these two declare a uint64_t that is not the host's.
_CLASHING_HEADERS = ("cuda_pipeline", "cuda_awbarrier")
# The functions of <cmath> that take any type of number, by the macro of device.h that makes them do so.
_MATH_FUNCTIONS = {
    "MMGRADE_UNARY": "acos acosh asin asinh atan atanh cbrt ceil cos cosh erf erfc exp exp2 expm1 fabs floor lgamma "
    "log log10 log1p log2 logb nearbyint rint round sin sinh sqrt tan tanh tgamma trunc",
    "MMGRADE_BINARY": "atan2 copysign fdim fmax fmin fmod hypot nextafter pow remainder",
    "MMGRADE_TERNARY": "fma",
}
_MATH_MACROS = {name: macro for macro, names in _MATH_FUNCTIONS.items() for name in names.split()}
# The rest of std is taken from CUDA's own C++ library: these names from their headers, and any other as a type trait.
_STD_HEADERS = {"numeric_limits": "limits", "array": "array", "tuple": "tuple", "pair": "utility", "swap": "utility"}
_STD_FOR_THRUST = {"__algorithm_", "iterator", "numeric", "type_traits", "utility"}
_ALREADY_IN_STD = {"move", "forward", "initializer_list"}  # NVRTC's own
_NEVER_ON_DEVICE = {"cout", "cerr", "cin", "endl"}
_WORD = re.compile(r"[A-Za-z_]\w*")


def device_prelude(words: Sequence[str], declared: Collection[str], headers: Collection[str], prints: bool) -> str:
    """Returns the text to put before device code that has these words, declares these names and includes these."""
    present = set(words)
    from_std = _names_from_std(words, declared)
    math = sorted(present & _MATH_MACROS.keys())
    ours = {*math, *_ALREADY_IN_STD, *_NEVER_ON_DEVICE, *_words_of("device_std.h")}
    borrowed = {_STD_HEADERS.get(name, "type_traits") for name in from_std - ours}
    has_thrust = "thrust" in present and not includes.THRUST_HEADERS.isdisjoint(headers)
    borrowed |= _STD_FOR_THRUST if has_thrust else set()
    lines = [_include(header) for header in _needed_headers(headers, present)]
    lines += [f"#include <cuda/std/{header}>" for header in sorted(borrowed)]
    if "thrust/complex.h" in headers and "complex" in present:
        lines.append(_prelude("thrust/complex.h", INCLUDE))
    lines += [_prelude("device.h"), *(f"{_MATH_MACROS[name]}({name})" for name in math)]
    if not prints and "printf" in present.difference(declared):
        lines.append(_prelude("no_printf.h"))
    lines += _library_macros(present.difference(declared))
    if "curand_kernel.h" in headers and any(word.startswith("curand") for word in present):
        lines.append(_prelude("curand_kernel.h", INCLUDE))
    if from_std:
        lines += [_prelude("device_std.h"), *(f"namespace std {{ using ::{name}; }}" for name in math)]
    if borrowed:
        lines.append("namespace std { using namespace ::cuda::std; }")
    if has_thrust:
        lines += [_prelude("device_thrust.h"), _prelude("mmgrade_thrust_shared.h", INCLUDE)]
    return "\n".join(lines)


def _needed_headers(headers: Collection[str], words: Collection[str]) -> list[str]:
    needed = [
        header
        for header in headers
        if includes.is_for_device(header)
        and all(namespace in words for start, namespace in _SLOW_HEADERS.items() if header.startswith(start))
    ]
    return needed + [name for header in headers for name in includes.number_headers(header, words)]


def _include(header: str) -> str:
    if not header.startswith(_CLASHING_HEADERS):
        return f"#include <{header}>"
    renamed = "#define uint64_t mmgrade_uint64_t\n#define uintptr_t mmgrade_uintptr_t"
    return f"{renamed}\n#include <{header}>\n#undef uint64_t\n#undef uintptr_t"


def _names_from_std(words: Sequence[str], declared: Collection[str]) -> set[str]:
    """Returns each name after `std::` and, after `using namespace std`, those that plainly come from there."""
    names = {words[index + 2] for index in range(len(words) - 2) if words[index] == "std" and words[index + 1] == "::"}
    if ("namespace", "std") in pairwise(words):
        templates = {word for word, after in pairwise(words) if after == "<" and word not in declared}
        names |= templates & {"numeric_limits", "is_same", "is_same_v", "vector"}
    return names


def _library_macros(words: set[str]) -> list[str]:
    """Returns the host's definition of each constant, such as FLT_MAX or M_PI, that the words name at any remove."""
    waiting = sorted(word for word in words if word[0].isupper() and len(word) > 2)
    definitions: dict[str, str] = {}
    for name in waiting:
        if name not in definitions and name in system_macros() and name not in _words_of("device.h"):
            definitions[name] = system_macros()[name]
            waiting += _WORD.findall(definitions[name])
    return [f"#ifndef {name}\n#define {name}{definition}\n#endif" for name, definition in definitions.items()]


@cache
def _prelude(name: str, folder: Path = PRELUDES) -> str:
    """Returns one of our headers without its comments, whose words are not those of the code."""
    text = re.sub(r"//.*", "", (folder / name).read_text(encoding="utf-8"))
    return f"{line_directive(f'<{name}>', 1)}\n{text}"


@cache
def _words_of(prelude: str) -> frozenset[str]:
    return frozenset(_WORD.findall(_prelude(prelude)))
