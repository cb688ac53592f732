"""`mmgrade run`: builds and runs a person's own program, as nvcc and a GPU would."""

import re
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer
from typer.core import TyperCommand

from grader.cli.options import DeviceChoice, DeviceOption, HandoutRubricOption, rubric_for, starting_up
from grader.text import escape_control_characters

if TYPE_CHECKING:
    from grader.rubric.schema import Rubric
    from grader.standalone import ProgramResult

FOUND_HAZARD = 1
_ANYWHERE = ("--rubric", "--device")  # with --help, the only options that are ours after PATH too
_TAKE_A_VALUE = (*_ANYWHERE, "-D", "-I", "-O")
_LOOKS_LIKE_OURS = re.compile(r"-D[A-Z_][A-Z\d_]+(=.*)?|-D[A-Za-z_]\w*=.*|-I.*[./].*|-[DI]|--fail-on-hazard")


class RunCommand(TyperCommand):
    """Leaves what follows PATH to the program, so that it can have a -D or an -I of its own."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        """Moves our options to the front, and puts `--` between them and the rest."""
        ours: list[str] = []
        rest: list[str] = []
        words = iter(args)
        for word in words:
            if word == "--":
                rest += words
            elif word == "--help" or word.partition("=")[0] in _ANYWHERE or (word.startswith("-") and not rest):
                ours.append(word)
                if word in _TAKE_A_VALUE:
                    if (value := next(words, None)) is None:
                        return super().parse_args(ctx, ours)  # which says that the value is missing
                    ours.append(value)
            else:
                rest.append(word)
        return super().parse_args(ctx, [*ours, "--", *rest])


def run(
    path: Annotated[
        Path, typer.Argument(help="A .cu file with a main, a .py file, a notebook, a folder or an archive.")
    ],
    arguments: Annotated[list[str] | None, typer.Argument(metavar="[ARG]...", help="For your program.")] = None,
    rubric: HandoutRubricOption = None,
    device: DeviceOption = DeviceChoice.auto,
    defines: Annotated[
        list[str] | None, typer.Option("-D", metavar="NAME[=VALUE]", help="Defines a macro. Put it before PATH.")
    ] = None,
    include_folders: Annotated[
        list[Path] | None, typer.Option("-I", metavar="DIR", help="Looks for headers there too. Put it before PATH.")
    ] = None,
    level: Annotated[
        int | None, typer.Option("-O", min=0, max=3, metavar="LEVEL", help="Optimises host code. Put it before PATH.")
    ] = None,
    fail_on_hazard: Annotated[
        bool, typer.Option("--fail-on-hazard", help="Exits with 1 if anything unsafe is found. Put it before PATH.")
    ] = False,
) -> None:
    """Runs a CUDA program, with or without a GPU, and says what goes wrong. It may write in the current folder."""
    from grader.cuda.devices.gpu import expect_gpu

    if device != DeviceChoice.cpu:
        expect_gpu()  # first, since it takes longest
    with starting_up(path):
        from grader.grading import choose_device
        from grader.reports import print_findings
        from grader.rubric.load import load_rubric
        from grader.standalone import BuildFlags, ProgramOptions, run_program, sources_at
        from grader.standalone.progress import ProgressTeller
        from grader.wording import sentence

    flags = BuildFlags(dict(map(_macro, defines or ())), tuple(include_folders or ()), level)
    assignment, given = load_rubric(rubric_for(path, rubric)), tuple(arguments or ())
    if called := _call_function(path, assignment, given, device) if assignment.needs_no_main else None:
        raise typer.Exit(_status(called, fail_on_hazard))
    sources = sources_at(path, assignment, flags)
    for note in sources.notes:
        _say(note)
    for argument in filter(_LOOKS_LIKE_OURS.fullmatch, arguments or ()):
        _say(sentence("run.after-path", argument=argument))
    options = ProgramOptions(
        Path.cwd(),
        given,
        choose_device(device),
        interactive=True,
        on_progress=ProgressTeller(_say),
        on_finding=lambda found: print_findings([found], sources.files),
    )
    result = run_program(sources, options)
    for note in result.notes:
        _say(note)
    raise typer.Exit(_status(result, fail_on_hazard))


def _call_function(path: Path, rubric: "Rubric", arguments: tuple[str, ...], device: str) -> "ProgramResult | None":
    """Calls the assignment's function on a public input, and prints the outcome. Returns None if there is a `main`."""
    from grader.grading import choose_device
    from grader.intake import read_path
    from grader.reports import print_findings
    from grader.standalone.calling import call_function, lacks_main

    if not lacks_main(submission := read_path(path, rubric), rubric):
        return None
    result = call_function(submission, rubric, arguments, choose_device(device))
    typer.echo("\n".join(map(escape_control_characters, result.output.split("\n"))), nl=False)
    print_findings(result.findings, submission.sources)
    return result


def _status(result: "ProgramResult", fail_on_hazard: bool) -> int:
    return result.status or (FOUND_HAZARD if fail_on_hazard and result.has_hazard else 0)


def _macro(definition: str) -> tuple[str, str]:
    """Returns the name and the value of a -D. As for nvcc, a name alone is defined as 1."""
    name, equals, value = definition.partition("=")
    return name, value if equals else "1"


def _say(message: str) -> None:
    typer.echo(f"mmgrade: {escape_control_characters(message)}", err=True)
