"""`mmgrade step`: writes the page on which a student steps through a block of their kernel."""

from pathlib import Path
from typing import Annotated

import typer

from grader.cli.check import DEFAULT_OUT
from grader.cli.options import HandoutRubricOption, name_default_rubric, rubric_for, starting_up
from grader.text import escape_control_characters


def step(
    path: Annotated[Path, typer.Argument(help="Your folder, or an archive of it.")],
    rubric: HandoutRubricOption = None,
    size: Annotated[
        str | None,
        typer.Option(metavar="ROWS,INNER,COLS", help="The product's size.", show_default="one that shows a fault"),
    ] = None,
    cell: Annotated[
        str | None, typer.Option(metavar="ROW,COL", help="The cell of P to start at.", show_default="the first fault")
    ] = None,
    out: Annotated[Path, typer.Option(metavar="FILE.html", help="Where to write the page.")] = DEFAULT_OUT
    / "step.html",
) -> None:
    """Writes a page that steps through your kernel, line by line. Exits with 1 if the code does not build."""
    with starting_up(path):
        from grader.intake import read_path
        from grader.reports import print_findings
        from grader.rubric.load import load_rubric
        from grader.stepping import read_request, step_page, walk_through, where_it_opens
        from grader.wording import sentence

    request, loaded = read_request(size, cell), load_rubric(rubric_for(path, rubric))
    walkthrough = walk_through(read_path(path, loaded), loaded, request)
    print_findings(walkthrough.problems, walkthrough.sources)
    if walkthrough.problems:
        name_default_rubric(path, rubric, "Built")
    if not walkthrough.scenes:
        print(sentence("step.unbuilt"))
        raise typer.Exit(1)
    out.parent.mkdir(parents=True, exist_ok=True)
    out.write_text(step_page(walkthrough), encoding="utf-8")
    print(escape_control_characters(f"{sentence('step.written')} {out}\n{where_it_opens(walkthrough)}"))
