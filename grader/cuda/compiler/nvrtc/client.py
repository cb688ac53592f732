"""Sends jobs to the workers of this process's NVRTC server. Any thread may."""

import os
import re
import signal
import socket
import tempfile
import threading
from contextlib import closing, suppress
from multiprocessing.connection import Connection
from pathlib import Path

import msgspec
from cachetools import LRUCache

from grader.cuda.compiler.confined import check_disk
from grader.cuda.compiler.nvrtc.binding import NvrtcJob, NvrtcResult
from grader.cuda.compiler.starting import nvrtc_server
from grader.cuda.compiler.toolchain import BuildError
from grader.cuda.wheels import header_folders
from grader.sandbox import Limits, Policy, require_readable
from grader.sandbox.fork_server import ForkedProcess, ForkServer, ServerDied

CPU_SECONDS = 20  # of one worker; cooperative groups, the slowest honest case, take 2
_MAX_ANSWER_BYTES = 64 << 20
_MAX_CACHED_BYTES = 1 << 20
# How NVRTC ends when its time, its stack or its memory does.
_LIMIT_BY_STATUS = {-signal.SIGXCPU: "cpu", -signal.SIGSEGV: "memory", -signal.SIGABRT: "memory"}

# A kernel that reads its size from the matrix is the same text at every size, and is compiled once.
_results: LRUCache[NvrtcJob, NvrtcResult] = LRUCache(16)
_results_lock = threading.Lock()


def remember(job: NvrtcJob, result: NvrtcResult) -> None:
    """Keeps the result for the next time that any session has this job, unless it is large or met a limit."""
    if not result.limit and len(job.source) + len(result.ptx or "") < _MAX_CACHED_BYTES:
        with _results_lock:
            _results[job] = result


class _Worker:
    """One confined process that compiles job after job."""

    def __init__(self, parent: ForkServer, folder: Path) -> None:
        self.server, self.folder = parent, folder
        jobs, their_jobs = socket.socketpair()
        self._jobs = Connection(jobs.detach())
        request = msgspec.msgpack.encode((os.fsencode(folder), Limits(cpu_seconds=CPU_SECONDS)))
        with their_jobs:
            self._process = ForkedProcess(parent, request, [their_jobs.fileno()])

    def compile(self, job: NvrtcJob) -> NvrtcResult | None:
        """Returns the result, or None if the worker has died."""
        try:
            self._jobs.send_bytes(msgspec.msgpack.encode(job))
            result = msgspec.msgpack.decode(self._jobs.recv_bytes(_MAX_ANSWER_BYTES), type=NvrtcResult)
        except (EOFError, OSError):
            return None
        return msgspec.structs.replace(result, ptx=result.ptx and _with_plain_file_names(result.ptx, self.folder))

    def wait(self) -> int | None:
        """Ends the worker and returns its exit status, or None if the server has died."""
        self._jobs.close()
        with closing(self._process), suppress(ServerDied):
            return self._process.wait()
        return None

    def close(self) -> None:
        """Ends the worker, without waiting for it."""
        self._jobs.close()
        self._process.close()


class NvrtcSession:
    """Compiles for one upload, in a worker that stays warm between jobs, which halves their time.

    No worker serves two uploads, so nothing that one student's text does to NVRTC can reach another's.
    """

    def __init__(self, scratch: Path) -> None:
        self._scratch = scratch
        self._idle: list[_Worker] = []  # more than one only if threads have compiled at the same time
        self._lock = threading.Lock()

    def compile(self, job: NvrtcJob) -> NvrtcResult:
        """Returns the result of the job. Raises BuildError if NVRTC fails for a reason that is not the text's."""
        with _results_lock:
            result = _results.get(job)
        if result is None:
            result = self._in_warm_worker(job) or self._in_new_worker(job)
            self._require_headers(result)
            remember(job, result)
        return result

    def close(self) -> None:
        """Ends the workers."""
        with self._lock:
            while self._idle:
                self._idle.pop().close()

    def _require_headers(self, result: NvrtcResult) -> None:
        """Raises SandboxRefusal if a header that NVRTC could not open is one of NVIDIA's, and is there."""
        if names := re.findall(r'open source file "([^"\0\n]{1,500})"', result.log):
            policy = Policy(Path(tempfile.mkdtemp(dir=self._scratch)), header_folders())
            require_readable((folder / name for name in names for folder in header_folders()), policy)

    def _in_warm_worker(self, job: NvrtcJob) -> NvrtcResult | None:
        """Returns None if there is no worker or it met a limit, of which earlier jobs have used a part."""
        with self._lock:
            worker = self._idle.pop() if self._idle else None
        if worker is None:
            return None
        result = worker.compile(job)
        if result is None or result.limit:
            worker.close()
            return None
        self._idle.append(worker)
        return result

    def _in_new_worker(self, job: NvrtcJob, dead: ForkServer | None = None) -> NvrtcResult:
        worker = _Worker(nvrtc_server(dead), Path(tempfile.mkdtemp(dir=self._scratch)))
        if result := worker.compile(job):
            self._idle.append(worker)
            return result
        status = worker.wait()
        if status is None and dead is None:
            return self._in_new_worker(job, dead=worker.server)
        check_disk(worker.folder)
        if status in _LIMIT_BY_STATUS:
            return NvrtcResult(None, limit=_LIMIT_BY_STATUS[status])
        raise BuildError(f"NVRTC stopped, and `mmgrade doctor` may say more: {worker.server.last_error() or status}")


def _with_plain_file_names(ptx: str, folder: Path) -> str:
    """Names files as the student did. NVRTC puts its working folder before each, and spells non-ASCII in octal."""

    def restore(directive: re.Match[str]) -> str:
        plain = re.sub(rb"\\([23][0-7]{2})", lambda octal: bytes([int(octal[1], 8)]), directive[0].encode())
        return plain.decode(errors="replace").replace(f'"{folder.resolve()}/', '"')

    return re.sub(r"\n\t\.file.*", restore, ptx)
