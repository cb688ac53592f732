"""Lists a function's scopes and variables as its source has them, from the debug information of a -G build."""

from collections.abc import Iterator
from itertools import islice, product
from math import prod
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from grader.cuda.devices.cpu.decoding.dwarf import Attribute, DebugEntry, DebugInfo, Tag, VariableHome
from grader.cuda.devices.cpu.machine.values import DType, constant
from grader.cuda.devices.cpu.operations import DTYPES
from grader.cuda.devices.timeline import ScalarKind
from grader.cuda.ptx.functions import PtxFunction
from grader.records import Place

MOST_SCALARS = 256  # of one array or struct
_DEEPEST_TYPE = 16
_NUMBER_KINDS = {2: "u", 4: "f", 5: "i", 6: "i", 7: "u", 8: "u"}  # by DWARF's encoding
_BOOLEAN = 2
_BASE_CLASS = "__b_"  # starts the name of the member that the compiler makes of one
_GROUP_BASE = f"{_BASE_CLASS}N18cooperative_groups"  # what a group of threads holds is the library's own
_NARROW_FLOATS = {"__half": "f16", "__nv_bfloat16": "bf16"}  # structs to the compiler, and numbers to a person


class Scalar(NamedTuple):
    """A number or a pointer within a variable."""

    part: str
    offset: int
    kind: ScalarKind
    dtype: DType
    format: str = ""  # "f16" or "bf16", whose bits `dtype` holds


class SourceScope(NamedTuple):
    """The statements that belong to a function, inlined or not, or to a block within it."""

    function: str
    frame: int  # the scope that is the whole of that function
    statements: range


class SourceVariable(NamedTuple):
    """A parameter or a local variable."""

    name: str
    scope: int
    line: int
    scalars: tuple[Scalar, ...]
    homes: tuple[VariableHome, ...]
    constant: float | None


class FunctionSource:
    """The scopes and variables of one function. A header's own are left out.

    In `function`, the code that was inlined from a header has the line that called it, which `.loc` does not give.
    """

    def __init__(self, function: PtxFunction, info: DebugInfo) -> None:
        self.scopes: list[SourceScope] = []  # each before those within it
        self.variables: list[SourceVariable] = []
        self.function, self._info = replace(function, statements=list(function.statements)), info
        self._labels = {each.operands[0]: at for at, each in enumerate(function.statements) if each.opcode == ":"}
        entry = next((each for each in info.functions if info.label(each, Attribute.LOW_PC) in self._labels), None)
        first = next((each.place for each in function.statements if each.has_line), None)
        if entry and first:
            # The lines of a string in a Python file have been moved, but not those in its debug information.
            self._lines_moved = first.line - info.number(entry, Attribute.LINE) if first.is_python else 0
            self._add_scope(entry, None)

    def _add_scope(self, entry: DebugEntry, parent: SourceScope | None) -> None:
        info, number, statements = self._info, len(self.scopes), self.function.statements
        start, end = (self._labels.get(info.label(entry, key), 0) for key in (Attribute.LOW_PC, Attribute.HIGH_PC))
        if parent and entry.tag == Tag.LEXICAL_BLOCK:
            scope = parent._replace(statements=range(start, end))
        elif any(each.has_line for each in statements[start:end]):
            scope = SourceScope(info.text(entry), number, range(start, end))
        else:
            line = info.number(entry, Attribute.CALL_LINE) + self._lines_moved
            statements[start:end] = [
                replace(each, place=Place(each.place.file, line), has_line=True) if each.place else each
                for each in statements[start:end]
            ]
            return
        self.scopes.append(scope)
        for child in entry.children:
            if child.tag in (Tag.PARAMETER, Tag.VARIABLE):
                self._add_variable(child, number)
            elif child.tag in (Tag.LEXICAL_BLOCK, Tag.INLINED_FUNCTION):
                self._add_scope(child, scope)

    def _add_variable(self, entry: DebugEntry, scope: int) -> None:
        info = self._info
        scalars = tuple(islice(_scalars(info, info.type_of(entry), "", 0, 0), MOST_SCALARS))
        # One register cannot hold a struct.
        homes = tuple({home: 0 for home in info.homes(entry) if home.offset is not None or len(scalars) == 1})
        known = _constant(info.value(entry, Attribute.CONSTANT), scalars)
        if (name := info.text(entry)) and scalars and (homes or known is not None):
            line = info.number(entry, Attribute.LINE) + self._lines_moved
            self.variables.append(SourceVariable(name, scope, line, scalars, homes, known))


def _constant(bits: int | bytes | None, scalars: tuple[Scalar, ...]) -> float | None:
    if bits is None or len(scalars) != 1 or scalars[0].format:
        return None
    return float(constant(bits if isinstance(bits, int) else int.from_bytes(bits, "little"), scalars[0].dtype)[0])


def _scalars(info: DebugInfo, kind: DebugEntry | None, part: str, offset: int, depth: int) -> Iterator[Scalar]:
    """Yields the numbers and pointers that a value of this type is made of."""
    if kind is None or depth > _DEEPEST_TYPE:
        return
    size, encoding = _size(info, kind), info.number(kind, Attribute.ENCODING)
    if kind.tag in (Tag.POINTER, Tag.REFERENCE):
        yield Scalar(part, offset, "pointer" if kind.tag == Tag.POINTER else "reference", np.dtype("u8"))
    elif kind.tag in (Tag.BASE_TYPE, Tag.ENUMERATION):
        if (letter := _NUMBER_KINDS.get(encoding, "i")) and size in ((2, 4, 8) if letter == "f" else (1, 2, 4, 8)):
            yield Scalar(part, offset, "bool" if encoding == _BOOLEAN else "number", np.dtype(f"{letter}{size}"))
    elif narrow := _NARROW_FLOATS.get(info.text(kind)):
        yield Scalar(part, offset, "number", DTYPES[narrow], narrow)
    elif kind.tag == Tag.ARRAY:
        element, counts = info.type_of(kind), [min(count, MOST_SCALARS) for count in _counts(info, kind)]
        within = list(islice(_scalars(info, element, "", 0, depth + 1), MOST_SCALARS))
        for number, indices in enumerate(product(*map(range, counts)) if within else ()):
            start, subscripts = offset + number * _size(info, element), "".join(f"[{index}]" for index in indices)
            yield from (
                each._replace(part=part + subscripts + each.part, offset=start + each.offset) for each in within
            )
    elif kind.tag in (Tag.STRUCT, Tag.CLASS, Tag.UNION):
        is_group = any(info.text(member).startswith(_GROUP_BASE) for member in kind.children)
        for member in () if is_group else kind.children:
            is_stored = Attribute.MEMBER_LOCATION in member.attributes and Attribute.BIT_SIZE not in member.attributes
            name = "" if info.text(member).startswith(_BASE_CLASS) else info.text(member)
            if is_stored and member.tag == Tag.MEMBER and not name.startswith("_"):  # that is a library's own
                start, dotted = offset + info.member_offset(member), f"{part}.{name}" if name else part
                yield from _scalars(info, info.type_of(member), dotted, start, depth + 1)
    else:  # const, volatile, restrict or a typedef
        yield from _scalars(info, info.type_of(kind), part, offset, depth + 1)


def _counts(info: DebugInfo, array: DebugEntry) -> list[int]:
    return [info.number(dimension, Attribute.COUNT) for dimension in array.children]


def _size(info: DebugInfo, kind: DebugEntry | None) -> int:
    if kind is None:
        return 0
    if kind.tag in (Tag.POINTER, Tag.REFERENCE):
        return 8
    count = prod(_counts(info, kind)) if kind.tag == Tag.ARRAY else 1
    return info.number(kind, Attribute.BYTE_SIZE) or count * _size(info, info.type_of(kind))
