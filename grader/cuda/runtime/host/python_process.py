"""Starts a Python program in the sandbox, as a child of a server that has NumPy and the stand-ins loaded."""

import sys
import sysconfig
import tempfile
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cache, partial
from pathlib import Path

import msgspec
from msgspec.structs import replace

from grader.cuda import native
from grader.cuda.python.messages import GuestJob, PythonProgram
from grader.cuda.python.servers import guest_server, uses_numba
from grader.cuda.runtime.host.process import Pipes, Starter
from grader.errors import UsageError
from grader.notebook_cells import cell_at
from grader.paths import DATA, PACKAGE
from grader.sandbox import ConfinedProcess, Policy, require_readable
from grader.sandbox.fork_server import ServerDied, forked
from grader.sandbox.refusals import denied_paths
from grader.sandbox.toolchain import excluding

_SECONDS_TO_LOAD, _SECONDS_FOR_NUMBA = 1, 6  # of CPU time, beyond what C++ gets


def guest(program: PythonProgram, arguments: Sequence[str], policy: Policy) -> tuple[Starter, Policy]:
    """Returns what starts the program, and the policy that it runs under. `arguments` become `sys.argv[1:]`."""
    with_numba, limits = uses_numba(program.files), policy.limits
    if not program.root:
        write_files({name: text for name, text in program.files.items() if not cell_at(name)}, policy.folder)
        program = replace(program, root=str(policy.folder.resolve()))
    seconds = limits.cpu_seconds + _SECONDS_TO_LOAD + _SECONDS_FOR_NUMBA * with_numba
    readable = (*policy.readable, Path(program.root), *_libraries())
    policy = replace(policy, readable=readable, limits=replace(limits, cpu_seconds=seconds))
    job = GuestJob(program, tuple(arguments), policy, native.built().library, Path.cwd())

    @contextmanager
    def started(pipes: Pipes) -> Iterator[ConfinedProcess]:
        with tempfile.TemporaryFile() as file:
            file.write(msgspec.msgpack.encode(job, enc_hook=str))
            file.flush()
            try:
                child = forked(partial(guest_server, with_numba), b"run", [*pipes, file.fileno()])
            except ServerDied as cause:
                raise UsageError(f"Python could not be started for the code ({cause}). Try `mmgrade doctor`.") from None
        try:
            yield ConfinedProcess(child, policy, time.time())
        finally:
            child.close(wait=True)

    return started, policy


def require_libraries(failure: str, folder: Path) -> None:
    """Raises SandboxRefusal if a program's failure names a file of Python's libraries that it could not read."""
    require_readable(denied_paths(failure), Policy(folder, _libraries()))


def write_files(files: dict[str, str], folder: Path) -> None:
    """Writes a program's files into an empty folder."""
    for name, text in files.items():
        path = folder / name
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(text, encoding="utf-8", errors="replace")
        except (FileExistsError, NotADirectoryError, IsADirectoryError):  # a file and a folder share a name
            continue


@cache
def _libraries() -> tuple[Path, ...]:
    """Returns the folders of Python's libraries, less this package, which holds model solutions."""
    folders = {Path(sysconfig.get_path("stdlib")), Path(sys.base_prefix, sys.platlibdir)}
    folders |= {each for each in map(Path, sys.path) if each.is_absolute() and any(each.glob("*.dist-info"))}
    private = {path.resolve() for path in (PACKAGE, DATA)}
    return tuple(Path(each) for folder in sorted(folders) for each in excluding(folder.resolve(), private))
