"""What people use instead."""

import os
import subprocess
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import chdir
from pathlib import Path

import numpy as np

from benchmarks.speed.measuring import MMGRADE, Peer, command, median
from benchmarks.speed.uploads import ROOT, Case
from grader.cores import core_count
from grader.rubric.inputs import TestInput

SIZES = (5, 8, 23, 32, 16)
SANITIZERS = ("memcheck", "racecheck", "initcheck", "synccheck")
TILE = 16
_OF_CASES: dict[str, Peer] = {}


def of_case(case: Case) -> Peer:
    """Returns the median of three nvcc builds of a case. They are made once, and serve every section."""
    if case.name not in _OF_CASES:
        words = ("nvcc", *case.nvcc.format(root=ROOT).split(), "-o", Path("built").resolve())
        with chdir(ROOT / case.nvcc_folder if case.nvcc_folder else case.write(is_faulty=False)):
            cost = median(command(*words if case.nvcc else (*MMGRADE, "--version"))[1] for _ in range(3))
        name = "`--version`" if not case.nvcc else "`nvcc -c`" if "-c" in words else "nvcc"
        _OF_CASES[case.name] = Peer(name, cost.seconds)
    return _OF_CASES[case.name]


def on_all_cores(work: Callable[[Path], bool], uploads: Sequence[Path]) -> float:
    """Returns the seconds that the work on every upload takes. It may fail only on the one that does not compile."""
    start = time.perf_counter()
    with ThreadPoolExecutor(core_count()) as pool:
        failed = [upload.name for upload, works in zip(uploads, pool.map(work, uploads), strict=True) if not works]
    seconds = time.perf_counter() - start
    assert all(name.startswith("typo-in-kernel") for name in failed), failed
    return seconds


def build(upload: Path) -> bool:
    """Builds an upload to `mp1.1`. One that nvcc rejects fails early, which only flatters the peer."""
    return _run(upload, "nvcc", "-I.", "-o", "matrixmul", "matrixmul.cu", "matrixmul_gold.cpp")


def usual_script(upload: Path) -> bool:
    """Builds and runs an upload at five sizes, and then runs the sanitizer's tools on it."""
    header = (upload / "matrixmul.h").read_text()
    for size in SIZES:
        (upload / "matrixmul.h").write_text(header.replace("MATRIX_SIZE 16", f"MATRIX_SIZE {size}"))
        if not build(upload):
            return False
        _run(upload, "./matrixmul")
    for tool in SANITIZERS:
        _run(upload, "compute-sanitizer", "--tool", tool, "./matrixmul")
    return True


def numba_simulator(problem: TestInput) -> float:
    """The reference tiled kernel, for a square whose side is a multiple of the tile."""
    os.environ["NUMBA_ENABLE_CUDASIM"] = "1"
    global cuda  # the simulator swaps this name in the kernel's globals
    from numba import cuda, float32

    @cuda.jit
    def tiled(m, n, p):
        m_tile = cuda.shared.array((TILE, TILE), float32)  # the simulator tells these apart by their lines
        n_tile = cuda.shared.array((TILE, TILE), float32)
        x, y = cuda.threadIdx.x, cuda.threadIdx.y
        col, row = cuda.grid(2)
        total = 0.0
        for start in range(0, m.shape[1], TILE):
            m_tile[y, x], n_tile[y, x] = m[row, start + x], n[start + y, col]
            cuda.syncthreads()
            for k in range(TILE):
                total += m_tile[y, k] * n_tile[k, x]
            cuda.syncthreads()
        p[row, col] = total

    product, blocks = np.zeros(problem.m.shape, np.float32), problem.shape[0] // TILE
    start = time.perf_counter()
    tiled[(blocks, blocks), (TILE, TILE)](problem.m.astype(np.float32), problem.n.astype(np.float32), product)
    seconds = time.perf_counter() - start
    assert np.allclose(product, problem.m @ problem.n, atol=1e-3)
    return seconds


def _run(folder: Path, *command: str) -> bool:
    return subprocess.run(command, cwd=folder, capture_output=True, timeout=300).returncode == 0
