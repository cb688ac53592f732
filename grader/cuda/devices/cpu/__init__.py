"""Executes PTX with NumPy, many threads in lock step, and sees every access. docs/cpu-device.md gives the rules."""

from grader.cuda.devices.cpu.budget import DEFAULT_STEPS
from grader.cuda.devices.cpu.device import CpuDevice

__all__ = ["DEFAULT_STEPS", "CpuDevice"]
