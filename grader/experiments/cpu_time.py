"""Limits what one submission may take of a worker, over all its builds and runs. Each has its own limits too."""

import os
import time

from grader.sandbox import usage


class OutOfTime(Exception):
    """A submission has used up its CPU time."""


class CpuTimeLimit:
    """Counts CPU time, with the compilers' and the program's, so that a busy machine changes no grade."""

    def __init__(self, cpu_seconds: float) -> None:
        self._deadline = _cpu_seconds_used() + cpu_seconds
        self._safe_until = _earliest_end_of(cpu_seconds)

    def check(self) -> None:
        """Raises OutOfTime if the time is up. It is called before each build and each run."""
        if time.monotonic() < self._safe_until:  # reading /proc takes as long as a small launch
            return
        left = self._deadline - _cpu_seconds_used()
        if left < 0:
            raise OutOfTime
        self._safe_until = _earliest_end_of(left)


def _earliest_end_of(cpu_seconds: float) -> float:
    """Returns the time on the clock at which all cores together could have used that much."""
    return time.monotonic() + cpu_seconds / (os.cpu_count() or 1)


def _cpu_seconds_used() -> float:
    return usage.of_processes(os.getpid()).cpu_seconds
