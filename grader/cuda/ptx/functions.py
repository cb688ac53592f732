"""Reads the body of one PTX function into statements, each with its line in the student's source."""

import re

from msgspec import Struct
from msgspec.structs import replace

from grader.cuda.ptx.module import PtxModule, PtxVariable, parse_parameters, parse_type, parse_variable
from grader.cuda.ptx.operands import NAME
from grader.records import Place


class Statement(Struct, frozen=True):
    """One instruction, or with the opcode ":" a label."""

    opcode: str
    operands: tuple[str, ...]
    place: Place | None = None  # None in code that no line of the student's leads to
    guard: str = ""  # "%p1" or "!%p1"
    has_line: bool = False  # the compiler gave it `place`; otherwise it only keeps that of the statement before


class PtxFunction(Struct, frozen=True):
    """A kernel or device function, fully read."""

    name: str
    parameters: tuple[PtxVariable, ...]
    results: tuple[PtxVariable, ...]
    statements: list[Statement]
    tables: dict[str, tuple[str, ...]]  # of branch targets
    variables: dict[str, PtxVariable]
    widths: dict[str, int]  # of registers, in bytes; "%r" stands for %r1, %r2, ...
    debug: bool  # built with -G

    def width_of(self, register: str) -> int:
        """Returns a register's size in bytes, or 0 if it is not declared, as the sink "_" is not."""
        return self.widths.get(register) or self.widths.get(register.rstrip("0123456789"), 0)


_TABLE = ".branchtargets"
_ITEM = re.compile(r"\s*(?:\.loc\s+(\d+)\s+(\d+)\s+(\d+)(.*)|([{}])|([\w$]+)\s*:(?!:)|([^;]*);?)")
_INSTRUCTION = re.compile(r"(?:@(!?[%\w$#]+)\s+)?([\w.:]*)\s*(.*)", re.S)
_OPERAND = re.compile(r"\{[^}]*\}|\([^)]*\)|\[[^\]]*\]|[^,]+")


def parse_function(module: PtxModule, name: str) -> PtxFunction:
    """Reads the named function of the module."""
    text = module.functions[name]
    parameters, results = parse_parameters(text.parameters), parse_parameters(text.results)
    function = PtxFunction(name, parameters, results, [], {}, {}, {}, ".debug_info" in module.sections)
    _BodyReader(function, module.files).read(text.body)
    return function


class _BodyReader:
    """Fills in a function from its body. Nested scopes are flattened by giving what they declare a unique name."""

    def __init__(self, function: PtxFunction, files: dict[str, str]) -> None:
        self.function, self.files = function, files
        self.scopes: tuple[dict[str, str], ...] = ()
        self.scoped: list[tuple[int, tuple[dict[str, str], ...]]] = []
        self.place: Place | None = None
        self.has_line = False
        self.places: dict[tuple[str, ...], Place | None] = {}

    def read(self, body: str) -> None:
        """Adds the body's statements, registers and variables to the function."""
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
                self._add(parse_statement(text, self.place, self.has_line))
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
        """Follows a `.loc` line. Code inlined from a header is placed on the student's line that called it."""
        self.has_line = line != "0" and (file in self.files or "inlined_at" in inlining)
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
            _, width = parse_type(text)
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


def parse_statement(text: str, place: Place | None, has_line: bool = False) -> Statement:
    """Reads one instruction, without its semicolon."""
    parts = _INSTRUCTION.match(text)
    assert parts
    return Statement(parts[2], tuple(_OPERAND.findall("".join(parts[3].split()))), place, parts[1] or "", has_line)


def _renamed(statement: Statement, names: dict[str, str]) -> Statement:
    def rename(text: str) -> str:
        return NAME.sub(lambda name: names.get(name[0], name[0]), text)

    return replace(statement, operands=tuple(map(rename, statement.operands)), guard=rename(statement.guard))
