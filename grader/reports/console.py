"""Writes lines to a terminal or a file. All text passes through here, so none of a student's can steer the terminal."""

import os
import textwrap
from typing import TextIO

from grader.reports.phrases import clipped
from grader.text import escape_control_characters

WIDEST = 100
NARROWEST = 40
PARAGRAPH_CHARACTERS = 1500

# ANSI styles
PLAIN, BOLD, DIM, RED, GREEN, YELLOW, CYAN = "", "1", "2", "1;31", "1;32", "1;33", "1;36"


class Console:
    """A stream that wraps text to its width, and colours it if it is a terminal."""

    def __init__(self, stream: TextIO) -> None:
        is_terminal = stream.isatty()
        columns = os.get_terminal_size(stream.fileno()).columns if is_terminal else 0
        self._stream = stream
        self._coloured = is_terminal and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"
        self._width = max(NARROWEST, min(columns or WIDEST, WIDEST))

    def line(self, *spans: tuple[str, str]) -> None:
        """Prints one line, never wrapped, from (text, style) pairs."""
        shown = "".join(self._styled(self.printable(text), style) for text, style in spans)
        print(shown, file=self._stream)

    def paragraph(self, text: str, indent: str = "  ", style: str = PLAIN) -> None:
        """Prints text wrapped to the width, with `indent` before each line."""
        for written in escape_control_characters(clipped(text, PARAGRAPH_CHARACTERS)).split("\n"):
            for line in textwrap.wrap(written, self._width - len(indent), break_on_hyphens=False):
                self.line((indent + line, style))

    def printable(self, text: str) -> str:
        """Returns text as `line` prints it: control characters, and those that the stream lacks, are spelled out."""
        encoding = self._stream.encoding or "utf-8"
        on_one_line = escape_control_characters(text).replace("\n", "\\n")
        return on_one_line.encode(encoding, "backslashreplace").decode(encoding)

    def _styled(self, text: str, style: str) -> str:
        return f"\x1b[{style}m{text}\x1b[0m" if self._coloured and style and text else text
