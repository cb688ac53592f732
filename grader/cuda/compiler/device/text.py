"""Writes the text that NVRTC gets: the device code of every unit, and the types and constants that it uses."""

import re
from collections.abc import Collection, Sequence

from grader.cuda.compiler.device.dialect import in_standard_cpp
from grader.cuda.compiler.device.headers import device_prelude
from grader.cuda.compiler.source import sides
from grader.cuda.compiler.source.declarations import TopLevelDeclaration, declared_names, split_class
from grader.cuda.compiler.source.preprocess import included_header
from grader.cuda.compiler.source.units import TranslationUnit
from grader.cuda.compiler.tokens import CppToken, render, texts, tokenize, written

_KNOWN_NAMESPACES = {"::", "std", "nvcuda", "wmma", "cooperative_groups", "cuda", "thrust"}
_DYNAMIC_SHARED = re.compile(r"extern __shared__ [^;\[]{0,200} (\w+) \[[^;]{0,200};")


def device_declarations(units: Sequence[TranslationUnit], also_named: set[str]) -> list[TopLevelDeclaration]:
    """Returns the device's declarations from all units, since a device takes one PTX module.

    What two units both declare is kept once, and where they give one name to different things, the later is renamed.
    The student's function takes the place of an unchanged starter's.
    """
    own_functions = {
        (each.scope, each.name)
        for unit in units
        for each in unit.declarations
        if each.body is not None and not unit.is_as_handed_out and sides.is_device_only(each)
    }
    # A function for both sides may be defined in one unit, and called only by the kernels of another.
    needed = sides.words_in(each for unit in units for each in sides.needed_by_device(unit.declarations))
    shared = (each for unit in units for each in unit.declarations if each.space_specifiers and each.body is None)
    also_named = also_named | ({each.name for each in shared if each.name} & needed)
    kept: list[TopLevelDeclaration] = []
    for number, unit in enumerate(units):
        chosen = _for_device(unit.declarations, also_named)
        if unit.is_as_handed_out:
            chosen = [each for each in chosen if each.body is None or (each.scope, each.name) not in own_functions]
        earlier = {(each.scope, *each.words) for each in kept if each.kind not in ("open", "close")}
        new = [each for each in chosen if (each.scope, *each.words) not in earlier]
        clashing = _private_names(new) & _private_names(kept)
        before = _dynamic_shared(kept)
        renamed = {name for _, name in clashing}
        renamed.update(name for name, words in _dynamic_shared(new).items() if before.get(name, words) != words)
        kept += [each.replaced({name: f"{name}_{number}" for name in renamed}) for each in new]
    return kept


def _private_names(declarations: Sequence[TopLevelDeclaration]) -> set[tuple[tuple[str, ...], str]]:
    """Returns the scope and name of each constant and device function, which under nvcc belong to one unit."""
    return {
        (each.scope, name)
        for each in declarations
        if (each.body is not None and not sides.is_kernel(each))
        or (each.kind == "other" and not each.space_specifiers and {"const", "constexpr"} & set(each.words[:2]))
        for name in declared_names(each)
        if name != "operator"
    }


def _dynamic_shared(declarations: Sequence[TopLevelDeclaration]) -> dict[str, str]:
    """Returns the declaration of each `extern __shared__` array, by its name. In one module they must all agree."""
    text = " ".join(word for each in declarations if "extern" in each.words for word in each.words)
    return {found[1]: found[0] for found in _DYNAMIC_SHARED.finditer(text)}


def _for_device(declarations: Sequence[TopLevelDeclaration], also_named: set[str]) -> list[TopLevelDeclaration]:
    needed = sides.needed_by_device(declarations, also_named)
    namespaces = set(_KNOWN_NAMESPACES)
    namespaces.update(part for each in declarations if each.kind == "open" for part in each.name.split("::"))
    namespaces.update(alias for each in needed if each.words[0] == "namespace" for alias in declared_names(each))
    return [
        each
        for each in declarations
        if each.kind in ("open", "close")
        or each in needed
        or sides.is_device_only(each)
        or (sides.is_using_directive(each) and namespaces.issuperset(each.words[2:-1]))
        or each.words[0].startswith(("#pragma pack", "#pragma nv_"))
    ]


def device_text(
    declarations: Sequence[TopLevelDeclaration], headers: Collection[str], instances: Sequence[str], prints: bool
) -> str:
    """Returns the declarations as one source text, after those of the program's headers that they need.

    The `instances` of kernel templates may name types that the declarations do not.
    """
    tokens = [token for each in declarations for token in _on_device(each) if not included_header(token)]
    declared = {name for each in declarations for name in declared_names(each)}
    words = texts([*tokens, *tokenize(" ".join(instances))])
    return device_prelude(words, declared, headers, prints) + render(in_standard_cpp(tokens))


def _on_device(declaration: TopLevelDeclaration) -> list[CppToken]:
    """Returns the declaration as NVRTC can read it. It refuses even to read a host function, so a class loses those."""
    tokens, words = declaration.tokens, declaration.words
    if parts := split_class(declaration):
        kept = [token for member in parts.members if not sides.is_host_member(member) for token in _on_device(member)]
        return [*parts.head, *kept, *parts.tail]
    is_host_function = declaration.kind == "function" and not declaration.space_specifiers
    if is_host_function and "constexpr" in words[: declaration.parameters]:
        at = words.index("constexpr")
        return [*tokens[:at], written("__host__ __device__ ", tokens[at]), *tokens[at:]]
    return list(tokens)
