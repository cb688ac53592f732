"""Who is in the class: a list of ids, a table with a header, or a course system's gradebook."""

import re
from collections.abc import Iterable
from pathlib import Path

from msgspec import Struct

from grader.errors import UsageError
from grader.intake.names import folded
from grader.intake.table import Table, heading, read_table
from grader.intake.upload import Upload

_ID_HEADING = re.compile(
    r"((student|user|sis|sis user|sis login|login|net|canvas|campus) ?)?id( number)?|identifier|user ?name|login"
    r"|sid|uin|uid|student (number|no\.?)|e ?mail( address)?"
)
_NAME_HEADING = re.compile(r"((student|full) ?)?name|student")
_NAME_PARTS = (re.compile(r"(first|given) ?name|first"), re.compile(r"(last|family|sur) ?name|last"))
_NOT_STUDENTS = {"points possible", "student, test", "test student"}  # Canvas adds these rows
PARTICIPANT = re.compile(r"\D+?(\d+)")  # Moodle's "Participant 123", in any language


class Person(Struct, frozen=True):
    ids: tuple[str, ...]
    name: str = ""


class Roster:
    def __init__(self, people: Iterable[Person]) -> None:
        self.people = tuple(people)
        self._by_key: dict[str, Person] = {}
        # An id that is spelled out comes before one that is inferred.
        for person in self.people:
            for id in person.ids:
                self._by_key.setdefault(id_key(id), person)
        for person in self.people:
            for key in (*(id_key(id.partition("@")[0]) for id in person.ids), name_key(person.name)):
                self._by_key.setdefault(key, person)
        self._by_key.pop("", None)

    def absent(self, uploads: Iterable[Upload]) -> tuple[str, ...]:
        """Those with no upload, each as "ID" or "ID (Name)"."""
        present = {self._person_of(upload) for upload in uploads}
        absent = [person for person in self.people if person not in present]
        return tuple(p.ids[0] + (f" ({p.name})" if p.name and p.name != p.ids[0] else "") for p in absent)

    def strangers(self, uploads: Iterable[Upload]) -> tuple[str, ...]:
        """The uploads of students who are not on the roster."""
        return tuple(upload.student for upload in uploads if self._person_of(upload) is None)

    def name_of(self, student: str) -> str:
        person = self._by_key.get(id_key(student))
        return person.name if person else ""

    def _person_of(self, upload: Upload) -> Person | None:
        keys = [*map(id_key, (upload.student, *upload.aliases)), name_key(upload.name), name_key(upload.student)]
        return next((self._by_key[key] for key in keys if key in self._by_key), None)


def id_key(id: str) -> str:
    """Spreadsheets drop a number's leading zeros, and some add ".0"."""
    key = folded(id)
    return (number[1] if (number := re.fullmatch(r"0*(\d+)(\.0+)?", key)) else key).removeprefix("'")


def name_key(name: str) -> str:
    """The same for "Last, First" and "First Last"."""
    words = sorted(re.findall(r"\w+", folded(name).replace("_", " ")))
    return f"name:{' '.join(words)}" if words else ""


def read_roster(path: Path) -> Roster:
    table = read_table(Path(path))
    rows = table.values()
    start = next((number for number, row in enumerate(rows[:20]) if _is_header(row)), None)
    people = _headed(rows[start], rows[start + 1 :]) if start is not None else _unheaded(table)
    if not people:
        raise UsageError(f"{path} lists no students")
    return Roster(dict.fromkeys(people))


def _is_header(row: list[str]) -> bool:
    return any(_ID_HEADING.fullmatch(title) or _NAME_HEADING.fullmatch(title) for title in map(heading, row))


def _headed(header: list[str], rows: list[list[str]]) -> list[Person]:
    def columns(pattern: re.Pattern[str]) -> list[int]:
        return [number for number, title in enumerate(header) if pattern.fullmatch(heading(title))]

    name_columns = columns(_NAME_HEADING)[:1] or [column for part in _NAME_PARTS for column in columns(part)[:1]]
    id_columns = columns(_ID_HEADING)
    people = []
    for row in rows:
        cells = row + [""] * len(header)
        name = " ".join(cells[column] for column in name_columns).strip()
        ids = [_bare(cells[column], header[column]) for column in id_columns if cells[column]] or [name]
        if ids[0] and row != header and folded(name) not in _NOT_STUDENTS:
            people.append(Person(tuple(ids), name))
    return people


def _bare(id: str, title: str) -> str:
    is_moodles = heading(title) == "identifier" and " " in id
    return match[1] if is_moodles and (match := PARTICIPANT.fullmatch(id)) else id


def _unheaded(table: Table) -> list[Person]:
    rows = [[value for value in row if value] for row in table.values() if not row[0].startswith("#")]
    if all(len(row) == 1 for row in rows):
        return [Person((row[0],)) for row in rows]
    # Moodle translates its headings, but its first column is known by its values.
    participants = [(PARTICIPANT.fullmatch(row[0]), row[1]) for row in rows[1:] if len(row) > 3]
    if participants and len(participants) == len(rows) - 1 and all(match for match, _ in participants):
        return [Person((match[1],), name) for match, name in participants if match]
    raise UsageError(
        f"{table.path}: no column is headed id, username, email or name, so it is not clear which holds the students. "
        "Add a header such as `id,name`, or list one id on each line"
    )
