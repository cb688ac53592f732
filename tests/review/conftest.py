"""A class with one of each odd upload, graded once, and a review server on it."""

import re
import shutil
import signal
from contextlib import contextmanager

import pytest
from small_class import SmallClass
from support import ROOT, solution, write_files

MARKUP = "<img src=x onerror=alert(1)>"
RUBRIC = """\
format: 1
extends: mp1.1
code: {other_sizes: [], inputs: {signed: null, small: null}}
questions:
  q3: {points: 10, text: "Why is one block not enough?", manual: true}
"""
NOTES = {"README.md": f"Timed on a laptop. {MARKUP}\n", "timings.csv": "size,ms\n16,0.013\n"}
KERNEL = "matrixmul_kernel.cu"
ROSTER = f"""\
Student,ID,SIS Login ID,Section,MP1 (12345)
    Points Possible,,,,110.00
"Alike, Première",1,alike-1,A,
"Alike, Second",2,alike-2,A,
"Markup {MARKUP}",3,markup,A,
"Two Versions",4,versions,A,
"Scanned Answers",5,scanned,A,
"Link Only",6,link,A,
"""


def uploads():
    right = solution()

    def answers(why, ratio="1:1"):
        return f"1. 16\n2. {ratio}\n3. {why}\n"

    typo = right[KERNEL].replace("M.elements[", f"/* </textarea>{MARKUP} */ M.element[")
    scans = {
        "page 1.pdf": (ROOT / "tests/answers/formats/scan.pdf").read_bytes(),
        "page 2.png": (ROOT / "tests/release/class/grades/5/upload/answers.png").read_bytes(),
    }
    too_far = right[KERNEL].replace("k < M.width", "k <= M.width")
    return {
        "alike-1": right | {"answers.txt": answers("A block is too small.")},
        "alike-2": right | {"answers.txt": answers("a block is too small.")},
        "markup": right
        | {
            KERNEL: typo,
            "answers.txt": answers("Because <script>alert(2)</script>"),
        },
        "versions": right
        | {
            KERNEL: too_far,
            f"final/{KERNEL}": right[KERNEL],
            "answers.txt": answers("Too few."),
        },
        "prose-1": right | NOTES | {"answers.txt": answers("", "I think that the ratio is 2:1 here.")},
        "prose-2": right | {"answers.txt": answers("", "For this kernel, the ratio comes to 2:1.")},
        "scanned": right | scans,
        "link": {"link.txt": f"It is all at https://example.org/lab {MARKUP}\n"},
    }


@pytest.fixture(scope="session")
def odd_class_graded_once(tmp_path_factory):
    course = SmallClass(tmp_path_factory.mktemp("odd"))
    course.rubric.write_text(RUBRIC)
    course.roster = write_files(course.rubric.parent, {"book.csv": ROSTER}) / "book.csv"
    for student, files in uploads().items():
        write_files(course.uploads / student, files)
    course.grade("--roster", course.roster)
    return course


@pytest.fixture(scope="session")
def copy_of_odd_class(odd_class_graded_once, tmp_path_factory):
    def copy():
        course, original = SmallClass(tmp_path_factory.mktemp("copy")), odd_class_graded_once
        course.uploads, course.rubric, course.roster = original.uploads, original.rubric, original.roster
        shutil.copytree(original.out, course.out)
        return course

    return copy


@pytest.fixture(scope="session")
def serving():
    @contextmanager
    def serve(course):
        with course.start("review", course.out, "--web", "--by", "browser") as server:
            try:
                printed = server.stdout.readline()
                while printed and not printed.startswith("Open "):
                    printed = server.stdout.readline()
                assert re.fullmatch(r"Open http://127\.0\.0\.1:\d+/[\w-]{32}/\n", printed), server.stderr.read()
                course.link, course.server = printed.split()[1], server
                yield course
            finally:
                server.terminate()
                errors = server.communicate(timeout=120)[1]
        assert errors == "" or server.returncode == -signal.SIGKILL

    return serve
