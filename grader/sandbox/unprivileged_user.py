"""Runs student code as a user who owns nothing. This stands in for Landlock where root runs without it."""

import os
import stat
import sys
import tempfile
from functools import cache
from pathlib import Path

from grader.paths import PACKAGE, cache_folder
from grader.sandbox.policy import Policy
from grader.sandbox.toolchain import programs_on_path

# Ids that distributions leave unused, and that a container's usual map of 65,536 still covers.
_IDS = range(61_000, 65_000)


@cache
def is_possible() -> bool:
    """Returns whether we are root, and such a user could reach our files, our Python and the compiler."""
    if os.geteuid() != 0:
        return False
    ours = (PACKAGE, cache_folder(), Path(sys.prefix), Path(sys.base_prefix))
    # `admit` opens the temporary folders above ours, but not those above the compiler.
    needed = [above for path in ours for above in _folders_above(path) if not _is_temporary(above)]
    needed += [above for link in programs_on_path() for path in (link.parent, link) for above in _folders_above(path)]
    return all(map(_anyone_may_enter, needed))


def admit(policy: Policy) -> int:
    """Opens the policy's temporary folders to an unprivileged user, and returns that user's id.

    Each worker has its own id, so programs that run side by side cannot enter each other's folders. A program in the
    caller's own working folder is the caller's own (`mmgrade run`). It keeps their id, and -1 is returned.
    """
    folder = policy.folder.resolve()
    if folder == Path.cwd():
        return -1
    id = _IDS[os.getpid() % len(_IDS)]
    for path in (folder, *policy.readable):
        for above in _folders_above(path):
            if _is_temporary(above) and not _anyone_may_enter(above):
                _share(above, id, stat.S_IXGRP)
    for path in (folder, *folder.rglob("*")):
        if not path.is_symlink():
            _share(path, id, stat.S_IRWXG if path.is_dir() else stat.S_IRGRP | stat.S_IWGRP)
    return id


def _folders_above(path: Path) -> list[Path]:
    """Returns the folders that must be entered to reach a path, itself included."""
    real = path.resolve()
    return [above for above in (real, *real.parents) if above.is_dir()]


def _anyone_may_enter(folder: Path) -> bool:
    return bool(folder.stat().st_mode & stat.S_IXOTH)


def _is_temporary(folder: Path) -> bool:
    return any(Path(top).resolve() in folder.parents for top in (tempfile.gettempdir(), "/tmp"))


def _share(path: Path, group: int, rights: int) -> None:
    os.chown(path, 0, group)
    path.chmod(stat.S_IMODE(path.stat().st_mode) | rights)
