"""A student's check of their own work before they hand it in. `mmgrade check` and `mmgrade serve` both use it."""

from pathlib import Path

from msgspec.structs import replace

from grader.errors import UsageError
from grader.grading import grade
from grader.intake import Submission
from grader.records import DeviceKind
from grader.result import Result
from grader.result_file import read_result_as
from grader.rubric.schema import Rubric, criterion_id


def check_submission(submission: Submission, rubric: Rubric, device: DeviceKind, has_spare_core: bool) -> Result:
    """Scores the code on the public inputs, and finds the written answers without marking them.

    A spare core makes the later builds early. That shortens the wait, and changes nothing in the result.
    """
    return grade(submission, rubric, device, "self-check", has_spare_core=has_spare_core).result


def with_previous_times(result: Result, previous_file: Path) -> Result:
    """Adds to each estimate the time that an earlier check's result.json has for it, if that can be read."""
    try:
        previous = read_result_as(previous_file, Result)
    except (OSError, UsageError):
        return result
    times = {(each.part, each.size, each.gpu): each.milliseconds for each in previous.estimates}
    estimates = (
        replace(new, previous_milliseconds=times.get((new.part, new.size, new.gpu))) for new in result.estimates
    )
    return replace(result, estimates=tuple(estimates)) if previous.assignment == result.assignment else result


def loses_points(result: Result, rubric: Rubric) -> bool:
    """Returns whether a check found lost points. Speed does not count, since it needs a GPU and varies."""
    timed = {criterion_id(part_id, "speed") for part_id in rubric.graded_parts}
    scored = [c for c in result.criteria.values() if c.status != "not_run" and c.id not in timed]
    return bool(result.adjustments) or any(criterion.score < criterion.max_score for criterion in scored)
