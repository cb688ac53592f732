"""Our own C++: the headers that host code is built against, the library that forwards its calls, and the loader."""

import os
import subprocess
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from pathlib import Path

from msgspec import Struct

from grader.cache import fingerprint, made_once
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
    """Builds once for each version of the sources."""
    machine = (os.uname().machine, os.confstr("CS_GNU_LIBC_VERSION"))
    version = fingerprint((_FLAGS, *machine), [*SOURCES.glob("*.cpp"), *SOURCES.rglob("*.h")])
    home = cache_folder() / f"native-{version}"
    made_once(home, lambda staged: _build(staged, home))
    return Native(home / _LOADER, home / _LIBRARY)


def _build(staged: Path, home: Path) -> None:
    parts = sorted(f"{path.stem}.o" for path in SOURCES.glob("*.cpp") if path.stem != _LOADER)
    with ThreadPoolExecutor() as threads:
        list(threads.map(lambda source: _compile(staged, "-c", str(source)), SOURCES.glob("*.cpp")))
    _compile(staged, "-shared", f"-Wl,-soname,{_LIBRARY}", "-o", _LIBRARY, *parts)
    # /proc may be hidden where the loader runs, so it cannot find the library relative to itself.
    _compile(staged, "-o", _LOADER, f"{_LOADER}.o", _LIBRARY, "-Xlinker", f"-rpath={home}")


def _compile(folder: Path, *arguments: str) -> None:
    command = ["g++", *_FLAGS, f"-I{INCLUDE}", *arguments, "-ldl", "-lpthread"]
    try:
        finished = subprocess.run(command, cwd=folder, capture_output=True, text=True, errors="replace")
    except FileNotFoundError:
        raise UsageError("g++ is not installed. `mmgrade doctor` says how to get it.") from None
    if finished.returncode:
        raise UsageError(f"g++ could not build the grader's own library:\n{finished.stderr}")
