"""`mmgrade export`: fills in the instructor's gradebook."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from grader.text import escape_control_characters

_FOLDER = typer.Argument(metavar="DIR", help="The folder that `grade` wrote.")
_GRADEBOOK = typer.Option(metavar="FILE", help="Exported from Canvas or Blackboard, or Moodle's grading worksheet.")
_OUT = typer.Option(metavar="FILE", help="The filled-in copy, to import.")
_COLUMN = typer.Option(metavar="NAME", help="The assignment's column. By default, the only one that fits.")
_SCALE = typer.Option("--scale/--no-scale", help="If the column has another maximum: convert the scores, or do not.")
_REPORTS = typer.Option(metavar="FILE.zip", help="Also bundle the reports, named for upload as feedback.")
_GROUPS = typer.Option(metavar="FILE", help="Canvas's CSV of groups. Each member then gets their group's grade.")


def export(
    folder: Annotated[Path, _FOLDER],
    gradebook: Annotated[Path, _GRADEBOOK],
    out: Annotated[Path, _OUT],
    column: Annotated[str | None, _COLUMN] = None,
    scale: Annotated[bool | None, _SCALE] = None,
    reports: Annotated[Path | None, _REPORTS] = None,
    groups: Annotated[Path | None, _GROUPS] = None,
) -> None:
    """Fills in a gradebook exported from Canvas, Moodle or Blackboard."""
    from grader.gradebook import export_grades

    summary = export_grades(folder, gradebook, out, column=column, scale=scale, reports=reports, groups=groups)
    for message in summary.messages:
        print(escape_control_characters(message))
    for warning in summary.warnings:
        print(f"Warning: {escape_control_characters(warning)}", file=sys.stderr)
