"""The autograder's own two scripts, run on Gradescope's layout under a folder of ours."""

import json
import os
import re
import shutil
import subprocess
import sys
import sysconfig
import tempfile
import zipfile
from pathlib import Path

import pytest
from support import mmgrade, solution, without, write_files

from grader.gradebook.gradescope.results import results
from grader.grading import examine, judge
from grader.intake import Submission
from grader.rubric.load import load_rubric
from grader.sandbox import missing_layers

RUBRIC = """\
format: 1
name: on-gradescope
extends: mp1.1
code: {hidden: {seed: canary-seed, count: 1}, other_sizes: [5]}
late: {due: 2025-02-13 23:59 -06:00, per_day: 10%, extensions: {extended@example.edu: 1 day}}
"""
METADATA = {"created_at": "2025-02-15T08:00:00.365935-08:00", "users": [{"email": "extended@example.edu", "id": 1}]}
ANSWERS = {"answers.txt": "1. Each element is loaded 16 times.\n2. 2:1\n"}
needs_a_sandbox = pytest.mark.skipif("Landlock" in missing_layers(), reason="needs Landlock")


@pytest.fixture(scope="module")
def root():
    # Not under pytest's folder, which the unprivileged user could not enter whatever the scripts did.
    with tempfile.TemporaryDirectory(prefix="auto grader ") as name:
        root = write_files(Path(name), {"rubric.yaml": RUBRIC})
        assert mmgrade("gradescope", "--rubric", "rubric.yaml", "--out", "a.zip", cwd=root).returncode == 0
        with zipfile.ZipFile(root / "a.zip") as archive:
            archive.extractall(root / "source")
        shutil.copy(root / "source/run_autograder", root)
        # That user cannot reach a Python under /root, as pyenv's is. The system's can use the same packages.
        base = shutil.which(f"python3.{sys.version_info.minor}", path=os.defpath) or sys.executable
        subprocess.run([base, "-m", "venv", "--without-pip", root / "python"], check=True)
        (next(root.glob("python/lib/*/site-packages")) / "ours.pth").write_text(sysconfig.get_path("purelib"))
        script(root, "source/setup.sh").check_returncode()
        yield root


def script(root, name, *outer):
    settings = {"AUTOGRADER_ROOT": str(root), "MMGRADE_PYTHON": f"{root}/python/bin/python", "PATH": os.environ["PATH"]}
    return subprocess.run([*outer, "bash", name], cwd=root, env=settings, timeout=500)


def submit(root, files, *outer):
    shutil.rmtree(root / "submission", ignore_errors=True)
    write_files(root / "submission", files)
    write_files(root, {"submission_metadata.json": json.dumps(METADATA)})
    script(root, "run_autograder", *outer)
    return json.loads((root / "results/results.json").read_text())


def seen_at_once(written):
    return [test for test in written["tests"] if test["visibility"] == "visible"]


def test_the_zip_has_its_scripts_and_no_other_keys(root):
    with zipfile.ZipFile(root / "a.zip") as archive:
        assert archive.getinfo("run_autograder").external_attr >> 16 & 0o111 == 0o111
        assert not [name for name in archive.namelist() if re.search("rubrics/|/solution/|/bundle/", name)]
        assert "nvidia-cuda-nvrtc" in archive.read("requirements.txt").decode()


@needs_a_sandbox
def test_a_late_upload_with_one_wrong_answer(root):
    written = submit(root, solution() | ANSWERS)
    assert written["score"] == sum(test.get("score", 0) for test in written["tests"]) == 100 - 20 - 10
    assert (written["output_format"], written["stdout_visibility"]) == ("text", "hidden")
    assert {test["output_format"] for test in written["tests"]} == {"text"}
    assert [test["number"] for test in written["tests"]][:2] == ["1", "2"]
    (check,) = seen_at_once(written)
    assert "score" not in check and "Code score: 65 / 65" in check["output"]
    assert "hidden" not in check["output"].lower() and "70" not in written["output"]
    assert "canary-seed" not in json.dumps(written)


@pytest.mark.skipif(os.geteuid() != 0, reason="Gradescope runs as root")
def test_without_landlock_the_keys_are_out_of_reach(root):
    private = ["source/rubric.json", "rubric.yaml", "submission_metadata.json", "results/results.json"]
    private += ["installed/package/grader/data/reference/tiled_kernel.cu", "installed/package/grader/__init__.py"]
    # The last is no secret. If it is the only one that opens, the product is right.
    opened = " + ".join(f'{2**n} * !!fopen("{root / path}", "r")' for n, path in enumerate(reversed(private)))
    launch = f"if ({opened} == 1) MatrixMulKernel<<<1, dim3(P.width, P.height)>>>(Md, Nd, Pd);"
    without_landlock = without("Landlock")
    written = submit(root, solution(launch=launch), *without_landlock)
    above_python = (*Path(sys.prefix).parents, *Path(sys.base_prefix).parents)
    if "score" not in written and not all(path.stat().st_mode & 1 for path in above_python):
        pytest.skip("this Python is where no other user can reach it")
    assert "Code score: 65 / 65" in written["tests"][0]["output"]
    written = submit(root, solution(kernel_prelude=f'#include "{root}/source/rubric.json"'), *without_landlock)
    assert "provisional" in written["output"]
    assert "canary-seed" not in json.dumps(written) and "on-gradescope" not in json.dumps(written)


def test_our_own_failure_is_no_zero(root):
    rubric = root / "source/rubric.json"
    kept = rubric.read_bytes()
    rubric.write_bytes(kept[:-1])
    written = submit(root, solution())
    rubric.write_bytes(kept)
    assert "score" not in written and "tests" not in written
    assert "not a zero" in written["output"]


def test_with_no_hidden_input_code_marks_show_at_once_and_open_ones_say_so():
    rubric = load_rubric("mp1.1")
    evidence = examine(Submission("ada", "", refusal="ada.zip is encrypted."), rubric, "cpu")
    written = results(judge(evidence, rubric), judge(evidence, rubric, self_check=True), rubric)
    scored = [test for test in seen_at_once(written) if "score" in test]
    assert [test["tags"] for test in scored] == [[id, "review"] for id in ("demo", "cuda_calls", "thread_ids")]
    assert all("awaits review" in test["name"] and "status" not in test for test in scored)
    assert "provisional" in written["output"]


DECLARED = """\
format: 1
name: two-parts
extends: kernel
course_files: [sheet.txt]
questions: null
code:
  folder: HW5
  solution: solution
  starter: null
  include_paths: [common]
  student_defines: {names: [STEP]}
  defines: {STEP: 1}
  size: 16
  other_sizes: [5]
parts:
  first: {code: {files: [first.cu], units: [first.cu]}}
  second: {code: {files: [second.cu], units: [second.cu]}}
"""
KERNEL = """\
__global__ void matmul(const float* m, const float* n, float* p, int rows, int inner, int cols) {
    int row = blockIdx.y * 16 + threadIdx.y, col = blockIdx.x * 16 + threadIdx.x;
    if (row >= rows || col >= cols) return;
    real sum = 0;
    for (int k = 0; k < inner; k += STEP) sum += m[row * inner + k] * n[k * cols + col];
    p[row * cols + col] = sum;
}
"""


@needs_a_sandbox
def test_a_rubric_with_parts_and_declared_files_is_carried_and_the_upload_s_is_ignored(root, tmp_path):
    model = dict.fromkeys(("solution/first.cu", "solution/second.cu"), "typedef float real;\n" + KERNEL)
    write_files(tmp_path, model | {"rubric.yaml": DECLARED})
    ran = mmgrade("gradescope", "--rubric", "rubric.yaml", "--out", "a.zip", cwd=tmp_path)
    assert ran.returncode == 0, ran.stderr
    upload = dict.fromkeys(("repo/HW5/first.cu", "repo/HW5/second.cu"), "#include <real.h>\n" + KERNEL) | {
        "repo/common/real.h": "typedef float real;\n",
        "repo/HW5/Makefile": "first.o: first.cu\n\tnvcc -c $<\nsecond.o: second.cu\n\tnvcc -c $< -DSTEP=2\n",
        "repo/HW4/first.cu": "not this one",
        "rubric.yaml": "format: 1\nname: mine\nextends: kernel\ncriteria: {demo: {points: 1000}}\n",
    }
    carried = root / "source/rubric.json"
    kept = carried.read_bytes()
    with zipfile.ZipFile(tmp_path / "a.zip") as archive:
        carried.write_bytes(archive.read("rubric.json"))
    written = submit(root, upload)
    carried.write_bytes(kept)
    demos = {test["tags"][0]: (test["score"], test["max_score"]) for test in written["tests"] if "tags" in test}
    assert (demos["first.demo"], demos["second.demo"]) == ((25, 25), (0, 25))
    assert len({test["name"] for test in written["tests"]}) == len(written["tests"])


@needs_a_sandbox
def test_students_are_not_shown_the_line_if_the_rubric_says_so(root):
    packed = root / "source/rubric.json"
    kept = packed.read_bytes()
    settings = json.loads(kept)
    settings["code"]["hidden"], settings["check_finds_line"] = None, False
    packed.write_text(json.dumps(settings))
    written = submit(root, solution(edit={"k < M.width": "k <= M.width"}))
    packed.write_bytes(kept)
    assert "One small change" not in " ".join(json.dumps(seen_at_once(written)).split())
    assert "One small change" in written["tests"][-1]["output"], "the feedback after the grades are out has it"
