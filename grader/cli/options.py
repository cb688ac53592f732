"""The options that several commands share."""

from enum import StrEnum
from typing import Annotated

import typer


class DeviceChoice(StrEnum):
    auto = "auto"
    cpu = "cpu"
    gpu = "gpu"


DEFAULT_RUBRIC = "mp1.1"
RubricOption = Annotated[str, typer.Option("--rubric", metavar="NAME|FILE", help="A built-in rubric, or your own.")]
DeviceOption = Annotated[DeviceChoice, typer.Option("--device", help="auto uses a GPU if there is one.")]
JobsOption = Annotated[int | None, typer.Option("--jobs", min=1, help="Workers. One a core by default.")]
WeakSandboxOption = Annotated[
    bool, typer.Option("--allow-weak-sandbox", help="Run student code even if this machine lacks Landlock or seccomp.")
]
