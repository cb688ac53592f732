"""Upgrades the stored records of format 1, which the first release wrote. It works on plain dictionaries."""

from collections.abc import Callable
from typing import Any

from grader.classroom.saved_rubric import settings_as_files
from grader.classroom.stored import ClassRecord, StudentRecord

Fields = dict[str, Any]


def _class_from_format_1(old: Fields) -> Fields:
    """Format 1 held the loaded rubric, whose fields were named as the keys of a rubric file are."""
    rubric = old["rubric"]
    weighted = rubric["criteria"] | rubric["questions"]
    return old | {
        "title": rubric["title"] or rubric["name"],
        "max_scores": {id: criterion["points"] for id, criterion in weighted.items() if criterion},
        "late": rubric["late"],
        "rubric_files": settings_as_files(rubric),
        "model_checked": "",
    }


def _student_from_format_1(old: Fields) -> Fields:
    return old | {"first_seen": old["sightings"]}


FROM_FORMAT_1: dict[type, Callable[[Fields], Fields]] = {
    ClassRecord: _class_from_format_1,
    StudentRecord: _student_from_format_1,
}
