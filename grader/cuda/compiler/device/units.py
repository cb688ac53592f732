"""Chooses the units that the device side is built from, and the architecture that it is built for."""

import re
from collections.abc import Sequence

from grader.cuda.compiler.artefacts import HostSide
from grader.cuda.compiler.nvrtc import ARCHITECTURE
from grader.cuda.compiler.source import sides
from grader.cuda.compiler.source.edits import raw_tokens
from grader.cuda.compiler.source.units import TranslationUnit, UnitReader, is_definition

AMPERE, DESCRIBED = 80, 86  # the second is that of the GPU that programs are told they have
# For an older GPU these do not compile, or a library turns an asynchronous copy into a plain one, which hides a
# missing wait, or a group of more than a warp has no scratch memory.
_NEEDS_AMPERE = re.compile(
    r"\bcp\.async|\bmbarrier\.|\bredux\.|\.m16n8k(?:4|16|32)\b|\.m8n8k4\S*\.f64|\.bf16|\btf32\b|\b(?:min|max)\.f16"
    r"|\b__pipeline_\w|\b__mbarrier_\w|\bmemcpy_async ?[(<]|\bcuda ?:: ?(?:pipeline|barrier|make_pipeline)"
    r"|\b__reduce_\w+_sync|\bfragment ?<[^;]{0,200}(?:bfloat16|double)"
    r"|\b(?:tiled_partition|thread_block_tile) ?< ?(?!(?:[1248]|16|32)\b)\S"
)
_TESTED_ARCHITECTURE = re.compile(r"\b__CUDA_ARCH__ ?\)? ?([<>=!]) ?(=?) ?(\d\d)0\b")
_HINTS = (
    "asm",
    "async",
    "pipeline",
    "barrier",
    "__reduce_",
    "fragment",
    "__CUDA_ARCH__",
    "tiled_partition",
    "block_tile",
)
_MAX_FURTHER_UNITS = 30


def device_units(reader: UnitReader, names: Sequence[str], host: HostSide | None) -> list[TranslationUnit]:
    """Returns the units that the host side linked, and those that define what device code still lacks.

    Without a host library, the declarations say what is lacking, so that a kernel in a file of its own is still built.
    """
    is_linked = bool(host and host.units)
    units = reader.outermost(
        [name for name in host.units if name in reader.tree.files] if host and is_linked else names
    )
    searched: set[str] = set()
    while len(searched) < _MAX_FURTHER_UNITS and (lacking := _undefined_names(units, is_linked) - searched):
        searched.add(name := min(lacking))
        if len(found := reader.defining(name, units)) == 1:
            units = reader.outermost(unit.name for unit in (*units, *found))
    if not any(map(_has_kernel, units)):
        # Host code that was never written names no kernel. The assignment's own files then say where it is.
        taken = {file for unit in units for file in unit.files}
        assigned = [name for name in reader.tree.starter if name in reader.tree.files and name.endswith(".cu")]
        units += filter(_has_kernel, reader.outermost(name for name in assigned if name not in taken))
    return units


def compiled_for_device(units: Sequence[TranslationUnit]) -> list[TranslationUnit]:
    """Returns those of the units that NVRTC reads."""
    return [unit for unit in units if unit.is_cuda or any(map(sides.is_device_only, unit.declarations))]


def _has_kernel(unit: TranslationUnit) -> bool:
    return any(sides.is_kernel(each) and each.body is not None for each in unit.declarations)


def _undefined_names(units: Sequence[TranslationUnit], device_only: bool) -> set[str]:
    """Returns the functions that are declared and used, but not defined."""
    functions = [each for unit in units for each in unit.declarations if each.kind == "function"]
    definitions = list(filter(is_definition, functions))
    declared = {each.name for each in functions if each.space_specifiers or not device_only}
    return (declared - {each.name for each in definitions}) & sides.words_in(definitions)


def architecture_for(units: Sequence[TranslationUnit], reader: UnitReader) -> int:
    """Returns the oldest architecture that the code can be built for.

    It reads the files before preprocessing, since `#if __CUDA_ARCH__ >= 800` may hide the code that needs more.
    """
    needed = [ARCHITECTURE]
    for text in (reader.tree.files[file] for unit in units for file in unit.files):
        code = " ".join(token[0] for token in raw_tokens(text)) if any(hint in text for hint in _HINTS) else ""
        needed += [AMPERE] if _NEEDS_AMPERE.search(code) else []
        for comparison, or_equal, number in _TESTED_ARCHITECTURE.findall(code):
            # The oldest architecture for which the test comes out as it does for the newer ones.
            oldest = int(number) + (comparison + or_equal in (">", "<="))
            needed += [each for each in (ARCHITECTURE, AMPERE, DESCRIBED) if each >= oldest][:1]
    return max(needed)
