"""Says which declarations belong to the device, which to the host, and which to both."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from grader.cuda.compiler.source.declarations import (
    CLASS_KEYS,
    TopLevelDeclaration,
    declared_names,
    is_name,
    split_class,
)

_TYPE_OR_CONSTANT_WORDS = CLASS_KEYS | {"typedef", "using", "namespace", "const", "constexpr"}


def is_kernel(declaration: TopLevelDeclaration) -> bool:
    """Returns whether it declares or defines a `__global__` function."""
    return "__global__" in declaration.space_specifiers


def is_device_only(declaration: TopLevelDeclaration) -> bool:
    """Returns whether it is a kernel, a `__device__` function, or a variable in one of the device's memories."""
    specifiers = declaration.space_specifiers
    return declaration.kind in ("function", "other") and bool(specifiers) and "__host__" not in specifiers


def is_device_variable(declaration: TopLevelDeclaration) -> bool:
    """Returns whether it is a variable in global, constant or managed memory, which host code can name."""
    is_variable = declaration.kind == "other" and declaration.space_specifiers.isdisjoint({"__global__", "__shared__"})
    return is_variable and is_device_only(declaration)


def is_for_both(declaration: TopLevelDeclaration) -> bool:
    """Returns whether it is a type, a constant, or a function that either side may call."""
    words, specifiers = declaration.words, declaration.space_specifiers
    if specifiers:
        return declaration.kind == "function" and {"__host__", "__device__"} <= specifiers
    if declaration.kind == "function":
        may_be_constant = declaration.body is None and "const" in words[:2]  # const int A(B);
        return may_be_constant or "constexpr" in words[: declaration.parameters]
    head = words[: words.index("=")] if "=" in words and words[0] != "template" else words
    return declaration.kind == "other" and not _TYPE_OR_CONSTANT_WORDS.isdisjoint(head)


def is_host_only(declaration: TopLevelDeclaration) -> bool:
    """Returns whether device code cannot use it."""
    return not is_device_only(declaration) and not is_for_both(declaration)


def is_host_member(member: TopLevelDeclaration) -> bool:
    """Returns whether a member of a class is a host function or a static variable, which the device must not see."""
    if member.kind == "other":
        return member.words[0] == "static" and not is_for_both(member) and not member.space_specifiers
    if member.body is None and not member.space_specifiers and "const" in member.words[:2]:
        return True
    is_generated = member.words[-2:] in (["default", ";"], ["delete", ";"])
    return member.kind == "function" and is_host_only(member) and not is_generated


def is_using_directive(declaration: TopLevelDeclaration) -> bool:
    """Returns whether it is a `using namespace`."""
    return declaration.words[:2] == ["using", "namespace"]


def words_in(declarations: Iterable[TopLevelDeclaration]) -> set[str]:
    """Returns every word that the declarations hold."""
    return set().union(*(declaration.words for declaration in declarations))


def reachable(
    names: Iterable[str], candidates: Iterable[TopLevelDeclaration], for_device: bool
) -> set[TopLevelDeclaration]:
    """Returns the candidates that declare these names, those that declare the names in them, and so on."""
    by_name = defaultdict(list)
    for declaration in candidates:
        for name in declared_names(declaration):
            by_name[name].append(declaration)
    found, waiting = set(), [*names, "operator"]  # an operator is used without being named
    while waiting:
        for declaration in by_name.pop(waiting.pop(), ()):
            if declaration not in found:
                found.add(declaration)
                waiting += filter(is_name, _words_on_device(declaration) if for_device else set(declaration.words))
    return found


def _words_on_device(declaration: TopLevelDeclaration) -> set[str]:
    if not (parts := split_class(declaration)):
        return set(declaration.words)
    members = [member for member in parts.members if not is_host_member(member)]
    return words_in(members) | {token.text for token in parts.head + parts.tail}


def needed_by_device(
    declarations: Sequence[TopLevelDeclaration], also_named: Iterable[str] = ()
) -> set[TopLevelDeclaration]:
    """Returns the types, constants and functions for both sides that device code uses.

    Taking all of them would bring along what NVRTC cannot read, such as `using std::cout`.
    """
    names = words_in(each for each in declarations if is_device_only(each) or is_using_directive(each))
    for_both = [each for each in declarations if is_for_both(each) and not is_using_directive(each)]
    return reachable(names.union(also_named), for_both, for_device=True)
