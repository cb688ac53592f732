"""No decision leaves overrides.yaml unnoticed, and an export is current or is refused."""

import csv
import json
import os
import shutil
import signal
import zipfile

import pytest
from small_class import RUBRIC, SmallClass, answers, wait_until
from support import ROOT, write_files

from grader.classroom.decision_file import LostDecisions
from grader.review.store import ReviewStore

BOOK = "Student,ID,SIS Login ID,Section,Quiz (7)\nPoints Possible,,,,30\nA,1,ada,S,\nB,2,bob,S,\n"
LATE = "late: {due: 2025-02-13, timezone: UTC, per_day: 10%, submitted: {bob: 2025-02-14 09:30}}\n"
DECIDED = {"ada": ("22", "graded"), "bob": ("25", "graded")}


@pytest.fixture(scope="module")
def reviewed(tmp_path_factory):
    """One decision from review, and one typed by hand with its deduction."""
    course = SmallClass(tmp_path_factory.mktemp("reviewed"), ada=answers(), bob=answers(why="It is faster."))
    course.grade()
    course.review("12 Say why.\n", "--student", "ada", "--criterion", "q2")
    with (course.out / "overrides.yaml").open("a") as file:
        file.write(
            "  bob:\n    q2: {deductions: [vague]}\ndeductions:\n  q2:\n    vague: {points: 5, comment: Say how.}\n"
        )
    course.review("")
    assert course.scores() == DECIDED
    return course


@pytest.fixture
def course(reviewed, tmp_path):
    course = SmallClass(tmp_path)
    shutil.copytree(reviewed.out, course.out)
    shutil.copytree(reviewed.uploads, course.uploads)
    course.overrides, course.history = course.out / "overrides.yaml", course.out / ".mmgrade/history.jsonl"
    return course


def export(course, *more, status=0):
    folder = write_files(course.out.parent, {"book.csv": BOOK})
    options = ["--gradebook", folder / "book.csv", "--out", folder / "filled.csv", *more]
    return course.command(["export", course.out, *options], status=status)


def exported(course):
    with (course.out.parent / "filled.csv").open() as file:
        return [row["Quiz (7)"] for row in csv.DictReader(file)][1:]


DAMAGE = {
    "emptied": lambda path: path.write_text(""),
    "deleted": lambda path: path.unlink(),
    "cut between entries": lambda path: path.write_text(path.read_text().partition("  bob:")[0]),
    "cut in an entry": lambda path: path.write_text(path.read_text().partition("Say why")[0]),
    "cut above the deductions": lambda path: path.write_text(path.read_text().partition("\ndeductions:")[0]),
    "zeroed": lambda path: path.write_bytes(bytes(500)),
}


@pytest.mark.parametrize("damage", DAMAGE)
def test_every_command_stops_at_a_damaged_file_and_can_restore_it(course, damage):
    decisions, history = course.decisions(), course.history.read_bytes()
    DAMAGE[damage](course.overrides)
    for refusal in (course.review("", status=2), course.grade(status=2), export(course, status=2)):
        assert "--lost restore" in refusal
    assert course.scores() == DECIDED and course.history.read_bytes() == history
    course.review("", "--lost", "restore")
    assert course.decisions() == decisions and course.history.read_bytes().startswith(history)
    course.grade()
    assert course.scores() == DECIDED


def test_a_decision_that_was_deleted_by_hand_is_listed_and_dropped_once(course):
    lines = course.overrides.read_text().splitlines(keepends=True)
    course.overrides.write_text("".join(line for line in lines if "ada" not in line and "Say why" not in line))
    refusal = course.grade(status=2)
    assert 'ada, q2: 12 "Say why."' in refusal and "bob" not in refusal
    assert "ada: 22 -> 10" in course.grade("--lost", "drop")
    course.grade()
    assert course.scores() == DECIDED | {"ada": ("10", "review")}
    assert [line["how"] for line in map(json.loads, course.history.open()) if "ada" in line["key"]] == [
        "review",
        "dropped",
    ]


def test_an_older_copy_saved_over_the_file_is_noticed(course):
    older = course.overrides.read_text()
    course.review("15\n", "--student", "ada", "--criterion", "q2")
    course.overrides.write_text(older)
    assert "ada, q2: 15" in export(course, status=2)
    export(course, "--lost", "restore")
    assert exported(course) == ["25", "25"]


def test_a_cut_within_a_number_is_restored_too(course):
    course.overrides.write_text("students:\n  ada:\n    q2: 15\n  bob:\n    q2: 18\n")
    course.review("", "--lost", "drop")
    course.overrides.write_text("students:\n  ada:\n    q2: 1")
    course.history.write_bytes(course.history.read_bytes() + b'{"at":"20')
    course.review("", "--lost", "restore")
    course.review("")
    assert course.scores() == {"ada": ("25", "graded"), "bob": ("28", "graded")}


@pytest.mark.parametrize("release", ["class", "second/class"])
def test_a_folder_from_a_release_with_no_history_is_kept_safe_too(tmp_path, release):
    course = SmallClass(tmp_path)
    shutil.copytree(ROOT / "tests/release" / release / "grades", course.out)
    scores = course.scores()
    (course.out / "overrides.yaml").write_text("")
    assert "other than through review" in course.review("", status=2)
    course.review("", "--lost", "restore")
    assert course.scores() == scores and course.decisions()


def test_an_open_review_sees_an_edit_that_keeps_the_file_s_size_and_time(course):
    store, before = ReviewStore(course.out), course.overrides.stat()
    assert store.refresh() == ()
    course.overrides.write_text(course.overrides.read_text().replace("points: 5", "points: 7"))
    os.utime(course.overrides, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert store.read().result("bob").score == 23
    assert store.refresh() == ("bob: 25 -> 23 (q2 15 -> 13)",)
    store.refresh()  # with nothing new, so that the files are remembered as they are
    DAMAGE["cut between entries"](course.overrides)
    with pytest.raises(LostDecisions):
        store.read()


def test_an_export_has_what_was_just_typed_by_hand(course):
    course.overrides.write_text(course.overrides.read_text().replace("points: 5", "points: 8"))
    assert "bob: 25 -> 22" in export(course, "--reports", course.out.parent / "reports.zip")
    assert exported(course) == ["22", "22"]
    assert "−8: Say how." in zipfile.ZipFile(course.out.parent / "reports.zip").read("bob_report.html").decode()


def test_an_export_is_refused_after_a_regrade_that_was_killed_before_its_first_result(course):
    course.rubric.write_text("not a rubric")
    course.grade(status=2)
    export(course)
    course.rubric.write_text(RUBRIC)
    course.submit(bob=answers(warp=16))
    with course.start(*course.arguments()) as grading:
        wait_until(lambda: any(course.out.glob(".mmgrade/regrade-*")))
        grading.send_signal(signal.SIGKILL)
    assert "`mmgrade grade` again" in export(course, status=2)
    course.grade()
    export(course)
    assert exported(course) == ["22", ""]


def test_canvas_is_given_no_late_penalty_until_it_is_said_whose_applies(course):
    course.rubric.write_text(RUBRIC + LATE)
    assert "bob: 25 -> 22 (adjustments 0 -> -3)" in course.grade()
    assert "1 grade has a late penalty" in export(course, status=2)
    assert not (course.out.parent / "filled.csv").exists()
    reports = course.out.parent / "reports.zip"
    for whose, score in (("ours", course.scores()["bob"][0]), ("canvas", "25")):
        export(course, "--late-policy", whose, "--reports", reports)
        assert exported(course) == ["22", score] and score == {"ours": "22", "canvas": "25"}[whose]
        assert ("2025-02-14" in zipfile.ZipFile(reports).read("bob_report.html").decode()) == (whose == "ours")


def test_a_named_adjustment_has_its_own_line_and_reason(course):
    course.review("adjust -20 Copying: Shared <b>code</b>.\nadjust +2 Bonus: Found a bug.\n", "--student", "ada")
    course.grade()
    lines = [(line["title"], line["points"], line["reason"]) for line in course.result("ada")["adjustments"]]
    assert lines == [("Copying", -20, "Shared <b>code</b>."), ("Bonus", 2, "Found a bug.")]
    report = (course.out / "ada/report.html").read_text()
    assert "28 points are lost. 2 are added." in report and "Shared &lt;b&gt;" in report and "fix" not in lines[0][0]
    course.review("adjust 0 copying\n", "--student", "ada")
    assert course.scores()["ada"] == ("24", "graded")
