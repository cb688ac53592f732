"""The names of libwb, of the samples' helpers and of NVIDIA's wheels."""

import subprocess
import sys
from pathlib import Path

import pytest

from grader.cuda.compiler import Project
from grader.cuda.wheels import wheel_file

HERE = Path(__file__).parent


@pytest.mark.parametrize("name", ["libwb_names.cu", "helper_names.cu"])
def test_what_builds_against_the_real_library_builds_here(name):
    with Project({name: (HERE / name).read_text()}, [name]) as project:
        host = project.host()
    assert host.library, host.diagnostics


@pytest.mark.parametrize(("call", "kinds"), [("wbImage_new(1, 1, 1)", []), ("wbArg_raed(0, 0)", ["error"])])
def test_a_name_of_libwb_that_we_lack_is_no_typo(call, kinds):
    with Project({"a.cu": f"#include <wb.h>\nint main() {{ {call}; }}"}, ["a.cu"]) as project:
        assert [each.kind for each in project.host().diagnostics] == kinds


def test_the_wheels_may_lie_in_two_folders(tmp_path):
    (include := tmp_path / "nvidia" / "cu13" / "include").mkdir(parents=True)
    (include / "crt").symlink_to(wheel_file("include/crt/host_defines.h").parent)
    script = f"""
import sys; sys.path.insert(0, {str(tmp_path)!r})
from grader.cuda.compiler import Project
with Project({{"k.cu": "#include <cuComplex.h>\\n__global__ void k() {{}}"}}, ["k.cu"]) as project:
    print(project.device().kernels[0].name)
"""
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "k\n"
