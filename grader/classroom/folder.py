"""The graded folder: where each file is, how it is read and written, and who may write."""

import errno
import fcntl
import os
import secrets
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO, Literal, TypeVar

import msgspec

from grader.classroom.migrations import FROM_FORMAT_1
from grader.classroom.stored import FORMAT
from grader.errors import UsageError

STORE = ".mmgrade"
Subfolder = Literal["uploads", "evidence", "marks", "errors", "left"]
Record = TypeVar("Record")


class UnreadableRecord(UsageError):
    """A stored file is missing or damaged. Grading again makes it anew."""


class _Envelope(msgspec.Struct):
    """What every stored file holds."""

    format: int
    record: msgspec.Raw = msgspec.Raw()


class GradedFolder:
    """The folder that `grade --out` names. Only the holder of `write_lock()` changes it, and workers never do."""

    def __init__(self, root: Path) -> None:
        self.root = root
        self.index = root / "index.html"
        self.grades = root / "grades.csv"
        self.overrides = root / "overrides.yaml"
        self.store = root / STORE
        self.class_file = self.store / "class"
        self.history = self.store / "history.jsonl"

    def stored(self, subfolder: Subfolder, student: str) -> Path:
        """Returns the path of one of a student's stored files."""
        return self.store / subfolder / student

    def students_in(self, subfolder: Subfolder) -> list[str]:
        """Returns the students who have a stored file of that kind."""
        return sorted(path.name for path in (self.store / subfolder).glob("*"))

    def write(self, path: Path, data: bytes, durably: bool = False) -> None:
        """Replaces a file whole or not at all. With `durably`, it is on the disk by the time this returns."""
        temporary = self.store / f"writing-{secrets.token_hex(8)}.tmp"
        with suppress(OSError):
            if not durably and path.stat().st_size == len(data) and path.read_bytes() == data:
                return  # replacing a file is slow, and a regrade leaves most as they were
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            temporary.write_bytes(data)
            if durably:
                _flush_to_disk(temporary)
            temporary.replace(path)
            if durably:
                _flush_to_disk(path.parent)
        except OSError as error:
            with suppress(OSError):
                temporary.unlink()
            raise _not_written(path, error) from error

    def append_lines(self, path: Path, lines: bytes) -> None:
        """Adds lines to a file, and returns once they are on the disk."""
        try:
            with path.open("a+b") as file:
                is_cut = file.tell() and os.pread(file.fileno(), 1, file.tell() - 1) != b"\n"
                file.write(b"\n" + lines if is_cut else lines)
            _flush_to_disk(path)
        except OSError as error:
            raise _not_written(path, error) from error

    def write_all(self, files: Mapping[str, bytes]) -> None:
        """Writes files in order, each by its path inside the folder."""
        for name, data in files.items():
            self.write(self.root / name, data)

    @property
    def unfinished_regrades(self) -> list[Path]:
        """A file for each regrade that is under way or was stopped, since the last that ran to its end."""
        return list(self.store.glob("regrade-*"))

    @contextmanager
    def regrade_noted(self) -> Iterator[None]:
        """Notes that the grades are to be replaced. A refusal takes the note back, and a kill or Ctrl-C leaves it."""
        note = self.store / f"regrade-{secrets.token_hex(8)}"
        if self.class_file.exists():
            note.touch()
        try:
            yield
        except (UsageError, OSError):
            note.unlink(missing_ok=True)
            raise
        for note in self.unfinished_regrades:
            note.unlink(missing_ok=True)

    @contextmanager
    def grading_lock(self) -> Iterator[None]:
        """Refuses a second `grade`, and then takes the write lock for as long as this one lasts."""
        with self._open_lock("grading") as lock:
            if not _try_lock(lock):
                raise UsageError(f"Another `mmgrade grade` is writing to {self.root}. Wait for it, or stop it.")
            with self.write_lock():
                for leftover in self.store.glob("writing-*.tmp"):  # of a process that was killed
                    leftover.unlink()
                yield

    @contextmanager
    def write_lock(self, on_wait: Callable[[], object] = lambda: None) -> Iterator[None]:
        """Waits until no other thread or process is writing. `on_wait` is called first if there is a wait."""
        with self._open_lock("writing") as lock:
            if not _try_lock(lock):
                on_wait()
                fcntl.flock(lock, fcntl.LOCK_EX)
            yield

    def _open_lock(self, name: str) -> IO[bytes]:
        # flock belongs to the open file, so it excludes threads too, and it ends with the process however that ends.
        self.store.mkdir(parents=True, exist_ok=True)
        return (self.store / f"{name}.lock").open("ab")


def encode_record(record: object) -> bytes:
    """Returns the bytes of a stored file."""
    return msgspec.msgpack.encode({"format": FORMAT, "record": record})


def read_record(path: Path, kind: type[Record]) -> Record:
    """Reads a stored file of this format or an earlier one. Raises UnreadableRecord if it is missing or damaged."""
    try:
        envelope = msgspec.msgpack.decode(path.read_bytes(), type=_Envelope)
        if envelope.format > FORMAT:
            raise UsageError(
                f"{path} has format {envelope.format}, from a newer mmgrade; this one reads formats up to {FORMAT}. "
                "Upgrade, or grade into another folder."
            )
        if envelope.format == 1 and kind in FROM_FORMAT_1:
            return msgspec.convert(FROM_FORMAT_1[kind](msgspec.msgpack.decode(envelope.record)), kind)
        return msgspec.msgpack.decode(envelope.record, type=kind)
    except (FileNotFoundError, msgspec.DecodeError, ValueError, KeyError, TypeError) as error:
        cause = "is missing" if isinstance(error, FileNotFoundError) else f"is damaged ({error})"
        raise UnreadableRecord(
            f"{path} {cause}. Run `mmgrade grade` again to make it anew; your decisions are safe in overrides.yaml."
        ) from error


def read_if_intact(path: Path, kind: type[Record]) -> Record | None:
    """Returns the stored record, or None if `grade` must make it anew."""
    try:
        return read_record(path, kind)
    except UnreadableRecord:
        return None


def _not_written(path: Path, error: OSError) -> UsageError:
    cause = "the disk is full" if error.errno in (errno.ENOSPC, errno.EDQUOT) else error.strerror
    return UsageError(
        f"Could not write {path}: {cause}. All that was finished is kept. "
        "Put that right and run the same command again."
    )


def _try_lock(lock: IO[bytes]) -> bool:
    try:
        fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        return False
    return True


def _flush_to_disk(path: Path) -> None:
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)
