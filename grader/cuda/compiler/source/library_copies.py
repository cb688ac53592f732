"""Tells a copy of a header of CUDA or libwb from a student's own header of the same name."""

import re
from posixpath import basename

from grader.cuda.compiler.source.include_lines import include_lines

_FROM_NVIDIA = re.compile(
    r"(cutil\w*|helper_(cuda\w*|functions|string|timer|image)|exception|cuda(_\w+)?|device_\w+|vector_(types|functions)"
    r"|(driver|builtin)_types|host_defines|mma|cooperative_groups)\.h"
)
_NOTICE = re.compile(r"Copyright\b[^\n]{0,40}NVIDIA")


def is_library_copy(path: str, text: str) -> bool:
    """Returns whether the file is NVIDIA's or libwb's. We build with our own in its place, as it needs its library."""
    name = basename(path)
    if name == "wb.h":
        return any(line.file_name == "wbarg.h" for line in include_lines(text))
    return bool(_FROM_NVIDIA.fullmatch(name) and _NOTICE.search(text, endpos=2000))
