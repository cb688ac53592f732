"""Turns a folder or a course system's download into one `Submission` for each student.

`download/` splits a class into uploads, `unpacking/` opens one upload's folders and archives, and `reading/` finds the
code and the answers in it. `roster/` and `lateness.py` say who is in the class and who was late.
Only a class needs `download/` and `roster/`, so their names are not repeated here, and `check` never imports them.
"""

from grader.intake.lateness import late_adjustment, late_warnings
from grader.intake.reading.read import read_path, read_upload
from grader.intake.submission import COMMENTS_SUFFIX, Submission, with_version
from grader.intake.upload import Download, Upload

__all__ = [
    "COMMENTS_SUFFIX",
    "Download",
    "Submission",
    "Upload",
    "late_adjustment",
    "late_warnings",
    "read_path",
    "read_upload",
    "with_version",
]
