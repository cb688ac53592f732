"""Times `run` of a whole program at large sizes, from start to exit, and the CPU device against Numba's simulator."""

import statistics
import time
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from benchmarks.speed import peers
from benchmarks.speed.measuring import MMGRADE, Cost, Peer, command, header, measured, median, row
from benchmarks.speed.uploads import HERE
from grader.cuda.devices.cpu import CpuDevice
from grader.experiments.products.reference import reference_launch, reference_ptx, upload
from grader.rubric.inputs import probe

TILE, REPEATS = 16, 3
SOURCE = HERE / "large.cu"


class Program(NamedTuple):
    """One build of large.cu."""

    kernel: str
    side: int
    define: str = "TYPE=float"

    @property
    def options(self) -> tuple[str, ...]:
        """The options that choose it, for nvcc and for `run`."""
        return f"-DKERNEL={self.kernel}", f"-DSIDE={self.side}", f"-D{self.define}"

    def matrices(self) -> tuple[np.ndarray, np.ndarray]:
        """Returns the two that it multiplies."""
        numbers = np.arange(self.side**2).reshape(self.side, self.side)
        return (numbers % 7 - 3).astype(np.float32), (numbers % 5 - 2).astype(np.float32)

    def verify(self, printed: str) -> None:
        """Fails unless it printed the true product's checksum."""
        product = np.matmul(*self.matrices()).ravel()
        assert printed == f"{(np.abs(product).astype(float) * (1 + np.arange(len(product)) % 11)).sum():.0f}\n", printed


TILED = Program("tiled", 2048)
OTHERS = {
    "Naive": Program("naive", 2048),
    "Tiled": Program("tiled", 2000),
    "Tiled, launched 100 times": Program("tiled", 2048, "REPEATS=100"),
    "Tiled, in `double`": Program("tiled", 2048, "TYPE=double"),
    "Tiled, in `int`": Program("tiled", 2048, "TYPE=int"),
    "Tiled, in `half`": Program("tiled", 1024, "TYPE=half"),
    "Tiled, on managed memory": Program("tiled", 2048, "MANAGED"),
    "8 x 8 cells a thread, with `float4` loads": Program("blocked", 4096),
}


def other_programs() -> None:
    """Times other kernels and sizes without a GPU, against nvcc's build alone."""
    _run(Program("tiled", 512), "cpu")  # builds our own C++
    peer = Peer("nvcc's build alone", median(_nvcc_build() for _ in range(REPEATS)).seconds)
    header()
    for name, program in OTHERS.items():
        row(f"{name}, at {program.side:,}", _run(program, "cpu"), peer)


def against_pocl() -> None:
    """Times all of `run` for a large tiled product, against the launch alone in PoCL."""
    _in_turns("cpu", "The launch alone in PoCL, which checks nothing", _pocl)


def against_nvcc() -> None:
    """Times all of `run` for a large tiled product on a GPU, against nvcc's build and run."""

    def build_and_run() -> float:
        built, (ran, cost) = _nvcc_build(), command("./large")
        TILED.verify(ran.stdout)
        return built.seconds + cost.seconds

    _in_turns("gpu", "nvcc's build and run", build_and_run)


def against_numba() -> None:
    """Times the CPU device on the tiled kernel, against Numba's simulator."""

    def launch() -> None:
        device = CpuDevice(ptx)
        assert device.launch(reference_launch(problem.shape, upload(device, problem))).counts.multiplies == 96**3

    problem, ptx = probe((96, 96, 96)), reference_ptx()
    ours = median(measured(launch, in_process=True)[1] for _ in range(7))
    header()
    row("The tiled kernel at 96 x 96", ours, Peer("Numba's CUDA simulator", peers.numba_simulator(problem)))


def _in_turns(device: str, name: str, peer: Callable[[], float]) -> None:
    """Prints the medians of ours and the peer's, after one run of each that is not counted."""
    ours, theirs = zip(*[(_run(TILED, device), peer()) for _ in range(1 + REPEATS)][1:], strict=True)
    header()
    row(f"Tiled, at {TILED.side:,}", median(ours), Peer(name, statistics.median(theirs)))


def _run(program: Program, device: str) -> Cost:
    ran, cost = command(*MMGRADE, "run", "--device", device, *program.options, SOURCE)
    program.verify(ran.stdout)
    assert "ran on the CPU device" not in ran.stderr, ran
    return cost


def _nvcc_build() -> Cost:
    return command("nvcc", *TILED.options, SOURCE, "-o", "large")[1]


def _pocl() -> float:
    """The launch alone, of a kernel that has been built and has run once at a small size."""
    import pyopencl as cl

    (platform,) = (each for each in cl.get_platforms() if each.name == "Portable Computing Language")
    context, side = cl.Context(platform.get_devices()), TILED.side
    queue, flags = cl.CommandQueue(context), cl.mem_flags.READ_WRITE | cl.mem_flags.COPY_HOST_PTR
    kernel = cl.Program(context, (HERE / "pocl.cl").read_text()).build().tiled
    (a, b), c = TILED.matrices(), np.zeros((side, side), np.float32)
    buffers = [cl.Buffer(context, flags, hostbuf=each) for each in (a, b, c)]
    kernel(queue, (side, side), (TILE, TILE), *buffers, np.int32(TILE)).wait()
    start = time.perf_counter()
    kernel(queue, (side, side), (TILE, TILE), *buffers, np.int32(side)).wait()
    seconds = time.perf_counter() - start
    cl.enqueue_copy(queue, c, buffers[2])
    assert np.array_equal(c, a @ b)
    return seconds
