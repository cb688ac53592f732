"""Puts the final grades in one column of a gradebook, and says what it did with everyone else."""

from collections import Counter, defaultdict

from msgspec import Struct

from grader.errors import UsageError
from grader.gradebook.formats import Gradebook, GradebookColumn, number
from grader.gradebook.grades import ExportedGrade
from grader.gradebook.matching import RowMatches

_EXCUSED = {"ex", "n/a", "exempt", "exempted"}  # excused, or not given this assignment


class FilledGradebook(Struct, frozen=True):
    """The filled-in file, how many grades it gained, and who needs a look."""

    data: bytes
    count: int
    notes: dict[str, list[str]]  # students, under a key of templates/findings/export.yaml


def fill(book: Gradebook, column: GradebookColumn, matching: RowMatches, scale: bool | None) -> FilledGradebook:
    """Writes the final grades into the column.

    If the column is out of another maximum, `scale` says whether to convert the scores. None makes that an error.
    """
    changes = {}
    notes: dict[str, list[str]] = defaultdict(list)
    mark, rows_of = book.decimal_mark, Counter(matching.grades.values())
    for row, person in book.people.items():
        grade, old = matching.grades.get(row), book.cell(row, column.index)
        shown = grade.shown if grade and rows_of[grade] == 1 else person.shown  # a group's grade has several rows
        if grade is None:
            if old.casefold() not in _EXCUSED:
                notes["no-result"].append(person.shown)
        elif old.casefold() in _EXCUSED:
            notes["excused"].append(f"{shown}: {old}")
        elif grade.score is None or not grade.is_final:
            kept = f": the gradebook's {old} is still there" if number(old) is not None else ""
            notes["open" if grade.status == "review" else "grader-error"].append(shown + kept)
        else:
            points = round(grade.score * _scale_factor(book, column, grade, scale), 2)
            if number(old) != points:
                changes[row, column.index] = f"{points:.2f}".rstrip("0").rstrip(".").replace(".", mark)
                if number(old) is not None:
                    notes["replaced"].append(f"{shown}: {old} became {changes[row, column.index]}")
            notes["filled"].append(grade.student)
            notes["above-maximum"] += [f"{shown}: {grade.score:g}"] * (
                book.system == "moodle" and grade.score > grade.max_score
            )
    count = len(notes.pop("filled", []))
    notes |= {"by-name": matching.by_name, "no-row": matching.unmatched}
    # Canvas takes every cell that differs from its own for a change, so an old copy would revert other assignments.
    data = book.table.with_cells(changes, {*book.student_columns, column.index} if book.system == "canvas" else None)
    return FilledGradebook(data, count, {key: found for key, found in notes.items() if found})


def _scale_factor(book: Gradebook, column: GradebookColumn, grade: ExportedGrade, scale: bool | None) -> float:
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
