"""Mercy for a typo: the reviewer edits a copy of the code, and it is graded again. The upload is never touched."""

import difflib
import os
import shlex
import shutil
import subprocess
import tempfile
from collections.abc import Mapping
from pathlib import Path

from msgspec.structs import replace

from grader import grading
from grader.classroom.stored import Course
from grader.errors import UsageError
from grader.intake import Submission
from grader.records import Place
from grader.result import Result
from grader.text import decoded

_TAKE_A_LINE = {"vi", "vim", "nvim", "nano", "pico", "emacs", "micro", "editor"}  # as in `vi +12 FILE`


def first_fault(result: Result, submission: Submission) -> Place | None:
    placed = [f for f in result.findings if f.file in submission.sources and f.severity != "note"]
    placed.sort(key=lambda finding: (finding.code != "compile-error", finding.severity != "error"))
    return Place(placed[0].file or "", placed[0].line or 1) if placed else None


def edited(submission: Submission, place: Place) -> Submission:
    editor = _editor()
    with tempfile.TemporaryDirectory(prefix="mmgrade-fix-") as scratch:
        copy = Path(scratch, Path(place.file).name)
        copy.write_text(submission.sources[place.file], encoding="utf-8")
        line = [f"+{place.line}"] if Path(editor[0]).name in _TAKE_A_LINE else []
        if status := subprocess.run([*editor, *line, copy]).returncode:
            raise UsageError(f"{editor[0]} ended with status {status}, so the edit is dropped.")
        text = decoded(copy.read_bytes()) if copy.exists() else None
    if text is None:
        raise UsageError("The edited copy is not a text file, so the edit is dropped.")
    return replace(submission, sources=submission.sources | {place.file: text})


def _editor() -> list[str]:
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


def earned(submission: Submission, course: Course) -> Result:
    # A reviewer's laptop may lack the GPU that graded the class, and the device does not change a grade.
    device = grading.choose_device("auto" if course.device == "gpu" else "cpu")
    try:
        return grading.judge(grading.examine(submission, course.rubric, device), course.rubric)
    except Exception as error:
        raise UsageError(f"The grader itself failed on the edited copy ({type(error).__name__}: {error}).") from error


def difference(before: Mapping[str, str], after: Mapping[str, str]) -> str:
    return "\n".join(
        line
        for name, text in before.items()
        for line in difflib.unified_diff(text.splitlines(), after[name].splitlines(), name, name, n=1, lineterm="")
    )
