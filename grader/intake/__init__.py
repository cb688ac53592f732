"""Turns a folder or a course system's download into one `Submission` for each student.

`download/` splits a class into uploads, `unpacking/` opens one upload's folders and archives, and `reading/` finds the
code and the answers in it. `roster/` and `lateness.py` say who is in the class and who was late.
"""

from grader.intake.download.layout import FolderLayout
from grader.intake.download.split import open_download
from grader.intake.lateness import late_adjustment, late_warnings
from grader.intake.reading.read import read_path, read_upload
from grader.intake.roster.github_classroom import with_repository_owners
from grader.intake.roster.moodle_times import with_worksheet_times
from grader.intake.roster.students import Roster, read_roster
from grader.intake.submission import COMMENTS_SUFFIX, Submission, with_version
from grader.intake.upload import Download, Upload

__all__ = [
    "COMMENTS_SUFFIX",
    "Download",
    "FolderLayout",
    "Roster",
    "Submission",
    "Upload",
    "late_adjustment",
    "late_warnings",
    "open_download",
    "read_path",
    "read_roster",
    "read_upload",
    "with_repository_owners",
    "with_version",
    "with_worksheet_times",
]
