"""Builds a program with nvcc or with our compiler, and keeps nvcc's verdicts so that the tests need no nvcc."""

import re
import subprocess
import tempfile
from pathlib import Path

import yaml

from grader.cuda.compiler import Project
from grader.cuda.compiler.artefacts import Diagnostic

HERE = Path(__file__).parent
PROGRAMS = {path.stem: path for path in sorted((HERE / "programs").iterdir())}
RECORDED = HERE / "nvcc.yaml"
DIFFERENCES = HERE / "differences.yaml"


def sources_of(name: str) -> dict[str, str]:
    """Returns a program's files. It is one .cu file, or a folder whose first unit is main.cu."""
    path = PROGRAMS[name]
    if path.is_file():
        return {"main.cu": path.read_text(encoding="utf-8")}
    files = sorted(file for file in path.rglob("*") if file.is_file())
    return {str(file.relative_to(path)): file.read_text(encoding="utf-8") for file in files}


def nvcc_verdict(name: str) -> str:
    """Returns "builds" or "fails". A first line such as `// nvcc -arch=sm_80 kernel.cu` gives nvcc more arguments."""
    sources = sources_of(name)
    options = re.match(r"// nvcc (.*)", sources["main.cu"])
    with tempfile.TemporaryDirectory() as folder:
        for file, text in sources.items():
            (Path(folder) / file).parent.mkdir(exist_ok=True)
            (Path(folder) / file).write_text(text, encoding="utf-8")
        command = ["nvcc", "main.cu", *(options[1].split() if options else [])]
        return "fails" if subprocess.run(command, cwd=folder, capture_output=True).returncode else "builds"


def our_verdict(name: str) -> tuple[str, Diagnostic | None]:
    """Returns "builds", "fails" or "unsupported", and the first failure. We are told only of main.cu."""
    with Project(sources_of(name), ["main.cu"]) as project:
        host = project.host()
        device = project.device(host)
    failures = [each for each in (*host.diagnostics, *device.diagnostics) if each.kind != "warning"]
    if not failures:
        is_whole = all(symbol.name in device.ptx_names for symbol in host.symbols if symbol.kind == "kernel")
        return "builds" if is_whole else "loses a kernel", None
    first = min(failures, key=lambda failure: failure.kind != "error")
    return "fails" if first.kind == "error" else first.kind, first


def expected_verdicts() -> dict[str, str]:
    """Returns nvcc's recorded verdict on each program, or ours where differences.yaml gives a reason for it."""
    expected: dict[str, str] = yaml.safe_load(RECORDED.read_text(encoding="utf-8"))
    for verdict, reasons in yaml.safe_load(DIFFERENCES.read_text(encoding="utf-8")).items():
        expected |= dict.fromkeys(reasons, verdict)
    return expected
