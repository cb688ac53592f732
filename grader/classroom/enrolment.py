"""Who is graded: the download less our own output, and what becomes of those who are no longer in it."""

import shutil
from collections.abc import Collection
from pathlib import Path

from msgspec.structs import replace

from grader.classroom.folder import STORE, Folder
from grader.errors import UsageError
from grader.intake import Download, Upload, late_warnings, read_roster
from grader.reports import ClassNotes
from grader.rubric.schema import Rubric


def class_path(submissions: Path, out: Path) -> Path:
    """What to open. Our output beside a lone download or enclosing folder must not make that look like a student."""
    top, out = submissions.resolve(), out.resolve()
    if top == out:
        raise UsageError(f"--out must not be {submissions} itself: the reports would be written into the uploads")
    if not (top.is_dir() and out.is_relative_to(top)):
        return submissions
    others = [path for path in top.iterdir() if not path.name.startswith(".") and not _is_output(path, out)]
    return others[0] if len(others) == 1 else submissions


def without_outputs(download: Download, submissions: Path, out: Path) -> Download:
    top, out = submissions.resolve(), out.resolve()
    uploads = []
    for upload in download.uploads:
        on_disk = [Path(part.entry.archive or part.entry.path) for part in upload.parts]
        if any(_is_output(path, out) or (out.is_relative_to(top) and path.is_relative_to(out)) for path in on_disk):
            continue
        if any(out.is_relative_to(path) for path in on_disk):
            raise UsageError(f"--out is inside the upload of {upload.student}. Choose a folder outside it.")
        if top.is_relative_to(out / upload.student):
            raise UsageError(
                f"The report of {upload.student} would be written into {submissions}. Choose another --out."
            )
        uploads.append(upload)
    if not uploads:
        raise UsageError(f"{submissions} holds no uploads: expected a folder or an archive for each student")
    ours = f"{out.relative_to(top)}/" if out.is_relative_to(top) else None
    unclaimed = tuple(name for name in download.unclaimed if not (ours and name.startswith(ours)))
    return replace(download, uploads=tuple(uploads), unclaimed=unclaimed)


def _is_output(path: Path, out: Path) -> bool:
    """Of this run or of another. A folder that holds nothing but outputs is one too."""
    if path == out or (path / STORE / "class").is_file():
        return True
    if not path.is_dir() or not (out.is_relative_to(path) or any(path.glob(f"*/{STORE}/class"))):
        return False
    return all(_is_output(child, out) for child in path.iterdir())


def enrolled(download: Download, roster_file: Path | None, rubric: Rubric) -> tuple[list[Upload], ClassNotes]:
    """The uploads, with the roster's names, and what the instructor should know about who is there."""
    uploads, absent, warnings = list(download.uploads), tuple[str, ...](), []
    if roster_file:
        roster = read_roster(roster_file)
        absent = roster.absent(uploads)
        if strangers := roster.strangers(uploads):
            warnings.append(f"Not on the roster, and graded all the same: {', '.join(strangers)}.")
        uploads = [replace(upload, name=upload.name or roster.name_of(upload.student)) for upload in uploads]
    if rubric.late:
        warnings += late_warnings(uploads, rubric.late)
    return uploads, ClassNotes(rubric.title or rubric.name, download.unclaimed, absent, warnings=tuple(warnings))


def set_aside(folder: Folder, students: Collection[str]) -> list[str]:
    """Moves away the reports of those who have left the download, and names all who have. Their evidence stays."""
    left = []
    for student in folder.students_on("marks"):
        shelved = folder.shelf("left", student)
        if student in students:
            shutil.rmtree(shelved, ignore_errors=True)
            continue
        left.append(student)
        if (folder.root / student).exists():
            shutil.rmtree(shelved, ignore_errors=True)
            shelved.parent.mkdir(exist_ok=True)
            (folder.root / student).rename(shelved)
    return left
