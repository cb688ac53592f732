"""A fork server that keeps NVRTC loaded, and gives each upload a confined worker.

Loading NVRTC costs ten times what a compile does. A request is a scratch folder, limits and a socket. The worker
answers jobs on that until it is closed.
"""

import ctypes
import gc
import logging
import os
import sys
import types
from multiprocessing.connection import Connection
from pathlib import Path

import msgspec

from grader import sandbox
from grader.cuda.compiler.nvrtc.binding import NvrtcJob, NvrtcResult, load_library, run_nvrtc
from grader.cuda.ptx import kernel_entries, parse_module
from grader.cuda.wheels import header_folders
from grader.sandbox.fork_server import serve
from grader.sandbox.toolchain import confining_library, toolchain

_MAX_OUTPUT_BYTES = 16 << 20
_demangle = ctypes.CDLL("libstdc++.so.6")["__cxa_demangle"]
_demangle.restype = ctypes.c_char_p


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
    msgspec.msgpack.encode(_with_ptx_read(first))  # so that no worker has to compile the patterns that this takes


def _work(request: bytes, sockets: list[int]) -> None:
    """Confines this process, and then compiles each job that arrives."""
    try:
        folder, limits = msgspec.msgpack.decode(request, type=tuple[bytes, sandbox.Limits])
        connection = Connection(sockets[0])
        policy = sandbox.Policy(Path(os.fsdecode(folder)), header_folders(), limits)
        sandbox.confine(policy, keep_fds=[*sockets, 2])
        while True:
            job = msgspec.msgpack.decode(connection.recv_bytes(), type=NvrtcJob)
            connection.send_bytes(msgspec.msgpack.encode(_with_ptx_read(run_nvrtc(job))))
    except (EOFError, ConnectionError):
        return
    except MemoryError:
        os.abort()


def _with_ptx_read(compiled: NvrtcResult) -> NvrtcResult:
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
        demangled={name: _demangled(name) for name in names},
    )


def _demangled(name: str) -> str:
    found = _demangle(name.encode(), None, None, None) if name.startswith("_Z") else None
    return str(found.decode(errors="replace")) if found else name


if __name__ == "__main__":
    gc.disable()  # the jobs make no cycles, and a worker that looked for any would copy all of our pages
    _load_nvrtc()
    confining_library(), toolchain(), header_folders()  # cached here, or each worker would look for them again
    serve(_work)
