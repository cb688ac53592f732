"""Shows where a right upload's time goes, once the process is warm."""

import time
from collections import Counter
from contextlib import ExitStack
from pathlib import Path
from pkgutil import resolve_name
from unittest.mock import patch

from benchmarks.speed.uploads import RIGHT, verify, write_class
from grader import grade_submission, load_rubric

WARM_UP, MEASURED = 4, 24
STAGES = {
    "Host builds: g++, the linker, nm": "grader.cuda.compiler.project.build_host",
    "Device builds: NVRTC": "grader.cuda.compiler.project.build_device",
    "Preprocessing and splitting, partly within those two": "grader.cuda.compiler.source.units.UnitReader.read",
    "Runs of the host code, with their kernels": "grader.experiments.entries.host_code.run_host",
    "Our own launches of the kernel": "grader.experiments.entries.base.launch_kernel",
}


def stages() -> None:
    seconds, calls = Counter(), Counter()

    def timed(stage, function):
        def wrapper(*arguments, **options):
            start = time.perf_counter()
            value = function(*arguments, **options)
            seconds[stage] += time.perf_counter() - start
            calls[stage] += 1
            return value

        return wrapper

    rubric, uploads = load_rubric("mp1.1"), write_class(Path(), WARM_UP + MEASURED, RIGHT)
    for upload in uploads[:WARM_UP]:
        grade_submission(upload, rubric, device="cpu")
    with ExitStack() as patches:
        for stage, target in STAGES.items():
            patches.enter_context(patch(target, timed(stage, resolve_name(target))))
        for upload in uploads[WARM_UP:]:
            verify(timed("In all", grade_submission)(upload, rubric, device="cpu"), upload)
    print("| Stage | Calls for one upload | Time |\n|---|---:|---:|")
    for stage, total in seconds.most_common():
        print(f"| {stage} | {calls[stage] / MEASURED:.1f} | {1000 * total / MEASURED:.0f} ms |")
