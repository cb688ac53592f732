"""The files about the whole class, and what has changed in them."""

from collections.abc import Iterator, Mapping, Sequence

from msgspec.structs import replace

from grader.classroom.folder import Folder, packed
from grader.classroom.stored import TOTAL, Course, Scores
from grader.reports import Row, class_page, grades_csv


def write_summary(folder: Folder, course: Course, rows: Sequence[Row]) -> Course:
    """Stores the course too, with the scores that the next regrade is held against."""
    folder.write(folder.grades, grades_csv(rows, list(course.rubric.max_scores)).encode())
    folder.write(folder.index, class_page(rows, course.notes).encode())
    course = replace(course, scores={row.student: _scores(row) for row in rows}, finished=True)
    folder.write(folder.course, packed(course))
    return course


def changes(before: Mapping[str, Scores], rows: Sequence[Row]) -> Iterator[str]:
    for row in rows:
        student, new = row.student, _scores(row)
        old = before.get(student)
        if old is None and before:
            yield f"{student}: new, {_shown(new[TOTAL])}"
        elif old is not None and old != new:
            causes = _causes(old, new)
            yield f"{student}: {_shown(old[TOTAL])} -> {_shown(new[TOTAL])}" + (f" ({causes})" if causes else "")


def _causes(old: Scores, new: Scores) -> str:
    if None in (old[TOTAL], new[TOTAL]):
        return ""
    moved = [id for id in new | old if id != TOTAL and old.get(id) != new.get(id)]
    return ", ".join(f"{id} {_shown(old.get(id))} -> {_shown(new.get(id))}" for id in moved)


def _scores(row: Row) -> Scores:
    return {**{mark.id: mark.score for mark in row.marks}, TOTAL: row.score}


def _shown(score: float | None) -> str:
    return "no score" if score is None else f"{score:g}"
