"""Allocating and freeing."""

from grader.cuda.runtime.context import Context, handles
from grader.cuda.runtime.failures import Error, Refused
from grader.cuda.runtime.hardware import PITCH_BYTES
from grader.cuda.runtime.memory import Region
from grader.cuda.runtime.trace import MemoryKind


@handles("allocate", "cudaMalloc")
def allocate(cuda: Context, pointer: int, size: int) -> None:
    _allocate(cuda, "device", pointer, size)


@handles("allocate", "cudaMallocAsync")
def allocate_in_stream(cuda: Context, pointer: int, size: int, stream: int) -> None:
    cuda.streams.stream(stream)
    _allocate(cuda, "device", pointer, size)


@handles("allocate", "cudaMallocPitch")
def allocate_rows(cuda: Context, pointer: int, pitch_pointer: int, width: int, height: int) -> None:
    pitch = width + -width % PITCH_BYTES
    _allocate(cuda, "device", pointer, pitch * height)
    cuda.give(pitch_pointer, "Q", pitch if height else 0)


@handles("allocate", "cudaMallocManaged")
def allocate_managed(cuda: Context, pointer: int, size: int) -> None:
    _allocate(cuda, "managed", pointer, size)


@handles("allocate", "cudaMallocHost", "cudaHostAlloc")
def allocate_pinned(cuda: Context, pointer: int, size: int) -> None:
    _allocate(cuda, "pinned", pointer, size)


def _allocate(cuda: Context, kind: MemoryKind, pointer: int, size: int) -> None:
    cuda.note(size=min(size, (1 << 64) - 1))
    cuda.give(pointer, "Q", 0)
    if size:
        take = cuda.memory.allocate if kind == "device" else cuda.memory.allocate_mapped
        region = take(kind, size, cuda.frames)
        cuda.note(address=region.address)
        cuda.give(pointer, "Q", region.address)


@handles("allocate", "cudaHostRegister")
def register(cuda: Context, host: int, size: int) -> None:
    cuda.note(size=size)
    if not size:
        raise Refused("not-host-memory")
    cuda.note(address=cuda.memory.register(host, size, cuda.frames).address)


@handles("free", "cudaHostUnregister")
def unregister(cuda: Context, host: int) -> None:
    found = cuda.memory.find(host)
    if not found or found[0].host != host or found[0].kind != "pinned" or found[0].mapped:
        raise Refused("not-registered", Error.HostMemoryNotRegistered)
    cuda.note(address=found[0].address)
    cuda.wait()
    cuda.release(found[0])


@handles("free", "cudaFree")
def free(cuda: Context, pointer: int) -> None:
    if region := _to_free(cuda, pointer, pinned=False):
        cuda.wait()
        cuda.release(region)


@handles("free", "cudaFreeAsync")
def free_in_stream(cuda: Context, pointer: int, stream: int) -> None:
    if region := _to_free(cuda, pointer, pinned=False):
        cuda.enqueue(stream)
        cuda.release(region)


@handles("free", "cudaFreeHost")
def free_pinned(cuda: Context, pointer: int) -> None:
    if region := _to_free(cuda, pointer, pinned=True):
        cuda.wait()
        cuda.release(region)


def _to_free(cuda: Context, pointer: int, pinned: bool) -> Region | None:
    cuda.note(address=pointer)
    if not pointer:
        return None
    found = cuda.memory.find(pointer)
    if found is None and cuda.memory.was_freed(pointer):
        raise Refused("freed-twice")
    if found is None or (found[0].kind == "pinned" and not found[0].mapped):
        raise Refused("free-of-unpinned" if pinned else "free-of-host-pointer")
    region, offset = found
    if region.kind == "variable":
        raise Refused("free-of-variable")
    if pinned != (region.kind == "pinned"):
        raise Refused("free-of-unpinned" if pinned else "free-of-pinned")
    if offset:
        raise Refused("free-of-middle")
    return region


@handles("free", "cudaDeviceReset", "cudaThreadExit")
def reset(cuda: Context) -> None:
    cuda.wait()
    for region in cuda.memory.regions:
        if not region.freed and region.kind != "variable":
            cuda.release(region)
    cuda.sticky = cuda.last_error = Error.Success


@handles("query", "cudaHostGetDevicePointer")
def device_pointer(cuda: Context, pointer: int, host: int) -> None:
    found = cuda.memory.find(host)
    if not found or found[0].host is None:
        raise Refused("not-pinned")
    cuda.give(pointer, "Q", found[0].address + found[1])


@handles("other", "cudaMemPrefetchAsync", "cudaMemAdvise", "cudaStreamAttachMemAsync")
def advise(cuda: Context, pointer: int) -> None:
    """Hints, which change no result."""
    found = cuda.memory.find(pointer)
    if not found or found[0].host is None or found[0].kind == "pinned":
        raise Refused("not-managed")
