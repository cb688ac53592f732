"""Decides who is graded: everyone in the download, but no folder that `grade` itself wrote."""

import shutil
from collections.abc import Collection
from pathlib import Path

from msgspec.structs import replace

from grader.classroom.folder import STORE, GradedFolder
from grader.classroom.stored import GradingNotes
from grader.errors import UsageError
from grader.intake import Download, Upload, late_warnings, read_roster
from grader.rubric.late import LatePolicy


def download_path(submissions: Path, out: Path) -> Path:
    """Returns what to open. Our output beside a lone download or enclosing folder must not make that a student."""
    top, out = submissions.resolve(), out.resolve()
    if top == out:
        raise UsageError(f"--out must not be {submissions} itself: the reports would be written into the uploads")
    if not (top.is_dir() and out.is_relative_to(top)):
        return submissions
    others = [path for path in top.iterdir() if not path.name.startswith(".") and not _is_output(path, out)]
    return others[0] if len(others) == 1 else submissions


def without_outputs(download: Download, submissions: Path, out: Path) -> Download:
    """Returns the download without our own output folders. Those of other runs are listed as unclaimed."""
    top, out = submissions.resolve(), out.resolve()
    own_prefix = f"{out.relative_to(top)}/" if out.is_relative_to(top) else None
    unclaimed = [name for name in download.unclaimed if not (own_prefix and name.startswith(own_prefix))]
    uploads = []
    for upload in download.uploads:
        on_disk = [Path(part.entry.archive or part.entry.path) for part in upload.parts]
        if own_prefix and any(path.is_relative_to(out) for path in on_disk):
            continue
        if on_disk and all(_is_output(path, out) for path in on_disk):
            unclaimed += [f"{path.name}/ (written by mmgrade)" for path in on_disk if not out.is_relative_to(path)]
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
    return replace(download, uploads=tuple(uploads), unclaimed=tuple(unclaimed))


def _is_output(path: Path, out: Path) -> bool:
    """Returns whether a folder holds nothing but what this run or another one wrote."""
    if path == out:
        return True
    if not path.is_dir():
        return False
    folder = GradedFolder(path)
    visible = [child for child in path.iterdir() if not child.name.startswith(".")]
    if folder.class_file.is_file() and folder.overrides.is_file():
        ours = (folder.index, folder.grades, folder.overrides)
        return all(child in ours or (child / "result.json").is_file() for child in visible)
    holds_outputs = out.is_relative_to(path) or any(path.glob(f"*/{STORE}/class"))
    return holds_outputs and all(_is_output(child, out) for child in visible)


def enrol(download: Download, roster_file: Path | None, late: LatePolicy | None) -> tuple[list[Upload], GradingNotes]:
    """Returns the uploads, with the roster's names, and what the instructor should know about who is there."""
    uploads, absent, warnings = list(download.uploads), tuple[str, ...](), []
    if roster_file:
        roster = read_roster(roster_file)
        absent = roster.absent(uploads)
        if strangers := roster.strangers(uploads):
            warnings.append(f"Not on the roster, and graded all the same: {', '.join(strangers)}.")
        uploads = [replace(upload, name=upload.name or roster.name_of(upload.student)) for upload in uploads]
    warnings += late_warnings(uploads, late)
    return uploads, GradingNotes(download.unclaimed, absent, warnings=tuple(warnings))


def set_aside_departed(folder: GradedFolder, students: Collection[str]) -> list[str]:
    """Moves away the reports of those who have left the download, and returns their ids. Their evidence stays."""
    departed = []
    for student in folder.students_in("marks"):
        set_aside = folder.stored("left", student)
        if student in students:
            shutil.rmtree(set_aside, ignore_errors=True)
            continue
        departed.append(student)
        if (folder.root / student).exists():
            shutil.rmtree(set_aside, ignore_errors=True)
            set_aside.parent.mkdir(exist_ok=True)
            (folder.root / student).rename(set_aside)
    return departed
