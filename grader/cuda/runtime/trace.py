"""What a run of the student's host code is asked to do, and what it was seen to do."""

from pathlib import Path
from typing import Literal

from msgspec import Struct

from grader.cuda.devices.interface import Launch, LaunchReport
from grader.records import Matrix, Place

MemoryKind = Literal["device", "managed", "pinned", "variable"]
Direction = Literal["HostToHost", "HostToDevice", "DeviceToHost", "DeviceToDevice", "Default"]
CallKind = Literal["allocate", "free", "copy", "set", "launch", "synchronize", "query", "other"]


class CallFunction(Struct, frozen=True):
    """Call the host function through the assignment's driver, with P zeroed."""

    m: Matrix
    n: Matrix


class RunMain(Struct, frozen=True):
    """Run `main` in `folder`, where it may read and write."""

    arguments: tuple[str, ...]
    folder: Path
    interactive: bool = False  # use our own standard streams, and allow a person's patience
    readable: tuple[Path, ...] = ()  # files outside `folder` that it may read


class Allocation(Struct, frozen=True):
    kind: MemoryKind
    address: int
    size: int
    place: Place | None
    freed: bool = False  # by the end of the run; cudaDeviceReset frees too
    callers: tuple[Place, ...] = ()


class Copy(Struct, frozen=True):
    """A copy as it was asked for, whether or not it worked."""

    to: int
    source: int
    size: int  # in all, over the rows of a 2-D copy
    direction: Direction


class Call(Struct, frozen=True):
    name: str  # "cudaMemcpy"; a launch has its kernel's name
    kind: CallKind
    place: Place | None  # of the call itself
    callers: tuple[Place, ...] = ()  # the student's lines that led there, innermost first
    error: str = ""  # "cudaErrorInvalidValue"
    inherited: bool = False  # the error only reports an earlier call's or kernel's
    cause: str = ""  # why it failed, as a key of templates/findings/calls.yaml
    address: int | None = None  # allocated, freed or set
    size: int | None = None
    copy: Copy | None = None
    launch: Launch | None = None
    # None if the launch was refused. In a run too long to keep whole, the later launches' `touched` are added up
    # into the last one's, so that sums and unions over the run stay true.
    report: LaunchReport | None = None
    refusal: str = ""  # why the launch was refused, as a sentence with the numbers


class EarlyAccess(Struct, frozen=True):
    """The host used managed or pinned memory before the work on it was synchronised."""

    address: int
    place: Place | None
    work: Place | None = None  # the launch or copy that had not been waited for
    by_stream: bool = False  # it was not the host but a launch or copy, in a stream that nothing orders after `work`


class Ending(Struct, frozen=True):
    # "returned": the function or `main` came back. "broke-protocol": it wrote garbage on our pipe.
    kind: Literal["returned", "exited", "crashed", "timed-out", "flooded", "broke-protocol", "unsupported", "no-main"]
    status: int = 0  # as a shell would give it
    detail: str = ""  # the signal's name, the limit that was passed, or the call that we lack
    place: Place | None = None
    address: int | None = None  # that a crash touched
    callers: tuple[Place, ...] = ()
    interrupted: bool = False  # `place` is only where it happened to be when we stopped it


class HostRun(Struct, frozen=True):
    ending: Ending
    output: str  # stdout, stderr and kernels' printf
    calls: tuple[Call, ...]
    allocations: tuple[Allocation, ...]
    early_accesses: tuple[EarlyAccess, ...] = ()
    # P when the function returned, exited or crashed; or what wbSolution received. None if neither is known.
    product: Matrix | None = None
    host_addresses: dict[str, int] = {}  # of the elements of "M", "N" and "P", where known
