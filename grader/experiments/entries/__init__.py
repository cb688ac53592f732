"""One class for each way into a student's code: a host function, a libwb `main`, a bare kernel, or a program."""

from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager

from grader.experiments.builds import all_defines
from grader.experiments.entries.base import SubmissionRunner
from grader.experiments.entries.function import FunctionRunner
from grader.experiments.entries.kernel import KernelRunner
from grader.experiments.entries.main import MainRunner
from grader.experiments.entries.program import ProgramRunner
from grader.rubric.schema import Code

__all__ = ["SubmissionRunner", "open_runner"]

_RUNNERS: dict[str, type[SubmissionRunner]] = {
    "function": FunctionRunner,
    "main": MainRunner,
    "kernel": KernelRunner,
    "program": ProgramRunner,
}


@contextmanager
def open_runner(
    sources: Mapping[str, str], code: Code, student_defines: Mapping[str, str]
) -> Iterator[SubmissionRunner]:
    """Returns the runner for the rubric's `entry`. Its builds are deleted when the `with` ends."""
    with ExitStack() as cleanup:
        yield _RUNNERS[code.entry](sources, code, all_defines(code, student_defines), cleanup)
