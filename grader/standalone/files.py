"""Reads source files from disk, with the headers that they include. The compiler itself never sees the disk."""

import os
import re
from collections.abc import Iterable, Sequence
from pathlib import Path

from grader.cuda.native import INCLUDE
from grader.errors import UsageError
from grader.text import decoded

UNIT_SUFFIXES = (".cu", ".cpp", ".cc", ".cxx", ".c")
MAX_FILES = 500
MAX_BYTES = 8 << 20
# A macro may name a header too, for `#include NAME`.
_INCLUDE = re.compile(r'^[ \t]*#[ \t]*(?:include|define[ \t]+\w+)[ \t]*["<]([^">\n]{1,200}\.\w{1,4})[">]', re.M)
_COMMENT_OR_STRING = re.compile(r'//.*|/\*[\s\S]*?\*/|"(?:\\.|[^"\\\n])*"')
_MAIN = re.compile(r"\bmain\s*\(")


def mentions_main(text: str) -> bool:
    """Returns whether the text seems to define `main`. This only chooses which files to compile."""
    return bool(_MAIN.search(_COMMENT_OR_STRING.sub(" ", text)))


def read_source(path: Path) -> str:
    """Returns the text of a source file."""
    with path.open("rb") as file:
        data = file.read(MAX_BYTES + 1)
    if len(data) > MAX_BYTES:
        raise UsageError(f"{path} is larger than the limit of {MAX_BYTES >> 20} MiB of source code.")
    if (text := decoded(data)) is None:
        raise UsageError(f"{path} is not a text file.")
    return text


def read_with_headers(units: Iterable[Path], include_folders: Sequence[Path]) -> dict[Path, str]:
    """Returns the text of each unit, and of every file that it includes from beside it or from those folders."""
    texts: dict[Path, str] = {}
    waiting = list(units)
    for path in waiting:
        if path in texts:
            continue
        texts[path] = read_source(path)
        if len(texts) > MAX_FILES or sum(map(len, texts.values())) > MAX_BYTES:
            raise UsageError(f"the program is past the limit of {MAX_FILES} source files or {MAX_BYTES >> 20} MiB.")
        for name in _INCLUDE.findall(texts[path].replace("\\", "/")):
            if (INCLUDE / Path(name).name).is_file():  # ours takes the place of a copy of wb.h or helper_cuda.h
                continue
            candidates = (absolute(folder / name) for folder in (path.parent, *include_folders))
            if header := next(filter(Path.is_file, candidates), None):
                waiting.append(header)
    return texts


def units_in(folder: Path) -> list[Path]:
    """Returns the files directly in a folder that a compiler could be given."""
    return sorted(path for path in folder.iterdir() if path.suffix.lower() in UNIT_SUFFIXES and path.is_file())


def absolute(path: Path) -> Path:
    """Returns the path from the root, without `..`. Links are left alone, so that files keep the names in #include."""
    return Path(os.path.normpath(path.absolute()))
