"""Stand-ins for CuPy, PyCUDA and the host side of Numba, which send their work down the runtime's channel.

`modules` serves the imports. `driver` and `device_array` have what the libraries share, and `arrays` each one's array.
To add a call, put it in its library's `define_modules` or in `numba_host.install`, and add an expression and its
result to tests/python/libraries/. A name that is not there ends the run through `runtime.lack`.
"""

import sys
from collections.abc import Sequence
from typing import Any

import numpy as np

from grader.cuda.python.guest.libraries import arrays, cupy_cuda, driver, pycuda_modules
from grader.cuda.python.guest.libraries.modules import StandInFinder

__all__ = ["arrays", "install", "launch_any"]


def install(with_numba: bool) -> None:
    """Puts the stand-ins in place of the libraries. It imports all that they need of ours, and makes no CUDA call."""
    cupy_cuda.define_modules()
    pycuda_modules.define_modules()
    sys.meta_path.insert(0, StandInFinder())
    if with_numba:
        vars(np).setdefault("row_stack", np.vstack)  # numba-cuda asks for it, and NumPy 2.5 lacks it
        sys.modules["ml_dtypes"] = None  # type: ignore[assignment]  # optional to Numba, and a third of its start
        from grader.cuda.python.guest.libraries import numba_host

        del sys.modules["ml_dtypes"]
        numba_host.install()


def launch_any(
    kernel: Any, grid: Sequence[int], block: Sequence[int], shared_bytes: int, arguments: Sequence[Any]
) -> bool:
    """Launches a kernel of any of the libraries. Returns False if it is no kernel."""
    grid, block = driver.three_sides(grid), driver.three_sides(block)
    numba_kernels = sys.modules.get(f"{__name__}.numba_kernels")
    if isinstance(kernel, cupy_cuda.RawKernel):
        kernel(grid, block, arguments, shared_mem=shared_bytes)
    elif isinstance(kernel, pycuda_modules.PycudaFunction):
        kernel(*arguments, grid=grid, block=block, shared=shared_bytes)
    elif numba_kernels and isinstance(kernel, numba_kernels.KernelDispatcher):
        kernel[grid, block, 0, shared_bytes](*arguments)
    else:
        return False
    return True
