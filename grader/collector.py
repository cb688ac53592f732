"""Suits Python's garbage collector to our processes, in which no cycle holds anything large."""

import atexit
import gc


def collect_garbage_seldom() -> None:
    """Spares a tenth of a grading's time, and a search of every module as the process ends."""
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)
