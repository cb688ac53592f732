"""Times one upload through `check`, `run`, `step` and the Python API."""

import statistics
import subprocess
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path

import msgspec

from benchmarks.speed import peers
from benchmarks.speed.measuring import MMGRADE, Cost, Peer, cache_in, command, header, measured, median, row
from benchmarks.speed.uploads import CASES, HERE, ROOT, Case, is_faulty, verify, write_class
from grader import Result, read_result

WITH_CODE = [case for case in CASES if case.nvcc]


def right_and_faulty(work: str, case: Case, timed: Callable[[Path], Cost]) -> None:
    """Prints a row for the median of some right uploads, which one slow start does not decide, and one for a faulty."""
    peer = peers.of_case(case)
    row(f"{work}, right", median(timed(case.write(is_faulty=False)) for _ in range(case.repeats)), peer)
    row(f"{work}, faulty", timed(case.write(is_faulty=True)), peer)


def first_and_later_checks() -> None:
    """Times `check` of eight right uploads from an empty cache, in turns with one nvcc build of each."""
    ours, theirs = [], []
    with cache_in(Path()):
        for upload in write_class(Path("class"), 8, ["textbook"]):
            ours.append(_check("mp1.1", upload))
            theirs.append(peers.on_all_cores(peers.build, [upload]))
    peer = Peer("One nvcc build", statistics.median(theirs[1:]))
    header()
    row("`check` of a right upload, start to exit", median(ours[1:]), peer)
    row("The first `check` on a machine, which builds our own C++", ours[0], peer)


def checks() -> None:
    """Times `check` of each case."""
    header()
    for case in CASES:
        right_and_faulty(case.name, case, partial(_check, case.rubric_option))


def runs() -> None:
    """Times `run` of each case."""
    header()
    for case in WITH_CODE:
        right_and_faulty(case.name, case, partial(_run, case))


def steps() -> None:
    """Times `step` of each case, and of one at the largest size that it takes."""
    header()
    for case in WITH_CODE:
        right_and_faulty(case.name, case, partial(_step, case, ()))
    (tiled,) = (case for case in CASES if case.rubric == "tiled")
    right_and_faulty("`tiled` at 128 x 128", tiled, partial(_step, tiled, ("--size", "128")))


def api_calls() -> None:
    """Times `grade_submission` of each case, in one process that has graded before."""

    def timed(case: Case, upload: Path) -> Cost:
        def ask() -> str:
            print(case.rubric_option, upload, sep="\t", file=script.stdin, flush=True)
            return script.stdout.readline()

        reply, cost = measured(ask)
        verify(msgspec.json.decode(reply, type=Result), upload)
        return cost

    header()
    words = (sys.executable, "-P", HERE / "api_script.py")
    with subprocess.Popen(words, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as script:
        for case in CASES:
            right_and_faulty(case.name, case, partial(timed, case))


def _check(rubric: str, upload: Path) -> Cost:
    out = Path(f"report-{upload.name}")
    _, cost = command(*MMGRADE, "check", upload, "--rubric", rubric, "--device", "cpu", "--out", out, status=None)
    verify(read_result(out / "result.json"), upload)
    return cost


def _run(case: Case, upload: Path) -> Cost:
    arguments = (each.format(root=ROOT) for each in case.arguments)
    options = ("--rubric", case.rubric_option, "--device", "cpu", "--fail-on-hazard")
    ran, cost = command(*MMGRADE, "run", *options, upload, *arguments, status=int(is_faulty(upload)))
    assert "error: " in ran.stdout + ran.stderr if is_faulty(upload) else case.prints in ran.stdout, ran
    return cost


def _step(case: Case, options: tuple[str, ...], upload: Path) -> Cost:
    page = Path(f"{upload.name}.html")
    ran, cost = command(*MMGRADE, "step", upload, "--rubric", case.rubric_option, "--out", page, *options)
    assert page.exists() and ("first fault" if is_faulty(upload) else "no wrong cell") in ran.stdout, ran
    return cost
