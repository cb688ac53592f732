"""`mmgrade doctor`: whether this machine can grade, and how to get what it lacks."""

import importlib.util
import platform
import shutil
import sys
import tempfile
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Literal, NamedTuple

import typer

from grader.errors import UsageError
from grader.paths import EDITOR_BUNDLE, TEMPLATES, cache_folder
from grader.text import escape_control_characters

_TOOLS = ("g++", "as", "ld", "nm", "readelf", "ldd")
_WHEELS = ("cupy-cuda13x", "nvidia-cuda-nvrtc", "nvidia-cuda-runtime", "nvidia-cuda-cccl", "nvidia-cuda-crt")
_GET_TOOLS = "Debian, Ubuntu or WSL: sudo apt install g++ binutils. Fedora, RHEL: sudo dnf install gcc-c++ binutils."
_OWN_ENVIRONMENT = (
    "Install matmul-grader in an environment of its own. Where Python has no venv module, as on Colab: "
    "pip install virtualenv && virtualenv ENV && ENV/bin/pip install PATH_TO_MATMUL_GRADER"
)
_GET_LINUX = "On a Mac, open the project's dev container, or use Colab. On Windows, use WSL."
_GET_EDITOR = (
    "Only `serve` needs it. Install matmul-grader again where npm's registry can be reached: "
    "pip install -v --force-reinstall --no-deps --no-cache-dir PATH_OR_URL. That brings its own Node.js on x86-64 and "
    "arm64 with glibc 2.28 or later. Elsewhere, first install Node.js 18 or later with npm."
)
_GET_ROOM = "The temporary folder and the cache folder must have room, and allow programs to run."
_GET_LAYERS = (
    "`check` and `run` work. `grade` runs other people's code, so it refuses unless told to go on (see its --help). "
    "Linux 5.13 or later has both layers, unless a container hides them."
)


class DoctorRow(NamedTuple):
    """One line of the report: what was checked, what was found, and what to do about it."""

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


def _rows() -> Iterator[DoctorRow]:
    system = f"{platform.python_version()} on {platform.system()} {platform.machine()}"
    if sys.platform != "linux":
        yield DoctorRow("missing", "Python", f"{system}; the grader needs Linux", _GET_LINUX)
        return
    yield DoctorRow("ok", "Python", system)
    needs = [_compiler(), _nvrtc(), _cache()]
    yield from needs
    if all(row.state != "missing" for row in needs):
        yield from _trials()
    yield _numba()
    yield _editor()
    yield _gpu()
    yield _sandbox()


def _compiler() -> DoctorRow:
    from grader.cuda.compiler.toolchain import toolchain

    if absent := [tool for tool in _TOOLS if shutil.which(tool) is None]:
        return DoctorRow("missing", "Compiler", f"not on the PATH: {', '.join(absent)}", _GET_TOOLS)
    try:
        return DoctorRow("ok", "Compiler", f"g++ {toolchain().version}, with binutils")
    except UsageError:
        return DoctorRow("missing", "Compiler", "g++ does not work, or is not the GNU compiler", _GET_TOOLS)


def _nvrtc() -> DoctorRow:
    from importlib import metadata  # every command imports this file, and would wait for it

    if absent := [wheel for wheel in _WHEELS if not any(metadata.distributions(name=wheel))]:
        advice = "Install matmul-grader again with pip, which brings these. No CUDA toolkit is needed."
        return DoctorRow("missing", "NVRTC", f"not installed: {', '.join(absent)}", advice)
    binding = importlib.util.find_spec("cupy_backends")
    if binding is None or binding.origin is None:
        found = f"the files of {_WHEELS[0]} are gone. Uninstalling another CuPy removes them too."
        return DoctorRow("missing", "NVRTC", found, _OWN_ENVIRONMENT)
    if others := _other_cupy_packages(Path(binding.origin).parent.parent):
        found = f"{', '.join(others)} and {_WHEELS[0]} clash: they install the same files, and only one can work"
        return DoctorRow("missing", "NVRTC", found, _OWN_ENVIRONMENT)
    return DoctorRow("ok", "NVRTC", f"{metadata.version(_WHEELS[1])}, through CuPy {metadata.version(_WHEELS[0])}")


def _other_cupy_packages(folder: Path) -> list[str]:
    """Returns the builds of CuPy, other than ours, in the folder that CuPy is imported from."""
    from importlib import metadata

    names = {(package.name or "").lower().replace("_", "-") for package in metadata.distributions(path=[str(folder)])}
    builds = {name for name in names if name == "cupy" or name.startswith(("cupy-cuda", "cupy-rocm"))}
    return sorted(builds - {_WHEELS[0]})


def _cache() -> DoctorRow:
    try:
        return DoctorRow("ok", "Cache", str(cache_folder()))
    except (UsageError, OSError) as error:
        return DoctorRow("missing", "Cache", str(error))


def _trials() -> Iterator[DoctorRow]:
    """Does each kind of confined work once, so that the sandbox really reads and executes from every folder."""
    from grader.sandbox.refusals import SandboxRefusal

    trials: dict[str, tuple[Callable[[], None], str]] = {
        "Trial build": (partial(_run_trial, "trial.cu"), "a kernel and its host code compile and run"),
        "Trial Python": (partial(_run_trial, "trial.py"), "a program imports its libraries"),
        "Trial PDF": (_load_pdf_reader, "the reader of documents starts"),
    }
    for subject, (attempt, success) in trials.items():
        try:
            attempt()
        except (UsageError, OSError, RuntimeError) as error:
            advice = "" if isinstance(error, SandboxRefusal) else _GET_ROOM  # a refusal gives its own
            yield DoctorRow("missing", subject, str(error), advice)
            return
        yield DoctorRow("ok", subject, success)
    yield _this_folder()


def _run_trial(name: str) -> None:
    from grader.cuda.compiler import warm_up
    from grader.standalone import ProgramOptions, run_program
    from grader.standalone.sources import SourceSet

    warm_up()
    text = (TEMPLATES / "doctor" / name).read_text(encoding="utf-8")
    with tempfile.TemporaryDirectory(prefix="mmgrade-") as folder:
        result = run_program(SourceSet({name: text}, (name,)), ProgramOptions(Path(folder)))
    if result.status or result.findings:
        raise UsageError(" ".join(f"{each.title} {each.message}" for each in result.findings) or result.output)


def _load_pdf_reader() -> None:
    from grader.answers.reading.confined import run_confined

    run_confined(lambda: importlib.import_module("pdfminer.pdfpage").__name__, str)


def _this_folder() -> DoctorRow:
    from grader.sandbox import can_work_in

    if can_work_in(Path.cwd()):
        return DoctorRow("ok", "This folder", "`run` can use it")
    return DoctorRow("note", "This folder", "Landlock does not work on its file system, so `run` uses a copy of it")


def _numba() -> DoctorRow:
    from importlib import metadata

    if all(any(metadata.distributions(name=wheel)) for wheel in ("numba", "numba-cuda")):
        return DoctorRow(
            "ok", "Numba", f"{metadata.version('numba')}, with numba-cuda {metadata.version('numba-cuda')}"
        )
    advice = 'Only kernels in Numba need it. To get it, run this in the grader\'s folder: pip install ".[numba]"'
    return DoctorRow("note", "Numba", "not installed", advice)


def _editor() -> DoctorRow:
    if EDITOR_BUNDLE.is_file():
        return DoctorRow("ok", "Editor", "CodeMirror, for `serve`")
    return DoctorRow("note", "Editor", "not built: npm could not fetch it when this was installed", _GET_EDITOR)


def _gpu() -> DoctorRow:
    from grader.cuda.devices.gpu import gpu_name, gpu_problem

    if name := gpu_name():
        return DoctorRow("ok", "GPU", name)
    return DoctorRow(
        "note", "GPU", gpu_problem() or "none", "None is needed: kernels run on the CPU, with the same grade."
    )


def _sandbox() -> DoctorRow:
    from grader.sandbox import hides_private_files, missing_layers

    absent = missing_layers()
    if not absent:
        return DoctorRow("ok", "Sandbox", "Landlock, seccomp and resource limits")
    found = f"this kernel lacks {' and '.join(absent)}"
    if "Landlock" in absent and hides_private_files():
        found += "; student code runs as an unused user, and cannot read your private files"
    elif "Landlock" in absent:
        found += "; student code can read your private files"
    return DoctorRow("note", "Sandbox", found, _GET_LAYERS)
