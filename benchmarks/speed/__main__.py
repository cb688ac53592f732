"""Measures each speed target as a ratio to a peer in the same run: python -m benchmarks.speed [NAME...]

The peers need nvcc, and some a GPU, Numba or PoCL. A benchmark whose peer is missing says so and is skipped.
"""

import argparse
import compileall
import importlib.util
import shutil
import statistics
import sys
import tempfile
import time
from collections.abc import Sequence
from pathlib import Path

from benchmarks.speed import large, peers
from benchmarks.speed.runs import FAULTY, MIXED, RIGHT, Run, count_faulty, grade, mmgrade, write_class
from benchmarks.speed.stages import stages
from grader import read_result
from grader.cores import core_count
from grader.cuda.devices.cpu import CpuDevice
from grader.cuda.devices.gpu import gpu_name
from grader.experiments.products.reference import reference_launch, reference_ptx, upload
from grader.paths import PACKAGE
from grader.rubric.inputs import probe

REFERENCE = Path(__file__).parents[2] / "reference"
REPEATS = 7
CLASS_SIZE = 100


def row(work: str, ours: float, peer: float, target: str) -> None:
    """Prints one row of the table."""
    print(f"| {work} | {ours:.3g} s | {peer:.3g} s | {peer / ours:.1f}x | {target} |", flush=True)


def graded_class(scratch: Path, samples: Sequence[str], device: str) -> tuple[list[Path], Run]:
    """Writes a class and grades it. Stops unless just the faulty uploads lost points, since a failure is quick."""
    uploads = write_class(scratch / "class", CLASS_SIZE, samples)
    run = grade(scratch, device)
    expected = sum(folder.name.startswith(FAULTY) for folder in uploads)
    if (found := count_faulty(scratch)) != expected:
        raise SystemExit(f"{found} uploads lost points for their code, and {expected} should have.")
    return uploads, run


def right_class(scratch: Path) -> None:
    """Times right uploads without a GPU, against one nvcc build of each."""
    uploads, ours = graded_class(scratch, RIGHT, "cpu")
    peer = peers.on_all_cores(peers.build, uploads)
    row(f"{CLASS_SIZE} right uploads, no GPU; one nvcc build each", ours.seconds, peer, "3x")


def mixed_class(scratch: Path) -> None:
    """Times a class in which one upload in five is faulty, without a GPU, and then its regrade."""
    uploads, first = graded_class(scratch, MIXED, "cpu")
    (scratch / "weights.yaml").write_text("extends: mp1.1\ncriteria: {demo: {points: 30}}\n")
    again = grade(scratch, "cpu", "--rubric", str(scratch / "weights.yaml"))
    # The peer goes last, since its programs would change the uploads.
    peer = peers.on_all_cores(peers.build, uploads)
    row(f"{CLASS_SIZE} uploads, one in five faulty, no GPU; one nvcc build each", first.seconds, peer, "")
    row("Regrading after a change of weights; the first run", again.seconds, first.seconds, "20x")
    print(f"| The largest process of the first run | {first.megabytes:.0f} MB | | | under 500 MB |")


def mixed_class_on_a_gpu(scratch: Path) -> None:
    """Times the same class on a GPU, against nvcc at five sizes and the sanitizer."""
    uploads, ours = graded_class(scratch, MIXED, "gpu")
    peer = peers.on_all_cores(peers.usual_script, uploads)
    row(f"{CLASS_SIZE} uploads, one in five faulty, on a GPU; nvcc and the sanitizer", ours.seconds, peer, "25x")


def check(scratch: Path) -> None:
    """Times `check` of a right upload from start to exit, in turns with one nvcc build of it."""
    uploads = write_class(scratch / "class", REPEATS + 1, ["textbook"])
    ours, theirs = [], []
    for folder in uploads:
        ours.append(mmgrade(scratch, "check", str(folder), "--device", "cpu").seconds)
        theirs.append(peers.on_all_cores(peers.build, [folder]))
    peer = statistics.median(theirs[1:])
    row("`check` of a right upload; one nvcc build", statistics.median(ours[1:]), peer, "2x")
    row("The first `check` on a machine, which builds our own C++; one nvcc build", ours[0], peer, "")


def python(scratch: Path) -> None:
    """Times `check` of one plain kernel that CuPy launches, in turns with the same kernel under `launcher`."""

    def timed(rubric: str, file: str, number: int) -> float:
        code = (REFERENCE / rubric / "solution" / file).read_text()
        (folder := scratch / f"{rubric}-{number}").mkdir()
        (folder / file).write_text(code.replace("row >= rows", f"rows == {9000 + number} || row >= rows"))
        options = ("--rubric", rubric, "--device", "cpu", "--out", f"{folder}-report")
        seconds = mmgrade(scratch, "check", str(folder), *options).seconds
        assert read_result(Path(f"{folder}-report/result.json")).criteria["thread_ids"].score == 40
        return seconds

    times = [(timed("python", "matmul.py", n), timed("launcher", "matmul.cu", n)) for n in range(1 + REPEATS)]
    ours, peer = map(statistics.median, zip(*times[1:], strict=True))
    row("`check` of a right CuPy upload; the same kernel under `launcher`", ours, peer, "0.67x")


def step(scratch: Path) -> None:
    """Times `step` of the tiled solution, in turns with its `check`."""
    shutil.copytree(REFERENCE / "tiled" / "starter", folder := scratch / "tiled")
    shutil.copytree(REFERENCE / "tiled" / "solution", folder, dirs_exist_ok=True)

    def timed(command: str) -> float:
        return mmgrade(scratch, command, str(folder), "--rubric", "tiled", "--out", str(scratch / command)).seconds

    times = [(timed("step"), timed("check")) for _ in range(1 + REPEATS)]
    ours, peer = map(statistics.median, zip(*times[1:], strict=True))
    row("`step` of the tiled solution; its `check`", ours, peer, "under 2 s")


def simulator(scratch: Path) -> None:
    """Times the CPU device on the tiled kernel, against Numba's simulator."""

    def ours() -> float:
        start = time.perf_counter()
        device = CpuDevice(ptx)
        report = device.launch(reference_launch(problem.shape, upload(device, problem)))
        assert report.counts.multiplies == 96**3
        return time.perf_counter() - start

    problem, ptx = probe((96, 96, 96)), reference_ptx()
    median = statistics.median(ours() for _ in range(REPEATS))
    row("The tiled kernel at 96 x 96; Numba's CUDA simulator", median, peers.numba_simulator(problem), "500x")


def run_without_a_gpu(scratch: Path) -> None:
    """Times all of `run` for a large tiled product, against the launch alone in PoCL."""
    times = large.in_turns(lambda: large.ours(scratch, "cpu"), large.pocl)
    row("`run`, tiled at 2,048, no GPU; the same kernel in PoCL", *times, "0.33x")


def run_on_a_gpu(scratch: Path) -> None:
    """Times all of `run` for a large tiled product, against nvcc's build and run."""
    times = large.in_turns(lambda: large.ours(scratch, "gpu"), lambda: large.nvcc(scratch))
    row("`run`, tiled at 2,048, on a GPU; nvcc's build and run", *times, "1x")


def scale(scratch: Path) -> None:
    """Compares the time and memory of 3,000 uploads with those of 300."""
    runs: list[Run] = []
    for count in (300, 3000):
        write_class(scratch / str(count) / "class", count, MIXED)
        runs.append(grade(scratch / str(count), "cpu"))
    few, many = runs
    print(
        f"| 3,000 uploads; 300 | {many.seconds:.0f} s | {few.seconds:.1f} s | {many.seconds / few.seconds:.1f} | 11 |"
    )
    sizes = f"{many.total_megabytes:.0f} MB | {few.total_megabytes:.0f} MB"
    print(
        f"| Their peak memory, over all processes | {sizes} | {many.total_megabytes / few.total_megabytes:.2f} | 1.5 |"
    )


def main() -> None:
    """Runs the named benchmarks, and prints one table."""
    nvcc = "" if shutil.which("nvcc") else "nvcc"
    benchmarks = {
        "right": (right_class, nvcc),
        "mixed": (mixed_class, nvcc),
        "gpu": (mixed_class_on_a_gpu, nvcc or ("" if gpu_name() else "a GPU")),
        "check": (check, nvcc),
        "python": (python, ""),
        "step": (step, ""),
        "simulator": (simulator, "" if importlib.util.find_spec("numba") else "numba"),
        "run": (run_without_a_gpu, "" if importlib.util.find_spec("pyopencl") else "pyopencl and PoCL"),
        "run-gpu": (run_on_a_gpu, nvcc or ("" if gpu_name() else "a GPU")),
        "kernels": (large.other_kernels, ""),
        "scale": (scale, ""),
        "stages": (stages, ""),
    }
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help=f"{', '.join(benchmarks)}; all by default")
    names = parser.parse_args().names or list(benchmarks)
    if unknown := set(names) - set(benchmarks):
        parser.error(f"there is no benchmark {', '.join(unknown)}")
    compileall.compile_dir(PACKAGE, quiet=1)  # as pip does; a checkout may have been told to keep no bytecode
    print(f"{core_count()} cores, {gpu_name() or 'no GPU'}, Python {sys.version.split()[0]}\n")
    print("| Work; peer | Ours | Peer | Ratio | Target |\n|---|---|---|---|---|")
    for name in names:
        benchmark, lacking = benchmarks[name]
        if lacking:
            print(f"| {name}: skipped, since it needs {lacking} | | | | |")
            continue
        with tempfile.TemporaryDirectory() as scratch:
            benchmark(Path(scratch))


if __name__ == "__main__":
    main()
