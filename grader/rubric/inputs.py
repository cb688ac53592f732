"""The matrices that a rubric's programs are run on."""

import hashlib
from functools import cache
from itertools import cycle, islice
from typing import get_args

import numpy as np
from msgspec import Struct

from grader.records import Matrix, Shape
from grader.rubric.schema import Code, Values, shape_of

# No magnitude is near zero, so a dropped term always moves the product by more than the tolerance.
MAGNITUDES: dict[Values, tuple[float, float]] = {
    "positive": (0.1, 1),
    "signed": (0.3, 3),
    "large": (40, 400),
    "small": (0.001, 0.01),
}


class TestInput(Struct, frozen=True):
    name: str
    m: Matrix
    n: Matrix
    hidden: bool = False

    @property
    def shape(self) -> Shape:
        return (self.m.shape[0], self.m.shape[1], self.n.shape[1])


def demo_problems(code: Code) -> list[TestInput]:
    problems = []
    for name, given in code.inputs.items():
        rows, inner, cols = shape = shape_of(given.size or code.size)
        if given.m and given.n:
            m = np.frombuffer(given.m, np.float32).reshape(rows, inner)
            n = np.frombuffer(given.n, np.float32).reshape(inner, cols)
        else:
            m, n = generate(name, shape, given.values)
        problems.append(TestInput(name, m, n, given.hidden))
    if code.hidden:
        recipes = zip(cycle([problem.shape for problem in problems]), cycle(get_args(Values)))
        for number, (shape, values) in enumerate(islice(recipes, code.hidden.count), 1):
            m, n = generate(f"{code.hidden.seed}/{number}", shape, values)
            problems.append(TestInput(f"hidden {number}", m, n, hidden=True))
    return problems


def probe(shape: Shape) -> TestInput:
    """The public input on which a kernel is measured and explained."""
    return TestInput("probe", *generate("probe", shape, "signed"))


@cache
def generate(seed: str, shape: Shape, values: Values) -> tuple[Matrix, Matrix]:
    """No two values are equal, so a value found on the device says which element it is."""
    rows, inner, cols = shape
    count = rows * inner + inner * cols
    # SHAKE gives the same stream on every machine and under every NumPy version.
    noise = np.frombuffer(hashlib.shake_128(f"{seed} {shape}".encode()).digest(8 * count), "<u4").reshape(2, count)
    low, high = np.array(MAGNITUDES[values], np.float32).view(np.uint32)
    step = (high - low) // count
    bits = low + np.argsort(noise[0], kind="stable").astype(np.uint32) * step + (noise[1] >> 1) % step
    if values != "positive":
        bits |= noise[1] << 31
    numbers = bits.view(np.float32)
    numbers.flags.writeable = False
    return numbers[: rows * inner].reshape(rows, inner), numbers[rows * inner :].reshape(inner, cols)
