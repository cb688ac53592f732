"""Measures each speed target as a ratio to a peer in the same run: python -m benchmarks.speed [NAME...]

The peers need nvcc, and some a GPU or Numba. A benchmark whose peer is missing says so and is skipped.
"""

import argparse
import importlib.util
import os
import shutil
import statistics
import sys
import tempfile
import time
from pathlib import Path

from benchmarks.speed import peers
from benchmarks.speed.runs import Run, grade, mmgrade, write_class
from benchmarks.speed.stages import stages
from grader.cuda.devices.cpu import CpuDevice
from grader.cuda.devices.gpu import gpu_name
from grader.experiments.products.reference import reference_launch, reference_ptx, upload
from grader.rubric.inputs import probe

REPEATS = 7


def row(work: str, ours: float, peer: float, target: str) -> None:
    print(f"| {work} | {ours:.3g} s | {peer:.3g} s | {peer / ours:.1f}x | {target} |", flush=True)


def class_without_a_gpu(scratch: Path) -> None:
    uploads = write_class(scratch / "class", 100)
    first = grade(scratch, "cpu")
    (scratch / "weights.yaml").write_text("extends: mp1.1\ncriteria: {demo: {points: 30}}\n")
    again = grade(scratch, "cpu", "--rubric", str(scratch / "weights.yaml"))
    # The peer goes last, since its programs would change the uploads.
    row("100 uploads, no GPU; one nvcc build each", first.seconds, peers.on_all_cores(peers.build, uploads), "3x")
    row("Regrading after a change of weights; the first run", again.seconds, first.seconds, "20x")
    print(f"| The largest process of the first run | {first.megabytes:.0f} MB | | | under 500 MB |")


def class_on_a_gpu(scratch: Path) -> None:
    uploads = write_class(scratch / "class", 100)
    ours = grade(scratch, "gpu").seconds
    row("100 uploads on a GPU; the usual script", ours, peers.on_all_cores(peers.usual_script, uploads), "20x")


def check(scratch: Path) -> None:
    uploads = write_class(scratch / "class", REPEATS + 1, ["textbook"])
    first, *later = (mmgrade(scratch, "check", str(one), "--device", "cpu").seconds for one in uploads)
    peer = statistics.median(peers.on_all_cores(peers.build, [one]) for one in uploads[1:])
    row("`check`; one nvcc build", statistics.median(later), peer, "1x")
    row("The first `check` on a machine, which builds our own C++; one nvcc build", first, peer, "")


def simulator(scratch: Path) -> None:
    def ours() -> float:
        start = time.perf_counter()
        device = CpuDevice(ptx)
        report = device.launch(reference_launch(problem.shape, upload(device, problem)))
        assert report.counts.multiplies == 96**3
        return time.perf_counter() - start

    problem, ptx = probe((96, 96, 96)), reference_ptx()
    median = statistics.median(ours() for _ in range(REPEATS))
    row("The tiled kernel at 96 x 96; Numba's CUDA simulator", median, peers.numba_simulator(problem), "500x")


def scale(scratch: Path) -> None:
    runs: list[Run] = []
    for count in (300, 3000):
        write_class(scratch / str(count) / "class", count)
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
    nvcc = "" if shutil.which("nvcc") else "nvcc"
    benchmarks = {
        "class": (class_without_a_gpu, nvcc),
        "gpu": (class_on_a_gpu, nvcc or ("" if gpu_name() else "a GPU")),
        "check": (check, nvcc),
        "simulator": (simulator, "" if importlib.util.find_spec("numba") else "numba"),
        "scale": (scale, ""),
        "stages": (stages, ""),
    }
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help=f"{', '.join(benchmarks)}; all by default")
    names = parser.parse_args().names or list(benchmarks)
    if unknown := set(names) - set(benchmarks):
        parser.error(f"there is no benchmark {', '.join(unknown)}")
    print(f"{len(os.sched_getaffinity(0))} cores, {gpu_name() or 'no GPU'}, Python {sys.version.split()[0]}\n")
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
