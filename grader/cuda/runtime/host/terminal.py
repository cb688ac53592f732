"""Passes on what a person types to their program."""

import os
import select
import termios
from contextlib import suppress

_LOCAL_MODES, _END_OF_INPUT = 3, b"\x04"


class TerminalInput:
    """A terminal that nobody sees, which stands in for ours as a program's standard input.

    With ours, the program could write control characters to it, and take what is typed for the shell.
    """

    def __init__(self) -> None:
        self._ours, self.theirs = os.openpty()  # we hold both ends, to see whether it is empty
        settings = termios.tcgetattr(self.theirs)
        settings[_LOCAL_MODES] = termios.ICANON  # ours echoes, and sends the signals
        termios.tcsetattr(self.theirs, termios.TCSANOW, settings)

    def pass_on(self) -> bool:
        """Gives the program the next line, if one has been typed and it has read the last. Returns whether it did."""
        if _is_readable(self.theirs) or _is_in_background() or not _is_readable(0):
            return False
        line = b""
        with suppress(OSError):  # the terminal may have hung up
            line = os.read(0, select.PIPE_BUF)
        os.write(self._ours, line if line.endswith(b"\n") else line + _END_OF_INPUT)
        return True

    def close(self) -> None:
        """Closes both ends."""
        os.close(self._ours)
        os.close(self.theirs)


def _is_readable(descriptor: int) -> bool:
    poller = select.poll()
    poller.register(descriptor, select.POLLIN)
    return bool(poller.poll(0))


def _is_in_background() -> bool:
    with suppress(OSError):  # only our own session's terminal has a foreground
        return os.tcgetpgrp(0) != os.getpgrp()
    return False
