"""What most tests need: the real command, and solutions written into the course's skeleton."""

import subprocess
import sys
from pathlib import Path

from cases import cases

ROOT = Path(__file__).parent.parent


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


def without(layer):
    """Put before a command, to run it as on a kernel that lacks Landlock or seccomp."""
    return sys.executable, ROOT / "tests" / "without_layer.py", layer
