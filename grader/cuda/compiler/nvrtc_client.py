"""Sends compiles to this process's NVRTC server. Any thread may."""

import os
import re
import signal
import socket
import subprocess
import sys
import tempfile
import threading
import weakref
from pathlib import Path

import msgspec

from grader.cuda.compiler.confined import check_disk
from grader.cuda.compiler.nvrtc import Compiled, Job
from grader.cuda.compiler.recent import Recent
from grader.cuda.compiler.toolchain import BuildError
from grader.paths import PACKAGE
from grader.sandbox import Limits

CPU_SECONDS = 20  # cooperative groups, the slowest honest case, take 2
_INHERITED = ("PATH", "HOME", "XDG_CACHE_HOME", "TMPDIR", "LD_LIBRARY_PATH", "PYTHONHOME")


class _Server:
    def __init__(self) -> None:
        self.owner = os.getpid()
        self.control, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
        self._errors = tempfile.TemporaryFile()  # noqa: SIM115 (it lives as long as the server)
        environment = {name: os.environ[name] for name in _INHERITED if name in os.environ}
        environment["PYTHONPATH"] = os.pathsep.join([str(PACKAGE.parent), *filter(os.path.isabs, sys.path)])
        with theirs:
            self.process = subprocess.Popen(
                [sys.executable, "-P", "-m", "grader.cuda.compiler.nvrtc_server"],
                stdin=theirs.fileno(),
                stdout=subprocess.DEVNULL,
                stderr=self._errors,
                cwd="/",
                env=environment,
                start_new_session=True,  # Ctrl-C is the grader's to handle
            )
        weakref.finalize(self, self.control.close)

    def status_of(self, folder: Path) -> int | None:
        """None if the server has died."""
        ours, theirs = socket.socketpair()
        with ours:
            try:
                with theirs:
                    socket.send_fds(self.control, [os.fsencode(folder)], [theirs.fileno()])
                answer = ours.recv(16)
            except ConnectionError:
                return None
        return int(answer) if answer else None

    def last_words(self) -> str:
        self._errors.seek(0)
        return self._errors.read()[-1000:].decode(errors="replace").strip().rpartition("\n")[2]


_servers: list[_Server] = []
_starting = threading.Lock()
_recent: Recent[Compiled] = Recent(16)


def server(dead: _Server | None = None) -> _Server:
    """Returns at once; the server gets ready in the background."""
    with _starting:
        if not _servers or _servers[0] is dead or _servers[0].owner != os.getpid():
            _servers[:] = [_Server()]
        return _servers[0]


def compile_confined(job: Job, scratch: Path) -> Compiled:
    """A kernel that reads its size from the matrix is the same text at every size, and is compiled once."""
    if (known := _recent.get(job)) is not None:
        return known
    folder = Path(tempfile.mkdtemp(dir=scratch))
    (folder / "job").write_bytes(msgspec.msgpack.encode((job, Limits(cpu_seconds=CPU_SECONDS))))
    asked = server()
    if (status := asked.status_of(folder)) is None:
        asked = server(dead=asked)
        status = asked.status_of(folder)
    if status == -signal.SIGXCPU:
        return Compiled(None, limit="cpu")
    check_disk(folder)
    if status in (-signal.SIGSEGV, -signal.SIGABRT):  # how NVRTC ends when its stack or its memory does
        return Compiled(None, limit="memory")
    if status != 0:
        raise BuildError(f"NVRTC stopped ({asked.last_words() or status}). Try `mmgrade doctor`.")
    compiled = msgspec.msgpack.decode((folder / "compiled").read_bytes(), type=Compiled)
    compiled = msgspec.structs.replace(compiled, ptx=compiled.ptx and _as_named(compiled.ptx, folder))
    if len(job.source) + len(compiled.ptx or "") < 1 << 20:
        _recent.put(job, compiled)
    return compiled


def _as_named(ptx: str, folder: Path) -> str:
    """NVRTC puts its working folder before each file's name, and spells other than ASCII in octal."""
    lines = ptx.split("\n")
    for index, line in enumerate(lines):
        if line.startswith("\t.file"):
            plain = re.sub(rb"\\([23][0-7]{2})", lambda octal: bytes([int(octal[1], 8)]), line.encode())
            lines[index] = plain.decode(errors="replace").replace(f'"{folder.resolve()}/', '"')
    return "\n".join(lines)
