"""Opens the device on which a program's own `main` runs its kernels."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from msgspec import Struct

from grader.cuda.compiler.artefacts import DeviceSide
from grader.cuda.devices import DEFAULT_STEPS, open_device
from grader.cuda.devices.gpu import GpuError
from grader.cuda.devices.interface import Device, Launch
from grader.cuda.runtime.hardware import MEMORY_BYTES
from grader.cuda.runtime.launch_cache import LaunchCache
from grader.errors import UsageError
from grader.records import DeviceKind
from grader.standalone.free_memory import free_memory

_INTERACTIVE_STEPS = 10 * DEFAULT_STEPS  # a person may try large sizes, sees progress, and can press Ctrl-C
_COPIES_OF_MEMORY = 3  # the program usually has one of its own, and our marks and backups take as much again


class KernelProgress(Struct, frozen=True):
    """How far the CPU device has got with a launch."""

    kernel: str
    launch: int  # 1 for the first that was not skipped as a repeat
    blocks_done: int
    blocks: int


@contextmanager
def program_device(
    code: DeviceSide, kind: DeviceKind, interactive: bool, on_progress: Callable[[KernelProgress], None]
) -> Iterator[Device]:
    """Yields a device with the program's kernels. An `interactive` run gets all the memory and time that it wants."""
    names = {kernel.entry: kernel.name for kernel in code.kernels}
    started: list[str] = []

    def on_launch(launch: Launch) -> None:
        started.append(names.get(launch.entry, launch.entry))

    def on_blocks(blocks_done: int, blocks: int) -> None:
        on_progress(KernelProgress(started[-1], len(started), blocks_done, blocks))

    ptx, steps = code.ptx or "", _INTERACTIVE_STEPS if interactive else DEFAULT_STEPS
    room = min(MEMORY_BYTES, free_memory() // _COPIES_OF_MEMORY) if interactive else 0
    try:
        with open_device(
            kind, ptx, steps, for_timing=True, patient=interactive, extra_bytes=room, on_progress=on_blocks
        ) as device:
            yield LaunchCache(device, ptx, on_launch) if kind == "cpu" else device
    except GpuError as error:
        raise UsageError(f"the GPU failed: {error}. `--device cpu` does not need it.") from None
