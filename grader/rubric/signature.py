"""The rubric keys that declare how we call the student's function or launch the student's kernel."""

import re
from typing import Annotated, Literal

from msgspec import Meta

from grader.rubric.key_types import Count, Keys

MATRICES = ("m", "n", "p")
SIDES = ("rows", "inner", "cols")
LEADING_DIMENSIONS = ("lda", "ldb", "ldc")  # of M, N and P, under BLAS's names
FACTORS = ("alpha", "beta")
ROLES = (*MATRICES, *SIDES, *LEADING_DIMENSIONS, *FACTORS)

DeclaredParameter = str | int | float | bool
StructField = Literal["width", "height", "stride", "elements"]
CppName = Annotated[str, Meta(pattern=r"^[A-Za-z_][\w:<>, ]*$")]
FunctionName = Annotated[str, Meta(pattern=r"^[A-Za-z_][\w:<>, .]*$")]
MacroName = Annotated[str, Meta(pattern=r"^[A-Za-z_]\w*$")]


class MatrixStruct(Keys, frozen=True):
    """A struct that holds one matrix."""

    name: Annotated[CppName, Meta(description="The struct's name.")]
    fields: Annotated[
        tuple[StructField, ...],
        Meta(description="What its fields hold, in order: a list of `width`, `height`, `stride` and `elements`."),
    ]


class FunctionCall(Keys, frozen=True):
    """How we call the student's host function."""

    function: Annotated[
        FunctionName,
        Meta(
            description="Its name, with any namespace or template arguments, or `Class.method` in Python. The first "
            "unit declares it."
        ),
    ]
    parameters: Annotated[
        tuple[DeclaredParameter, ...],
        Meta(description="A list of [what to pass](rubrics.md#parameters)."),
    ]
    pointers: Annotated[
        Literal["device", "host", "managed"],
        Meta(description="Where the matrices are: `device`, `managed`, or `host` if the student allocates and copies."),
    ] = "device"
    returns_tuple: Annotated[
        bool, Meta(description="A Python function returns the product first in a tuple, as in `return c, seconds`.")
    ] = False


class GridFunction(Keys, frozen=True):
    """A function of the student's that chooses the launch."""

    function: Annotated[CppName, Meta(description="Its name.")]
    parameters: Annotated[
        tuple[Literal["rows", "inner", "cols", "grid", "block"], ...],
        Meta(description="A list of `rows`, `inner`, `cols`, and the `dim3` variables `grid` and `block`."),
    ]


class KernelLaunch(Keys, frozen=True):
    """How we launch a kernel that comes with no host code."""

    parameters: Annotated[tuple[DeclaredParameter, ...], Meta(description="As for `call`.")]
    block: Annotated[
        tuple[Count | MacroName, Count | MacroName],
        Meta(description="The block's sides, as numbers or names from `defines`."),
    ] = (16, 16)
    covers: Annotated[
        tuple[Count | MacroName, Count | MacroName] | None,
        Meta(description="The cells that a block computes along x and y, if not one for each thread."),
    ] = None
    x: Annotated[
        Literal["cols", "rows", "cells"],
        Meta(description="What the grid's x runs over: `cols`, `rows`, or `cells` for a flat launch."),
    ] = "cols"
    shared_bytes: Annotated[int, Meta(ge=0, le=101_376, description="The dynamic shared memory of a block.")] = 0
    grid_function: Annotated[
        GridFunction | None, Meta(description="A function of the student's that sets the grid and the block.")
    ] = None


def character_code(parameter: DeclaredParameter) -> int | None:
    """Returns the code of a character constant, such as `'N'`, or None. BLAS's N and T need no quotes."""
    match = re.fullmatch(r"'([ -~])'|([NT])", parameter) if isinstance(parameter, str) else None
    return ord(match[1] or match[2]) if match else None
