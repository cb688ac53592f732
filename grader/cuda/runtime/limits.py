"""How much a run may do. Every limit is a count or CPU time, so that a busy machine does not change how a run ends."""

import time
from collections.abc import Sequence

from msgspec import Struct

from grader.cuda.runtime.errors import flooded, timed_out
from grader.cuda.runtime.hardware import MEMORY_BYTES
from grader.cuda.runtime.trace import CallFunction, HostJob
from grader.sandbox import Limits

MIB = 1 << 20
_DAY, _SERVING_SECONDS = 86_400, 30


class RunLimits(Struct, frozen=True):
    """The limits of one run: on the program's own process, and on the work that we do for it."""

    process: Limits
    launches: int
    requests: int = 30_000
    argument_bytes: int = 2 * MIB  # of all launches' arguments, which the trace keeps
    serving_seconds: float = _SERVING_SECONDS  # of our own CPU time, the CPU device's included
    device_bytes: int = 1024 * MIB  # of a real GPU, which other workers share; the CPU device has a limit of its own
    mapped_bytes: int = 256 * MIB  # of managed and pinned memory, which the program's process holds too
    all_cores: bool = False  # a library's arithmetic may use more than one

    @classmethod
    def of(cls, jobs: Sequence[HostJob]) -> "RunLimits":
        """Returns the limits for the jobs of one process. An interactive one has a person who can stop it."""
        if isinstance(job := jobs[0], CallFunction):
            calls = [each for each in jobs if isinstance(each, CallFunction)]
            process, launches = (
                _unattended(sum(each.cpu_seconds for each in calls)),
                sum(each.launches for each in calls),
            )
            return cls(process, launches, serving_seconds=_SERVING_SECONDS * len(calls))
        if job.interactive:
            process = Limits(_DAY, _DAY, memory_bytes=16_384 * MIB, file_bytes=1024 * MIB, output_bytes=1024 * MIB)
            return cls(
                process,
                launches=50_000,
                requests=300_000,
                argument_bytes=32 * MIB,
                serving_seconds=_DAY,
                device_bytes=2 * MEMORY_BYTES,  # the GPU's, and as much pinned memory
                mapped_bytes=MEMORY_BYTES,
                all_cores=True,
            )
        return cls(_unattended(job.cpu_seconds), launches=5_000)


def _unattended(cpu_seconds: float) -> Limits:
    # A correct program may still print a line for every step of its work.
    return Limits(cpu_seconds=cpu_seconds, idle_seconds=3, output_bytes=8 * MIB)


class UsageMeter:
    """Counts the work that we do for a program, and raises `RunEnded` when it passes a limit."""

    def __init__(self, limits: RunLimits) -> None:
        self._limits = limits
        self._requests = 0
        self._launches = 0
        self._deadline = time.thread_time() + limits.serving_seconds

    def count_request(self) -> None:
        """Counts one request from the program, and checks the time."""
        self._requests += 1
        if self._requests > self._limits.requests:
            raise flooded("calls", self._limits.requests)
        self.check_time()

    def count_launch(self) -> None:
        """Counts one kernel launch."""
        self._launches += 1
        if self._launches > self._limits.launches:
            raise flooded("launches", self._limits.launches)

    def check_time(self) -> None:
        """Checks the CPU time that this thread has spent serving the program."""
        if time.thread_time() > self._deadline:
            raise timed_out("device-time", self._limits.serving_seconds)
