"""Which declarations belong to the device, which to the host, and which to both."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from grader.cuda.compiler.declarations import CLASS_KEYS, Piece, declared_names, is_name, members

_SHARED_WORDS = CLASS_KEYS | {"typedef", "using", "namespace", "const", "constexpr"}


def is_kernel(piece: Piece) -> bool:
    return "__global__" in piece.spaces


def is_device_only(piece: Piece) -> bool:
    """A kernel, a __device__ function, or a variable in one of the device's memories."""
    return piece.kind in ("function", "other") and bool(piece.spaces) and "__host__" not in piece.spaces


def is_device_variable(piece: Piece) -> bool:
    return is_device_only(piece) and piece.kind == "other" and not piece.spaces & {"__global__", "__shared__"}


def is_for_both(piece: Piece) -> bool:
    """A type, a constant, or a function that either side may call."""
    if piece.kind == "function":
        is_constexpr = not piece.spaces and "constexpr" in piece.words[: piece.parameters]
        may_be_constant = not piece.spaces and piece.body is None and "const" in piece.words[:2]  # const int A(B);
        return is_constexpr or may_be_constant or {"__host__", "__device__"} <= piece.spaces
    words = piece.words
    head = words[: words.index("=")] if "=" in words and words[0] != "template" else words
    return piece.kind == "other" and not piece.spaces and not _SHARED_WORDS.isdisjoint(head)


def is_using_directive(piece: Piece) -> bool:
    return piece.words[:2] == ["using", "namespace"]


def names_in(pieces: Iterable[Piece]) -> set[str]:
    return {token.text for piece in pieces for token in piece.tokens}


def reached(names: set[str], candidates: Sequence[Piece], for_device: bool) -> set[Piece]:
    """The candidates that these names lead to, at any remove. An operator is used without being named."""
    by_name = defaultdict(list)
    for piece in candidates:
        for name in declared_names(piece):
            by_name[name].append(piece)
    found, waiting = set(), [*names, "operator"]
    while waiting:
        for piece in by_name.pop(waiting.pop(), ()):
            if piece not in found:
                found.add(piece)
                waiting += filter(is_name, names_in(_parts_on_side(piece, for_device)))
    return found


def _parts_on_side(piece: Piece, for_device: bool) -> list[Piece]:
    if not for_device or not (parts := members(piece)):
        return [piece]
    return [Piece("other", parts[0] + parts[2]), *(member for member in parts[1] if not is_host_member(member))]


def is_host_member(member: Piece) -> bool:
    if member.kind == "other":
        return member.words[0] == "static" and not is_for_both(member) and not member.spaces
    if member.body is None and not member.spaces and "const" in member.words[:2]:
        return True
    is_generated = member.words[-2:] in (["default", ";"], ["delete", ";"])
    return member.kind == "function" and not (is_device_only(member) or is_for_both(member) or is_generated)


def needed_by_device(pieces: Sequence[Piece], also_named: Iterable[str] = ()) -> set[Piece]:
    """The shared declarations that device code names. Merely deleting host functions would leave `using std::cout`."""
    names = names_in(piece for piece in pieces if is_device_only(piece) or is_using_directive(piece))
    shared = [piece for piece in pieces if is_for_both(piece) and not is_using_directive(piece)]
    return reached(names.union(also_named), shared, for_device=True)
