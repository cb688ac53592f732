"""Seeded inputs that are rich in edge cases. Python's generator, unlike NumPy's, promises the same stream for ever."""

from random import Random

import numpy as np

from grader.cuda.devices.cpu.operations import DTYPES
from grader.cuda.devices.cpu.operations.formats import FORMATS
from grader.cuda.devices.cpu.operations.table import Array


def values(name: str, count: int, random: Random) -> Array:
    """Returns random values of the PTX type `name`."""
    if name.endswith("x2"):
        return values(name[:-2], 2 * count, random).view(np.uint32)
    if name == "pred":
        return np.array([random.random() < 0.5 for _ in range(count)])
    size = DTYPES[name].itemsize
    bits = [_float(name, random) if name in FORMATS else _integer(8 * size, random) for _ in range(count)]
    return np.array(bits, f"u{size}").view(DTYPES[name])


def edges(name: str) -> Array:
    """Returns the values at which an instruction's rules change."""
    dtype = DTYPES[name]
    if name.endswith("x2") or name == "pred":
        return values(name, 2, Random(name))
    if name not in FORMATS:
        sign = 1 << 8 * dtype.itemsize - 1
        bits = [0, 1, 2, 15, 16, 31, 32, 33, 63, 64, 65, 255, 256, 257, sign - 1, sign, sign + 1, -2, -1]
        return np.array([each % (2 * sign) for each in bits], f"u{dtype.itemsize}").view(dtype)
    normal, bias = 1 << FORMATS[name].digits - 1, FORMATS[name].top_exponent
    one, infinity, sign = bias * normal, (2 * bias + 1) * normal, (2 * bias + 2) * normal
    bits = [0, 1, normal - 1, normal, normal + 1, 2 * normal - 1, one - normal, one - 2, one - 1, one, one + 1]
    bits += [one + normal, infinity - 1, infinity, infinity + 1, sign - 2]
    bits += [sign + each for each in (0, 1, normal, one, infinity - 1, infinity, infinity + normal // 2)]
    return np.array(bits, f"u{dtype.itemsize}").view(dtype)


def _integer(width: int, random: Random) -> int:
    near_a_power = (1 << random.randrange(width)) + random.randint(-1, 1)
    edge = random.choice([0, 0, 1, 1 << width - 1, (1 << width - 1) - 1])
    size = random.choice([edge, near_a_power, random.randrange(70), random.getrandbits(random.randint(1, width))])
    return random.choice([size, size, -size, random.getrandbits(width)]) % (1 << width)


def _float(name: str, random: Random) -> int:
    places, bias = FORMATS[name].digits - 1, FORMATS[name].top_exponent
    top = 2 * bias + 1
    few_digits = random.getrandbits(places) & -(1 << random.randrange(places))  # these make ties
    if random.random() < 0.3:
        exponent = random.choice([0, 0, 1, bias - 1, bias, top - 1, top])
        fraction = random.choice([0, 0, 1, (1 << places) - 1, few_digits])
    else:
        large = min(bias + random.randint(0, 65), top - 1)
        exponent = random.choice([bias + random.randint(-4, 4)] * 4 + [large, random.randrange(top)])
        fraction = random.choice([few_digits, random.getrandbits(places)])
    return (random.getrandbits(1) * (top + 1) + exponent) << places | fraction
