"""Writes the driver: the C++ that is added to a student's host code so that we can call it."""

from collections.abc import Mapping
from functools import cache

import jinja2

from grader.paths import REFERENCE
from grader.rubric.matrices import CUDA_TYPES, MatmulSpec, spec_of
from grader.rubric.schema import Code
from grader.rubric.signature import (
    FACTORS,
    ROLES,
    DeclaredParameter,
    FunctionCall,
    MatrixStruct,
    character_code,
)
from grader.template_cache import template_cache


def driver_for(code: Code, defines: Mapping[str, str]) -> str | None:
    """Returns the C++ to add to the student's host code, or None if no host code is to be built."""
    if code.is_python or code.entry in ("main", "program"):  # which are called as they are
        return ""
    if code.entry == "function" and code.call:
        return _call_driver(code.call, code.struct, spec_of(code), defines)
    if code.entry == "function":  # the rubric's own, with the adapter that calls its `mmgrade_multiply`
        return "\n".join([*code.driver.values(), (REFERENCE / "multiply_adapter.cpp").read_text(encoding="utf-8")])
    # A bare kernel needs host code only to name a template's instance, such as `tiled<32>`, or to ask for the grid.
    drivers = [_template("instance_driver.cpp.j2").render(kernel=code.kernel)] if "<" in code.kernel else []
    if code.launch and code.launch.grid_function:
        drivers.append(_template("grid_driver.cpp.j2").render(function=code.launch.grid_function))
    return "\n".join(drivers) or None


def _call_driver(call: FunctionCall, struct: MatrixStruct | None, spec: MatmulSpec, defines: Mapping[str, str]) -> str:
    """Returns the driver that a rubric's `call` declares."""
    return _template("call_driver.cpp.j2").render(
        call=call,
        struct=struct,
        types={name.lower(): CUDA_TYPES[each.type] for name, each in spec.formats.items()},
        p_has_values=spec.p_starts_with_values,
        has_padding=bool(spec.p.padding),
        arguments=[_in_cpp(parameter, spec, defines) for parameter in call.parameters],
    )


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
