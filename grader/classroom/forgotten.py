"""Refuses a regrade that lacks an option on which the folder's grades depend."""

from grader.classroom.folder import GradedFolder, read_if_intact
from grader.classroom.migrations import RELEASED_DEFAULT_RUBRICS
from grader.classroom.stored import ClassRecord, StudentRecord
from grader.errors import UsageError
from grader.rubric.schema import Rubric
from grader.wording import sentence


def refuse_forgotten_options(folder: GradedFolder, default: Rubric | None, has_roster: bool) -> None:
    """Raises UsageError if `--rubric` or `--roster` is missing. `default` is None if a rubric was named."""
    last = read_if_intact(folder.class_file, ClassRecord)
    missing = []
    if default and (other := _other_rubric(folder, last, default)):
        option = last.rubric_option if last else ""
        missing.append(sentence("classroom.forgot-rubric", rubric=other, option=option, default=default.name))
    if last and last.needed_roster and not has_roster:
        missing.append(sentence("classroom.forgot-roster", roster=last.needed_roster))
    if missing:
        raise UsageError("\n".join([sentence("classroom.forgot", folder=folder.root), *missing]))


def _other_rubric(folder: GradedFolder, last: ClassRecord | None, default: Rubric) -> str:
    """Returns the rubric that the folder was last graded with, or "" if that was the default or there was none."""
    if last and last.rubric_option:
        return "" if last.rubric_option.lower() == default.name else last.rubric_option
    # The class's record is an earlier release's, or damaged. A name settles nothing, since `extends` inherits it.
    for student in last.students if last else folder.students_in("marks"):
        record = read_if_intact(folder.stored("marks", student), StudentRecord)
        if record and record.result.rubric_digest not in (default.digest, *RELEASED_DEFAULT_RUBRICS):
            return record.result.assignment
    return ""
