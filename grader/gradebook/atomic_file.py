"""Writes a file so that it appears whole, or not at all."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from grader.errors import UsageError


@contextmanager
def write_atomically(path: Path) -> Iterator[IO[bytes]]:
    """Opens a temporary file, which replaces `path` if the block ends without an error."""
    if path.is_dir():
        raise UsageError(f"{path} is a folder. Name the file to write")
    if path.exists() and not path.is_file():  # such as /dev/stdout
        with path.open("wb") as stream:
            yield stream
        return
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name}.{os.getpid()}")
    try:
        with draft.open("wb") as stream:
            yield stream
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
