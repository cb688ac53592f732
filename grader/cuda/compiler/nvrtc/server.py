"""A process that keeps NVRTC loaded, and forks a confined worker for each upload.

Loading NVRTC costs ten times what a compile does. The server starts afresh, so it has never held a rubric, and it
never reads a student's text: only its workers do. It ends, with them, when the grader's end of its socket closes.

A request is a scratch folder, limits and two sockets. The worker answers jobs on the first until it is closed. The
server sends the worker's exit status down the second.
"""

import ctypes
import logging
import os
import select
import signal
import socket
import sys
import types
from contextlib import suppress
from multiprocessing.connection import Connection
from pathlib import Path
from typing import NoReturn

import msgspec

from grader import sandbox
from grader.cuda.compiler.nvrtc.binding import NvrtcJob, NvrtcResult, load_library, run_nvrtc
from grader.cuda.ptx import kernel_entries, parse_module
from grader.cuda.wheels import header_folders
from grader.sandbox.toolchain import confining_library, toolchain

_MAX_OUTPUT_BYTES = 16 << 20
_OUR_FAILURE = 70


def serve(control: socket.socket) -> None:
    """Starts a worker for each request, until the socket closes."""
    _load_nvrtc()
    confining_library(), toolchain(), header_folders()  # cached here, or each worker would look for them again
    workers: dict[int, tuple[int, int]] = {}  # by the pipe that closes when it ends: its pid and its status socket
    while True:
        for ready in select.select([control.fileno(), *workers], [], [])[0]:
            if ready in workers:
                _report_exit(ready, *workers.pop(ready))
                continue
            request, sockets, _, _ = socket.recv_fds(control, 8192, 2)
            if not request:
                for pid, _ in workers.values():
                    os.kill(pid, signal.SIGKILL)
                return
            jobs, status = sockets
            ended, alive = os.pipe()
            if (pid := os.fork()) == 0:
                _work(request, jobs, alive)
            os.close(alive)
            os.close(jobs)
            workers[ended] = pid, status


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
    # The first compile opens a second library, which a confined worker could not.
    first = run_nvrtc(NvrtcJob("__global__ void first(float* p) { *p = 0; }", minimal=True))
    if first.ptx is None:
        sys.exit(first.log)


def _report_exit(ended: int, pid: int, status_socket: int) -> None:
    status = os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])
    with suppress(OSError):  # the grader asks only if the worker died on a job
        os.write(status_socket, b"%d" % status)
    os.close(status_socket)
    os.close(ended)


def _work(request: bytes, jobs: int, alive: int) -> NoReturn:
    """Confines this process, and then compiles each job that arrives."""
    try:
        folder, limits = msgspec.msgpack.decode(request, type=tuple[bytes, sandbox.Limits])
        library, connection = ctypes.CDLL("libstdc++.so.6"), Connection(jobs)
        policy = sandbox.Policy(Path(os.fsdecode(folder)), header_folders(), limits)
        sandbox.confine(policy, keep_fds=[jobs, alive, 2])
        while True:
            job = msgspec.msgpack.decode(connection.recv_bytes(), type=NvrtcJob)
            connection.send_bytes(msgspec.msgpack.encode(_with_ptx_read(run_nvrtc(job), library)))
    except (EOFError, ConnectionError):
        os._exit(0)
    except MemoryError:
        os.abort()
    except BaseException as error:
        print(repr(error), file=sys.stderr, flush=True)
    os._exit(_OUR_FAILURE)


def _with_ptx_read(compiled: NvrtcResult, library: ctypes.CDLL) -> NvrtcResult:
    """Adds what the PTX declares to the result."""
    if len(compiled.ptx or "") + len(compiled.log) > _MAX_OUTPUT_BYTES:
        return NvrtcResult(None, limit="output")
    if compiled.ptx is None:
        return compiled
    module = parse_module(compiled.ptx)
    names = [*module.kernel_names, *module.managed_variables, *module.external_functions]
    return msgspec.structs.replace(
        compiled,
        entries=tuple(kernel_entries(compiled.ptx).values()),
        managed_variables=tuple(module.managed_variables),
        external_functions=module.external_functions,
        demangled={name: _demangled(name, library) for name in names},
    )


def _demangled(name: str, library: ctypes.CDLL) -> str:
    demangle = library["__cxa_demangle"]
    demangle.restype = ctypes.c_char_p
    found = demangle(name.encode(), None, None, None) if name.startswith("_Z") else None
    return str(found.decode(errors="replace")) if found else name


if __name__ == "__main__":
    serve(socket.socket(fileno=0))
