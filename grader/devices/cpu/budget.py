"""What ends a launch early. Work is counted, never timed, so a busy machine gives the same verdict."""

from grader.devices.interface import Fault

# A step is about the work of one simple instruction for one thread, and this many more threads double that work.
LANES_PER_STEP = 1024
DEFAULT_STEPS = 2_500_000
MOST_HELD_BYTES = 64 << 20


class Stop(Exception):
    def __init__(self, fault: Fault) -> None:
        self.fault = fault


class Budget:
    """Shared by all the launches of a device."""

    def __init__(self, steps: int) -> None:
        self.steps = steps
        self.left = steps * LANES_PER_STEP
        self.held = 0  # roughly the bytes in logs and caches, which are emptied when there are too many

    @property
    def spent(self) -> int:
        """In the finest unit, which serves kernels as a clock."""
        return self.steps * LANES_PER_STEP - self.left

    def spend(self, steps: int, lanes: int = 0, held: int = 0) -> None:
        self.left -= steps * (LANES_PER_STEP + lanes)
        self.held += held
