"""Packs the students' reports into one zip, named as the course system wants them back."""

import io
import re
import tarfile
import time
import zipfile
from collections import defaultdict
from typing import IO

from msgspec import Struct

from grader.gradebook.formats import Gradebook
from grader.gradebook.grades import CurrentGrades, ExportedGrade
from grader.gradebook.matching import RowMatches
from grader.intake.download.canvas import ReportFormat, parse_origin, report_format
from grader.wording import sentence

REPORT = "report.html"


class FeedbackZip(Struct, frozen=True):
    """How many reports went into the zip, and which students need more than that."""

    count: int
    notes: dict[str, list[str]]  # students, under a key of templates/findings/export.yaml


class _ReportFiles(Struct, frozen=True):
    """The members of the zip for one student or group."""

    files: dict[str, bytes]
    note: str = ""  # a key of templates/findings/export.yaml


def write_feedback_zip(stream: IO[bytes], current: CurrentGrades, book: Gradebook, matches: RowMatches) -> FeedbackZip:
    """Writes the reports of the final grades to the stream."""
    row_of = {grade: row for row, grade in matches.grades.items()}
    notes = defaultdict(list)
    count = 0
    with zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED) as archive:
        for grade in current.grades:
            if not grade.is_final:
                continue
            page = current.report(grade.student)
            if grade.system == "canvas":
                report = _for_canvas(grade, page)
            elif "moodle" in (grade.system, book.system):
                report = _for_moodle(grade, page, book, row_of.get(grade))
            else:
                report = _ReportFiles({f"{grade.student}_{REPORT}": page})
            for name, data in report.files.items():
                archive.writestr(name, data)
            count += bool(report.files)
            if report.note:
                notes[report.note].append(grade.shown)
    return FeedbackZip(count, dict(notes))


def _for_canvas(grade: ExportedGrade, page: bytes) -> _ReportFiles:
    """Returns a report that opens under the name of the student's own file, which is how Canvas shows it."""
    original = parse_origin(grade.label, grade.student)
    if original is None or not original.file_id:
        return _ReportFiles({}, "canvas-no-file")
    # Canvas takes the first two numbers between underscores for the user and the file, so the name must hold none.
    name = re.sub(r"(?:^|_)(\d+)(?=_|$)", r"-\1", _without_slashes(original.name))
    fields = (name, "LATE" if original.late else "", original.user, str(original.file_id), "report")
    stem = "_".join(filter(None, fields))
    kind = report_format(original.file)
    if kind == ReportFormat.ZIP:
        return _ReportFiles({f"{stem}.zip": _zipped(page)})
    if kind == ReportFormat.TAR:
        is_compressed = not original.file.lower().endswith(".tar")
        return _ReportFiles({f"{stem}.{'tgz' if is_compressed else 'tar'}": _tarred(page, is_compressed)})
    advice = f"<!-- {sentence('export.rename-me')} -->\n".encode()
    return _ReportFiles({f"{stem}.html": advice + page}, "" if kind == ReportFormat.HTML else "canvas-rename")


def _for_moodle(grade: ExportedGrade, page: bytes, book: Gradebook, row: int | None) -> _ReportFiles:
    """Returns a report in a folder with the number that Moodle looks for: the group's, if there are groups."""
    if grade.system == "moodle" and grade.student.isdigit():
        return _ReportFiles({f"{_without_slashes(grade.label)}/{REPORT}": page})
    # Only Moodle's download gives a group's number. A participant's number would reach another group.
    if grade.system == "moodle" or book.group_column is not None or row is None:
        return _ReportFiles({}, "moodle-no-number")
    person = book.people[row]
    start = _without_slashes(f"{person.name.replace('_', ' ')}_{person.ids[0]}")
    return _ReportFiles({f"{start}_assignsubmission_file/{REPORT}": page})


def _zipped(page: bytes) -> bytes:
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(REPORT, page)
    return stream.getvalue()


def _tarred(page: bytes, is_compressed: bool) -> bytes:
    stream = io.BytesIO()
    member = tarfile.TarInfo(REPORT)
    member.size, member.mtime = len(page), int(time.time())
    with tarfile.open(fileobj=stream, mode="w:gz" if is_compressed else "w") as archive:
        archive.addfile(member, io.BytesIO(page))
    return stream.getvalue()


def _without_slashes(name: str) -> str:
    return name.replace("/", " ").replace("\\", " ")
