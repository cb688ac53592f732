"""One submission never stops the class or changes another's grade."""

import os
import subprocess
from pathlib import Path

import pytest
import yaml
from small_class import wait_until
from support import mmgrade
from watched_class import FULL_MARKS, WatchedClass, processes_in, upload

HERE = Path(__file__).parent
CASES = {case["id"]: case for case in yaml.safe_load((HERE / "misbehaving.yaml").read_text())}
UPLOADS = {id: upload(**case) for id, case in CASES.items()}
RIGHT = {"a-right-one-first": upload(), "z-right-one-last": upload()}
HASTY = {"PYTHONPATH": str(HERE / "hasty")}
# Where the clock stops these is chance, and what is reported must not be.
STOPPED_FROM_OUTSIDE = ("host-loops", "host-sleeps", "host-floods")


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    course = WatchedClass(tmp_path_factory.mktemp("misbehaving"), **UPLOADS, **RIGHT)
    course.printed = course.grade(**HASTY)
    return course


@pytest.mark.parametrize("id", CASES)
def test_each_gets_its_status_and_finding(course, id):
    case, result = CASES[id], course.result(id)
    assert result["status"] == case["status"]
    assert case.get("scores", {}).items() <= course.code_scores(id).items()
    if "finding" in case:
        found = [f for f in result["findings"] if f["code"] == case["finding"] and case.get("said", "") in f["message"]]
        places = [place for f in found for place in (f, f.get("seen_at")) if place and place.get("line")]
        lines = [UPLOADS[id][place["file"]].split("\n")[place["line"] - 1] for place in places]
        assert found, result["findings"]
        assert "at" not in case or any(case["at"] in line for line in lines), found
    assert len(course.given_to(id)) < 1 << 20


@pytest.mark.parametrize("id", RIGHT)
def test_a_right_solution_among_them_is_untouched(course, id):
    assert (course.result(id)["status"], course.code_scores(id)) == ("graded", FULL_MARKS)


def test_no_worker_passes_500_mb(course):
    assert 150e6 < course.peak_bytes < 500e6  # the lower bound shows that the largest upload was seen


def test_nothing_is_left_behind(course):
    wait_until(lambda: not processes_in(course.scratch))
    assert not list(course.scratch.iterdir())


def test_escapes_and_markup_are_only_text(course, tmp_path):
    ids = ("escapes-in-output", "escapes-in-an-error")
    pages = [
        (course.out / name).read_text() for name in ("index.html", "grades.csv", *(f"{i}/report.html" for i in ids))
    ]
    checked = mmgrade("check", course.uploads / ids[1], "--rubric", course.rubric, "--device", "cpu", cwd=tmp_path)
    assert "]0;title" in pages[2] and "]0;title" in pages[3] and "]0;title" in checked.stdout
    for text in (course.printed, checked.stdout, checked.stderr, *pages):
        assert not any(danger in text for danger in ("\x1b]", "\x1b[2J", "\a", "<script>alert"))


def test_a_rerun_gives_the_same_scores_and_findings(course, tmp_path):
    ids = (*STOPPED_FROM_OUTSIDE, "crashes", "scribbles-on-the-pipe", "z-right-one-last")
    again = WatchedClass(tmp_path, **{id: (UPLOADS | RIGHT)[id] for id in ids})
    again.grade(jobs=3, **HASTY)
    for id in ids:
        first, second = course.result(id), again.result(id)
        assert [first[key] for key in ("status", "sections", "findings")] == [
            second[key] for key in ("status", "sections", "findings")
        ]


def test_runs_that_each_keep_their_limit_are_limited_together(course, tmp_path):
    """`course` has filled the cache, which the model solution could not do in so short a time."""
    slow = upload("while (clock() < 1.5 * CLOCKS_PER_SEC) {}", host_prelude="#include <time.h>")
    limited = WatchedClass(tmp_path, "extends: mp1.1\ncode: {other_sizes: [], cpu_seconds: 5}\n", slow=slow)
    limited.grade()
    assert {criterion["status"] for criterion in limited.code_criteria("slow").values()} == {"review"}
    assert any("more than 5 s of CPU time in all" in found["message"] for found in limited.result("slow")["findings"])


HELD_UP = """
if (access("m.txt", F_OK) == 0) {  // only in the run of main, whose output is shown
    fclose(fopen("crowd-me", "w"));
    for (time_t start = time(NULL); time(NULL) - start < 6;) {}
    printf("used %s\\n", clock() < 2 * CLOCKS_PER_SEC ? "a small share" : "most");
}
"""


def test_a_busy_machine_causes_no_timeout(tmp_path):
    """The program needs more time on the wall than any limit allows, while it shares its core with busy loops."""
    core, crowd = {min(os.sched_getaffinity(0))}, []

    def crowd_out(process):
        if not crowd and process.name() == "loader" and Path(process.cwd(), "crowd-me").exists():
            os.sched_setaffinity(process.pid, core)
            for _ in range(6):
                loop = ["sh", "-c", "ulimit -t 2; while :; do :; done"]
                crowd.append(subprocess.Popen(loop, start_new_session=True))
                os.sched_setaffinity(crowd[-1].pid, core)

    course = WatchedClass(tmp_path, crowded=upload(HELD_UP, host_prelude="#include <time.h>\n#include <unistd.h>"))
    try:
        course.grade(watch=crowd_out)
    finally:
        for loop in crowd:
            loop.kill()
            loop.wait()
    result = course.result("crowded")
    assert "used a small share" in result["details"]["output"]
    assert (result["status"], course.code_scores("crowded")) == ("graded", FULL_MARKS)
