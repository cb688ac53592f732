"""What the sandbox wrongly refuses is our failure, and never the student's mistake."""

import json
import os
import shutil
from pathlib import Path

import pytest
from support import ROOT, mmgrade, solution, write_files

from grader import sandbox
from grader.cuda.compiler import Project
from grader.cuda.compiler.host import tools
from grader.cuda.runtime.host import python_process
from grader.cuda.wheels import header_folders
from grader.sandbox import Policy, pinning
from grader.sandbox.refusals import SandboxRefusal
from grader.standalone import ProgramOptions, run_program, working_copy
from grader.standalone.sources import SourceSet

pytestmark = pytest.mark.skipif(bool(sandbox.missing_layers()), reason="needs Landlock and seccomp")
COPIES_A_NUMBER = """#include <stdio.h>
int main() { int n; fscanf(fopen("data/in.txt", "r"), "%d", &n); fprintf(fopen("data/out.txt", "w"), "%d", n + 1); }"""


@pytest.fixture
def unmatched(tmp_path):
    """Returns an environment in which no rule matches on a path that has a part of this name."""

    def environment(name):
        folder = shutil.copytree(Path(__file__).with_name("unmatched"), tmp_path / "site")
        (folder / "unmatched").write_text(name)
        return os.environ | {"PYTHONPATH": f"{folder}{os.pathsep}{ROOT}"}

    return environment


@pytest.mark.parametrize(
    ("words", "name"),
    [
        (["doctor"], "nvidia"),
        (["doctor"], "site-packages"),
        (["check", "ada"], "nvidia"),
        (["step", "ada"], "matmul-grader"),
        (["run", "ada/main.py"], "site-packages"),
        (["serve", "--port", "0", "--jobs", "1"], "nvidia"),
    ],
)
def test_a_rule_that_does_not_match_stops_the_command_with_the_cause(words, name, unmatched, tmp_path):
    write_files(tmp_path / "ada", solution() | {"main.py": "print(1)"})
    finished = mmgrade(*words, env=unmatched(name), cwd=tmp_path)
    said = finished.stdout + finished.stderr
    assert finished.returncode == 2, said
    assert "The sandbox cannot read /" in said and f"/{name}" in said and "Traceback" not in said
    assert "must have room" not in said  # doctor's advice for other failures


def test_grade_keeps_no_result_of_a_refusal(unmatched, tmp_path):
    write_files(tmp_path / "class" / "ada", solution())
    words = ("grade", "class", "--out", "out", "--jobs", "1")
    refused = mmgrade(*words, env=unmatched("nvidia"), cwd=tmp_path)
    assert refused.returncode == 2 and "The sandbox cannot read /" in refused.stderr
    assert mmgrade(*words, cwd=tmp_path).returncode == 0
    result = json.loads((tmp_path / "out/ada/result.json").read_text())
    assert {section["id"]: section["score"] for section in result["sections"]}["functionality"] == 40


@pytest.mark.parametrize("program", ["main.cu", "main.py"])
def test_run_works_in_a_folder_whose_rule_does_not_match(program, unmatched, tmp_path):
    script = "from helper import n\nopen('data/out.txt', 'w').write(str(n + 1))"
    files = {"main.cu": COPIES_A_NUMBER, "main.py": script, "helper.py": "n = int(open('data/in.txt').read())"}
    folder = write_files(tmp_path / "shared", files | {"data/in.txt": "41"})
    finished = mmgrade("run", program, env=unmatched("shared"), cwd=folder)
    assert finished.returncode == 0 and "in a copy" in finished.stderr, finished.stderr
    assert (folder / "data/out.txt").read_text() == "42"


def test_a_working_copy_gives_back_only_what_was_written(tmp_path, monkeypatch):
    monkeypatch.setattr(working_copy, "MOST_MEGABYTES", 1)
    write_files(tmp_path, {"read": "old", "changed": "old", "large": bytes(2 << 20), ".git/HEAD": ""})
    with working_copy.working_copy(tmp_path, {}) as copy:
        assert {path.name for path in copy.iterdir() if path.is_symlink()} == {"large", ".git"}
        write_files(copy, {"changed": "new"})
        write_files(tmp_path, {"read": "edited meanwhile"})
    assert [(tmp_path / name).read_text() for name in ("read", "changed")] == ["edited meanwhile", "new"]


def test_a_working_copy_writes_through_no_link_that_leads_outside(tmp_path):
    write_files(tmp_path, {"outside": "old", "folder/main.cu": ""})
    (tmp_path / "folder/link").symlink_to(tmp_path / "outside")
    with working_copy.working_copy(tmp_path / "folder", {}) as copy:
        (copy / "link").unlink()
        write_files(copy, {"link": "new"})
    assert (tmp_path / "outside").read_text() == "old"


@pytest.fixture
def closed(tmp_path):
    """A folder of ours, with one header and one module that are links to where the sandbox may not read."""
    (folder := tmp_path / ("long" * 20) / "ours").mkdir(parents=True)
    for name in ("closed.h", "closed.py"):
        (folder / name).symlink_to(write_files(tmp_path, {name: ""}) / name)
    return folder


def test_one_unreadable_header_is_our_failure_and_a_forged_message_is_not(closed, monkeypatch):
    monkeypatch.setattr(tools, "header_folders", lambda: (*header_folders(), closed))
    forged = f"#error {header_folders()[0]}/cuda.h: Permission denied\n"
    for text in (forged, f'#include "{closed}/../../closed.h"\n'):
        assert tools.compile_object(text, True, None, closed, [], tools.HostOptions()).path is None
    with pytest.raises(SandboxRefusal, match=r"ours/closed\.h"):
        tools.compile_object(f'#include "{closed}/closed.h"\n', True, None, closed, [], tools.HostOptions())


def test_a_header_that_nvrtc_cannot_open_is_our_failure_if_it_is_there(closed, tmp_path, monkeypatch):
    with Project({"k.cu": "#define HASH #\n__global__ void k() {\nHASH include <closed.h>\n}"}, ["k.cu"]) as project:
        assert "open source file" in project.device().diagnostics[0].message
        monkeypatch.setattr("grader.cuda.compiler.nvrtc.client.header_folders", lambda: (closed,))
        with pytest.raises(SandboxRefusal, match=r"ours/closed\.h"):
            project.device(debug=True)


@pytest.mark.parametrize("statement", ["import closed", "from closed_package import part"])
def test_one_unreadable_module_is_our_failure(statement, closed, tmp_path, monkeypatch):
    (closed / "closed_package").mkdir(mode=0)
    libraries = python_process._libraries()
    monkeypatch.setattr(python_process, "_libraries", lambda: (*libraries, closed))
    sources = SourceSet({"a.py": f"import sys; sys.path.append({str(closed)!r}); {statement}"}, ("a.py",))
    (tmp_path / "scratch").mkdir()
    with pytest.raises(SandboxRefusal, match="ours/closed"):
        run_program(sources, ProgramOptions(tmp_path / "scratch"))


def test_paths_are_held_open_while_the_program_runs_and_it_inherits_none(tmp_path, monkeypatch):
    def held(process="self"):
        return {os.path.realpath(each) for each in Path(f"/proc/{process}/fd").iterdir()}

    monkeypatch.setattr(pinning, "_STABLE_INODES", set())
    monkeypatch.setattr(pinning, "_may_change_inodes", pinning._may_change_inodes.__wrapped__)
    policy = Policy(tmp_path, (ROOT / "rubrics",))
    with sandbox.start(["sleep", "60"], policy, (0, 1, 2)) as child:
        assert {str(tmp_path), str(ROOT / "rubrics")} <= held()
        assert str(ROOT / "rubrics") not in held(child.process.pid)
    assert str(ROOT / "rubrics") not in held()
