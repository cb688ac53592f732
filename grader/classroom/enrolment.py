"""Decides who is graded: everyone in the download, but no folder that `grade` itself wrote."""

import shutil
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from msgspec.structs import replace

from grader.classroom.folder import STORE, GradedFolder
from grader.classroom.stored import GradingNotes
from grader.errors import UsageError
from grader.intake import Download, Upload, late_adjustment, late_warnings
from grader.intake.download.layout import FolderLayout
from grader.intake.download.split import open_download
from grader.intake.roster.github_classroom import with_repository_owners
from grader.intake.roster.moodle_times import with_worksheet_times
from grader.intake.roster.students import Roster, read_roster
from grader.rubric.late import LatePolicy
from grader.rubric.schema import Rubric


@contextmanager
def enrolled(
    submissions: Path, folder: GradedFolder, rubric: Rubric, roster_file: Path | None, layout: FolderLayout | None
) -> Iterator[tuple[list[Upload], GradingNotes, bool]]:
    """Yields the uploads to grade, the notes on who is there, and whether the roster decided any id or lateness."""
    top, out = submissions.resolve(), folder.root.resolve()
    if top == out:
        raise UsageError(f"--out must not be {submissions} itself: the reports would be written into the uploads")
    roster = read_roster(roster_file) if roster_file else None
    is_on_roster = roster.lists if roster else lambda student: False
    with open_download(submissions, rubric.code, layout, is_on_roster, lambda path: _is_output(path, out)) as download:
        if not download.uploads:
            raise UsageError(f"{submissions} holds no uploads: expected a folder or an archive for each student")
        uploads, notes = _with_roster(download, roster, rubric.late, folder.students_in("marks"))
        for upload in uploads:
            if any(out.is_relative_to(part.entry.archive or part.entry.path) for part in upload.parts):
                raise UsageError(f"--out is inside the upload of {upload.student}. Choose a folder outside it.")
            if top.is_relative_to(out / upload.student):
                raise UsageError(
                    f"The report of {upload.student} would be written into {submissions}. Choose another --out."
                )
        # Other runs' output folders are listed, and this one's is not.
        own = tuple(f"{step.relative_to(top)}/ " for step in (out, *out.parents) if step.is_relative_to(top))
        unclaimed = tuple(name for name in notes.unclaimed if not name.startswith(own))
        needs_roster = bool(roster) and _standing(uploads, rubric.late) != _standing(download.uploads, rubric.late)
        yield uploads, replace(notes, unclaimed=unclaimed), needs_roster


def _standing(uploads: Iterable[Upload], late: LatePolicy | None) -> dict[str, object]:
    """Returns all that a roster can change about each grade: whose it is, and its line on lateness."""
    return {upload.student: (upload.origin, late_adjustment(upload, late, 100, 100)) for upload in uploads}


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


def _with_roster(
    download: Download, roster: Roster | None, late: LatePolicy | None, graded_before: Collection[str]
) -> tuple[list[Upload], GradingNotes]:
    """Returns the uploads with the roster's ids, names and times, and the notes on them."""
    uploads, absent, warnings = list(download.uploads), tuple[str, ...](), list(download.warnings)
    if roster:
        uploads = with_repository_owners(uploads, roster, set(graded_before))
        absent = roster.absent(uploads)
        if strangers := roster.strangers(uploads):
            warnings.append(f"Not on the roster, and graded all the same: {', '.join(strangers)}.")
        uploads = [_named(upload, roster) for upload in uploads]
        if late:
            uploads, about_times = with_worksheet_times(uploads, roster, late)
            warnings += about_times
    warnings += late_warnings(uploads, late)
    return uploads, GradingNotes(download.unclaimed, absent, warnings=tuple(warnings))


def _named(upload: Upload, roster: Roster) -> Upload:
    """Returns the upload with its student's name and email address. Other ids could be another student's too."""
    emails = [id for person in roster.people_of(upload) for id in person.ids if "@" in id and id not in upload.aliases]
    aliases, on_roster = (*upload.aliases, *emails), roster.name_of(upload.student)
    if upload.name and on_roster and upload.origin.startswith("canvas:"):  # which runs it together, as in "lianna"
        return replace(upload, name=on_roster, aliases=(*aliases, upload.name))
    return replace(upload, name=upload.name or on_roster, aliases=aliases)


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
