"""Decides which of the student's other sources go with the solution, and keeps their #include lines working."""

import re
from collections.abc import Mapping
from functools import cache, partial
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
    texts: Mapping[str, str], chosen: Mapping[str, str], home: str, copies: frozenset[str], starter: Mapping[str, str]
) -> dict[str, str]:
    """The sources to compile. `chosen` gives, for the path of each of the assignment's files, its name among them."""
    follower = _Follower(texts, chosen, home, starter)
    sources = dict(starter)
    while follower.waiting:
        path = follower.waiting.pop()
        sources[follower.placed[path]] = _INCLUDE.sub(partial(follower.follow, path), texts[path])
    room = limits.ALL_SOURCES_BYTES - sum(map(len, sources.values()))
    for path, text in texts.items():
        is_extra = path not in follower.placed and path not in copies and names.is_source(path)
        if is_extra and (not home or path.startswith(f"{home}/")) and len(text) <= room:
            sources.setdefault(_from_home(path, home), text)
            room -= len(text)
    return dict(sorted(sources.items()))


class _Follower:
    """Gives each file that the solution includes a name among the sources."""

    def __init__(self, texts: Mapping[str, str], chosen: Mapping[str, str], home: str, starter: Mapping[str, str]):
        self.texts, self.home = texts, home
        self.placed, self.waiting = dict(chosen), list(chosen)
        self.taken = {*chosen.values(), *starter}
        self.standing_for = {_file_name(name): path for path, name in chosen.items()}
        # Of several with one name, the last stands: a chosen file, or else the one nearest the top of `home`.
        ranked = sorted(texts, key=lambda path: (path in chosen, path.startswith(home), -path.count("/")))
        self.by_name = {_file_name(path): path for path in ranked}

    def follow(self, path: str, line: re.Match[str]) -> str:
        """The #include line, changed only if the file would no longer be found as it is spelled."""
        start, spelled = line[1], line[2]
        target = self._meant(spelled, path, is_quoted=start.endswith('"'))
        if target is None:
            return line[0]
        if target not in self.placed:
            self.placed[target] = names.unused_path(_from_home(target, self.home), self.taken)
            self.taken.add(self.placed[target])
            self.waiting.append(target)
        found_as = {normpath(spelled), normpath(join(dirname(self.placed[path]), spelled))}
        return line[0] if self.placed[target] in found_as else start + self.placed[target]

    def _meant(self, spelled: str, path: str, is_quoted: bool) -> str | None:
        """As a compiler on any system, with any -I, might have found it."""
        if spelled.startswith("/") or (not is_quoted and "/" in spelled):
            return None
        name = _file_name(spelled)
        beside = normpath(join(dirname(path), spelled.replace("\\", "/")))
        if name in self.standing_for:  # even if an idle copy lies beside
            return self.standing_for[name]
        if beside in self.texts:
            return beside
        other = self.by_name.get(name)
        return other if is_quoted or other in self.placed else None


def _file_name(path: str) -> str:
    return basename(path.replace("\\", "/")).casefold()


def _from_home(path: str, home: str) -> str:
    if not home:
        return path
    return path.removeprefix(f"{home}/") if path.startswith(f"{home}/") else basename(path)


@cache
def _our_headers() -> frozenset[str]:
    return frozenset(path.name for path in (PACKAGE / "cuda" / "native" / "include").glob("*.h"))
