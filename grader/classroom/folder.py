"""The output folder: where each file is, how it is written, and who may write."""

import errno
import fcntl
import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO, Literal, TypeVar

import msgspec

from grader.errors import UsageError

FORMAT = 1
STORE = ".mmgrade"
Shelf = Literal["uploads", "evidence", "marks", "left"]
Record = TypeVar("Record")


class _Stored(msgspec.Struct):
    format: int
    record: msgspec.Raw = msgspec.Raw()


class Folder:
    """Only the holder of `writing()` changes anything in it. Workers never do."""

    def __init__(self, root: Path) -> None:
        self.root = root
        self.index = root / "index.html"
        self.grades = root / "grades.csv"
        self.overrides = root / "overrides.yaml"
        self.store = root / STORE
        self.course = self.store / "class"

    def shelf(self, shelf: Shelf, student: str) -> Path:
        return self.store / shelf / student

    def students_on(self, shelf: Shelf) -> list[str]:
        return sorted(path.name for path in (self.store / shelf).glob("*"))

    def write(self, path: Path, data: bytes, durably: bool = False) -> None:
        """All or nothing. What can be made again is not worth waiting for the disk."""
        draft = self.store / "draft"
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            with draft.open("wb") as file:
                file.write(data)
                if durably:
                    file.flush()
                    os.fsync(file)
            draft.replace(path)
        except OSError as error:
            with suppress(OSError):
                draft.unlink()
            cause = "the disk is full" if error.errno in (errno.ENOSPC, errno.EDQUOT) else error.strerror
            raise UsageError(
                f"Could not write {path}: {cause}. All that was finished is kept. "
                "Put that right and run the same command again."
            ) from error

    @contextmanager
    def grading(self) -> Iterator[None]:
        with self._lock("grading") as lock:
            if not _taken(lock):
                raise UsageError(f"Another `mmgrade grade` is writing to {self.root}. Wait for it, or stop it.")
            yield

    @contextmanager
    def writing(self, on_wait: Callable[[], object] = lambda: None) -> Iterator[None]:
        """`grade` holds this throughout, and `review` while it saves."""
        with self._lock("writing") as lock:
            if not _taken(lock):
                on_wait()
                fcntl.lockf(lock, fcntl.LOCK_EX)
            yield

    def _lock(self, name: str) -> IO[bytes]:
        # A POSIX lock goes with its process, however that ends, and no forked child inherits it.
        self.store.mkdir(parents=True, exist_ok=True)
        return (self.store / f"{name}.lock").open("ab")


def _taken(lock: IO[bytes]) -> bool:
    try:
        fcntl.lockf(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except (BlockingIOError, PermissionError):
        return False
    return True


def packed(record: object) -> bytes:
    return msgspec.msgpack.encode({"format": FORMAT, "record": record})


def load(path: Path, kind: type[Record]) -> Record | None:
    """None if it is missing or damaged, since `grade` can make it again."""
    try:
        stored = msgspec.msgpack.decode(path.read_bytes(), type=_Stored)
        if stored.format > FORMAT:
            raise UsageError(
                f"{path} has format {stored.format}, from a newer mmgrade; this one reads format {FORMAT}. "
                "Upgrade, or grade into another folder."
            )
        return msgspec.msgpack.decode(stored.record, type=kind) if stored.format == FORMAT else None
    except (FileNotFoundError, msgspec.DecodeError, UnicodeDecodeError):
        return None
