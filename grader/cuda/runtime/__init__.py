"""Runs a student's host code, answers its CUDA calls as the real runtime would, and records them."""

from grader.cuda.runtime.hardware import launch_refusal
from grader.cuda.runtime.run import run_host

__all__ = ["launch_refusal", "run_host"]
