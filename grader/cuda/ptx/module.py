"""Splits PTX text into its top-level declarations. Function bodies are kept as text, and read only when needed."""

import re
import struct
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache

from msgspec import Struct


class PtxError(ValueError):
    """PTX that we cannot read or execute. A launch that reaches it ends with an "unsupported" fault."""


@contextmanager
def reading_ptx() -> Iterator[None]:
    """Raises PtxError for what malformed text makes a parser or a decoder raise.

    NVRTC passes inline assembly on unchecked. Only reading is covered: an exception while a kernel runs is our failure.
    """
    try:
        yield
    except (ValueError, LookupError, OverflowError, struct.error) as error:
        raise PtxError(str(error)) from error


class PtxVariable(Struct, frozen=True):
    """A declared variable or parameter."""

    name: str
    space: str  # global, const, shared, local or param
    type: str  # of one element, such as "f32" or "b8"
    size: int  # in bytes; 0 for an extern array
    align: int
    is_array: bool = False  # a struct that is passed by value is an array of bytes
    initial: tuple[str, ...] = ()


class FunctionText(Struct, frozen=True):
    """The unread parts of one function's definition."""

    is_kernel: bool
    results: str
    parameters: str
    directives: str  # between the parameters and the body, such as ".maxntid 256, 1, 1"
    body: str


class PtxModule(Struct, frozen=True):
    """The declarations of one compilation, each by its mangled name."""

    functions: dict[str, FunctionText]
    variables: dict[str, str]  # the text of each declaration, for `parse_variable`
    external_functions: tuple[str, ...]  # declared but not defined, the driver's vprintf and malloc included
    files: dict[str, str]  # the student's own source files, by their number in `.loc` lines
    sections: dict[str, str]  # debug information

    @property
    def kernel_names(self) -> list[str]:
        """The names of the `__global__` functions."""
        return [name for name, function in self.functions.items() if function.is_kernel]

    @property
    def managed_variables(self) -> list[str]:
        """The names of the `__managed__` variables."""
        return [name for name, declaration in self.variables.items() if ".attribute(.managed)" in declaration]


_SECTION = re.compile(r"\.section\s+(\S+)\s*\{([^}]*)\}?")
_NOT_THEIRS = ("/", "<", "__nv_nvrtc_builtin_header.h")  # how the names of the toolkit's headers start
_FILE = re.compile(r'\.file\s+(\d+)\s+"(.*)".*')
_IGNORED = re.compile(r"//.*|/\*(?s:.*?)(?:\*/|\Z)|\.(?:version|target|address_size)\b.*")
_HEADER = re.compile(r"\.(entry|func)\s*(?:\(([^)]*)\))?\s*([\w$]+)\s*(?:\(([^)]*)\))?")
_DECLARATION = re.compile(
    r"\.(global|const|shared|local|param)\b([^=\[]*)\s([%\w$]+)\s*((?:\[\d*\])*)\s*(?:=(.*))?$", re.S
)
_TYPE = re.compile(r"\.((?:bf|[bsuf])(\d+)(x2)?|pred)\b")


@lru_cache(maxsize=8)
def parse_module(text: str) -> PtxModule:
    """Returns the declarations in `text`. Never raises: what it does not recognise is left out."""
    sections = dict(_SECTION.findall(text))
    text = _SECTION.sub("", text)
    files = {number: name for number, name in _FILE.findall(text) if not name.startswith(_NOT_THEIRS)}
    text = _IGNORED.sub("", _FILE.sub("", text))
    functions, variables, prototypes = {}, {}, []
    start = body_start = depth = 0
    for mark in re.finditer(r"[{};]", text):
        if mark[0] == "{":
            body_start = body_start if depth else mark.start()
            depth += 1
        elif mark[0] == "}":
            depth -= 1
            if depth == 0 and (header := _HEADER.search(text, start, body_start)):
                kind, results, name, parameters = header.groups("")
                directives, body = text[header.end() : body_start], text[body_start + 1 : mark.start()]
                functions[name] = FunctionText(kind == "entry", results, parameters, directives, body)
                start = mark.end()
        elif depth == 0:
            declaration = text[start : mark.start()]
            if header := _HEADER.search(declaration):
                prototypes.append(header[3])
            elif variable := _DECLARATION.search(declaration):
                variables[variable[3]] = declaration
            start = mark.end()
    external = tuple(name for name in prototypes if name not in functions)
    return PtxModule(functions, variables, external, files, sections)


def parse_variable(text: str) -> PtxVariable:
    """Reads one declaration, such as ".shared .align 4 .b8 tile[1024]"."""
    declaration = _DECLARATION.search(text)
    if not declaration:
        raise PtxError(text.strip())
    space, attributes, name, dimensions, initial = declaration.groups()
    element, size = parse_type(attributes)
    vector, align = re.search(r"\.v(\d)", attributes), re.search(r"\.align\s+(\d+)", attributes)
    values = tuple(re.findall(r"[^{},\s]+", initial or ""))
    count = int(vector[1]) if vector else 1
    for dimension in re.findall(r"\[(\d*)\]", dimensions):
        count *= int(dimension or len(values))
    alignment = max(int(align[1]), 1) if align else size
    return PtxVariable(name, space, element, size * count, alignment, bool(dimensions), values)


def parse_parameters(text: str) -> tuple[PtxVariable, ...]:
    """Reads a function's list of parameters or results."""
    return tuple(parse_variable(part) for part in text.split(",") if part.strip())


def parse_type(text: str) -> tuple[str, int]:
    """Returns the first type that `text` names, and its size in bytes."""
    found = _TYPE.search(text)
    if not found:
        raise PtxError(text.strip())
    return found[1], max(int(found[2] or 8) // 8, 1) * (2 if found[3] else 1)


def source_name(symbol: str) -> str:
    """Returns a variable's name in the source: "_ZZ6kernelPfE4tile" gives "tile"."""
    if not symbol.startswith("_Z"):
        return symbol
    for length in re.finditer(r"\d+", symbol):
        end = length.end() + int(length[0])
        if end <= len(symbol) and re.fullmatch(r"E?(_+\d+_?)?", symbol[end:]):
            return symbol[length.end() : end]
    return symbol
