"""Opens the device on which a program's own `main` runs its kernels."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from msgspec import Struct

from grader.cuda.compiler.artefacts import DeviceSide
from grader.cuda.devices import DEFAULT_STEPS, open_device
from grader.cuda.devices.checked_gpu import CheckedGpu, can_be_mirrored
from grader.cuda.devices.cpu import CpuDevice
from grader.cuda.devices.gpu import GpuError, open_gpu
from grader.cuda.devices.interface import Device, Launch, LaunchReport
from grader.cuda.runtime.hardware import MEMORY_BYTES
from grader.cuda.runtime.launch_cache import KEPT_BYTES, LaunchCache
from grader.cuda.runtime.trace import HostRun
from grader.errors import UsageError
from grader.records import DeviceKind
from grader.standalone.free_memory import free_memory
from grader.wording import sentence

_INTERACTIVE_STEPS = 10 * DEFAULT_STEPS  # a person may try large sizes, sees progress, and can press Ctrl-C
_COPIES_OF_MEMORY = 3  # the program usually has one of its own, and our marks and backups take as much again
ProgramDevice = LaunchCache | CheckedGpu


class KernelProgress(Struct, frozen=True):
    """How far the CPU device has got with a launch."""

    kernel: str
    launch: int  # 1 for the first that was not skipped as a repeat
    blocks_done: int
    blocks: int


@contextmanager
def program_device(
    code: DeviceSide,
    kind: DeviceKind,
    interactive: bool,
    on_progress: Callable[[KernelProgress], None],
    on_sample: Callable[[Launch, LaunchReport], None] | None = None,
) -> Iterator[ProgramDevice]:
    """Yields a device with the program's kernels. An `interactive` run gets all the memory and time that it wants."""
    names = {kernel.entry: kernel.name for kernel in code.kernels}
    started: list[str] = []

    def on_launch(launch: Launch) -> None:
        started.append(names.get(launch.entry, launch.entry))

    def on_blocks(blocks_done: int, blocks: int) -> None:
        if started:  # and not while the CPU device only looks at a launch that is for the GPU
            on_progress(KernelProgress(started[-1], len(started), blocks_done, blocks))

    ptx, steps = code.ptx or "", _INTERACTIVE_STEPS if interactive else DEFAULT_STEPS
    room = min(2 * MEMORY_BYTES, free_memory() // _COPIES_OF_MEMORY) if interactive else 0
    with open_device(
        "cpu", ptx, steps, patient=interactive, extra_bytes=room, on_progress=on_blocks, on_sample=on_sample
    ) as cpu:
        assert isinstance(cpu, CpuDevice)
        cached = LaunchCache(cpu, ptx, on_launch, max(KEPT_BYTES, min(room, MEMORY_BYTES) // 4))
        if kind == "cpu" or not can_be_mirrored(ptx):
            yield cached
            return
        try:
            with open_gpu(ptx, for_timing=True) as gpu:
                yield CheckedGpu(gpu, cpu, cached, ptx)
        except GpuError as error:
            raise UsageError(f"the GPU failed: {error}. `--device cpu` does not need it.") from None


def kind_at_end(device: Device) -> DeviceKind:
    """Returns "gpu" if a device from `program_device` has run every launch there."""
    return "gpu" if isinstance(device, CheckedGpu) and not device.has_left_gpu else "cpu"


def device_notes(asked: DeviceKind, used: DeviceKind, run: HostRun) -> list[str]:
    """Returns what a person should know of where their kernels ran, and of how closely they were watched."""
    notes = [sentence("devices.left-gpu")] if used != asked else []
    sampled = list(dict.fromkeys(call.name for call in run.calls if call.report and call.report.is_sampled))
    return notes + ([sentence(f"devices.sampled-on-{used}", kernels=sampled)] if sampled else [])
