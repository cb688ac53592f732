"""Finds how many registers each kernel needs. PTX does not say, so the kernels are assembled for one GPU."""

import re

from msgspec.structs import replace

from grader.cuda.compiler.artefacts import KernelResources
from grader.cuda.compiler.nvrtc.binding import NvrtcJob
from grader.cuda.compiler.nvrtc.client import NvrtcSession

_REPORT = re.compile(
    r"Function properties for (\S+)\n"
    r".*?(\d+) bytes stack frame, (\d+) bytes spill stores, (\d+) bytes spill loads\n"
    r".*?Used (\d+) registers"
)


def kernel_resources(job: NvrtcJob, nvrtc: NvrtcSession, architecture: int) -> dict[str, KernelResources]:
    """Repeats a compile down to machine code, and returns the assembler's report on each kernel by its PTX name."""
    log = nvrtc.compile(replace(job, assemble=True, architecture=architecture)).log
    return {entry: KernelResources(*map(int, numbers)) for entry, *numbers in _REPORT.findall(log)}
