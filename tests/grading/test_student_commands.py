"""`starter` and `check`, as a student uses them."""

import json
import os
import shutil
import signal
import subprocess
import sys
import time

import psutil
import pytest
from support import ROOT, mmgrade, solution, write_files

import grader
from grader import __version__, load_rubric, read_result
from grader.rubric.inputs import demo_inputs

ANSWERS = {"answers.txt": "1. 16 times\n2. 1:1\n"}


def check(folder, *options):
    run = mmgrade("check", folder, "--out", folder.parent / "out", *options)
    assert "Traceback" not in run.stderr
    return run, read_result(folder.parent / "out" / "result.json")


def test_check_shows_the_line_and_exits_with_1(tmp_path, device_kind):
    folder = shutil.copytree(ROOT / "submissions" / "one-too-far", tmp_path / "work")
    run, result = check(folder, "--device", device_kind)
    line = (folder / "matrixmul_kernel.cu").read_text().split("k <= M.width")[0].count("\n") + 1
    assert run.returncode == 1
    assert f"matrixmul_kernel.cu:{line}: error: read past the end of N" in run.stdout
    assert "for (int k = 0; k <= M.width; k++)" in run.stdout
    assert result.findings[0].seen_at.line == line + 1
    assert (result.score, result.max_score) == (55, 65)


def test_check_gives_away_no_answer(tmp_path):
    pages = []
    for name, text in (("right", "1. 16 times\n2. 1:1\n"), ("wrong", "1. 61 times\n2. 7:1\n")):
        run, result = check(write_files(tmp_path / name / "work", solution() | {"answers.txt": text}))
        assert run.returncode == 0
        assert text.split("\n")[0][3:] in run.stdout
        assert {result.criteria[id].status for id in ("q1", "q2")} == {"not_run"}
        assert result.measured.loads_per_element is None and not result.details.pictures.loads_m
        stored = json.loads((tmp_path / name / "out" / "result.json").read_text()) | {"upload_digest": ""}
        page = json.dumps(stored).replace("61 times", "16 times").replace("7:1", "1:1")
        pages.append(page.replace("as 61.", "as 16.").replace('"value": "61"', '"value": "16"'))
    assert pages[0] == pages[1]


def test_check_catches_what_sinks_uploads(tmp_path):
    files = solution()
    files["MatrixMul_Kernel.cu.txt"] = files.pop("matrixmul_kernel.cu")
    _, result = check(write_files(tmp_path / "work", files))
    assert {"missing-answer"} < {finding.code for finding in result.findings}
    assert any("MatrixMul_Kernel.cu.txt" in finding.message + finding.title for finding in result.findings)


def test_an_upload_with_no_source_is_told_that_first(tmp_path):
    run, result = check(write_files(tmp_path / "work", ANSWERS | {"rubric.yaml": "extends: tiled"}))
    assert run.returncode == 1
    assert run.stdout.startswith("error: no source code was found")
    assert f"Checked with the rubric {tmp_path / 'work' / 'rubric.yaml'}." in run.stdout
    assert result.assignment == "tiled"


def test_run_says_when_it_takes_a_file_from_the_starter(tmp_path):
    run = mmgrade(
        "run", write_files(tmp_path, {"matrixmul.cu": solution()["matrixmul.cu"]}) / "matrixmul.cu", cwd=tmp_path
    )
    assert "has no matrixmul_kernel.cu, so the starter's is used" in run.stderr


def test_a_wrong_path_is_named_in_plain_words(tmp_path):
    taken = write_files(tmp_path, {"taken": ""}) / "taken"
    run = mmgrade("starter", taken)
    assert (run.returncode, run.stderr) == (2, f"mmgrade: {taken} is a file, and a folder is needed there\n")


def test_the_version_is_the_one_that_results_record():
    assert mmgrade("--version").stdout == f"mmgrade {__version__}\n"


@pytest.mark.parametrize("name", ["mp1.1", "tiled", "libwb", "libwb-basic", "kernel"])
def test_the_hand_out_earns_nothing_until_it_is_solved(tmp_path, name, device_kind):
    folder, code = tmp_path / "handout", load_rubric(name).code
    assert mmgrade("starter", folder, "--rubric", name).returncode == 0
    options = ("--device", device_kind)  # the hand-out's own rubric.yaml is found
    run, result = check(folder, *options)
    assert (run.returncode, result.score, result.status) == (1, 0, "graded")
    assert not any(criterion.answer.words for criterion in result.criteria.values() if criterion.answer)

    run, result = check(write_files(folder, code.solution | ANSWERS), *options)
    assert (run.returncode, result.score, result.max_score) == (0, 65, 65)
    assert [finding for finding in result.findings if finding.severity != "note"] == []
    assert mmgrade("starter", folder, "--rubric", name).returncode == 2, "it must not overwrite the student's work"


def test_the_hand_out_holds_no_secret(tmp_path):
    secret = " ".join(f"{7000.5 + number}" for number in range(256))
    rubric = "extends: mp1.1\ncode:\n  hidden: {seed: swordfish}\n  inputs: {kept: {m: s.txt, n: s.txt, hidden: true}}"
    write_files(tmp_path, {"mine.yaml": rubric, "s.txt": secret})
    assert mmgrade("starter", tmp_path / "handout", "--rubric", tmp_path / "mine.yaml").returncode == 0
    everything = "".join(path.read_text() for path in (tmp_path / "handout").rglob("*") if path.is_file())
    assert not [word for word in ("swordfish", "7000.5", "kept", "threadIdx", "33:32") if word in everything]
    handed, own = (load_rubric(tmp_path / path).code for path in ("handout/rubric.yaml", "mine.yaml"))
    assert [p.m.tobytes() for p in demo_inputs(handed)] == [p.m.tobytes() for p in demo_inputs(own) if not p.hidden]


@pytest.mark.skipif(not shutil.which("nvcc"), reason="needs nvcc")
@pytest.mark.parametrize("name", ["mp1.1", "tiled"])
def test_the_starter_builds_with_nvcc(tmp_path, name):
    assert mmgrade("starter", tmp_path, "--rubric", name).returncode == 0
    built = subprocess.run(["make"], cwd=tmp_path, capture_output=True, text=True)
    assert built.returncode == 0, built.stderr


@pytest.mark.parametrize(("edit", "warned"), [("0.0001f; // my note", False), ("10.0f;", True)])
def test_edits_outside_the_functions(tmp_path, edit, warned):
    code = load_rubric("mp1.1").code
    files = code.starter | code.solution | ANSWERS
    files["matrixmul.cu"] = files["matrixmul.cu"].replace("0.0001f;", edit).replace("    ", "\t")
    write_files(tmp_path, {"strict.yaml": "extends: mp1.1\nedit_penalty: 3"})
    _, result = check(write_files(tmp_path / "work", files), "--rubric", tmp_path / "strict.yaml")
    diffs = [finding.detail for finding in result.findings if finding.code == "edited-outside"]
    assert diffs == ["-static const float TOLERANCE = 0.0001f;\n+static const float TOLERANCE = 10.0f;"] * warned
    assert result.score == (62 if warned else 65)


def test_of_two_changed_macros_only_the_tile_is_allowed(tmp_path):
    code = load_rubric("tiled").code
    files = code.starter | code.solution | {"matrixmul.h": code.starter["matrixmul.h"] + "#define MINE 1\n"}
    files["matrixmul_kernel.cu"] = files["matrixmul_kernel.cu"].replace("TILE 16", "TILE 32")
    _, result = check(write_files(tmp_path / "work", files), "--rubric", "tiled")
    assert [finding.file for finding in result.findings if finding.code == "edited-outside"] == ["matrixmul.h"]


def test_our_own_failure_is_no_score_and_no_traceback(tmp_path):
    write_files(tmp_path, {"textbook.raise": ""})
    faults = os.environ | {"FAULTS": str(tmp_path), "PYTHONPATH": str(ROOT / "tests" / "faults")}
    run = mmgrade("check", ROOT / "submissions" / "textbook", "--out", tmp_path / "out", env=faults)
    assert (run.returncode, run.stdout) == (3, "")
    assert run.stderr.startswith("mmgrade: the grader itself failed") and "Traceback" not in run.stderr


def test_an_exception_in_the_interpreter_is_our_failure_and_no_lack_of_support(tmp_path, monkeypatch):
    def broken(*_):
        raise TypeError("a fault of the grader's")

    rubric = grader.load_rubric("mp1.1")
    assert grader.grade_submission(write_files(tmp_path, solution()), rubric, device="cpu").criteria["demo"].score == 25
    monkeypatch.setattr("grader.cuda.devices.cpu.executing.access.store", broken)  # the expected products are known
    with pytest.raises(TypeError, match="a fault of the grader's"):
        grader.grade_submission(tmp_path, rubric, device="cpu")


@pytest.mark.parametrize("rubric", ["kernel", "launcher"], ids=["our-launch", "their-launch"])
def test_check_shows_the_start_of_what_the_kernel_prints_on_a_public_input(tmp_path, rubric):
    (path,) = (ROOT / "reference" / rubric / "solution").iterdir()
    prints = (
        'if (blockIdx.x + blockIdx.y + threadIdx.y == 0) printf("<b>\\033[2J%.7g %600d\\n\\n\\n", M[0], threadIdx.x);'
    )
    files = {path.name: path.read_text().replace("{", "{" + prints, 1)}
    course = f"format: 1\nextends: {rubric}\ncode: {{hidden: {{seed: a secret phrase, count: 2}}}}\n"
    rubric = write_files(tmp_path, {"course.yaml": course}) / "course.yaml"
    run, result = check(write_files(tmp_path / "work", files), "--rubric", rubric, "--device", "cpu")
    assert result.score == result.max_score and result.details.kernel_output.is_cut
    assert "  | <b>\\x1b[2J" in run.stdout and "The rest is cut" in run.stdout and "\x1b" not in run.stdout
    assert max(map(len, run.stdout.split("\n"))) < 250
    page = (tmp_path / "out" / "report.html").read_text()
    assert "What your kernel printed" in page and "<pre>&lt;b&gt;" in page
    shown = run.stdout + page + (tmp_path / "out" / "result.json").read_text()
    hidden = [each for each in demo_inputs(load_rubric(rubric).code) if each.hidden]
    assert hidden and not any(f"[2J{each.m[0, 0]:.7g} " in shown for each in hidden)


def check_with_printf(tmp_path, statement):
    """Checks the solution of `launcher`, with a statement added to its inner loop."""
    text = (ROOT / "reference/launcher/solution/matmul.cu").read_text()
    files = {"matmul.cu": text.replace("sum +=", f"{{ {statement} sum +=").replace("+ col];", "+ col]; }", 1)}
    return check(write_files(tmp_path / "work", files), "--rubric", "launcher", "--device", "cpu")[1]


def test_printing_in_the_inner_loop_costs_nothing_at_any_size(tmp_path):
    every_thread = 'printf("%d %f\\n", k, 2 * M[row * inner + k]);'
    all_of_m = 'if (row + col + k == 0) for (int i = 0; i < rows * inner; i++) printf("%f ", M[i]);'
    result = check_with_printf(tmp_path, every_thread + all_of_m)
    assert (result.score, result.status) == (result.max_score, "graded") and result.estimates
    assert result.details.kernel_output.text.startswith("0 ") and not any(each.line for each in result.findings)
    assert mmgrade("run", tmp_path / "work", "--rubric", "launcher", "--device", "cpu").stdout.startswith("0 ")


def test_a_kernel_that_prints_for_ever_is_blamed_and_not_its_host_code(tmp_path):
    result = check_with_printf(tmp_path, 'while (true) printf("again\\n");')
    shown = [(each.title, each.seen_at.line) for each in result.findings if each.line or each.seen_at]
    assert shown == [("the kernel never finishes", 9)]
    assert result.details.kernel_output.text.startswith("again\nagain\n")


def test_ctrl_c_does_not_wait_for_a_slow_build(tmp_path):
    spins = "".join(f"constexpr long v{n} = spin({n});\n" for n in range(200))
    slow = "constexpr long spin(long n) { for (int i = 0; i < 250000; i++) n += i; return n; }\n" + spins
    files = solution()
    write_files(tmp_path, files | {"matrixmul.cu": files["matrixmul.cu"] + slow + "long used = v199;"})
    command = [sys.executable, "-m", "grader", "check", tmp_path, "--out", tmp_path / ".out"]
    with subprocess.Popen(command, preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)) as checking:
        while not busy_compilers(checking.pid):
            assert checking.poll() is None
            time.sleep(0.1)
        checking.send_signal(signal.SIGINT)
        assert checking.wait(10) == 130


def busy_compilers(parent):
    try:
        children = psutil.Process(parent).children(recursive=True)
        return [each for each in children if each.name() == "cc1plus" and each.cpu_times().user > 0.8]
    except psutil.NoSuchProcess:
        return []


def test_a_closed_standard_input_reads_as_empty(tmp_path):
    write_files(tmp_path, {"a.cu": '#include <stdio.h>\nint main() { printf("got %d", getchar()); }'})
    assert "got -1" in mmgrade("run", "a.cu", cwd=tmp_path, preexec_fn=lambda: os.close(0)).stdout
