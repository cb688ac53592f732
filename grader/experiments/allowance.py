"""What one submission may take of a worker, over all its builds and runs. Each of those has its own limits too."""

import gc
import os
from mmap import PAGESIZE
from pathlib import Path

from grader.sandbox import usage

_LARGE_BYTES = 160 << 20


class OutOfTime(Exception):
    pass


class CpuTimeLimit:
    """CPU time, the compilers' and the program's included, so that a busy machine changes nothing."""

    def __init__(self, cpu_seconds: float) -> None:
        self._deadline = _used() + cpu_seconds

    def before_a_step(self) -> None:
        if _used() > self._deadline:
            raise OutOfTime
        # Python collects by the count of objects, and the last run's device is a few objects that may be very large.
        if _resident_bytes() > _LARGE_BYTES:
            gc.collect()


def _used() -> float:
    return usage.of_processes(os.getpid()).cpu_seconds


def _resident_bytes() -> int:
    return int(Path("/proc/self/statm").read_bytes().split()[1]) * PAGESIZE
