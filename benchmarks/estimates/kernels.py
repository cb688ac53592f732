"""Reads a folder of kernels, and measures them with nvcc on this machine's GPU."""

import subprocess
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import msgspec

from grader.records import Shape

HARNESS = Path(__file__).with_name("harness.cu")
_PATIENCE_SECONDS = 30


class BenchmarkKernel(msgspec.Struct, frozen=True):
    """One entry of a folder's kernels.yaml. Its file defines `matmul(m, n, p, rows, inner, cols)`."""

    file: str
    size: int | Shape
    defines: dict[str, int | str] = {}
    type: str | dict[str, str] = "float"

    @property
    def shape(self) -> Shape:
        """The three sides."""
        return (self.size,) * 3 if isinstance(self.size, int) else self.size


def read_kernels(folder: Path) -> dict[str, BenchmarkKernel]:
    """Returns the kernels of a folder, by name."""
    return msgspec.yaml.decode((folder / "kernels.yaml").read_bytes(), type=dict[str, BenchmarkKernel])


def measure(folder: Path) -> dict[str, float]:
    """Returns the milliseconds of each kernel that computes the right product. They run one at a time."""
    kernels, times = read_kernels(folder), {}
    with tempfile.TemporaryDirectory() as scratch:

        def build(name: str) -> None:
            defines = kernels[name].defines | {"KERNEL": f'"{folder.resolve() / kernels[name].file}"'}
            options = [f"-D{macro}={value}" for macro, value in defines.items()]
            subprocess.run(["nvcc", "-O2", "-arch=native", *options, HARNESS, "-o", Path(scratch, name)], check=True)

        with ThreadPoolExecutor() as pool:
            list(pool.map(build, kernels))
        for name, kernel in kernels.items():
            command = [f"{scratch}/{name}", *map(str, kernel.shape)]
            run = subprocess.run(command, capture_output=True, timeout=_PATIENCE_SECONDS, check=False)
            if run.returncode:
                print(f"{name} failed, with status {run.returncode}")
            else:
                times[name] = float(run.stdout)
    return times
