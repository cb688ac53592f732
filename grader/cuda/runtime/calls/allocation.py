"""The CUDA calls that allocate and free memory."""

from grader.cuda.runtime.context import CudaContext, handles
from grader.cuda.runtime.errors import CallFailed, CudaError
from grader.cuda.runtime.hardware import PITCH_BYTES
from grader.cuda.runtime.state.memory import MemoryBlock
from grader.cuda.runtime.trace import MemoryKind


@handles("allocate", "cudaMalloc")
def allocate(cuda: CudaContext, pointer: int, size: int) -> None:
    """Allocates device memory."""
    _allocate(cuda, "device", pointer, size)


@handles("allocate", "cudaMallocAsync")
def allocate_in_stream(cuda: CudaContext, pointer: int, size: int, stream: int) -> None:
    """Allocates device memory, at once, after checking the stream."""
    cuda.streams.stream(stream)
    _allocate(cuda, "device", pointer, size)


@handles("allocate", "cudaMallocPitch")
def allocate_rows(cuda: CudaContext, pointer: int, pitch_pointer: int, width: int, height: int) -> None:
    """Allocates device memory for rows, each padded to the pitch."""
    pitch = width + -width % PITCH_BYTES
    _allocate(cuda, "device", pointer, pitch * height)
    cuda.return_value(pitch_pointer, "Q", pitch if height else 0)


@handles("allocate", "cudaMallocManaged")
def allocate_managed(cuda: CudaContext, pointer: int, size: int) -> None:
    """Allocates memory that both the host and kernels may use."""
    _allocate(cuda, "managed", pointer, size)


@handles("allocate", "cudaMallocHost", "cudaHostAlloc")
def allocate_pinned(cuda: CudaContext, pointer: int, size: int) -> None:
    """Allocates page-locked host memory, which kernels may use too."""
    _allocate(cuda, "pinned", pointer, size)


def _allocate(cuda: CudaContext, kind: MemoryKind, pointer: int, size: int) -> None:
    cuda.record(size=min(size, (1 << 64) - 1))
    cuda.return_value(pointer, "Q", 0)
    if size:
        take = cuda.memory.allocate if kind == "device" else cuda.memory.allocate_mapped
        block = take(kind, size, cuda.stack)
        cuda.record(address=block.address)
        cuda.return_value(pointer, "Q", block.address)


@handles("allocate", "cudaHostRegister")
def register(cuda: CudaContext, host: int, size: int) -> None:
    """Page-locks a range of the host's own memory."""
    cuda.record(size=size)
    if not size:
        raise CallFailed("not-host-memory")
    cuda.record(address=cuda.memory.register(host, size, cuda.stack).address)


@handles("free", "cudaHostUnregister")
def unregister(cuda: CudaContext, host: int) -> None:
    """Undoes cudaHostRegister, after waiting for the device."""
    found = cuda.memory.find(host)
    if not found or found[0].host != host or found[0].kind != "pinned" or found[0].owns_host_pages:
        raise CallFailed("not-registered", CudaError.HostMemoryNotRegistered)
    cuda.record(address=found[0].address)
    cuda.wait()
    cuda.release(found[0])


@handles("free", "cudaFree")
def free(cuda: CudaContext, pointer: int) -> None:
    """Frees device or managed memory, after waiting for the device."""
    if block := _to_free(cuda, pointer, pinned=False):
        cuda.wait()
        cuda.release(block)


@handles("free", "cudaFreeAsync")
def free_in_stream(cuda: CudaContext, pointer: int, stream: int) -> None:
    """Frees device memory without making the host wait."""
    if block := _to_free(cuda, pointer, pinned=False):
        cuda.enqueue(stream)
        cuda.release(block)


@handles("free", "cudaFreeHost")
def free_pinned(cuda: CudaContext, pointer: int) -> None:
    """Frees page-locked memory, after waiting for the device."""
    if block := _to_free(cuda, pointer, pinned=True):
        cuda.wait()
        cuda.release(block)


def _to_free(cuda: CudaContext, pointer: int, pinned: bool) -> MemoryBlock | None:
    """Returns the block that the pointer starts, or None for a null pointer. Any other pointer fails the call."""
    cuda.record(address=pointer)
    if not pointer:
        return None
    found = cuda.memory.find(pointer)
    if found is None and cuda.memory.was_freed(pointer):
        raise CallFailed("freed-twice")
    if found is None or (found[0].kind == "pinned" and not found[0].owns_host_pages):
        raise CallFailed("free-of-unpinned" if pinned else "free-of-host-pointer")
    block, offset = found
    if block.kind == "variable":
        raise CallFailed("free-of-variable")
    if pinned != (block.kind == "pinned"):
        raise CallFailed("free-of-unpinned" if pinned else "free-of-pinned")
    if offset:
        raise CallFailed("free-of-middle")
    return block


@handles("free", "cudaDeviceReset", "cudaThreadExit")
def reset(cuda: CudaContext) -> None:
    """Frees every allocation, and clears the errors."""
    cuda.wait()
    for block in cuda.memory.all_blocks:
        if not block.freed and block.kind != "variable":
            cuda.release(block)
    cuda.sticky_error = cuda.last_error = CudaError.Success


@handles("query", "cudaHostGetDevicePointer")
def device_pointer(cuda: CudaContext, pointer: int, host: int) -> None:
    """Gives the address at which kernels see page-locked memory."""
    found = cuda.memory.find(host)
    if not found or found[0].host is None:
        raise CallFailed("not-pinned")
    cuda.return_value(pointer, "Q", found[0].address + found[1])


@handles("other", "cudaMemPrefetchAsync", "cudaMemAdvise", "cudaStreamAttachMemAsync")
def advise(cuda: CudaContext, pointer: int) -> None:
    """Checks that the pointer is to managed memory. These calls are hints, and change no result."""
    found = cuda.memory.find(pointer)
    if not found or found[0].host is None or found[0].kind == "pinned":
        raise CallFailed("not-managed")
