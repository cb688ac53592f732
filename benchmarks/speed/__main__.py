"""Times every feature through every interface, each against a peer in the same run: python -m benchmarks.speed

It prints a Markdown table for each section. A ratio is the peer's time over ours, so more is better. Every run is held
against the outcome that it should have, since a failure is quick.
"""

import argparse
import compileall
import os
import shutil
import sys
import tempfile
import time
import traceback
from contextlib import chdir
from importlib.util import find_spec
from pathlib import Path
from pkgutil import resolve_name

from benchmarks.speed.measuring import adopt_orphans, cache_in
from grader.cores import core_count
from grader.cuda.devices.gpu import gpu_name
from grader.paths import PACKAGE

# Each section's function, and what it needs. A module is imported only if one of its sections is run.
USUAL = {
    "right": ("classes:right_class", "nvcc"),
    "first": ("single:first_and_later_checks", "nvcc"),
    "mixed": ("classes:mixed_class", "nvcc httpx"),
    "check": ("single:checks", "nvcc"),
    "run": ("single:runs", "nvcc"),
    "step": ("single:steps", "nvcc"),
    "api": ("single:api_calls", "nvcc"),
    "grade": ("classes:small_classes", "nvcc"),
    "serve": ("servers:requests", "nvcc httpx"),
    "crowd": ("servers:crowd", "nvcc httpx"),
}
ON_REQUEST = {
    "gpu": ("classes:mixed_class_on_a_gpu", "nvcc compute-sanitizer GPU"),
    "run-gpu": ("large:against_nvcc", "nvcc GPU"),
    "large": ("large:other_programs", "nvcc"),
    "pocl": ("large:against_pocl", "pyopencl"),
    "simulator": ("large:against_numba", "numba"),
    "scale": ("classes:scale", "httpx"),
    "stages": ("stages:stages", ""),
}
SECTIONS = USUAL | ON_REQUEST


def run_section(name: str, scratch: Path) -> bool:
    """Prints one section's table, and returns whether it ran to its end."""
    function, needs = SECTIONS[name]
    print(f"\n### `{name}`\n", flush=True)
    if lacking := [need for need in needs.split() if not _has(need)]:
        print(f"Not run, since it needs {' and '.join(lacking)}.", flush=True)
        return False
    start = time.perf_counter()
    with tempfile.TemporaryDirectory(dir=scratch) as folder, chdir(folder):
        try:
            resolve_name(f"benchmarks.speed.{function}")()
        except Exception:  # the other sections are still worth having
            print(f"\nFailed.\n\n```\n{traceback.format_exc()}```", flush=True)
            return False
    print(f"\nThis section took {time.perf_counter() - start:.0f} s.", flush=True)
    return True


def _has(need: str) -> bool:
    return bool(gpu_name() if need == "GPU" else shutil.which(need) or find_spec(need))


def main() -> None:
    """Runs the named sections, and exits with 1 if any could not be finished."""
    parser = argparse.ArgumentParser(description=__doc__)
    choices = f"{', '.join(USUAL)}, which are the default; or {', '.join(ON_REQUEST)}"
    parser.add_argument("names", nargs="*", metavar="SECTION", help=choices)
    names = parser.parse_args().names or list(USUAL)
    if unknown := set(names) - set(SECTIONS):
        parser.error(f"there is no section {', '.join(unknown)}")
    compileall.compile_dir(PACKAGE, quiet=1)  # as pip does; a checkout may have been told to keep no bytecode
    # The commands run in other folders, and must find this checkout even if it is not installed.
    others = filter(None, os.environ.get("PYTHONPATH", "").split(os.pathsep))
    os.environ["PYTHONPATH"] = os.pathsep.join([str(PACKAGE.parent), *(str(Path(each).resolve()) for each in others)])
    adopt_orphans()
    print(f"{core_count()} cores, {gpu_name() or 'no GPU'}, Python {sys.version.split()[0]}")
    with tempfile.TemporaryDirectory() as scratch, cache_in(Path(scratch)):
        finished = [run_section(name, Path(scratch)) for name in names]
    sys.exit(0 if all(finished) else 1)


if __name__ == "__main__":
    main()
