import os
import re
import subprocess
import sys
from types import SimpleNamespace

import pytest
from support import ROOT, write_files

SECRET_RUBRIC = "extends: mp1.1\ncode: {hidden: {seed: swordfish}}\ncheck_shows_marks: true\n"


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    """The real command with one worker, on a rubric that has secrets. tests/faults says what `faults` is for."""
    folder = write_files(tmp_path_factory.mktemp("serve"), {"course.yaml": SECRET_RUBRIC})
    scratch = tmp_path_factory.mktemp("serve-scratch")
    paths = f"{ROOT / 'tests' / 'faults'}:{ROOT}"
    environment = os.environ | {"FAULTS": str(folder), "PYTHONPATH": paths, "TMPDIR": str(scratch)}
    options = ["--port", "0", "--jobs", "1", "--device", "cpu", "--rubric", folder / "course.yaml"]
    command = [sys.executable, "-m", "grader", "serve", *options]
    with subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, text=True) as process:
        try:
            url = re.search(r"http://127\.0\.0\.1:\d+/", process.stdout.readline())[0]
            yield SimpleNamespace(url=url, faults=folder, scratch=scratch, rubric=folder / "course.yaml")
        finally:
            process.terminate()
    assert (process.returncode, list(scratch.iterdir())) == (0, [])
