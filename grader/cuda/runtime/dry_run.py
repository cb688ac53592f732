"""Finds the launches that host code makes, with no kernel run and no byte copied. Large inputs then cost nothing."""

from itertools import count

from grader.cuda.compiler.artefacts import DeviceSide, HostSide
from grader.cuda.devices.interface import Launch, LaunchReport
from grader.cuda.runtime.run import run_host
from grader.cuda.runtime.trace import CallFunction, RunMain

# Linux maps nothing here unasked, so the host can hold managed memory at the same addresses.
_FIRST_ADDRESS, _ADDRESSES_APART = 2 << 44, 1 << 33


class _EmptyDevice:
    """A `Device` that hands out addresses, and holds nothing."""

    def __init__(self) -> None:
        self._addresses = count(_FIRST_ADDRESS, _ADDRESSES_APART)

    def allocate(self, size: int) -> int:
        return next(self._addresses)

    def free(self, address: int) -> None: ...

    def write(self, address: int, data: bytes) -> None: ...

    def read(self, address: int, size: int) -> bytes:
        return bytes(size)

    def copy(self, to: int, source: int, size: int) -> None: ...

    def variable(self, name: str) -> tuple[int, int]:
        return next(self._addresses), _ADDRESSES_APART

    def launch(self, launch: Launch) -> LaunchReport:
        return LaunchReport()


def planned_launches(host: HostSide, code: DeviceSide, job: CallFunction | RunMain) -> tuple[Launch, ...]:
    """Returns the valid launches that the job makes before it ends or is stopped. Its buffers are left as zeros."""
    run = run_host(host, code, _EmptyDevice(), job, dry_run=True)
    return tuple(call.launch for call in run.calls if call.launch and not call.error)
