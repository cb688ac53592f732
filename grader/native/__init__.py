"""Our own C++: the headers that host code is built against, the library that forwards its calls, and the loader."""

import fcntl
import hashlib
import os
import subprocess
import tempfile
from functools import cache
from pathlib import Path

from msgspec import Struct

from grader.errors import UsageError
from grader.paths import cache_folder

SOURCES = Path(__file__).parent
INCLUDE = SOURCES / "include"
_LIBRARY = "libmmgrade.so"
_LOADER = "loader"
# Without the C++ library, the loader starts in half the time.
_FLAGS = ("-std=gnu++17", "-O1", "-fPIC", "-fno-exceptions", "-fasynchronous-unwind-tables", "-Wl,--as-needed,-z,now")


class Native(Struct, frozen=True):
    loader: Path
    library: Path  # to link a host side against


@cache
def built() -> Native:
    """Builds once for each version of the sources. Workers that ask at the same time wait for the first."""
    folder = cache_folder() / f"native-{_digest()}"
    if not folder.is_dir():
        with (folder.parent / "native.lock").open("w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            if not folder.is_dir():
                _build(folder)
    return Native(folder / _LOADER, folder / _LIBRARY)


def _digest() -> str:
    digest = hashlib.sha256(repr((_FLAGS, os.uname().machine, os.confstr("CS_GNU_LIBC_VERSION"))).encode())
    for path in sorted([*SOURCES.glob("*.cpp"), *SOURCES.rglob("*.h")]):
        digest.update(path.read_bytes())
    return digest.hexdigest()[:16]


def _build(folder: Path) -> None:
    parts = sorted(str(path) for path in SOURCES.glob("*.cpp") if path.stem != _LOADER)
    with tempfile.TemporaryDirectory(dir=folder.parent) as scratch:
        staged = Path(scratch) / folder.name
        staged.mkdir()
        _compile(staged, "-shared", f"-Wl,-soname,{_LIBRARY}", "-o", _LIBRARY, *parts)
        # /proc may be hidden where the loader runs, so it cannot find the library relative to itself.
        _compile(staged, "-o", _LOADER, str(SOURCES / "loader.cpp"), _LIBRARY, "-Xlinker", f"-rpath={folder}")
        staged.rename(folder)


def _compile(folder: Path, *arguments: str) -> None:
    command = ["g++", *_FLAGS, f"-I{INCLUDE}", *arguments, "-ldl", "-lpthread"]
    try:
        finished = subprocess.run(command, cwd=folder, capture_output=True, text=True, errors="replace")
    except FileNotFoundError:
        raise UsageError("g++ is not installed. `mmgrade doctor` says how to get it.") from None
    if finished.returncode:
        raise UsageError(f"g++ could not build the grader's own library:\n{finished.stderr}")
