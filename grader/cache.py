"""Keeps what is built once from our own sources, and builds it again if it has been damaged."""

import fcntl
import hashlib
import os
import tempfile
from collections.abc import Callable, Iterable
from pathlib import Path

import msgspec

_MANIFEST = ".sizes.json"  # the size of each file in the folder, as it was made


def fingerprint(settings: object, sources: Iterable[Path]) -> str:
    """Returns a short digest of the settings and the files' contents, so that each version gets its own folder."""
    digest = hashlib.sha256(repr(settings).encode())
    for path in sorted(sources):
        digest.update(path.read_bytes())
    return digest.hexdigest()[:16]


def made_once(folder: Path, make: Callable[[Path], object]) -> Path:
    """Returns `folder`, after having `make` fill it if it is missing or one of its files is missing or cut short.

    `make` is given an empty folder elsewhere, so that nobody sees it half made. Others who ask meanwhile wait.
    """
    if _is_whole(folder):
        return folder
    folder.parent.mkdir(parents=True, exist_ok=True)
    with (folder.parent / f"{folder.name}.lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        try:
            if not _is_whole(folder):
                _make_afresh(folder, make)
        finally:
            fcntl.flock(lock, fcntl.LOCK_UN)  # closing is not enough, if another thread has forked meanwhile
    return folder


def _is_whole(folder: Path) -> bool:
    try:
        sizes = msgspec.json.decode((folder / _MANIFEST).read_bytes(), type=dict[str, int])
        # This is asked before every run, and a Path costs five times the call.
        return all(os.stat(f"{folder}/{name}").st_size == size for name, size in sizes.items())  # noqa: PTH116
    except (OSError, msgspec.DecodeError):
        return False


def _make_afresh(folder: Path, make: Callable[[Path], object]) -> None:
    with tempfile.TemporaryDirectory(dir=folder.parent) as scratch:
        staged = Path(scratch) / "new"
        staged.mkdir()
        make(staged)
        sizes = {str(path.relative_to(staged)): path.stat().st_size for path in staged.rglob("*") if path.is_file()}
        (staged / _MANIFEST).write_bytes(msgspec.json.encode(sizes))
        if folder.exists():
            folder.rename(Path(scratch) / "damaged")
        staged.rename(folder)
