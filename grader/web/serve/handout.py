"""Loads all that the server knows of the assignment, which is exactly what students are handed."""

import subprocess
import sys
import tempfile
from pathlib import Path

from msgspec import Struct

from grader.errors import UsageError
from grader.rubric.handout import RUBRIC_FILE
from grader.rubric.load import load_rubric
from grader.rubric.schema import Rubric

TASK_FILE = "TASK.md"
INPUTS_FOLDER = "inputs/"


class Handout(Struct, frozen=True):
    """The files that `mmgrade starter` writes."""

    rubric: Rubric
    task: str  # Markdown
    starter: dict[str, str]  # the files that the editor opens with
    inputs: dict[str, str]  # the public inputs, which a program may read when it is run


def load_handout(rubric: str) -> Handout:
    """Has `mmgrade starter` write the hand-out, and reads it back.

    That runs in a process of its own, so no answer key, solution or hidden input is ever in the server's memory.
    """
    with tempfile.TemporaryDirectory(prefix="mmgrade-") as scratch:
        folder = Path(scratch)
        command = [sys.executable, "-m", "grader", "starter", scratch, f"--rubric={rubric}"]
        written = subprocess.run(command, capture_output=True, text=True, errors="replace")
        if written.returncode:
            raise UsageError(written.stderr.strip().removeprefix("mmgrade: "))
        paths = sorted(path for path in folder.rglob("*") if path.is_file())
        files = {path.relative_to(folder).as_posix(): path.read_text(encoding="utf-8") for path in paths}
        inputs = {name: text for name, text in files.items() if name.startswith(INPUTS_FOLDER)}
        starter = {name: text for name, text in files.items() if name not in (RUBRIC_FILE, TASK_FILE, *inputs)}
        return Handout(load_rubric(folder / RUBRIC_FILE), files[TASK_FILE], starter, inputs)
