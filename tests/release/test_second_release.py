"""What the second release wrote can still be read, reviewed, exported and regraded."""

import json
import shutil
from pathlib import Path

import msgspec
import pytest
from release.test_graded_folder import holds
from small_class import SmallClass

import grader
from grader.review.deciding import take_back
from grader.review.store import ReviewStore

SECOND = Path(__file__).parent / "second"
CLASS = SECOND / "class"
RELEASED = {"1": ("100", "graded"), "2": ("72.5", "review"), "3": ("10", "review"), "4": ("93", "graded")}
RELEASED["5"] = ("43", "review")


@pytest.fixture
def course(tmp_path):
    course = SmallClass(tmp_path)
    shutil.copytree(CLASS / "grades", course.out)
    return course


@pytest.mark.parametrize("student", RELEASED)
def test_a_result_is_read_whole(student):
    path = CLASS / "grades" / student / "result.json"
    assert holds(json.loads(msgspec.json.encode(grader.read_result(path))), json.loads(path.read_text()))


def test_it_is_reviewed_and_exported_without_the_download(course):
    assert "Scores that changed" not in course.review("")
    assert course.scores() == RELEASED
    course.review("m\n5 A missing semicolon.\n", "--student", "3", "--criterion", "demo")
    course.review("f\n", "--student", "3", "--criterion", "q3")
    assert course.scores()["3"] == ("95", "graded")
    filled = course.out.parent / "filled.csv"
    course.command(
        ["export", course.out, "--gradebook", CLASS / "gradebook.csv", "--out", filled, "--late-policy", "ours"]
    )
    assert [line.rpartition(",")[2] for line in filled.read_text().splitlines()[2:]] == ["100", "", "95", "93", "", ""]


def test_its_mend_is_removed_whole(course):
    state = ReviewStore(course.out).read()
    removed = take_back(state, [state.case("4", "tiling")])
    assert [change.key.name for change in removed] == ["demo", "thread_ids", "tiling", "q1", "q2"], (
        "q3 was decided apart"
    )


def test_a_regrade_keeps_every_decision(course):
    course.uploads, course.rubric = CLASS / "download.zip", CLASS / "course.yaml"
    assert "open again" not in course.grade("--roster", CLASS / "gradebook.csv")
    assert course.scores() == RELEASED
    assert (course.out / "overrides.yaml").read_bytes() == (CLASS / "grades/overrides.yaml").read_bytes()


@pytest.mark.parametrize("path", sorted(SECOND.glob("handouts/*.yaml")), ids=lambda path: path.stem)
def test_the_rubric_of_each_hand_out_loads(path):
    points = {"tiling-worksheet": 25, "parts": 75}.get(path.stem, 100)
    assert sum(grader.load_rubric(path).max_scores.values()) == points
