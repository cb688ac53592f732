"""`mmgrade run`: the student's own program, as if they had built it with nvcc."""

from pathlib import Path
from typing import Annotated

import typer

from grader.cli.options import DEFAULT_RUBRIC, DeviceChoice, DeviceOption, RubricOption
from grader.errors import UsageError
from grader.text import escape_control_characters

# Options that are not ours, such as libwb's -i, are the program's.
SETTINGS = {"ignore_unknown_options": True}
DID_NOT_COMPILE = 1


def run(
    path: Annotated[Path, typer.Argument(help="Your folder, archive or .cu file.")],
    arguments: Annotated[list[str] | None, typer.Argument(metavar="[ARG]...", help="For your program.")] = None,
    rubric: RubricOption = DEFAULT_RUBRIC,
    device: DeviceOption = DeviceChoice.auto,
) -> None:
    """Runs your own main, with or without a GPU, and then lists any hazards. It may write in the current folder."""
    from grader.cuda.compiler import warm_up

    warm_up()  # while the rest is imported

    from grader.checks import run_findings
    from grader.cuda.compiler import Project
    from grader.cuda.runtime.interactive import run_main
    from grader.grading import choose_device
    from grader.intake import read_path
    from grader.reports import print_findings
    from grader.rubric.load import load_rubric

    loaded, kind = load_rubric(rubric), choose_device(device)
    if loaded.code is None or loaded.code.entry == "kernel":
        raise UsageError(f"the assignment {loaded.name} has no program to run. `mmgrade check` checks it.")
    submission = read_path(path, loaded)
    if submission.refusal:
        raise UsageError(f"{path}: {submission.refusal}")
    if submission.sources.keys() <= set(submission.from_starter):
        raise UsageError(f"{path} has no {' or '.join(loaded.code.files)}. Is {loaded.name} the right --rubric?")
    for name in loaded.code.files:
        if name in submission.from_starter:
            _say(f"{path} has no {name}, so the starter's is used. To run yours, name the folder that holds it.")
    if submission.code_doubt:
        _say(submission.code_doubt)
    with Project(submission.sources, loaded.code.units) as project:
        host = project.host()
        code = project.device(host)
        built = host.library is not None and code.ptx is not None
        seen, ran_on = run_main(host, code, tuple(arguments or ()), Path.cwd(), kind) if built else (None, kind)
    if ran_on != kind:
        _say("This ran on the CPU device. A program goes to the GPU only once that has seen its kernels end safely.")
    print_findings(run_findings(host, code, seen), submission.sources)
    raise typer.Exit(seen.ending.status if seen else DID_NOT_COMPILE)


def _say(message: str) -> None:
    typer.echo(f"mmgrade: {escape_control_characters(message)}", err=True)
