"""Times `serve` and `review --web`, through the requests that their pages make."""

import html
import json
import re
import shutil
import signal
import statistics
import subprocess
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any

import httpx
import msgspec

from benchmarks.speed import peers
from benchmarks.speed.measuring import MMGRADE, Cost, Peer, header, measured, median, row
from benchmarks.speed.single import right_and_faulty
from benchmarks.speed.uploads import CASES, FAULTY, RIGHT, is_faulty, verify, write_class
from grader import Result
from grader.cores import core_count

STUDENTS, WITHIN_SECONDS = 300, 60
DECISIONS = 5


@contextmanager
def running(*arguments: str | Path) -> Iterator[tuple[httpx.Client, Cost]]:
    """Starts a server, and yields a client for it, and the cost until it printed its address."""

    def start() -> tuple[subprocess.Popen[str], str]:
        server = subprocess.Popen([*MMGRADE, *arguments, "--port", "0"], stdout=subprocess.PIPE, text=True)
        return server, next(found[0] for line in server.stdout if (found := re.search(r"http://\S+", line)))

    (server, url), cost = measured(start)
    limits = httpx.Limits(max_connections=None, max_keepalive_connections=0)
    try:
        with httpx.Client(base_url=url, timeout=None, limits=limits, trust_env=False) as client:
            yield client, cost
    finally:
        server.send_signal(signal.SIGINT)
        server.communicate()


def requests() -> None:
    """Times POST /api/check for each case, and the page's Run and Step for one."""
    header()
    for case in CASES:
        with running("serve", "--device", "cpu", "--rubric", case.rubric_option) as (client, start):
            right_and_faulty(case.name, case, partial(_timed_check, client))
            if case.rubric == "tiled":
                right_and_faulty(f"{case.name}, Run", case, partial(_press, client, "run"))
                right_and_faulty(f"{case.name}, Step", case, partial(_press, client, "step"))
                row(f"{case.name}, starting the server", start, peers.of_case(case))


def crowd() -> None:
    """Times a whole class that checks from one address. They check while their code is wrong, so most is faulty."""

    def student(number: int) -> float:
        time.sleep(WITHIN_SECONDS * number / STUDENTS)
        sent = time.perf_counter()
        _check(client, uploads[number])
        return time.perf_counter() - sent

    uploads = write_class(Path("class"), STUDENTS, RIGHT + FAULTY)
    with running("serve", "--device", "cpu") as (client, _), ThreadPoolExecutor(STUDENTS) as students:
        waits, cost = measured(lambda: list(students.map(student, range(STUDENTS))))
    build = peers.of_case(CASES[0]).seconds
    header()
    everyone = f"{STUDENTS} checks within {WITHIN_SECONDS} s, two in three faulty"
    row(everyone, cost, Peer("One nvcc build of each, from the time of one", build * STUDENTS / core_count()))
    for name, wait in (("median", statistics.median(waits)), ("longest", max(waits))):
        one = Cost(wait, cost.cpu_seconds / STUDENTS, cost.megabytes)
        row(f"The {name} wait, with the mean CPU time", one, Peer("One nvcc build, alone", build))


def review_in_a_browser(grades: Path) -> Iterator[tuple[str, Cost]]:
    """Opens a graded class, and gives the first items no points. Yields the cost of each kind of step."""

    def post(route: str, **body: object) -> httpx.Response:
        return client.post(f"api/{route}", json=body).raise_for_status()

    def shown_draft(**position: object) -> dict[str, Any]:
        return json.loads(html.unescape(re.search('data-draft="([^"]*)"', post("view", **position).text)[1]))

    def decide(draft: dict[str, Any]) -> dict[str, Any]:
        outcome = post("decide", **draft | {"typed": "0"}).json()
        assert outcome["undo"] and not outcome["clashes"], outcome
        return shown_draft(at=draft["cases"][0][:2])

    with running("review", grades, "--web") as (client, start):
        yield "`review --web`, to its link", start
        first, cost = measured(shown_draft)
        yield "Its first item", cost
        second, cost = measured(lambda: shown_draft(at=first["cases"][0][:2], step=1))
        assert second != first
        yield "Skipping to the next", cost
        found, cost = measured(lambda: post("search", typed="textbook-5").text)
        assert "textbook-5" in found
        yield "Finding a student", cost
        group = shown_draft(criterion="q1")
        assert len(group["cases"]) > 1
        yield "Deciding for a fifth of the class, and on", measured(lambda: decide(group))[1]
        drafts = (shown_draft(student=f"textbook-{5 * number}") for number in range(DECISIONS))
        yield "Deciding for one student, and on", median(measured(partial(decide, draft))[1] for draft in drafts)


def _files(upload: Path) -> dict[str, tuple[str, bytes]]:
    archive = Path(shutil.make_archive(upload.name, "tar", upload))
    return {"upload": (archive.name, archive.read_bytes())}


def _check(client: httpx.Client, upload: Path) -> None:
    reply = client.post("api/check", files=_files(upload)).raise_for_status()
    verify(msgspec.json.decode(reply.content, type=Result), upload)


def _timed_check(client: httpx.Client, upload: Path) -> Cost:
    return measured(lambda: _check(client, upload))[1]


def _press(client: httpx.Client, button: str, upload: Path) -> Cost:
    lines, cost = measured(lambda: client.post(f"page/{button}", files=_files(upload)).raise_for_status().text)
    reply = json.loads(lines.split("\n")[-2])["reply"]
    assert reply["page"] if button == "step" else bool(reply["marks"]) == is_faulty(upload), reply
    return cost
