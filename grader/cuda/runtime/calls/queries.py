"""Errors, questions about the device, and settings that change no result."""

from grader.cuda.runtime import hardware
from grader.cuda.runtime.context import Context, handles
from grader.cuda.runtime.failures import Error, Refused

_VERSION = 13_000
_ATTRIBUTE_COUNT = 128
_MEMORY_TYPES = {"pinned": 1, "device": 2, "variable": 2, "managed": 3}


@handles("query", "cudaPeekAtLastError")
def peek_at_error(cuda: Context) -> Error:
    return cuda.fail(cuda.last_error, "earlier-error", inherited=True) if cuda.last_error else Error.Success


@handles("query", "cudaGetLastError")
def take_error(cuda: Context) -> Error:
    error = peek_at_error(cuda)
    cuda.last_error = Error.Success
    return error


@handles("query", "cudaGetDeviceCount")
def device_count(cuda: Context, pointer: int) -> None:
    cuda.give(pointer, "i", 1)


@handles("query", "cudaGetDevice", "cudaChooseDevice")
def current_device(cuda: Context, pointer: int) -> None:
    cuda.give(pointer, "i", 0)


@handles("other", "cudaSetDevice")
def choose_device(cuda: Context, device: int) -> None:
    if device:
        raise Refused("no-such-device", Error.InvalidDevice)


@handles("query", "cudaGetDeviceProperties")
def properties(cuda: Context, name: int, memory: int, attributes: int, device: int) -> None:
    choose_device(cuda, device)
    cuda.give(memory, "Q", hardware.MEMORY_BYTES)
    cuda.give(attributes, f"{_ATTRIBUTE_COUNT}i", *(hardware.ATTRIBUTES.get(n, 0) for n in range(_ATTRIBUTE_COUNT)))
    cuda.host.write(name, hardware.NAME.encode())


@handles("query", "cudaDeviceGetAttribute")
def attribute(cuda: Context, pointer: int, number: int, device: int) -> None:
    choose_device(cuda, device)
    cuda.give(pointer, "i", hardware.ATTRIBUTES.get(number, 0))


@handles("query", "cudaMemGetInfo")
def free_memory(cuda: Context, free: int, total: int) -> None:
    for pointer, value in ((free, max(hardware.MEMORY_BYTES - cuda.memory.used, 0)), (total, hardware.MEMORY_BYTES)):
        if pointer:
            cuda.give(pointer, "Q", value)


@handles("query", "cudaPointerGetAttributes")
def pointer_attributes(cuda: Context, pointer: int, address: int) -> None:
    if found := cuda.memory.find(address):
        region, offset = found
        host = 0 if region.host is None else region.host + offset
        cuda.give(pointer, "iiQQ", _MEMORY_TYPES[region.kind], 0, region.address + offset, host)
    else:
        cuda.give(pointer, "iiQQ", 0, -2, 0, address)


@handles("query", "cudaDriverGetVersion", "cudaRuntimeGetVersion")
def version(cuda: Context, pointer: int) -> None:
    cuda.give(pointer, "i", _VERSION)


@handles("query", "cudaDeviceGetStreamPriorityRange")
def priorities(cuda: Context, least: int, greatest: int) -> None:
    for pointer, value in ((least, 0), (greatest, -5)):
        if pointer:
            cuda.give(pointer, "i", value)


@handles("query", "cudaDeviceGetLimit")
def get_limit(cuda: Context, pointer: int, limit: int) -> None:
    cuda.give(pointer, "Q", cuda.limits.get(limit, 0))


@handles("other", "cudaDeviceSetLimit")
def set_limit(cuda: Context, limit: int, value: int) -> None:
    cuda.limits[limit] = value


@handles("other", "cudaSetDeviceFlags", "cudaProfilerStart", "cudaProfilerStop", "cudaThreadSetCacheConfig")
@handles("other", "cudaDeviceSetCacheConfig", "cudaDeviceSetSharedMemConfig")
@handles("other", "cudaFuncSetCacheConfig", "cudaFuncSetSharedMemConfig")
def tune(cuda: Context) -> None:
    """Only speed depends on these."""
