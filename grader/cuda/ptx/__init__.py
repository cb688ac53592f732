"""The one reader of PTX, the assembly language that NVRTC writes and both devices run.

`parse_module` splits the text into its declarations, and `kernel_entries` says what each kernel takes and needs.
Neither imports NumPy, so the compile server can use them. `functions.py` reads the instructions of one function.
"""

from grader.cuda.ptx.entries import KernelEntry, kernel_entries
from grader.cuda.ptx.module import PtxError, PtxModule, PtxVariable, parse_module

__all__ = ["KernelEntry", "PtxError", "PtxModule", "PtxVariable", "kernel_entries", "parse_module"]
