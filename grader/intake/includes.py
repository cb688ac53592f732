"""Decides which of the student's other sources go with the solution, and keeps their #include lines working."""

import re
from collections.abc import Mapping
from functools import cache
from posixpath import basename, dirname, join, normpath

from grader.intake import limits, names
from grader.paths import PACKAGE

_INCLUDE = re.compile(r'^([ \t]*#[ \t]*include[ \t]*["<])([^">\n]{1,300})(?=[">])', re.M)
_TOOLKIT = re.compile(
    r"(cutil(_inline\w*|_math|_gl_\w+)?|helper_cuda\w*|wb|cuda(_runtime(_api)?|_fp16|_bf16|_profiler_api)?"
    r"|device_(launch_parameters|functions|types)|vector_(types|functions)|(driver|builtin)_types|host_defines)\.h"
    r"|wb[A-Z]\w*\.(h|hpp|cpp|cu)"
)
# Students give these names to headers of their own too.
_PERHAPS_TOOLKIT = re.compile(r"(helper_(functions|string|timer|image|math)|exception)\.h")


def is_toolkit_copy(path: str, data: bytes) -> bool:
    """Ours are used in their place: the real ones need the real toolkit."""
    name = basename(path)
    if _PERHAPS_TOOLKIT.fullmatch(name):
        return b"NVIDIA" in data[:2000]
    return bool(_TOOLKIT.fullmatch(name)) or name in _our_headers()


def included_names(text: str) -> set[str]:
    return {_file_name(match[2]) for match in _INCLUDE.finditer(text)}


def gathered(
    texts: Mapping[str, str], placed: Mapping[str, str], home: str, copies: frozenset[str], starter: Mapping[str, str]
) -> dict[str, str]:
    """The sources to compile. `placed` gives, for each path chosen so far, its name among them."""
    placed = dict(placed)
    sources = {name: text for name, text in starter.items() if name not in placed.values()}
    waiting = list(placed)
    while waiting:
        path = waiting.pop()

        def followed(match: re.Match[str], path: str = path) -> str:
            target = _target(match[2], path, texts, placed, is_quoted=match[1].endswith('"'))
            if target is None:
                return match[0]
            if target not in placed:
                placed[target] = names.unused_path(_from_home(target, home), {*placed.values(), *starter})
                waiting.append(target)
            # The line changes only where the file is no longer found as it is spelled.
            spelled = {normpath(match[2]), normpath(join(dirname(placed[path]), match[2]))}
            return match[0] if placed[target] in spelled else match[1] + placed[target]

        sources[placed[path]] = _INCLUDE.sub(followed, texts[path])
    room = limits.ALL_SOURCES_BYTES - sum(map(len, sources.values()))
    for path, text in texts.items():
        is_extra = path not in placed and path not in copies and names.is_source(path)
        if is_extra and (not home or path.startswith(f"{home}/")) and len(text) <= room:
            sources.setdefault(_from_home(path, home), text)
            room -= len(text)
    return dict(sorted(sources.items()))


def _target(
    spelled: str, path: str, texts: Mapping[str, str], placed: Mapping[str, str], is_quoted: bool
) -> str | None:
    """The uploaded file that an #include means, as a compiler on any system, with any -I, might have found it."""
    beside = normpath(join(dirname(path), spelled.replace("\\", "/")))
    # An idle copy may stand under the very name that the chosen file is to take.
    if beside in placed or (beside in texts and basename(beside) not in placed.values()):
        return beside
    if spelled.startswith("/"):
        return None
    name = _file_name(spelled)
    for known, key in placed.items():
        if name in (_file_name(known), _file_name(key)) and (is_quoted or "/" not in spelled):
            return known
    ending = "/" + re.sub(r"^(\.\.?/)+", "", spelled.replace("\\", "/")).casefold()
    return next((other for other in texts if is_quoted and f"/{other}".casefold().endswith(ending)), None)


def _file_name(path: str) -> str:
    return basename(path.replace("\\", "/")).casefold()


def _from_home(path: str, home: str) -> str:
    if not home:
        return path
    return path.removeprefix(f"{home}/") if path.startswith(f"{home}/") else basename(path)


@cache
def _our_headers() -> frozenset[str]:
    return frozenset(path.name for path in (PACKAGE / "native" / "include").glob("*.h"))
