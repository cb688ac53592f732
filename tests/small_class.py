"""A class that is quick to grade, since its rubric is written only, with ways to watch and upset the grading."""

import csv
import io
import json
import multiprocessing
import os
import runpy
import signal
import subprocess
import sys
import time
from functools import partial

import yaml
from support import ROOT, write_files

import grader.classroom.run
import grader.review.terminal.session  # noqa: F401
from grader import grading
from grader.cli.app import main

RUBRIC = """\
format: 1
name: quiz
questions:
  q1: {points: 10, title: Warp size, text: "How many threads has a warp?", key: 32, unit: [thread], about: [warp]}
  q2: {points: 20, title: Tiling, text: "Why does tiling help?", manual: true}
"""


def answers(warp=32, why="Each value is reused from shared memory."):
    return f"1. {warp} threads\n2. {why}\n"


class SmallClass:
    def __init__(self, folder, **students):
        self.uploads, self.out, self.faults = folder / "uploads", folder / "out", folder / "faults"
        self.rubric = write_files(folder, {"quiz.yaml": RUBRIC, "faults/runs": ""}) / "quiz.yaml"
        self.environment = os.environ | {"PYTHONPATH": str(ROOT / "tests/faults"), "FAULTS": str(self.faults)}
        self.environment |= {"PYTHONDONTWRITEBYTECODE": "", "OPENBLAS_NUM_THREADS": "1"}  # start-up is most of the cost
        self.submit(**students)

    def submit(self, **students):
        write_files(self.uploads, {f"{id}/answers.txt": text for id, text in students.items()})

    def arguments(self, *more):
        return [
            "grade",
            self.uploads,
            "--out",
            self.out,
            "--rubric",
            self.rubric,
            "--device",
            "cpu",
            "--jobs",
            1,
            *more,
        ]

    def grade(self, *more, status=0, prepare=lambda: None):
        return self.command(self.arguments(*more), "", status, prepare)

    def review(self, keys, *more, status=0, **variables):
        return self.command(["review", self.out, *more], keys, status, lambda: os.environ.update(variables))

    def command(self, arguments, keys="", status=0, prepare=lambda: None):
        """The real `main` in a fork of this process, since imports are most of what such a short command costs."""
        printed, errors = self.faults / "stdout", self.faults / "stderr"

        def child():
            os.environ.update(self.environment)
            prepare()
            faults = runpy.run_path(ROOT / "tests/faults/sitecustomize.py")
            grading.examine = faults["with_faults"](grading.examine)
            sys.argv = ["mmgrade", *map(str, arguments)]
            sys.stdin, sys.stdout, sys.stderr = io.StringIO(keys), printed.open("w"), errors.open("w")
            main()

        process = multiprocessing.get_context("fork").Process(target=child)
        process.start()
        process.join()
        assert (process.exitcode, "Traceback" in errors.read_text()) == (status, False), errors.read_text()
        return (errors if status == 2 else printed).read_text()

    def start(self, *arguments):
        pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
        command = [sys.executable, "-m", "grader", *map(str, arguments)]
        # A suite that was started in the background has Ctrl-C ignored, and the command would inherit that.
        heed_ctrl_c = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)
        return subprocess.Popen(
            command, env=self.environment, text=True, start_new_session=True, preexec_fn=heed_ctrl_c, **pipes
        )

    def runs(self):
        """Each run of an upload since the last call: the student, and the worker's process id."""
        lines = (self.faults / "runs").read_text().splitlines()
        (self.faults / "runs").write_text("")
        return [(id, int(worker)) for id, worker in (line.rsplit(" ", 1) for line in lines)]

    def students_run(self):
        return sorted(id for id, _ in self.runs())

    def result(self, id):
        return json.loads((self.out / id / "result.json").read_text())

    def criterion(self, id, name):
        return next(c for section in self.result(id)["sections"] for c in section["criteria"] if c["id"] == name)

    def scores(self):
        with (self.out / "grades.csv").open(encoding="utf-8-sig") as file:
            return {row["student"]: (row["score"], row["status"]) for row in csv.DictReader(file)}

    def decisions(self):
        return yaml.safe_load((self.out / "overrides.yaml").read_text())["students"]


def wait_until(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.02)
