"""What ends a launch early. Work is counted, never timed, so a busy machine gives the same verdict."""

import struct

from grader.cuda.devices.interface import Fault

# A step is about the work of one simple instruction for one thread, and this many more threads double that work.
LANES_PER_STEP = 1024
_RENEWALS = 7
MOST_HELD_BYTES = 64 << 20

# What unknown PTX makes the reader, a decoder or NumPy raise.
NOT_UNDERSTOOD = (ValueError, LookupError, TypeError, ArithmeticError, RecursionError, struct.error)


class LaunchStopped(Exception):
    def __init__(self, fault: Fault) -> None:
        self.fault = fault


class StepBudget:
    """Shared by all the launches of a device.

    An endless loop soon has nothing new to store, while a slow kernel goes on filling its output. So storing to a new
    cell fills the budget again, until a reserve of several times the budget is gone too.
    """

    def __init__(self, steps: int) -> None:
        self.left = self._full = steps * LANES_PER_STEP
        self._reserve = _RENEWALS * self._full
        self.held = 0  # roughly the bytes in logs and caches, which are emptied when there are too many

    @property
    def spent(self) -> int:
        """In the finest unit, which serves kernels as a clock."""
        return (1 + _RENEWALS) * self._full - self._reserve - self.left

    def spend(self, steps: int, lanes: int = 0, held: int = 0) -> None:
        self.left -= steps * (LANES_PER_STEP + lanes)
        self.held += held

    def renew(self) -> None:
        gain = min(self._full - self.left, self._reserve)
        self.left, self._reserve = self.left + gain, self._reserve - gain
