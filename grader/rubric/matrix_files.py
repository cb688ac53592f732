"""Reads and writes matrix files: the course's text format, CSV, libwb's .raw, and .npy."""

import io
import re
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from grader.text import decoded

MAX_BYTES = 4 * 2**20
_NUMBER = re.compile(r"[-+]?(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?")


def read_matrix(path: Path, rows: int, cols: int) -> NDArray[np.float32]:
    """Reads a matrix of this shape. Raises ValueError with the cause if the file holds anything else."""
    if path.stat().st_size > MAX_BYTES:
        raise ValueError(f"is larger than the limit of {MAX_BYTES // 2**20} MiB")
    data = path.read_bytes()
    with np.errstate(over="ignore"):
        matrix = _from_npy(data) if data.startswith(b"\x93NUMPY") else _from_text(data, rows, cols)
    if matrix.size != rows * cols:
        raise ValueError(f"holds {matrix.size} numbers, and a {rows} x {cols} matrix has {rows * cols}")
    if matrix.ndim != 1 and matrix.shape != (rows, cols):
        raise ValueError(f"is laid out as {' x '.join(map(str, matrix.shape))}, and should be {rows} x {cols}")
    if not np.isfinite(matrix).all():
        raise ValueError("holds a value that is not a finite 32-bit float")
    return np.ascontiguousarray(matrix.reshape(rows, cols))


def matrix_text(matrix: NDArray[np.floating], raw: bool = False) -> str:
    """Returns a matrix as text, with the nine digits that bring every float back. `raw` puts its shape first."""
    header = "{} {}\n".format(*matrix.shape) if raw else ""
    return header + "".join(" ".join(f"{value:.9g}" for value in row) + "\n" for row in matrix.tolist())


def _from_npy(data: bytes) -> NDArray[np.float32]:
    try:
        array = np.load(io.BytesIO(data), allow_pickle=False)
    except Exception as error:  # NumPy's header parser raises many types
        raise ValueError(f"is not a readable .npy file ({error})") from None
    if array.dtype.kind not in "fiu":
        raise ValueError(f"holds {array.dtype} values, and should hold real numbers")
    return np.asarray(array, dtype=np.float32)


def _from_text(data: bytes, rows: int, cols: int) -> NDArray[np.float32]:
    text = decoded(data)
    if text is None:
        raise ValueError("is neither text nor a .npy file")
    lines = _numeric_lines(text)
    numbers = np.array([number for line in lines for number in line], dtype=np.float32)
    if lines and len(lines[0]) == 2 and lines[0][0] * lines[0][1] == numbers.size - 2 == rows * cols:
        return numbers[2:].reshape(int(lines[0][0]), -1)  # a .raw file
    if rows != cols and min(rows, cols) > 1 and [len(line) for line in lines] == [rows] * cols:
        return numbers.reshape(cols, rows)  # saved sideways, which the caller refuses
    return numbers


def _numeric_lines(text: str) -> list[list[float]]:
    lines: list[list[float]] = []
    for number, line in enumerate(text.replace("\N{MINUS SIGN}", "-").split("\n"), 1):
        content = line.partition("#")[0]
        if re.search("[;\t]", content):  # between such separators, a spreadsheet's comma is a decimal point
            content = re.sub(r"(?<=[0-9]),(?=[0-9])", ".", content)
        words = re.findall(r"""[^\s,;|"'\[\]]+""", content)
        strays = [word for word in words if not _NUMBER.fullmatch(word)]
        is_title = not lines and 2 * len(strays) >= len(words)
        if strays and not is_title:
            raise ValueError(f"has {strays[0][:40]!r} on line {number}, which is not a number")
        if words and not strays:
            lines.append([float(word) for word in words])
    return lines
