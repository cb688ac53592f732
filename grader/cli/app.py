"""The `mmgrade` command. Each command imports its stages when it is called, so that start-up stays quick."""

import io
import os
import sys
import traceback
from typing import Annotated

import typer

from grader.cli.check import check
from grader.cli.doctor import doctor
from grader.cli.export import export
from grader.cli.grade import grade
from grader.cli.gradescope import gradescope
from grader.cli.review import review
from grader.cli.run import RunCommand, run
from grader.cli.serve import serve
from grader.cli.starter import starter
from grader.cli.step import step
from grader.errors import UsageError
from grader.paths import cache_folder
from grader.text import escape_control_characters
from grader.version import __version__

app = typer.Typer(no_args_is_help=True, pretty_exceptions_enable=False)


def _print_version(wanted: bool) -> None:
    if wanted:
        print(f"mmgrade {__version__}")
        raise typer.Exit


_VERSION = typer.Option("--version", callback=_print_version, is_eager=True, help="Show the version and exit.")


@app.callback()
def mmgrade(version: Annotated[bool, _VERSION] = False) -> None:
    """Grades CUDA matrix multiplication assignments, with or without a GPU."""


app.command()(check)
app.command()(step)
app.command(cls=RunCommand)(run)
app.command()(serve)
app.command()(starter)
app.command()(doctor)
app.command()(grade)
app.command()(review)
app.command()(export)
app.command()(gradescope)


def _cause(error: Exception) -> str:
    """Returns the error in words for the user, without Python's error number."""
    if isinstance(error, FileExistsError):  # as mkdir says of a file
        return f"{error.filename} is a file, and a folder is needed there"
    if isinstance(error, OSError) and error.filename and error.strerror:
        return f"{error.filename}: {error.strerror}"
    return str(error)


def main() -> None:
    """Runs the command. A wrong call exits with 2 and a failure of ours with 3, neither with a traceback."""
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # our matrices are small, and its idle threads spin
    while (spare := os.open(os.devnull, os.O_RDWR)) <= 2:  # or a file of ours would pass for a closed standard stream
        os.set_inheritable(spare, True)
    os.close(spare)
    if isinstance(sys.stdout, io.TextIOWrapper):  # a student's name must print in any locale
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        app()
    except (UsageError, OSError) as error:
        print(f"mmgrade: {escape_control_characters(_cause(error))}", file=sys.stderr)
        sys.exit(2)
    except Exception as error:
        log = cache_folder() / "last-failure.txt"
        log.write_text(traceback.format_exc(), encoding="utf-8", errors="replace")
        cause = escape_control_characters(f"{type(error).__name__}: {error}")
        print(f"mmgrade: the grader itself failed ({cause}). That is no fault of yours. See {log}", file=sys.stderr)
        sys.exit(3)
