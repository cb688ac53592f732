"""Applies the rubric's late policy to an upload."""

import math
from collections import defaultdict
from collections.abc import Iterable, Mapping
from datetime import datetime, timedelta

from grader.intake.names import folded
from grader.intake.upload import Upload
from grader.result import Adjustment
from grader.rubric.late import LatePolicy
from grader.totals import rounded
from grader.wording import sentence


def late_adjustment(upload: Upload, policy: LatePolicy | None, score: float, max_score: float) -> Adjustment | None:
    """Returns the report's line for a late upload, or None if it was on time.

    The penalty is never more than `score`. If the time of the upload is unknown, the line costs nothing and says so.
    """
    if policy is None:
        return None

    def line(key: str, points: float = 0, **facts: object) -> Adjustment:
        cap = policy.points(policy.cap, score, max_score)
        penalty = rounded(max(min(points, cap, score), 0))
        title = sentence("late.unknown-title" if key in ("no-time", "marked-only") else "late.title")
        reason = sentence(f"late.{key}", extended=bool(extension), capped=points > cap, **facts)
        return Adjustment("late", title, -penalty if penalty else 0, reason)

    extension = _entry_for(upload, policy.extensions)
    stated = _entry_for(upload, policy.submitted)
    moment = datetime.fromisoformat(stated) if stated else upload.submitted_at
    if moment is None:
        if upload.marked_late is None:
            return line("no-time")
        if not upload.marked_late:
            return None
        if policy.flat is None or extension:
            return line("marked-only")
        return line("flat", policy.points(policy.flat, score, max_score))
    submitted, due = policy.local(moment).replace(microsecond=0), policy.deadline(extension)
    # Both are in one zone, so this is by the clock on the wall: a day is a day when the clocks change, too.
    overdue = submitted - due - policy.grace_period
    if overdue <= timedelta():
        return None
    days = math.ceil(overdue / timedelta(days=1))
    points = policy.points(policy.per_day or policy.flat or 0, score, max_score) * (days if policy.per_day else 1)
    return line("penalty", points, days=days, submitted=f"{submitted:%Y-%m-%d %H:%M}", due=f"{due:%Y-%m-%d %H:%M %Z}")


def late_warnings(uploads: Iterable[Upload], policy: LatePolicy | None) -> tuple[str, ...]:
    """Returns warnings about ids in the policy that match nobody, and about uploads whose time is unknown."""
    if policy is None:
        return ()
    uploads = tuple(uploads)
    known = {name for upload in uploads for name in _ids(upload)}
    unknown = [student for student in (*policy.extensions, *policy.submitted) if folded(student) not in known]
    warnings = [sentence("late.unknown-students", students=unknown)] if unknown else []
    # Each is told only the remedy that would work. A worksheet that gave some times has been given already.
    has_times = any(upload.submitted_at for upload in uploads)
    unjudged = defaultdict(list)
    for upload in uploads:
        line = late_adjustment(upload, policy, 1, 1)
        if line and line.title == sentence("late.unknown-title"):
            if upload.marked_late:
                cause = "extension" if _entry_for(upload, policy.extensions) else "no-flat"
            else:
                cause = "no-worksheet" if upload.origin.startswith("moodle:") and not has_times else "no-time"
            unjudged[cause].append(upload.student)
    return (*warnings, *(sentence("late.unjudged", students=ids, cause=cause) for cause, ids in unjudged.items()))


def is_settled_by_policy(upload: Upload, policy: LatePolicy) -> bool:
    """Returns whether the policy gives the student a due date or a time of upload of their own."""
    return _entry_for(upload, policy.extensions | policy.submitted) is not None


def _ids(upload: Upload) -> set[str]:
    return {folded(name) for name in (upload.student, upload.name, *upload.aliases) if name}


def _entry_for(upload: Upload, entries: Mapping[str, str]) -> str | None:
    """Returns the value listed under any of the student's ids."""
    ids = _ids(upload)
    return next((value for student, value in entries.items() if folded(student) in ids), None)
