"""The options that several commands share, and how the students' commands start."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from grader.text import escape_control_characters


class DeviceChoice(StrEnum):
    """The values of --device."""

    auto = "auto"
    cpu = "cpu"
    gpu = "gpu"


class LostOptionChoice(StrEnum):
    """The values of --lost."""

    restore = "restore"
    drop = "drop"


DEFAULT_RUBRIC = "mp1.1"
RubricOption = Annotated[str, typer.Option("--rubric", metavar="NAME|FILE", help="A built-in rubric, or your own.")]
HandoutRubricOption = Annotated[
    str | None,
    typer.Option(
        "--rubric",
        metavar="NAME|FILE",
        help="A built-in rubric, or your course's.",
        show_default=f"rubric.yaml if PATH is a folder that has one, else {DEFAULT_RUBRIC}",
    ),
]
DeviceOption = Annotated[DeviceChoice, typer.Option("--device", help="auto uses a GPU if there is one.")]
JobsOption = Annotated[int | None, typer.Option("--jobs", min=1, help="Workers. One a core by default.")]
LostOption = Annotated[
    LostOptionChoice | None,
    typer.Option("--lost", help="If decisions have left overrides.yaml: put them back, or not."),
]
WeakSandboxOption = Annotated[
    bool, typer.Option("--allow-weak-sandbox", help="Run student code even if this machine lacks Landlock or seccomp.")
]


def rubric_for(path: Path, option: str | None) -> str:
    """Returns the rubric that `check`, `step` and `run` use: --rubric, else the hand-out's in `path`, else the default.

    Only these may read a rubric that lies among a student's files, since students run them on their own work.
    """
    from grader.rubric.handout import RUBRIC_FILE

    if option is not None:
        return option
    return str(path / RUBRIC_FILE) if (path / RUBRIC_FILE).is_file() else DEFAULT_RUBRIC


def name_default_rubric(path: Path, option: str | None, done: str) -> None:
    """Prints which rubric was used, unless the student chose it. Another assignment's explains many errors."""
    from grader.rubric.handout import RUBRIC_FILE

    if option is None:
        chosen = rubric_for(path, option)
        advice = f" If yours is another assignment, name its {RUBRIC_FILE} with --rubric." * (chosen == DEFAULT_RUBRIC)
        print(escape_control_characters(f"{done} with the rubric {chosen}.{advice}"))


@contextmanager
def starting_up(path: Path) -> Iterator[None]:
    """Starts the compilers for the code at `path`, while the block imports the rest of a command."""
    # Searching the imported modules for garbage would take a tenth of a whole check.
    gc.disable()
    from grader.cuda.compiler import warm_up
    from grader.cuda.python.servers import expect_python

    expect_python(path)
    warm_up()
    yield
    gc.freeze()
    gc.enable()
