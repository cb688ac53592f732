"""A stand-in for a working folder that the sandbox cannot open, or that lacks the files which a notebook writes."""

import os
import shutil
import tempfile
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from grader.cuda.runtime.host.python_process import write_files

MOST_ENTRIES, MOST_MEGABYTES = 2000, 256


@contextmanager
def working_copy(folder: Path, added: dict[str, str]) -> Iterator[Path]:
    """Yields a copy of the folder with these files added, and afterwards copies back each that was written there."""
    with tempfile.TemporaryDirectory(prefix="mmgrade-") as scratch:
        copy = Path(scratch).resolve()
        write_files(added, copy)  # first, so that none is written through a link
        _copy_top(folder, copy)
        before = _modified_times(copy)
        try:
            yield copy
        finally:
            for path, _ in _modified_times(copy).items() - before.items():
                target = folder / (name := path.relative_to(copy))
                if str(name) in added and target.exists():  # the person's own, which the program never saw
                    continue
                if target.resolve().is_relative_to(folder.resolve()):  # the program may have replaced a link
                    target.parent.mkdir(parents=True, exist_ok=True)
                    shutil.copyfile(path, target)


def _copy_top(folder: Path, copy: Path) -> None:
    """Copies the upper levels first. What is hidden or past the limits becomes a link, so it is never overwritten."""
    waiting, entries, room = deque(folder.iterdir()), MOST_ENTRIES, MOST_MEGABYTES << 20
    while waiting:
        source, entries = waiting.popleft(), entries - 1
        target = copy / source.relative_to(folder)
        is_wanted = entries >= 0 and not source.is_symlink() and os.access(source, os.R_OK)
        if target.is_file() or source == copy:  # it was added, or the temporary folder lies in this one
            continue
        if is_wanted and source.is_dir() and not source.name.startswith("."):
            target.mkdir(exist_ok=True)
            waiting += source.iterdir()
        elif target.exists():
            continue
        elif is_wanted and source.is_file() and (size := source.stat().st_size) <= room:
            shutil.copy2(source, target)
            room -= size
        else:
            target.symlink_to(source)


def _modified_times(folder: Path) -> dict[Path, int]:
    return {path: path.stat().st_mtime_ns for path in folder.rglob("*") if not path.is_symlink() and path.is_file()}
