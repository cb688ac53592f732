"""The instructor's two commands, on a messy download."""

import json
import zipfile

import pytest
from packing import tarred, zipped
from support import mmgrade, solution, write_files

ANSWERS = "1. Each element is loaded 16 times.\r\n2. The ratio is 1:1.\r\n"
RUBRIC = """\
format: 1
name: mp1
extends: mp1.1
code: {other_sizes: [5]}
late: {due: "Feb 13, 2025", timezone: America/Chicago, flat: 10%}
"""
GRADEBOOK = """\
Student,ID,SIS Login ID,Section,MP1 (12345)
    Points Possible,,,,100.00
"Renamed, Files",1,renamed,A,{}
"Late, Nested",2,late,A,{}
"Rival, Copies",3,rival,A,
"Broken, Archive",4,broken,A,
"Absent, Is",5,absent,A,
"""


def test_from_a_canvas_download_to_its_gradebook(tmp_path):
    good = solution()
    windows = {name: ("// größe\n" + text).replace("\n", "\r\n").encode("latin-1") for name, text in good.items()}
    rival = {"old/matrixmul_kernel.cu": solution(kernel="shared")["matrixmul_kernel.cu"]}
    nested = tarred(
        {f"MP 1/{name}": text for name, text in windows.items()} | {"MP 1/matrixmul.cu~": "", "cutil.h": "?"}
    )
    download = {
        "renamedfiles_1_11_MatrixMul-1.cu": "\ufeff" + good["matrixmul.cu"],
        "renamedfiles_1_12_matrixmul_kernel-1.cu": good["matrixmul_kernel.cu"],
        "renamedfiles_1_13_réponses.txt": ANSWERS,
        "latenested_LATE_2_21_mp1.tgz": zipped({"in.tgz": nested, "__MACOSX/._in.tgz": "\0", "ANSWERS": ANSWERS}),
        "rivalcopies_3_31_mp1.zip": zipped(good | rival | {"answers.txt": ANSWERS}),
        "brokenarchive_4_41_mp1.zip": zipped(good)[:-50],
        "nobody's.txt": "",
    }
    write_files(
        tmp_path, {"submissions.zip": zipped(download), "mp1.yaml": RUBRIC, "book.csv": GRADEBOOK.format("", "")}
    )
    options = ("--rubric", "mp1.yaml", "--roster", "book.csv", "--device", "cpu", "--jobs", 1)
    graded = mmgrade("grade", "submissions.zip", "--out", "grades", *options, cwd=tmp_path)
    assert graded.returncode == 0, graded.stderr
    assert "5 (Absent, Is)" in graded.stdout and "nobody's.txt" in graded.stdout
    results = {path.parent.name: json.loads(path.read_text()) for path in tmp_path.glob("grades/*/result.json")}
    assert [results[student]["status"] for student in "1234"] == ["graded", "graded", "review", "review"]
    assert results["1"]["student_name"] in GRADEBOOK, "the roster's name, and not the one in the files' names"
    assert [(line["id"], line["points"]) for line in results["2"]["adjustments"]] == [("late", -10)]

    options = ("--gradebook", "book.csv", "--out", "filled.csv", "--reports", "reports.zip", "--late-policy", "ours")
    assert mmgrade("export", "grades", *options, cwd=tmp_path).returncode == 0
    assert (tmp_path / "filled.csv").read_text() == GRADEBOOK.format(100, 90)
    with zipfile.ZipFile(tmp_path / "reports.zip") as bundle:
        assert bundle.namelist() == ["renamedfiles_1_11_report.html", "latenested_LATE_2_21_report.tgz"]


WRITTEN = """\
format: 1
name: written
extends: tiling-worksheet
questions: {b: null, c: null, d: null, d_reason: null}
late: {due: 2025-02-13, timezone: America/Chicago, per_day: 1 point}
"""
BLOCK = "a) 8 x 4 x 32 = 1024 threads.\n"
SYSTEMS = {
    "moodle": (
        {"Is Here_7_assignsubmission_file/a.txt": BLOCK},
        "Identifier,Full name,Grade,Maximum Grade\nParticipant 7,Is Here,{},5.00\n",
        5,
    ),
    "blackboard": (
        {"W_here_attempt_2025-02-13-10-00-00_a.txt": "a) 7", "W_here_attempt_2025-02-15-10-00-00_a.txt": BLOCK},
        "Username,W [Total Pts: 5 Score] |1\nhere,{}\n",
        3,
    ),
    "gradescope": (
        {
            "assignment_1_export/submission_2/a.txt": BLOCK,
            "assignment_1_export/submission_metadata.yml": "submission_2:\n  :submitters: [{':email': here@a.edu}]\n"
            "  :created_at: 2025-02-14 06:30:00.000000000 Z\n",
        },
        "Student,ID,SIS Login ID,W (1)\nPoints Possible,,,5\nIs Here,7,here,{}\n",
        4,
    ),
}


@pytest.mark.parametrize("system", SYSTEMS)
def test_the_other_systems(tmp_path, system):
    download, book, score = SYSTEMS[system]
    write_files(tmp_path, {"in.tgz": tarred(download), "written.yaml": WRITTEN, "book.csv": book.format("")})
    graded = mmgrade("grade", "in.tgz", "--out", "grades", "--rubric", "written.yaml", "--jobs", 1, cwd=tmp_path)
    assert graded.returncode == 0, graded.stderr
    options = ("--gradebook", "book.csv", "--out", "book.csv", "--late-policy", "ours")
    exported = mmgrade("export", "grades", *options, cwd=tmp_path)
    assert (tmp_path / "book.csv").read_text() == book.format(score), exported.stderr


def test_an_archive_neither_escapes_nor_passes_a_limit(tmp_path):
    escaping = tarred({"../../../escaped.png": b"\x89PNG", f"{tmp_path}/escaped.png": b"\x89PNG"})
    crowded = zipped(dict.fromkeys(map(str, range(5001)), ""))
    write_files(tmp_path, {"in/escaping.tgz": escaping, "in/crowded.zip": crowded})
    graded = mmgrade("grade", "in", "--out", "grades", "--rubric", "tiling-worksheet", "--jobs", 1, cwd=tmp_path)
    assert graded.returncode == 0, graded.stderr
    assert "limit of 5,000 files" in (tmp_path / "grades/crowded/report.html").read_text()
    copies = list(tmp_path.rglob("escaped.png"))
    assert copies and all(copy.is_relative_to(tmp_path / "grades/escaping/upload") for copy in copies)
