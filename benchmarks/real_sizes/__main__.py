"""Grades each case, and reports the wrong ones that keep their points and the right ones that lose any.

python -m benchmarks.real_sizes [--cases FILE] [--device cpu|gpu] [--jobs N] [ID...]
"""

import argparse
import multiprocessing
import os
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

from benchmarks.real_sizes.cases import HERE, read_cases
from benchmarks.real_sizes.outcomes import graded


def main() -> None:
    """Runs the benchmark and prints its table."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("ids", nargs="*")
    parser.add_argument("--cases", type=Path, default=HERE / "cases.yaml")
    parser.add_argument("--device", default="cpu")
    parser.add_argument("--jobs", type=int, default=os.cpu_count())
    options = parser.parse_args()
    cases, outcomes = [case for case in read_cases(options.cases) if case.id in (options.ids or [case.id])], []
    with ProcessPoolExecutor(options.jobs, multiprocessing.get_context("spawn")) as pool:
        for each in pool.map(partial(graded, device=options.device), cases):
            outcomes.append(each)
            verdict, line = "ok" if each.agrees else "MISS", "line" if each.on_the_line else ""
            facts = f"-{each.lost:<4g} {each.status:7} {each.cpu_seconds:5.1f} s {line:4}"
            print(f"{verdict:4} {each.case.id:45} {facts} {'; '.join(each.errors)}", flush=True)
    for label, right in (("Wrong ones that lose 2 points or more", False), ("Right ones that lose none", True)):
        group = [each for each in outcomes if each.case.right == right]
        print(f"{label}, with no review: {sum(each.agrees for each in group)} of {len(group)}")
    placed = [each for each in outcomes if each.case.at]
    print(f"An error is on the line to change for {sum(each.on_the_line for each in placed)} of {len(placed)}")


if __name__ == "__main__":
    main()
