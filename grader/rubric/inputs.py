"""Makes the matrices that a rubric's programs are run on."""

import hashlib
from functools import lru_cache
from itertools import cycle, islice
from typing import get_args

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from grader.records import Buffer, Matrix, Shape
from grader.rubric.matrices import FRACTION_BITS, MatmulSpec, MatrixFormat, converted, matrix_sides, spec_of
from grader.rubric.schema import Code, Values, shape_of

# No magnitude is near zero, so a dropped term always moves the product by more than the tolerance.
MAGNITUDES: dict[Values, tuple[float, float]] = {
    "positive": (0.1, 1),
    "signed": (0.3, 3),
    "large": (40, 400),
    "small": (0.001, 0.01),
}
_SCALE_FOR_HALF: dict[Values, float] = {"large": 1 / 64, "small": 32}  # keeps every sum within its narrow range
# Sums of the large ones are too long for a float to hold exactly, and still fit an int.
_LARGEST_INTEGER: dict[Values, int] = {"positive": 30, "signed": 90, "large": 3000, "small": 9}
# Large inputs are windows on one long, repeating run of values. Its period is a prime, which no stride divides.
_PERIOD, _WINDOWS_APART = 65_537, 1009
_RUNS: dict[tuple[str, str], NDArray[np.uint8]] = {}
Lines = slice | NDArray[np.intp]


class TestInput(Struct, frozen=True):
    """The matrices of one run. They are held in doubles, and every value is exact in the matrix's own type."""

    name: str
    m: Matrix
    n: Matrix
    p: Matrix | None = None  # what P starts with, if the product has a beta
    spec: MatmulSpec = MatmulSpec()
    hidden: bool = False
    # The bytes of a large input. Its matrices are views of these, in their own types, until `part` converts them.
    stored: dict[str, Buffer] | None = None

    @property
    def shape(self) -> Shape:
        """The height of M, the width of M, and the width of N."""
        return (self.m.shape[0], self.m.shape[1], self.n.shape[1])

    @property
    def matrices(self) -> dict[str, Matrix]:
        """The matrices that the program is given: "M", "N", and "P" if it starts with values."""
        return {"M": self.m, "N": self.n} | ({} if self.p is None else {"P": self.p})

    @property
    def fingerprint(self) -> tuple[object, ...]:
        """A key that equal inputs share."""
        return self.spec, self.shape, hash(tuple(matrix.tobytes() for matrix in self.matrices.values()))

    def encoded(self) -> dict[str, Buffer]:
        """Returns the bytes of each of `matrices`, in the rubric's format."""
        return self.stored or {name: self.spec.formats[name].encode(matrix) for name, matrix in self.matrices.items()}

    def part(self, rows: Lines = slice(None), cols: Lines = slice(None)) -> "TestInput":
        """Returns, in doubles, the input whose product is these rows and columns of P."""
        p = None if self.p is None else self.p[rows][:, cols].astype(np.float64)
        return TestInput(self.name, self.m[rows].astype(np.float64), self.n[:, cols].astype(np.float64), p, self.spec)


def demo_inputs(code: Code) -> list[TestInput]:
    """Returns the inputs of the `demo` criterion: the rubric's own, and then those from its secret seed."""
    spec, inputs = spec_of(code), []
    for name, given in code.inputs.items():
        rows, inner, cols = shape = shape_of(given.size or code.size)
        if given.m and given.n:
            m = converted(np.frombuffer(given.m, np.float32).reshape(rows, inner), spec.m.dtype)
            n = converted(np.frombuffer(given.n, np.float32).reshape(inner, cols), spec.n.dtype)
        else:
            m, n = _factors(name, shape, given.values, spec)
        inputs.append(TestInput(name, m, n, _starting_p(name, m, n, given.values, spec), spec, given.hidden))
    if code.hidden:
        recipes = zip(cycle([each.shape for each in inputs]), cycle(get_args(Values)))
        for number, (shape, values) in enumerate(islice(recipes, code.hidden.count), 1):
            seed = f"{code.hidden.seed}/{number}"
            m, n = _factors(seed, shape, values, spec)
            inputs.append(TestInput(f"hidden {number}", m, n, _starting_p(seed, m, n, values, spec), spec, hidden=True))
    return inputs


def probe(shape: Shape, spec: MatmulSpec = MatmulSpec()) -> TestInput:  # noqa: B008 (it is frozen)
    """Returns the public input on which a kernel is measured and explained at this shape."""
    m, n = _factors("probe", shape, "signed", spec)
    return TestInput("probe", m, n, _starting_p("probe", m, n, "signed", spec), spec)


def large_input(shape: Shape, spec: MatmulSpec, variant: int = 0) -> TestInput:
    """Returns an input that costs nothing to make, however large. Its values need not all differ.

    Any padding holds values too, as a caller's would. Each `variant` has other values.
    """
    stored: dict[str, Buffer] = {}
    sides, formats = matrix_sides(shape), spec.formats
    for number, (name, size) in enumerate(spec.byte_counts(shape).items(), 3 * variant):
        start = number * _WINDOWS_APART % _PERIOD * formats[name].dtype.itemsize
        if name != "P" or spec.p_starts_with_values:
            stored[name] = _repeating_values(spec, formats[name], size)[start : start + size]
        elif spec.p.padding:
            stored[name] = blank = np.zeros(size, np.uint8).data
            spec.p.view(blank, *sides[name])[1][:] = 1
    m, n, *p = (formats[name].view(data, *sides[name])[0] for name, data in stored.items())
    return TestInput("large", m, n, p[0] if spec.p_starts_with_values else None, spec, stored=stored)


def _repeating_values(spec: MatmulSpec, matrix_format: MatrixFormat, size: int) -> memoryview:
    """Returns at least `size` bytes of values, and one period more. The longest run so far is kept."""
    key, spare = (spec.precision, matrix_format.type), _PERIOD * matrix_format.dtype.itemsize
    if key not in _RUNS:
        floats = np.random.default_rng(0).uniform(*MAGNITUDES["signed"], (2, _PERIOD)).astype(np.float32)
        signed = np.copysign(floats[0], floats[1] - floats[1].mean())
        _RUNS[key] = _fitted(signed, "signed", spec, remainder=1).astype(matrix_format.dtype).view(np.uint8)
    if len(_RUNS[key]) < size + spare:
        _RUNS[key] = np.tile(_RUNS[key][:spare], size // spare + 2)
    return _RUNS[key].data.toreadonly()


def generate(seed: str, shape: Shape, values: Values) -> tuple[NDArray[np.float32], NDArray[np.float32]]:
    """Returns M and N as floats. No two values are equal, so a value on the device says which element it is."""
    rows, inner, cols = shape
    count = rows * inner + inner * cols
    # SHAKE gives the same stream on every machine and under every NumPy version.
    noise = np.frombuffer(hashlib.shake_128(f"{seed} {shape}".encode()).digest(8 * count), "<u4").reshape(2, count)
    low, high = np.array(MAGNITUDES[values], np.float32).view(np.uint32)
    step = max((high - low) // count, 1)
    bits = low + np.argsort(noise[0], kind="stable").astype(np.uint32) * step + (noise[1] >> 1) % step
    if values != "positive":
        bits |= noise[1] << 31
    numbers = bits.view(np.float32)
    return numbers[: rows * inner].reshape(rows, inner), numbers[rows * inner :].reshape(inner, cols)


@lru_cache(maxsize=64)
def _factors(seed: str, shape: Shape, values: Values, spec: MatmulSpec) -> tuple[Matrix, Matrix]:
    """Returns generated values for M and N."""
    m, n = generate(seed, shape, values)
    return _fitted(m, values, spec, remainder=1), _fitted(n, values, spec, remainder=2)


def _starting_p(seed: str, m: Matrix, n: Matrix, values: Values, spec: MatmulSpec) -> Matrix | None:
    """Returns what P starts with, or None if the product has no beta. It shares no value with M or N."""
    if not spec.p_starts_with_values:
        return None
    floats, _ = generate(f"{seed}/p", (m.shape[0], n.shape[1], 1), values)
    p = _fitted(floats, values, spec, remainder=0)
    return np.where(np.isin(p, m) | np.isin(p, n), 16 * p, p)


def _fitted(floats: NDArray[np.float32], values: Values, spec: MatmulSpec, remainder: int) -> Matrix:
    """Turns generated floats into values that suit the rubric's type.

    Integers and 16-bit types have too few values to go round. Each matrix then gets the values whose last digits
    leave its own remainder when divided by 3, so that a value still says which matrix it belongs to.
    """
    if spec.is_integer:
        steps = np.abs(floats) / MAGNITUDES[values][1] * _LARGEST_INTEGER[values] // 3
        return np.asarray(np.copysign(3 * steps + (remainder or 3), floats), np.float64)
    if spec.precision == "double":
        return floats.astype(np.float64) * (1 + np.pi * 2.0**-30)  # more digits than a float can hold
    if spec.precision == "float":
        return floats.astype(np.float64)
    spare_bits = FRACTION_BITS["float"] - FRACTION_BITS[spec.precision]
    digits = np.abs(floats * np.float32(_SCALE_FOR_HALF.get(values, 1))).view(np.uint32) >> spare_bits
    magnitudes = ((digits - digits % 3 + remainder) << spare_bits).astype(np.uint32).view(np.float32)
    return np.asarray(np.copysign(magnitudes, floats), np.float64)
