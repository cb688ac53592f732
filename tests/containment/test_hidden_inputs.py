"""What a program does with a hidden input never reaches its author, beyond which items it passed."""

from pathlib import Path

import pytest
from support import write_files
from watched_class import WatchedClass, upload

TELLING = (Path(__file__).parent / "telling.h").read_text()
MARK, ROADS, SIZES = 4242, range(1, 12), (16, 8)  # the assignment's size and another are reported in different ways
SECRET, OTHER_SECRET = 731_593, 846_210
# Something that we cannot run puts all other findings aside, so those roads have an upload of their own.
UPLOADS = {
    "plain": upload("if (told(M, P, Pd)) return;", host_prelude=TELLING),
    "unsupported": upload("if (told(M, P, Pd)) return;", host_prelude=f"#define UNSUPPORTED\n{TELLING}"),
}


def graded(folder, secret, hidden):
    rubric = "extends: mp1.1\ncode:\n  other_sizes: []\n  inputs:\n    signed: null\n    small: null\n"
    for size in SIZES:
        for road in ROADS:
            name = f"road-{road}-at-{size}"
            write_files(folder, {name: " ".join(map(str, [MARK, road, secret, *range(3, size * size)]))})
            rubric += f"    {name}: {{m: {name}, n: {name}, size: {size}, hidden: {hidden}}}\n"
    course = WatchedClass(folder, rubric, **UPLOADS)
    course.grade()
    return course


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    return graded(tmp_path_factory.mktemp("hidden"), SECRET, hidden=True)


def test_students_get_the_same_whatever_the_hidden_values(course, tmp_path):
    other = graded(tmp_path, OTHER_SECRET, hidden=True)
    for id in UPLOADS:
        first, second = (one.given_to(id).replace(one.result(id)["rubric_digest"][:8], "") for one in (course, other))
        rest = [one.result(id)["rubric_digest"][8:] for one in (course, other)]
        assert first.replace(rest[0], "").split("\n") == second.replace(rest[1], "").split("\n")
        assert str(SECRET) not in first.replace(",", "")
    passed = [item["score"] > 0 for item in course.code_criteria("plain")["demo"]["items"]]
    assert passed == [True] + [False] * len(ROADS) * len(SIZES)  # so every road was tried
    assert "unsupported" in {found["code"] for found in course.result("unsupported")["findings"]}


def test_on_public_inputs_the_same_uploads_do_tell(tmp_path):
    public = graded(tmp_path, SECRET, hidden=False)
    told = "".join(str(public.result(id)["findings"]) for id in UPLOADS).replace(",", "")
    for sign in (
        f"exit({SECRET % 251})",
        "SIGFPE",
        "pointer to device memory",
        str(SECRET),
        "an odd secret",
        "pmevent",
    ):
        assert sign in told
    assert f"{300 + SECRET % 500} MiB" in told
