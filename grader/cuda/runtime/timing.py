"""The times that CUDA events report.

Nothing is measured. Each piece of work moves a made-up clock on, so a program prints the same times on every run.
Graded runs keep it, so that they are the same on both devices. `mmgrade run` passes its own `LaunchTimer`.
"""

from collections.abc import Callable

from grader.cuda.devices.interface import Launch, LaunchReport

NOMINAL_MILLISECONDS = 0.01  # of every copy, memset and event

# Returns the milliseconds that a launch took, as event timers should see it. It is called once for each launch.
LaunchTimer = Callable[[Launch, LaunchReport], float]


def nominal_time(launch: Launch, report: LaunchReport) -> float:
    """Returns the same time for every launch."""
    return NOMINAL_MILLISECONDS
