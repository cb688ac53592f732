"""The stored files: their migration from format 1, and what a damaged one does."""

import shutil

import pytest
from msgspec.structs import replace
from small_class import SmallClass
from support import ROOT

import grader
from grader.classroom.folder import encode_record, read_record
from grader.classroom.stored import ClassRecord, StudentRecord
from grader.review.mending import load_stored_rubric
from grader.rubric.save import rubric_files

RELEASED = ROOT / "tests/release/class"
RUBRICS = [*(ROOT / "rubrics").glob("*.yaml"), RELEASED / "course.yaml", RELEASED.parent / "rubrics/driver/rubric.yaml"]


@pytest.mark.parametrize("path", sorted(RUBRICS), ids=lambda path: path.stem)
def test_a_stored_rubric_loads_as_the_same_rubric(path):
    rubric = grader.load_rubric(path)
    assert replace(load_stored_rubric(rubric_files(rubric)), digest=rubric.digest) == rubric


def test_the_class_of_format_1_is_migrated(tmp_path):
    record = read_record(RELEASED / "grades/.mmgrade/class", ClassRecord)
    assert list(record.max_scores.values()) == [15, 20, 20, 15, 20, 10]
    assert (record.students, record.finished, record.late.flat) == (tuple("12345"), True, "10%")
    assert record.notes.not_submitted == ("6 (Upload, No)",)
    assert load_stored_rubric(record.rubric_files).max_scores == record.max_scores
    (tmp_path / "class").write_bytes(encode_record(record))
    assert read_record(tmp_path / "class", ClassRecord) == record


def test_a_typed_decision_of_format_1_stays_tied_to_its_upload():
    record = read_record(RELEASED / "grades/.mmgrade/marks/2", StudentRecord)
    assert (record.first_seen["q3"].override.score, record.first_seen["q3"].upload) == (
        7.5,
        record.result.upload_digest,
    )


@pytest.mark.parametrize(
    ("name", "damage"),
    [
        ("class", lambda data: data[:99]),
        ("class", lambda data: data.replace(b"criteria", b"criterix")),
        ("marks/3", lambda data: data.replace(b"max_score", b"max_scorx")),
    ],
)
def test_a_damaged_file_is_named_and_never_called_unfinished(tmp_path, name, damage):
    course = SmallClass(tmp_path)
    path = shutil.copytree(RELEASED / "grades", course.out) / ".mmgrade" / name
    path.write_bytes(damage(path.read_bytes()))
    said = course.review("", status=2)
    assert f"{name} is damaged" in said and "unfinished" not in said
