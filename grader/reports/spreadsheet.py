"""Writes grades.csv, so that both a spreadsheet and a script read it rightly."""

import csv
import io
import re
from collections.abc import Iterable, Sequence

from grader.reports.phrases import points
from grader.reports.summary import StudentSummary
from grader.text import escape_control_characters

# Where a spreadsheet could start a formula: at the front of a cell, or after what some of them split cells on.
_FORMULA_START = re.compile(r"^(?=\s*[=+\-@]|[\t\r])|(?<=[;\t\n])(?=[=+\-@])")


def grades_csv(rows: Iterable[StudentSummary], criteria: Sequence[str]) -> str:
    """Returns the table, to be written as plain UTF-8. A score that is not known is an empty cell, never 0.

    After the criteria come a column for each kind of adjustment and one for names, if any student has one.
    """
    students = list(rows)
    adjustments = sorted({id for row in students for id in row.adjustments})
    headings = ["student", "score", "max_score", "status", *criteria, *(f"adjustment_{id}" for id in adjustments)]
    table = [list(map(_as_text, headings)), *(_cells(row, criteria, adjustments) for row in students)]
    if any(row.name for row in students):
        names = ["student_name", *(_as_text(row.name) for row in students)]
        table = [[*line, name] for line, name in zip(table, names, strict=True)]
    output = io.StringIO()
    if not all(cell.isascii() for line in table for cell in line):
        # Excel needs a byte-order mark to read accents, but a script that expects none takes it for part of the
        # first heading. So that column stands again at the end, where the script finds it by name.
        output.write("\ufeff")
        table = [[*line, line[0]] for line in table]
    csv.writer(output).writerows(table)
    return output.getvalue()


def _cells(row: StudentSummary, criteria: Sequence[str], adjustments: Sequence[str]) -> list[str]:
    if row.score is None:
        return [_as_text(row.student), "", points(row.max_score), row.status, *[""] * len([*criteria, *adjustments])]
    scores = {mark.id: points(mark.score) for mark in row.marks if mark.status != "not_run"}
    return [
        _as_text(row.student),
        points(row.score),
        points(row.max_score),
        row.status,
        *(scores.get(id, "") for id in criteria),
        *(points(row.adjustments.get(id, 0)) for id in adjustments),
    ]


def _as_text(cell: str) -> str:
    """Puts an apostrophe before anything that a spreadsheet would take for a formula."""
    return escape_control_characters(_FORMULA_START.sub("'", cell))
