"""Runs the system's build tools on a student's code, in the sandbox."""

import shutil
from collections.abc import Sequence
from pathlib import Path

from grader import sandbox
from grader.cuda.compiler.toolchain import LIMITS, PRELUDES, BuildError
from grader.cuda.native import INCLUDE

_NEARLY_FULL = 16 << 20


def run_tool(command: Sequence[str | Path], folder: Path, readable: Sequence[Path] = ()) -> sandbox.Finished:
    """Runs a tool that may write only in `folder`, and read only the system's and our headers and `readable`."""
    finished = sandbox.run(command, sandbox.Policy(folder, (INCLUDE, PRELUDES, *readable), LIMITS))
    if finished.status and not finished.limit:
        check_disk(folder)
    return finished


def check_disk(folder: Path) -> None:
    """Raises BuildError if the disk is full. A compiler's word is not enough, since an #error can say anything."""
    if shutil.disk_usage(folder).free < _NEARLY_FULL:
        raise BuildError(f"The disk that holds {folder.parent} is full.")
