"""Reads who is in the class from a list of ids, a table with a header, or a course system's gradebook."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import islice
from pathlib import Path

from msgspec import Struct

from grader.errors import UsageError
from grader.intake.names import folded
from grader.intake.roster.table import CsvTable, heading, read_table
from grader.intake.upload import Upload

# In the order in which they are preferred as the student's id: a course system's own comes first.
_ID_HEADINGS = (
    re.compile(r"(roster )?identifier|id|user ?name"),
    re.compile(r"(student|user|sis|sis user|sis login|login|net|canvas|campus|integration)? ?id( number)?|login"),
    re.compile(r"sid|uin|uid|student (number|no\.?)|e ?mail( address)?|github username"),
)
_NAME_HEADING = re.compile(r"((student|full) ?)?name|student")
_NAME_PARTS = (re.compile(r"(first|given) ?name|first"), re.compile(r"(last|family|sur) ?name|last"))
_DETAIL_HEADINGS = {
    "group": re.compile(r"group( name)?"),
    "github_user": re.compile(r"github username"),
    "submitted": re.compile(r"last modified \(submission\)"),
    "due": re.compile(r"due date"),
    "status": re.compile(r"status"),
}
_NOT_STUDENTS = {"name:points possible", "name:student test", "name:total"}  # rows that Canvas or a person adds
_PARTICIPANT = re.compile(r"(\D+?) *(\d+)")  # Moodle's "Participant 123", in any language
_TITLE_ROWS = 20  # the most that may stand above the header


class RosterEntry(Struct, frozen=True):
    """One student, with every id that their row gives. The course system's own id comes first."""

    ids: tuple[str, ...]
    name: str = ""
    group: str = ""
    github_user: str = ""
    # From Moodle's worksheet, as it spells them.
    submitted: str = ""
    due: str = ""  # given only if some students have their own
    has_extension: bool = False

    @property
    def shown(self) -> str:
        """The student as messages name them: "ID" or "ID (Name)"."""
        return self.ids[0] + (f" ({self.name})" if self.name and self.name != self.ids[0] else "")


class Roster:
    """The students of a class, to be matched with uploads by id, email address or name."""

    def __init__(self, people: Iterable[RosterEntry]) -> None:
        self.people = tuple(people)
        self._by_id: dict[str, RosterEntry] = {}
        # An id that is spelled out comes before one that is inferred from an email address.
        for whole in (True, False):
            for person in self.people:
                for id in person.ids:
                    self._by_id.setdefault(id_key(id if whole else id.partition("@")[0]), person)
        self._by_name: dict[str, RosterEntry | None] = {"": None}
        self._by_group: dict[str, list[RosterEntry]] = defaultdict(list)
        for person in self.people:
            self._by_group[group_key(person.group)].append(person)
            key = name_key(person.name)
            self._by_name[key] = None if key in self._by_name else person  # namesakes tell nothing

    def absent(self, uploads: Iterable[Upload]) -> tuple[str, ...]:
        """Returns the students with no upload, each as "ID" or "ID (Name)"."""
        present = {person for upload in uploads for person in self.people_of(upload)}
        return tuple(person.shown for person in self.people if person not in present)

    def strangers(self, uploads: Iterable[Upload]) -> tuple[str, ...]:
        """Returns the ids of the uploads that match nobody on the roster."""
        return tuple(upload.student for upload in uploads if not self.people_of(upload))

    def name_of(self, student: str) -> str:
        """Returns the name of the student with this id, or ""."""
        person = self._by_id.get(id_key(student))
        return person.name if person else ""

    def lists(self, student: str) -> bool:
        """Returns whether this is the id or the name of a student."""
        return bool(self.people_of(Upload(student, ())))

    def people_of(self, upload: Upload) -> list[RosterEntry]:
        """Returns the student whose upload this is, or the members of its Moodle group."""
        is_moodle = upload.origin.startswith("moodle:")
        if is_moodle and upload.name and (group := self._by_group.get(group_key(upload.name))):
            return group
        ids = (upload.student, *upload.aliases, *(alias.partition("@")[0] for alias in upload.aliases))
        by_id = [person for id in ids if (person := self._by_id.get(id_key(id)))]
        if is_moodle:  # a group's number, or that in another assignment's worksheet, may be someone else's
            by_id = [person for person in by_id if _may_be_called(person, upload.name)]
        by_name = (self._by_name.get(name_key(name)) for name in (upload.name, upload.student))
        return list(islice(filter(None, (*by_id, *by_name)), 1))


def id_key(id: str) -> str:
    """Returns an id in a form to compare. Spreadsheets drop a number's leading zeros, and some add ".0"."""
    key = folded(id).removeprefix("'")
    return number[1] if (number := re.fullmatch(r"0*(\d+)(\.0+)?", key)) else key


def name_key(name: str) -> str:
    """Returns a name in a form to compare, which is the same for "Last, First" and "First Last"."""
    words = sorted(re.findall(r"\w+", folded(name).replace("_", " ")))
    return f"name:{' '.join(words)}" if words else ""


def group_key(name: str) -> str:
    """Returns a group's name without the characters that Moodle drops from the name of its folder."""
    return " ".join(re.sub(r"""[&<>"`|':\\/]""", "", folded(name).replace("_", " ")).split())


def read_roster(path: Path) -> Roster:
    """Reads a roster file. Raises UsageError if it lists nobody, or if its column of ids is unclear."""
    table = read_table(Path(path))
    rows = table.values
    starts = (find(rows) for find in (moodle_header, blackboard_header, header_row))
    start = next((start for start in starts if start is not None), None)
    people = _read_id_list(table) if start is None else list(people_by_row(table, start).values())
    if not people:
        raise UsageError(f"{path} lists no students")
    return Roster(dict.fromkeys(people))


def header_row(rows: Sequence[list[str]]) -> int | None:
    """Returns the row, among the first few, with the most headings that we know."""
    patterns = (*_ID_HEADINGS, _NAME_HEADING, *_NAME_PARTS)
    known = [sum(len(_columns(row, pattern)) for pattern in patterns) for row in rows[:_TITLE_ROWS]]
    return known.index(max(known)) if any(known) else None


def moodle_header(rows: Sequence[list[str]]) -> int | None:
    """Returns the header row of a Moodle worksheet. If it is translated, the first column's values give it away."""
    for start, header in enumerate(rows[:_TITLE_ROWS]):
        if {"identifier", "grade"} <= set(map(heading, header)):
            return start
        if len(set(header)) >= 6 and not _PARTICIPANT.fullmatch(header[0]):
            words = {(match := _PARTICIPANT.fullmatch(row[0])) and match[1] for row in rows[start + 1 :] if row[0]}
            is_english = any(_columns(header[1:], pattern) for pattern in _ID_HEADINGS[:2])
            return start if len(words) == 1 and len(words.pop() or "") > 2 and not is_english else None
    return None


def blackboard_header(rows: Sequence[list[str]]) -> int | None:
    """Returns the header row of a Blackboard gradebook. In any language, an assignment's heading ends in "|NUMBER"."""
    marked = (start for start, row in enumerate(rows[:_TITLE_ROWS]) if any(re.search(r"\|\d+$", t) for t in row))
    return next(marked, None)


def people_by_row(table: CsvTable, start: int) -> dict[int, RosterEntry]:
    """Returns the students below the header row `start`, by row."""
    rows = table.values
    header = rows[start]
    name_columns = _columns(header, _NAME_HEADING)[:1] or [
        c for part in _NAME_PARTS for c in _columns(header, part)[:1]
    ]
    id_columns = [column for pattern in _ID_HEADINGS for column in _columns(header, pattern)]
    is_moodle = moodle_header(rows) == start
    if is_moodle:
        id_columns, name_columns = (
            [*(_columns(header, re.compile("identifier")) or [0]), *id_columns],
            name_columns or ([] if heading(header[1]) == "status" else [1]),
        )
    elif blackboard_header(rows) == start and not id_columns:
        id_columns, name_columns = [2, 3], [1, 0]  # translated, but in the same places
    is_canvas = {"id", "sis login id"} <= set(map(heading, header))
    detail_columns = {field: _columns(header, pattern)[:1] for field, pattern in _DETAIL_HEADINGS.items()}
    people = {}
    for number, row in enumerate(rows[start + 1 :], start + 1):
        if any(row[len(header) :]):
            raise UsageError(f"{table.path}, line {table.line_of(number)}: there are more cells than headings")
        cells = row + [""] * max(len(header), 4)
        name = " ".join(word for column in name_columns for word in cells[column].split())
        ids = [cells[column] for column in dict.fromkeys(id_columns)] + [cell for cell in row if _is_email(cell)]
        if is_canvas and not any(ids):
            continue  # "Points Possible", in any language
        if is_moodle and (participant := _PARTICIPANT.fullmatch(ids[0])):
            ids.insert(0, participant[2])
        ids = list(dict.fromkeys(filter(None, ids))) or [name]
        if name_key(ids[0]) and row != header and _NOT_STUDENTS.isdisjoint(map(name_key, (name, row[0]))):
            details = {field: "".join(cells[at] for at in columns) for field, columns in detail_columns.items()}
            has_extension = "extension granted" in details.pop("status").lower()
            people[number] = RosterEntry(tuple(ids), name, **details, has_extension=has_extension)
    return people


def _may_be_called(person: RosterEntry, name: str) -> bool:
    """Returns whether the name shares a word with the student's. Under blind marking, that is "Participant"."""
    words, known = (
        name_key(text).removeprefix("name:").split() for text in (name, " ".join((person.name, *person.ids)))
    )
    return not (person.name and words and set(words).isdisjoint(known))


def _is_email(text: str) -> bool:
    return "@" in text and bool(re.fullmatch(r"[^@\s]+@[^@\s]+", text))


def _columns(header: list[str], pattern: re.Pattern[str]) -> list[int]:
    return [number for number, title in enumerate(header) if pattern.fullmatch(heading(title))]


def _read_id_list(table: CsvTable) -> list[RosterEntry]:
    rows = [[value for value in row if value] for row in table.values if not row[0].startswith("#")]
    if any(len(row) > 1 for row in rows):
        raise UsageError(
            f"{table.path}: no column is headed id, username, email or name, so it is not clear which holds the "
            "students. Add a header such as `id,name`, or list one id on each line"
        )
    return [RosterEntry((row[0],)) for row in rows]
