"""Limits what one submission may take of a worker, over all its builds and runs. Each has its own limits too."""

import gc
import os
from mmap import PAGESIZE
from pathlib import Path

from grader.sandbox import usage

_GROWTH_WORTH_COLLECTING = 80 << 20  # bytes


class OutOfTime(Exception):
    """A submission has used up its CPU time."""


class CpuTimeLimit:
    """Counts CPU time, with the compilers' and the program's, so that a busy machine changes no grade."""

    def __init__(self, cpu_seconds: float) -> None:
        self._deadline = _cpu_seconds_used() + cpu_seconds
        self._resident_before = _resident_bytes()

    def check(self) -> None:
        """Raises OutOfTime if the time is up. It is called before each build and each run."""
        if _cpu_seconds_used() > self._deadline:
            raise OutOfTime
        # Python collects by the count of objects, and the last run's device is a few objects that may be very large.
        if _resident_bytes() - self._resident_before > _GROWTH_WORTH_COLLECTING:
            gc.collect()
            self._resident_before = _resident_bytes()


def _cpu_seconds_used() -> float:
    return usage.of_processes(os.getpid()).cpu_seconds


def _resident_bytes() -> int:
    return int(Path("/proc/self/statm").read_bytes().split()[1]) * PAGESIZE
