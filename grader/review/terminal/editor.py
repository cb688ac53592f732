"""Opens a copy of a student's file in the reviewer's editor."""

import os
import shlex
import shutil
import subprocess
import tempfile
from pathlib import Path

from grader.errors import UsageError
from grader.records import Place
from grader.text import decoded

_TAKE_A_LINE = {"vi", "vim", "nvim", "nano", "pico", "emacs", "micro", "editor"}  # as in `vi +12 FILE`


def edit_text(text: str, place: Place) -> str:
    """Returns the text as the reviewer saved it. The editor opens at `place` if it can."""
    editor = _editor_command()
    with tempfile.TemporaryDirectory(prefix="mmgrade-fix-") as scratch:
        copy = Path(scratch, Path(place.file).name)
        copy.write_text(text, encoding="utf-8")
        line = [f"+{place.line}"] if Path(editor[0]).name in _TAKE_A_LINE else []
        if status := subprocess.run([*editor, *line, copy]).returncode:
            raise UsageError(f"{editor[0]} ended with status {status}, so the edit is dropped.")
        edited = decoded(copy.read_bytes()) if copy.exists() else None
    if edited is None:
        raise UsageError("The edited copy is not a text file, so the edit is dropped.")
    return edited


def _editor_command() -> list[str]:
    chosen = os.environ.get("VISUAL") or os.environ.get("EDITOR")
    try:
        commands = [shlex.split(chosen)] if chosen else [["editor"], ["nano"], ["vi"]]
    except ValueError:
        commands = []
    for command in commands:
        if command and shutil.which(command[0]):
            return command
    raise UsageError(
        f"{f'`{chosen}` cannot be run' if chosen else 'No editor was found'}. Set EDITOR, as in EDITOR=nano."
    )
