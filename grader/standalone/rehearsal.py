"""A trial run on the CPU device, which decides whether a program may go to a real GPU.

A program that is unsafe stays on the CPU device, which can say what is wrong with it.
"""

import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from msgspec.structs import replace

from grader.cuda.runtime.trace import HostRun, RunMain


@contextmanager
def rehearsal_of(job: RunMain) -> Iterator[RunMain]:
    """Yields the same job, unseen and in a mirror of its folder, so that the program prints and writes only once."""
    with tempfile.TemporaryDirectory(prefix="mmgrade-") as scratch:
        mirror = Path(scratch)
        for entry in job.folder.iterdir():
            if entry in job.readable:  # it may be the output of an earlier run, to be written again
                shutil.copyfile(entry, mirror / entry.name)
            else:
                (mirror / entry.name).symlink_to(entry)
        arguments = tuple(_from_elsewhere(argument, job.folder) for argument in job.arguments)
        yield replace(job, arguments=arguments, folder=mirror, interactive=False, readable=(job.folder, *job.readable))


def _from_elsewhere(argument: str, folder: Path) -> str:
    """Returns the argument with any path that leads out of the folder made absolute."""
    return ",".join(str(folder / name) if name.startswith("../") else name for name in argument.split(","))


def is_fit_for_gpu(run: HostRun) -> bool:
    """Returns whether the CPU device saw nothing unsafe, until the program ended or was too much for it."""
    reports = [call.report for call in run.calls if call.report]
    has_hazard = any(hazard.kind != "early-exit" for report in reports for hazard in report.hazards)
    has_fault = any(report.fault and report.fault.kind != "unsupported" for report in reports)
    if has_hazard or has_fault or run.early_accesses:
        return False
    is_too_much = run.ending.kind == "unsupported" or run.ending.cause == "device-time"
    return is_too_much or (bool(reports) and run.ending.kind in ("returned", "exited"))
