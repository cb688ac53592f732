import json
import os
import resource
import shutil
import signal
import subprocess
import sys
import zipfile

import msgspec
import psutil
import pytest
from small_class import RUBRIC, SmallClass, answers, wait_until
from support import solution, without, write_files

from grader.classroom.folder import read_record
from grader.classroom.stored import ClassRecord

FIRST_SCORES = {"right": ("10", "review"), "silent": ("10", "review"), "wrong": ("0", "review")}


def three(folder):
    return SmallClass(folder, right=answers(), silent="1. A warp has 32 threads.\n", wrong=answers(warp=48))


@pytest.fixture(scope="module")
def graded_once(tmp_path_factory):
    course = three(tmp_path_factory.mktemp("graded"))
    (course.faults / "meet").touch()  # or one worker may finish before the other has started
    course.printed = course.grade("--jobs", 2)
    (course.faults / "meet").unlink()
    return course


@pytest.fixture
def course(tmp_path):
    return three(tmp_path)


@pytest.fixture
def graded(graded_once, course):
    shutil.copytree(graded_once.out, course.out)
    return course


def test_it_writes_every_output_and_says_which_page_to_open(graded_once):
    out = graded_once.out
    assert sorted(path.name for path in out.iterdir()) == [
        ".mmgrade",
        "grades.csv",
        "index.html",
        "overrides.yaml",
        "right",
        "silent",
        "wrong",
    ]
    assert sorted(path.name for path in (out / "right").iterdir()) == ["report.html", "result.json"]
    assert graded_once.scores() == FIRST_SCORES
    assert graded_once.printed.splitlines()[-1] == f"Open {out / 'index.html'}"
    assert len({worker for _, worker in graded_once.runs()}) == 2


def test_only_a_changed_upload_is_run_again_and_each_change_is_listed(graded):
    before = graded.result("right")
    assert "No score changed" in graded.grade()
    assert graded.students_run() == []
    graded.submit(wrong=answers(), joined=answers())
    printed = graded.grade()
    assert graded.students_run() == ["joined", "wrong"]
    assert "wrong: 0 -> 10 (q1 0 -> 10)" in printed
    assert "joined: new, 10" in printed
    assert graded.result("right") == before


def test_new_weights_keys_and_overrides_run_nothing(graded):
    graded.rubric.write_text(RUBRIC.replace("points: 10", "points: 5").replace("key: 32", "key: 48"))
    typed = b"# mine\r\nstudents:\r\n  wrong:\r\n    q2: {score: 15, comment: Right method, small slip.}\r\n"
    (graded.out / "overrides.yaml").write_bytes(typed)
    printed = graded.grade()
    assert graded.students_run() == []
    assert graded.scores()["wrong"] == ("20", "graded")
    assert "wrong: 0 -> 20 (q1 0 -> 5, q2 0 -> 15)" in printed
    assert "Right method, small slip." in (graded.out / "wrong/report.html").read_text()
    assert (graded.out / "overrides.yaml").read_bytes() == typed


def test_a_large_regrade_is_shared_out_and_gives_the_same_results(tmp_path, monkeypatch):
    monkeypatch.setattr("grader.classroom.run._MOST_RESCORED_HERE", 20)
    course = SmallClass(tmp_path, **{f"s{number:02}": answers(warp=20 + number) for number in range(22)})
    course.grade()
    before = {id: course.result(id) for id in course.scores()}
    course.runs()
    course.submit(s20=answers())
    assert "s20: 0 -> 10" in course.grade("--jobs", 2)
    assert course.students_run() == ["s20"]
    assert [id for id, result in before.items() if course.result(id) != result] == ["s20"]


def test_a_bad_override_stops_everything_before_any_code_runs(graded):
    graded.submit(wrong=answers())
    (graded.out / "overrides.yaml").write_text("students:\n  rihgt: {q2: 5}\n")
    assert "Did you mean right?" in graded.grade(status=2)
    assert (graded.students_run(), graded.scores()) == ([], FIRST_SCORES)


def test_a_typed_decision_is_asked_again_when_the_upload_changes(graded):
    (graded.out / "overrides.yaml").write_text("students:\n  right: {q2: 18}\n")
    graded.grade()
    assert graded.scores()["right"] == ("28", "graded")
    graded.submit(right=answers(why="It does not."))
    for _ in range(2):
        assert "open again: right q2" in graded.grade()
        assert graded.scores()["right"] == ("10", "review")
    (graded.out / "overrides.yaml").write_text("students:\n  right: {q2: 2}\n")
    graded.grade()
    assert graded.scores()["right"] == ("12", "graded")


def test_the_late_penalty_follows_the_decisions_and_a_roster_shows_who_is_absent(graded, tmp_path):
    late = (
        "late: {due: 2025-02-03 23:59, timezone: UTC, per_day: 50%, percent_of: score, submitted: {right: 2025-02-04}}"
    )
    graded.rubric.write_text(RUBRIC + late)
    (graded.out / "overrides.yaml").write_text("students:\n  right: {q2: 20}\n")
    (tmp_path / "roster.csv").write_text("id,name\nright,Right Answer\nsilent,No Reason\nabsent,No Upload\n")
    printed = graded.grade("--roster", tmp_path / "roster.csv")
    result = graded.result("right")
    assert (result["score"], result["adjustments"][0]["points"], result["student_name"]) == (15, -15, "Right Answer")
    assert "Did not submit: absent (No Upload)" in printed
    assert "Not on the roster, and graded all the same: wrong" in printed


def test_a_student_who_left_the_download_is_set_aside_and_can_come_back(graded, tmp_path):
    (graded.out / "overrides.yaml").write_text("students:\n  wrong: {q2: 5}\n")
    (graded.uploads / "wrong").rename(tmp_path / "away")
    assert "left out of the grades: wrong" in graded.grade()
    assert "wrong" not in graded.scores()
    assert not (graded.out / "wrong").exists()
    assert (graded.out / ".mmgrade/left/wrong/report.html").exists()
    (tmp_path / "away").rename(graded.uploads / "wrong")
    assert "left out" not in graded.grade()
    assert (graded.scores()["wrong"], graded.students_run()) == (("5", "graded"), [])


def test_only_the_upload_that_keeps_failing_gets_no_score_and_it_is_tried_again(course):
    write_files(course.faults, {"right.die": "", "silent.die-once": "", "wrong.raise": ""})
    printed = course.grade(status=3)
    assert course.scores() == {"right": ("", "grader_error"), "silent": ("10", "review"), "wrong": ("", "grader_error")}
    assert course.result("right")["score"] is None
    assert "right (its worker died" in printed
    assert "Traceback" in (course.out / ".mmgrade/errors/wrong").read_text()
    course.runs()
    (course.faults / "right.die").unlink()
    (course.out / "overrides.yaml").write_text("students:\n  wrong: {q1: 1, q2: 2}\n")
    course.grade()
    assert course.students_run() == ["right", "wrong"]
    assert course.scores() == FIRST_SCORES | {"wrong": ("3", "graded")}


@pytest.mark.parametrize(("stop", "how", "status"), [(os.killpg, signal.SIGINT, 130), (os.kill, signal.SIGKILL, -9)])
def test_a_second_run_is_refused_and_a_stopped_one_carries_on(course, stop, how, status):
    (course.faults / "wrong.hang").touch()
    with course.start(*course.arguments()) as first:
        try:
            wait_until(lambda: (course.out / ".mmgrade/marks/silent").exists())
            wait_until(lambda: "wrong" in (course.faults / "runs").read_text())
            if how == signal.SIGKILL:
                assert "Another `mmgrade grade`" in course.grade(status=2)
            worker = psutil.Process(course.runs()[-1][1])
        finally:
            stop(first.pid, how)
        _, errors = first.communicate(timeout=120)
    assert (first.returncode, "Traceback" in errors) == (status, False)
    wait_until(lambda: not worker.is_running() or worker.status() == psutil.STATUS_ZOMBIE)
    if how == signal.SIGINT:
        assert "unfinished" in course.review("", status=2)
    (course.faults / "wrong.hang").unlink()
    course.grade()
    assert (course.students_run(), course.scores()) == (["wrong"], FIRST_SCORES)


def test_a_write_that_fails_leaves_whole_files_and_hides_no_change(graded):
    graded.rubric.write_text(RUBRIC.replace("points: 10", "points: 5"))
    page = (graded.out / "right/report.html").read_bytes()
    limit = len(page) // 2
    printed = graded.grade(status=2, prepare=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (limit, limit)))
    assert "Could not write" in printed
    assert (graded.out / "right/report.html").read_bytes() == page
    assert "right: 10 -> 5" in graded.grade()


def test_damaged_evidence_is_made_again_and_a_newer_format_is_refused(graded):
    stored = graded.out / ".mmgrade/evidence/right"
    stored.write_bytes(stored.read_bytes()[:40])
    graded.grade()
    assert (graded.students_run(), graded.scores()) == (["right"], FIRST_SCORES)
    (graded.out / ".mmgrade/class").write_bytes(msgspec.msgpack.encode({"format": 99}))
    assert "newer mmgrade" in graded.grade(status=2)


@pytest.mark.parametrize("inside", ["results", "all results/first"])
def test_an_output_folder_among_the_uploads_is_no_upload(graded, inside):
    graded.out = shutil.move(graded.out, graded.uploads / inside)
    graded.grade()
    assert graded.scores() == FIRST_SCORES


def test_an_upload_that_holds_our_folder_is_graded_and_an_older_output_is_named(graded):
    shutil.copytree(graded.out, graded.uploads / "last week")
    shutil.copytree(graded.out, graded.uploads / "right", dirs_exist_ok=True)
    assert "last week/ (written by mmgrade)" in graded.grade()
    assert graded.scores().keys() == FIRST_SCORES.keys()


def test_identical_uploads_are_noted_and_lose_nothing(graded):
    write_files(
        graded.uploads, {"copy/report.md": answers().replace("\n", " \r\n"), "blank/a.txt": "", "empty/a.txt": ""}
    )
    graded.grade()
    assert read_record(graded.out / ".mmgrade/class", ClassRecord).notes.identical == (("copy", "right"),)
    assert "identical" in (graded.out / "index.html").read_text()
    assert graded.scores()["copy"] == graded.scores()["right"] == FIRST_SCORES["right"]


@pytest.mark.parametrize("inside", [".", "right/out"])
def test_it_never_writes_into_an_upload(course, inside):
    course.out = course.uploads / inside
    assert "--out" in course.grade(status=2)
    assert not (course.out / ".mmgrade").exists()


def test_no_name_in_an_upload_reaches_our_files_or_leaves_the_folder(course, tmp_path):
    scan = b"\x89PNG\r\n\x1a\n" + bytes(100)
    course.submit(**{"index.html": answers(), "overrides.yaml": answers(), "\x1b[2J": answers()})
    with zipfile.ZipFile(course.uploads / "photo.zip", "w") as archive:
        for name in ("pages/scan 1.png", "../../../escaped.png", "n" * 300 + ".png", "both.png", "both.png/a.png"):
            archive.writestr(name, scan + name.encode())
    printed = course.grade()
    assert len(course.scores()) == 7
    assert "\x1b" not in printed
    assert course.decisions() is None
    assert (course.out / "photo/upload/pages/scan 1.png").read_bytes().startswith(scan)
    assert all(path.is_relative_to(course.out / "photo/upload") for path in tmp_path.rglob("escaped*"))


def test_a_missing_layer_needs_the_flag_and_is_on_the_class_page(graded):
    layer = "seccomp"
    command = [*without(layer), sys.executable, "-m", "grader"]
    command += map(str, graded.arguments())
    refused = subprocess.run(command, capture_output=True, text=True)
    assert (refused.returncode, f"lacks {layer}" in refused.stderr) == (2, True)
    assert subprocess.run([*command, "--allow-weak-sandbox"], capture_output=True).returncode == 0
    assert layer in (graded.out / "index.html").read_text()


def test_a_rubric_that_fails_its_model_solution_grades_nobody(course, tmp_path):
    write_files(course.uploads / "right", solution())
    write_files(tmp_path / "model", {"matrixmul_kernel.cu": solution(kernel="")["matrixmul_kernel.cu"]})
    course.rubric.write_text(json.dumps({"format": 1, "extends": "mp1.1", "code": {"solution": "model"}}))
    assert "model solution" in course.grade("--jobs", 2, "--layout", "class", status=2)
    assert not list(course.out.glob("*/result.json"))
