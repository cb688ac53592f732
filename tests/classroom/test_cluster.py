import json
import os
import signal
import subprocess
import sys
from contextlib import ExitStack, contextmanager

import pytest
from small_class import SmallClass, answers, wait_until
from support import solution, without, write_files

distributed = pytest.importorskip("distributed")

LOOPBACK = ("--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0")
# Each worker is denied the folder that holds the uploads, the rubric and the output, as if on another machine.
BLIND_WORKER = """
import sys
def refuse(event, details):
    if event in ("open", "os.scandir") and str(details[0]).startswith(hidden):
        raise FileNotFoundError(details[0])
hidden = tuple(sys.argv.pop(1).split(":"))
sys.addaudithook(refuse)
from distributed.cli.dask_worker import main
main()
"""


@contextmanager
def running(command, **options):
    with subprocess.Popen(list(map(str, command)), stderr=subprocess.DEVNULL, **options) as process:
        try:
            yield process
        finally:
            process.kill()


@pytest.fixture
def scheduler(tmp_path):
    card = tmp_path / "scheduler.json"
    command = [sys.executable, "-m", "distributed.cli.dask_scheduler", *LOOPBACK, "--port", 0, "--scheduler-file", card]
    with running(command):
        wait_until(lambda: card.exists() and card.read_text().strip().endswith("}"))
        yield json.loads(card.read_text())["address"]


@contextmanager
def workers(scheduler, course, *prefixes):
    hidden = f"{course.uploads}:{course.out}:{course.rubric}"
    command = [sys.executable, "-c", BLIND_WORKER, hidden, scheduler, *LOOPBACK, "--nthreads", 1, "--no-nanny"]
    command += ["--local-directory", course.faults]
    with ExitStack() as stack:
        started = [stack.enter_context(running([*prefix, *command], env=course.environment)) for prefix in prefixes]
        with distributed.Client(scheduler, set_as_default=False) as client:
            client.wait_for_workers(len(prefixes), timeout=120)
        yield started


def test_a_cluster_that_loses_a_worker_gives_the_local_grades(scheduler, tmp_path):
    course = SmallClass(tmp_path, **{id: answers() for id in ("right", "leak", "transposed")})
    course.rubric.write_text("format: 1\nextends: mp1.1\n")
    write_files(course.uploads / "right", solution())
    write_files(
        course.uploads / "leak", {n: text.replace("cudaFree(Pd.elements);", "") for n, text in solution().items()}
    )
    write_files(
        course.uploads / "transposed",
        {n: t.replace("row * P.width + col", "col * P.width + row") for n, t in solution().items()},
    )
    (course.faults / "right.hang").touch()
    with workers(scheduler, course, (), ()) as started:
        with course.start(*course.arguments("--scheduler", scheduler, "--jobs", 4)) as grading:
            try:
                wait_until(lambda: "right" in (course.faults / "runs").read_text() or grading.poll() is not None)
                victim = dict(course.runs())["right"]
                assert victim in [worker.pid for worker in started]
                os.kill(victim, signal.SIGKILL)
            finally:
                (course.faults / "right.hang").unlink()
            _, errors = grading.communicate(timeout=300)
        assert grading.returncode == 0, errors
    on_cluster = {id: course.result(id) for id in course.scores()}
    course.out = tmp_path / "local"
    course.grade()
    assert on_cluster == {id: course.result(id) for id in course.scores()}
    assert len({result["score"] for result in on_cluster.values()}) == 3


def test_it_is_the_workers_sandbox_that_counts(scheduler, tmp_path):
    course = SmallClass(tmp_path, right=answers(), wrong=answers(warp=48))
    with workers(scheduler, course, without("Landlock")):
        assert "A worker lacks Landlock" in course.grade("--scheduler", scheduler, status=2)
        assert course.students_run() == []


def test_a_malformed_address_is_refused(tmp_path):
    said = SmallClass(tmp_path, right=answers()).grade("--scheduler", "nonsense://x", status=2)
    assert "such as tcp://HOST:8786" in said and "Traceback" not in said
