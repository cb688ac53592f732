"""Two devices that run the same PTX: an interpreter on the CPU, and a real GPU. `interface.py` says what they do."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from grader.cuda.devices.interface import DEFAULT_STEPS, MOST_OUTPUT, Device, Launch, LaunchReport
from grader.records import DeviceKind

__all__ = ["DEFAULT_STEPS", "open_device"]


@contextmanager
def open_device(
    kind: DeviceKind,
    ptx: str,
    steps: int = DEFAULT_STEPS,
    *,
    for_timing: bool = False,
    trace: bool = False,
    patient: bool = False,
    extra_bytes: int = 0,
    most_output: int = MOST_OUTPUT,
    on_progress: Callable[[int, int], None] | None = None,
    on_sample: Callable[[Launch, LaunchReport], None] | None = None,
) -> Iterator[Device]:
    """Loads the PTX on a fresh device of that kind. `ptx` may be "", for memory alone.

    A GPU stops a kernel after a time limit, and raises `GpuError` if it fails itself. With `for_timing` its code
    is as fast as nvcc's, and slower to load.

    The rest is for the CPU device. A kernel that uses up `steps` without storing anything new counts as never
    finishing, and so does a run that needs eight times as many in all, unless the device is `patient`. That one is
    for a person's own program, and compiles long launches. `trace` makes every launch a traced one, and `extra_bytes`
    adds to the memory. `on_progress` is called now and then with the blocks that a launch has done, and the blocks in
    its grid. `on_sample` gets the hazards of a long launch's sample, before the rest runs. A device that is not patient
    drops what a launch prints after `most_output` characters.
    """
    # Each is imported only when needed: the GPU's worker process imports this package, and never interprets.
    if kind == "gpu":
        from grader.cuda.devices.gpu import open_gpu

        with open_gpu(ptx, for_timing=for_timing) as device:
            yield device
    elif patient:
        from grader.cuda.devices.cpu.patient import PatientCpuDevice

        yield PatientCpuDevice(ptx, steps, extra_bytes=extra_bytes, on_progress=on_progress, on_sample=on_sample)
    else:
        from grader.cuda.devices.cpu import CpuDevice

        yield CpuDevice(
            ptx, steps, trace=trace, extra_bytes=extra_bytes, most_output=most_output, on_progress=on_progress
        )
