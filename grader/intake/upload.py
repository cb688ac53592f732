"""The records of a class's download and of each student's upload, before any file is read."""

from datetime import datetime

from msgspec import Struct

from grader.intake.unpacking.entries import DownloadEntry
from grader.result import Finding


class UploadItem(Struct, frozen=True):
    """One file, folder or archive that a student handed in."""

    name: str  # as the student named it; "" for a folder or archive that is the whole upload
    entry: DownloadEntry


class Upload(Struct, frozen=True):
    """What one student handed in. It only points to the files, so any local process can read it during the grading."""

    student: str  # safe as a folder's name, and unique in the class whatever its letter case
    parts: tuple[UploadItem, ...]
    name: str = ""
    submitted_at: datetime | None = None  # without a time zone where the course system gives none
    marked_late: bool | None = None  # the course system's own verdict, where it gives one
    origin: str = ""  # "SYSTEM:LABEL": how the course system names this upload, for `export`
    aliases: tuple[str, ...] = ()  # other ids of the student, such as an email address
    set_aside: tuple[str, ...] = ()  # the student's files that are not graded: earlier attempts, the system's receipts
    notes: tuple[Finding, ...] = ()


class Download(Struct, frozen=True):
    """All the uploads of a class, and the files that belong to nobody."""

    uploads: tuple[Upload, ...]
    unclaimed: tuple[str, ...] = ()  # files that are no student's; a folder ends in "/"
    system: str = ""  # "canvas", "moodle", "blackboard", "gradescope", or "" for a plain folder
    warnings: tuple[str, ...] = ()  # for the instructor
