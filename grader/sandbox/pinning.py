"""Keeps Landlock's rules working on shared folders, such as WSL's /mnt/c.

A rule names an inode. 9p makes a new inode at each look-up of a path that nobody holds open, so the rule is accepted
and then never matches. Holding the path keeps its inode, and grants nothing: Landlock still checks every open.
"""

import ctypes
import fcntl
import os
import resource
from collections.abc import Iterable
from contextlib import suppress

from grader.sandbox import landlock

# ext4, XFS, Btrfs, tmpfs and overlayfs, as numbered in linux/magic.h
_STABLE_INODES = {0xEF53, 0x58465342, 0x9123683E, 0x01021994, 0x794C7630}
_FIRST_DESCRIPTOR = 1024  # those below are all that a confined program may use, and all that `select` can watch


def pin(paths: Iterable[str]) -> list[int]:
    """Returns descriptors for those paths that need it. Open them before the rules are made, and close them last."""
    descriptors = []
    for path in filter(_may_change_inode, paths if landlock.version() else ()):
        with suppress(FileNotFoundError):
            descriptors.append(_moved_up(os.open(path, os.O_PATH)))
    return descriptors


def _may_change_inode(path: str) -> bool:
    facts = (ctypes.c_ulong * 32)()  # a struct statfs, which starts with the type
    return landlock.LIBC.statfs(os.fsencode(path), facts) == 0 and facts[0] not in _STABLE_INODES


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
