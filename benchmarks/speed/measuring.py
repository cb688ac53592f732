"""Measures what the processes that we start take, and prints it as the rows of a table."""

import ctypes
import os
import resource
import statistics
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, suppress
from pathlib import Path
from typing import NamedTuple, TypeVar
from unittest.mock import patch

import psutil

Value = TypeVar("Value")
MMGRADE = (sys.executable, "-m", "grader")
_PR_SET_CHILD_SUBREAPER = 36


class Cost(NamedTuple):
    """What some work took. CPU time and memory are those of all our descendants together."""

    seconds: float
    cpu_seconds: float
    megabytes: float  # the highest sample of their resident sizes, in which a shared page counts for each


class Peer(NamedTuple):
    """What a cost is held against."""

    name: str
    seconds: float


def measured(work: Callable[[], Value], in_process: bool = False) -> tuple[Value, Cost]:
    """Does some work, and returns its value and its cost. With `in_process`, our own process counts too."""

    def sample() -> None:
        sizes.append(sum(_of_each(lambda process: process.memory_info().rss, in_process)) / 1e6)

    def watch() -> None:
        while not done.wait(min(max(0.1, (time.perf_counter() - start) / 20), 1)):  # sampling takes CPU time too
            sample()

    with suppress(ChildProcessError):
        while os.waitpid(-1, os.WNOHANG)[0]:  # the orphans of earlier work
            pass
    sizes, done, watcher = [], threading.Event(), threading.Thread(target=watch, daemon=True)
    cpu_before, start = _cpu_seconds(in_process), time.perf_counter()
    watcher.start()
    try:
        value = work()
        seconds = time.perf_counter() - start
    finally:
        done.set()
    watcher.join()
    sample()
    return value, Cost(seconds, _cpu_seconds(in_process) - cpu_before, max(sizes))


def command(*words: str | Path, status: int | None = 0) -> tuple[subprocess.CompletedProcess[str], Cost]:
    """Runs a command from start to exit. It must exit with `status`, unless that is None."""
    ran, cost = measured(lambda: subprocess.run(words, stdin=subprocess.DEVNULL, capture_output=True, text=True))
    assert status in (None, ran.returncode), ran
    return ran, cost


def median(costs: Iterable[Cost]) -> Cost:
    """Returns the median of each figure."""
    return Cost(*map(statistics.median, zip(*costs, strict=True)))


def cache_in(folder: Path) -> AbstractContextManager[object]:
    """Has the commands keep their caches in this folder, so that the first of them starts with none."""
    top = folder.resolve()
    return patch.dict(os.environ, XDG_CACHE_HOME=str(top / "cache"), CUDA_CACHE_PATH=str(top / "jit"))


def adopt_orphans() -> None:
    """Keeps a process among our descendants if its parent ends first, so that its CPU time still counts."""
    ctypes.CDLL(None).prctl(_PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)


def header() -> None:
    """Prints the head of a table."""
    print("| Work | Time | CPU time | Memory | Peer | Peer's time | Ratio |\n|---|---:|---:|---:|---|---:|---:|")


def row(work: str, ours: Cost, peer: Peer) -> None:
    """Prints one row of a table."""
    ratio = peer.seconds / ours.seconds
    figures = _duration(ours.seconds), _duration(ours.cpu_seconds), f"{ours.megabytes:,.0f} MB"
    shown = f"{ratio:,.0f}x" if ratio >= 100 else f"{ratio:.1f}x" if ratio >= 10 else f"{ratio:.2f}x"
    print(f"| {' | '.join((work, *figures, peer.name, _duration(peer.seconds), shown))} |", flush=True)


def _duration(seconds: float) -> str:
    return f"{1000 * seconds:.0f} ms" if seconds < 1 else f"{seconds:.3g} s" if seconds < 100 else f"{seconds:,.0f} s"


def _cpu_seconds(in_process: bool) -> float:
    """Returns the CPU time so far of the descendants that have ended, and of those that are still there."""
    ended = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    others = sum(_of_each(lambda process: sum(process.cpu_times()[:4]), with_own=False))
    return ended + others + in_process * time.process_time()


def _of_each(figure: Callable[[psutil.Process], float], with_own: bool) -> Iterator[float]:
    own = psutil.Process()
    for process in own.children(recursive=True) + [own] * with_own:
        with suppress(psutil.Error):  # compilers come and go
            yield figure(process)
