"""`mmgrade check`: a student's look at their own work, before they hand it in."""

from pathlib import Path
from typing import Annotated

import typer

from grader.cli.options import DEFAULT_RUBRIC, DeviceChoice, DeviceOption, RubricOption
from grader.text import escape_control_characters

DEFAULT_OUT = Path(".mmgrade-check")  # hidden, so that it is not taken for part of the next upload


def check(
    path: Annotated[Path, typer.Argument(help="Your folder, or the archive that you are about to upload.")],
    out: Annotated[Path, typer.Option(metavar="DIR", help="Where to write report.html and result.json.")] = DEFAULT_OUT,
    rubric: RubricOption = DEFAULT_RUBRIC,
    device: DeviceOption = DeviceChoice.auto,
) -> None:
    """Checks one folder or archive, and says which line is wrong and why. Exits with 1 if points are lost."""
    from grader.cuda.compiler import warm_up

    warm_up()  # while the rest is imported

    from grader.experiments.ahead import build_ahead
    from grader.grading import choose_device, examine, judge
    from grader.intake import read_path
    from grader.reports import print_result, student_page
    from grader.result_file import result_json
    from grader.rubric.handout import RUBRIC_FILE, without_hidden_inputs
    from grader.rubric.load import load_rubric

    public = without_hidden_inputs(load_rubric(rubric))
    kind = choose_device(device)
    submission = read_path(path, public)
    if public.code and not submission.refusal:
        build_ahead(submission.sources, public.code)
    result = judge(examine(submission, public, kind), public, self_check=True)
    out.mkdir(parents=True, exist_ok=True)
    (out / "result.json").write_bytes(result_json(result))
    (out / "report.html").write_text(student_page(result), encoding="utf-8")
    print_result(result)
    print(f"\nThe full report: {escape_control_characters(str(out / 'report.html'))}")
    code = [criterion for id, criterion in result.criteria.items() if criterion.status != "not_run" and id != "speed"]
    if result.adjustments or any(criterion.score < criterion.max_score for criterion in code):
        if rubric == DEFAULT_RUBRIC and (path / RUBRIC_FILE).is_file():
            print(
                escape_control_characters(
                    f"Checked as {rubric}. If yours is another assignment, add --rubric {path / RUBRIC_FILE}"
                )
            )
        raise typer.Exit(1)
