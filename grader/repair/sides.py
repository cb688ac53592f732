"""Finds out which side of the matrices each of a kernel's parameters holds, from the values that a launch passed."""

from collections.abc import Iterator

from grader.cuda.compiler.artefacts import Kernel
from grader.cuda.devices.interface import Launch
from grader.records import Shape
from grader.repair.syntax.names import Names, Variable, is_kernel

_WIDE_INTEGERS = {"size_t", "long", "int64_t", "uint64_t"}


def sides_passed(names: Names, kernel: Kernel, launch: Launch, shape: Shape) -> dict[str, str]:
    """Returns, for example, {"M.width": "inner"}. Where all the sides of `shape` are equal, each is just ""."""
    by_value = dict(zip(shape, ("rows", "inner", "cols") if len(set(shape)) == 3 else ("", "", ""), strict=True))
    declared = {each.name: each for each in names.variables if each.scope and is_kernel(each.scope)}
    return {
        name: by_value[value]
        for parameter, data in zip(kernel.parameters, launch.arguments, strict=False)
        if parameter.name in declared
        for name, value in _integers_in(declared[parameter.name], data, names)
        if value in by_value
    }


def _integers_in(parameter: Variable, data: bytes, names: Names) -> Iterator[tuple[str, int]]:
    if parameter.is_integer:
        yield parameter.name, int.from_bytes(data, "little")
    offset = 0
    for field in names.fields(parameter):
        size = 8 if field.rank or field.qualifiers & _WIDE_INTEGERS else 4
        offset += -offset % size
        if field.is_integer:
            yield f"{parameter.name}.{field.name}", int.from_bytes(data[offset : offset + size], "little")
        offset += size
