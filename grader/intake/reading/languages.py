"""Recognises GPU code that is not CUDA C++, so that a person is told what it is. This never decides a grade."""

import re
from collections.abc import Mapping

from grader.intake import limits, names
from grader.intake.reading.comments import without_comments

_PYTHON = {
    "Triton": r"@triton\.(jit|autotune)",
    "Numba": r"@(numba\.)?cuda\.jit",
    "OpenCL": r"\b(import|from) pyopencl\b",
    "PyCUDA": r"\b(import|from) pycuda\b",
    "CuPy": r"\bRaw(Kernel|Module)\(",
}
_C = {
    "OpenCL": r"\b__kernel\s+void\b|\bclEnqueueNDRangeKernel\b|\bget_global_id\s*\(",
    "HIP": r"\bhip(Malloc|LaunchKernelGGL|ThreadIdx_x)\b|[<\"]hip/hip_runtime\.h",
    "SYCL": r"\bsycl::queue\b|[<\"](CL|sycl)/sycl\.hpp",
}
# Portable code names both, behind an #ifdef.
_CUDA = re.compile(r"\bcuda[A-Z_]|__HIP|__CUDACC__")


def other_language(path: str, text: str) -> str | None:
    """Returns the name of the GPU language or library that the file is written in, or None if it may be CUDA."""
    if names.suffix(path) == ".py":
        patterns = _PYTHON
    else:
        text = without_comments(text)
        patterns = {} if _CUDA.search(text) else _C
    return next((language for language, pattern in patterns.items() if re.search(pattern, text)), None)


def find_other_language(files: Mapping[str, bytes]) -> tuple[str, str] | None:
    """Returns the path and the language of the first file that holds GPU code of another kind."""
    for path, data in files.items():
        is_code = names.is_source(path) or names.suffix(path) in (".py", ".cl", ".hip")
        if is_code and (language := other_language(path, data[: limits.SOURCE_BYTES].decode(errors="replace"))):
            return path, language
    return None
