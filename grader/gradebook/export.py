"""Exports a graded class to a course system. The `export` command and the review page both call this."""

from collections.abc import Mapping
from pathlib import Path
from typing import Literal

from msgspec import Struct

from grader.classroom.decision_file import LostChoice
from grader.errors import UsageError
from grader.gradebook.atomic_file import write_atomically
from grader.gradebook.feedback_zip import write_feedback_zip
from grader.gradebook.filling import fill
from grader.gradebook.formats import choose_column, read_gradebook
from grader.gradebook.grades import current_grades
from grader.gradebook.groups import with_group_members
from grader.gradebook.matching import match
from grader.wording import sentence

WhoseLatePolicy = Literal["ours", "canvas"]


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
    late_policy: WhoseLatePolicy | None = None,
    lost: LostChoice | None = None,
) -> ExportSummary:
    """Writes a copy of `gradebook` to `out`, with the final grades of `folder` filled in.

    `column` names the assignment, if more than one fits. If it is out of another maximum, `scale` says whether to
    convert the scores. `reports` names a zip for the students' reports. `groups` is Canvas's file of who is in which
    group. Raises UsageError where a choice is needed, or the grades may be out of date.
    """
    if reports and reports.resolve() in (out.resolve(), gradebook.resolve()):
        raise UsageError("--reports must name a file of its own")
    with current_grades(folder, lost) as current:
        book = read_gradebook(gradebook)
        is_cut = book.system == "canvas" and len(book.header) > len(book.student_columns) + 1
        if is_cut and out.resolve() == gradebook.resolve():
            raise UsageError("--out must name another file, since the copy for Canvas leaves out the other assignments")
        messages = ["\n  ".join([sentence("export.refreshed"), *current.changes])] if current.changes else []
        if late_policy == "canvas" and book.system != "canvas":
            raise UsageError(f"--late-policy canvas is for a gradebook from Canvas, which {gradebook} is not")
        if current.late and book.system == "canvas":
            facts = {"count": len(current.late), "folder": folder}
            if late_policy is None:
                raise UsageError(sentence("export.whose-late-policy", **facts))
            messages.append(sentence(f"export.late-{late_policy}", **facts))
        current = current.without_late_penalties() if late_policy == "canvas" else current
        grades, assignment = current.grades, next(iter(current.results.values())).assignment
        max_score = max(grade.max_score for grade in grades)
        chosen = choose_column(book, column, assignment, max_score)
        matches = match(book, grades)
        matches, group_notes = with_group_members(matches, book, groups) if groups else (matches, {})
        filled = fill(book, chosen, matches, scale)
        with write_atomically(out) as stream:
            stream.write(filled.data)
        messages.append(sentence("export.filled", count=filled.count, column=chosen.title, path=out))
        warnings = [] if chosen.maximum else [sentence("export.no-maximum", column=chosen.title, max_score=max_score)]
        warnings += _student_lists(group_notes | filled.notes)
        if reports:
            with write_atomically(reports) as stream:
                packed = write_feedback_zip(stream, current, book, matches)
            messages.append(sentence("export.bundled", count=packed.count, path=reports))
            warnings += _student_lists(packed.notes)
            if book.system == "canvas" and any(grade.system != "canvas" for grade in grades):
                warnings.append(sentence("export.not-from-canvas"))
    if book.system:
        messages.append(sentence(f"export.upload-to-{book.system}", out=out.name, reports=reports and reports.name))
    return ExportSummary(tuple(messages), tuple(warnings))


def _student_lists(notes: Mapping[str, list[str]]) -> list[str]:
    return ["\n  ".join([sentence(f"export.{key}"), *students]) for key, students in notes.items()]
