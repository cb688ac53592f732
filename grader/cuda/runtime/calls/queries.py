"""The CUDA calls that ask about errors or the device, or set something that changes no result."""

from grader.cuda.runtime import hardware
from grader.cuda.runtime.context import CudaContext, handles
from grader.cuda.runtime.errors import CallFailed, CudaError

_VERSION = 13_000
_ATTRIBUTE_COUNT = 128
_MEMORY_TYPES = {"pinned": 1, "device": 2, "variable": 2, "managed": 3}


@handles("query", "cudaPeekAtLastError")
def peek_at_error(cuda: CudaContext) -> CudaError:
    """Returns the last error."""
    return cuda.fail(cuda.last_error, "earlier-error", inherited=True) if cuda.last_error else CudaError.Success


@handles("query", "cudaGetLastError")
def take_error(cuda: CudaContext) -> CudaError:
    """Returns the last error, and clears it."""
    error = peek_at_error(cuda)
    cuda.last_error = CudaError.Success
    return error


@handles("query", "cudaGetDeviceCount")
def device_count(cuda: CudaContext, pointer: int) -> None:
    """Gives 1: there is one device."""
    cuda.return_value(pointer, "i", 1)


@handles("query", "cudaGetDevice", "cudaChooseDevice")
def current_device(cuda: CudaContext, pointer: int) -> None:
    """Gives the number of the only device."""
    cuda.return_value(pointer, "i", 0)


@handles("other", "cudaSetDevice")
def choose_device(cuda: CudaContext, device: int) -> None:
    """Accepts only device 0."""
    if device:
        raise CallFailed("no-such-device", CudaError.InvalidDevice)


@handles("query", "cudaGetDeviceProperties")
def properties(cuda: CudaContext, name: int, memory: int, attributes: int, device: int) -> None:
    """Gives the name, the memory size and every attribute, from which cuda.cpp fills in a cudaDeviceProp."""
    choose_device(cuda, device)
    cuda.return_value(memory, "Q", hardware.MEMORY_BYTES)
    cuda.return_value(
        attributes, f"{_ATTRIBUTE_COUNT}i", *(hardware.ATTRIBUTES.get(n, 0) for n in range(_ATTRIBUTE_COUNT))
    )
    cuda.host.write(name, hardware.NAME.encode())


@handles("query", "cudaDeviceGetAttribute")
def attribute(cuda: CudaContext, pointer: int, number: int, device: int) -> None:
    """Gives one attribute of the device."""
    choose_device(cuda, device)
    cuda.return_value(pointer, "i", hardware.ATTRIBUTES.get(number, 0))


@handles("query", "cudaMemGetInfo")
def free_memory(cuda: CudaContext, free: int, total: int) -> None:
    """Gives the free and the total bytes of device memory."""
    for pointer, value in ((free, max(hardware.MEMORY_BYTES - cuda.memory.used, 0)), (total, hardware.MEMORY_BYTES)):
        if pointer:
            cuda.return_value(pointer, "Q", value)


@handles("query", "cudaPointerGetAttributes")
def pointer_attributes(cuda: CudaContext, pointer: int, address: int) -> None:
    """Fills in a cudaPointerAttributes."""
    if found := cuda.memory.find(address):
        block, offset = found
        host = 0 if block.host is None else block.host + offset
        cuda.return_value(pointer, "iiQQ", _MEMORY_TYPES[block.kind], 0, block.address + offset, host)
    else:
        cuda.return_value(pointer, "iiQQ", 0, -2, 0, address)


@handles("query", "cudaDriverGetVersion", "cudaRuntimeGetVersion")
def version(cuda: CudaContext, pointer: int) -> None:
    """Gives the version of CUDA."""
    cuda.return_value(pointer, "i", _VERSION)


@handles("query", "cudaDeviceGetStreamPriorityRange")
def priorities(cuda: CudaContext, least: int, greatest: int) -> None:
    """Gives the range of stream priorities."""
    for pointer, value in ((least, 0), (greatest, -5)):
        if pointer:
            cuda.return_value(pointer, "i", value)


@handles("query", "cudaDeviceGetLimit")
def get_limit(cuda: CudaContext, pointer: int, limit: int) -> None:
    """Gives a cudaLimit, such as the stack size."""
    cuda.return_value(pointer, "Q", cuda.device_limits.get(limit, 0))


@handles("other", "cudaDeviceSetLimit")
def set_limit(cuda: CudaContext, limit: int, value: int) -> None:
    """Remembers a cudaLimit. The devices do not enforce it."""
    cuda.device_limits[limit] = value


@handles("other", "cudaSetDeviceFlags", "cudaProfilerStart", "cudaProfilerStop", "cudaThreadSetCacheConfig")
@handles("other", "cudaDeviceSetCacheConfig", "cudaDeviceSetSharedMemConfig")
@handles("other", "cudaFuncSetCacheConfig", "cudaFuncSetSharedMemConfig")
def tune(cuda: CudaContext) -> None:
    """Does nothing, since only speed depends on these settings."""
