"""Times `mmgrade run` of a whole program at 2,048 a side, from start to exit, against PoCL and against nvcc."""

import resource
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np

SIDE, TILE, REPEATS = 2048, 16, 3
PROGRAM = Path(__file__).with_name("large.cu")
TILED = ("-DKERNEL=tiled", f"-DSIDE={SIDE}")
OTHERS = {
    "naive": ("-DKERNEL=naive", "-DSIDE=2048"),
    "tiled, at 2,000": ("-DKERNEL=tiled", "-DSIDE=2000"),
    "tiled, 100 launches": (*TILED, "-DREPEATS=100"),
    "tiled, double": (*TILED, "-DTYPE=double"),
    "tiled, int": (*TILED, "-DTYPE=int"),
    "tiled, half, at 1,024": ("-DKERNEL=tiled", "-DSIDE=1024", "-DTYPE=half"),
    "8 x 8 cells a thread": ("-DKERNEL=blocked", "-DSIDE=2048"),
    "8 x 8 cells a thread, at 4,096": ("-DKERNEL=blocked", "-DSIDE=4096"),
    "tiled, at 4,096": ("-DKERNEL=tiled", "-DSIDE=4096"),
}


def matrices(side: int) -> tuple[np.ndarray, np.ndarray]:
    numbers = np.arange(side * side).reshape(side, side)
    return (numbers % 7 - 3).astype(np.float32), (numbers % 5 - 2).astype(np.float32)


def timed(scratch: Path, defines: tuple[str, ...], *commands: list[str]) -> float:
    """Runs the commands in turn. The last must print the true product's checksum, since a failure is quick."""
    start = time.perf_counter()
    outputs = [subprocess.run(each, cwd=scratch, capture_output=True, text=True, check=True) for each in commands]
    seconds = time.perf_counter() - start
    product = np.matmul(*matrices(next(int(each[7:]) for each in defines if each.startswith("-DSIDE=")))).ravel()
    expected = (np.abs(product).astype(float) * (1 + np.arange(len(product)) % 11)).sum()
    assert outputs[-1].stdout == f"{expected:.0f}\n", outputs[-1]
    assert "ran on the CPU device" not in outputs[-1].stderr, outputs[-1]
    return seconds


def ours(scratch: Path, device: str, defines: tuple[str, ...] = TILED) -> float:
    return timed(scratch, defines, [sys.executable, "-m", "grader", "run", "--device", device, *defines, str(PROGRAM)])


def nvcc(scratch: Path) -> float:
    return timed(scratch, TILED, ["nvcc", *TILED, str(PROGRAM), "-o", "large"], ["./large"])


def pocl() -> float:
    """The launch alone, of a kernel that has been built and has run once at a small size."""
    import pyopencl as cl

    (platform,) = (each for each in cl.get_platforms() if each.name == "Portable Computing Language")
    context = cl.Context(platform.get_devices())
    queue, flags = cl.CommandQueue(context), cl.mem_flags.READ_WRITE | cl.mem_flags.COPY_HOST_PTR
    kernel = cl.Program(context, PROGRAM.with_name("pocl.cl").read_text()).build().tiled
    (a, b), c = matrices(SIDE), np.zeros((SIDE, SIDE), np.float32)
    buffers = [cl.Buffer(context, flags, hostbuf=each) for each in (a, b, c)]
    kernel(queue, (SIDE, SIDE), (TILE, TILE), *buffers, np.int32(TILE)).wait()
    start = time.perf_counter()
    kernel(queue, (SIDE, SIDE), (TILE, TILE), *buffers, np.int32(SIDE)).wait()
    seconds = time.perf_counter() - start
    cl.enqueue_copy(queue, c, buffers[2])
    assert np.array_equal(c, a @ b)
    return seconds


def in_turns(first: Callable[[], float], second: Callable[[], float]) -> tuple[float, float]:
    """Returns the median time of each, after one run of each that is not counted."""
    times = [(first(), second()) for _ in range(1 + REPEATS)][1:]
    return statistics.median(each for each, _ in times), statistics.median(each for _, each in times)


def other_kernels(scratch: Path) -> None:
    """Times other kernels and sizes without a GPU."""
    for name, defines in OTHERS.items():
        before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
        seconds = ours(scratch, "cpu", defines)
        used = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before
        print(f"| `run`, no GPU: {name} | {seconds:.3g} s ({used:.3g} s of CPU) | | | |", flush=True)
