"""Limits what one submission may take of a worker, over all its builds and runs. Each has its own limits too."""

import os

from grader.experiments.garbage import collect_garbage_if_grown
from grader.sandbox import usage


class OutOfTime(Exception):
    """A submission has used up its CPU time."""


class CpuTimeLimit:
    """Counts CPU time, with the compilers' and the program's, so that a busy machine changes no grade."""

    def __init__(self, cpu_seconds: float) -> None:
        self._deadline = _cpu_seconds_used() + cpu_seconds

    def check(self) -> None:
        """Raises OutOfTime if the time is up. It is called before each build and each run."""
        if _cpu_seconds_used() > self._deadline:
            raise OutOfTime
        collect_garbage_if_grown()


def _cpu_seconds_used() -> float:
    return usage.of_processes(os.getpid()).cpu_seconds
