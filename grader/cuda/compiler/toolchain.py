"""The system's compiler: its options, and what is worked out once about it and kept in the cache folder."""

import os
import re
import shutil
import subprocess
from collections.abc import Callable
from functools import cache
from pathlib import Path

from msgspec import Struct

from grader.cache import fingerprint, made_once
from grader.cuda.native import INCLUDE
from grader.errors import UsageError
from grader.paths import cache_folder
from grader.sandbox import Limits

PRELUDES = Path(__file__).parent / "include"
LIMITS = Limits(cpu_seconds=20, may_spawn=True)
COMMON_FLAGS = ("-O0", "-g1", "-fPIC", "-fno-omit-frame-pointer", f"-I{INCLUDE}")
# -fpermissive admits the C habits that early nvcc accepted. diagnostics.py refuses the rest of what it admits.
_CXX_FLAGS = ("-std=gnu++17", "-fpermissive", "-Wno-narrowing", "-Wno-write-strings", "-Wno-register")
_LINKED_FIRST = ("crti.o", "crtbeginS.o")
_LINKED_LAST = (
    *("libstdc++.so", "libm.so", "libgcc_s.so.1", "libgcc.a", "libpthread.so", "librt.so", "libc.so"),
    *("crtendS.o", "crtn.o"),
)


class BuildError(UsageError):
    """The build failed for a reason of ours or the machine's, which must never cost the student."""


class Toolchain(Struct, frozen=True):
    version: str
    includes: tuple[Path, ...]
    cxx_flags: tuple[str, ...]
    linker: str


@cache
def toolchain() -> Toolchain:
    report = _trusted("-E", "-v", "-x", "c++", os.devnull).stderr
    searched = report.partition("#include <...> search starts here:")[2].partition("End of search list")[0]
    version = re.search(r"^gcc version (\d+)\S*", report, re.M)
    if version is None:
        raise BuildError("g++ is not the GNU compiler here. `mmgrade doctor` says how to get it.")
    # From version 13, a function that forgets its `return` traps, where nvcc users never noticed.
    lenient = ("-fno-unreachable-traps",) if int(version[1]) >= 13 else ()
    return Toolchain(
        version=version[0].removeprefix("gcc version "),
        includes=tuple(Path(line.strip()) for line in searched.splitlines() if line.strip()),
        cxx_flags=(*COMMON_FLAGS, *_CXX_FLAGS, *lenient),
        linker=shutil.which("ld.gold") or "ld",  # gold is several times faster at this size
    )


@cache
def link_inputs() -> tuple[list[str], list[str]]:
    """What g++ would put before and after the objects. By full name, since the sandbox hides the folders' listings."""

    def make(folder: Path) -> None:
        found = [_trusted(f"-print-file-name={name}").stdout for name in (*_LINKED_FIRST, *_LINKED_LAST)]
        (folder / "paths").write_text("".join(found), encoding="utf-8")

    paths = (_kept("libraries", make) / "paths").read_text(encoding="utf-8").splitlines()
    return paths[: len(_LINKED_FIRST)], [path for path in paths[len(_LINKED_FIRST) :] if path.startswith("/")]


def precompiled(prelude: str) -> Path:
    """A header to -include, with its precompiled form beside it."""

    def make(folder: Path) -> None:
        (folder / prelude).write_text(f'#include "{PRELUDES / prelude}"\n', encoding="utf-8")
        _trusted(*toolchain().cxx_flags, "-x", "c++-header", PRELUDES / prelude, "-o", folder / f"{prelude}.gch")

    return _kept(prelude, make) / prelude


@cache
def system_macros() -> dict[str, str | None]:
    """The macros that every .cu file sees. None stands for one that takes arguments."""

    def make(folder: Path) -> None:
        _trusted(*toolchain().cxx_flags, "-E", "-dM", "-x", "c++", PRELUDES / "conditions.h", "-o", folder / "macros")

    listing = (_kept("macros", make) / "macros").read_text(encoding="utf-8")
    return {name: None if call else value for name, call, value in re.findall(r"#define (\w+)(\()? ?(.*)", listing)}


def _kept(name: str, make: Callable[[Path], None]) -> Path:
    return made_once(cache_folder() / f"build-{_version()}" / name, make)


@cache
def _version() -> str:
    return fingerprint(toolchain(), [*INCLUDE.rglob("*.h"), *PRELUDES.glob("*.h")])


def _trusted(*arguments: str | Path) -> subprocess.CompletedProcess[str]:
    environment = {"PATH": os.environ.get("PATH", os.defpath), "LC_ALL": "C"}
    try:
        finished = subprocess.run(
            ["g++", *arguments], capture_output=True, text=True, errors="replace", env=environment
        )
    except FileNotFoundError:
        raise BuildError("g++ is not installed. `mmgrade doctor` says how to get it.") from None
    if finished.returncode:
        raise BuildError(f"g++ could not build the grader's own headers:\n{finished.stderr}")
    return finished
