"""Opens the runner for a submission. Its class is imported last, so that the compilers can be at work meanwhile."""

from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from pkgutil import resolve_name
from typing import TYPE_CHECKING

from grader.experiments.prebuild import prebuilding
from grader.rubric.schema import Code

if TYPE_CHECKING:
    from grader.experiments.entries import SubmissionRunner

# By the rubric's `entry`: the class of its builds, and that of its runner.
_CLASSES = {
    "function": ("builds:Builds", "entries.function:FunctionRunner"),
    "main": ("builds:Builds", "entries.main:MainRunner"),
    "kernel": ("builds:Builds", "entries.kernel:KernelRunner"),
    "program": ("builds:ProgramBuilds", "entries.program:ProgramRunner"),
}


@contextmanager
def open_runner(
    sources: Mapping[str, str], code: Code, student_defines: Mapping[str, str], has_spare_core: bool = False
) -> Iterator["SubmissionRunner"]:
    """Returns the runner for the rubric's `entry`. Its builds are deleted when the `with` ends.

    A spare core makes the builds early. That shortens the wait, and changes nothing in the result.
    """
    defines = {name: str(value) for name, value in code.defines.items()} | dict(student_defines)
    builder, runner = _CLASSES[code.entry]
    builder = "python_builds:PythonBuilds" if code.is_python else builder
    with ExitStack() as cleanup:
        builds = resolve_name(f"{__package__}.{builder}")(sources, code, defines, cleanup)
        if has_spare_core:
            cleanup.enter_context(prebuilding(builds))
        yield resolve_name(f"{__package__}.{runner}")(builds)
