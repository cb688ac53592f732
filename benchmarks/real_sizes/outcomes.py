"""Grades one case, and says whether that agrees with its label."""

import os
import tempfile
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

import grader
from benchmarks.real_sizes.cases import Case
from grader.sandbox import usage


class Outcome(NamedTuple):
    """How a case was graded."""

    case: Case
    lost: float
    status: str
    on_the_line: bool
    cpu_seconds: float
    errors: list[str]

    @property
    def agrees(self) -> bool:
        """Whether the final score is full for a right case, and at least 2 points short for a wrong one."""
        return self.status == "graded" and (self.lost == 0 if self.case.right else self.lost >= 2)


def graded(case: Case, device: str) -> Outcome:
    """Grades a case's code."""
    rubric, sources = replace(grader.load_rubric(case.rubric), questions={}), case.sources()
    before = usage.of_processes(os.getpid()).cpu_seconds
    with tempfile.TemporaryDirectory() as scratch:
        result = grader.grade_submission(case.write(Path(scratch)), rubric, device=device)
    seconds = usage.of_processes(os.getpid()).cpu_seconds - before
    errors = [found for found in result.findings if found.severity == "error"]
    lines = [sources[found.file].split("\n")[found.line - 1] for found in errors if found.file and found.line]
    on_the_line = bool(case.at) and any(case.at in line for line in lines)
    lost = round(result.max_score - (result.score or 0), 1)
    return Outcome(case, lost, result.status, on_the_line, seconds, [found.title for found in errors])
