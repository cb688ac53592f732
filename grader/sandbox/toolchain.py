"""Finds the system's compiler and libraries, and builds the sandbox's own C++ with them, once."""

import os
import re
import shutil
import subprocess
import sysconfig
from collections.abc import Callable, Iterator
from functools import cache
from pathlib import Path

import msgspec

from grader.cache import fingerprint, made_once
from grader.errors import UsageError
from grader.paths import DATA, PACKAGE, cache_folder

_SOURCES = Path(__file__).parent / "native"
_PROGRAMS = ("cc1plus", "cc1", "collect2", "as", "ld")
_LINKED = ("libc.so", "libm.so", "libstdc++.so", "libgcc_s.so", "libgcc.a", "crti.o", "liblto_plugin.so")


class ToolchainPaths(msgspec.Struct, frozen=True):
    """Where the compiler is, and the files and folders that it and its programs must read."""

    search_path: str  # the PATH of a confined program
    readable: tuple[str, ...]


@cache
def toolchain() -> ToolchainPaths:
    """Returns the paths that every confined program may read. Our own data and the working folder are left out."""
    # The record says where this PATH has the programs, and where they really are. Another PATH needs its own.
    places = fingerprint([(path, path.resolve()) for path in programs_on_path()], ())
    stored = _cached_file("toolchain.json", lambda path: path.write_bytes(msgspec.json.encode(_discover())), places)
    found = msgspec.json.decode(stored.read_bytes(), type=ToolchainPaths)
    private = {path.resolve() for path in (PACKAGE, DATA, Path(sysconfig.get_path("purelib")), Path.cwd())}
    return ToolchainPaths(
        found.search_path, tuple(p for root in found.readable for p in excluding(Path(root), private))
    )


def programs_on_path() -> list[Path]:
    """Returns g++ and those of its programs that are on the PATH, with no link followed."""
    return [Path(path) for name in ("g++", *_PROGRAMS) if (path := shutil.which(name))]


def excluding(root: Path, private: set[Path]) -> Iterator[str]:
    """Yields paths that cover `root` less the private folders, which a system-wide install puts among libraries."""
    if root in private:
        return
    if not any(path.is_relative_to(root) for path in private):
        yield str(root)
        return
    for child in root.iterdir():
        if not child.is_symlink():
            yield from excluding(child, private)


def launcher() -> Path:
    """Returns the program that starts another one confined, building it if need be."""
    return _built("launcher", "launcher.cpp")


def confining_library() -> Path:
    """Returns the shared library with which a Python process confines itself, building it if need be."""
    return _built("confine.so", "-shared", "-fPIC")


def _built(name: str, *arguments: str) -> Path:
    def build(target: Path) -> None:
        flags = ("-std=c++17", "-pipe", "-fno-exceptions", "-Wl,--as-needed", "-o", str(target))
        _output_of(_compiler(), *flags, *arguments, "confine.cpp", "system_calls.cpp")

    return _cached_file(name, build)


def _cached_file(name: str, write: Callable[[Path], object], variant: str = "") -> Path:
    home = cache_folder() / f"sandbox-{_version()}" / variant / name
    return made_once(home, lambda folder: write(folder / name)) / name


@cache
def _version() -> str:
    compiler = Path(_compiler()).resolve()
    sources = [*_SOURCES.glob("*.cpp"), *_SOURCES.glob("*.h"), Path(__file__)]
    return fingerprint((compiler, compiler.stat().st_mtime_ns), sources)


def _compiler() -> str:
    found = shutil.which("g++")
    if found is None:
        raise UsageError("g++ is not installed. On Debian or Ubuntu: sudo apt install g++")
    return found


def _discover() -> ToolchainPaths:
    """Asks g++ and ldd which programs, headers and libraries a build uses."""
    compiler = _compiler()
    names = [compiler, *(_output_of(compiler, f"-print-prog-name={name}").strip() for name in _PROGRAMS)]
    programs = [path for name in names if (path := shutil.which(name))]
    libraries = re.findall(r"(/\S+) \(0x", _output_of("ldd", *programs, check=False))
    libraries += [_output_of(compiler, f"-print-file-name={name}").strip() for name in _LINKED]
    headers = re.findall(r"^ (/\S+)$", _output_of(compiler, "-E", "-v", "-x", "c++", os.devnull), re.MULTILINE)
    paths = {Path(path).resolve() for path in (*programs, *headers, "/etc/ld.so.cache", "/etc/localtime")}
    paths |= {Path(path).resolve().parent for path in libraries if path.startswith("/")}
    outermost = sorted(str(path) for path in paths if path.exists() and paths.isdisjoint(path.parents))
    return ToolchainPaths(os.pathsep.join(dict.fromkeys(str(Path(path).parent) for path in programs)), tuple(outermost))


def _output_of(*command: str, check: bool = True) -> str:
    environment = {"PATH": os.environ.get("PATH", os.defpath), "LC_ALL": "C"}
    done = subprocess.run(command, cwd=_SOURCES, env=environment, stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
    text = os.fsdecode(done.stdout)
    if check and done.returncode:
        raise UsageError(f"The sandbox could not be set up with {command[0]}:\n{text}")
    return text
