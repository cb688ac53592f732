"""Matches grades with the rows of a gradebook. A grade that could be either of two students' goes to neither."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence

from msgspec import Struct

from grader.gradebook.formats import Gradebook
from grader.gradebook.grades import ExportedGrade
from grader.intake.names import folded
from grader.intake.roster.students import RosterEntry, group_key, id_key, name_key

_OWN_NUMBERS = ("canvas", "moodle")  # their ids mean nothing anywhere else


class RowMatches(Struct, frozen=True):
    """Which grade belongs in which row, and which grades found none."""

    grades: dict[int, ExportedGrade]  # by row
    unmatched: list[str]  # students, with the cause where it is not plain
    by_name: list[str]  # students whose name alone found their row


def match(book: Gradebook, grades: Sequence[ExportedGrade]) -> RowMatches:
    """Finds each grade's row by its group, else by an id, else by the student's name."""
    finder = _RowFinder(book)
    rows: dict[ExportedGrade, set[int]] = {}
    unmatched, by_name = [], []
    for grade in grades:
        if group := finder.group_of(grade):
            rows[grade] = group
            continue
        by_id = finder.by_id(grade)
        found = by_id or finder.by_name(grade)
        if len(found) == 1:
            rows[grade] = found
            by_name += [] if by_id else [grade]
        else:
            lines = " and ".join(str(book.table.line_of(row)) for row in sorted(found))
            unmatched.append(grade.shown + (f": could be on lines {lines}" if found else ""))
    claims = Counter(row for found in rows.values() for row in found)
    for grade, found in list(rows.items()):
        if shared := [row for row in found if claims[row] > 1]:
            unmatched.append(f"{grade.shown}: another result also fits line {book.table.line_of(min(shared))}")
            del rows[grade]
    by_row = {row: grade for grade, found in rows.items() for row in found}
    return RowMatches(by_row, unmatched, [grade.shown for grade in by_name if grade in rows])


class _RowFinder:
    """Looks up the rows that may be a grade's."""

    def __init__(self, book: Gradebook) -> None:
        self.book = book
        self.own_ids = self._index(lambda person: map(self._own_id_key, person.ids[:1]))
        self.ids = self._index(lambda person: map(folded, person.ids))
        self.loose_ids = self._index(lambda person: (id_key(id.partition("@")[0]) for id in person.ids))
        self.names = self._index(lambda person: [name_key(person.name)])
        self.groups: dict[str, set[int]] = defaultdict(set)
        for row in book.people:
            for column in _possible_group_columns(book):
                if key := group_key(book.cell(row, column)):
                    self.groups[key].add(row)

    def _own_id_key(self, id: str) -> str:
        return id_key(id) if self.book.system in _OWN_NUMBERS else folded(id)

    def _index(self, keys: Callable[[RosterEntry], Iterable[str]]) -> dict[str, set[int]]:
        index: dict[str, set[int]] = defaultdict(set)
        for row, person in self.book.people.items():
            for key in filter(None, keys(person)):
                index[key].add(row)
        return index

    def group_of(self, grade: ExportedGrade) -> set[int]:
        """Returns the rows of a Moodle group's members. Its upload has the group's number, not a participant's."""
        return self.groups[group_key(grade.student_name)] if grade.system == "moodle" else set()

    def by_id(self, grade: ExportedGrade) -> set[int]:
        """Returns the rows that have one of the student's ids."""
        if grade.system and grade.system == self.book.system:
            found = self.own_ids[self._own_id_key(grade.label if grade.system == "blackboard" else grade.student)]
            return {row for row in found if grade.system != "moodle" or self._row_has_name(row, grade.student_name)}
        if grade.system in _OWN_NUMBERS:
            return set()
        ids = [grade.student, *([grade.label] if grade.label else [])]
        exact = set().union(*(self.ids[folded(id)] for id in ids))
        return exact or set().union(*(self.loose_ids[id_key(id.partition("@")[0])] for id in ids))

    def _row_has_name(self, row: int, name: str) -> bool:
        words = name_key(" ".join(cell.value for cell in self.book.table.rows[row][:2])).removeprefix("name:").split()
        return not name or not set(words).isdisjoint(name_key(name).removeprefix("name:").split())

    def by_name(self, grade: ExportedGrade) -> set[int]:
        """Returns the rows with the student's name, unless the system's own id failed: that row is a namesake's."""
        if grade.system and grade.system == self.book.system:
            return set()
        return self.names[name_key(grade.student_name)] or self.names[name_key(grade.student)]


def _possible_group_columns(book: Gradebook) -> Sequence[int]:
    """Returns the column of groups. If its heading is in a language that we lack, it is just before the grade."""
    if book.group_column is not None:
        return [book.group_column]
    if book.system != "moodle" or not book.columns or book.columns[0].title == "Grade":
        return []
    grade = book.columns[0].index
    return range(max(grade - 2, 3), grade)  # a marker's name may stand between the two
