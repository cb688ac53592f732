"""Gives a group's grade to each of its members, for a course system whose gradebook does not list the groups."""

from collections import defaultdict
from pathlib import Path

from msgspec.structs import replace

from grader.errors import UsageError
from grader.gradebook.formats import Gradebook
from grader.gradebook.matching import RowMatches
from grader.intake.roster.students import id_key
from grader.intake.roster.table import CsvTable, heading, read_table

# Each heading of Canvas's file of groups that names a student, with the gradebook's heading for the same id.
_STUDENT_HEADINGS = {"canvas user id": "id", "user id": "sis user id", "login id": "sis login id"}
_GROUP_HEADINGS = ("group name", "canvas group id", "group id")


def with_group_members(matches: RowMatches, book: Gradebook, path: Path) -> tuple[RowMatches, dict[str, list[str]]]:
    """Adds the rows of those who have no result of their own, where their group has exactly one.

    Also returns who needs a look, under keys of templates/findings/export.yaml.
    """
    if book.system != "canvas":
        raise UsageError(f"--groups is for a gradebook from Canvas, which {book.table.path} is not")
    group_of, strangers = _read_groups(read_table(path), book)
    results = defaultdict(list)
    for row, grade in matches.grades.items():
        results[group_of.get(row)].append(grade)
    grades, undecided = dict(matches.grades), []
    for row, group in group_of.items():
        if row not in grades and len(results[group]) == 1:
            grades[row] = results[group][0]
        elif row not in grades and results[group]:
            undecided.append(f"{book.people[row].shown}: {group}")
    notes = {"several-group-results": undecided, "unknown-group-member": strangers}
    return replace(matches, grades=grades), {key: found for key, found in notes.items() if found}


def _read_groups(table: CsvTable, book: Gradebook) -> tuple[dict[int, str], list[str]]:
    """Returns the group of each row of the gradebook, and the members who have no row."""
    start = next((number for number, row in enumerate(table.values) if _is_header(row)), None)
    if start is None:
        raise UsageError(
            f"{table.path} is not Canvas's file of groups: it needs the columns canvas_user_id and group_name"
        )
    titles = list(map(heading, table.values[start]))
    rows_by_id = {
        (title, id_key(book.cell(row, column))): row
        for column, title in enumerate(map(heading, book.header))
        if title in _STUDENT_HEADINGS.values()
        for row in book.people
    }
    group_of: dict[int, str] = {}
    strangers = []
    for number, values in enumerate(table.values[start + 1 :], start + 1):
        cells = {title: value for title, value in zip(titles, values, strict=False) if value}
        group = next((" ".join(cells[title].split()) for title in _GROUP_HEADINGS if title in cells), "")
        if not group or values == table.values[start]:
            continue
        ids = [(theirs, id_key(cells[ours])) for ours, theirs in _STUDENT_HEADINGS.items() if ours in cells]
        row = next((rows_by_id[id] for id in ids if id in rows_by_id), None)
        if row is None:
            strangers.append(f"line {table.line_of(number)}: {cells.get('name') or ' '.join(id for _, id in ids)}")
        elif group_of.setdefault(row, group) != group:
            raise UsageError(f"{table.path}, line {table.line_of(number)}: {book.people[row].shown} is in two groups")
    return group_of, strangers


def _is_header(row: list[str]) -> bool:
    titles = set(map(heading, row))
    return not (titles.isdisjoint(_STUDENT_HEADINGS) or titles.isdisjoint(_GROUP_HEADINGS))
