"""Suits Python's garbage collector to a process that grades, or that holds a class."""

import atexit
import gc


def collect_garbage_seldom() -> None:
    """Spares a tenth of a grading's time, and a search of every module as the process ends."""
    gc.set_threshold(100_000)  # no cycle of theirs holds anything large
    atexit.register(gc.freeze)
