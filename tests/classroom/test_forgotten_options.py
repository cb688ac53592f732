"""A regrade that lacks the --rubric or --roster of the last one must change nothing."""

import shutil
from pathlib import Path

import pytest
from small_class import RUBRIC, SmallClass, answers
from support import ROOT, write_files

# What each release stored for one student, ada, after `mmgrade grade` with no --rubric.
GRADED_BY_DEFAULT = sorted(Path(__file__).with_name("graded_by_default").iterdir())
LATE = "late: {due: 2025-02-13, timezone: UTC, flat: 2 points, extensions: {bo@example.edu: 2 days}}"
WORKSHEET = "Identifier,Full name,Grade,Last modified (submission)\nParticipant 1,Bo B,,2025-02-15 10:00\n"


def with_no_rubric(course, status):
    return course.command(["grade", course.uploads, "--out", course.out, "--device", "cpu", "--jobs", 1], "", status)


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_a_rubric_that_only_reweighs_the_default_must_be_named_again(tmp_path):
    course = SmallClass(tmp_path, ada=answers())
    course.rubric.write_text("format: 1\nextends: mp1.1\nquestions: {q1: {points: 5}}\n")
    course.grade()
    before = contents(course.out)
    assert f"`--rubric {course.rubric}`" in with_no_rubric(course, 2)
    assert contents(course.out) == before
    (course.out / ".mmgrade/class").write_bytes(b"damaged")
    assert "named mp1.1 that differs from the built-in" in with_no_rubric(course, 2)
    course.rubric = "mp1.1"
    course.grade()
    assert "No score changed" in with_no_rubric(course, 0)
    assert course.result("ada")["max_score"] == 100


@pytest.mark.parametrize(("folder", "name"), [("class", "lab1"), ("second/class", "lab2")])
def test_the_rubric_of_an_earlier_release_must_be_named_again(tmp_path, folder, name):
    course = SmallClass(tmp_path, ada=answers())
    before = contents(shutil.copytree(ROOT / "tests/release" / folder / "grades", course.out))
    said = with_no_rubric(course, 2)
    assert f"the rubric {name}." in said and "--rubric" in said
    assert contents(course.out) == before


@pytest.mark.parametrize("folder", GRADED_BY_DEFAULT, ids=lambda path: path.name)
def test_the_default_of_an_earlier_release_needs_no_option(tmp_path, folder):
    course = SmallClass(tmp_path, ada=answers())
    shutil.copytree(folder, course.out)
    with_no_rubric(course, 0)
    assert course.result("ada")["max_score"] == 100


@pytest.mark.parametrize(
    ("upload", "roster", "scores"),
    [
        ("mp1-user/answers.txt", "identifier,github_username\nbo,user\n", {"bo": "10"}),
        ("Bo B_1_assignsubmission_file/answers.txt", WORKSHEET, {"1": "8"}),
        ("bbo_LATE_8_101_answers.txt", "id,email\n8,Bo@example.edu\n", {"8": "10"}),
    ],
    ids=["an id", "a time", "an extension by email"],
)
def test_a_roster_that_decided_a_grade_must_be_given_again(tmp_path, upload, roster, scores):
    course = SmallClass(tmp_path)
    write_files(tmp_path, {f"uploads/{upload}": answers(), "roster.csv": roster, "quiz.yaml": RUBRIC + LATE})
    course.grade("--roster", tmp_path / "roster.csv")
    assert {student: score for student, (score, _) in course.scores().items()} == scores
    before = contents(course.out)
    said = course.grade(status=2)
    assert "roster.csv" in said and "--roster" in said
    assert contents(course.out) == before


def test_a_roster_that_gave_only_names_may_be_left_out(tmp_path):
    course = SmallClass(tmp_path, ada=answers())
    write_files(tmp_path, {"roster.csv": "id,name,email\nada,Ada L,ada@example.edu\n", "quiz.yaml": RUBRIC + LATE})
    course.grade("--roster", tmp_path / "roster.csv")
    assert "No score changed" in course.grade()
