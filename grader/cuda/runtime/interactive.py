"""Runs a person's own `main` in their folder, on their terminal."""

import os
import shutil
import tempfile
from pathlib import Path

from grader.cuda.compiler.artefacts import DeviceSide, HostSide
from grader.cuda.devices import DEFAULT_STEPS
from grader.cuda.devices.cpu import CpuDevice
from grader.cuda.devices.gpu import GpuError, open_gpu
from grader.cuda.runtime.run import run_host
from grader.cuda.runtime.trace import HostRun, RunMain
from grader.errors import UsageError
from grader.records import DeviceKind

PATIENT_STEPS = 10 * DEFAULT_STEPS  # a person may try larger sizes than a rubric does, and can press Ctrl-C


def run_main(
    host: HostSide, code: DeviceSide, arguments: tuple[str, ...], folder: Path, device: DeviceKind
) -> tuple[HostRun, DeviceKind]:
    """Also says where it ran: a program that is not fit for the GPU stays on the CPU device, which can explain why."""
    assert code.ptx is not None
    job = RunMain(arguments, folder, interactive=True, readable=_named_files(arguments, folder))
    if device == "gpu" and _is_fit_for_gpu(_rehearsal(host, code, job)):
        try:
            with open_gpu(code.ptx) as gpu:
                return run_host(host, code, gpu, job), "gpu"
        except GpuError as error:
            raise UsageError(f"the GPU failed: {error}. `--device cpu` does not need it.") from None
    return run_host(host, code, CpuDevice(code.ptx, PATIENT_STEPS), job), "cpu"


def _named_files(arguments: tuple[str, ...], folder: Path) -> tuple[Path, ...]:
    """An input that the person names may be read wherever it is. libwb takes several, with commas between."""
    names = {name for argument in arguments for name in (argument, argument.partition("=")[2], *argument.split(","))}
    # Path.is_file raises for an argument that is too long to be a name.
    return tuple(folder / name for name in sorted(names) if os.path.isfile(folder / name))  # noqa: PTH113


def _rehearsal(host: HostSide, code: DeviceSide, job: RunMain) -> HostRun:
    """Unseen, and in a likeness of the folder, so that what the program prints and writes happens only once."""
    with tempfile.TemporaryDirectory(prefix="mmgrade-") as scratch:
        likeness = Path(scratch)
        for entry in job.folder.iterdir():
            if entry in job.readable:  # it may be the output of an earlier run, to be written again
                shutil.copyfile(entry, likeness / entry.name)
            else:
                (likeness / entry.name).symlink_to(entry)
        arguments = tuple(_from_elsewhere(argument, job.folder) for argument in job.arguments)
        unseen = RunMain(arguments, likeness, readable=(job.folder, *job.readable))
        return run_host(host, code, CpuDevice(code.ptx or "", PATIENT_STEPS), unseen)


def _from_elsewhere(argument: str, folder: Path) -> str:
    return ",".join(str(folder / name) if name.startswith("../") else name for name in argument.split(","))


def _is_fit_for_gpu(run: HostRun) -> bool:
    """The CPU device saw its kernels end safely, or met an instruction that it lacks."""
    reports = [call.report for call in run.calls if call.report]
    if not reports or run.early_accesses or any(h.kind != "early-exit" for report in reports for h in report.hazards):
        return False
    faults = {report.fault.kind for report in reports if report.fault}
    return faults == {"unsupported"} or (not faults and run.ending.kind in ("returned", "exited"))
