"""From a folder or a course system's download to submissions."""

from grader.intake.download import open_download
from grader.intake.lateness import late_adjustment, late_warnings
from grader.intake.read import read_path, read_upload
from grader.intake.roster import Roster, read_roster
from grader.intake.submission import Submission
from grader.intake.upload import Download, Upload

__all__ = [
    "Download",
    "Roster",
    "Submission",
    "Upload",
    "late_adjustment",
    "late_warnings",
    "open_download",
    "read_path",
    "read_roster",
    "read_upload",
]
