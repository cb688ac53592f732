"""`mmgrade gradescope`: writes an autograder for Gradescope."""

from pathlib import Path
from typing import Annotated

import typer

from grader.cli.options import DEFAULT_RUBRIC, RubricOption
from grader.text import escape_control_characters


def gradescope(
    out: Annotated[Path, typer.Option(metavar="FILE.zip", help="Upload this under Configure Autograder.")],
    rubric: RubricOption = DEFAULT_RUBRIC,
) -> None:
    """Writes a Gradescope autograder."""
    from grader.gradebook.atomic_file import write_atomically
    from grader.gradebook.gradescope.package import write_autograder
    from grader.rubric.load import load_rubric

    loaded = load_rubric(rubric)
    with write_atomically(out) as stream:
        write_autograder(stream, loaded)
    print(
        escape_control_characters(
            f"Wrote {out}. On Gradescope, set the autograder's points to {sum(loaded.max_scores.values()):g}."
        )
    )
    print("It holds the rubric's keys and the model solution, so keep it from students.")
