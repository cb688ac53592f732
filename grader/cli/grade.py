"""`mmgrade grade`."""

import sys
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from enum import StrEnum
from pathlib import Path
from shlex import quote
from typing import TYPE_CHECKING, Annotated

import typer

from grader.cli.options import (
    DEFAULT_RUBRIC,
    DeviceChoice,
    DeviceOption,
    JobsOption,
    LostOption,
    RubricOption,
    WeakSandboxOption,
)
from grader.collector import collect_garbage_seldom
from grader.text import escape_control_characters

if TYPE_CHECKING:
    from grader.classroom.run import ClassOutcome

_MOST_NAMED = 10  # the class page has them all


class LayoutChoice(StrEnum):
    """The values of `--layout`."""

    whole_class = "class"
    student = "student"
    sections = "sections"


def grade(
    context: typer.Context,
    submissions: Annotated[Path, typer.Argument(help="A folder of uploads, or a course system's download.")],
    out: Annotated[Path, typer.Option("--out", metavar="DIR", help="Where to write. Use it again to regrade.")],
    rubric: RubricOption = DEFAULT_RUBRIC,
    device: DeviceOption = DeviceChoice.auto,
    jobs: JobsOption = None,
    roster: Annotated[
        Path | None, typer.Option(metavar="FILE", help="A class list, for names, upload times and who did not submit.")
    ] = None,
    layout: Annotated[
        LayoutChoice | None, typer.Option(help="What SUBMISSIONS is, if the grader cannot tell or tells it wrong.")
    ] = None,
    scheduler: Annotated[str | None, typer.Option(metavar="ADDRESS", help="Grade on a Dask cluster.")] = None,
    allow_weak_sandbox: WeakSandboxOption = False,
    lost: LostOption = None,
) -> None:
    """Grades a class."""
    collect_garbage_seldom()
    from grader.classroom.preparing import start_workers
    from grader.classroom.workers import LocalPool
    from grader.cores import core_count
    from grader.rubric.load import load_rubric

    try:
        with _progress_bar() as progress, closing(LocalPool(jobs or core_count())) as pool:
            loaded = load_rubric(rubric)
            if loaded.graded_parts and not scheduler and not any(out.glob("*")):  # a regrade may need no worker
                start_workers(pool, submissions, device.value)
            from grader.classroom.run import GradingOptions, grade_class

            source = context.get_parameter_source("rubric")
            options = GradingOptions(
                rubric if source and source.name != "DEFAULT" else None,
                device.value,
                jobs,
                roster,
                scheduler,
                allow_weak_sandbox,
                layout.value if layout else None,
                lost.value if lost else None,
            )
            outcome = grade_class(submissions, out, loaded, options, pool, progress)
    except KeyboardInterrupt:
        print("Stopped. All that was finished is kept, and the same command carries on.", file=sys.stderr)
        raise typer.Exit(130) from None
    for line in _summary_lines(outcome, out):
        print(escape_control_characters(line))
    raise typer.Exit(3 if any(row.status == "grader_error" for row in outcome.rows) else 0)


@contextmanager
def _progress_bar() -> Iterator[Callable[[int, int], object]]:
    if not sys.stderr.isatty():
        yield _log_progress
        return
    from rich.console import Console
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeRemainingColumn

    columns = ("Grading", BarColumn(), MofNCompleteColumn(), TimeRemainingColumn(elapsed_when_finished=True))
    with Progress(*columns, console=Console(stderr=True), transient=True) as bar:
        task = bar.add_task("", total=None)
        yield lambda done, total: bar.update(task, completed=done, total=total)


def _log_progress(done: int, total: int) -> None:
    """Prints a line for each tenth of the class."""
    if done and 10 * done // total > 10 * (done - 1) // total:
        print(f"Grading {done}/{total}", file=sys.stderr, flush=True)


def _summary_lines(outcome: "ClassOutcome", out: Path) -> Iterator[str]:
    notes, statuses = outcome.notes, Counter(row.status for row in outcome.rows)
    if notes.changes:
        yield "Scores that changed:"
        yield from (f"  {change}" for change in notes.changes)
    elif outcome.is_regrade:
        yield "No score changed."
    yield from _listed("The upload has changed since these decisions, so they are open again", outcome.stale)
    yield from _listed("Did not submit", notes.not_submitted)
    yield from _listed("Files that are no student's", notes.unclaimed)
    yield from _listed("Warning: the sandbox lacked", notes.missing_layers)
    yield from (f"Warning: {warning}" for warning in notes.warnings)
    yield (
        f"Uploads: {len(outcome.rows)} ({outcome.ran} run now). "
        f"Graded: {statuses['graded']}. To review: {statuses['review']}. Grader errors: {statuses['grader_error']}."
    )
    if statuses["grader_error"]:
        yield f"Those with errors have no score; the same command tries them again. Details: {out}/.mmgrade/errors/"
    if statuses["review"]:
        yield f"To decide what is open: mmgrade review {quote(str(out))} (add --web to do it in a browser)"
    yield f"Open {out / 'index.html'}"


def _listed(heading: str, names: Sequence[str]) -> Iterator[str]:
    if names:
        more = f", and {len(names) - _MOST_NAMED} more" if len(names) > _MOST_NAMED else ""
        yield f"{heading}: {', '.join(names[:_MOST_NAMED])}{more}"
