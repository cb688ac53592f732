"""Prints the estimated time of each kernel in a folder beside its measured time.

    python -m benchmarks.estimates [FOLDER] [--measure]

`--measure` needs nvcc and a GPU, and rewrites the folder's measured.json. Otherwise those recorded times are used.
"""

import json
from itertools import combinations
from pathlib import Path
from statistics import median
from typing import Annotated

import typer
from msgspec.structs import replace

from benchmarks.estimates.kernels import BenchmarkKernel, measure, read_kernels
from grader.cuda.devices.gpu import gpu_name
from grader.experiments.estimates import estimate_submission
from grader.experiments.opening import open_runner
from grader.performance.gpu import gpu_model
from grader.performance.records import KernelTime, OutsideModel
from grader.rubric.load import load_rubric
from grader.wording import sentence

HELD_OUT = Path(__file__).with_name("held_out")
_CLEARLY_APART = 1.5


def estimate(folder: Path, kernel: BenchmarkKernel) -> KernelTime:
    """Returns the estimate that a student would get for this kernel, under the rubric `launcher`."""
    launcher = load_rubric("launcher").code
    assert launcher
    code = replace(launcher, type=kernel.type, defines=kernel.defines)
    with open_runner({"matmul.cu": (folder / kernel.file).read_text()}, code, {}) as runner:
        return estimate_submission(runner, kernel.shape, gpu_model())


def main(
    folder: Annotated[Path, typer.Argument()] = HELD_OUT, measure_: Annotated[bool, typer.Option("--measure")] = False
) -> None:
    """Prints the table in Markdown, and then how far off the estimates are."""
    record = folder / "measured.json"
    if measure_:
        record.write_text(json.dumps({"gpu": gpu_name(), "milliseconds": measure(folder)}, indent=1) + "\n")
    recorded = json.loads(record.read_text())
    pairs: dict[str, tuple[float, float]] = {}
    print("| Kernel | Size | Estimated ms | Measured ms | Ratio | Limited by |\n|---|---|--:|--:|--:|---|")
    for name, kernel in read_kernels(folder).items():
        measured = recorded["milliseconds"][name]
        size = kernel.size if isinstance(kernel.size, int) else " x ".join(map(str, kernel.size))
        try:
            time = estimate(folder, kernel)
        except OutsideModel as outside:
            print(f"| {name} | {size} | none | {measured:.3g} | | {outside.reason} |")
            continue
        pairs[name] = time.milliseconds, measured
        limit = sentence(f"speed.{time.limited_by}") + " (rough)" * bool(time.doubts)
        ratio = time.milliseconds / measured
        print(f"| {name} | {size} | {time.milliseconds:.3g} | {measured:.3g} | {ratio:.2f} | {limit} |")
    _summarise(pairs, recorded["gpu"])


def _summarise(pairs: dict[str, tuple[float, float]], gpu: str) -> None:
    errors = [max(pair) / min(pair) for pair in pairs.values()]
    by_measured = sorted(pairs, key=lambda name: pairs[name][1])
    apart = [(a, b) for a, b in combinations(by_measured, 2) if pairs[b][1] >= _CLEARLY_APART * pairs[a][1]]
    swapped = [f"{a} and {b}" for a, b in apart if pairs[a][0] >= pairs[b][0]]
    print(f"\n{len(pairs)} kernels on an {gpu}.")
    print(f"The median is off by {median(errors):.2f}x, and the worst by {max(errors):.2f}x.")
    print(f"Of {len(apart)} pairs that differ by {_CLEARLY_APART}x, {len(swapped)} are in the wrong order: {swapped}")


if __name__ == "__main__":
    typer.run(main)
