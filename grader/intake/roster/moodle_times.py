"""Gives Moodle's uploads the times in its grading worksheet. The download itself has none."""

from collections import Counter
from collections.abc import Sequence

from msgspec.structs import replace

from grader.intake.lateness import is_settled_by_policy
from grader.intake.roster.students import Roster
from grader.intake.upload import Upload
from grader.rubric.late import LatePolicy, parse_time
from grader.wording import sentence


def with_worksheet_times(uploads: Sequence[Upload], roster: Roster, late: LatePolicy) -> tuple[list[Upload], list[str]]:
    """Returns the uploads with their times, and warnings about the times that were not taken.

    A student who has more time in Moodle and none in the rubric gets no time, since their penalty would be wrong.
    """
    usual_due, _ = Counter(person.due for person in roster.people).most_common(1)[0]
    timed, extended, unreadable = [], [], []
    for upload in uploads:
        people = roster.people_of(upload) if upload.origin.startswith("moodle:") else []
        time = next((person.submitted for person in people if person.submitted not in ("", "-")), None)
        has_more_time = any(person.has_extension or person.due != usual_due for person in people)
        if has_more_time and not is_settled_by_policy(upload, late):
            extended.append(f"{upload.student} ({upload.name})")
        elif time:
            try:
                # Moodle leaves out the seconds, so the student gets the start of the minute.
                upload = replace(upload, submitted_at=parse_time(time).replace(second=0))
            except ValueError as cause:
                unreadable.append(f"{upload.student}: {cause}")
        timed.append(upload)
    groups = {"late.extended-in-moodle": extended, "late.unreadable-times": unreadable}
    return timed, [sentence(key, students=students) for key, students in groups.items() if students]
