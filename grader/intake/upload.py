"""A class's download, and each student's part of it, before anything is read."""

from datetime import datetime

from msgspec import Struct

from grader.intake.entries import Entry
from grader.result import Finding


class Part(Struct, frozen=True):
    name: str  # as the student named it; "" for a folder or archive that is the whole upload
    entry: Entry


class Upload(Struct, frozen=True):
    """Small, and good in any process of this machine while the download is open."""

    student: str  # safe as a folder's name, and unique in the class whatever its letter case
    parts: tuple[Part, ...]
    name: str = ""
    submitted_at: datetime | None = None  # without a time zone where the course system gives none
    marked_late: bool | None = None  # the course system's own verdict, where it gives one
    origin: str = ""  # "SYSTEM:LABEL": how the course system names this upload, for `export`
    aliases: tuple[str, ...] = ()  # other ids of the student, such as an email address
    set_aside: tuple[str, ...] = ()  # the student's files that are not graded: earlier attempts, the system's receipts
    notes: tuple[Finding, ...] = ()


class Download(Struct, frozen=True):
    uploads: tuple[Upload, ...]
    unclaimed: tuple[str, ...] = ()  # files that are no student's; a folder ends in "/"
    system: str = ""  # "canvas", "moodle", "blackboard", "gradescope", or "" for a plain folder
