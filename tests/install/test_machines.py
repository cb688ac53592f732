"""Machines that courses have: odd homes and caches, module systems, gVisor, old compilers and other Linux families."""

import json
import os
import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path

import pytest
from support import ROOT, solution, write_files

from grader import paths
from grader.cache import made_once
from grader.errors import UsageError
from grader.paths import TEMPLATES
from grader.template_cache import TemplateCache

UNWRITABLE = "/proc/no-home"  # even for root
GVISOR = ["runsc", "--network=none", "--ignore-cgroups"]
OLD_SECCOMP_HEADER = """#pragma once
#include <linux/types.h>
#define SECCOMP_MODE_FILTER 2
#define SECCOMP_SET_MODE_FILTER 1
#define SECCOMP_RET_KILL_PROCESS 0x80000000U
#define SECCOMP_RET_ERRNO 0x00050000U
#define SECCOMP_RET_ALLOW 0x7fff0000U
struct seccomp_data { int nr; __u32 arch; __u64 instruction_pointer, args[6]; };
"""


def output_of(*command, **options):
    done = subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, timeout=500, **options)
    return done.stdout


def test_no_home_packages_on_pythonpath_and_then_a_damaged_cache(tmp_path):
    """These share one test because each needs a cache of its own, which takes seconds to build."""
    (tmp_path / "modules").symlink_to(sysconfig.get_path("purelib"))
    write_files(tmp_path / "upload", solution())
    shutil.copy(ROOT / "tests/answers/formats/traffic.pdf", tmp_path / "upload/answers.pdf")
    environment = {"HOME": UNWRITABLE, "TMPDIR": str(tmp_path), "PATH": os.environ["PATH"]}
    environment["PYTHONPATH"] = f"{tmp_path / 'modules'}:{ROOT}"
    check = [sys.executable, "-S", "-P", "-m", "grader", "check", "upload", "--device", "cpu", "--out", "out"]

    assert "65 / 65" in output_of(*check, cwd=tmp_path, env=environment)
    assert "missing-answer" not in {
        each["code"] for each in json.loads((tmp_path / "out/result.json").read_text())["findings"]
    }

    cache = tmp_path / f"matmul-grader-{os.geteuid()}"
    os.truncate(next(cache.rglob("libmmgrade.so")), 5000)
    next(cache.rglob("toolchain.json/toolchain.json")).unlink()
    assert "65 / 65" in output_of(*check, cwd=tmp_path, env=environment)


@pytest.mark.parametrize("damage", [Path.unlink, lambda path: os.truncate(path, 2)])
@pytest.mark.parametrize("name", ["part", ".sizes.json"])
def test_a_cached_folder_is_made_again_only_when_it_is_damaged(tmp_path, name, damage):
    made = []

    def get():
        return made_once(tmp_path / "entry", lambda folder: made.append((folder / "part").write_text("whole")))

    get(), get()
    assert len(made) == 1
    damage(tmp_path / "entry" / name)
    assert ((get() / "part").read_text(), len(made)) == ("whole", 2)


def test_headers_are_precompiled_again_when_the_c_library_is_updated(tmp_path):
    """g++ keeps its version then, and would mix the old declarations with the new."""
    header, compiler = tmp_path / "include/stdio.h", tmp_path / "bin/g++"
    wrapper = f'#!/bin/sh\nexec {shutil.which("g++")} -isystem {header.parent} "$@"\n'
    write_files(tmp_path, {"bin/g++": wrapper, "include/stdio.h": ""})
    compiler.chmod(0o755)
    environment = os.environ | {"PATH": f"{compiler.parent}:{os.environ['PATH']}", "XDG_CACHE_HOME": str(tmp_path)}
    ask = "from grader.cuda.compiler.toolchain import system_macros; print(system_macros()['RELEASE'])"
    for release in (1, 2):
        header.write_text(f"#include_next <stdio.h>\n#define RELEASE {release}\n")
        os.utime(header, (release, release))
        assert int(subprocess.check_output([sys.executable, "-c", ask], env=environment)) == release


def test_a_compiled_template_that_is_cut_short_anywhere_is_compiled_again(tmp_path):
    import jinja2

    def render():
        loader, cache = jinja2.DictLoader({"page": "{{ 6 * 7 }}"}), TemplateCache(str(tmp_path))
        return jinja2.Environment(loader=loader, bytecode_cache=cache).get_template("page").render()

    render()
    (stored,) = tmp_path.iterdir()
    for size in range(0, 120, 5):
        os.truncate(stored, size)
        assert render() == "42"


def test_a_temporary_cache_that_others_can_write_is_refused(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", UNWRITABLE)
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    paths.cache_folder().chmod(0o777)
    with pytest.raises(UsageError, match="XDG_CACHE_HOME"):
        paths.cache_folder()


def test_under_gvisor(tmp_path):
    gvisor = [*GVISOR, f"--root={tmp_path / 'state'}", "do"]
    if not shutil.which("runsc") or output_of(*gvisor, "/bin/echo", "works") != "works\n":
        pytest.skip("needs gVisor's runsc, and the right to use it")
    write_files(tmp_path / "upload", solution())
    check = [sys.executable, "-m", "grader", "check", tmp_path / "upload", "--device", "cpu", "--out", tmp_path / "out"]
    assert "65 / 65" in output_of(
        *gvisor, *check, env=os.environ | {"XDG_CACHE_HOME": str(paths.cache_folder().parent)}
    )


def test_the_sandbox_compiles_with_the_seccomp_header_of_linux_4_18(tmp_path):
    write_files(tmp_path, {"linux/seccomp.h": OLD_SECCOMP_HEADER})
    sources = (ROOT / "grader/sandbox/native").glob("*.cpp")
    assert output_of("g++", "-std=c++17", "-fsyntax-only", f"-I{tmp_path}", *sources) == ""


@pytest.mark.skipif("MMGRADE_TEST_TOOLCHAIN" not in os.environ, reason="MMGRADE_TEST_TOOLCHAIN names no other g++")
def test_with_another_toolchain(tmp_path):
    """The variable names a folder that has g++ and binutils under their plain names, such as those of RHEL 8."""
    search_path = os.pathsep.join([os.environ["MMGRADE_TEST_TOOLCHAIN"], os.environ["PATH"]])
    environment = os.environ | {"PATH": search_path, "XDG_CACHE_HOME": str(tmp_path)}
    write_files(tmp_path / "upload", solution())
    assert "65 / 65" in output_of(sys.executable, "-m", "grader", "check", "upload", cwd=tmp_path, env=environment)


@pytest.mark.parametrize(
    ("tools", "expected"),
    [
        (["dnf", "g++", "python3"], ["dnf install -y gcc-c++", "python3 -m venv"]),
        (["g++", "python3"], ["python3 -m venv"]),
        (["python3"], ["This image has no g++"]),
    ],
)
def test_gradescopes_setup_without_apt_get(tmp_path, tools, expected):
    """Each tool only says how it was called, so the script stops where it would first use the new environment."""
    folder = write_files(tmp_path / "bin", dict.fromkeys(tools, '#!/bin/sh\n[ "$1" = -c ] || echo "${0##*/} $*"\n'))
    for tool in tools:
        (folder / tool).chmod(0o755)
    for tool in ("rm", "mkdir"):
        (folder / tool).symlink_to(shutil.which(tool))
    environment = {"PATH": str(folder), "AUTOGRADER_ROOT": str(tmp_path)}
    said = output_of(shutil.which("bash"), TEMPLATES / "gradescope/setup.sh", env=environment)
    assert all(words in said for words in expected) and "apt-get" not in said
