"""Measures what a confined program is using, from outside it."""

import os
from collections import deque
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

_TICKS = os.sysconf("SC_CLK_TCK")
_ENTRY_BYTES = 16_384  # what a file is charged at least, so that empty ones are bounded too
_OLD_ENTRIES = 2_000  # under `mmgrade run` the folder is the user's own, and may be vast


class ProcessUsage(NamedTuple):
    """What a process and its descendants use. `tasks` counts threads and processes."""

    cpu_seconds: float
    tasks: int
    is_runnable: bool  # working, waiting for a core, or waiting for the disk
    has_sleeper: bool  # a thread that waits for something else, such as input


def of_processes(root: int) -> ProcessUsage:
    """Returns the usage of a process and all its descendants."""
    ticks, states, waiting = 0, [], [root]
    while waiting:
        process = Path(f"/proc/{waiting.pop()}")
        with suppress(OSError, IndexError):  # it may end while we look
            ticks += sum(map(int, _status(process)[11:15]))
            for task in (process / "task").iterdir():
                with suppress(OSError, IndexError):
                    states.append(_status(task)[0])
                    waiting += _children_of(task)
    return ProcessUsage(ticks / _TICKS, len(states), b"R" in states or b"D" in states, b"S" in states)


def bytes_written(folder: Path, since: float) -> int:
    """Returns the size of the files in the folder that have changed since that time."""
    total, old, waiting = 0, 0, deque([str(folder)])
    while waiting and old < _OLD_ENTRIES:
        with suppress(OSError), os.scandir(waiting.popleft()) as entries:
            for entry in entries:
                facts = entry.stat(follow_symlinks=False)
                if facts.st_ctime >= since:
                    total += max(facts.st_size, _ENTRY_BYTES)
                else:
                    old += 1
                if entry.is_dir(follow_symlinks=False):
                    waiting.append(entry.path)
    return total


def _status(task: Path) -> list[bytes]:
    """Returns the fields of /proc's `stat` file after the name, which may itself hold spaces and brackets."""
    return (task / "stat").read_bytes().rpartition(b")")[2].split()


def _children_of(task: Path) -> list[int]:
    """Returns the ids of the processes that a thread has started. `task` is its folder in /proc."""
    try:
        return [int(word) for word in (task / "children").read_bytes().split()]
    except FileNotFoundError:  # a kernel built without that file
        found = []
        for process in Path("/proc").glob("[0-9]*"):
            with suppress(OSError, IndexError):
                if _status(process)[1] == task.name.encode():
                    found.append(int(process.name))
        return found
