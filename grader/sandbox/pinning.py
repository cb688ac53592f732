"""Keeps Landlock's rules working on shared folders, such as WSL's /mnt/c.

A rule names an inode. 9p makes a new inode at each look-up of a path that nobody holds open, so the rule is accepted
and then never matches. Holding the path keeps its inode, and grants nothing: Landlock still checks every open.
"""

import fcntl
import os
import resource
from collections.abc import Iterable
from contextlib import suppress
from functools import cache
from pathlib import Path

from grader.sandbox import landlock

_STABLE_INODES = {b"ext4", b"xfs", b"btrfs", b"tmpfs", b"overlay"}
_FIRST_DESCRIPTOR = 1024  # those below are all that a confined program may use, and all that `select` can watch


def pin(paths: Iterable[str]) -> list[int]:
    """Returns descriptors for those paths that need it. Open them before the rules are made, and close them last."""
    descriptors = []
    for path in paths if landlock.version() else ():
        with suppress(FileNotFoundError):
            if _may_change_inodes(os.stat(path).st_dev):  # noqa: PTH116 (a Path costs five times the call)
                descriptors.append(_moved_up(os.open(path, os.O_PATH)))
    return descriptors


@cache
def _may_change_inodes(device: int) -> bool:
    """Asks the table of mounts, since `statfs` on 9p gives the type of the server's file system."""
    number = f"{os.major(device)}:{os.minor(device)}".encode()
    mounts = (line.split() for line in Path("/proc/self/mountinfo").read_bytes().splitlines())
    return any(words[2] == number and words[words.index(b"-") + 1] not in _STABLE_INODES for words in mounts)


def _moved_up(descriptor: int) -> int:
    """Renumbers a descriptor if the limit allows it, since an environment may have hundreds of packages to pin."""
    most = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
    try:
        resource.setrlimit(resource.RLIMIT_NOFILE, (most, most))
        moved = fcntl.fcntl(descriptor, fcntl.F_DUPFD_CLOEXEC, _FIRST_DESCRIPTOR)
    except (OSError, ValueError):
        return descriptor
    os.close(descriptor)
    return moved
