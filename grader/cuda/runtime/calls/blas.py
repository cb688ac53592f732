"""cuBLAS's arithmetic: GEMM in all its forms, and the routines that programs use to transpose, compare and check.

NumPy computes in at least single precision, so TF32 and the other fast modes change nothing.
"""

import hashlib
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from grader.cores import core_count
from grader.cuda.runtime.calls.arrays import (
    BF16,
    C32,
    C64,
    F16,
    F32,
    F64,
    I8,
    I32,
    TYPES,
    Cells,
    DeviceArray,
    LibraryWork,
    library_work,
)
from grader.cuda.runtime.calls.cublas import cublas, invalid, settings
from grader.cuda.runtime.context import CudaContext
from grader.cuda.runtime.errors import CallFailed, CublasStatus, broke_protocol
from grader.cuda.runtime.host.channel import signed
from grader.cuda.runtime.state.libraries import BlasHandle, KnownProduct

_PLAIN, _TRANSPOSED, _CONJUGATED = range(3)  # of cublasOperation_t
# The type of alpha and beta, by cublasComputeType_t or by the cudaDataType that stood in its place before CUDA 11.
_SCALES = {64: F16, 65: F16, 70: F64, 71: F64, 72: I32, 73: I32} | dict.fromkeys((68, 69, 74, 75, 77), F32)
_SCALES |= {F16: F16, F32: F32, F64: F64, I32: I32, C32: F32, C64: F64}
# The types of the inputs and of the output that go with each of those.
_TYPE_PAIRS = {
    F16: {(F16, F16)},
    F32: {(F32, F32), (F16, F16), (F16, F32), (BF16, BF16), (BF16, F32), (I8, F32), (C32, C32)},
    F64: {(F64, F64), (C64, C64)},
    I32: {(I8, I32)},
}
_ALGORITHMS = {*range(-1, 24), *range(99, 116), 999}
_TERMS_IN_A_PANEL, _NARROWEST_PANEL = 1 << 30, 256
_TERMS_PER_MILLISECOND, _TENSOR_FACTOR = 25e9, 15  # for events: about an H100's, and how much faster 16 bits are
_GEMMS = [f"{letter}gemm{form}" for letter in "HSDCZ" for form in ("", "Batched", "StridedBatched")]


class Gemm(NamedTuple):
    """The arguments of any GEMM, in the order that cublas_v2.h sends them."""

    handle: int
    op_a: int
    op_b: int
    m: int
    n: int
    k: int
    alpha: int
    beta: int
    a: int
    b: int
    c: int
    type_a: int
    type_b: int
    type_c: int
    lda: int
    ldb: int
    ldc: int
    compute: int
    algorithm: int
    batches: int
    stride_a: int
    stride_b: int
    stride_c: int
    has_tables: int  # a, b and c lead to a pointer for each batch


class _Routine:
    """One routine at work, under the settings of its handle. `type` is that of its scalars."""

    def __init__(self, cuda: CudaContext, handle: BlasHandle, work: LibraryWork, type: int) -> None:
        self.read, self.write, self.locate = work.read, work.write, work.locate
        self._cuda, self._type, self._handle = cuda, type, handle

    def scalar(self, pointer: int) -> Cells:
        """Returns alpha or beta."""
        array = DeviceArray(pointer, self._type, 1, 1, 1)
        if not pointer:
            raise invalid("null-argument")
        if self._handle.scalars_on_device:
            return self.read(array, is_data=False)
        return np.frombuffer(self._cuda.host.read(pointer, array.size), array.dtype)

    def give(self, pointer: int, value: object, type: int | None = None) -> None:
        """Stores a scalar result. If that is on the host, the call waits for it."""
        array = DeviceArray(pointer, self._type if type is None else type, 1, 1, 1)
        if not pointer:
            raise invalid("null-result")
        if self._handle.scalars_on_device:
            self.write(array, np.array([[value]]))
        else:
            self._cuda.wait(self._cuda.streams.work_in(self._handle.stream))
            self._cuda.host.write(pointer, np.array(value).astype(array.dtype).tobytes())

    def operand(self, array: DeviceArray, op: int = _PLAIN) -> Cells:
        """Returns a matrix after its operation, in a type that NumPy multiplies quickly and well enough."""
        if not array.address:
            raise invalid("null-argument")
        cells = self.read(array)
        cells = cells.astype(np.float64 if array.type == I8 else np.float32) if array.dtype.itemsize < 4 else cells
        return cells if op == _PLAIN else cells.T.conj() if op == _CONJUGATED else cells.T

    def update(self, array: DeviceArray, cells: Cells, beta: Cells) -> None:
        """Stores `cells` plus beta times what is there. With a beta of 0, what is there is not read."""
        if not array.address:
            raise invalid("null-argument")
        self.write(array, cells + beta * self.operand(array) if beta.any() else cells)


@contextmanager
def _routine(cuda: CudaContext, handle: int, type: int) -> Iterator[_Routine]:
    if type not in (F32, F64) and "gemm" not in cuda.request.name.lower():
        raise broke_protocol()
    with library_work(cuda, settings(cuda, handle).stream) as work:
        yield _Routine(cuda, settings(cuda, handle), work, type)


def _runs(cuda: CudaContext, handle: int, *sides: int) -> bool:
    """Checks the handle, and returns whether there is anything to compute."""
    settings(cuda, handle)
    return min(map(signed, sides)) > 0 and not cuda.sticky_error and not cuda.dry_run


def _matrix(name: str, address: int, type: int, op: int, rows: int, cols: int, step: int) -> DeviceArray:
    """Returns the stored form of a matrix that has these sides after its operation."""
    rows, cols, step = map(signed, (rows, cols, step) if op == _PLAIN else (cols, rows, step))
    if op not in (_PLAIN, _TRANSPOSED, _CONJUGATED):
        raise invalid("unknown-constant")
    if min(rows, cols) < 0:
        raise invalid("negative-side")
    if step < max(rows, 1):
        raise invalid(f"short-ld{name}")
    return DeviceArray(address, type, rows, cols, step)


def _vector(address: int, type: int, length: int, step: int) -> DeviceArray:
    return DeviceArray(address, type, 1, length, signed(step))


def _source(address: int, type: int, length: int, step: int) -> DeviceArray:
    """Returns a vector that is only read. With a step of 0, one cell stands for all, as programs use to fill or sum."""
    return _vector(address, type, length if step else 1, step)


@cublas("multiply", *_GEMMS, "SgemmEx", "GemmEx", "GemmBatchedEx", "GemmStridedBatchedEx")
def gemm(cuda: CudaContext) -> None:
    """Computes C = alpha op(A) op(B) + beta C, for each batch."""
    call = Gemm(*map(signed, cuda.request.words))
    settings(cuda, call.handle)
    matrices = (
        _matrix("a", call.a, call.type_a, call.op_a, call.m, call.k, call.lda),
        _matrix("b", call.b, call.type_b, call.op_b, call.k, call.n, call.ldb),
        _matrix("c", call.c, call.type_c, _PLAIN, call.m, call.n, call.ldc),
    )
    scale = _checked_scale(call)
    if not _runs(cuda, call.handle, call.m, call.n, call.batches):
        return
    earlier_work = cuda.streams.last_work
    with _routine(cuda, call.handle, scale) as routine:
        alpha, beta = routine.scalar(call.alpha), routine.scalar(call.beta)
        for a, b, c in _batches(routine, call, matrices):
            cuda.meter.check_time()
            if call.k and alpha.any():
                product = _product(cuda, routine, call, (a, b, c), earlier_work)
                # A loop's next GEMM finds its own result in C, unless C is added to or its uses are followed.
                block = routine.locate(c)[0]
                stored = None if beta.any() or cuda.pending.tracks(block) else (c, block, alpha.tobytes())
                if stored is None or stored != product.stored:
                    routine.update(c, product.cells if alpha.item() == 1 else alpha * product.cells, beta)
                product.stored = stored
            elif beta.item() != 1:
                routine.locate(c)
                routine.update(c, np.zeros((c.rows, c.cols), np.float32), beta)
        speed = _TERMS_PER_MILLISECOND * (_TENSOR_FACTOR if matrices[0].dtype.itemsize < 4 else 1)
        cuda.streams.milliseconds += call.m * call.n * call.k * call.batches / speed


def _checked_scale(call: Gemm) -> int:
    """Checks the types and the rest of a GEMM's arguments, and returns the type of alpha and beta."""
    if call.batches < 0:
        raise invalid("negative-side")
    if call.algorithm not in _ALGORITHMS or not TYPES.keys() >= {call.type_a, call.type_b, call.type_c}:
        raise invalid("unknown-constant")
    scale = _SCALES.get(call.compute, -1)
    if call.type_a != call.type_b or (call.type_a, call.type_c) not in _TYPE_PAIRS.get(scale, ()):
        raise CallFailed("types-do-not-go-together", CublasStatus.NOT_SUPPORTED)
    if call.type_a == I8 and (call.lda % 4 or call.ldb % 4):
        raise CallFailed("bytes-not-in-fours", CublasStatus.NOT_SUPPORTED)
    return call.type_c if call.type_c in (C32, C64) else scale


def _batches(routine: _Routine, call: Gemm, first: tuple[DeviceArray, ...]) -> Iterator[list[DeviceArray]]:
    """Yields A, B and C of each batch."""
    tables = [DeviceArray(each.address, F64, call.batches, 1, call.batches) for each in first if call.has_tables]
    pointers = [routine.read(table, is_data=False).ravel().view(np.uint64) for table in tables]
    steps = [stride * each.dtype.itemsize for stride, each in zip(call[-4:-1], first, strict=True)]
    for batch in range(call.batches):
        yield [
            replace(each, address=int(pointers[i][batch]) if pointers else each.address + batch * steps[i])
            for i, each in enumerate(first)
        ]


def _product(
    cuda: CudaContext, routine: _Routine, call: Gemm, matrices: tuple[DeviceArray, ...], earlier_work: int
) -> KnownProduct:
    """Returns op(A) op(B). That of the last GEMM serves again if they are the same, as in a timing loop."""
    (a, b, c), last = matrices, cuda.libraries.last_product
    if not (a.address and b.address and c.address):
        raise invalid("null-argument")
    *factors, output = (routine.locate(each)[0] for each in matrices)
    key = (a, b, call.op_a, call.op_b, *factors)
    if last is None or call.batches > 1 or (last.key, last.work) != (key, earlier_work):  # they may have changed
        left, right = routine.operand(a, call.op_a), routine.operand(b, call.op_b)
        if call.batches > 1:
            return KnownProduct(None, _multiplied(cuda, left, right))
        digest = (key[:4], *(hashlib.sha256(each.ravel("K").data).digest() for each in (left, right)))
        if last is None or last.digest != digest:
            last = cuda.libraries.last_product = None  # to free its memory first
            last = KnownProduct(digest, _multiplied(cuda, left, right))
        last.stored = None
    is_steady = output not in factors and all(block.host is None for block in factors)
    last.key, last.work = key if is_steady else None, cuda.streams.last_work
    cuda.libraries.last_product = last
    return last


def _multiplied(cuda: CudaContext, left: Cells, right: Cells) -> Cells:
    """Returns a product, stored by columns. It is made in panels, which are the same on any number of cores."""
    columns = np.empty((right.shape[1], len(left)), left.dtype)
    width = max(_NARROWEST_PANEL, _TERMS_IN_A_PANEL // left.size)
    panels = [slice(start, start + width) for start in range(0, len(columns), width)]

    def fill(panel: slice) -> None:
        with np.errstate(all="ignore"):
            np.matmul(right.T[panel], left.T, out=columns[panel])

    if cuda.limits.all_cores and len(panels) > 1:
        with ThreadPoolExecutor(core_count()) as threads:
            list(threads.map(fill, panels))
    else:
        for panel in panels:
            cuda.meter.check_time()
            fill(panel)
    return columns.T


@cublas("multiply", "Sgemv", "Dgemv")
def gemv(cuda: CudaContext) -> None:
    """Computes y = alpha op(A) x + beta y."""
    handle, type, op, m, n, alpha, a, lda, x, incx, beta, y, incy = cuda.request.words[:13]
    if _runs(cuda, handle, m, n):
        rows, cols = (m, n) if op == _PLAIN else (n, m)
        matrix = _matrix("a", a, type, op, rows, cols, lda)
        with _routine(cuda, handle, type) as routine:
            product = routine.operand(_vector(x, type, cols, incx)) @ routine.operand(matrix, op).T
            routine.update(_vector(y, type, rows, incy), routine.scalar(alpha) * product, routine.scalar(beta))


@cublas("library", "Sgeam", "Dgeam")
def geam(cuda: CudaContext) -> None:
    """Computes C = alpha op(A) + beta op(B)."""
    handle, type, op_a, op_b, m, n, alpha, a, lda, beta, b, ldb, c, ldc = cuda.request.words[:14]
    settings(cuda, handle)
    terms = [
        (alpha, _matrix("a", a, type, op_a, m, n, lda), op_a),
        (beta, _matrix("b", b, type, op_b, m, n, ldb), op_b),
    ]
    output = _matrix("c", c, type, _PLAIN, m, n, ldc)
    if any(matrix.address == c and (op != _PLAIN or matrix.step != ldc) for _, matrix, op in terms):
        raise invalid("transposed-in-place")
    if _runs(cuda, handle, m, n):
        with _routine(cuda, handle, type) as routine:
            routine.locate(output)
            total = np.zeros((m, n), output.dtype)
            for pointer, matrix, op in terms:
                if pointer and (factor := routine.scalar(pointer)).any():  # courses transpose with a null beta
                    total += factor * routine.operand(matrix, op)
            routine.write(output, total)


@cublas("library", "Saxpy", "Daxpy", "Scopy", "Dcopy")
def axpy(cuda: CudaContext, handle: int, type: int, n: int, x: int, incx: int, y: int, incy: int, alpha: int) -> None:
    """Computes y = alpha x + y, or y = x."""
    if _runs(cuda, handle, n):
        with _routine(cuda, handle, type) as routine:
            cells, output = routine.operand(_source(x, type, n, incx)), _vector(y, type, n, incy)
            if cuda.request.name.endswith("copy"):
                routine.locate(output)
                routine.write(output, np.broadcast_to(cells, (1, n)))
            else:
                routine.write(output, routine.scalar(alpha) * cells + routine.operand(output))


@cublas("library", "Sscal", "Dscal")
def scal(cuda: CudaContext, handle: int, type: int, n: int, x: int, incx: int, alpha: int) -> None:
    """Computes x = alpha x."""
    if _runs(cuda, handle, n, incx):
        with _routine(cuda, handle, type) as routine:
            vector = _vector(x, type, n, incx)
            routine.write(vector, routine.scalar(alpha) * routine.operand(vector))


@cublas("multiply", "Sdot", "Ddot")
def dot(cuda: CudaContext, handle: int, type: int, n: int, x: int, incx: int, y: int, incy: int, result: int) -> None:
    """Gives the dot product of two vectors."""
    with _routine(cuda, handle, type) as routine:
        total = 0
        if _runs(cuda, handle, n):
            terms = routine.operand(_source(x, type, n, incx)) * routine.operand(_source(y, type, n, incy))
            total = terms.sum() * (n // terms.size)
        routine.give(result, total)


_MEASURES: dict[str, Callable[[Cells], object]] = {
    "nrm2": np.linalg.norm,
    "asum": lambda cells: np.abs(cells).sum(),
    "amax": lambda cells: np.abs(cells).argmax() + 1,
}


@cublas("library", "Snrm2", "Dnrm2", "Sasum", "Dasum", "Isamax", "Idamax")
def measure(cuda: CudaContext, handle: int, type: int, n: int, x: int, incx: int, result: int) -> None:
    """Gives a vector's length, the sum of its magnitudes, or the position of the largest, counted from 1."""
    name, has_cells = cuda.request.name[-4:], _runs(cuda, handle, n, incx)
    with _routine(cuda, handle, type) as routine:
        value = _MEASURES[name](routine.operand(_vector(x, type, n, incx)).astype(np.float64)) if has_cells else 0
        routine.give(result, value, I32 if name == "amax" else None)
