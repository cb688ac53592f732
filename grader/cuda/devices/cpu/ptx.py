"""Reads PTX text. A function's body and a variable's declaration are read only when a launch needs them."""

import re
import struct
from functools import lru_cache

from msgspec import Struct

from grader.records import Place


class PtxError(ValueError):
    """PTX that we cannot read or execute. The launch that reaches it is "unsupported"."""


# What such PTX makes the parser, a decoder or NumPy raise.
NOT_UNDERSTOOD = (ValueError, LookupError, TypeError, ArithmeticError, RecursionError, struct.error)


class Variable(Struct, frozen=True):
    name: str
    space: str  # global, const, shared, local or param
    type: str
    size: int  # 0 for an extern array
    align: int
    initial: tuple[str, ...] = ()


class Statement(Struct, frozen=True):
    opcode: str
    operands: tuple[str, ...]
    place: Place | None = None  # None in code that no line of the student's leads to
    guard: str = ""  # "%p1" or "!%p1"


class Function(Struct, frozen=True):
    name: str
    parameters: tuple[Variable, ...]
    results: tuple[Variable, ...]
    statements: list[Statement]  # a label is a statement ":"
    tables: dict[str, tuple[str, ...]]  # of branch targets
    variables: dict[str, Variable]
    widths: dict[str, int]  # of registers, in bytes; "%r" stands for %r1, %r2, ...
    debug: bool  # built with -G


class Module(Struct, frozen=True):
    functions: dict[str, tuple[str, str]]  # the text of each one's header and body
    variables: dict[str, str]  # the text of each one's declaration
    files: dict[str, str]  # the student's own, by number
    sections: dict[str, str]  # debug information


NAME = re.compile(r"(?<![\w$.])[%$A-Za-z_][\w$#.]*")
_TABLE = ".branchtargets"
_SECTION = re.compile(r"\.section\s+(\S+)\s*\{([^}]*)\}?")
_FILE = re.compile(r'\.file\s+(\d+)\s+"(.*)".*')
_NOISE = re.compile(r"//.*|/\*(?s:.*?)(?:\*/|\Z)|\.(?:version|target|address_size)\b.*")
_HEADER = re.compile(r"\.(?:entry|func)\s*(?:\(([^)]*)\))?\s*([\w$]+)\s*(?:\(([^)]*)\))?")
_DECLARED = re.compile(
    r"\.(global|const|shared|local|param)\b([^=\[]*)\s([%\w$]+)\s*((?:\[\d*\])*)\s*(?:=(.*))?$", re.S
)
_TYPE = re.compile(r"\.((?:bf|[bsuf])(\d+)(x2)?|pred)\b")
_ITEM = re.compile(r"\s*(?:\.loc\s+(\d+)\s+(\d+)\s+(\d+)(.*)|([{}])|([\w$]+)\s*:(?!:)|([^;]*);?)")
_INSTRUCTION = re.compile(r"(?:@(!?[%\w$]+)\s+)?([\w.:]*)\s*(.*)", re.S)
_OPERAND = re.compile(r"\{[^}]*\}|\([^)]*\)|\[[^\]]*\]|[^,]+")


def parse_module(text: str) -> Module:
    sections = dict(_SECTION.findall(text))
    text = _SECTION.sub("", text)
    files = {number: name for number, name in _FILE.findall(text) if not name.startswith(("/", "<"))}
    text = _NOISE.sub("", _FILE.sub("", text))
    functions, variables = {}, {}
    start = opened = depth = 0
    for mark in re.finditer(r"[{};]", text):
        if mark[0] == "{":
            opened = opened if depth else mark.start()
            depth += 1
        elif mark[0] == "}":
            depth -= 1
            if depth == 0 and (header := _HEADER.search(text, start, opened)):
                functions[header[2]] = (header[0], text[opened + 1 : mark.start()])
                start = mark.end()
        elif depth == 0:
            declaration = text[start : mark.start()]
            if ".func" not in declaration and (declared := _DECLARED.search(declaration)):
                variables[declared[3]] = declaration
            start = mark.end()
    return Module(functions, variables, files, sections)


def parse_variable(text: str) -> Variable:
    declared = _DECLARED.search(text)
    if not declared:
        raise PtxError(text.strip())
    space, attributes, name, dimensions, initial = declared.groups()
    element, size = _type_in(attributes)
    vector, align = re.search(r"\.v(\d)", attributes), re.search(r"\.align\s+(\d+)", attributes)
    values = tuple(re.findall(r"[^{},\s]+", initial or ""))
    count = int(vector[1]) if vector else 1
    for dimension in re.findall(r"\[(\d*)\]", dimensions):
        count *= int(dimension or len(values))
    return Variable(name, space, element, size * count, max(int(align[1]), 1) if align else size, values)


def parse_function(module: Module, name: str) -> Function:
    header, body = module.functions[name]
    signature = _HEADER.match(header)
    assert signature
    results, parameters = (
        tuple(parse_variable(part) for part in (signature[group] or "").split(",") if part.strip()) for group in (1, 3)
    )
    function = Function(name, parameters, results, [], {}, {}, {}, ".debug_info" in module.sections)
    _BodyReader(function, module.files).read(body)
    return function


class _BodyReader:
    """Flattens nested scopes, by giving what they declare a name of its own."""

    def __init__(self, function: Function, files: dict[str, str]) -> None:
        self.function, self.files = function, files
        self.scopes: tuple[dict[str, str], ...] = ()
        self.scoped: list[tuple[int, tuple[dict[str, str], ...]]] = []
        self.place: Place | None = None
        self.places: dict[tuple[str, ...], Place | None] = {}

    def read(self, body: str) -> None:
        statements = self.function.statements
        for file, line, column, inlining, brace, label, text in _ITEM.findall(body):
            if file:
                self._locate(file, line, column, inlining)
            elif brace:
                self.scopes = (*self.scopes, {}) if brace == "{" else self.scopes[:-1]
            elif label:
                statements.append(Statement(":", (self._declare(label),)))
            elif text.startswith("."):
                self._directive(text)
            elif text:
                self._add(_instruction(text, self.place))
        # Only now, since a branch may name a label that comes after it.
        for number, scopes in self.scoped:
            statements[number] = _renamed(statements[number], {k: v for scope in scopes for k, v in scope.items()})
        for table in [statement for statement in statements if statement.opcode == _TABLE]:
            self.function.tables[table.operands[0]] = table.operands[1:]
            statements.remove(table)

    def _add(self, statement: Statement) -> None:
        if self.scopes:
            self.scoped.append((len(self.function.statements), self.scopes))
        self.function.statements.append(statement)

    def _locate(self, file: str, line: str, column: str, inlining: str) -> None:
        if line == "0":  # code that belongs to several lines keeps the line before it
            return
        if file in self.files:
            self.place = Place(self.files[file], int(line))
        elif caller := re.search(r"inlined_at\s+(\d+)\s+(\d+)\s+(\d+)", inlining):
            own = caller[1] in self.files and caller[2] != "0"
            self.place = Place(self.files[caller[1]], int(caller[2])) if own else self._known(caller.groups())
        self.places[file, line, column] = self.place

    def _known(self, location: tuple[str, ...]) -> Place | None:
        return self.places.get(location) or self.place

    def _declare(self, name: str, tag: str = "") -> str:
        if not self.scopes:
            return name
        self.scopes[-1][name] = f"{name}#{tag or len(self.function.statements)}_"
        return self.scopes[-1][name]

    def _directive(self, text: str) -> None:
        if text.startswith(".reg"):
            _, width = _type_in(text)
            for name, count in re.findall(r"(?<![\w.])([%$A-Za-z_][\w$]*)(?:<(\d{1,6})>)?", text):
                for each in [f"{name}{n}" for n in range(int(count))] if count and self.scopes else [name]:
                    self.function.widths[self._declare(each)] = width
        elif text.startswith(_TABLE) and self.function.statements:
            label = self.function.statements.pop()
            self._add(Statement(_TABLE, (*label.operands, *NAME.findall(text))))
        elif text.startswith((".local", ".shared", ".param", ".global", ".const")):
            variable = parse_variable(text)
            # Every call has its own param0, and those of one size can share their memory.
            tag = f"size{variable.size}" if variable.space == "param" else ""
            self.function.variables[self._declare(variable.name, tag)] = variable


def _instruction(text: str, place: Place | None) -> Statement:
    parts = _INSTRUCTION.match(text)
    assert parts
    return Statement(parts[2], tuple(_OPERAND.findall("".join(parts[3].split()))), place, parts[1] or "")


def _renamed(statement: Statement, names: dict[str, str]) -> Statement:
    def rename(text: str) -> str:
        return NAME.sub(lambda name: names.get(name[0], name[0]), text)

    return Statement(statement.opcode, tuple(map(rename, statement.operands)), statement.place, rename(statement.guard))


def _type_in(text: str) -> tuple[str, int]:
    found = _TYPE.search(text)
    if not found:
        raise PtxError(text.strip())
    return found[1], max(int(found[2] or 8) // 8, 1) * (2 if found[3] else 1)


def members(operand: str) -> list[str]:
    """Of a vector "{a,b}", a list "(a,b)" or a pair "a|b"; anything else is its own only member."""
    return [member for member in re.split(r"[,|]", operand.strip("{}()")) if member]


def is_literal(operand: str) -> bool:
    return operand[0] in "-+.0123456789"


@lru_cache(maxsize=4096)
def literal_bits(text: str, type_name: str) -> int:
    """The bits of a number as that type, perhaps with more above them."""
    prefix, packing = text[:2].lower(), {"f16": "<e", "f32": "<f", "f64": "<d"}.get(type_name)
    if prefix in ("0f", "0d"):
        written = "<f" if prefix == "0f" else "<d"
        if packing in (None, written):
            return int(text[2:], 16)
        (value,) = struct.unpack(written, bytes.fromhex(text[2:])[::-1])
    elif packing and prefix != "0x":
        value = float(text)
    else:
        digits = text.rstrip("Uu")
        return int(digits, 8 if re.fullmatch(r"-?0\d+", digits) else 0)
    assert packing
    return int.from_bytes(struct.pack(packing, value), "little")


def demangled(symbol: str) -> str:
    """A variable's name in the source: "_ZZ6kernelPfE4tile" is "tile"."""
    if not symbol.startswith("_Z"):
        return symbol
    for length in re.finditer(r"\d+", symbol):
        end = length.end() + int(length[0])
        if end <= len(symbol) and re.fullmatch(r"E?(_+\d+_?)?", symbol[end:]):
            return symbol[length.end() : end]
    return symbol
