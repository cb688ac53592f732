"""Passes on what a person types to their program."""

import os
import select
from contextlib import suppress


class TerminalInput:
    """A pipe that stands in for our terminal, as a program's standard input.

    With the terminal itself, the program could write control characters to it, and take what is typed for the shell.
    """

    def __init__(self) -> None:
        self.theirs, self._ours = os.pipe()  # we hold both ends, to see whether it is empty
        self._has_ended = False

    def pass_on(self) -> bool:
        """Gives the program the next line, if one has been typed and it has read the last. Returns whether it did."""
        if self._has_ended or _is_readable(self.theirs) or _is_in_background() or not _is_readable(0):
            return False
        line = b""
        with suppress(OSError):  # the terminal may have hung up
            line = os.read(0, select.PIPE_BUF)
        if line:
            os.write(self._ours, line)
        else:
            self._end()
        return bool(line)

    def close(self) -> None:
        """Closes the pipe."""
        self._end()
        os.close(self.theirs)

    def _end(self) -> None:
        if not self._has_ended:
            os.close(self._ours)
        self._has_ended = True


def _is_readable(descriptor: int) -> bool:
    poller = select.poll()
    poller.register(descriptor, select.POLLIN)
    return bool(poller.poll(0))


def _is_in_background() -> bool:
    with suppress(OSError):  # only our own session's terminal has a foreground
        return os.tcgetpgrp(0) != os.getpgrp()
    return False
