"""Chooses the blocks of a long launch in which races and unset values are sought."""

from collections import defaultdict
from math import prod

from grader.cuda.devices.interface import Launch
from grader.records import Dim3

_MOST_SAMPLES = 3  # of one kernel with one grid and block


class SampleLog:
    """Remembers which launches have had a sample, so that a loop of like launches pays for only a few."""

    def __init__(self) -> None:
        self._taken: dict[tuple[object, ...], set[Launch]] = defaultdict(set)

    def take(self, launch: Launch) -> bool:
        """Returns whether the launch is to have a sample, and notes that it has."""
        taken = self._taken[launch.entry, launch.grid, launch.block]
        if launch in taken or len(taken) >= _MOST_SAMPLES:
            return False
        taken.add(launch)
        return True


def sample_of(grid: Dim3) -> tuple[int, ...]:
    """Returns the four corners, the middle, the first block's neighbour along each axis, and the last block."""
    width, height, depth = grid
    right, bottom = width - 1, height - 1
    places = [(0, 0, 0), (right, 0, 0), (0, bottom, 0), (right, bottom, 0), (width // 2, height // 2, depth // 2)]
    places += [(min(1, right), 0, 0), (0, min(1, bottom), 0), (0, 0, min(1, depth - 1))]
    return tuple(sorted({x + width * (y + height * z) for x, y, z in places} | {prod(grid) - 1}))
