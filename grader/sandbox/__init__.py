"""Confines the compilers and the student's program. docs/sandbox.md says what this does and does not stop."""

from grader.sandbox.layers import confine, hides_private_files, missing_layers
from grader.sandbox.policy import Limit, Limits, Policy
from grader.sandbox.process import Child, Finished, run, start

__all__ = [
    "Child",
    "Finished",
    "Limit",
    "Limits",
    "Policy",
    "confine",
    "hides_private_files",
    "missing_layers",
    "run",
    "start",
]
