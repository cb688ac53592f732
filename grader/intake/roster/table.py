"""Reads a roster or gradebook as a spreadsheet saved it, and changes cells while every other byte stays."""

import csv
import io
import re
from collections import Counter
from collections.abc import Collection, Mapping
from functools import cached_property
from pathlib import Path

from msgspec import Struct

from grader.errors import UsageError
from grader.intake import limits
from grader.text import encoding_of

_DELIMITERS = ",\t;|"
# Naming the byte order keeps the mark in the text, so that the file is written back as it came.
_BYTE_ORDERS = {b"\xff\xfe": "utf_16_le", b"\xfe\xff": "utf_16_be"}


class CsvCell(Struct, frozen=True):
    """One cell, and where it stands in the file's text."""

    value: str  # without its quotes, or the spaces round it
    start: int  # in the text
    end: int


class CsvTable(Struct, frozen=True, dict=True):
    """A CSV file, with what is needed to write it back in its own style."""

    path: str
    text: str
    encoding: str
    delimiter: str
    rows: tuple[tuple[CsvCell, ...], ...]  # those that are not empty

    @cached_property
    def values(self) -> list[list[str]]:
        """The text of every cell, row by row."""
        return [[cell.value for cell in row] for row in self.rows]

    def line_of(self, row: int) -> int:
        """Returns the line of the file on which a row starts."""
        return len(re.findall(r"\r\n?|\n", self.text[: self.rows[row][0].start])) + 1

    def with_cells(self, changes: Mapping[tuple[int, int], str], columns: Collection[int] | None = None) -> bytes:
        """Returns the file with new values at some (row, column) places, and with only `columns` if those are given."""
        pieces, position, last_changed = [], 0, dict(sorted(changes))
        for row, cells in enumerate(self.rows):
            texts = [self.text[cell.start : cell.end] for cell in cells]
            texts += [""] * (last_changed.get(row, 0) + 1 - len(texts))  # some spreadsheets drop empty cells at the end
            for column, old in enumerate(texts):
                if (value := changes.get((row, column))) is not None:
                    texts[column] = f'"{value}"' if old.startswith('"') or self.delimiter in value else value
            kept = (text for column, text in enumerate(texts) if columns is None or column in columns)
            pieces += [self.text[position : cells[0].start], self.delimiter.join(kept)]
            position = cells[-1].end
        return "".join([*pieces, self.text[position:]]).encode(self.encoding)


def read_table(path: Path) -> CsvTable:
    """Reads a CSV file with any usual delimiter and encoding. Raises UsageError if it is not one."""
    with path.open("rb") as stream:
        data = stream.read(limits.TABLE_BYTES + 1)
    if len(data) > limits.TABLE_BYTES:
        raise UsageError(f"{path} is larger than the limit of {limits.megabytes(limits.TABLE_BYTES)}")
    if data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        raise UsageError(f"{path} is a spreadsheet's own file. Save it as CSV")
    encoding = _BYTE_ORDERS.get(data[:2]) or encoding_of(data)
    if not encoding or "\0" in (text := data.decode(encoding, "replace")):
        raise UsageError(f"{path} is not a text file. Save it as CSV in UTF-8")
    delimiter = _delimiter(text)
    return CsvTable(str(path), text, encoding, delimiter, _rows(path, text, delimiter))


def _delimiter(text: str) -> str:
    """Returns the delimiter that splits the most rows alike. csv.Sniffer is misled by titles and by commas in names."""
    sample = text[:50_000].removeprefix("\ufeff")

    def evenness(delimiter: str) -> tuple[int, int]:
        widths = Counter(map(len, csv.reader(io.StringIO(sample, newline=""), delimiter=delimiter)))
        return max(((count, width) for width, count in widths.items() if width > 1), default=(0, 0))

    return max(_DELIMITERS, key=evenness)


def _rows(path: Path, text: str, delimiter: str) -> tuple[tuple[CsvCell, ...], ...]:
    """Splits the text into cells. The csv module cannot say where a cell stands, and would restyle the others."""
    between = re.escape(delimiter)
    cell = re.compile(rf'( *"((?:[^"]++|"")*+)" *|(?! *")[^{between}\r\n]*)({between}|\r\n?|\n|\Z)')
    rows: list[tuple[CsvCell, ...]] = []
    row: list[CsvCell] = []
    position = int(text.startswith("\ufeff"))
    while position < len(text) or row:
        if not (match := cell.match(text, position)):
            raise UsageError(f"{path}, line {len(text[: position + 1].splitlines())}: a quotation mark is not closed")
        value = match[1] if match[2] is None else match[2].replace('""', '"')
        row.append(CsvCell(value.strip(), *match.span(1)))
        position = match.end()
        if match[3] != delimiter:
            if any(cell.value for cell in row):
                rows.append(tuple(row))
            row = []
    return tuple(rows)


def heading(text: str) -> str:
    """Returns a column's title in lower case, with single spaces for dashes and underscores."""
    return " ".join(re.split(r"[\s_\-]+", text.casefold())).strip()
