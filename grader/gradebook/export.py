"""Exports a graded class to a course system. The `export` command and the review page both call this."""

from collections.abc import Mapping
from pathlib import Path

from msgspec import Struct

from grader.errors import UsageError
from grader.gradebook.atomic_file import write_atomically
from grader.gradebook.feedback_zip import write_feedback_zip
from grader.gradebook.filling import fill
from grader.gradebook.formats import choose_column, read_gradebook
from grader.gradebook.grades import read_grades, stale_result_warnings
from grader.gradebook.groups import with_group_members
from grader.gradebook.matching import match
from grader.wording import sentence


class ExportSummary(Struct, frozen=True):
    """What to tell the instructor. The text holds students' names, so escape it before showing it."""

    messages: tuple[str, ...]  # what was written, and how to upload it
    warnings: tuple[str, ...]  # each may list students, one on a line


def export_grades(
    folder: Path,
    gradebook: Path,
    out: Path,
    *,
    column: str | None = None,
    scale: bool | None = None,
    reports: Path | None = None,
    groups: Path | None = None,
) -> ExportSummary:
    """Writes a copy of `gradebook` to `out`, with the final grades of `folder` filled in.

    `column` names the assignment, if more than one fits. If it is out of another maximum, `scale` says whether to
    convert the scores. `reports` names a zip for the students' reports. `groups` is Canvas's file of who is in which
    group. Raises UsageError where a choice is needed.
    """
    if reports and reports.resolve() in (out.resolve(), gradebook.resolve()):
        raise UsageError("--reports must name a file of its own")
    grades = read_grades(folder)
    book = read_gradebook(gradebook)
    max_score = max(grade.max_score for grade in grades)
    chosen = choose_column(book, column, grades[0].assignment, max_score)
    matches = match(book, grades)
    group_notes: dict[str, list[str]] = {}
    if groups:
        matches, group_notes = with_group_members(matches, book, groups)
    filled = fill(book, chosen, matches, scale)
    with write_atomically(out) as stream:
        stream.write(filled.data)
    messages = [sentence("export.filled", count=filled.count, column=chosen.title, path=out)]
    warnings = stale_result_warnings(folder, grades)
    if not chosen.maximum:
        warnings.append(sentence("export.no-maximum", column=chosen.title, max_score=max_score))
    if reports:
        with write_atomically(reports) as stream:
            packed = write_feedback_zip(stream, folder, grades, book, matches)
        messages.append(sentence("export.bundled", count=packed.count, path=reports))
        warnings += _student_lists(packed.notes)
        if book.system == "canvas" and any(grade.system != "canvas" for grade in grades):
            warnings.append(sentence("export.not-from-canvas"))
    if book.system:
        messages.append(sentence(f"export.upload-to-{book.system}", out=out.name, reports=reports and reports.name))
    return ExportSummary(tuple(messages), (*warnings, *_student_lists(group_notes | filled.notes)))


def _student_lists(notes: Mapping[str, list[str]]) -> list[str]:
    return ["\n  ".join([sentence(f"export.{key}"), *students]) for key, students in notes.items()]
