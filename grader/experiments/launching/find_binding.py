"""Lists what a kernel's parameters may mean, where the student chose them and the rubric cannot say.

There are two hints: what the student's own launch passed, and what the student named the parameters. Where they agree
there is one candidate. Where they disagree or leave something open there are several, and the caller runs them to find
the best. The order of the parameters only breaks ties, so it never changes a grade.
"""

import re
from collections.abc import Sequence
from itertools import islice, permutations, product

from msgspec import Struct

from grader.cuda.compiler.artefacts import Kernel, Parameter
from grader.cuda.devices.interface import Launch
from grader.experiments.launching.binding import (
    Argument,
    Binding,
    StructFields,
    holds_a_matrix,
    is_number,
    packed_number,
)
from grader.records import Shape
from grader.rubric.matrices import MatmulSpec, matrix_sides
from grader.rubric.signature import LEADING_DIMENSIONS, MATRICES, SIDES

_MOST_CANDIDATES = 36
_MATRIX_NAMES = {"a": "m", "b": "n", "c": "p", "m": "m", "n": "n", "p": "p", "out": "p", "output": "p", "result": "p"}
_MATRIX_NAME = re.compile(r"(?:d|dev|device|g|gpu|mat|matrix)?_?([abcmnp]|out|output|result)_?(?:d|dev|device|gpu)?")
_HEIGHT_WORDS = {"h", "height", "row", "rows"}
_WIDTH_WORDS = {"w", "width", "col", "cols", "columns"}
USUAL_SIZES = {
    2: ("rows", "cols"),
    3: ("rows", "inner", "cols"),
    4: ("rows", "inner", "inner", "cols"),
    6: ("rows", "inner", "inner", "cols", "rows", "cols"),
}


class ObservedLaunch(Struct, frozen=True):
    """A launch that the student's host code made, on an input whose sides tell one another apart."""

    launch: Launch
    shape: Shape
    matrices: tuple[str | None, ...]  # for each argument, "m", "n" or "p" if it leads to that input


def candidate_bindings(
    kernel: Kernel, observed: ObservedLaunch | None, struct_fields: StructFields | None, spec: MatmulSpec, square: bool
) -> list[Binding]:
    """Returns the bindings that are worth trying, likeliest first. `square` says that all sides are always equal."""
    if observed and len(observed.launch.arguments) != len(kernel.parameters):
        observed = None
    matrices = [index for index, each in enumerate(kernel.parameters) if holds_a_matrix(each, struct_fields)]
    others = [index for index in range(len(kernel.parameters)) if index not in matrices]
    if len(matrices) != len(MATRICES):
        return []
    orders = _matrix_orders(
        by_launch=[observed.matrices[index] if observed else None for index in matrices],
        by_name=[matrix_named(kernel.parameters[index].name) for index in matrices],
    )
    parameters = [kernel.parameters[index] for index in others]
    passed = [_as_passed(kernel.parameters[index], index, observed, spec) for index in others] if observed else None
    bindings = []
    for order, scalars in islice(product(orders, _scalar_choices(parameters, passed, spec, square)), _MOST_CANDIDATES):
        by_index = dict(zip((*matrices, *others), (*order, *scalars), strict=True))
        bindings.append(Binding(kernel, tuple(by_index[index] for index in sorted(by_index)), struct_fields))
    return bindings


def _matrix_orders(by_launch: Sequence[str | None], by_name: Sequence[str | None]) -> list[tuple[str, ...]]:
    """Returns the orders of m, n and p that fit both the launch and the names or, failing that, either."""

    def fitting(known: Sequence[str | None]) -> list[tuple[str, ...]]:
        orders = permutations(MATRICES)
        return [order for order in orders if all(each in (None, role) for each, role in zip(known, order, strict=True))]

    launched, named = fitting(by_launch), fitting(by_name)
    if {"m", "n"}.isdisjoint(by_name):  # nothing but the launch says which input is which, and it may have swapped them
        launched += [tuple({"m": "n", "n": "m"}.get(role, role) for role in order) for order in launched]
        launched = list(dict.fromkeys(launched))
    return [order for order in launched if order in named] or launched + named or fitting([None] * len(MATRICES))


def _scalar_choices(
    parameters: Sequence[Parameter], passed: Sequence[Argument] | None, spec: MatmulSpec, square: bool
) -> list[tuple[Argument, ...]]:
    """Returns the ways to fill the parameters that are not matrices: sizes, factors and constants."""
    factors = [_factor_named(parameter, spec) for parameter in parameters]
    named = [factor or size_named(parameter, spec) for parameter, factor in zip(parameters, factors, strict=True)]
    if passed is not None and list(passed) == named:
        return [tuple(passed)]
    sizes = [index for index, each in enumerate(parameters) if each.kind == "integer" and not factors[index]]
    usual = dict(zip(sizes, USUAL_SIZES.get(len(sizes), ("inner",) * len(sizes)), strict=True))
    by_custom = [factor or usual.get(index) for index, factor in enumerate(factors)]
    by_launch = passed or by_custom
    readings = [_filled(first, by_launch) for first in (passed or named, factors, named)]
    if square:  # every size is the one side
        readings = [
            _with_sides_renamed(each, ["inner"] * len(SIDES)) for each in (*readings, _filled(by_custom, by_launch))
        ]
    else:  # the launch may pass the sides in the wrong order, and names may mislead
        readings = [_with_sides_renamed(each, order) for order in permutations(SIDES) for each in readings]
    complete = (tuple(filter(None, each)) for each in readings if all(each))
    return list(dict.fromkeys(complete))


def _filled(known: Sequence[Argument | None], otherwise: Sequence[Argument | None]) -> list[Argument | None]:
    return [each or other for each, other in zip(known, otherwise, strict=True)]


def _with_sides_renamed(arguments: Sequence[Argument | None], new_names: Sequence[str]) -> list[Argument | None]:
    return [new_names[SIDES.index(each)] if isinstance(each, str) and each in SIDES else each for each in arguments]


def _as_passed(parameter: Parameter, index: int, observed: ObservedLaunch, spec: MatmulSpec) -> Argument:
    """Returns the size that the student's launch passed for a parameter or, if it is no size, its very bytes."""
    data = observed.launch.arguments[index]
    sizes = spec.sizes(observed.shape)
    is_size = parameter.kind == "integer"
    return next((role for role, value in sizes.items() if is_size and packed_number(parameter, value) == data), data)


def matrix_named(name: str) -> str | None:
    """Returns the matrix that a name such as `Md`, `d_B` or `out` stands for."""
    match = _MATRIX_NAME.fullmatch(name.lower())
    return _MATRIX_NAMES[match[1]] if match else None


def _factor_named(parameter: Parameter, spec: MatmulSpec) -> bytes | None:
    """Returns the value for a parameter that is called alpha or beta."""
    factors = {"alpha": spec.alpha, "beta": spec.beta}
    name = parameter.name.lower()
    return packed_number(parameter, factors[name]) if name in factors and is_number(parameter) else None


def size_named(parameter: Parameter, spec: MatmulSpec) -> str | None:
    """Returns the size that a name such as `rows`, `lda`, `numARows` or `wB` stands for."""
    name = parameter.name.lower()
    if parameter.kind != "integer":
        return None
    if name in (*SIDES, *LEADING_DIMENSIONS):
        return name if spec.p.padding or name in SIDES else _tight_side(name, spec)
    # The n in `n_rows` or `nCols` means "number of".
    words = {word.lower() for word in re.findall(r"[A-Z]?[a-z]+|[A-Z]", re.sub("^n(?![a-z])", "", parameter.name))}
    matrices = [_MATRIX_NAMES[word] for word in words & set("abcmnp")]
    if len(matrices) != 1 or bool(words & _HEIGHT_WORDS) == bool(words & _WIDTH_WORDS):
        return None
    height, width = matrix_sides((0, 1, 2))[matrices[0].upper()]
    return SIDES[height if words & _HEIGHT_WORDS else width]


def _tight_side(leading_dimension: str, spec: MatmulSpec) -> str:
    """Returns the side that a leading dimension equals when there is no padding."""
    return SIDES[spec.sizes((0, 1, 2))[leading_dimension]]
