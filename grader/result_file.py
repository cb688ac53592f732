"""A result as the bytes of `result.json`, and back."""

from pathlib import Path
from typing import TypeVar

import msgspec

from grader.errors import UsageError
from grader.result import FORMAT, Result

Record = TypeVar("Record")


class _Versioned(msgspec.Struct):
    format: int


def result_json(result: Result) -> bytes:
    return msgspec.json.format(msgspec.json.encode(result), indent=1) + b"\n"


def read_result_as(path: Path, kind: type[Record]) -> Record:
    """`kind` is Result, or a record with only the fields that the caller needs."""
    data = path.read_bytes()
    try:
        if (version := msgspec.json.decode(data, type=_Versioned).format) != FORMAT:
            origin = ", from a newer mmgrade" if version > FORMAT else ""
            raise UsageError(f"{path} has format {version}{origin}. This mmgrade reads format {FORMAT}")
        return msgspec.json.decode(data, type=kind)
    except (msgspec.DecodeError, UnicodeDecodeError) as error:
        raise UsageError(f"{path} cannot be read as a result ({error}). Run `mmgrade grade` again") from error
