"""Whole programs, under `run` and the rubric `program`. `cases/commands.py` runs every case, at its full size."""

import json
import signal
import subprocess
import sys

import pytest
from cases import commands
from support import FEW_SHAPES, ROOT, labelled, misses_in_this_process, mmgrade, write_files

from grader.intake import read_path
from grader.rubric.load import load_rubric

TOO_SLOW = ("square-of-2048", "result-of-256-mib")  # test_running.py has long launches
ONE_OF_EACH_KIND = (
    *("sizes-from-arguments", "size-compiled-in", "rounded-down-at-a-shifted-size", "by-columns"),
    *("run-rectified", "run-half-the-terms", "run-many-managed-rows", "run-edge-of-a-cleared-p"),
    *("run-upper-triangle-of-a-cleared-p", "a-guard-that-is-one-too-tight", "adds-to-host-memory-that-was-never-set"),
    *("grid-turned-at-a-square", "a-library-overwrites-p", "pads-a-round-size"),
    *("a-second-kernel-in-one-block-that-is-too-large", "a-numbered-part-in-one-block-that-is-too-large"),
    *("a-block-for-each-row", "a-block-as-wide-as-the-wrong-side", "the-size-in-the-type-of-a-parameter"),
    *("a-kernel-fills-all-three", "a-kernel-fills-one-row", "warms-up-before-the-copies-and-in-one-block"),
    *("crashes-in-the-copy-back", "one-input-twice", "a-short-copy-after-a-memset", "a-lacking-call-and-no-copy-back"),
    *("copies-back-before-its-stream-is-done", "the-grid-of-the-other-kernel-is-rounded-down"),
    *("a-capped-grid-after-a-slow-loop-and-a-checking-macro", "fills-its-inputs-in-a-loop-that-is-slow-when-large"),
    *("copies-the-pointers-to-rows", "copies-the-corner-of-a-larger-array", "integers-for-floats"),
    *("a-second-kernel-does-the-edge", "two-kernels-and-one-input-unsent", "every-fourth-row-is-zero"),
    *("times-the-identity", "copies-back-into-one-row", "one-kernel-for-two-parts"),
    *("a-short-copy-after-a-long-kernel", "prints-its-inputs", "run-circular-convolution", "run-pinned-memory"),
    *("run-never-stores", "run-the-kernel-in-another-file", "run-thrust-placeholders"),
    *("another-kernel-for-unequal-sides", "an-argument-that-is-no-size", "a-block-too-large-whatever-the-arguments"),
    *("run-1024-tile-index", "a-slip-under-sizes-that-we-made-up"),
    *("grid-turned-where-one-side-sets-the-others", "one-side-sets-the-others", "a-hazard-hides-no-grid"),
    "a-template-whose-launch-does-not-compile",
)
CASES = {case["id"]: case for case in labelled("programs") + labelled("more-programs")}
QUICK = [case["id"] for case in labelled("programs") if case["id"] not in TOO_SLOW] + list(ONE_OF_EACH_KIND)


@pytest.mark.parametrize("name", QUICK)
def test_a_program_agrees_with_its_labels(name, capfd, monkeypatch):
    assert misses_in_this_process(CASES[name], capfd, monkeypatch) == []


def test_the_last_of_a_notebooks_programs_gives_the_suggested_score(tmp_path):
    right = (ROOT / "reference/program/solution/main.cu").read_text()
    cells = [{"cell_type": "code", "source": f"%%cuda\n{text}"} for text in (right + "// a draft", right)]
    upload = read_path(write_files(tmp_path, {"lab.ipynb": json.dumps({"cells": cells})}), load_rubric("program"))
    assert list(upload.rivals.values()) == [("lab.ipynb/cell-2.cu", "lab.ipynb/cell-1.cu")]


def test_a_class_is_graded_with_each_students_own_names(tmp_path, device_kind):
    right = (ROOT / "reference/program/solution/main.cu").read_text()
    kernel, _, rest = right.partition("static float*")
    files = {
        "class/split/src/app.cu": '#include "kernel.cuh"\nstatic float*' + rest,
        "class/split/src/kernel.cuh": kernel,
        "class/unsent/My Lab.cpp": right.replace("HostToDevice", "DeviceToHost"),
        "few.yaml": FEW_SHAPES % "program",
    }
    words = ["class", "--rubric", "few.yaml", "--out", "out", "--jobs", 1, "--device", device_kind]
    assert mmgrade("grade", *words, cwd=write_files(tmp_path, files)).returncode == 0
    split, unsent = (json.loads((tmp_path / "out" / each / "result.json").read_text()) for each in ("split", "unsent"))
    assert [(each["status"], each["score"]) for each in (split, unsent)] == [("graded", 65), ("graded", 40)]
    assert [unsent["findings"][0][key] for key in ("code", "file", "line")] == ["bad-copy", "My Lab.cu", 17]


def test_a_finding_shows_while_the_program_runs_and_survives_ctrl_c(tmp_path):
    waits = {"(n + 15) / 16)": "n / 16)", 'puts("done");': 'puts("waiting"), getchar();'}
    folder = commands.write({"id": "waits", "base": "square", "edit": waits}, tmp_path)
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen([sys.executable, "-m", "grader", "run", "lab.cu"], cwd=folder, text=True, **pipes) as process:
        assert process.stdout.readline() == "waiting\n"
        process.send_signal(signal.SIGINT)
        said = process.stderr.read()
    assert "error: 320 cells that this copies back were never written" in said
    assert "lab.cu:23: error: the launch does not fit" in said and "Traceback" not in said
    assert process.returncode == 130


def test_a_hand_out_with_no_main_has_its_function_called(tmp_path):
    assert mmgrade("starter", "--rubric", "launcher", tmp_path).returncode == 0
    wrong = (ROOT / "reference/launcher/solution/matmul.cu").read_text().replace("k * cols", "k * inner")
    write_files(tmp_path, {"matmul.cu": wrong})
    square, wide = (mmgrade("run", ".", *name, cwd=tmp_path) for name in ([], ["ragged-wide"]))
    assert ("P is right" in square.stdout, square.stderr) == (True, "")
    assert "P is wrong" in wide.stdout and "matmul.cu:9: error" in wide.stderr
