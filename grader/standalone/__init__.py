"""Builds and runs a program's own `main`, as nvcc and a GPU would, and says what was unsafe. Nothing is graded.

`mmgrade run` and the Run button of `mmgrade serve` both use this. `sources.py` decides what to compile, `running.py`
builds it, `devices.py` opens the device for its kernels, and `watching.py` runs it. `products.py` notices a wrong
matrix product, and `diagnosis.py` finds its cause. `calling.py` runs an assignment that has no `main`.
"""

from grader.standalone.devices import KernelProgress
from grader.standalone.running import ProgramOptions, ProgramResult, run_program
from grader.standalone.sources import BuildFlags, SourceSet, sources_at, sources_of_upload

__all__ = [
    "BuildFlags",
    "KernelProgress",
    "ProgramOptions",
    "ProgramResult",
    "SourceSet",
    "run_program",
    "sources_at",
    "sources_of_upload",
]
