"""Running an assignment that has no `main`."""

from cases import commands
from support import write_files

from grader.experiments.cpu_time import CpuTimeLimit
from grader.intake import read_path
from grader.repair.locate import locate_fault
from grader.rubric.load import load_rubric
from grader.standalone.calling import call_function


def test_a_search_that_uses_up_the_time_loses_neither_the_findings_nor_what_was_printed(tmp_path, monkeypatch):
    def slow_search(runner, evidence, may_search):
        found = locate_fault(runner, evidence, may_search=False)
        runner.builds.time_limit = CpuTimeLimit(-1)
        return found

    monkeypatch.setattr("grader.standalone.explaining.locate_fault", slow_search)
    edit = {"float sum = 0;": 'float sum = 1; if (row + col == 0) printf("from the kernel\\n");'}
    files, rubric = commands.files_of({"id": "", "base": "launcher", "edit": edit}), load_rubric("launcher")
    result = call_function(read_path(write_files(tmp_path, files), rubric), rubric, (), "cpu")
    assert "from the kernel" in result.output and "wrong-result" in [each.code for each in result.findings]
