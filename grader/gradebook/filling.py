"""Puts the final grades in one column of a gradebook, and says what it did with everyone else."""

from collections import defaultdict

from msgspec import Struct

from grader.errors import UsageError
from grader.gradebook.formats import Column, Gradebook, number
from grader.gradebook.grades import Grade
from grader.gradebook.matching import Matching

_KEPT = {"ex", "n/a", "exempt", "exempted"}  # excused, or not given this assignment


class Filled(Struct, frozen=True):
    data: bytes
    count: int
    notes: dict[str, list[str]]  # students, under a key of templates/findings/export.yaml


def fill(book: Gradebook, column: Column, matching: Matching, scale: bool | None) -> Filled:
    """`scale` says what to do if the column is out of another maximum. Without it, that is an error."""
    changes = {}
    notes: dict[str, list[str]] = defaultdict(list)
    mark = book.decimal_mark
    for row, person in book.people.items():
        grade, old = matching.grades.get(row), book.cell(row, column.index)
        if grade is None:
            if old.casefold() not in _KEPT:
                notes["no-result"].append(person.shown)
        elif old.casefold() in _KEPT:
            notes["excused"].append(f"{grade.shown}: {old}")
        elif grade.score is None or not grade.is_final:
            kept = f": the gradebook's {old} is still there" if number(old) is not None else ""
            notes["open" if grade.status == "review" else "grader-error"].append(grade.shown + kept)
        else:
            points = round(grade.score * _factor(book, column, grade, scale), 2)
            if number(old) != points:
                changes[row, column.index] = f"{points:.2f}".rstrip("0").rstrip(".").replace(".", mark)
                if number(old) is not None:
                    notes["replaced"].append(f"{grade.shown}: {old} became {changes[row, column.index]}")
            notes["filled"].append(grade.student)
    count = len(notes.pop("filled", []))
    notes |= {"by-name": matching.by_name, "no-row": matching.unmatched}
    return Filled(book.table.with_cells(changes), count, {key: found for key, found in notes.items() if found})


def _factor(book: Gradebook, column: Column, grade: Grade, scale: bool | None) -> float:
    maximum = number(column.maximum)
    if scale is False or maximum == grade.max_score or not (column.maximum or scale):
        return 1
    where = f"{book.table.path}: {column.title}"
    if not maximum or not grade.max_score:
        raise UsageError(
            f"{where} is out of {column.maximum or 'nothing'!r}, which is no plain number of points. "
            f"Set it to {grade.max_score:g} points, or give --no-scale to write the scores as they are"
        )
    if scale is None:
        raise UsageError(
            f"{where} is out of {maximum:g}, and the grades are out of {grade.max_score:g}. "
            "Give --scale to convert them, or --no-scale to write them as they are"
        )
    return maximum / grade.max_score
