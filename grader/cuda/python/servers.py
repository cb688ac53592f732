"""Starts the servers that Python programs are forked from. It imports little, so that a command can do that first."""

import re
from collections.abc import Mapping
from contextlib import suppress
from importlib.util import find_spec
from itertools import islice
from pathlib import Path

from grader.errors import UsageError
from grader.sandbox.fork_server import ForkServer, fork_server, python_module

# A forked child has no threads of its parent's, and a run must not depend on the order of a set.
_VARIABLES = {"OPENBLAS_NUM_THREADS": "1", "PYTHONHASHSEED": "0", "PYTHONUTF8": "1", "MALLOC_ARENA_MAX": "1"}
_IMPORTS_NUMBA = re.compile(r"^[ \t]*(?:from|import)\b[^#\n]*\bnumba\b|[\"']numba[.\"']|; *(?:from|import) numba", re.M)
_FILES_TO_GUESS_BY, _BYTES_TO_GUESS_BY = 5, 1 << 20


def uses_numba(files: Mapping[str, str]) -> bool:
    """Returns whether a program may import Numba."""
    return any("numba" in text and _IMPORTS_NUMBA.search(text) for text in files.values())


def guest_server(with_numba: bool, dead: ForkServer | None = None) -> ForkServer:
    """Returns the server for Python programs, which gets ready in the background."""
    if with_numba and not (find_spec("numba") and find_spec("numba_cuda")):
        raise UsageError(
            "this code uses Numba, which is not installed. In the grader's folder, run: pip install '.[numba]'"
        )
    return fork_server(python_module("grader.cuda.python.guest.server", *["numba"] * with_numba), _VARIABLES, dead)


def expect_python(path: Path) -> None:
    """Starts the server that the code in a file or a folder seems to need, if any."""
    with suppress(OSError, UsageError):  # whatever is wrong will be said when the code is read
        files = path.iterdir() if path.is_dir() else [path]
        for file in islice((f for f in files if f.suffix in (".py", ".ipynb") and f.is_file()), _FILES_TO_GUESS_BY):
            with file.open("rb") as opened:
                used = set(re.findall(rb"(?:from|import) (cupy|pycuda|numba)", opened.read(_BYTES_TO_GUESS_BY)))
            if used:
                guest_server(with_numba=b"numba" in used)
                return
