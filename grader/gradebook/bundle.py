"""The students' reports in one zip, named as the course system wants them back."""

import zipfile
from collections.abc import Sequence
from pathlib import Path
from typing import IO

from grader.gradebook.formats import Gradebook
from grader.gradebook.grades import Grade
from grader.gradebook.matching import Matching


def write_bundle(stream: IO[bytes], folder: Path, grades: Sequence[Grade], book: Gradebook, matching: Matching) -> int:
    """Only final grades have their report sent. Returns how many."""
    rows: dict[Grade, list[int]] = {grade: [] for grade in grades if grade.is_final}
    for row, grade in matching.grades.items():
        rows.get(grade, []).append(row)
    with zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED) as bundle:
        for grade, found in rows.items():
            for name in _names(grade, book, found):
                bundle.writestr(name, (folder / grade.student / "report.html").read_bytes())
    return len(rows)


def _names(grade: Grade, book: Gradebook, rows: list[int]) -> list[str]:
    people = [book.people[row] for row in rows]
    if grade.system == "canvas":
        # Canvas reads the user's number and that of one of their files from the name, and ignores the rest.
        return [f"{_one_step(grade.label)}report.html"]
    if grade.system == "moodle" and [person.ids[0] for person in people] in ([], [grade.student]):
        return [f"{_one_step(grade.label)}/report.html"]
    if book.system == "moodle" and people:
        starts = (f"{_one_step(person.name).replace('_', ' ')}_{_one_step(person.ids[0])}" for person in people)
        return [f"{start}_assignsubmission_file/report.html" for start in starts]
    return [f"{grade.student}_report.html"]


def _one_step(name: str) -> str:
    return name.replace("/", " ").replace("\\", " ")
