"""How much a run may do. Every limit is a count or CPU time, so that a busy machine changes no ending."""

import time

from msgspec import Struct

from grader.cuda.runtime.failures import Ended
from grader.cuda.runtime.trace import CallFunction, Ending, RunMain
from grader.sandbox import Limits

MIB = 1 << 20
KILLED = 137  # as a shell shows SIGKILL
_DAY = 86_400
_MAIN_SECONDS = 3.1  # Linux ends a program at the next whole second, and we must first ask it where it is


class Budget(Struct, frozen=True):
    process: Limits
    launches: int
    requests: int = 30_000
    payload_bytes: int = 2 * MIB  # of kernels' arguments, which the trace keeps
    serving_seconds: float = 30  # of our own CPU time, the CPU device's included

    @classmethod
    def of(cls, job: CallFunction | RunMain) -> "Budget":
        if isinstance(job, CallFunction):
            return cls(_graded(job.cpu_seconds), job.launches)
        if job.interactive:
            limits = Limits(_DAY, _DAY, memory_bytes=8192 * MIB, file_bytes=1024 * MIB, output_bytes=1024 * MIB)
            return cls(limits, launches=50_000, requests=300_000, payload_bytes=32 * MIB, serving_seconds=_DAY)
        return cls(_graded(_MAIN_SECONDS), launches=5_000)


def _graded(cpu_seconds: float) -> Limits:
    """A right solution may still print a line for every multiplication."""
    return Limits(cpu_seconds=cpu_seconds, idle_seconds=3, output_bytes=8 * MIB)


class Meter:
    """Ends the run when the work that we do for it passes the budget."""

    def __init__(self, budget: Budget) -> None:
        self._budget = budget
        self._requests = 0
        self._launches = 0
        self._deadline = time.thread_time() + budget.serving_seconds

    def count_request(self) -> None:
        self._requests += 1
        if self._requests > self._budget.requests:
            raise Ended(Ending("flooded", KILLED, cause="calls", amount=self._budget.requests))
        self.check_time()

    def count_launch(self) -> None:
        self._launches += 1
        if self._launches > self._budget.launches:
            raise Ended(Ending("flooded", KILLED, cause="launches", amount=self._budget.launches))

    def check_time(self) -> None:
        if time.thread_time() > self._deadline:
            raise Ended(Ending("timed-out", KILLED, cause="device-time", amount=self._budget.serving_seconds))
