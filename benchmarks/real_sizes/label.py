"""Checks the labels on a real GPU, with nvcc and a harness that shares no code with the grader.

    python -m benchmarks.real_sizes.label [CASES.yaml] > benchmarks/real_sizes/h200.tsv

A right case is called at every shape below, in one process. A wrong one is called at each small shape in a process of
its own, and then at the shapes that it names.
"""

import subprocess
import sys
import tempfile
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from benchmarks.real_sizes.cases import HERE, Case, read_cases

SMALL = [(37, 19, 50), (97, 64, 32)]
LARGE = [(300, 20, 700), (2500, 3, 1), (1, 2500, 7), (5, 1, 2500), (512, 512, 512), (1024, 1024, 1024)]
LARGE += [(1000, 1200, 900), (2048, 2048, 2048), (2499, 2500, 2497), (1, 1, 1), (640, 129, 333), (640, 129, 333)]
MAIN_FILES = {"launcher": "matmul.cu", "kernel": "kernel.cu", "tiled": "matrixmul.cu", "libwb": "template.cu"}


def build(case: Case, folder: Path) -> Path:
    """Builds a case into the harness."""
    upload = case.write(folder)
    options = [f'-DSOLUTION="{MAIN_FILES[case.rubric]}"', f"-DRUBRIC_{case.rubric}", "-I", upload, "-I", HERE]
    command = ["nvcc", "-w", "-O2", "-arch=sm_90", *options, HERE / "harness.cu", *upload.glob("*.cpp")]
    subprocess.run([*command, "-o", upload / "harness"], check=True)
    return upload / "harness"


def verdicts(program: Path, shapes: Sequence[Sequence[int]]) -> list[str]:
    """Returns the verdict on each call. One that the program did not survive is wrong."""
    arguments = [",".join(map(str, shape)) for shape in shapes]
    said = subprocess.run([program, *arguments], capture_output=True, text=True, timeout=120).stderr.splitlines()
    return [*(line for line in said if line in ("right", "wrong")), *["wrong"] * len(shapes)][: len(shapes)]


def row(case: Case, folder: Path) -> str:
    """Returns a case's line of the table."""
    program = build(case, folder)
    if case.right:
        seen = verdicts(program, SMALL + LARGE)
        agrees = "wrong" not in seen
    else:
        seen = [verdicts(program, [shape])[0] for shape in SMALL] + verdicts(program, case.shows_at)
        agrees = "wrong" not in seen[: len(SMALL)] and seen[-1] == "wrong"
    return "\t".join([case.id, "right" if case.right else "wrong", "confirmed" if agrees else " ".join(seen)])


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch, ThreadPoolExecutor(16) as pool:
        print("case\tlabel\ton the GPU")
        for line in pool.map(lambda case: row(case, Path(scratch)), read_cases(*map(Path, sys.argv[1:]))):
            print(line, flush=True)
