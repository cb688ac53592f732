"""The CPU device: executes PTX with NumPy, thousands of threads in lock step, and sees every access.

Start at `device.py`. It has a kernel prepared by `decoding/`, and runs it with `executing/` on the memory and threads
of `machine/`. Arithmetic is looked up in the tables of `operations/`. `watching/` finds hazards and keeps the counts.
docs/devices.md gives the rules. For a person's own program, `patient.py` hands long launches to `compiled/`.
`recording.py` records a launch line by line, for a person to step through.
"""

from grader.cuda.devices.cpu.device import CpuDevice
from grader.cuda.devices.interface import DEFAULT_STEPS

__all__ = ["DEFAULT_STEPS", "CpuDevice"]
