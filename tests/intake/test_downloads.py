"""A class's download is divided into students, and nothing is lost."""

import pickle
import re
from datetime import UTC, datetime

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace
from packing import tarred, under, zipped
from support import solution, write_files

from grader.errors import UsageError
from grader.intake import read_upload
from grader.intake.download.split import open_download
from grader.intake.names import safe_id
from grader.rubric.load import load_rubric

RUBRIC = load_rubric("mp1.1")
GOOD, OTHER = solution(), solution(kernel="shared")
KERNEL = "matrixmul_kernel.cu"


def opened(path, layout=None, rubric=RUBRIC):
    with open_download(path, rubric.code, layout) as download:
        uploads = {upload.student: pickle.loads(pickle.dumps(upload)) for upload in download.uploads}
        return download, uploads, {student: read_upload(upload, rubric) for student, upload in uploads.items()}


@pytest.fixture(params=["folder", "zip", "tgz", "enclosed", "enclosed zip", "zip in a folder", "zip in a zip"])
def downloaded(request, tmp_path):
    """Opens the same files however they came."""

    def downloaded(files):
        name, content = {
            "folder": lambda: ("in", under("in/", files)),
            "zip": lambda: ("in.zip", {"in.zip": zipped(files)}),
            "tgz": lambda: ("in.tgz", {"in.tgz": tarred(under("./", files))}),
            "enclosed": lambda: ("in", under("in/Fall/submissions/", files)),
            "enclosed zip": lambda: ("in.zip", {"in.zip": zipped(under("ece408/", files))}),
            "zip in a folder": lambda: ("in", {"in/submissions.zip": zipped(files)}),
            "zip in a zip": lambda: ("in.zip", {"in.zip": zipped({"submissions.zip": zipped(files)})}),
        }[request.param]()
        return opened(write_files(tmp_path, content) / name)

    return downloaded


def test_a_folder_or_an_archive_each(downloaded):
    files = under("ada/deep/er/", GOOD) | {
        "bo b.tar.gz": tarred(OTHER),
        "bo b_answers.txt": "16",
        "cé.rar": b"Rar!\x1a",
    }
    download, _, read = downloaded(files | {"roster.csv": "id", "syllabus.pdf": "%PDF", ".DS_Store": "x"})
    assert list(read) == ["ada", "bo b", "cé"]
    assert (read["ada"].sources, read["bo b"].sources) == (GOOD, OTHER)
    assert list(read["bo b"].documents) == ["bo b_answers.txt"]
    assert "RAR" in read["cé"].refusal
    assert [path.split("/")[-1] for path in download.unclaimed] == [".DS_Store", "roster.csv", "syllabus.pdf"]


def test_canvas(downloaded):
    download, uploads, read = downloaded(
        {
            "lowercase_101_9001_matrixmul-1.cu": GOOD["matrixmul.cu"],
            "lowercase_101_9002_matrixmul_kernel-1.cu": GOOD[KERNEL],
            "lowercase_101_9003_answers_1_2_.txt": "16",
            "two_words_LATE_102_9004_mp1.tar-1.gz": tarred(OTHER),
            "typed_103_text.html": "<p>16</p>",
            "LATE_anon_aB3x9_9005_mp1.zip": zipped(GOOD),
            "notes.txt": "mine",
        }
    )
    assert download.system == "canvas"
    late = {student: upload.marked_late for student, upload in uploads.items()}
    assert late == {"101": False, "102": True, "103": False, "anon_aB3x9": True}
    assert (read["101"].sources[KERNEL], list(read["101"].documents)) == (GOOD[KERNEL], ["answers_1_2_.txt"])
    assert (read["102"].sources, read["102"].origin) == (OTHER, "canvas:two_words_LATE_102_9004_mp1.tar-1.gz")
    assert len(download.unclaimed) == 1


@pytest.mark.parametrize(
    ("files", "students"),
    [
        (["team_7_4101_90001_a.cu", "crew_7_4102_90002_a.cu"], {"4101": "team_7", "4102": "crew_7"}),
        (["team_7_4101_90001_a.cu", "team_7_4101_90002_b.cu"], {"4101": "team_7"}),
        (["team_7_LATE_4101_90001_a.cu", "team_8_4102_text.html"], {"4101": "team_7", "4102": "team_8"}),
        (["year_2025_4101_90001_a.cu", "solo_4102_90002_a.cu"], {"4101": "year_2025", "4102": "solo"}),
        (["dated_7_90001_20250203_a.cu", "solo_8_90002_a.cu"], {"7": "dated", "8": "solo"}),
        (["one_4101_90001_1234567_a.cu", "two_4102_90002_3_a.cu"], {"4101": "one", "4102": "two"}),
    ],
)
def test_canvas_names_with_a_number_too_many(tmp_path, files, students):
    uploads = opened(write_files(tmp_path, dict.fromkeys(files, "int x;")))[1]
    assert {student: upload.name for student, upload in uploads.items()} == students


def test_numbers_in_plain_names_are_not_canvas_s(tmp_path):
    files = {f"mp1_2025_10_{name}.zip": zipped(GOOD) for name in ("ada", "bob")}
    assert list(opened(write_files(tmp_path, files))[1]) == ["mp1_2025_10_ada", "mp1_2025_10_bob"]


def test_moodle(downloaded):
    download, uploads, read = downloaded(
        under("Néw Style_11_assignsubmission_file/", GOOD)
        | {"Néw Style_11_assignsubmission_onlinetext/onlinetext.html": "16"}
        | {"Old Style_12_assignsubmission_file_/mp1.zip": zipped(OTHER)}
        | under("Flat Style_13_assignsubmission_file_", GOOD)
    )
    assert (download.system, download.unclaimed) == ("moodle", ())
    assert [upload.name for upload in uploads.values()] == ["Néw Style", "Old Style", "Flat Style"]
    assert [read[student].sources for student in ("11", "12", "13")] == [GOOD, OTHER, GOOD]
    assert len(read["11"].documents) == 1
    assert read["12"].origin == "moodle:Old Style_12_assignsubmission_file_"


def test_blackboard_takes_the_latest_attempt_and_says_so(downloaded):
    first, second = (f"MP_1_two_tries_attempt_2025-02-0{day}-10-00-00" for day in (3, 4))
    download, uploads, read = downloaded(
        {f"{first}.txt": "Name: Two Tries (two_tries)\r\n", f"{second}.txt": "Name: Two Tries (two_tries)\r\n"}
        | under(f"{first}_", OTHER)
        | under(f"{second}_", GOOD | {"answers.txt": "16"})
        | {"MP_1_no_receipt_attempt_2025-02-03-10-00-00_mp1.tgz": tarred(GOOD)}
    )
    assert (download.system, list(uploads), download.unclaimed) == ("blackboard", ["no_receipt", "two_tries"], ())
    assert (uploads["two_tries"].name, uploads["two_tries"].submitted_at) == ("Two Tries", datetime(2025, 2, 4, 10))
    latest = read["two_tries"]
    assert (latest.sources, list(latest.documents), latest.code_doubt) == (GOOD, ["answers.txt"], "")
    assert "Of 2 attempts, the latest" in latest.findings[0].message
    assert len(latest.files) == 11


METADATA = """\
---
submission_1:
  :submitters:
  - :name: In Group
    :sid: 0042
    :email: group@example.edu
  - :name: No Number
    :sid:
    :email: none@example.edu
  :created_at: &1 2025-02-03 10:00:00.123456000 Z
  :history:
  - :created_at: 2025-02-01 10:00:00.000000000 Z
    :submitters: []
submission_2:
  :submitters: []
  :created_at: *1
submission_4:
  :submitters:
  - {":name": No Files, ":sid": "44"}
"""


def test_gradescope(downloaded):
    export = under("submission_1/", GOOD) | under("submission_2/", OTHER) | under("submission_3/", GOOD)
    download, uploads, read = downloaded(under("assignment_7_export/", export | {"submission_metadata.yml": METADATA}))
    assert download.system == "gradescope"
    assert list(uploads) == ["0042", "44", "none@example.edu", "submission_2", "submission_3"]
    assert read["0042"].sources == read["none@example.edu"].sources == GOOD
    assert read["44"].code_doubt
    when = datetime(2025, 2, 3, 10, 0, 0, 123456, UTC)
    assert uploads["0042"].submitted_at == uploads["submission_2"].submitted_at == when


@pytest.mark.parametrize("metadata", ["a: [", "- a", ""])
def test_broken_gradescope_metadata_is_named(tmp_path, metadata):
    with pytest.raises(UsageError, match=r"submission_metadata\.yml"):
        opened(write_files(tmp_path, under("submission_1/", GOOD) | {"submission_metadata.yml": metadata}))


def test_two_uploads_with_one_id_lose_nothing(tmp_path):
    _, _, read = opened(
        write_files(tmp_path, under("ada/", GOOD) | {"Ada.zip": zipped(OTHER), "bob.zip": zipped(GOOD)})
    )
    assert list(read) == ["Ada", "bob"]
    assert len(read["Ada"].files) == 8
    assert read["Ada"].code_doubt


@pytest.mark.parametrize(
    "files",
    [
        GOOD,
        GOOD | {"answers.txt": "16", "data/m.txt": "1", "earlier/notes.txt": "x", "scan_2025_10_3.png": "x"},
        GOOD | {"nsight/a.txt": "x", "photos/a.png": "x", "plots/a.png": "x"},
        under("src/", GOOD) | {"report/answers.txt": "16", "include/mine.txt": ""},
        under("src/", GOOD | {"README": "Mine"}) | {"report/answers.txt": "16", ".git/HEAD": ""},
        under("src/", GOOD) | {"README.md": "16"},
        under("MP1-matrixmul/", GOOD) | {"ada.pdf": "%PDF"},
        {"mp1.tgz": tarred(GOOD), "answers.txt": "16"},
    ],
)
def test_one_student_s_own_folder_or_archive(tmp_path, files):
    write_files(tmp_path, under("ada/", files) | {"ada.zip": zipped(files), "ada.tgz": tarred(under("hers/", files))})
    for name in ("ada", "ada.zip", "ada.tgz"):
        _, _, read = opened(tmp_path / name)
        assert list(read) == ["ada"]
        assert read["ada"].sources == GOOD


@pytest.mark.parametrize(
    "files",
    [GOOD, under("MP1/src/", GOOD) | {"MP1/report/a.txt": "16"}, {"a.cu": "", "b.cu": "", "c.cu": ""}, {"a.txt": "16"}],
)
def test_one_subfolder_is_a_class_of_one(tmp_path, files):
    write_files(tmp_path, under("ada/", files) | {"roster.csv": "id"})
    assert list(opened(tmp_path)[1]) == ["ada"]


def test_a_folder_that_was_read_as_one_student_s_is_said_to_be(tmp_path):
    write_files(tmp_path, under("in/ada/", GOOD) | {"in/bob/answers.txt": "16"})
    [warning] = opened(tmp_path / "in")[0].warnings
    assert "one student" in warning and "--layout class" in warning
    assert list(opened(tmp_path / "in", "class")[1]) == ["ada", "bob"]


def test_a_repository_with_the_rubric_s_folder_is_one_student_s(tmp_path):
    write_files(tmp_path, {f"ada/HW0{number}/{KERNEL}": "" for number in range(3, 7)})
    assert list(opened(tmp_path / "ada", rubric=replace(RUBRIC, code=replace(RUBRIC.code, folder="hw5")))[1]) == ["ada"]


TWO = under("a/", GOOD) | under("b/", OTHER)
UNCLEAR = {
    "README.md, as in one student's repository": (TWO | {"README.md": ""}, "class"),
    ".git/, as in one student's repository": (TWO | {".git/HEAD": ""}, "class"),
    "matrixmul.cu, matrixmul_kernel.cu, as in one": (GOOD | under("a/mp1/", GOOD) | {"b.zip": zipped(GOOD)}, "class"),
    "only a/ has the assignment's files": (under("a/", GOOD) | {"b/add.cu": ""}, "class"),
    "only a/ holds code": (under("a/", GOOD | {"q.txt": "16"}) | {"b/q.txt": "16"}, "class"),
    "one student's two versions": (under("x/y/", TWO), None),
    "device/, host/ may be two": ({"host/matrixmul.cu": "a", "device/matrixmul_kernel.cu": "b"}, None),
    "a/, b/ may be two": (TWO | {"answers.txt": "16"}, "class"),
    "only c/ holds code": (under("c/", GOOD) | {"a/answers.txt": "16", "b/answers.txt": "8"}, None),
    "x/ may be a whole class": (under("x/", TWO) | {"notes.txt": ""}, "sections"),
    "or a section": (under("x/", TWO) | {"y.zip": zipped(TWO)}, "sections"),
    "course system's file names": ({"x/A_a_assignsubmission_file/a.cu": ""} | under("b/", GOOD), None),
}


@pytest.mark.parametrize("packed", [False, True])
@pytest.mark.parametrize("reason", UNCLEAR)
def test_where_the_rule_cannot_tell_the_instructor_settles_it(tmp_path, reason, packed):
    files, layout = UNCLEAR[reason]
    path = tmp_path / ("in.zip" if packed else "in")
    write_files(tmp_path, {"in.zip": zipped(under("top/", files))} if packed else under("in/", files))
    with pytest.raises(UsageError, match=rf"(?s){re.escape(reason)}.*--layout class"):
        opened(path)
    assert list(opened(path, "student")[1]) == ["in"]
    if layout:
        assert list(opened(path, layout)[1]) == ["a", "b"]


@settings(max_examples=20)
@given(
    st.lists(st.sampled_from(["src", "report", "lab1", "old", "submissions", "ada", "ece408"]), unique=True, min_size=2)
)
def test_names_do_not_decide_who_is_a_student(tmp_path_factory, students):
    folder = write_files(tmp_path_factory.mktemp("class"), {f"{student}/{KERNEL}": "" for student in students})
    with open_download(folder, RUBRIC.code) as download:
        assert [upload.student for upload in download.uploads] == sorted(students)


def test_sections_and_bare_files(tmp_path):
    files = {f"section {n // 2}/s{n}.{ending}": "x" for n in range(4) for ending in ("cu", "pdf")}
    download, _, read = opened(write_files(tmp_path, files | under("late/", GOOD)), "sections")
    assert (list(read), download.unclaimed) == (["late", "s0", "s1", "s2", "s3"], ())
    assert read["s0"].files == ("s0.cu", "s0.pdf")


def test_each_section_may_be_a_course_system_s_download(tmp_path):
    files = {f"{n}.zip": zipped({f"s_{n}_900{n}_mp1.zip": zipped(GOOD)}) for n in (1, 2)} | {"notes.txt": ""}
    download, uploads, _ = opened(write_files(tmp_path, files))
    assert (download.system, list(uploads), download.unclaimed) == ("canvas", ["1", "2"], ("notes.txt",))


def test_a_class_with_no_code_to_hand_in(tmp_path):
    worksheet = load_rubric("tiling-worksheet")
    write_files(
        tmp_path, dict.fromkeys(("in/ada.pdf", "in/bob.docx", "in/cy/1.png", "in/cy/2.png", "dee/answers.txt"), "x")
    )
    assert list(opened(tmp_path / "in", rubric=worksheet)[1]) == ["ada", "bob", "cy"]
    assert list(opened(tmp_path / "dee", rubric=worksheet)[1]) == ["dee"]


@pytest.mark.parametrize(
    "repository",
    [
        GOOD | dict.fromkeys(("Timer.cu", "setGrid.cu", "genMatrix.cu", "Makefile"), ""),
        GOOD | {"CE468-Lab1.tgz": tarred(OTHER), "CE468-Lab2.tgz": tarred(OTHER)},
        {"custom/forward.cu": "", "checklist.txt": "", "layout.txt": ""},
        GOOD | {"peak/a.cu": "", "naive/b.cu": ""},
        under("lab1/", OTHER) | under("lab2/", GOOD) | {"Lectures/a.pdf": "", "Profiling/a.cu": ""},
        under("work/", GOOD) | {".gitignore": "", "Lectures/a.cu": "", "Profiling/a.cu": ""},
    ],
)
def test_a_repository_that_is_named_for_the_course_is_one_student_s(tmp_path, repository):
    write_files(tmp_path, under("ada-ece408/", repository) | {"cse260_bob.zip": zipped(under("repo/", repository))})
    assert list(opened(tmp_path)[1]) == ["ada-ece408", "cse260_bob"]


def test_a_bare_source_among_archives_is_an_upload(tmp_path):
    download, _, read = opened(write_files(tmp_path, {"a.zip": zipped(GOOD), "b.zip": zipped(GOOD), "cy.cu": "int x;"}))
    assert (list(read), download.unclaimed) == (["a", "b", "cy"], ())


def test_a_link_is_unclaimed(tmp_path):
    folder = write_files(tmp_path, under("ada/", GOOD) | under("bob/", GOOD))
    (folder / "cy").symlink_to("ada")
    assert opened(folder)[0].unclaimed == ("cy (a link, which is not followed)",)


def test_a_broken_download_is_named(tmp_path):
    write_files(tmp_path, {"submissions.zip": zipped(under("ada/", GOOD))[:-40]})
    with pytest.raises(UsageError, match=r"submissions\.zip is damaged"):
        opened(tmp_path / "submissions.zip")


def test_one_student_s_broken_archive_is_that_student_s(tmp_path):
    write_files(tmp_path, {"ada.zip": zipped(GOOD)[:-40]})
    assert "damaged" in opened(tmp_path)[2]["ada"].refusal


@given(st.text(max_size=300) | st.sampled_from(["..", ".hidden", "index.html", "GRADES.CSV", "con", "a:b", "a_b"]))
def test_ids_are_safe_as_folder_names(name):
    id = safe_id(name)
    assert 0 < len(id.encode()) < 200 and id.isprintable()
    assert "/" not in id and not id.startswith(".")
    assert id.lower() not in ("index.html", "grades.csv", "con")
    assert safe_id(name + ":") != safe_id(name + "?")


def test_an_archive_of_pictures_beside_the_code_makes_no_second_student(tmp_path):
    write_files(tmp_path, under("in/src/", GOOD) | {"in/report/figures.zip": zipped({"a.png": "x"})})
    assert list(opened(tmp_path / "in")[1]) == ["in"]
