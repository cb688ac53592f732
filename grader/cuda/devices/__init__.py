"""Two devices that run the same PTX: an interpreter on the CPU, and a real GPU. `interface.py` says what they do."""

from collections.abc import Iterator
from contextlib import contextmanager

from grader.cuda.devices.interface import DEFAULT_STEPS, Device
from grader.records import DeviceKind

__all__ = ["DEFAULT_STEPS", "open_device"]


@contextmanager
def open_device(kind: DeviceKind, ptx: str, steps: int = DEFAULT_STEPS, *, trace: bool = False) -> Iterator[Device]:
    """Loads the PTX on a fresh device of that kind. `ptx` may be "", for memory alone.

    On the CPU device, a kernel that uses up `steps` without storing anything new counts as never finishing, and
    `trace` makes every launch a traced one. A GPU has a time limit instead, and raises `GpuError` if it fails.
    """
    # Each is imported only when needed: the GPU's worker process imports this package, and never interprets.
    if kind == "gpu":
        from grader.cuda.devices.gpu import open_gpu

        with open_gpu(ptx) as device:
            yield device
    else:
        from grader.cuda.devices.cpu import CpuDevice

        yield CpuDevice(ptx, steps, trace=trace)
