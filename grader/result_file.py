"""Writes and reads `result.json`."""

from pathlib import Path
from typing import TypeVar

import msgspec

from grader.errors import UsageError
from grader.result import FORMAT, Result

Record = TypeVar("Record")


class _Versioned(msgspec.Struct):
    format: int


def result_json(result: Result) -> bytes:
    """Returns the contents of `result.json`."""
    return msgspec.json.format(msgspec.json.encode(result), indent=1) + b"\n"


def read_result_as(path: Path, kind: type[Record]) -> Record:
    """Reads a `result.json` as a Result, or as a record with only the fields that the caller needs."""
    data = path.read_bytes()
    try:
        if (version := msgspec.json.decode(data, type=_Versioned).format) != FORMAT:
            origin = ", from a newer mmgrade" if version > FORMAT else ""
            raise UsageError(f"{path} has format {version}{origin}. This mmgrade reads format {FORMAT}")
        return msgspec.json.decode(data, type=kind)
    except (msgspec.DecodeError, UnicodeDecodeError) as error:
        raise UsageError(f"{path} cannot be read as a result ({error}). Run `mmgrade grade` again") from error
