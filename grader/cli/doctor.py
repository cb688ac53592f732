"""`mmgrade doctor`: whether this machine can grade, and how to get what it lacks."""

import platform
import shutil
import sys
from collections.abc import Iterator
from importlib import metadata
from typing import Literal, NamedTuple

import typer

from grader.errors import UsageError
from grader.text import escape_control_characters

_TOOLS = ("g++", "as", "ld", "nm", "readelf", "ldd")
_WHEELS = ("cupy-cuda13x", "nvidia-cuda-nvrtc", "nvidia-cuda-runtime", "nvidia-cuda-cccl", "nvidia-cuda-crt")
_GET_TOOLS = "Debian, Ubuntu or WSL: sudo apt install g++ binutils. Fedora: sudo dnf install gcc-c++ binutils."
_GET_LINUX = "On a Mac, open the project's dev container, or use Colab. On Windows, use WSL."
_GET_LAYERS = (
    "`check` and `run` work. `grade` runs other people's code, so it refuses unless told to go on (see its --help). "
    "Linux 5.13 or later has both layers, unless a container hides them."
)


class Row(NamedTuple):
    state: Literal["ok", "note", "missing"]  # with anything missing, grading cannot work
    subject: str
    found: str
    advice: str = ""


def doctor() -> None:
    """Checks that this machine has all that grading needs."""
    can_grade = True
    for row in _rows():
        print(f"{row.state:<8}{row.subject:<13}{escape_control_characters(row.found)}", flush=True)
        if row.advice:
            print(f"{'':<21}{row.advice}")
        can_grade = can_grade and row.state != "missing"
    print("\nThis machine can grade." if can_grade else "\nThis machine cannot grade yet.")
    raise typer.Exit(0 if can_grade else 2)


def _rows() -> Iterator[Row]:
    system = f"{platform.python_version()} on {platform.system()} {platform.machine()}"
    if sys.platform != "linux":
        yield Row("missing", "Python", f"{system}; the grader needs Linux", _GET_LINUX)
        return
    yield Row("ok", "Python", system)
    needs = [_compiler(), _nvrtc()]
    yield from needs
    if all(row.state == "ok" for row in needs):
        yield _trial()
    yield _gpu()
    yield _sandbox()


def _compiler() -> Row:
    from grader.cuda.compiler.toolchain import toolchain

    if absent := [tool for tool in _TOOLS if shutil.which(tool) is None]:
        return Row("missing", "Compiler", f"not on the PATH: {', '.join(absent)}", _GET_TOOLS)
    try:
        return Row("ok", "Compiler", f"g++ {toolchain().version}, with binutils")
    except UsageError:
        return Row("missing", "Compiler", "g++ does not work, or is not the GNU compiler", _GET_TOOLS)


def _nvrtc() -> Row:
    if absent := [wheel for wheel in _WHEELS if not any(metadata.distributions(name=wheel))]:
        advice = "Install matmul-grader again with pip, which brings these. No CUDA toolkit is needed."
        return Row("missing", "NVRTC", f"not installed: {', '.join(absent)}", advice)
    return Row("ok", "NVRTC", f"{metadata.version(_WHEELS[1])}, through CuPy {metadata.version(_WHEELS[0])}")


def _trial() -> Row:
    from grader.cuda.compiler import Project, warm_up
    from grader.cuda.compiler.toolchain import PRELUDES

    try:
        warm_up()
        with Project({"trial.cu": (PRELUDES / "trial.cu").read_text(encoding="utf-8")}, ["trial.cu"]) as project:
            host = project.host()
            device = project.device(host)
    except (UsageError, OSError) as error:
        advice = "The temporary folder and ~/.cache must have room, and allow programs to run."
        return Row("missing", "Trial build", str(error), advice)
    if host.library is None or not device.ptx_names:
        return Row("missing", "Trial build", "\n".join(each.text for each in host.diagnostics + device.diagnostics))
    return Row("ok", "Trial build", "a kernel and its host code compile")


def _gpu() -> Row:
    from grader.cuda.devices.gpu import gpu_name, gpu_problem

    if name := gpu_name():
        return Row("ok", "GPU", name)
    return Row("note", "GPU", gpu_problem() or "none", "None is needed: kernels run on the CPU, with the same grade.")


def _sandbox() -> Row:
    from grader.sandbox import hides_private_files, missing_layers

    absent = missing_layers()
    if not absent:
        return Row("ok", "Sandbox", "Landlock, seccomp and resource limits")
    found = f"this kernel lacks {' and '.join(absent)}"
    if "Landlock" in absent and hides_private_files():
        found += "; student code runs as an unused user, and cannot read your private files"
    elif "Landlock" in absent:
        found += "; student code can read your private files"
    return Row("note", "Sandbox", found, _GET_LAYERS)
