"""Compiles a kernel at several sizes as one program, which halves NVRTC's time.

Each size gets a renamed copy of the kernel. The program is then cut into the result that each would have had alone.
That is done only where the copies cannot affect one another, and where NVRTC has nothing to say about any of them.
"""

import re
from collections.abc import Sequence

from msgspec import json
from msgspec.structs import replace

from grader.cuda.compiler.device.text import device_declarations, device_text
from grader.cuda.compiler.nvrtc.binding import NvrtcJob, NvrtcResult
from grader.cuda.compiler.nvrtc.client import NvrtcSession, remember
from grader.cuda.compiler.source import sides
from grader.cuda.compiler.source.preprocess import PLACEHOLDER
from grader.cuda.compiler.source.units import TranslationUnit
from grader.cuda.ptx import parse_module

_ENTRY = re.compile(r"^(?:\.\w+ )?\.entry ([\w$]+)\(.*?^\}\n", re.M | re.S)


def compile_sizes(units: Sequence[TranslationUnit], sizes: Sequence[int], usual: NvrtcJob, nvrtc: NvrtcSession) -> None:
    """Puts the result for each size in NVRTC's cache, or does nothing.

    The units have PLACEHOLDER for the size, and `usual` is the job that built them at some other.
    """
    declarations = device_declarations(units, set())
    varying = [each for each in declarations if each.body is not None or PLACEHOLDER in each.words]
    if len(varying) != 1 or not sides.is_kernel(kernel := varying[0]) or PLACEHOLDER not in kernel.words:
        return
    if any(kernel.name in each.words for each in declarations if each is not kernel):  # a prototype may add to it
        return
    if usual.expressions or not _has_only_kernels(nvrtc.compile(usual), 1):
        return
    names = {size: f"mmgrade_{size}_{kernel.name}" for size in sizes}
    copies = [kernel.replaced({PLACEHOLDER: str(size), kernel.name: name}) for size, name in names.items()]
    at, headers = declarations.index(kernel), [header for unit in units for header in unit.includes]
    alone, together = (
        device_text([*declarations[:at], *kernels, *declarations[at + 1 :]], dict.fromkeys(headers), (), prints=False)
        for kernels in ([kernel], copies)
    )
    if _has_only_kernels(result := nvrtc.compile(replace(usual, source=together)), len(copies)):
        for size, name in names.items():
            remember(replace(usual, source=alone.replace(PLACEHOLDER, str(size))), _part(result, name, kernel.name))


def _has_only_kernels(result: NvrtcResult, count: int) -> bool:
    """Returns whether it compiled in silence to that many kernels, and to nothing that they could share."""
    module = parse_module(result.ptx or "")
    is_bare = not (result.log or module.variables or module.external_functions)
    return is_bare and len(module.functions) == len(_ENTRY.findall(result.ptx or "")) == count


def _part(result: NvrtcResult, copy: str, name: str) -> NvrtcResult:
    """Returns the result with only this copy of the kernel, under the kernel's own name."""
    own = replace(
        result,
        ptx=_ENTRY.sub(lambda entry: entry[0] if copy in entry[1] else "", result.ptx or ""),
        entries=tuple(entry for entry in result.entries if copy in entry.name),
        demangled={mangled: plain for mangled, plain in result.demangled.items() if copy in mangled},
    )
    # A mangled name has its length before it.
    text = json.encode(own).decode().replace(f"{len(copy)}{copy}", f"{len(name)}{name}").replace(copy, name)
    return json.decode(text, type=NvrtcResult)
