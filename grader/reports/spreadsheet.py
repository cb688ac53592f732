"""grades.csv."""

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
    """To be written as plain UTF-8. A score that is not known is an empty cell, never 0."""
    table = [["student", "score", "max_score", "status", *map(_text, criteria)]]
    table += [_cells(row, criteria) for row in rows]
    output = io.StringIO()
    if not all(cell.isascii() for line in table for cell in line):
        # Excel needs a byte-order mark to read accents, but a script that expects none takes it for part of the
        # first heading. So that column stands again at the end, where the script finds it by name.
        output.write("\ufeff")
        table = [[*line, line[0]] for line in table]
    csv.writer(output).writerows(table)
    return output.getvalue()


def _cells(row: StudentSummary, criteria: Sequence[str]) -> list[str]:
    scores = {mark.id: points(mark.score) for mark in row.marks if mark.status != "not_run" and row.score is not None}
    total = "" if row.score is None else points(row.score)
    return [_text(row.student), total, points(row.max_score), row.status, *(scores.get(id, "") for id in criteria)]


def _text(cell: str) -> str:
    return escape_control_characters(_FORMULA_START.sub("'", cell))
