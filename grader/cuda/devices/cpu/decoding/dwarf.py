"""Reads the DWARF 2 of a -G build into a tree of entries, and says where each variable is kept."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import IntEnum
from typing import NamedTuple

from grader.cuda.devices.cpu.decoding.local_arrays import FRAME, piece_name

_STRING, _SIGNED, _NUMBER_FORMS = 0x08, 0x0D, (0x0F, 0x15)
_FIXED_FORMS = {0x01: 8, 0x05: 2, 0x06: 4, 0x07: 8, 0x0B: 1, 0x0C: 1, 0x0E: 4, 0x10: 8, 0x11: 1, 0x12: 2, 0x13: 4}
_BLOCK_FORMS = {0x03: 2, 0x04: 4, 0x0A: 1}  # the size of the length
_OP_ADDRESS, _OP_PLUS, _OP_REGISTER = 0x03, 0x23, 0x90
_UNIT_HEADER = 11


class Tag(IntEnum):
    """The kinds of entry that we read."""

    ARRAY = 0x01
    CLASS = 0x02
    ENUMERATION = 0x04
    PARAMETER = 0x05
    LEXICAL_BLOCK = 0x0B
    MEMBER = 0x0D
    POINTER = 0x0F
    REFERENCE = 0x10
    STRUCT = 0x13
    UNION = 0x17
    INLINED_FUNCTION = 0x1D
    BASE_TYPE = 0x24
    FUNCTION = 0x2E
    VARIABLE = 0x34


class Attribute(IntEnum):
    """The attributes that we read."""

    LOCATION = 0x02
    NAME = 0x03
    BYTE_SIZE = 0x0B
    BIT_SIZE = 0x0D
    LOW_PC = 0x11
    HIGH_PC = 0x12
    CONSTANT = 0x1C
    ABSTRACT_ORIGIN = 0x31
    COUNT = 0x37
    MEMBER_LOCATION = 0x38
    LINE = 0x3B
    ENCODING = 0x3E
    SPECIFICATION = 0x47
    TYPE = 0x49
    CALL_LINE = 0x59
    LINKAGE_NAME = 0x2007


@dataclass(eq=False)
class DebugEntry:
    """A function, scope, variable or type."""

    tag: int
    attributes: dict[int, int | bytes]
    children: list["DebugEntry"] = field(default_factory=list)


class VariableHome(NamedTuple):
    """A register, or a place in a function's stack frame."""

    name: str
    offset: int | None = None  # None for a register


class _ByteReader:
    """Reads the fields of a DWARF section in order."""

    def __init__(self, data: bytes, at: int = 0) -> None:
        self.data, self.at = data, at

    def take(self, size: int) -> bytes:
        """Returns the next `size` bytes."""
        self.at += size
        return self.data[self.at - size : self.at]

    def fixed(self, size: int) -> int:
        """Reads an unsigned number of `size` bytes."""
        return int.from_bytes(self.take(size), "little")

    def number(self, signed: bool = False) -> int:
        """Reads a number of variable length (LEB128)."""
        low = self.fixed(1)
        if low & 0x80:
            return low & 0x7F | self.number(signed) << 7
        return low - 0x80 if signed and low & 0x40 else low

    def attribute(self, form: int) -> int | bytes:
        """Reads the value of an attribute that has this form."""
        if form == _STRING:
            return self.take(self.data.index(0, self.at) + 1 - self.at)[:-1]
        if form in _BLOCK_FORMS:
            return self.take(self.fixed(_BLOCK_FORMS[form]))
        if form == _SIGNED or form in _NUMBER_FORMS:
            return self.number(signed=form == _SIGNED)
        return self.fixed(_FIXED_FORMS[form])


class DebugInfo:
    """The debug information of one module. It has no entries if the module was built without -G."""

    def __init__(self, sections: dict[str, str]) -> None:
        numbers = {"": 0}
        info, abbreviations, self._lists = (
            _assembled(sections.get(f".debug_{name}", ""), numbers) for name in ("info", "abbrev", "loc")
        )
        self._symbols, self._entries = list(numbers), _entries(info, _abbreviations(abbreviations))

    @property
    def functions(self) -> list[DebugEntry]:
        """The functions that have code of their own."""
        return [e for e in self._entries.values() if e.tag == Tag.FUNCTION and Attribute.LOW_PC in e.attributes]

    def value(self, entry: DebugEntry, key: Attribute) -> int | bytes | None:
        """Returns an attribute. An inlined or out-of-line copy has those of its declaration."""
        if key in entry.attributes:
            return entry.attributes[key]
        origin = entry.attributes.get(Attribute.ABSTRACT_ORIGIN) or entry.attributes.get(Attribute.SPECIFICATION)
        return self.value(self._entries[origin], key) if isinstance(origin, int) and origin in self._entries else None

    def text(self, entry: DebugEntry, key: Attribute = Attribute.NAME) -> str:
        """Returns an attribute that is a string, or ""."""
        value = self.value(entry, key)
        return value.decode(errors="replace") if isinstance(value, bytes) else ""

    def number(self, entry: DebugEntry, key: Attribute) -> int:
        """Returns an attribute that is a number, or 0."""
        value = self.value(entry, key)
        return value if isinstance(value, int) else 0

    def label(self, entry: DebugEntry, key: Attribute) -> str:
        """Returns the label in the PTX that an attribute points to, or ""."""
        return self._symbols[self.number(entry, key)]

    def type_of(self, entry: DebugEntry) -> DebugEntry | None:
        """Returns the type of a variable, or the type that another is made from."""
        return self._entries.get(self.number(entry, Attribute.TYPE))

    def member_offset(self, member: DebugEntry) -> int:
        """Returns where a member starts in its struct."""
        location = self.value(member, Attribute.MEMBER_LOCATION) or 0
        return location if isinstance(location, int) else _ByteReader(location, 1).number()

    def homes(self, variable: DebugEntry) -> Iterator[VariableHome]:
        """Yields each place that holds the variable at some time."""
        location = variable.attributes.get(Attribute.LOCATION)
        if location is None:
            return
        for expression in [location] if isinstance(location, bytes) else _location_list(self._lists, location):
            stream = _ByteReader(expression)
            operator = stream.fixed(1)
            if operator == _OP_REGISTER:  # its number spells its name
                yield VariableHome(stream.number().to_bytes(16).lstrip(bytes(1)).decode())
            elif operator == _OP_ADDRESS and (symbol := self._symbols[stream.fixed(8)]).startswith(FRAME):
                yield VariableHome(symbol, stream.number() if stream.fixed(1) == _OP_PLUS else 0)


def variable_names(sections: dict[str, str]) -> dict[str, str]:
    """Returns the source names, by "function %register" or by the `piece_name` of a local array."""
    info, names = DebugInfo(sections), {}
    for function in info.functions:
        linked_as = info.text(function, Attribute.LINKAGE_NAME)
        for variable in _variables_within(function):
            for name, offset in info.homes(variable):
                names[f"{linked_as} {name}" if offset is None else piece_name(name, offset)] = info.text(variable)
    return names


def _variables_within(scope: DebugEntry) -> Iterator[DebugEntry]:
    for child in scope.children:
        if child.tag in (Tag.PARAMETER, Tag.VARIABLE):
            yield child
        elif child.tag in (Tag.LEXICAL_BLOCK, Tag.INLINED_FUNCTION):
            yield from _variables_within(child)


def _assembled(section: str, numbers: dict[str, int]) -> bytes:
    """Returns a section's bytes. A place in a section becomes its offset, and a symbol its entry in `numbers`."""

    def value(text: str) -> int:
        if text.startswith("."):
            return int(text.partition("+")[2] or 0)
        return int(text) if text.lstrip("-").isdigit() else numbers.setdefault(text, len(numbers))

    rows = [(int(bits), row) for bits, row in re.findall(r"\.b(8|16|32|64)\s+(\S+)", section)]
    return b"".join(
        (value(text) % (1 << bits)).to_bytes(bits // 8, "little") for bits, row in rows for text in row.split(",")
    )


def _abbreviations(data: bytes) -> dict[int, tuple[int, bool, list[tuple[int, int]]]]:
    """Returns, by code, a tag, whether such an entry has children, and its attributes with their forms."""
    stream, table = _ByteReader(data), {}
    while code := stream.number():
        tag, has_children = stream.number(), bool(stream.fixed(1))
        table[code] = (tag, has_children, list(iter(lambda: (stream.number(), stream.number()), (0, 0))))
    return table


def _entries(data: bytes, abbreviations: dict[int, tuple[int, bool, list[tuple[int, int]]]]) -> dict[int, DebugEntry]:
    stream, entries, parents = _ByteReader(data, _UNIT_HEADER), {}, [DebugEntry(0, {})]
    while (offset := stream.at) < len(data) and parents:
        if code := stream.number():
            tag, has_children, forms = abbreviations[code]
            entry = entries[offset] = DebugEntry(tag, {key: stream.attribute(form) for key, form in forms})
            parents[-1].children.append(entry)
            parents += [entry] * has_children
        else:
            parents.pop()
    return entries


def _location_list(data: bytes, offset: int) -> Iterator[bytes]:
    stream = _ByteReader(data, offset)
    while stream.fixed(16):
        yield stream.take(stream.fixed(2))
