"""cuRAND's generators. Whichever kind is asked for, NumPy draws the numbers: the same for a seed, but not NVIDIA's."""

from collections.abc import Callable

import numpy as np

from grader.cuda.runtime.calls.arrays import U32, Cells, DeviceArray, library_work
from grader.cuda.runtime.context import CudaContext, Handler, handles
from grader.cuda.runtime.errors import CallFailed, CurandStatus
from grader.cuda.runtime.state.libraries import RandomGenerator
from grader.cuda.runtime.trace import CallKind

_KINDS = (100, 101, 121, 141, 142, 161)  # the pseudorandom ones of curandRngType
_AT_ONCE = 1 << 20


def _curand(kind: CallKind, *names: str) -> Callable[[Handler], Handler]:
    return handles(kind, *(f"curand{name}" for name in names), status=CurandStatus.LAUNCH_FAILURE)


def _generator(cuda: CudaContext, handle: int) -> RandomGenerator:
    if not isinstance(found := cuda.libraries.handles.get(handle), RandomGenerator):
        raise CallFailed("unknown-generator", CurandStatus.NOT_INITIALIZED)
    return found


@_curand("query", "CreateGenerator", "CreateGeneratorHost")
def create(cuda: CudaContext, pointer: int, kind: int, on_host: int) -> None:
    """Creates a generator, which fills either the device's memory or the host's."""
    if kind not in _KINDS:
        raise CallFailed("unknown-constant", CurandStatus.TYPE_ERROR)
    cuda.return_value(pointer, "Q", cuda.libraries.add(RandomGenerator(bool(on_host))))


@_curand("query", "DestroyGenerator")
def destroy(cuda: CudaContext, handle: int) -> None:
    """Destroys a generator."""
    _generator(cuda, handle)
    del cuda.libraries.handles[handle]


@_curand("query", "SetStream")
def set_stream(cuda: CudaContext, handle: int, stream: int) -> None:
    """Chooses the stream of a generator's later work."""
    _generator(cuda, handle).stream = stream


@_curand("query", "SetPseudoRandomGeneratorSeed")
def set_seed(cuda: CudaContext, handle: int, seed: int) -> None:
    """Sets a generator's seed."""
    _generator(cuda, handle).seed = seed


@_curand("query", "SetGeneratorOffset")
def set_offset(cuda: CudaContext, handle: int, offset: int) -> None:
    """Says how many numbers a generator has given."""
    _generator(cuda, handle).offset = offset


@_curand("other", "Generate", "GenerateUniform", "GenerateUniformDouble", "GenerateNormal", "GenerateNormalDouble")
def generate(cuda: CudaContext, handle: int, type: int, to: int, count: int, mean: int, deviation: int) -> None:
    """Fills an array with random bits, uniform values in (0, 1] or, if `mean` points to one, normal values."""
    generator = _generator(cuda, handle)
    if mean and count % 2:
        raise CallFailed("odd-count", CurandStatus.LENGTH_NOT_MULTIPLE)
    if cuda.dry_run or cuda.sticky_error:
        return
    random, dtype = np.random.default_rng([generator.seed, generator.offset]), DeviceArray(to, type, 1, 1, 1).dtype
    generator.offset += count
    normal = [np.frombuffer(cuda.host.read(each, dtype.itemsize), dtype) for each in (mean, deviation) if mean]

    def draw(size: int) -> Cells:
        if normal:
            return np.asarray(normal[0] + normal[1] * random.standard_normal(size), dtype)
        return random.integers(1 << 32, size=size, dtype=np.uint32) if type == U32 else (1 - random.random(size))

    with library_work(cuda, generator.stream) as work:
        for start in range(0, count, _AT_ONCE):
            size = min(count - start, _AT_ONCE)
            part = DeviceArray(to + start * dtype.itemsize, type, size, 1, size)
            if generator.on_host:
                cuda.host.read(part.address, part.size)  # a bad address ends the program now, and not after them all
                cuda.host.write(part.address, draw(size).astype(dtype).tobytes())
            else:
                work.write(part, draw(size)[:, None])
