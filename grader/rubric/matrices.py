"""How a rubric's matrices are stored in memory, and which product is asked for."""

from typing import Any, Literal

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from grader.records import Buffer, Matrix, Shape
from grader.result import MatrixElement
from grader.rubric.schema import Code, ElementType, Layout

# The bits of the fraction, which set both the tolerance and how fine the generated values are.
FRACTION_BITS = {"double": 52, "float": 23, "tf32": 10, "half": 10, "bfloat16": 7}
CUDA_TYPES = {"float": "float", "double": "double", "int": "int", "half": "__half", "bfloat16": "__nv_bfloat16"}
_NUMPY_TYPES: dict[str, np.dtype[Any]] = {
    "float": np.dtype("f4"),
    "double": np.dtype("f8"),
    "int": np.dtype("i4"),
    "half": np.dtype("f2"),
}
_DEFAULT_ALPHA, _DEFAULT_BETA = 1.5, -0.75
_DEFAULT_INT_ALPHA, _DEFAULT_INT_BETA = 3, -2


def dtype_of(element_type: ElementType) -> np.dtype[Any]:
    """Returns NumPy's type for an element type."""
    if element_type == "bfloat16":
        from ml_dtypes import bfloat16

        dtype: np.dtype[Any] = np.dtype(bfloat16)
        return dtype
    return _NUMPY_TYPES[element_type]


def converted(values: NDArray[Any], dtype: np.dtype[Any]) -> Matrix:
    """Returns the values as they would be after a conversion to `dtype`, held in doubles."""
    with np.errstate(all="ignore"):
        return values.astype(dtype).astype(np.float64)


class MatrixFormat(Struct, frozen=True):
    """How one matrix is stored."""

    type: ElementType = "float"
    layout: Layout = "row-major"
    padding: int = 0  # unused elements after each row, or each column if it is column-major

    @property
    def dtype(self) -> np.dtype[Any]:
        """NumPy's type for the elements."""
        return dtype_of(self.type)

    def leading_dimension(self, height: int, width: int) -> int:
        """Returns the distance in elements from one row to the next, or one column to the next."""
        return (width if self.layout == "row-major" else height) + self.padding

    def byte_count(self, height: int, width: int) -> int:
        """Returns the size of the matrix in memory."""
        lines = height if self.layout == "row-major" else width
        return lines * self.leading_dimension(height, width) * self.dtype.itemsize

    def indices(self, height: int, width: int, pitch: int | None = None) -> NDArray[np.int64]:
        """Returns the index in memory of each cell. `pitch` replaces the leading dimension."""
        step = pitch or self.leading_dimension(height, width)
        rows, cols = np.ogrid[:height, :width]
        return np.asarray(rows * step + cols if self.layout == "row-major" else cols * step + rows, np.int64)

    def encode(self, matrix: Matrix) -> bytes:
        """Returns the bytes of a matrix in this format."""
        lines = matrix if self.layout == "row-major" else matrix.T
        padded = np.zeros((len(lines), lines.shape[1] + self.padding), self.dtype)
        padded[:, : lines.shape[1]] = lines.astype(self.dtype)
        return padded.tobytes()

    def decode(self, data: Buffer, height: int, width: int) -> Matrix:
        """Returns the matrix that these bytes hold."""
        if not height * width:  # as a skeleton leaves its sides
            return converted(np.zeros((height, width), self.dtype), self.dtype)
        return converted(self.view(data, height, width)[0], self.dtype)

    def view(self, data: Buffer, height: int, width: int) -> tuple[NDArray[Any], NDArray[Any]]:
        """Returns the matrix and its padding, in their own type and with no copy."""
        by_rows = self.layout == "row-major"
        lines = np.frombuffer(data, self.dtype).reshape(height if by_rows else width, -1)
        return (lines[:, :width], lines[:, width:]) if by_rows else (lines[:, :height].T, lines[:, height:])


class MatmulSpec(Struct, frozen=True):
    """The product that is asked for: P = alpha * M * N + beta * P, with each matrix in its own format."""

    m: MatrixFormat = MatrixFormat()
    n: MatrixFormat = MatrixFormat()
    p: MatrixFormat = MatrixFormat()
    alpha: float = 1
    beta: float = 0
    p_starts_with_values: bool = False  # beta is a parameter, even if its value is 0
    lower_precision: str | None = None  # that the rubric allows

    @property
    def formats(self) -> dict[str, MatrixFormat]:
        """The format of "M", "N" and "P"."""
        return {"M": self.m, "N": self.n, "P": self.p}

    @property
    def has_cublas_gemm(self) -> bool:
        """Whether cuBLAS multiplies matrices of these types."""
        widens = self.p.type == "float" and self.m.dtype.itemsize == 2
        return self.m.type == self.n.type != "int" and (widens or self.p.type == self.m.type)

    @property
    def is_integer(self) -> bool:
        """Whether the inputs are integers."""
        return self.m.type == "int"

    @property
    def precision(self) -> str:
        """The coarsest type that the arithmetic may use."""
        types = [each for each in (self.m.type, self.n.type, self.p.type, self.lower_precision) if each]
        return min(types, key=lambda each: FRACTION_BITS.get(each, np.inf))

    def byte_counts(self, shape: Shape) -> dict[str, int]:
        """Returns the size in memory of "M", "N" and "P"."""
        return {name: self.formats[name].byte_count(*sides) for name, sides in matrix_sides(shape).items()}

    def sizes(self, shape: Shape) -> dict[str, int]:
        """Returns the value of each parameter that stands for a side or a leading dimension."""
        steps = [self.formats[name].leading_dimension(*sides) for name, sides in matrix_sides(shape).items()]
        return dict(zip(("rows", "inner", "cols", "lda", "ldb", "ldc"), (*shape, *steps), strict=True))


def matrix_sides(shape: Shape) -> dict[str, tuple[int, int]]:
    """Returns the height and width of "M", "N" and "P"."""
    rows, inner, cols = shape
    return {"M": (rows, inner), "N": (inner, cols), "P": (rows, cols)}


def element_at(name: Literal["M", "N"], offset: int, shape: Shape, spec: MatmulSpec) -> MatrixElement:
    """Returns the element of an input at a byte offset. Outside the matrix, that is the place that it would have."""
    matrix_format = spec.formats[name]
    line, position = divmod(
        offset // matrix_format.dtype.itemsize, matrix_format.leading_dimension(*matrix_sides(shape)[name])
    )
    return (
        MatrixElement(name, line, position)
        if matrix_format.layout == "row-major"
        else MatrixElement(name, position, line)
    )


def spec_of(code: Code) -> MatmulSpec:
    """Returns the product that a rubric's keys ask for."""
    types = code.type if isinstance(code.type, dict) else dict.fromkeys(("m", "n", "p"), code.type)
    layouts = code.layout if isinstance(code.layout, dict) else dict.fromkeys(("m", "n", "p"), code.layout)
    m, n, p = (
        MatrixFormat(types.get(name, "float"), layouts.get(name, "row-major"), code.padding) for name in ("m", "n", "p")
    )
    alpha, beta = (_DEFAULT_INT_ALPHA, _DEFAULT_INT_BETA) if m.type == "int" else (_DEFAULT_ALPHA, _DEFAULT_BETA)
    return MatmulSpec(
        m,
        n,
        p,
        alpha=1 if "alpha" not in code.parameters else alpha if code.alpha is None else code.alpha,
        beta=0 if "beta" not in code.parameters else beta if code.beta is None else code.beta,
        p_starts_with_values="beta" in code.parameters,
        lower_precision=code.precision,
    )
