"""The instructor's two commands, on a messy download."""

import json
import zipfile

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
    assert [(line["id"], line["points"]) for line in results["2"]["adjustments"]] == [("late", -10)]

    options = ("--gradebook", "book.csv", "--out", "filled.csv", "--reports", "reports.zip")
    assert mmgrade("export", "grades", *options, cwd=tmp_path).returncode == 0
    assert (tmp_path / "filled.csv").read_text() == GRADEBOOK.format(100, 90)
    with zipfile.ZipFile(tmp_path / "reports.zip") as bundle:
        assert bundle.namelist() == ["renamedfiles_1_11_report.html", "latenested_LATE_2_21_report.html"]
