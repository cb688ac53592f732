"""Measures `mmgrade serve` through POST /api/check: python -m benchmarks.serve [--students N] [--seconds S]

It times a check of a right upload against one nvcc build, and then has a whole class check within a short time.
Every upload has code of its own in both files, so that no cache can serve it.
"""

import argparse
import io
import re
import shutil
import statistics
import subprocess
import sys
import tempfile
import threading
import time
import zipfile
from collections import defaultdict
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import httpx
import psutil

from benchmarks.speed import peers
from benchmarks.speed.runs import FAULTY, RIGHT, write_class


@contextmanager
def running_server(jobs: int | None) -> Iterator[tuple[httpx.Client, psutil.Process]]:
    """Starts the real command, and yields a client for it and its process."""
    options = ["--port", "0", "--device", "cpu", *(["--jobs", str(jobs)] if jobs else [])]
    with subprocess.Popen(
        [sys.executable, "-m", "grader", "serve", *options], stdout=subprocess.PIPE, text=True
    ) as server:
        try:
            url = re.search(r"http://\S+", server.stdout.readline())[0]
            limits = httpx.Limits(max_connections=None, max_keepalive_connections=0)
            with httpx.Client(base_url=url, timeout=None, limits=limits, trust_env=False) as client:
                yield client, psutil.Process(server.pid)
        finally:
            server.terminate()


def check(client: httpx.Client, upload: Path) -> tuple[dict[str, Any], float]:
    """Returns an upload's result and the seconds that it took. Fails if the result is not that upload's own."""
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w") as packed:
        for path in upload.iterdir():
            packed.write(path, path.name)
    start = time.perf_counter()
    reply = client.post("api/check", files={"upload": (f"{upload.name}.zip", archive.getvalue())})
    seconds = time.perf_counter() - start
    result = reply.raise_for_status().json()
    kernel = (upload / "matrixmul_kernel.cu").read_text()
    if result["student"] != upload.name or result["details"]["sources"]["matrixmul_kernel.cu"] != kernel:
        raise SystemExit(f"{upload.name} got the result of {result['student']}")
    return result, seconds


def against_nvcc(client: httpx.Client, uploads: list[Path]) -> None:
    """Times a check and a build of each upload in turn, so that a change in the machine's load slows both."""
    ours, peer = [], []
    for upload in uploads:
        result, seconds = check(client, upload)
        start = time.perf_counter()
        if not peers.build(upload) or result["score"] != result["max_score"]:
            raise SystemExit(f"{upload.name} should build, and earn full marks")
        peer.append(time.perf_counter() - start)
        ours.append(seconds)
    check_seconds, build_seconds = statistics.median(ours), statistics.median(peer)
    print(f"A check of a right upload: {check_seconds:.2f} s. One nvcc build: {build_seconds:.2f} s.")
    print(f"The check takes {check_seconds / build_seconds:.2f} of the build (medians of {len(uploads)}).\n")


def whole_class(client: httpx.Client, server: psutil.Process, uploads: list[Path], seconds: float) -> None:
    """Sends the uploads from one address, evenly over `seconds`, and reports the waits and the peak memory."""

    def student(number: int) -> tuple[dict[str, Any], float]:
        time.sleep(seconds * number / len(uploads))
        return check(client, uploads[number])

    samples, done = [megabytes(server)], threading.Event()

    def watch_memory() -> None:
        while not done.wait(0.25):
            samples.append(megabytes(server))

    threading.Thread(target=watch_memory, daemon=True).start()
    start = time.perf_counter()
    with ThreadPoolExecutor(len(uploads)) as students:
        results, waits = zip(*students.map(student, range(len(uploads))), strict=True)
    done.set()
    scores = defaultdict(set)
    for result in results:
        scores[result["student"].rpartition("-")[0]].add(result["score"])
    if differing := [sample for sample, seen in scores.items() if len(seen) > 1]:
        raise SystemExit(f"copies of one sample got different scores: {differing}")
    faulty = sum(result["score"] < result["max_score"] for result in results)
    print(
        f"{len(results)} students, {faulty} with faulty code, checked within {seconds:g} s. Each got their own result."
    )
    print(f"The last came after {time.perf_counter() - start:.0f} s.", end=" ")
    print(f"The median wait was {statistics.median(waits):.1f} s, and the longest {max(waits):.1f} s.")
    for name, column in zip(("the server's own process", "all processes"), zip(*samples, strict=True), strict=True):
        print(f"Resident memory of {name}: {column[0]:.0f} MB before, and {max(column):.0f} MB at its peak.")


def megabytes(server: psutil.Process) -> tuple[float, float]:
    """Returns the resident memory of the server alone, and with its workers and their compilers."""
    sizes = []
    for process in (server, *server.children(recursive=True)):
        with suppress(psutil.Error):  # compilers come and go
            sizes.append(process.memory_info().rss / 1e6)
    return sizes[0], sum(sizes)


def main() -> None:
    """Runs both measurements on one server."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--repeats", type=int, default=15, help="right uploads to time against nvcc")
    parser.add_argument("--students", type=int, default=300)
    parser.add_argument("--seconds", type=float, default=60, help="within which they all check")
    parser.add_argument("--jobs", type=int, help="the server's workers; one a core by default")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch, running_server(options.jobs) as (client, server):
        if not shutil.which("nvcc"):
            print("The comparison with nvcc is skipped, since nvcc is not on the PATH.\n")
        elif options.repeats:
            against_nvcc(client, write_class(Path(scratch) / "right", options.repeats, ["textbook"]))
        if options.students:
            # Students check while their code is still wrong, so two uploads in three are faulty.
            written = write_class(Path(scratch) / "class", options.repeats + options.students, RIGHT + FAULTY)
            uploads = written[options.repeats :]  # the first few have the same code as the right uploads above
            whole_class(client, server, uploads, options.seconds)


if __name__ == "__main__":
    main()
