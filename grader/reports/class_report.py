"""The class page."""

from collections.abc import Iterable

from msgspec import Struct

from grader.reports.rendering import render
from grader.reports.rows import Row


class ClassNotes(Struct, frozen=True):
    """What the instructor should know that is in no one student's result."""

    title: str
    unclaimed: tuple[str, ...] = ()  # files of the download that are nobody's
    not_submitted: tuple[str, ...] = ()
    missing_layers: tuple[str, ...] = ()  # of the sandbox
    changes: tuple[str, ...] = ()  # since the last grading
    warnings: tuple[str, ...] = ()


def class_page(rows: Iterable[Row], notes: ClassNotes) -> str:
    return render("class.html", rows=list(rows), notes=notes)
