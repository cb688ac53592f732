"""What most tests need: the real command, and solutions written into the course's skeleton."""

import subprocess
import sys
from collections import Counter
from pathlib import Path

from cases import cases, commands

from grader.cli.app import app

ROOT = Path(__file__).parent.parent
FEW_SHAPES = """{format: 1, name: few, extends: %s, questions: null, code: {other_sizes: [[19, 50, 70]], max_side: 80,
    large_sizes: [], inputs: {long-inner-side: null, ragged-square: null, ragged-tall: null}}}"""


def mmgrade(*arguments, **options):
    command = [sys.executable, "-m", "grader", *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, timeout=500, **options)


def labelled(name):
    return cases.load(cases.HERE / f"{name}.yaml")


def solution(**slots):
    """The textbook solution's files, with any slots filled otherwise. cases/README.md names the slots."""
    return cases.sources(slots)


def write_files(folder, files):
    for name, content in files.items():
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
    return folder


def repeated_ids(page):
    """The ids that more than one element of a page in the browser has. A script would find only the first."""
    ids = page.evaluate("[...document.querySelectorAll('[id]')].map((each) => each.id)")
    return [name for name, count in Counter(ids).items() if count > 1]


def without(layer):
    """Put before a command, to run it as on a kernel that lacks Landlock or seccomp."""
    return sys.executable, ROOT / "tests" / "without_layer.py", layer


def misses_in_this_process(case, capfd, monkeypatch):
    """How a case of `cases/commands.py` differs from its labels, at a few shapes unless it brings its own rubric."""

    def run(words, folder):  # in this process, since starting the command would take most of the time
        monkeypatch.chdir(folder)
        return subprocess.CompletedProcess(words, app(words, standalone_mode=False), *capfd.readouterr())

    if "check" in case and case["check"] not in case.get("files", {}):
        case = case | {"check": "few.yaml", "files": case.get("files", {}) | {"few.yaml": FEW_SHAPES % case["check"]}}
    return commands.misses_of(case, run)
