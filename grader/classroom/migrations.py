"""Makes sense of what earlier releases stored. Records of format 1 are upgraded as plain dictionaries."""

from array import array
from collections.abc import Callable
from typing import Any

import yaml

from grader.classroom.stored import ClassRecord, StudentRecord
from grader.rubric.save import RUBRIC_FILE

Fields = dict[str, Any]
# The digests of the built-in mp1.1 in the releases that did not store `rubric_option`: 9a55836 and 05c3267.
RELEASED_DEFAULT_RUBRICS = (
    "8b4eb35988106519e90c3d16f54d6c02efbc4bc07eca419c4286a61aa33d7717",
    "8e8e278158d775280a95f3ec04a693d157c3df8c167bc0c9b99651cef788b094",
)


def _class_from_format_1(old: Fields) -> Fields:
    """Takes what review needs out of the loaded rubric, which format 1 stored whole."""
    rubric = old["rubric"]
    weighted = rubric["criteria"] | rubric["questions"]
    return old | {
        "title": rubric["title"] or rubric["name"],
        "max_scores": {id: criterion["points"] for id, criterion in weighted.items() if criterion},
        "late": rubric["late"],
        "rubric_files": _rubric_files(rubric),
        "model_checked": "",
    }


def _rubric_files(rubric: Fields) -> dict[str, str]:
    """Returns the rubric as files. Its fields were named as a rubric file's keys are, but held matrices as bytes."""
    files: dict[str, str] = {}
    for given in rubric["code"]["inputs"].values() if rubric["code"] else ():
        for matrix in ("m", "n") if given["m"] else ():
            name = f"matrix-{len(files)}.txt"
            files[name] = " ".join(f"{number:.9g}" for number in array("f", given[matrix]))
            given[matrix] = name
    del rubric["digest"]
    return files | {RUBRIC_FILE: yaml.dump(rubric, Dumper=yaml.CSafeDumper, sort_keys=False)}


def _student_from_format_1(old: Fields) -> Fields:
    return old | {"first_seen": old["sightings"]}


FROM_FORMAT_1: dict[type, Callable[[Fields], Fields]] = {
    ClassRecord: _class_from_format_1,
    StudentRecord: _student_from_format_1,
}
