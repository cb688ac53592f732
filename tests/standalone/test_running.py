"""The service behind `mmgrade run` and the Run button."""

import re
from contextlib import nullcontext
from pathlib import Path
from types import SimpleNamespace

import pytest

from grader import sandbox
from grader.cuda.compiler import Project
from grader.cuda.devices import open_device
from grader.standalone import ProgramOptions, SourceSet, devices, run_program, running

SOURCES = SourceSet({"loops.cu": Path(__file__).with_name("loops.cu").read_text()}, ("loops.cu",))


@pytest.fixture(scope="module")
def built():
    with Project(SOURCES.files, SOURCES.units) as project:
        host = project.host()
        code = project.device(host)
        yield SimpleNamespace(host=lambda: host, device=lambda _: code)


@pytest.fixture
def run(built, monkeypatch, tmp_path):
    """Runs loops.cu, which is built only once."""
    monkeypatch.setattr(running, "Project", lambda *_, **__: nullcontext(built))
    return lambda *arguments, **options: run_program(SOURCES, ProgramOptions(tmp_path, arguments, **options))


@pytest.mark.parametrize(
    ("name", "value", "launches"),
    [
        ("same", 1, 1),
        ("cleared", 1, 1),
        ("in-place", 10, 10),
        ("atomic", 10, 10),
        ("new-input", 10, 10),
        ("new-constant", 9, 10),
        ("overwritten", 1, 9),
        ("ping-pong", 20, 20),
    ],
)
def test_a_launch_is_skipped_only_if_it_has_run_on_the_same_data(run, name, value, launches):
    progress = []
    result = run(name, on_progress=progress.append)
    assert (result.status, result.output, result.findings) == (0, str(value), ())
    assert (progress[-1].launch, progress[-1].blocks_done, progress[-1].blocks) == (launches, 1, 1)


def test_what_a_kernel_stores_far_into_managed_memory_reaches_the_host(run):
    result = run("large-managed")
    assert (result.output, result.findings) == ("2", ())


@pytest.mark.parametrize(("more", "stays_on_cpu"), [((), False), (("stray",), True)])
def test_only_a_safe_program_goes_to_the_gpu_and_it_writes_once(run, monkeypatch, capsys, tmp_path, more, stays_on_cpu):
    opened = []

    def open_on_cpu(kind, *arguments, **options):
        opened.append(kind)
        return open_device("cpu", *arguments, **options | {"on_progress": None})

    monkeypatch.setattr(devices, "open_device", open_on_cpu)
    (tmp_path / "log.txt").write_text("written ")
    result = run("logs", "log.txt", *more, device="gpu", interactive=True)
    assert opened == ["cpu", "cpu" if stays_on_cpu else "gpu"]
    assert (len(capsys.readouterr().out), result.has_hazard, bool(result.notes)) == (1, stays_on_cpu, stays_on_cpu)
    assert (tmp_path / "log.txt").read_text() == "written once"


@pytest.mark.skipif("Landlock" in sandbox.missing_layers(), reason="needs Landlock")
def test_only_an_interactive_run_may_read_a_file_that_it_names_elsewhere(run):
    assert [run("reads", __file__, interactive=interactive).output for interactive in (False, True)] == ["0", "1"]


@pytest.mark.parametrize(
    ("name", "code"), [("spins", "never-finishes"), ("floods", "never-finishes"), ("too-large", "unsupported")]
)
def test_an_unattended_run_is_bounded_and_says_nothing_of_grading(run, monkeypatch, name, code):
    monkeypatch.setattr(devices, "DEFAULT_STEPS", 1000)
    (found,) = run(name).findings
    assert found.code == code
    assert not re.search(r"\bgrad|solution|points|costs", f"{found.title} {found.message} {found.hint}")
