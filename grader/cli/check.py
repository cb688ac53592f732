"""`mmgrade check`: a student's look at their own work, before they hand it in."""

import shlex
from pathlib import Path
from typing import Annotated

import typer

from grader.cli.options import (
    DeviceChoice,
    DeviceOption,
    HandoutRubricOption,
    name_default_rubric,
    rubric_for,
    starting_up,
)
from grader.collector import collect_garbage_seldom
from grader.text import escape_control_characters

DEFAULT_OUT = Path(".mmgrade-check")  # hidden, so that it is not taken for part of the next upload


def check(
    path: Annotated[Path, typer.Argument(help="Your folder, or the archive that you are about to upload.")],
    out: Annotated[Path, typer.Option(metavar="DIR", help="Where to write report.html and result.json.")] = DEFAULT_OUT,
    rubric: HandoutRubricOption = None,
    device: DeviceOption = DeviceChoice.auto,
) -> None:
    """Checks one folder or archive, and says which line is wrong and why. Exits with 1 if points are lost."""
    with starting_up(path):
        from grader.grading import choose_device
        from grader.intake import read_path
        from grader.reports import print_result, student_page
        from grader.reports.step_links import can_step_to
        from grader.result_file import result_json
        from grader.rubric.load import load_rubric
        from grader.self_check import check_submission, loses_points, with_previous_times
        from grader.wording import sentence

    collect_garbage_seldom()
    loaded, kind = load_rubric(rubric_for(path, rubric)), choose_device(device)
    result = check_submission(read_path(path, loaded), loaded, kind, has_spare_core=True)
    result = with_previous_times(result, out / "result.json")
    out.mkdir(parents=True, exist_ok=True)
    (out / "result.json").write_bytes(result_json(result))
    (out / "report.html").write_text(student_page(result), encoding="utf-8")
    print_result(result)
    print(escape_control_characters(f"\nThe full report: {out / 'report.html'}"))
    if loses_points(result, loaded):
        if any(can_step_to(each) for each in result.findings if each.severity == "error"):
            command = shlex.join(["mmgrade", "step", str(path), *(() if rubric is None else ("--rubric", rubric))])
            print(escape_control_characters(f"{sentence('step.invitation')} {command}"))
        name_default_rubric(path, rubric, "Checked")
        raise typer.Exit(1)
