"""Expands the student's own macros and includes, and nothing else.

An #include of a library header is carried through as a marker, so that each side can take what it needs, and we read
a few hundred lines, not fifty thousand. A library's macros expand later, when a side is compiled.
"""

import re
import tempfile
import threading
from collections.abc import Mapping
from pathlib import Path

from cachetools import LRUCache, cached
from msgspec import Struct

from grader.cuda.compiler.artefacts import Diagnostic
from grader.cuda.compiler.budget import spend
from grader.cuda.compiler.confined import run_tool
from grader.cuda.compiler.diagnostics import error_at, limit_reached, warning_at
from grader.cuda.compiler.diagnostics.logs import read_gcc_log
from grader.cuda.compiler.source import includes
from grader.cuda.compiler.source.comments import swallowed_lines
from grader.cuda.compiler.source.defines import define_lines
from grader.cuda.compiler.source.include_lines import IncludeLine, with_includes_replaced
from grader.cuda.compiler.source.tree import SourceTree
from grader.cuda.compiler.tokens import CppToken, line_directive, tokenize
from grader.cuda.compiler.toolchain import system_macros
from grader.records import Place

# Stands for a number that is put in afterwards, so that one run of the preprocessor serves every size. It starts
# with a digit, so that it is read as a number and not as a name.
PLACEHOLDER = "0_mmgrade_placeholder"

_MARKER = "#pragma mmgrade_include "
_OWN_LINE_NUMBERS = re.compile(r'^[ \t]*#[ \t]*(?:line[ \t]+)?\d++(?:[ \t]++"[^"\n]*")?[ \t\d]*$', re.M)
_CONDITION = re.compile(r"^[ \t]*#[ \t]*(?:el)?if(?:n?def)?\b((?:\\\n|.)*)", re.M)
_DEFINE = re.compile(r"^[ \t]*#[ \t]*define[ \t]+(\w+)", re.M)
_MACRO_WITH_PARAMETERS = re.compile(r"^[ \t]*#[ \t]*define[ \t]+\w++\((?P<parameters>[^)\n]*+)(?:\\\n|.)*+", re.M)
_LITERAL_AND_SUFFIX = re.compile(r"""("(?:\\.|[^"\\\n])*+"?|'(?:\\.|[^'\\\n])*+'?)(\w*)""")
_NAME = re.compile(r"\b[A-Za-z_]\w*")
# How g++ spells a letter other than ASCII in a name.
_UNIVERSAL_NAME = re.compile(r"(?<!\\)\\U(000(?!000[0-9]|0d[89a-f])[0-9a-f]{5})")
_NVCC_MACROS = ("-D__CUDACC__", "-D__NVCC__", "-D__CUDACC_VER_MAJOR__=13", "-D__CUDACC_VER_MINOR__=0")
_WITHOUT_ASSERT = "#ifdef NDEBUG\n#undef assert\n#define assert(...) ((void)0)\n#endif"
_PLAIN_MESSAGES = ("-fno-diagnostics-show-caret", "-fmax-errors=20", "-ftrack-macro-expansion=0")
_SWALLOWED = "this // comment ends in a backslash, so the next line is part of the comment and is not compiled"


class Preprocessed(Struct, frozen=True):
    """What the preprocessor made of one file and those that it includes."""

    tokens: tuple[CppToken, ...]
    problems: tuple[Diagnostic, ...]
    files: frozenset[str]  # the student's files that were read, itself among them
    # Whether any number may take the place of PLACEHOLDER: no #if tested it, and no macro pasted or quoted it.
    is_reusable: bool = False


def is_cuda_file(name: str) -> bool:
    """Returns whether nvcc would read the file as CUDA, and not as plain C or C++."""
    return name.lower().endswith((".cu", ".cuh"))


def included_header(token: CppToken) -> str | None:
    """Returns the library header whose #include this token marks, if it does."""
    return token.text.split('"')[1] if token.text.startswith(_MARKER + '"') else None


def preprocess(name: str, tree: SourceTree, scratch: Path, architecture: int | None) -> Preprocessed:
    """Preprocesses one file: for the host or, if `architecture` is given, for the device."""
    files = _files_to_read(name, tree)
    if tree.defines:
        files[name] = f"{define_lines(tree.defines)}{_WITHOUT_ASSERT}\n{files[name]}"
    return _run_preprocessor(tuple(files.items()), _options(name, "\n".join(files.values()), architecture), scratch)


@cached(LRUCache(16), key=lambda files, options, scratch: (files, options), lock=threading.Lock())
def _run_preprocessor(files: tuple[tuple[str, str], ...], options: tuple[str, ...], scratch: Path) -> Preprocessed:
    """Runs `g++ -E` on the first of the files. They are saved under numbers, so no student's name reaches the disk."""
    names = [name for name, _ in files]
    folder = Path(tempfile.mkdtemp(dir=scratch))
    for index, (_, text) in enumerate(files):
        (folder / f"mmgrade-{index}").write_text(text, encoding="utf-8", errors="replace")
    finished = run_tool(["g++", "-E", "-nostdinc", *_PLAIN_MESSAGES, *options, "mmgrade-0"], folder)
    if finished.limit:
        return Preprocessed((), (limit_reached(finished.limit),), frozenset(names))
    output, log = finished.stdout.decode(errors="replace"), finished.stderr.decode(errors="replace")
    read = {names[int(index)] for index in re.findall(r'^# 1 "mmgrade-(\d+)"', output, re.M) if int(index) < len(names)}
    tokens = tuple(tokenize(_UNIVERSAL_NAME.sub(lambda escape: chr(int(escape[1], 16)), output)))
    problems = _refused_file(log) or read_gcc_log(finished, names) if finished.status else ()
    for name, text in files:
        problems += _swallowed_code(name, text) if name in read else ()
    is_plain = all(token.text == PLACEHOLDER for token in tokens if PLACEHOLDER in token.text)
    is_reusable = is_plain and not finished.status and PLACEHOLDER not in log
    return Preprocessed(tokens, problems, frozenset({names[0], *read}), is_reusable)


def _refused_file(log: str) -> tuple[Diagnostic, ...]:
    """Returns an error if the sandbox refused a path, as in `__has_include`. Only the student's text names any."""
    match = re.search(r"^cc1(?:plus)?: fatal error: (.*/.{,500}: Permission denied)", log, re.M)
    return (error_at(None, match[1][-500:]),) if match else ()


def _swallowed_code(name: str, prepared: str) -> tuple[Diagnostic, ...]:
    text = prepared.partition(f"{line_directive(name, 1)}\n")[2]
    return tuple(warning_at(Place(name, line), _SWALLOWED) for line in swallowed_lines(text)[:3])


def _files_to_read(first: str, tree: SourceTree) -> dict[str, str]:
    """Returns the file and all that it may include, with each #include turned into a marker or a file's number."""
    order, files = [first], {}
    for name in order:
        text = re.sub(r"\r\n?", "\n", tree.files[name].removeprefix("\ufeff")).rstrip("\x1a")
        text = _MACRO_WITH_PARAMETERS.sub(_with_parameters_apart, _OWN_LINE_NUMBERS.sub("", text))
        text = _with_includes_redirected(text, name, tree, order)
        files[name] = f"{line_directive(name, 1)}\n{text}\n"
    return files


def _with_parameters_apart(macro: re.Match[str]) -> str:
    """Puts a space in a macro's `"error: "message`. Course skeletons have it, and since C++11 it is one token."""
    parameters = set(_NAME.findall(macro["parameters"]))

    def spaced(literal: re.Match[str]) -> str:
        return f"{literal[1]} {literal[2]}" if literal[2] in parameters else literal[0]

    return _LITERAL_AND_SUFFIX.sub(spaced, macro[0])


def _with_includes_redirected(text: str, file: str, tree: SourceTree, order: list[str]) -> str:
    """Rewrites the #include lines of one file, and adds the student's files that they name to `order`."""

    def redirect(include: IncludeLine) -> str:
        name = includes.normalised(include.name)
        if own := includes.find_file(name, include.is_quoted, file, tree):
            if own not in order:
                order.append(own)
            return f'#include "mmgrade-{order.index(own)}"'
        marker = _MARKER + '"' + includes.library_header(name).replace('"', "'") + '"'
        if name in ("assert.h", "cassert") and _mentions("NDEBUG", tree.files):
            line = text.count("\n", 0, include.end) + 1
            return f"{_WITHOUT_ASSERT}\n{line_directive(file, line)}\n{marker}"
        return marker

    return with_includes_replaced(text, redirect, tree.files.values())


def _mentions(word: str, files: Mapping[str, str]) -> bool:
    spend(sum(map(len, files.values())) // 10)
    return any(word in text for text in files.values())


def _options(name: str, text: str, architecture: int | None) -> tuple[str, ...]:
    options = ["-x", "c"] if name.endswith(".c") else ["-x", "c++", "-std=gnu++17"]
    options.append("-Wundef" if PLACEHOLDER in text else "-w")  # it reports an #if on a name pasted from that
    if is_cuda_file(name):
        options += _NVCC_MACROS
    if architecture and "__CUDA_ARCH__" in text:
        options.append(f"-D__CUDA_ARCH__={architecture}0")
    return (*options, *_tested_library_macros(text))


def _tested_library_macros(text: str) -> list[str]:
    """Returns a -D option for each library macro that an #if tests, such as CUDART_VERSION."""
    own = set(_DEFINE.findall(text))
    waiting = [name for condition in _CONDITION.findall(text) for name in _NAME.findall(condition) if name not in own]
    definitions: dict[str, str] = {}
    for name in waiting:
        if name not in definitions and name != "__cplusplus" and name in system_macros():
            value = system_macros()[name]
            definitions[name] = name if value.startswith("(") else value.strip()  # one with parameters stays a name
            waiting += _NAME.findall(definitions[name])
    return [f"-D{name}={value}" for name, value in definitions.items()]
