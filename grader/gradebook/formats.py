"""Finds the students and the assignments in a gradebook from Canvas, Moodle or Blackboard."""

import re
from collections.abc import Callable
from itertools import takewhile
from pathlib import Path

from msgspec import Struct

from grader.errors import UsageError
from grader.intake.roster.students import RosterEntry, blackboard_header, header_row, moodle_header, people_by_row
from grader.intake.roster.table import CsvTable, heading, read_table

_CANVAS_COLUMN = re.compile(r"(?P<name>.*?) *\((?P<id>\d+)\)", re.S)
_CANVAS_STUDENT_HEADINGS = {
    *("student", "lastname", "firstname", "id", "sis user id", "sis login id"),
    *("integration id", "root account", "section"),
}
_BLACKBOARD_COLUMN = re.compile(r"(?P<name>.*?) *(?:\[[^\[\]:]*:(?P<worth>[^\[\]]*)\])? *\|(?P<id>\d+)", re.S)
_GROUP_HEADING = re.compile(r"groupe?|grupp?[aeo]?|groep|csoport|ryhmä|skupina|групп?а|グループ|小组|群組|그룹")
_NUMBER = re.compile(r"-?\d+([.,]\d\d?|[.,]\d{4,})?([eE][+-]?\d\d?)?")
_GROUPED_NUMBER = re.compile(r"\d{1,3}(?:(?P<group>[,. \u00a0\u202f])\d{3})+(?!(?P=group))[.,]\d\d?")


class GradebookColumn(Struct, frozen=True):
    """The column of one assignment."""

    index: int
    title: str
    name: str  # the title, less what the system adds
    id: str = ""
    maximum: str = ""  # as the file has it; empty if it does not say


class Gradebook(Struct, frozen=True):
    """A gradebook file, with its students and assignments located."""

    table: CsvTable
    system: str  # "" for any other table with a column of ids
    header: list[str]
    people: dict[int, RosterEntry]  # by row; the first id is the system's own
    columns: list[GradebookColumn]  # those of assignments

    def cell(self, row: int, column: int) -> str:
        """Returns a cell's text, or "" if the row ends before it."""
        cells = self.table.rows[row]
        return cells[column].value if column < len(cells) else ""

    @property
    def student_columns(self) -> list[int]:
        """The columns of a Canvas gradebook that say who the student is. Its importer knows them by these headings."""
        return [index for index, title in enumerate(self.header) if heading(title) in _CANVAS_STUDENT_HEADINGS]

    @property
    def group_column(self) -> int | None:
        """The column of group names, which a Moodle worksheet has only if students hand in as groups."""
        titles = map(heading, self.header if self.system == "moodle" else ())
        return next((index for index, title in enumerate(titles) if _GROUP_HEADING.fullmatch(title)), None)

    @property
    def decimal_mark(self) -> str:
        """The point or comma that the file's own numbers use."""
        cells = (self.cell(row, column.index) for row in self.people for column in self.columns)
        for text in (*(column.maximum for column in self.columns), *cells):
            if number(text) is not None and (mark := re.search(r"[.,](?=\d+$)", text)):
                return mark[0]
        return "," if self.table.delimiter == ";" else "."


def number(text: str) -> float | None:
    """Parses a number. Returns None for other text, and for 1,000 or 1.000, whose meaning depends on the country."""
    if grouped := _GROUPED_NUMBER.fullmatch(text):
        text = text.replace(grouped["group"], "")
    return float(text.replace(",", ".")) if _NUMBER.fullmatch(text) else None


Layout = tuple[int, list[GradebookColumn]] | None  # the header's row and the assignments, if the file is this system's


def read_gradebook(path: Path) -> Gradebook:
    """Reads a gradebook, telling the course system from its headings."""
    table = read_table(path)
    readers: dict[str, Callable[[CsvTable], Layout]] = {
        "moodle": _moodle,
        "blackboard": _blackboard,
        "canvas": _canvas,
        "": _other,
    }
    for system, reader in readers.items():
        if layout := reader(table):
            start, columns = layout
            return Gradebook(table, system, table.values[start], people_by_row(table, start), columns)
    raise UsageError(
        f"{path} is not a gradebook from Canvas or Blackboard, nor a grading worksheet from Moodle: "
        "no column is headed ID, Username or Identifier"
    )


def _canvas(table: CsvTable) -> Layout:
    rows = table.values
    start = header_row(rows)
    titles = [] if start is None else list(map(heading, rows[start]))
    if start is None or "id" not in titles or not {"student", "lastname", "sis login id"} & set(titles):
        return None
    # Canvas translates "Points Possible", but it is the one row above the students that has numbers and no ID.
    above_students = takewhile(lambda row: not "".join(row[titles.index("id") :][:1]), rows[start + 1 :])
    possible = next((row for row in rows[start + 1 :] if "points possible" in map(heading, row)), None)
    possible = possible or next((row for row in above_students if any(number(cell) for cell in row)), [])
    return start, [
        GradebookColumn(index, title, match["name"], match["id"], "".join(possible[index : index + 1]))
        for index, title in enumerate(rows[start])
        # A total's title may end in a grading period's name, such as "(2025)". Its maximum is "(read only)".
        if (match := _CANVAS_COLUMN.fullmatch(title)) and not "".join(possible[index : index + 1]).startswith("(")
    ]


def _blackboard(table: CsvTable) -> Layout:
    rows = table.values
    if (start := blackboard_header(rows)) is None:
        return None
    columns = []
    for index, title in enumerate(rows[start]):
        if match := _BLACKBOARD_COLUMN.fullmatch(title):
            worth = (match["worth"] or "").strip()  # "100 Score", or "up to 100 Score" in a column that is calculated
            points, _, display = worth.partition(" ")
            if (not worth or worth[0].isdigit()) and match["name"] not in ("Total", "Weighted Total"):
                # What is uploaded is read as the column displays it.
                maximum = {"Percentage": "100", "Letter": display, "Text": display, "Complete/Incomplete": display}
                columns.append(GradebookColumn(index, title, match["name"], match["id"], maximum.get(display, points)))
    return start, columns


def _moodle(table: CsvTable) -> Layout:
    rows = table.values
    if (start := moodle_header(rows)) is None:
        return None
    header, titles = rows[start], list(map(heading, rows[start]))
    students = [rows[index] + [""] * len(header) for index in people_by_row(table, start)]
    values = [{row[index] for row in students} for index in range(len(header))]
    if "grade" in titles:
        limits = [values[titles.index(title)] for title in ("maximum grade", "scale") if title in titles]
        stated = " or ".join(sorted(limits[0] - {""})) if limits else ""
        return start, [GradebookColumn(titles.index("grade"), "Grade", "Grade", maximum=stated)]
    # In any language, the grade comes just before the maximum, which is the same number in every row.
    return start, [
        GradebookColumn(index, header[index], header[index], maximum=min(values[index + 1]))
        for index in range(1, len(header) - 1)
        if len(values[index + 1]) == 1
        and number(min(values[index + 1]))
        and all(value in ("", "-") or number(value) is not None for value in values[index])
    ]


def _other(table: CsvTable) -> Layout:
    rows = table.values
    return None if (start := header_row(rows)) is None else (start, [])


def choose_column(book: Gradebook, wanted: str | None, assignment: str, max_score: float) -> GradebookColumn:
    """Returns the column that was asked for, or else the only one that fits. Raises UsageError if that is unclear."""
    found = _columns_called(book, heading(wanted)) if wanted else _likely_columns(book, assignment, max_score)
    if len(found) == 1:
        return found[0]
    choices = "; ".join(column.title for column in found or book.columns) or "; ".join(book.header)
    trouble = f"{'several columns are' if found else 'no column is'} called {wanted!r}"
    raise UsageError(
        f"{book.table.path}: {trouble if wanted else 'it is not clear which column is this assignment'}. "
        f"Give one of these with --column: {choices}"
    )


def _columns_called(book: Gradebook, wanted: str) -> list[GradebookColumn]:
    columns = book.columns or [GradebookColumn(index, title, title) for index, title in enumerate(book.header)]
    exact = [column for column in columns if wanted == heading(column.title)]
    return exact or [column for column in columns if wanted in (heading(column.name), column.id)]


def _likely_columns(book: Gradebook, assignment: str, max_score: float) -> list[GradebookColumn]:
    if len(book.columns) == 1:
        return book.columns
    if named := [
        column for column in book.columns if assignment.casefold() in re.split(r"[\s:,]", column.name.lower())
    ]:
        return named
    alike = [column for column in book.columns if number(column.maximum) == max_score]
    # One that already holds grades may well be another assignment's.
    is_filled = any(number(book.cell(row, column.index)) is not None for row in book.people for column in alike)
    return [] if is_filled else alike
