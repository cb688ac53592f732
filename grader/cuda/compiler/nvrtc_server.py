"""A process that keeps NVRTC loaded, and forks a confined copy of itself for each compile.

Loading NVRTC costs ten times what a compile does. The server starts afresh, so it has never held a rubric, and it
never reads a student's text: only its children do. It ends, with them, when the grader's end of its socket closes.

A request is a scratch folder's name and a socket. The child reads `job` in that folder and writes `compiled`; the
server then sends the child's exit status down the socket.
"""

import ctypes
import logging
import os
import re
import select
import signal
import socket
import sys
import types
from contextlib import suppress
from pathlib import Path
from typing import NoReturn

import msgspec

from grader import sandbox
from grader.cuda.compiler.nvrtc import Compiled, Job, compile_here, load_library, wheel_folders
from grader.sandbox.toolchain import confining_library, toolchain

_MOST_OUTPUT = 16 << 20
OUR_FAILURE = 70


def serve(control: socket.socket) -> None:
    _load_nvrtc()
    confining_library(), toolchain(), wheel_folders()  # cached here, or each child would look for them again
    children: dict[int, tuple[int, int]] = {}  # by the pipe that closes when it ends: its pid and its requester
    while True:
        for ready in select.select([control.fileno(), *children], [], [])[0]:
            if ready in children:
                _report(ready, *children.pop(ready))
                continue
            folder, requesters, _, _ = socket.recv_fds(control, 4096, 1)
            if not folder:
                for pid, _ in children.values():
                    os.kill(pid, signal.SIGKILL)
                return
            ended, alive = os.pipe()
            if (pid := os.fork()) == 0:
                _compile(Path(os.fsdecode(folder)), alive)
            os.close(alive)
            children[ended] = pid, requesters[0]


def _load_nvrtc() -> None:
    from cupy_backends.cuda.libs import nvrtc

    load_library()
    # The binding imports all of CuPy and NumPy, half a second's work, only to log which library it opens.
    stand_in = types.ModuleType("cupy")
    vars(stand_in)["_environment"] = types.SimpleNamespace(_log=logging.debug)
    sys.modules["cupy"] = stand_in
    try:
        nvrtc.getVersion()
    except (AttributeError, ImportError):  # another release of CuPy wants more of itself
        del sys.modules["cupy"]
    # The first compile opens a second library, which a confined child could not.
    first = compile_here(Job("__global__ void first(float* p) { *p = 0; }", minimal=True))
    if first.ptx is None:
        sys.exit(first.log)


def _report(ended: int, pid: int, requester: int) -> None:
    status = os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])
    with suppress(OSError):  # the requester may have been interrupted
        os.write(requester, b"%d" % status)
    os.close(requester)
    os.close(ended)


def _compile(folder: Path, alive: int) -> NoReturn:
    try:
        os.chdir(folder)
        job, limits = msgspec.msgpack.decode((folder / "job").read_bytes(), type=tuple[Job, sandbox.Limits])
        library = ctypes.CDLL("libstdc++.so.6")
        with (folder / "compiled").open("wb") as output:
            sandbox.confine(sandbox.Policy(folder, wheel_folders()[:1], limits), keep_fds=[output.fileno(), alive, 2])
            compiled = compile_here(job)
            if len(compiled.ptx or "") + len(compiled.log) > _MOST_OUTPUT:
                compiled = Compiled(None, limit="output")
            entries = re.findall(r"\.entry ([\w$]+)", compiled.ptx or "")
            demangled = {entry: _demangled(entry, library) for entry in entries}
            variables = re.findall(r"\.attribute\(\.managed\)(?: \.\w+| \d+)* ([\w$]+)", compiled.ptx or "")
            managed = {variable: _demangled(variable, library) for variable in variables}
            output.write(
                msgspec.msgpack.encode(msgspec.structs.replace(compiled, demangled=demangled, managed=managed))
            )
        os._exit(0)
    except MemoryError:
        os.abort()
    except BaseException as error:
        print(repr(error), file=sys.stderr, flush=True)
    os._exit(OUR_FAILURE)


def _demangled(name: str, library: ctypes.CDLL) -> str:
    demangle = library["__cxa_demangle"]
    demangle.restype = ctypes.c_char_p
    found = demangle(name.encode(), None, None, None) if name.startswith("_Z") else None
    return str(found.decode(errors="replace")) if found else name


if __name__ == "__main__":
    serve(socket.socket(fileno=0))
