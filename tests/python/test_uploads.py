"""Uploads in Python, under `check` and `run`. `cases/commands.py` runs every case, at all of the rubric's sizes."""

import json

import pytest
from cases import commands
from support import FEW_SHAPES, labelled, misses_in_this_process, mmgrade, write_files

ONE_OF_EACH_KIND = (
    *("sizes-compiled-in", "two-modules-with-one-name", "tries-itself-out-at-the-top-level", "typo-in-the-string"),
    *("wrong-stride-in-an-f-string", "a-view-is-the-cause", "left-on-the-device", "an-exception-in-a-helper"),
    *(
        "checks-a-library-at-the-top-level",
        "passes-a-constant-to-a-benchmark",
        "numba-compiled-before-its-tile-changes",
    ),
    *(
        "doubles-left-on-the-device",
        "integers-for-the-product",
        "numba-raises-before-it-compiles",
        "run-numba-guvectorize",
        "pycuda-copies-floats-into-doubles",
    ),
    *("another-name", "a-call-that-we-lack", "run-wrong-product", "run-numba-grid-rounded-down"),
    "run-an-input-comes-back-first",
)
CASES = {case["id"]: case for case in labelled("python") + labelled("more-python")}
RIGHT = (commands.BASES / "cupy/matmul.py").read_text()


@pytest.mark.parametrize("name", [*(case["id"] for case in labelled("python")), *ONE_OF_EACH_KIND])
def test_an_upload_agrees_with_its_labels(name, capfd, monkeypatch):
    assert misses_in_this_process(CASES[name], capfd, monkeypatch) == []


def test_a_notebook_is_graded_by_its_last_draft_and_findings_name_the_cell(tmp_path):
    imports, _, rest = RIGHT.partition("TILE = 16")
    kernel, _, host = f"TILE = 16{rest}".partition("def matmul")
    texts = ("!nvidia-smi\n" + imports, kernel, "1 / 0", kernel.replace("k < TILE", "k <= TILE"), f"def matmul{host}")
    cells = [{"cell_type": "code", "source": text} for text in texts]
    write_files(tmp_path, {"up/Lab 2.ipynb": json.dumps({"cells": cells}), "few.yaml": FEW_SHAPES % "python"})
    done = mmgrade("check", "up", "--rubric", "few.yaml", "--device", "cpu", "--out", "out", cwd=tmp_path)
    errors = [each for each in json.loads((tmp_path / "out/result.json").read_text())["findings"] if each["line"]]
    assert (errors[0]["file"], errors[0]["line"]) == ("Lab 2.ipynb/cell-4.py", 14), done.stdout
    assert errors[0]["message"].startswith("One small change here")


def test_a_numba_kernel_prints_for_free(tmp_path):
    text = (commands.BASES / "numba/matmul.py").read_text().replace("total +=", 'print("k", k, A[0, 0]); total +=')
    write_files(tmp_path, {"up/matmul.py": text, "few.yaml": FEW_SHAPES % "python"})
    done = mmgrade("check", "up", "--rubric", "few.yaml", "--device", "cpu", "--out", "out", cwd=tmp_path)
    assert "Score: 65 / 65" in done.stdout and "  | k 0 " in done.stdout, done.stdout


@pytest.mark.gpu
@pytest.mark.parametrize("name", ["cupy", "numba", "pycuda", "two-modules-with-one-name", "cupy-loop-one-too-far"])
def test_both_devices_give_the_same_grade(name, tmp_path):
    folder, scores = commands.write(CASES[name], tmp_path), []
    for device in ("cpu", "gpu"):
        mmgrade("check", folder, "--rubric", "python", "--device", device, "--out", tmp_path / device)
        sections = json.loads((tmp_path / device / "result.json").read_text())["sections"]
        scores.append([(each["id"], each["score"], each["status"]) for part in sections for each in part["criteria"]])
    assert scores[0] == scores[1]


@pytest.mark.gpu
@pytest.mark.parametrize("name", ["cupy", "numba", "pycuda", "two-modules-with-one-name"])
def test_a_script_runs_on_a_gpu(name, tmp_path):
    done = mmgrade("run", "matmul.py", "--device", "gpu", cwd=commands.write(CASES[name], tmp_path))
    assert (done.stdout, done.returncode) == ("same True\n", 0), done.stderr
