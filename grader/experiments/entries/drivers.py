"""Writes the driver: the C++ that is added to a student's host code so that we can call it."""

from collections.abc import Mapping
from functools import cache

import jinja2

from grader.experiments.products.reference import CUDA_TYPES
from grader.paths import REFERENCE
from grader.rubric.matrices import MatmulSpec
from grader.rubric.signature import (
    FACTORS,
    ROLES,
    DeclaredParameter,
    FunctionCall,
    GridFunction,
    MatrixStruct,
    character_code,
)
from grader.template_cache import template_cache


def call_driver(call: FunctionCall, struct: MatrixStruct | None, spec: MatmulSpec, defines: Mapping[str, str]) -> str:
    """Returns the driver that a rubric's `call` declares."""
    return _template("call_driver.cpp.j2").render(
        call=call,
        struct=struct,
        types={name.lower(): CUDA_TYPES[each.type] for name, each in spec.formats.items()},
        p_has_values=spec.p_starts_with_values,
        has_padding=bool(spec.p.padding),
        arguments=[_in_cpp(parameter, spec, defines) for parameter in call.parameters],
    )


def grid_driver(function: GridFunction) -> str:
    """Returns the driver that asks the student's function for the grid and block."""
    return _template("grid_driver.cpp.j2").render(function=function)


def instance_driver(kernel: str) -> str:
    """Returns the driver that makes the compilers build one instance of a kernel template, such as `tiled<32>`."""
    return _template("instance_driver.cpp.j2").render(kernel=kernel)


def own_driver(files: Mapping[str, str]) -> str:
    """Returns a rubric's own driver, with the adapter that calls its `mmgrade_multiply`."""
    return "\n".join([*files.values(), (REFERENCE / "multiply_adapter.cpp").read_text(encoding="utf-8")])


def _in_cpp(parameter: DeclaredParameter, spec: MatmulSpec, defines: Mapping[str, str]) -> str:
    """Returns the C++ expression for a declared parameter. The driver has a variable for each matrix and size."""
    if parameter in FACTORS:
        value = spec.alpha if parameter == "alpha" else spec.beta
        return f"({CUDA_TYPES[spec.p.type]}){value!r}"
    if not isinstance(parameter, str):
        return repr(parameter).lower()
    return parameter if parameter in ROLES or parameter in defines else f"(char){character_code(parameter)}"


@cache
def _template(name: str) -> jinja2.Template:
    return jinja2.Environment(
        loader=jinja2.FileSystemLoader(REFERENCE),
        trim_blocks=True,
        lstrip_blocks=True,
        undefined=jinja2.StrictUndefined,
        bytecode_cache=template_cache("driver"),
    ).get_template(name)
