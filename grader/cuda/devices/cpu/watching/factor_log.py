"""Lists the two values in each floating-point multiplication of a launch, with the thread that made it."""

import numpy as np

from grader.cuda.devices.cpu.machine.values import Integers, Value, per_thread
from grader.cuda.devices.interface import Multiplied

_MOST_MULTIPLICATIONS = 1 << 19


class FactorLog:
    """The first multiplications of one launch."""

    def __init__(self) -> None:
        self._room = _MOST_MULTIPLICATIONS
        self._parts: list[tuple[Integers, Value, Value]] = []

    def add(self, threads: Integers, left: Value, right: Value) -> None:
        """Notes one multiplication by each of the threads."""
        if self._room > 0:
            self._room -= len(threads)
            self._parts.append((threads, per_thread(left, len(threads)), per_thread(right, len(threads))))

    def multiplied(self) -> Multiplied | None:
        """Returns all that was noted, if anything."""
        if not self._parts:
            return None
        threads, left, right = map(np.concatenate, zip(*self._parts, strict=True))
        with np.errstate(all="ignore"):
            return Multiplied(threads, left.astype(np.float32, copy=False), right.astype(np.float32, copy=False))
