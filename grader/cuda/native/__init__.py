"""Our own C++: the headers that host code is built against, the library that forwards its calls, and the loader."""

import os
import subprocess
from functools import cache
from pathlib import Path

from msgspec import Struct

from grader.cache import fingerprint, made_once
from grader.cuda.wheels import header_folders
from grader.errors import UsageError
from grader.paths import cache_folder

SOURCES = Path(__file__).parent
INCLUDE = SOURCES / "include"
_LIBRARY = "libmmgrade.so"
_LOADER = "loader"
# Without the C++ library, the loader starts in half the time.
_FLAGS = ("-std=gnu++17", "-O1", "-fPIC", "-fno-exceptions", "-fasynchronous-unwind-tables", "-Wl,--as-needed,-z,now")


class Native(Struct, frozen=True):
    """The paths of what is built."""

    loader: Path
    library: Path  # to link a host side against


def include_options() -> list[str]:
    """Returns the options with which g++ finds our headers, and after them NVIDIA's."""
    return [f"-I{INCLUDE}", *(f"-isystem{folder}" for folder in header_folders())]


def built() -> Native:
    """Returns the loader and the library, building them if the cache does not have this version whole."""
    home = cache_folder() / f"native-{_version()}"
    made_once(home, lambda staged: _build(staged, home))
    return Native(home / _LOADER, home / _LIBRARY)


@cache
def _version() -> str:
    machine = (os.uname().machine, os.confstr("CS_GNU_LIBC_VERSION"))
    # The loader finds the library by its full path, so a cache that has been moved is built again.
    return fingerprint((_FLAGS, *machine, cache_folder()), [*SOURCES.glob("*.cpp"), *SOURCES.rglob("*.h")])


def _build(staged: Path, home: Path) -> None:
    apart = [SOURCES / f"{name}.cpp" for name in (_LOADER, "channel", "wb")]
    # The others are one unit, since reading CUDA's headers takes most of the time for each.
    together = [f"-include{source}" for source in sorted(SOURCES.glob("*.cpp")) if source not in apart]
    jobs = [["-c", str(source)] for source in apart] + [[*together, "-c", "-xc++", os.devnull, "-o", "calls.o"]]
    _compile(staged, *jobs)
    _compile(staged, ["-shared", f"-Wl,-soname,{_LIBRARY}", "-o", _LIBRARY, "channel.o", "calls.o", "wb.o"])
    # /proc may be hidden where the loader runs, so it cannot find the library relative to itself.
    _compile(staged, ["-o", _LOADER, f"{_LOADER}.o", _LIBRARY, "-Xlinker", f"-rpath={home}"])
    for part in staged.glob("*.o"):  # each file that is kept is checked before each run
        part.unlink()


def _compile(folder: Path, *jobs: list[str]) -> None:
    """Runs g++ for each job, side by side, since the first grading on a machine waits for these."""
    commands = [["g++", *_FLAGS, *include_options(), *arguments, "-ldl", "-lpthread"] for arguments in jobs]
    try:
        compilers = [subprocess.Popen(command, cwd=folder, stderr=subprocess.PIPE) for command in commands]
    except FileNotFoundError:
        raise UsageError("g++ is not installed. `mmgrade doctor` says how to get it.") from None
    complaints = b"".join(compiler.communicate()[1] for compiler in compilers)
    if any(compiler.returncode for compiler in compilers):
        raise UsageError(f"g++ could not build the grader's own library:\n{complaints.decode(errors='replace')}")
