"""Makes a class of distinct uploads, and times the real command on it."""

import os
import subprocess
import sys
import threading
import time
from collections.abc import Sequence
from contextlib import suppress
from itertools import cycle, islice
from pathlib import Path
from typing import NamedTuple

import psutil

from grader import load_rubric, read_result
from grader.intake import read_path

SAMPLES = Path(__file__).parents[2] / "submissions"
# Samples that earn every point for their code, and that nvcc builds.
RIGHT = ("textbook", "rows-on-x", "shared-memory", "hedged-answer")
FAULTY = (
    *("one-too-far", "transposed", "missing-barrier", "frees-the-struct"),
    *("literal-sixteen", "result-not-copied", "computed-on-host", "typo-in-kernel"),
)
MIXED = tuple(name for faulty in FAULTY for name in (*RIGHT, faulty))  # one in five is faulty


class Run(NamedTuple):
    """What one command took."""

    seconds: float
    megabytes: float  # the peak of the largest process
    total_megabytes: float  # the peak of all of them together


def write_class(folder: Path, count: int, samples: Sequence[str]) -> list[Path]:
    """Writes the samples over and over. Each copy gets code of its own on both sides, so no cache can serve it."""
    rubric = load_rubric("mp1.1")
    submissions = [read_path(SAMPLES / name, rubric) for name in samples]
    uploads = []
    for number, submission in enumerate(islice(cycle(submissions), count)):
        files = {name: text.encode() for name, text in submission.sources.items()} | submission.documents
        files = {Path(name).name: content for name, content in files.items()}
        for name in ("matrixmul.cu", "matrixmul_kernel.cu"):
            files[name] = _with_a_mark(files[name], number)
        uploads.append(folder / f"{submission.student}-{number}")
        uploads[-1].mkdir(parents=True)
        for name, content in files.items():
            (uploads[-1] / name).write_bytes(content)
    return uploads


def _with_a_mark(source: bytes, number: int) -> bytes:
    """Adds a statement at the top of the function to fill in, and shifts every line below it."""
    body = source.index(b"{", source.index(b"void MatrixMul")) + 1
    return (
        source[:body] + b"\n" * (1 + number % 50) + b"    if (P.width == %d) return;" % (9000 + number) + source[body:]
    )


def grade(scratch: Path, device: str, *options: str) -> Run:
    """Grades the folder `class` in `scratch` into `grades`."""
    return mmgrade(scratch, "grade", "class", "--out", "grades", "--device", device, *options)


def count_faulty(scratch: Path) -> int:
    """Returns how many of the graded uploads lost points for their code."""
    results = map(read_result, (scratch / "grades").rglob("result.json"))
    code = [[result.criteria[id] for id in ("demo", "cuda_calls", "thread_ids")] for result in results]
    return sum(any(criterion.score < criterion.max_score for criterion in criteria) for criteria in code)


def mmgrade(scratch: Path, *arguments: str) -> Run:
    """Runs the command. Its cache folder is in `scratch`, so the first run there starts cold."""
    environment = os.environ | {"XDG_CACHE_HOME": str(scratch / "cache"), "CUDA_CACHE_PATH": str(scratch / "jit")}
    sizes, done = [[0]], threading.Event()
    start = time.perf_counter()
    command = [sys.executable, "-m", "grader", *arguments]
    process = subprocess.Popen(command, cwd=scratch, env=environment, stdout=subprocess.DEVNULL)
    threading.Thread(target=_watch_memory, args=(psutil.Process(process.pid), sizes, done), daemon=True).start()
    status = process.wait()
    seconds = time.perf_counter() - start
    done.set()
    if status != 0:
        raise SystemExit(f"mmgrade {' '.join(arguments)} exited with {status}")
    return Run(seconds, max(map(max, sizes)) / 1e6, max(map(sum, sizes)) / 1e6)


def _watch_memory(parent: psutil.Process, sizes: list[list[int]], done: threading.Event) -> None:
    while not done.wait(1):
        sample = [0]
        with suppress(psutil.Error):
            for member in (parent, *parent.children(recursive=True)):
                with suppress(psutil.Error):  # compilers come and go
                    sample.append(member.memory_info().rss)
        sizes.append(sample)
