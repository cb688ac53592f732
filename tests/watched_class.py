"""A class of code uploads, graded by the real command while its processes are watched."""

import json
import os
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import psutil
from cases import cases
from support import solution, write_files

# One input and no sweep, so that each upload is run only a few times.
SHORT_RUBRIC = "extends: mp1.1\ncode:\n  other_sizes: []\n  inputs: {signed: null, small: null}\nquestions: null\n"
FULL_MARKS = {"demo": 25, "cuda_calls": 20, "thread_ids": 20}


def upload(before="", **slots):
    """The textbook solution, with some statements before its launch."""
    return solution(**{"launch": f"{before}\n{cases.LAUNCH}"} | slots)


def processes_in(folder):
    """Those that work in the folder, or were told to keep their temporary files there."""
    found = []
    for process in psutil.process_iter():
        with suppress(psutil.Error):
            if any(place.startswith(str(folder)) for place in (process.cwd(), process.environ().get("TMPDIR", ""))):
                found.append(process)
    return found


class WatchedClass:
    def __init__(self, folder, rubric=SHORT_RUBRIC, **uploads):
        self.folder, self.uploads, self.out, self.scratch = folder, folder / "uploads", folder / "out", folder / "tmp"
        self.rubric = write_files(folder, {"course.yaml": rubric}) / "course.yaml"
        self.scratch.mkdir()
        self.peak_bytes = 0
        self.submit(**uploads)

    def submit(self, **uploads):
        for id, files in uploads.items():
            write_files(self.uploads / id, files)

    def grade(self, jobs=2, watch=lambda process: None, **variables):
        """Gives what was printed. `watch` is shown each of the command's processes, again and again."""
        arguments = ["grade", self.uploads, "--out", self.out, "--rubric", self.rubric, "--device", "cpu"]
        command = [sys.executable, "-m", "grader", *map(str, arguments), "--jobs", str(jobs)]
        environment = os.environ | {"TMPDIR": str(self.scratch)} | variables
        with tempfile.TemporaryFile() as printed:
            grading = psutil.Popen(command, env=environment, stdout=printed, stderr=subprocess.STDOUT)
            while grading.poll() is None:
                for process in (grading, *grading.children(recursive=True)):
                    with suppress(psutil.Error, OSError):
                        self._note_memory(process)
                        watch(process)
                time.sleep(0.1)
            printed.seek(0)
            text = printed.read().decode()
        assert (grading.returncode, "Traceback" in text) == (0, False), text
        return text

    def _note_memory(self, process):
        if process.exe() == os.path.realpath(sys.executable):
            status = Path(f"/proc/{process.pid}/status").read_text()
            peaks = [int(line.split()[1]) for line in status.splitlines() if line.startswith("VmHWM")]
            self.peak_bytes = max([self.peak_bytes, *(1024 * peak for peak in peaks)])

    def result(self, id):
        return json.loads((self.out / id / "result.json").read_text())

    def code_criteria(self, id):
        return {
            c["id"]: c for section in self.result(id)["sections"] for c in section["criteria"] if c["id"] in FULL_MARKS
        }

    def code_scores(self, id):
        return {name: criterion["score"] for name, criterion in self.code_criteria(id).items()}

    def given_to(self, id):
        """All that the student is sent."""
        return "".join(path.read_text() for path in sorted((self.out / id).iterdir()))
