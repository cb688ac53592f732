"""Launching kernels, and asking about them."""

import struct

import numpy as np
from msgspec.structs import replace

from grader.cuda.compiler.nvrtc import ARCHITECTURE
from grader.cuda.devices.interface import Fault, Launch, LaunchReport
from grader.cuda.runtime import hardware
from grader.cuda.runtime.budget import KILLED, MIB
from grader.cuda.runtime.channel import garbled, signed
from grader.cuda.runtime.context import Context, handles
from grader.cuda.runtime.failures import Ended, Error, Refused
from grader.cuda.runtime.memory import Region
from grader.cuda.runtime.pending import Use, differing
from grader.cuda.runtime.program import Function
from grader.cuda.runtime.streams import Work
from grader.cuda.runtime.trace import Ending
from grader.records import Dim3

_STICKY = {
    "illegal-address": Error.IllegalAddress,
    "stack-overflow": Error.IllegalAddress,
    "misaligned": Error.MisalignedAddress,
    "assert": Error.Assert,
    "trap": Error.LaunchFailure,
}
_MAX_UNPRINTED = 8 * MIB
_MAX_DYNAMIC_SHARED = 8  # a cudaFuncAttribute
_REGISTERS = 32  # a usual number; PTX does not fix it


@handles("launch", "launch")
def launch(cuda: Context) -> None:
    """`kernel<<<...>>>(...)`. The request comes from the kernel's stub, so the stack says which kernel it is."""
    stubs = (cuda.program.symbol_at(frame, "kernel") for frame in cuda.frames)
    depth, symbol = next(((depth, stub) for depth, stub in enumerate(stubs) if stub), (0, None))
    if symbol is None:
        raise Ended(Ending("unsupported", KILLED, cause="unknown-kernel"))
    cuda.frames = cuda.frames[depth + 1 :]
    function = cuda.program.function(symbol)
    cuda.note(name=function.name)
    configured, *configuration = cuda.request.words
    if not configured:
        raise Refused("not-configured", Error.MissingConfiguration)
    _launch(cuda, function, configuration, _unpacked(cuda.request.payload))


@handles("launch", "cudaLaunchKernel")
def launch_by_address(cuda: Context, address: int, table: int) -> None:
    function = _function(cuda, address)
    cuda.note(name=function.name)
    sizes = function.parameter_sizes or ()
    pointers = struct.unpack(f"{len(sizes)}Q", cuda.host.read(table, 8 * len(sizes)))
    arguments = [cuda.host.read(pointer, size) for pointer, size in zip(pointers, sizes, strict=True)]
    _launch(cuda, function, list(cuda.request.words[2:]), arguments)


def _unpacked(payload: bytes) -> list[bytes]:
    arguments, at = [], 0
    while at < len(payload):
        end = at + 4 + int.from_bytes(payload[at : at + 4], "little")
        if end > len(payload):
            raise garbled()
        arguments.append(payload[at + 4 : end])
        at = end
    return arguments


def _launch(cuda: Context, function: Function, configuration: list[int], arguments: list[bytes]) -> None:
    cuda.meter.count_launch()
    shared, stream = configuration[6:8]
    translated = tuple(_with_device_pointers(cuda, argument) for argument in arguments)
    launch = Launch(function.entry, _dim3(configuration[:3]), _dim3(configuration[3:6]), shared, translated)
    cuda.note(launch=launch)
    if function.parameter_sizes not in (None, tuple(map(len, arguments))):
        raise Ended(Ending("unsupported", KILLED, function.name, cause="parameter-sizes"))
    broken = hardware.launch_refusal(launch, function.max_threads, function.max_dynamic_shared)
    if broken and cuda.check_launches:
        cuda.note(refusal=broken)
        raise Refused(broken.cause)  # before CUDA 13, most of these were cudaErrorInvalidConfiguration
    work = cuda.enqueue(stream)
    if not cuda.sticky:
        _conclude(cuda, work, _run(cuda, launch, work))


def _dim3(sides: list[int]) -> Dim3:
    x, y, z = (side & 0xFFFFFFFF for side in sides)
    return x, y, z


def _with_device_pointers(cuda: Context, argument: bytes) -> bytes:
    """A kernel may be given the host's own pointer to registered memory, which our devices have elsewhere."""
    if len(argument) % 8 or all(region.mapped for region in cuda.memory.shared_with_host):
        return argument
    words = [word for (word,) in struct.iter_unpack("Q", argument)]
    moved = [found[0].address + found[1] if (found := cuda.memory.find(word)) else word for word in words]
    return struct.pack(f"{len(moved)}Q", *moved)


def _run(cuda: Context, launch: Launch, work: Work) -> LaunchReport:
    for symbol in cuda.program.managed_variables():
        cuda.variable(symbol)
    shared = cuda.memory.shared_with_host  # all of it, since a kernel can follow a pointer to any
    for region in shared:
        cuda.pending.upload(region, 0, region.size)
    before = {region: cuda.device.read(region.address, region.size) for region in shared}
    report = _launched(cuda, launch)
    cuda.note(report=report)
    for region, use in (_uses_seen(cuda, report) if report.touched else _uses_inferred(cuda, before)).items():
        cuda.pending.note(region, work, use, by_kernel=True)
    return report


def _launched(cuda: Context, launch: Launch) -> LaunchReport:
    """Launches share a budget. If this one has finished before, it is a long timing loop that has spent it."""
    report = cuda.device.launch(launch)
    if report.fault is None:
        cuda.finished_launches.add(launch)
    elif report.fault.kind == "never-finishes" and launch in cuda.finished_launches:
        return replace(report, fault=Fault("unsupported", detail="the same launch, repeated so many times"))
    return report


def _uses_seen(cuda: Context, report: LaunchReport) -> dict[Region, Use]:
    uses = {}
    for touched in report.touched:
        if (found := cuda.memory.find(touched.address)) and cuda.pending.tracks(found[0]):
            uses[found[0]] = Use(0, touched.loads > 0, touched.writer >= 0, touched.before != touched.after)
    return uses


def _uses_inferred(cuda: Context, before: dict[Region, bytes]) -> dict[Region, Use]:
    """A real GPU does not say what it touched, but what it changed can be seen."""
    changes = {region: differing(old, cuda.device.read(region.address, region.size)) for region, old in before.items()}
    return {region: Use(0, np.zeros_like(changed), changed, changed) for region, changed in changes.items()}


def _conclude(cuda: Context, work: Work, report: LaunchReport) -> None:
    if report.output:
        cuda.printed.append((work.number, report.output))
        if sum(len(text) for _, text in cuda.printed) > _MAX_UNPRINTED:
            raise Ended(Ending("flooded", KILLED, cause="kernel-output", amount=_MAX_UNPRINTED))
    if (fault := report.fault) is None:
        return
    if fault.kind not in _STICKY:
        ending = Ending(
            "unsupported" if fault.kind == "unsupported" else "timed-out", KILLED, fault.detail, fault.place
        )
        raise Ended(ending, cuda.frames)
    cuda.sticky = _STICKY[fault.kind]


def _function(cuda: Context, address: int) -> Function:
    symbol = cuda.program.symbol_at(address - cuda.request.base, "kernel")
    if symbol is None:
        raise Refused("not-a-kernel", Error.InvalidDeviceFunction)
    return cuda.program.function(symbol)


@handles("query", "cudaFuncGetAttributes")
def attributes(cuda: Context, pointer: int, address: int) -> None:
    function, version = _function(cuda, address), ARCHITECTURE
    numbers = (function.max_threads, _REGISTERS, version, version, 0, function.max_dynamic_shared, -1)
    cuda.give(pointer, "3Q7i", function.static_shared, 0, 0, *numbers)


@handles("other", "cudaFuncSetAttribute")
def set_attribute(cuda: Context, address: int, attribute: int, value: int) -> None:
    function = _function(cuda, address)
    if attribute == _MAX_DYNAMIC_SHARED:
        if function.static_shared + value > hardware.MAX_SHARED_BYTES:
            raise Refused("too-much-shared-memory")
        function.max_dynamic_shared = value


@handles("query", "cudaOccupancyMaxActiveBlocksPerMultiprocessor")
def occupancy(cuda: Context, pointer: int, address: int, threads: int, shared: int) -> None:
    function = _function(cuda, address)
    if signed(threads) < 1:
        raise Refused("empty-launch")
    blocks = hardware.resident_blocks(threads, function.static_shared + shared)
    cuda.give(pointer, "i", blocks if threads <= function.max_threads else 0)


@handles("query", "cudaOccupancyMaxPotentialBlockSize")
def best_block(cuda: Context, blocks: int, threads: int, address: int, shared: int, limit: int) -> None:
    function = _function(cuda, address)
    size = max(min(function.max_threads, limit or hardware.MAX_THREADS), 1)
    cuda.give(blocks, "i", hardware.MULTIPROCESSORS * hardware.resident_blocks(size, function.static_shared + shared))
    cuda.give(threads, "i", size)
