"""cuBLAS's handles and transfers. blas.py has its arithmetic.

Where NVIDIA's manual leaves a status open, it is the one measured in tests/runtime/library_calls.txt.
"""

from collections.abc import Callable

from grader.cuda.runtime.calls.copies import copy_rows
from grader.cuda.runtime.context import CudaContext, Handler, handles
from grader.cuda.runtime.errors import CallFailed, CublasStatus
from grader.cuda.runtime.host.channel import signed
from grader.cuda.runtime.state.libraries import BlasHandle
from grader.cuda.runtime.trace import CallKind

_VERSION = 130_000
_TRANSFERS = [
    f"{verb}{what}{when}" for verb in ("Set", "Get") for what in ("Vector", "Matrix") for when in ("", "Async")
]


def cublas(kind: CallKind, *names: str) -> Callable[[Handler], Handler]:
    """Returns a decorator that registers the handler of the calls with these names after "cublas"."""
    status = CublasStatus.MAPPING_ERROR if kind == "copy" else CublasStatus.EXECUTION_FAILED
    return handles(kind, *(f"cublas{name}" for name in names), status=status)


def invalid(cause: str) -> CallFailed:
    """Returns the failure of a call that was given a bad argument."""
    return CallFailed(cause, CublasStatus.INVALID_VALUE)


def settings(cuda: CudaContext, handle: int) -> BlasHandle:
    """Returns the settings of a live handle."""
    if not isinstance(found := cuda.libraries.handles.get(handle), BlasHandle):
        raise CallFailed("unknown-handle", CublasStatus.NOT_INITIALIZED)
    return found


@cublas("query", "Create")
def create(cuda: CudaContext, pointer: int) -> None:
    """Creates a handle."""
    cuda.return_value(pointer, "Q", cuda.libraries.add(BlasHandle()))


@cublas("query", "Destroy")
def destroy(cuda: CudaContext, handle: int) -> None:
    """Destroys a handle, after waiting for the device."""
    settings(cuda, handle)
    cuda.wait()
    del cuda.libraries.handles[handle]


@cublas("query", "GetVersion")
def version(cuda: CudaContext, pointer: int) -> None:
    """Gives the version of cuBLAS."""
    cuda.return_value(pointer, "i", _VERSION)


@cublas("query", "SetStream")
def set_stream(cuda: CudaContext, handle: int, stream: int) -> None:
    """Chooses the stream of a handle's later work."""
    settings(cuda, handle).stream = stream


@cublas("query", "GetStream")
def get_stream(cuda: CudaContext, handle: int, pointer: int) -> None:
    """Gives a handle's stream."""
    cuda.return_value(pointer, "Q", settings(cuda, handle).stream)


@cublas("query", "SetMathMode")
def set_math_mode(cuda: CudaContext, handle: int, mode: int) -> None:
    """Remembers a math mode."""
    settings(cuda, handle).math_mode = mode & 0xFFFFFFFF


@cublas("query", "GetMathMode")
def get_math_mode(cuda: CudaContext, handle: int, pointer: int) -> None:
    """Gives a handle's math mode."""
    cuda.return_value(pointer, "I", settings(cuda, handle).math_mode)


@cublas("query", "SetPointerMode")
def set_pointer_mode(cuda: CudaContext, handle: int, mode: int) -> None:
    """Says on which side alpha, beta and scalar results are."""
    found = settings(cuda, handle)
    if mode > 1:
        raise invalid("unknown-constant")
    found.scalars_on_device = mode


@cublas("query", "GetPointerMode")
def get_pointer_mode(cuda: CudaContext, handle: int, pointer: int) -> None:
    """Gives a handle's pointer mode."""
    cuda.return_value(pointer, "i", settings(cuda, handle).scalars_on_device)


@cublas("query", "SetAtomicsMode", "SetWorkspace")
def tune(cuda: CudaContext, handle: int) -> None:
    """Only checks the handle, since these settings change no result."""
    settings(cuda, handle)


@cublas("copy", *_TRANSFERS)
def transfer(
    cuda: CudaContext,
    kind: int,
    rows: int,
    cols: int,
    size: int,
    source: int,
    step: int,
    to: int,
    to_step: int,
    stream: int,
) -> None:
    """Copies a matrix that is stored by columns, or a vector, to or from the device."""
    if not rows or not cols:
        return
    if min(map(signed, (size, step, to_step))) <= 0:
        raise invalid("step-not-positive")
    if min(signed(rows), signed(cols)) < 0:
        is_vector = "Vector" in cuda.request.name
        raise CallFailed("negative-side", CublasStatus.MAPPING_ERROR if is_vector else CublasStatus.INVALID_VALUE)
    copy_rows(cuda, to, to_step * size, source, step * size, rows * size, cols, kind, stream)
