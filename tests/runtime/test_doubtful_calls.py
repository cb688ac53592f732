"""The runtime against what a real GPU did: an H200 under CUDA 13.0."""

import re
from pathlib import Path

import pytest
import yaml

from grader.cuda.native import INCLUDE
from grader.cuda.runtime.context import HANDLERS
from grader.cuda.runtime.errors import CudaError
from grader.cuda.wheels import header_folders
from grader.paths import PACKAGE, TEMPLATES

HERE = Path(__file__).parent
OBSERVED = dict(line.split(":") for line in (HERE / "doubtful_calls.txt").read_text().splitlines())
CAUSES = yaml.safe_load((TEMPLATES / "findings" / "calls.yaml").read_text())


@pytest.fixture(scope="module")
def program(build):
    return build("#define QUICK\n" + (HERE / "doubtful_calls.cu").read_text())


@pytest.mark.parametrize("name", OBSERVED)
def test_the_outcome_is_the_hardwares(program, name):
    run = program.main(name)
    assert f"{run.output} => {run.ending.status}" == OBSERVED[name]
    for call in run.calls:
        assert call.place.file == "program.cu"
        assert not call.error or "{{" not in CAUSES[call.cause]


def test_every_case_was_observed(program):
    assert program.main().output.split() == list(OBSERVED)


def test_the_header_and_the_runtime_agree():
    forwarded = set(re.findall(r"^cudaError_t (\w+)\(", (INCLUDE / "cuda_runtime_api.h").read_text(), re.M))
    assert forwarded == {name for name in HANDLERS if name.startswith("cuda")}
    codes = dict(re.findall(r"(cudaError\w+) += +(\d+)", (header_folders()[0] / "driver_types.h").read_text()))
    assert all(int(codes[error.full_name]) == error for error in CudaError if error)


def test_every_cause_has_its_sentence():
    text = "".join(path.read_text() for path in (PACKAGE / "cuda" / "runtime").rglob("*.py"))
    assert set(re.findall(r'(?:CallFailed|invalid|_StrayAccess)\("([\w-]+)"', text)) <= CAUSES.keys()
