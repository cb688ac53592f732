"""Reads a kernel's parameter list, and finds its launches."""

from collections.abc import Sequence

from msgspec import Struct

from grader.cuda.compiler.budget import spend
from grader.cuda.compiler.source.declarations import (
    ATTRIBUTES,
    CLASS_KEYS,
    QUALIFIERS,
    TYPE_WORDS,
    TopLevelDeclaration,
    is_name,
)
from grader.cuda.compiler.tokens import closing, opening, split_list


class DeclaredParameter(Struct, frozen=True):
    """One parameter, as the source spells it."""

    name: str  # "" if the parameter has none
    position: int  # of the name among the kernel's tokens, or where one would go
    type_words: tuple[str, ...]  # the declaration without its name and default value
    is_pack: bool  # as in `T... values`


class LaunchSite(Struct, frozen=True):
    """The indices of the parts of `kernel<<<configuration>>>(arguments)`."""

    start: int
    opener: int  # of the `<<<`
    closer: int | None  # of the `>>>`; None if the launch is malformed
    end: int  # just past the arguments


def parameters_of(kernel: TopLevelDeclaration) -> list[DeclaredParameter]:
    """Returns the parameters that a function declares."""
    if kernel.parameters is None:
        return []
    words, first = kernel.words[: kernel.body], kernel.parameters + 1
    inside = words[first : closing(words, kernel.parameters)]
    if inside == ["void"]:
        return []
    return [_parameter(inside[item.start : item.stop], first + item.start) for item in split_list(inside)]


def _parameter(words: list[str], offset: int) -> DeclaredParameter:
    """Reads one parameter, whose first word is at `offset`. Its name is the first identifier after a type."""
    words = words[: words.index("=")] if "=" in words else words
    is_pack = "..." in words
    index, angles, has_type = 0, 0, False
    while index < len(words):
        word, before = words[index], words[index - 1] if index else ""
        angles += (word == "<") - (word == ">")
        if word == "(" and (before in ATTRIBUTES or before == "decltype"):
            index, has_type = closing(words, index), has_type or before == "decltype"
        elif angles == 0 and word in ("[", ")"):
            break
        elif angles == 0 and is_name(word) and has_type and before != "::":
            return DeclaredParameter(word, offset + index, (*words[:index], *words[index + 1 :]), is_pack)
        elif word in TYPE_WORDS or (is_name(word) and word not in QUALIFIERS | CLASS_KEYS):
            has_type = True
        index += 1
    return DeclaredParameter("", offset + min(index, len(words)), tuple(words), is_pack)


def launch_sites(words: Sequence[str]) -> list[LaunchSite]:
    """Returns each kernel launch in the words."""
    sites: list[LaunchSite] = []
    for index in range(1, len(words) - 2):
        if words[index] == words[index + 1] == words[index + 2] == "<" and words[index - 1] not in ("operator", "<"):
            closer = _closer(words, index + 3)
            end = index + 3 if closer is None else closing(words, closer + 3) + 1
            spend(end - index)
            is_whole = end <= len(words) and (";" not in words[index:end] or "{" in words[index:end])
            sites.append(LaunchSite(_callee_start(words, index), index, closer if is_whole else None, end))
    return sites


def _closer(words: Sequence[str], index: int) -> int | None:
    """Returns the index of the next `>>>(` in this statement."""
    while index < len(words) and words[index] not in (";", "}"):
        spend(4)
        if list(words[index : index + 4]) == [">", ">", ">", "("]:
            return index
        index = closing(words, index) + 1 if words[index] in ("(", "[", "{") else index + 1
    return None


def _callee_start(words: Sequence[str], end: int) -> int:
    """Returns where a launched expression starts: `space::kernel<16>`, `kernels[i]`, `job.kernel` or `(*pointer)`."""
    index = end
    while index > 0:
        word = words[index - 1]
        if word in (">", "]"):
            index = opening(words, index - 1)
        elif word == ")":
            return opening(words, index - 1)
        elif is_name(word):
            index -= 1
            if index == 0 or words[index - 1] not in ("::", ".", "->"):
                break
            index -= 1
            if words[index] == "::" and words[index - 1] == ")":
                break
        else:
            break
    return index
