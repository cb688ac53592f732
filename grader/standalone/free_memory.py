"""Finds how much more memory this process can have before Linux ends it."""

import re
from contextlib import suppress
from pathlib import Path

# A control group's folder, and its files for the limit, in versions 2 and 1. Each has `memory.stat` beside them.
_GROUPS = (
    ("", "sys/fs/cgroup", "memory.max", "anon"),
    ("memory", "sys/fs/cgroup/memory", "memory.limit_in_bytes", "total_rss"),
)


def free_memory(root: Path = Path("/")) -> int:
    """Returns the bytes that are free on the machine, and within the limit of any container or batch job."""
    amounts = [1 << 62]
    with suppress(OSError, ValueError):
        amounts.append(1024 * _field(root / "proc/meminfo", "MemAvailable:"))
    for controller, mount, limit, used in _GROUPS:
        for group in _groups(root, controller):
            folder = root / mount / group
            with suppress(OSError, ValueError):  # "max" is no limit
                amounts.append(int((folder / limit).read_text()) - _field(folder / "memory.stat", used))
    return max(min(amounts), 0)


def _groups(root: Path, controller: str) -> list[Path]:
    """Returns this process's control group, and those that it lies in."""
    with suppress(OSError):
        if own := re.search(rf"^\d+:{controller}:/(.*)", (root / "proc/self/cgroup").read_text(), re.MULTILINE):
            return [Path(own[1]), *Path(own[1]).parents]
    return []


def _field(path: Path, name: str) -> int:
    words = path.read_text().split()
    return int(words[words.index(name) + 1])
