"""Where the students and the assignments are in each course system's gradebook."""

import re
from collections.abc import Callable
from pathlib import Path

from msgspec import Struct

from grader.errors import UsageError
from grader.intake.roster import Person, blackboard_header, header_row, moodle_header, people_by_row
from grader.intake.table import Table, heading, read_table

_CANVAS_COLUMN = re.compile(r"(?P<name>.*?) *\((?P<id>\d+)\)", re.S)
_BLACKBOARD_COLUMN = re.compile(r"(?P<name>.*?) *(?:\[[^\[\]:]*:(?P<worth>[^\[\]]*)\])? *\|(?P<id>\d+)", re.S)
_NUMBER = re.compile(r"-?\d+([.,]\d\d?|[.,]\d{4,})?([eE][+-]?\d\d?)?")
_GROUPED_NUMBER = re.compile(r"\d{1,3}(?:(?P<group>[,. \u00a0\u202f])\d{3})+(?!(?P=group))[.,]\d\d?")


class Column(Struct, frozen=True):
    index: int
    title: str
    name: str  # the title, less what the system adds
    id: str = ""
    maximum: str = ""  # as the file has it; empty if it does not say


class Gradebook(Struct, frozen=True):
    table: Table
    system: str  # "" for any other table with a column of ids
    header: list[str]
    people: dict[int, Person]  # by row; the first id is the system's own
    columns: list[Column]  # those of assignments

    def cell(self, row: int, column: int) -> str:
        cells = self.table.rows[row]
        return cells[column].value if column < len(cells) else ""

    @property
    def decimal_mark(self) -> str:
        cells = (self.cell(row, column.index) for row in self.people for column in self.columns)
        for text in (*(column.maximum for column in self.columns), *cells):
            if number(text) is not None and (mark := re.search(r"[.,](?=\d+$)", text)):
                return mark[0]
        return "," if self.table.delimiter == ";" else "."


def number(text: str) -> float | None:
    """None for anything else, and for 1,000 or 1.000, which mean different things in different places."""
    if grouped := _GROUPED_NUMBER.fullmatch(text):
        text = text.replace(grouped["group"], "")
    return float(text.replace(",", ".")) if _NUMBER.fullmatch(text) else None


Layout = tuple[int, list[Column]] | None  # the header's row and the assignments, if the file is this system's


def read_gradebook(path: Path) -> Gradebook:
    table = read_table(path)
    readers: dict[str, Callable[[Table], Layout]] = {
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


def _canvas(table: Table) -> Layout:
    rows = table.values
    start = header_row(rows)
    titles = [] if start is None else list(map(heading, rows[start]))
    if start is None or "id" not in titles or not {"student", "lastname", "sis login id"} & set(titles):
        return None
    possible = next((row for row in rows[start + 1 :] if "points possible" in map(heading, row)), [])
    return start, [
        Column(index, title, match["name"], match["id"], "".join(possible[index : index + 1]))
        for index, title in enumerate(rows[start])
        # A total's title may end in a grading period's name, such as "(2025)". Its maximum is "(read only)".
        if (match := _CANVAS_COLUMN.fullmatch(title)) and not "".join(possible[index : index + 1]).startswith("(")
    ]


def _blackboard(table: Table) -> Layout:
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
                columns.append(Column(index, title, match["name"], match["id"], maximum.get(display, points)))
    return start, columns


def _moodle(table: Table) -> Layout:
    rows = table.values
    if (start := moodle_header(rows)) is None:
        return None
    header, titles = rows[start], list(map(heading, rows[start]))
    students = [rows[number] + [""] * len(header) for number in people_by_row(table, start)]
    values = [{row[index] for row in students} for index in range(len(header))]
    if "grade" in titles:
        limits = [values[titles.index(title)] for title in ("maximum grade", "scale") if title in titles]
        stated = " or ".join(sorted(limits[0] - {""})) if limits else ""
        return start, [Column(titles.index("grade"), "Grade", "Grade", maximum=stated)]
    # In any language, the grade comes just before the maximum, which is the same number in every row.
    return start, [
        Column(index, header[index], header[index], maximum=min(values[index + 1]))
        for index in range(1, len(header) - 1)
        if len(values[index + 1]) == 1
        and number(min(values[index + 1]))
        and all(value in ("", "-") or number(value) is not None for value in values[index])
    ]


def _other(table: Table) -> Layout:
    rows = table.values
    return None if (start := header_row(rows)) is None else (start, [])


def chosen_column(book: Gradebook, wanted: str | None, assignment: str, max_score: float) -> Column:
    """The one that was asked for, or else the only one that fits."""
    found = _named(book, heading(wanted)) if wanted else _fitting(book, assignment, max_score)
    if len(found) == 1:
        return found[0]
    choices = "; ".join(column.title for column in found or book.columns) or "; ".join(book.header)
    trouble = f"{'several columns are' if found else 'no column is'} called {wanted!r}"
    raise UsageError(
        f"{book.table.path}: {trouble if wanted else 'it is not clear which column is this assignment'}. "
        f"Give one of these with --column: {choices}"
    )


def _named(book: Gradebook, wanted: str) -> list[Column]:
    columns = book.columns or [Column(index, title, title) for index, title in enumerate(book.header)]
    exact = [column for column in columns if wanted == heading(column.title)]
    return exact or [column for column in columns if wanted in (heading(column.name), column.id)]


def _fitting(book: Gradebook, assignment: str, max_score: float) -> list[Column]:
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
