"""The instruction tables, against Python's exact integers and fractions."""

import itertools
import math
from fractions import Fraction
from random import Random

import numpy as np
import pytest

from benchmarks.conformance.values import values
from grader.cuda.devices.cpu.operations import DTYPES, ROWS, operation

LANES = 300
FORMATS = {"f16": (11, 15), "f32": (24, 127), "f64": (53, 1023)}
ROUNDERS = {"rn": round, "rz": math.trunc, "rm": math.floor, "rp": math.ceil}
INTEGERS = ["s16", "u16", "s32", "u32", "s64", "u64"]


def apply(opcode, *sources):
    found = operation(opcode)
    with np.errstate(all="ignore"):
        return found.apply(
            *(np.array(x, DTYPES[name], ndmin=1) for x, name in zip(sources, found.sources, strict=True))
        )


def samples(opcode):
    """Each lane's result and sources, as Python numbers."""
    random = Random(opcode)
    sources = [values(name, LANES, random) for name in operation(opcode).sources]
    return zip(apply(opcode, *sources).tolist(), *(source.tolist() for source in sources), strict=True)


def nearest(value, name, mode):
    digits, top = FORMATS[name]
    exponent = value.numerator.bit_length() - value.denominator.bit_length()
    exponent -= abs(value) < Fraction(2) ** exponent
    unit = Fraction(2) ** (max(exponent, 1 - top) - digits + 1)
    result, largest = ROUNDERS[mode](value / unit) * unit, (2**digits - 1) << top - digits + 1
    if abs(result) <= largest:
        return float(result)
    size = math.inf if mode in ("rn", "rp" if value > 0 else "rm") else float(largest)
    return size if value > 0 else -size


ON_INTEGERS = {
    "add": lambda width, a, b: a + b,
    "mul.lo": lambda width, a, b: a * b,
    "mul.hi": lambda width, a, b: a * b >> width,
    "mad.hi": lambda width, a, b, c: (a * b >> width) + c,
    "sad": lambda width, a, b, c: abs(a - b) + c,
    "div": lambda width, a, b: int(Fraction(a, b)) if b else -1,
    "rem": lambda width, a, b: a - b * int(Fraction(a, b)) if b else -1,
    "shr": lambda width, a, count: a >> count,
}
ON_BITS = {
    "shl": lambda width, a, count: a << min(count, width),
    "popc": lambda width, a: a.bit_count(),
    "clz": lambda width, a: width - a.bit_length(),
    "brev": lambda width, a: int(f"{a:0{width}b}"[::-1], 2),
}
ON_REALS = {
    "add": lambda a, b: a + b,
    "sub": lambda a, b: a - b,
    "mul": lambda a, b: a * b,
    "fma": lambda a, b, c: a * b + c,
    "div": lambda a, b: a / b,
}


@pytest.mark.parametrize(
    ("name", "kind"), [*itertools.product(ON_INTEGERS, INTEGERS), *itertools.product(ON_BITS, ["b32", "b64"])]
)
def test_integers_wrap_round_the_exact_result(name, kind):
    width = int(kind[1:])
    for result, *sources in samples(f"{name}.{kind}"):
        assert (result - (ON_INTEGERS | ON_BITS)[name](width, *sources)) % 2**width == 0, sources


@pytest.mark.parametrize(
    ("name", "mode", "kind"),
    [
        *itertools.product(ON_REALS, ROUNDERS, ["f32", "f64"]),
        *itertools.product(["add", "mul", "fma"], ["rn"], ["f16"]),
    ],
)
def test_arithmetic_rounds_the_exact_result_once(name, mode, kind):
    for result, *sources in samples(f"{name}.{mode}.{kind}"):
        if all(map(math.isfinite, sources)) and (name != "div" or sources[1]):
            assert result == nearest(ON_REALS[name](*map(Fraction, sources)), kind, mode), sources


@pytest.mark.parametrize("kind", ["f32", "f64"])
def test_fma_is_right_a_hair_from_halfway(kind):
    """The product is half of the last place of c, less a part too small for a double to see beside c."""
    digits, top = FORMATS[kind]
    cases = [
        (sign * (1 + 2.0 ** (1 - digits) * k), (1 - 2.0 ** (1 - digits) * k) * 2.0 ** (scale - digits), c * 2.0**scale)
        for sign, k, scale, odd in itertools.product([1, -1], [1, 2, 5], [0, 40, digits + 3 - top], range(4))
        for c in [1 + odd * 2.0 ** (1 - digits)]
    ]
    expected = [nearest(Fraction(a) * Fraction(b) + Fraction(c), kind, "rn") for a, b, c in cases]
    assert apply(f"fma.rn.{kind}", *zip(*cases, strict=True)).tolist() == expected


def test_fma_is_right_a_hair_from_halfway_between_subnormals():
    a, b, c = (1 + 2.0**-23) * 2.0**-75, (1 - 2.0**-23) * 2.0**-75, 2.0**-127 + 2.0**-149
    assert float(np.float32(a * b + c)) != c == apply("fma.rn.f32", a, b, c).item()


@pytest.mark.parametrize("mode", ROUNDERS)
@pytest.mark.parametrize("types", ["f32.f64", "f16.f32", "f16.f64", "f32.s32", "f32.u64", "f64.s64", "f16.s64"])
def test_conversions_to_floats_round_once(mode, types):
    for result, source in samples(f"cvt.{mode}.{types}"):
        if math.isfinite(source):
            assert result == nearest(Fraction(source), types[:3], mode), source


@pytest.mark.parametrize("mode", ROUNDERS)
@pytest.mark.parametrize("kind", ["s8", *INTEGERS])
def test_conversions_to_integers_clamp(mode, kind):
    limits = np.iinfo(DTYPES[kind])
    for result, source in itertools.chain(*(samples(f"cvt.{mode}i.{kind}.{name}") for name in FORMATS)):
        if not math.isnan(source):
            whole = source if math.isinf(source) else ROUNDERS[mode](source)
            assert result == min(max(whole, limits.min), limits.max), source


def test_every_row_gives_its_declared_types_and_leaves_its_sources_alone():
    random = Random(0)
    for row in ROWS:
        for _ in range(8):
            opcode = ".".join(filter(None, map(random.choice, row.parts())))
            found = operation(opcode)
            # Read-only, and with a stride of 0, as a literal is.
            sources = [np.broadcast_to(values(name, 1, random), 6) for name in found.sources]
            with np.errstate(all="ignore"):
                results = found.apply(*sources)
            results = results if isinstance(results, tuple) else (results,)
            assert [(x.dtype, x.shape) for x in results] == [(DTYPES[name], (6,)) for name in found.results], opcode


@pytest.mark.parametrize(
    "opcode", ["mov.b32", "add.cc.u32", "add.rs.f32", "add.rn.rz.f32", "cvt.rna.satfinite.tf32.f32", "add"]
)
def test_an_opcode_with_any_unknown_part_is_not_guessed_at(opcode):
    assert operation(opcode) is None


@pytest.mark.parametrize(
    ("opcode", "flops", "multiplies"),
    [("fma.rn.f32", 2, 1), ("fma.rn.f16x2", 4, 2), ("mul.f64", 1, 1), ("sub.f32", 1, 0), ("mad.lo.s32", 0, 0)],
)
def test_operations_are_counted(opcode, flops, multiplies):
    assert (operation(opcode).flops, operation(opcode).multiplies) == (flops, multiplies)
