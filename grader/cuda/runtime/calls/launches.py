"""The CUDA calls that launch kernels, or ask about them."""

import struct

from msgspec.structs import replace

from grader.cuda.compiler.nvrtc import ARCHITECTURE
from grader.cuda.devices.interface import Fault, Launch, LaunchReport
from grader.cuda.python.messages import KernelArgument
from grader.cuda.runtime import hardware
from grader.cuda.runtime.arguments import as_read, is_other_type, misfits
from grader.cuda.runtime.context import CudaContext, handles
from grader.cuda.runtime.errors import KILLED, CallFailed, CudaError, RunEnded, broke_protocol, unsupported
from grader.cuda.runtime.host.channel import decoded_message, signed
from grader.cuda.runtime.launch_cache import LaunchCache
from grader.cuda.runtime.limits import MIB
from grader.cuda.runtime.state.memory import MemoryBlock
from grader.cuda.runtime.state.pending import WORD, WordUse
from grader.cuda.runtime.state.streams import StreamWork
from grader.cuda.runtime.state.symbols import KernelAttributes
from grader.cuda.runtime.timing import NOMINAL_MILLISECONDS
from grader.cuda.runtime.trace import Ending, Misfit
from grader.records import Dim3

_STICKY = {
    "illegal-address": CudaError.IllegalAddress,
    "stack-overflow": CudaError.IllegalAddress,
    "misaligned": CudaError.MisalignedAddress,
    "assert": CudaError.Assert,
    "trap": CudaError.LaunchFailure,
}
_MAX_UNPRINTED = 8 * MIB  # as a GPU does, we drop what does not fit until the host waits
_MAX_DYNAMIC_SHARED = 8  # a cudaFuncAttribute
_REGISTERS = 32  # a usual number; PTX does not fix it


@handles("launch", "launch")
def launch(cuda: CudaContext) -> None:
    """Serves `kernel<<<...>>>(...)`. The request comes from the kernel's stub, so the stack says which it is."""
    stubs = (cuda.symbols.at(frame, "kernel") for frame in cuda.stack)
    depth, symbol = next(((depth, stub) for depth, stub in enumerate(stubs) if stub), (0, None))
    if symbol is None:
        raise unsupported("unknown-kernel")
    cuda.stack = cuda.stack[depth + 1 :]
    kernel = cuda.symbols.kernel(symbol)
    cuda.record(name=kernel.name)
    configured, *configuration = cuda.request.words
    if not configured:
        raise CallFailed("not-configured", CudaError.MissingConfiguration)
    _launch(cuda, kernel, configuration, _split_arguments(cuda.request.payload))


@handles("launch", "cudaLaunchKernel")
def launch_by_address(cuda: CudaContext, address: int, table: int) -> None:
    """Launches the kernel whose stub is at `address`. `table` points to a pointer for each argument."""
    kernel = _kernel_at(cuda, address)
    cuda.record(name=kernel.name)
    sizes = kernel.parameter_sizes or ()
    pointers = struct.unpack(f"{len(sizes)}Q", cuda.host.read(table, 8 * len(sizes)))
    arguments = [bytes(cuda.host.read(pointer, size)) for pointer, size in zip(pointers, sizes, strict=True)]
    _launch(cuda, kernel, list(cuda.request.words[2:]), arguments)


@handles("launch", "launchKernel")
def launch_from_python(cuda: CudaContext, handle: int, is_packed: int) -> None:
    """Launches a kernel as the driver does, which takes each parameter's bytes whatever was meant."""
    kernel = _kernel_at(cuda, handle)
    given = decoded_message(cuda.request.payload, list[KernelArgument])
    cuda.record(name=kernel.name, misfits=misfits(kernel.parameters, given, bool(is_packed)))
    for position, (parameter, argument) in enumerate(zip(kernel.parameters, given, strict=False), 1):
        if argument.form != "value":
            cuda.passed_as[int.from_bytes(argument.data[:8], "little")] = position, parameter
    _launch(cuda, kernel, list(cuda.request.words[2:]), as_read(kernel.parameters, given, bool(is_packed)))


@handles("query", "readAs")
def read_as(cuda: CudaContext, address: int) -> None:
    """Holds the dtype that untyped memory is copied back as against the parameter that it was last passed for."""
    position, parameter = cuda.passed_as.get(address, (0, None))
    if parameter and is_other_type(dtype := cuda.request.text[:20], parameter):
        cuda.record(misfits=(Misfit("copy-type", position, parameter.name, parameter.element or "", dtype),))


def _split_arguments(payload: bytes) -> list[bytes]:
    """Returns the arguments in a payload, where each is its size in four bytes and then its bytes."""
    arguments, at = [], 0
    while at < len(payload):
        end = at + 4 + int.from_bytes(payload[at : at + 4], "little")
        if end > len(payload):
            raise broke_protocol()
        arguments.append(payload[at + 4 : end])
        at = end
    return arguments


def _launch(cuda: CudaContext, kernel: KernelAttributes, configuration: list[int], arguments: list[bytes]) -> None:
    cuda.meter.count_launch()
    shared, stream = configuration[6:8]
    translated = tuple(_with_device_pointers(cuda, argument) for argument in arguments)
    launch = Launch(kernel.entry, _dim3(configuration[:3]), _dim3(configuration[3:6]), shared, translated)
    cuda.record(launch=launch)
    if kernel.parameter_sizes not in (None, tuple(map(len, arguments))):
        raise unsupported("parameter-sizes", kernel.name)
    refusal = hardware.launch_refusal(launch, kernel.max_threads, kernel.max_dynamic_shared)
    if refusal and cuda.check_launches:
        cuda.record(refusal=refusal)
        raise CallFailed(refusal.cause)  # before CUDA 13, most of these were cudaErrorInvalidConfiguration
    work = cuda.enqueue(stream)
    if not cuda.sticky_error and not cuda.dry_run:
        _apply_report(cuda, work, _execute(cuda, launch, work))


def _dim3(sides: list[int]) -> Dim3:
    x, y, z = (side & 0xFFFFFFFF for side in sides)
    return x, y, z


def _with_device_pointers(cuda: CudaContext, argument: bytes) -> bytes:
    """Replaces the host's pointers to registered memory, which our devices keep at another address."""
    if len(argument) % 8 or all(block.owns_host_pages for block in cuda.memory.shared_with_host):
        return argument
    words = [word for (word,) in struct.iter_unpack("Q", argument)]
    moved = [found[0].address + found[1] if (found := cuda.memory.find(word)) else word for word in words]
    return struct.pack(f"{len(moved)}Q", *moved)


def _execute(cuda: CudaContext, launch: Launch, work: StreamWork) -> LaunchReport:
    """Runs a launch, records it, and moves the events' clock on."""
    if _only_repeats_last_launch(cuda, launch, work):
        report = cuda.device.launch(launch)
        cuda.record(report=replace(report, touched=()))
    else:
        report = _run_and_track_memory(cuda, launch, work)
        cuda.record(report=report)
    cuda.last_launch = work, report
    cuda.streams.milliseconds += cuda.launch_timer(launch, report) - NOMINAL_MILLISECONDS  # queueing it added that
    return report


def _only_repeats_last_launch(cuda: CudaContext, launch: Launch, work: StreamWork) -> bool:
    """Returns whether the launch is a cached repeat of the one just before it, with nothing new to track."""
    if not isinstance(cuda.device, LaunchCache) or cuda.last_launch is None:
        return False
    last_work, last_report = cuda.last_launch
    if not cuda.streams.directly_follows(work, last_work) or cuda.device.known_report(launch) is not last_report:
        return False
    shared = {block.device_base or block.address for block in cuda.memory.shared_with_host}
    return shared.isdisjoint(touched.address for touched in last_report.touched)


def _run_and_track_memory(cuda: CudaContext, launch: Launch, work: StreamWork) -> LaunchReport:
    """Brings the memory that the host shares up to date, runs the launch, and records what it used."""
    for symbol in cuda.symbols.variables(managed=True):
        cuda.variable(symbol)
    shared = cuda.memory.shared_with_host  # all of it, since a kernel can follow a pointer to any
    partly_unset = [block for block in shared if cuda.pending.upload(block, 0, block.size)]
    before = {block: cuda.pending.snapshot(block) for block in shared}
    report = _launch_on_device(cuda, launch)
    described: dict[MemoryBlock, int] = {}  # how many of its first words the report describes
    for touched in report.touched:
        if (found := cuda.memory.find(touched.address)) and cuda.pending.tracks(found[0]):
            use = WordUse(0, touched.loads > 0, touched.writer >= 0, touched.before != touched.after)
            cuda.pending.record_use(found[0], work, use, by_kernel=True)
            described[found[0]] = len(touched.after)
    # A real GPU does not say what it touched, and the CPU device describes only the start of a large allocation.
    for block, contents in before.items():
        if block in described or not report.touched:
            cuda.pending.record_changes(block, work, contents, described.get(block, 0))
            if block in partly_unset:
                cuda.pending.count_as_set(block, WORD * described.get(block, 0))
    return report


def _launch_on_device(cuda: CudaContext, launch: Launch) -> LaunchReport:
    """Runs a launch. One that has finished before is not endless: a timing loop has used up the device's steps."""
    report = cuda.device.launch(launch)
    if report.fault is None:
        cuda.finished_launches.add(launch)
    elif (report.fault.kind == "never-finishes" or report.fault.reason == "slow") and launch in cuda.finished_launches:
        return replace(report, fault=Fault("unsupported", reason="repeated-launch"))
    return report


def _apply_report(cuda: CudaContext, work: StreamWork, report: LaunchReport) -> None:
    """Queues the kernel's output. A fault then fails later calls, as on a GPU, or ends the run."""
    if report.output and sum(len(text) for _, text in cuda.kernel_output) < _MAX_UNPRINTED:
        cuda.kernel_output.append((work.number, report.output))
    if (fault := report.fault) is None:
        return
    if fault.kind not in _STICKY:
        ending = Ending(
            "unsupported" if fault.kind == "unsupported" else "timed-out",
            KILLED,
            fault.detail,
            fault.place,
            fault=fault,
        )
        raise RunEnded(ending, cuda.stack)
    cuda.sticky_error = _STICKY[fault.kind]


def _kernel_at(cuda: CudaContext, address: int) -> KernelAttributes:
    symbol = cuda.symbols.at(address - cuda.request.base, "kernel")
    if symbol is None:
        raise CallFailed("not-a-kernel", CudaError.InvalidDeviceFunction)
    return cuda.symbols.kernel(symbol)


@handles("query", "cudaFuncGetAttributes")
def kernel_attributes(cuda: CudaContext, pointer: int, address: int) -> None:
    """Fills in a cudaFuncAttributes."""
    kernel = _kernel_at(cuda, address)
    numbers = (
        kernel.max_threads,
        _REGISTERS,
        ARCHITECTURE,
        hardware.COMPUTE_CAPABILITY,
        0,
        kernel.max_dynamic_shared,
        -1,
    )
    cuda.return_value(pointer, "3Q7i", kernel.static_shared, 0, 0, *numbers)


@handles("other", "cudaFuncSetAttribute")
def set_attribute(cuda: CudaContext, address: int, attribute: int, value: int) -> None:
    """Sets a kernel's limit on dynamic shared memory. Other attributes only affect speed."""
    kernel = _kernel_at(cuda, address)
    if attribute == _MAX_DYNAMIC_SHARED:
        if kernel.static_shared + value > hardware.MAX_SHARED_BYTES:
            raise CallFailed("too-much-shared-memory")
        kernel.max_dynamic_shared = value


@handles("query", "cudaOccupancyMaxActiveBlocksPerMultiprocessor")
def occupancy(cuda: CudaContext, pointer: int, address: int, threads: int, shared: int) -> None:
    """Gives the number of such blocks that fit on one SM."""
    kernel = _kernel_at(cuda, address)
    if signed(threads) < 1:
        raise CallFailed("empty-launch")
    blocks = hardware.resident_blocks(threads, kernel.static_shared + shared)
    cuda.return_value(pointer, "i", blocks if threads <= kernel.max_threads else 0)


@handles("query", "cudaOccupancyMaxPotentialBlockSize")
def best_block_size(cuda: CudaContext, blocks: int, threads: int, address: int, shared: int, limit: int) -> None:
    """Gives the largest block that the kernel allows, and the number of those that fill the GPU."""
    kernel = _kernel_at(cuda, address)
    size = max(min(kernel.max_threads, limit or hardware.MAX_THREADS), 1)
    cuda.return_value(
        blocks, "i", hardware.MULTIPROCESSORS * hardware.resident_blocks(size, kernel.static_shared + shared)
    )
    cuda.return_value(threads, "i", size)
