"""Makes one-line slips in right solutions, grades them, and reports how often the errors are on the slipped lines.

    python -m benchmarks.slips --solutions tuning --slips 2 --count 200 --out two.jsonl
    python -m benchmarks.slips --rerun two.jsonl --cases 7 12 --show     # grade two of them again
    python -m benchmarks.slips --rerun two.jsonl --cases 7 --write here  # or write the upload to here/7/

With --gpu, a real GPU says which slips are wrong. Without it, those that lose points are taken to be.
"""

import argparse
import multiprocessing
import os
from concurrent.futures import Executor, ProcessPoolExecutor
from functools import partial
from pathlib import Path

import msgspec

from benchmarks.slips.figures import hits_of, print_case, print_figures
from benchmarks.slips.maker import HERE, Case, combine_slips, make_case, make_slips, read_solutions
from benchmarks.slips.verdicts import check_solution, starter_of, verdict_on


class _Saved(msgspec.Struct):
    """What a rerun needs of a line that --out wrote."""

    number: int
    case: Case


def main() -> None:
    """Runs the benchmark and prints its table."""
    options = _options()
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # each worker has one core
    with ProcessPoolExecutor(options.jobs, multiprocessing.get_context("spawn")) as pool:
        cases = _saved_cases(options.rerun) if options.rerun else dict(enumerate(_new_cases(options, pool)))
        cases = {number: case for number, case in cases.items() if not options.cases or number in options.cases}
        if options.write:
            return _write(cases, options.write)
        verdicts, graded = [], pool.map(partial(verdict_on, on_gpu=options.gpu), cases.values())
        with (options.out or Path(os.devnull)).open("wb", buffering=0) as out:
            for number, verdict in zip(cases, graded, strict=True):
                verdicts.append(verdict)
                hits = hits_of(verdict.case, verdict.findings)._asdict()
                record = {"number": number, "is_wrong": verdict.is_wrong, **hits, **msgspec.to_builtins(verdict)}
                out.write(msgspec.json.encode(record) + b"\n")
                if options.show == "all" or (options.show and verdict.is_wrong and not hits["exact"]):
                    print_case(number, verdict)
    return print_figures(verdicts)


def _options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--solutions", choices=["tuning", "held-out"], default="held-out")
    parser.add_argument("--only", default="", metavar="TEXT", help="just the solutions with this in their RUBRIC/NAME")
    parser.add_argument("--slips", type=int, choices=[1, 2, 3], default=1, help="in each case")
    parser.add_argument("--count", type=int, default=700, help="of cases to make; of single slips, some are harmless")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--rerun", type=Path, metavar="FILE", help="take the cases from a file that --out wrote")
    parser.add_argument("--cases", type=int, nargs="+", metavar="NUMBER", help="just these")
    parser.add_argument("--gpu", action="store_true")
    parser.add_argument("--jobs", type=int, default=os.cpu_count())
    parser.add_argument("--out", type=Path, metavar="FILE", help="write each case and its findings as a line of JSON")
    parser.add_argument("--show", nargs="?", const="all", choices=["all", "misses"], help="print cases as they end")
    parser.add_argument("--write", type=Path, metavar="DIR", help="write each upload to DIR/NUMBER, and grade none")
    return parser.parse_args()


def _new_cases(options: argparse.Namespace, pool: Executor) -> list[Case]:
    """Makes the cases. Several slips go together only if each is wrong by itself."""
    solutions = read_solutions(HERE / "solutions" / options.solutions)
    solutions = [each for each in solutions if options.only in f"{each.rubric}/{each.name}"]
    list(pool.map(check_solution, solutions))
    slips = make_slips(solutions, options.count * options.slips, options.seed)
    singles = [make_case([slip], starter_of(slip.solution)) for slip in slips]
    if options.slips == 1:
        return singles
    alone = pool.map(partial(verdict_on, on_gpu=options.gpu, searches=False), singles)
    wrong = [slip for slip, verdict in zip(slips, alone, strict=True) if verdict.is_wrong]
    sets = combine_slips(wrong, options.slips, options.count, options.seed)
    return [make_case(each, starter_of(each[0].solution)) for each in sets]


def _saved_cases(path: Path) -> dict[int, Case]:
    return {each.number: each.case for each in msgspec.json.Decoder(_Saved).decode_lines(path.read_bytes())}


def _write(cases: dict[int, Case], folder: Path) -> None:
    for number, case in cases.items():
        (upload := folder / str(number)).mkdir(parents=True, exist_ok=True)
        for name, text in case.files.items():
            (upload / name).write_text(text, encoding="utf-8")
        print(f"mmgrade check {upload} --rubric {case.rubric}")


if __name__ == "__main__":
    main()
