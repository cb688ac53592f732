"""Joins three spellings of a kernel: its declaration, its entry in the PTX, and its stub in the host library.

Mangled names differ between the two compilers for static kernels and anonymous namespaces, so demangled ones are
compared.
"""

import re
from collections.abc import Sequence

from grader.cuda.compiler import sides
from grader.cuda.compiler.artefacts import ElementType, Kernel, Parameter
from grader.cuda.compiler.declarations import QUALIFIERS, Piece
from grader.cuda.compiler.nvrtc import Compiled
from grader.cuda.compiler.signatures import parameters_of
from grader.cuda.compiler.tokens import opening, split_list, texts, tokenize

_ENTRY = re.compile(r"\.entry ([\w$]+)\s*\(([^)]*)\)")
_PARAMETER = re.compile(r"\.param[^,]*?\.([bsuf])(\d+)\b[^,\[]*(?:\[(\d+)\])?")
_ELEMENT_TYPES: dict[str, ElementType] = {
    "float": "float",
    "double": "double",
    "int": "int",
    "half": "half",
    "__half": "half",
    "nv_bfloat16": "bfloat16",
    "__nv_bfloat16": "bfloat16",
}
_HIDDEN_SCOPE = re.compile(r"\(anonymous namespace\)::|\b_(?:INTERNAL|GLOBAL__N)_\w+::|\[abi:\w+\]")


def plain_name(demangled: str) -> str:
    return _HIDDEN_SCOPE.sub("", demangled)


def name_and_types(demangled: str) -> tuple[str, str | None]:
    """`void space::k<16>(float*, int)` gives `space::k<16>` and `float*, int`. An extern "C" name has no types."""
    text = plain_name(demangled)
    if not text.endswith(")"):
        return text, None
    parenthesis = opening(text, len(text) - 1)
    name = text[:parenthesis]
    arguments = opening(name, len(name) - 1) if name.endswith(">") else len(name)
    return name[name.rfind(" ", 0, arguments) + 1 :], text[parenthesis + 1 : -1]


def kernels_in(compiled: Compiled, pieces: Sequence[Piece]) -> tuple[Kernel, ...]:
    ptx = compiled.ptx or ""
    definitions = [piece for piece in pieces if sides.is_kernel(piece) and piece.body is not None]
    kernels = []
    for entry in _ENTRY.finditer(ptx):
        name, types = name_and_types(compiled.demangled.get(entry[1], entry[1]))
        first_line = re.compile(r"\.loc\s+\d+ (\d+)").search(ptx, entry.end())
        definition = _definition(name, int(first_line[1]) if first_line else 0, definitions)
        place = definition.tokens[(definition.parameters or 1) - 1].place if definition else None
        kernels.append(Kernel(name, entry[1], _parameters(entry[2], types, definition), place))
    return tuple(kernels)


def _definition(name: str, line: int, definitions: Sequence[Piece]) -> Piece | None:
    named = [piece for piece in definitions if piece.name == name.partition("<")[0].rpartition("::")[2]]
    at_line = [piece for piece in named if piece.tokens[0].line <= line <= piece.tokens[-1].line]
    return next(iter(at_line + named), None)


def _parameters(listing: str, types: str | None, definition: Piece | None) -> tuple[Parameter, ...]:
    declared = parameters_of(definition) if definition else []
    if types is None:
        spelled = [declarator.type_words for declarator in declared]
    else:  # these have typedefs and template parameters resolved
        words = texts(tokenize(types))
        spelled = [tuple(words[item.start : item.stop]) for item in split_list(words)]
    parameters = []
    for index, (letter, bits, count) in enumerate(_PARAMETER.findall(listing)):
        name = declared[index].name if index < len(declared) else ""
        size = int(bits) // 8 * int(count or 1)
        type_words = spelled[index] if index < len(spelled) else ()
        element = _element_type(type_words)
        if count:
            parameters.append(Parameter(name, "struct", size, element))
        elif not {"*", "&", "["}.isdisjoint(type_words):
            parameters.append(Parameter(name, "pointer", size, element))
        else:
            parameters.append(Parameter(name, "float" if letter == "f" else "integer", size, element))
    return tuple(parameters)


def _element_type(type_words: Sequence[str]) -> ElementType | None:
    """Returns "float" for `float`, `const float*` and `float (*)[16]`, and None for `float**` or a struct."""
    names = [word for word in type_words if word.isidentifier() and word not in QUALIFIERS]
    return _ELEMENT_TYPES.get(" ".join(names)) if type_words.count("*") < 2 else None


def entry_for(stub: str, compiled: Compiled) -> str | None:
    name, types = name_and_types(stub)
    spelled = {entry: name_and_types(demangled) for entry, demangled in compiled.demangled.items()}
    same = [entry for entry, spelling in spelled.items() if spelling == (name, types)]
    namesakes = [entry for entry, spelling in spelled.items() if spelling[0] == name]
    return next(iter(same or (namesakes if len(namesakes) == 1 else [])), None)
