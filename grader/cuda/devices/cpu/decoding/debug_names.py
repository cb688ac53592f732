"""Reads the source names of registers and local arrays from the DWARF 2 of a -G build, for hazards to show."""

import re
from collections.abc import Iterator

from grader.cuda.devices.cpu.decoding.local_arrays import FRAME, piece_name

_VARIABLE_TAGS, _FUNCTION_TAG = (0x05, 0x34), 0x2E
_LOCATION, _NAME, _LOW_PC, _ABSTRACT_ORIGIN, _SPECIFICATION, _LINKAGE_NAME = 0x02, 0x03, 0x11, 0x31, 0x47, 0x2007
_STRING, _NUMBER_FORMS = 0x08, (0x0D, 0x0F, 0x15)
_FIXED_FORMS = {0x01: 8, 0x05: 2, 0x06: 4, 0x07: 8, 0x0B: 1, 0x0C: 1, 0x0E: 4, 0x10: 8, 0x11: 1, 0x12: 2, 0x13: 4}
_BLOCK_FORMS = {0x03: 2, 0x04: 4, 0x0A: 1}  # the size of the length
_OP_ADDRESS, _OP_PLUS, _OP_REGISTER = 0x03, 0x23, 0x90
_UNIT_HEADER = 11

_Attributes = dict[int, int | bytes]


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

    def number(self) -> int:
        """Reads a number of variable length (ULEB128)."""
        low = self.fixed(1)
        return low & 0x7F | self.number() << 7 if low & 0x80 else low

    def attribute(self, form: int) -> int | bytes:
        """Reads the value of an attribute that has this form."""
        if form == _STRING:
            return self.take(self.data.index(0, self.at) + 1 - self.at)[:-1]
        if form in _BLOCK_FORMS:
            return self.take(self.fixed(_BLOCK_FORMS[form]))
        return self.number() if form in _NUMBER_FORMS else self.fixed(_FIXED_FORMS[form])


def variable_names(sections: dict[str, str]) -> dict[str, str]:
    """Returns the source names, by "function %register" or by the `piece_name` of a local array."""
    info, abbreviations, lists = (_assembled(sections.get(f".debug_{name}", "")) for name in ("info", "abbrev", "loc"))
    entries = dict(_entries(info, _abbreviations(abbreviations)))

    def inherited(attributes: _Attributes, key: int) -> str:
        if isinstance(text := attributes.get(key), bytes):
            return text.decode(errors="replace")
        origin = attributes.get(_ABSTRACT_ORIGIN) or attributes.get(_SPECIFICATION)
        return inherited(entries[origin][1], key) if isinstance(origin, int) and origin in entries else ""

    names, function = {}, ""
    for tag, attributes in entries.values():
        if tag == _FUNCTION_TAG and _LOW_PC in attributes:
            function = inherited(attributes, _LINKAGE_NAME)
        elif tag in _VARIABLE_TAGS and (location := attributes.get(_LOCATION)) is not None:
            for expression in [location] if isinstance(location, bytes) else _location_list(lists, location):
                names[_holder(_ByteReader(expression), function)] = inherited(attributes, _NAME)
    return names


def _assembled(section: str) -> bytes:
    """Returns a section's bytes. A label becomes its offset, a frame its number, and any other address 1."""

    def value(text: str) -> int:
        if text.startswith("."):
            return int(text.partition("+")[2] or 0)
        return int(digits) if (digits := text.removeprefix(FRAME)).isdigit() else 1

    rows = re.findall(r"\.b(\d+)\s+(\S+)", section)
    return b"".join(value(text).to_bytes(int(bits) // 8, "little") for bits, row in rows for text in row.split(","))


def _abbreviations(data: bytes) -> dict[int, tuple[int, list[tuple[int, int]]]]:
    stream, table = _ByteReader(data), {}
    while code := stream.number():
        tag, _ = stream.number(), stream.take(1)
        table[code] = (tag, list(iter(lambda: (stream.number(), stream.number()), (0, 0))))
    return table


def _entries(
    data: bytes, abbreviations: dict[int, tuple[int, list[tuple[int, int]]]]
) -> Iterator[tuple[int, tuple[int, _Attributes]]]:
    stream = _ByteReader(data, _UNIT_HEADER)
    while (offset := stream.at) < len(data):
        if code := stream.number():
            tag, forms = abbreviations[code]
            yield offset, (tag, {key: stream.attribute(form) for key, form in forms})


def _location_list(data: bytes, offset: int) -> Iterator[bytes]:
    stream = _ByteReader(data, offset)
    while stream.fixed(16):
        yield stream.take(stream.fixed(2))


def _holder(expression: _ByteReader, function: str) -> str:
    operator = expression.fixed(1)
    if operator == _OP_REGISTER:  # its number spells its name
        return f"{function} {expression.number().to_bytes(16).lstrip(bytes(1)).decode()}"
    if operator == _OP_ADDRESS:
        frame = f"{FRAME}{expression.fixed(8)}"
        return piece_name(frame, expression.number() if expression.fixed(1) == _OP_PLUS else 0)
    return ""
