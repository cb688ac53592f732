"""Times `grade` of a class, and all that follows it: a regrade, `review` and `export`."""

import csv
import zipfile
from collections.abc import Iterator, Sequence
from contextlib import chdir
from math import ceil
from pathlib import Path

from benchmarks.speed import peers
from benchmarks.speed.measuring import MMGRADE, Cost, Peer, cache_in, command, header, row
from benchmarks.speed.uploads import CASES, MIXED, RIGHT, verify, write_class
from grader import read_result
from grader.cores import core_count

SIZE, TENFOLD = 100, (30, 300, 3000)
CLASS, GRADES = Path("class"), Path("grades")


def right_class() -> None:
    """Times right uploads without a GPU, against one nvcc build of each."""
    uploads, ours = _from_an_empty_cache(SIZE, RIGHT, "cpu")
    header()
    row(f"{SIZE} right uploads", ours, Peer("One nvcc build of each", peers.on_all_cores(peers.build, uploads)))


def mixed_class() -> None:
    """Times a class in which one upload in five is faulty, without a GPU, and all that follows its grading."""
    uploads, first = _from_an_empty_cache(SIZE, MIXED, "cpu")
    header()
    for work, cost in _after_grading(uploads):
        row(work, cost, Peer("The first grading", first.seconds))
    # The peer goes last, since its programs would change the uploads.
    row(
        f"Grading {SIZE} mixed uploads", first, Peer("One nvcc build of each", peers.on_all_cores(peers.build, uploads))
    )


def mixed_class_on_a_gpu() -> None:
    """Times the same class on a GPU, against nvcc at five sizes and the sanitizer."""
    uploads, ours = _from_an_empty_cache(SIZE, MIXED, "gpu")
    peer = "nvcc at 5 sizes, a run each, and compute-sanitizer's 4 tools"
    header()
    row(f"{SIZE} mixed uploads, on the GPU", ours, Peer(peer, peers.on_all_cores(peers.usual_script, uploads)))


def small_classes() -> None:
    """Times a class of five, with one faulty upload, for each case."""
    header()
    for number, case in enumerate(CASES):
        peer = peers.of_case(case)
        Path(str(number)).mkdir()
        with chdir(str(number)):
            uploads = [case.write(is_faulty=not place, into=CLASS) for place in range(5)]
            cost = _grade(uploads, "--device", "cpu", "--rubric", case.rubric_option)
        rounds = ceil(len(uploads) / core_count())
        row(f"{case.name}, 5 uploads", cost, Peer(f"{peer.name}, {rounds} in turn", rounds * peer.seconds))


def scale() -> None:
    """Times 300 mixed uploads against 30, and 3,000 against 300. A ratio under 1 means more time for each upload."""
    header()
    smaller: dict[str, Cost] = {}
    for size in TENFOLD:
        Path(str(size)).mkdir()
        with chdir(str(size)):
            uploads, first = _from_an_empty_cache(size, MIXED, "cpu")
            for work, cost in _with_first(first, uploads):
                if work in smaller:
                    row(f"{size:,} uploads: {work}", cost, Peer(f"Ten times {size // 10}", 10 * smaller[work].seconds))
                smaller[work] = cost


def _with_first(first: Cost, uploads: Sequence[Path]) -> Iterator[tuple[str, Cost]]:
    yield "Grading", first
    yield from _after_grading(uploads)


def _from_an_empty_cache(size: int, samples: Sequence[str], device: str) -> tuple[list[Path], Cost]:
    uploads = write_class(CLASS, size, samples)
    with cache_in(Path()):
        return uploads, _grade(uploads, "--device", device)


def _grade(uploads: Sequence[Path], *options: str, run_now: int | None = None) -> Cost:
    """Grades the class. It must run the code of `run_now` uploads, which is all of them by default."""
    ran, cost = command(*MMGRADE, "grade", CLASS, "--out", GRADES, *options)
    assert f"({len(uploads) if run_now is None else run_now} run now)" in ran.stdout, ran
    for upload in uploads:
        verify(read_result(GRADES / upload.name / "result.json"), upload)
    return cost


def _after_grading(uploads: Sequence[Path]) -> Iterator[tuple[str, Cost]]:
    """Does what an instructor does with a graded class of `MIXED`, and yields the cost of each step."""
    from benchmarks.speed.servers import review_in_a_browser  # the section for a GPU does without httpx

    Path("weights.yaml").write_text("extends: mp1.1\ncriteria: {demo: {points: 30}}\n")
    with cache_in(Path()):
        yield "A regrade with new weights", _grade(uploads, "--device", "cpu", "--rubric", "weights.yaml", run_now=0)
        assert {each["max_score"] for each in _table(GRADES / "grades.csv")} == {"105"}
        ran, cost = command(*MMGRADE, "review", GRADES)
        assert "Score out of" in ran.stdout, ran
        yield "`review`, to the first question and out", cost
        yield from review_in_a_browser(GRADES)
        yield from _exports(uploads)


def _exports(uploads: Sequence[Path]) -> Iterator[tuple[str, Cost]]:
    final = {
        each["student"]: float(each["score"]) for each in _table(GRADES / "grades.csv") if each["status"] == "graded"
    }
    students = "".join(f"Student {n},{n},{upload.name},{upload.name},\n" for n, upload in enumerate(uploads, 1))
    Path("book.csv").write_text(f"Student,ID,SIS User ID,SIS Login ID,MP1 (12)\nPoints Possible,,,,105\n{students}")
    export = (*MMGRADE, "export", GRADES, "--gradebook", "book.csv", "--out", "filled.csv")
    yield "`export` to a gradebook", command(*export)[1]
    filled = {
        each["SIS User ID"]: float(each["MP1 (12)"]) for each in _table(Path("filled.csv"))[1:] if each["MP1 (12)"]
    }
    assert filled == final and len(final) > len(uploads) / 2
    yield "`export` with the reports and the sources", command(*export, "--reports", "all.zip", "--sources", "code")[1]
    with zipfile.ZipFile("all.zip") as reports:
        assert (len(reports.namelist()), len(list(Path("code/submissions").iterdir()))) == (len(final), len(uploads))


def _table(path: Path) -> list[dict[str, str]]:
    return list(csv.DictReader(path.read_text(encoding="utf-8-sig").splitlines()))
