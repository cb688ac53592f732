"""`mmgrade export`: fills in the instructor's gradebook."""

import sys
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from grader.cli.options import LostOption
from grader.collector import collect_garbage_seldom
from grader.errors import UsageError
from grader.text import escape_control_characters

_FOLDER = typer.Argument(metavar="DIR", help="The folder that `grade` wrote.")
_GRADEBOOK = typer.Option(metavar="FILE", help="Exported from Canvas or Blackboard, or Moodle's grading worksheet.")
_OUT = typer.Option(metavar="FILE", help="The filled-in copy, to import.")
_COLUMN = typer.Option(metavar="NAME", help="The assignment's column. By default, the only one that fits.")
_SCALE = typer.Option("--scale/--no-scale", help="If the column has another maximum: convert the scores, or do not.")
_REPORTS = typer.Option(metavar="FILE.zip", help="Also bundle the reports, named for upload as feedback.")
_GROUPS = typer.Option(metavar="FILE", help="Canvas's CSV of groups. Each member then gets their group's grade.")
_LATE = typer.Option(help="For Canvas, which has a late policy of its own: whose penalty applies.")
_SOURCES = typer.Option(metavar="DIR", help="Write the students' code and the starter, for JPlag, MOSS or Dolos.")


class LatePolicyChoice(StrEnum):
    """The values of --late-policy."""

    ours = "ours"
    canvas = "canvas"


def export(
    folder: Annotated[Path, _FOLDER],
    gradebook: Annotated[Path | None, _GRADEBOOK] = None,
    out: Annotated[Path | None, _OUT] = None,
    column: Annotated[str | None, _COLUMN] = None,
    scale: Annotated[bool | None, _SCALE] = None,
    reports: Annotated[Path | None, _REPORTS] = None,
    groups: Annotated[Path | None, _GROUPS] = None,
    late_policy: Annotated[LatePolicyChoice | None, _LATE] = None,
    sources: Annotated[Path | None, _SOURCES] = None,
    lost: LostOption = None,
) -> None:
    """Fills in a gradebook exported from Canvas, Moodle or Blackboard, or writes the code for a similarity checker."""
    collect_garbage_seldom()
    from grader.gradebook import export_grades
    from grader.gradebook.sources import export_sources

    if gradebook and out:
        summary = export_grades(
            folder,
            gradebook,
            out,
            column=column,
            scale=scale,
            reports=reports,
            groups=groups,
            late_policy=late_policy.value if late_policy else None,
            lost=lost.value if lost else None,
        )
        for message in summary.messages:
            print(escape_control_characters(message))
        for warning in summary.warnings:
            print(f"Warning: {escape_control_characters(warning)}", file=sys.stderr)
    elif not sources or any((gradebook, out, reports)):
        raise UsageError("give both --gradebook FILE and --out FILE, or only --sources DIR")
    if sources:
        print(escape_control_characters(export_sources(folder, sources, lost.value if lost else None)))
