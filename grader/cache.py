"""What is built once from our own sources, and kept in the cache folder."""

import fcntl
import hashlib
import tempfile
from collections.abc import Callable, Iterable
from pathlib import Path


def fingerprint(settings: object, sources: Iterable[Path]) -> str:
    """For a folder's name, so that a change to either is built anew."""
    digest = hashlib.sha256(repr(settings).encode())
    for path in sorted(sources):
        digest.update(path.read_bytes())
    return digest.hexdigest()[:16]


def made_once(folder: Path, make: Callable[[Path], object]) -> Path:
    """`make` fills an empty folder. Others who ask meanwhile wait, and nobody sees it half made."""
    if folder.is_dir():
        return folder
    folder.parent.mkdir(exist_ok=True)
    with (folder.parent / f"{folder.name}.lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        try:
            if not folder.is_dir():
                with tempfile.TemporaryDirectory(dir=folder.parent) as scratch:
                    (staged := Path(scratch) / folder.name).mkdir()
                    make(staged)
                    staged.rename(folder)
        finally:
            fcntl.flock(lock, fcntl.LOCK_UN)  # closing is not enough, if another thread has forked meanwhile
    return folder
