"""`mmgrade export`: fills in the instructor's gradebook."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from grader.errors import UsageError
from grader.text import escape_control_characters

_FOLDER = typer.Argument(metavar="DIR", help="The folder that `grade` wrote.")
_GRADEBOOK = typer.Option(metavar="FILE", help="Exported from Canvas or Blackboard, or Moodle's grading worksheet.")
_OUT = typer.Option(metavar="FILE", help="The filled-in copy, to import.")
_COLUMN = typer.Option(metavar="NAME", help="The assignment's column. By default, the only one that fits.")
_SCALE = typer.Option("--scale/--no-scale", help="If the column has another maximum: convert the scores, or do not.")
_REPORTS = typer.Option(metavar="FILE.zip", help="Also bundle the reports, named for upload as feedback.")


def export(
    folder: Annotated[Path, _FOLDER],
    gradebook: Annotated[Path, _GRADEBOOK],
    out: Annotated[Path, _OUT],
    column: Annotated[str | None, _COLUMN] = None,
    scale: Annotated[bool | None, _SCALE] = None,
    reports: Annotated[Path | None, _REPORTS] = None,
) -> None:
    """Fills in a gradebook exported from Canvas, Moodle or Blackboard."""
    from grader.gradebook.bundle import write_bundle
    from grader.gradebook.filling import fill
    from grader.gradebook.formats import chosen_column, read_gradebook
    from grader.gradebook.grades import read_grades, staleness
    from grader.gradebook.matching import match
    from grader.gradebook.output import replacing
    from grader.wording import sentence

    if reports and reports.resolve() in (out.resolve(), gradebook.resolve()):
        raise UsageError("--reports must name a file of its own")
    grades = read_grades(folder)
    book = read_gradebook(gradebook)
    max_score = max(grade.max_score for grade in grades)
    chosen = chosen_column(book, column, grades[0].assignment, max_score)
    matching = match(book, grades)
    filled = fill(book, chosen, matching, scale)
    with replacing(out) as stream:
        stream.write(filled.data)
    print(escape_control_characters(sentence("export.filled", count=filled.count, column=chosen.title, path=out)))
    warnings = staleness(folder, grades)
    if not chosen.maximum:
        warnings.append(sentence("export.no-maximum", column=chosen.title, max_score=max_score))
    if reports:
        with replacing(reports) as stream:
            count = write_bundle(stream, folder, grades, book, matching)
        print(escape_control_characters(sentence("export.bundled", count=count, path=reports)))
        if book.system == "canvas" and any(grade.system != "canvas" for grade in grades):
            warnings.append(sentence("export.not-from-canvas"))
    warnings += ["\n  ".join([sentence(f"export.{key}"), *students]) for key, students in filled.notes.items()]
    for warning in warnings:
        print(f"Warning: {escape_control_characters(warning)}", file=sys.stderr)
