"""Makes one-line slips in right solutions, grades each, and reports how often the first error is on the slipped line.

    python -m benchmarks.slips [--solutions tuning|held-out] [--count 700] [--seed 1] [--gpu] [--jobs N] [--log FILE]

With --gpu, a real GPU says which slips are wrong. Without it, those that lose points are taken to be.
"""

import argparse
import multiprocessing
import os
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path
from statistics import mean, median

import msgspec

from benchmarks.slips.maker import HERE, make_slips, read_solutions
from benchmarks.slips.verdicts import Verdict, check_solution, verdict_on


def main() -> None:
    """Runs the benchmark and prints its table."""
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--solutions", choices=["tuning", "held-out"], default="held-out")
    parser.add_argument("--count", type=int, default=700, help="of slips to make; some will be harmless")
    parser.add_argument("--first", type=int, default=0, help="skip this many, to run a sample")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--gpu", action="store_true")
    parser.add_argument("--jobs", type=int, default=os.cpu_count())
    parser.add_argument("--log", type=Path, help="write each slip's verdict here, as a line of JSON")
    options = parser.parse_args()
    solutions = read_solutions(HERE / "solutions" / options.solutions)
    slips = make_slips(solutions, options.count, options.seed)[options.first :]
    verdicts = []
    with ProcessPoolExecutor(options.jobs, multiprocessing.get_context("spawn")) as pool:
        list(pool.map(check_solution, solutions))
        for verdict in pool.map(partial(verdict_on, on_gpu=options.gpu), slips):
            verdicts.append(verdict)
            if options.log:
                with options.log.open("ab") as log:
                    log.write(msgspec.json.encode(verdict) + b"\n")
    report(verdicts, options.gpu)


def report(verdicts: list[Verdict], on_gpu: bool) -> None:
    """Prints the figures for each group of slips, and then every wrong slip that got full marks."""
    built = [each for each in verdicts if each.compiles]
    print(f"{len(verdicts)} slips, of which {len(built)} compile and {sum(v.loses_points for v in built)} lose points")
    if on_gpu:
        print(
            "On the GPU:", {what: sum(v.on_gpu == what for v in built) for what in ("wrong", "right", "not launched")}
        )
    wrong = [v for v in built if v.on_gpu == "wrong" or (v.on_gpu == "not launched" and v.loses_points)]
    print("group     wrong  lose points    on the line  another line  no line  extra CPU seconds")
    for name in ("known", "foreign", "all"):
        if group := [each for each in wrong if name in (each.group, "all")]:
            found, seconds = [each.first_error for each in group], [each.search_seconds for each in group]
            print(
                f"{name:8} {len(group):6} {sum(each.loses_points for each in group):12} "
                f"{found.count('on the line'):7} {found.count('on the line') / len(group):6.1%} "
                f"{found.count('another line'):13} {found.count('no line'):8}  "
                f"mean {mean(seconds):.2f}, median {median(seconds):.2f}, most {max(seconds):.1f}"
            )
    print(f"Without the search, {sum(each.found_without_search for each in wrong)} of {len(wrong)} are on the line.")
    for each in wrong:
        if not each.loses_points:
            print(f"Full marks: {each.solution}: {each.line}")


if __name__ == "__main__":
    main()
