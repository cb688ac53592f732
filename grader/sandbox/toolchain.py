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

_HERE = Path(__file__).parent
_PROGRAMS = ("cc1plus", "collect2", "as", "ld")
_LINKED = ("libc.so", "libm.so", "libstdc++.so", "libgcc_s.so", "libgcc.a", "crti.o", "liblto_plugin.so")


class Toolchain(msgspec.Struct, frozen=True):
    search_path: str
    readable: tuple[str, ...]


@cache
def toolchain() -> Toolchain:
    stored = _kept("toolchain.json", lambda path: path.write_bytes(msgspec.json.encode(_discover())))
    found = msgspec.json.decode(stored.read_bytes(), type=Toolchain)
    private = {path.resolve() for path in (PACKAGE, DATA, Path(sysconfig.get_path("purelib")), Path.cwd())}
    return Toolchain(found.search_path, tuple(p for root in found.readable for p in around(Path(root), private)))


def around(root: Path, private: set[Path]) -> Iterator[str]:
    """Paths that cover `root` less the private folders: a system-wide install puts our rubrics among the libraries."""
    if root in private:
        return
    if not any(path.is_relative_to(root) for path in private):
        yield str(root)
        return
    for child in root.iterdir():
        if not child.is_symlink():
            yield from around(child, private)


@cache
def launcher() -> Path:
    return _built("launcher", "launcher.cpp")


@cache
def confining_library() -> Path:
    return _built("confine.so", "-shared", "-fPIC")


def _built(name: str, *arguments: str) -> Path:
    def build(target: Path) -> None:
        flags = ("-std=c++17", "-pipe", "-fno-exceptions", "-Wl,--as-needed", "-o", str(target))
        _ask(_compiler(), *flags, *arguments, "confine.cpp", "system_calls.cpp")

    return _kept(name, build)


def _kept(name: str, write: Callable[[Path], object]) -> Path:
    return made_once(cache_folder() / f"sandbox-{_version()}" / name, lambda folder: write(folder / name)) / name


@cache
def _version() -> str:
    compiler = Path(_compiler()).resolve()
    sources = [*_HERE.glob("*.cpp"), _HERE / "confine.h", Path(__file__)]
    return fingerprint((compiler, compiler.stat().st_mtime_ns), sources)


def _compiler() -> str:
    found = shutil.which("g++")
    if found is None:
        raise UsageError("g++ is not installed. On Debian or Ubuntu: sudo apt install g++")
    return found


def _discover() -> Toolchain:
    compiler = _compiler()
    names = [compiler, *(_ask(compiler, f"-print-prog-name={name}").strip() for name in _PROGRAMS)]
    programs = [path for name in names if (path := shutil.which(name))]
    libraries = re.findall(r"(/\S+) \(0x", _ask("ldd", *programs, check=False))
    libraries += [_ask(compiler, f"-print-file-name={name}").strip() for name in _LINKED]
    headers = re.findall(r"^ (/\S+)$", _ask(compiler, "-E", "-v", "-x", "c++", os.devnull), re.MULTILINE)
    paths = {Path(path).resolve() for path in (*programs, *headers, "/etc/ld.so.cache", "/etc/localtime")}
    paths |= {Path(path).resolve().parent for path in libraries if path.startswith("/")}
    outermost = sorted(str(path) for path in paths if path.exists() and paths.isdisjoint(path.parents))
    return Toolchain(os.pathsep.join(dict.fromkeys(str(Path(path).parent) for path in programs)), tuple(outermost))


def _ask(*command: str, check: bool = True) -> str:
    environment = {"PATH": os.environ.get("PATH", os.defpath), "LC_ALL": "C"}
    done = subprocess.run(command, cwd=_HERE, env=environment, stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
    text = os.fsdecode(done.stdout)
    if check and done.returncode:
        raise UsageError(f"The sandbox could not be set up with {command[0]}:\n{text}")
    return text
