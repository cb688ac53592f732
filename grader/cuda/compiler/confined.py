"""Runs the system's build tools on a student's code, in the sandbox."""

import shutil
from collections.abc import Sequence
from pathlib import Path

from grader import sandbox
from grader.cuda.compiler.artefacts import Diagnostic
from grader.cuda.compiler.toolchain import LIMITS, PRELUDES, BuildError
from grader.cuda.native import INCLUDE

_NEARLY_FULL = 16 << 20
_LIMIT_MESSAGES = {
    "cpu": "the compiler ran out of time",
    "reading": "the source is nested too deeply, or is too tangled, to be read",
    "idle": "the compiler waited for something that never came",
    "memory": "the compiler ran out of memory",
    "output": "the compiler wrote more than any real program needs",
}


def run_tool(command: Sequence[str | Path], folder: Path, readable: Sequence[Path] = ()) -> sandbox.Finished:
    finished = sandbox.run(command, sandbox.Policy(folder, (INCLUDE, PRELUDES, *readable), LIMITS))
    if finished.status and not finished.limit:
        check_disk(folder)
    return finished


def check_disk(folder: Path) -> None:
    """Asks the disk itself, since a student's #error can make a compiler say anything."""
    if shutil.disk_usage(folder).free < _NEARLY_FULL:
        raise BuildError(f"The disk that holds {folder.parent} is full.")


def past_limit(limit: str) -> Diagnostic:
    return Diagnostic("limit", _LIMIT_MESSAGES[limit], text=_LIMIT_MESSAGES[limit])
