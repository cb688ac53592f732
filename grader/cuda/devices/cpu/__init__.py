"""Executes PTX with NumPy, many threads in lock step, and sees every access. docs/cpu-device.md gives the rules."""

from grader.cuda.devices.cpu.device import CpuDevice
from grader.cuda.devices.interface import DEFAULT_STEPS

__all__ = ["DEFAULT_STEPS", "CpuDevice"]
