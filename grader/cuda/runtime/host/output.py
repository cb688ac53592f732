"""Collects what a program prints."""

import codecs
from typing import TextIO

from grader.cuda.runtime.errors import flooded
from grader.text import escape_control_characters

_KEPT_BYTES = 1 << 20


class ProgramOutput:
    """Keeps the start of a program's output. In an interactive run, it also passes all of it on as it comes."""

    def __init__(self, limit: int) -> None:
        self._kept = bytearray()
        self._limit = limit
        self._size = 0
        self._relays: dict[int, tuple[TextIO, codecs.IncrementalDecoder]] = {}

    def relay(self, pipe: int, stream: TextIO) -> None:
        """From now on, copies what comes from `pipe` to `stream`, with control characters escaped."""
        self._relays[pipe] = stream, codecs.getincrementaldecoder("utf-8")("backslashreplace")

    def add(self, pipe: int, data: bytes) -> None:
        """Takes bytes that were read from `pipe`. No bytes means that it has ended."""
        self._kept += data[: _KEPT_BYTES - len(self._kept)]
        self._size += len(data)
        if pipe in self._relays:
            stream, decoder = self._relays[pipe]
            stream.write(escape_control_characters(decoder.decode(data, final=not data)))
            stream.flush()

    def check_size(self) -> None:
        """Ends the run if the program has printed too much."""
        if self._size > self._limit:
            raise flooded("output", self._limit)

    @property
    def text(self) -> str:
        """The output that was kept."""
        return self._kept.decode(errors="replace")
