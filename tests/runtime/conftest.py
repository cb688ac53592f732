"""Real programs, built by the real compilers and run on the CPU device."""

from contextlib import ExitStack

import numpy as np
import pytest

from grader.cuda.compiler import Project
from grader.cuda.devices.cpu import CpuDevice
from grader.cuda.runtime.run import run_host
from grader.cuda.runtime.trace import CallFunction, RunMain
from grader.paths import REFERENCE


class Built:
    def __init__(self, project, sources, folder):
        self.sources, self.folder = sources, folder
        self.host = project.host()
        self.code = project.device(self.host)
        assert self.host.library and self.code.ptx, [
            each.text for each in self.host.diagnostics + self.code.diagnostics
        ]

    def main(self, *arguments, device=None, **options):
        device = device or CpuDevice(self.code.ptx)
        return run_host(self.host, self.code, device, RunMain(arguments, self.folder), **options)

    def call(self, job, device=None, code=None):
        return run_host(self.host, code or self.code, device or CpuDevice(self.code.ptx), job)

    def multiply(self, m, n, **options):
        p = bytes(4 * len(m) * n.shape[1])
        return self.call(CallFunction((m.tobytes(), n.tobytes(), p), (len(m), *n.shape), output=2), **options)

    def line(self, place):
        return self.sources[place.file].split("\n")[place.line - 1].strip()


@pytest.fixture(scope="module")
def build(tmp_path_factory):
    """Builds one file's text, or the skeleton's files together with the driver."""
    with ExitStack() as stack:

        def built(sources, driver=""):
            if isinstance(sources, str):
                sources, units = {"program.cu": sources}, ["program.cu"]
            else:
                units = ["matrixmul.cu", "matrixmul_gold.cpp"]
                driver = (REFERENCE / "driver.cpp").read_text() + (REFERENCE / "multiply_adapter.cpp").read_text()
            return Built(stack.enter_context(Project(sources, units, driver)), sources, tmp_path_factory.mktemp("run"))

        yield built


@pytest.fixture(scope="session")
def inputs():
    return np.random.default_rng(1).uniform(-1, 1, (2, 16, 16)).astype(np.float32)
