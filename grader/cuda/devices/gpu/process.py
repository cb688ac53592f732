"""Starts the process that owns the GPU, talks to it, and keeps it warm between runs."""

import mmap
import os
import socket
import subprocess
import sys
from collections import defaultdict
from multiprocessing.connection import Connection
from typing import Any

import msgspec

from grader.cuda.devices.gpu.turns import gpu_shared

# For starting, compiling and copying on a machine that may be very busy. Kernels have a watchdog of their own.
PATIENCE_SECONDS = 120.0
WINDOW_BYTES = 4 << 20  # of memory that both processes see, through which copies go
ENVIRONMENT = {
    "CUDA_CACHE_DISABLE": "1",  # or the driver keeps students' kernels in the home folder
    "CUDA_DEVICE_MAX_CONNECTIONS": "1",  # we use one stream, and a context with fewer queues starts sooner
    "NVIDIA_TF32_OVERRIDE": "0",
    "OPENBLAS_NUM_THREADS": "1",
}


class GpuError(Exception):
    """The GPU, its driver or our process failed. This is never the student's doing."""


class GpuProcess:
    """Calls the methods of worker.py's `Worker`. Calls that need no answer travel with the next that does."""

    def __init__(self) -> None:
        ours, theirs = socket.socketpair()
        window = os.memfd_create("window")
        os.ftruncate(window, WINDOW_BYTES)
        self.window = mmap.mmap(window, WINDOW_BYTES)
        arguments = map(str, (theirs.fileno(), window, os.getpid()))
        with theirs, os.fdopen(window):
            self._child = subprocess.Popen(
                [sys.executable, "-P", "-m", "grader.cuda.devices.gpu.worker", *arguments],
                env=os.environ | ENVIRONMENT | {"PYTHONPATH": os.pathsep.join(filter(None, sys.path))},
                pass_fds=[theirs.fileno(), window],
                stdin=subprocess.DEVNULL,
                process_group=0,  # Ctrl-C is for its parent to handle
            )
        self._connection = Connection(ours.detach())
        self._queued: list[tuple[str, tuple[object, ...]]] = []

    @property
    def alive(self) -> bool:
        """Whether the process is still running."""
        return self._child.poll() is None

    def tell(self, method: str, *arguments: object) -> None:
        """Queues a call that needs no answer."""
        self._queued.append((method, arguments))

    def ask(self, method: str, *arguments: object, seconds: float = 0.0) -> Any:
        """Sends the queued calls and this one, and returns its answer. It may take `seconds` longer than usual."""
        self.tell(method, *arguments)
        try:
            with gpu_shared():
                return self._exchange(PATIENCE_SECONDS + seconds)
        except BaseException:
            self.stop()  # an answer that came later would be taken for the next one
            raise

    def stop(self) -> None:
        """Ends the process, and with it the CUDA context."""
        self._connection.close()
        self._child.kill()
        self._child.wait()

    def _exchange(self, seconds: float) -> Any:
        calls, self._queued = self._queued, []
        try:
            self._connection.send_bytes(msgspec.msgpack.encode(calls))
            if not self._connection.poll(seconds):
                raise GpuError(f"the GPU did not answer in {seconds:.0f} s")
            error, answer = msgspec.msgpack.decode(self._connection.recv_bytes())
        except (EOFError, OSError) as cause:
            raise GpuError("the process that drives the GPU ended unexpectedly") from cause
        if error:
            raise GpuError(error)
        return answer


# By the id of their parent, so that a forked child does not take its parent's.
_warm: defaultdict[int, list[GpuProcess]] = defaultdict(list)


def take_process() -> GpuProcess:
    """Returns a warm process if there is one, and otherwise starts one."""
    while True:
        try:
            process = _warm[os.getpid()].pop()
        except IndexError:
            return GpuProcess()
        if process.alive:
            return process
        process.stop()


def keep_warm(process: GpuProcess) -> None:
    """Keeps a process for the next run."""
    _warm[os.getpid()].append(process)


def warm_up_gpu() -> None:
    """Starts a process and returns at once, so that its CUDA context is made while the first upload is built."""
    keep_warm(take_process())
