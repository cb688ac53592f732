"""Reads the student's own -D options, for the macros and from the files that the rubric's `student_defines` lists.

A listed file is a Makefile, or else a file of options: `-DNAME=VALUE`, or `name=value` as on make's command line.
Where the files can be read in two ways that give different values, both are reported and a person decides.
"""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping
from fnmatch import fnmatchcase
from posixpath import basename, dirname, join, normpath, splitext

from msgspec import Struct

from grader.intake import limits
from grader.intake.reading.expected import ExpectedFiles, is_spelling_of
from grader.intake.reading.makefile import UNKNOWN, Makefile, MakefileTooComplexError
from grader.intake.reading.paths import ancestors, folder_of, is_under
from grader.intake.reading.scope import is_in_any
from grader.intake.reading.solution import SolutionFiles
from grader.rubric.schema import StudentDefines
from grader.text import decoded

NOT_DEFINED = "not defined"
_MOST_COPIES = 10  # of one listed file
_MAKEFILE = re.compile(r"(gnu)?makefile.*|.*\.(mk|mak)", re.I)
_DEFINE = re.compile(
    r"""(?<![\w-])(?:-D ?|--define-macro[ =])["']?(?P<name>\w*+\ufffd|[A-Za-z_]\w*+)"""
    r"""(?:=(?P<value>"[^"\n]*"|'[^'\n]*'|[^\s"';]*+))?""",
    re.A,
)
_OPTION = re.compile(r"""(?<![^\s,;"'])(?P<name>[A-Za-z_][\w+]*+) *[:?]?= *""")
_REFERENCE = re.compile(r"\$[({]([\w.+-]+)")  # to a variable of make's
_PLAIN_VALUE = re.compile(r"(?!.*/[/*])[\w.+*/%() <>-]{1,100}", re.A)
_IMPLICIT_FLAGS = ("CFLAGS", "CXXFLAGS", "CPPFLAGS")  # make's built-in rules use these


class DefinesFound(Struct, frozen=True):
    """The values to compile with, and the reasons not to trust them."""

    values: dict[str, str] = {}
    conflicts: dict[str, dict[str, str]] = {}  # for a macro, each value that it may have and a file that gives it
    unresolved: dict[str, str] = {}  # a macro whose value cannot be read as text, and its file
    unreadable: tuple[str, ...] = ()  # files


def read_defines(
    files: Mapping[str, bytes], solution: SolutionFiles, expected: ExpectedFiles, allowed: StudentDefines
) -> DefinesFound:
    """Returns the macros that the student's files set. The starter supplies a listed file that was not uploaded."""
    texts: dict[str, str | None] = {}
    for name in allowed.files:
        paths = _locate(name, files, solution, expected)
        if len(paths) > _MOST_COPIES:
            return DefinesFound(unreadable=(name,))
        texts |= {path: decoded(files[path]) if len(files[path]) <= limits.MAKEFILE_BYTES else None for path in paths}
        if not paths and name in expected.code.starter:
            texts[name] = expected.code.starter[name]
    unreadable = [path for path, text in texts.items() if text is None or "\0" in text]
    readable = {path: text for path, text in texts.items() if text is not None and path not in unreadable}
    try:
        first, second = (_definitions(readable, expected, allowed, first_guess) for first_guess in (True, False))
    except MakefileTooComplexError:
        return DefinesFound(unreadable=tuple(texts))
    values, conflicts, unresolved = {}, {}, {}
    for name in dict.fromkeys((*first, *second)):
        file = next(iter((first.get(name) or second[name]).values()))
        found = first.get(name, {NOT_DEFINED: file}) | second.get(name, {NOT_DEFINED: file})
        usable = [value for value in found if _PLAIN_VALUE.fullmatch(value) and UNKNOWN not in name]
        if len(usable) < len(found):
            unresolved[name.replace(UNKNOWN, "...")] = file
        elif len(found) > 1:
            conflicts[name] = found
        if usable and usable[0] != NOT_DEFINED:
            values[name] = usable[0]
    return DefinesFound(values, conflicts, unresolved, tuple(unreadable))


def _locate(name: str, paths: Collection[str], solution: SolutionFiles, expected: ExpectedFiles) -> list[str]:
    """Returns the copies of a listed file that are nearest the solution: beside it, above it, or else below it."""
    spellings = (name, f"GNU{name}") if _MAKEFILE.fullmatch(name) else (name,)
    copies = [path for path in paths if any(is_spelling_of(path, spelling) for spelling in spellings)]
    beside = [folder_of(file.path) for name, file in solution.chosen.items() if name in expected.required]
    for folders in (beside, *([above] for above in ancestors(solution.root))):
        places = {normpath(join(folder, dirname(name))).casefold() for folder in folders}
        if found := [path for path in copies if normpath(folder_of(path)).casefold() in places]:
            return found
    return [path for path in copies if is_under(path, solution.root) and not is_in_any(path, solution.other_labs)]


def _definitions(
    texts: Mapping[str, str], expected: ExpectedFiles, allowed: StudentDefines, first_guess: bool
) -> dict[str, dict[str, str]]:
    """Returns each allowed macro's values, with the file that gives each.

    `first_guess` settles what the text leaves open: a condition that needs a shell, or an option that is given twice.
    """
    found: dict[str, dict[str, str]] = defaultdict(dict)

    def add(path: str, name: str, value: str) -> None:
        if any(fnmatchcase(name, pattern) for pattern in allowed.names) or UNKNOWN in name:
            found[name].setdefault(value, path)

    makefiles = {path: text for path, text in texts.items() if _MAKEFILE.fullmatch(basename(path))}
    options = {path: re.sub(r"(#|//).*", "", text) for path, text in texts.items() if path not in makefiles}
    given = [(path, name, value) for path, text in options.items() for name, value in _variables(text)]
    arguments = {name: value for _, name, value in (reversed(given) if first_guess else given)}
    make_variables = set(_REFERENCE.findall(" ".join(makefiles.values()))) - set(allowed.names)
    for path, name, value in given:
        if "-D" not in value and name not in make_variables:  # BLOCK=16 sets the macro itself, unless it is for make
            add(path, name, value)
    for path, text in options.items():
        for name, value in _defines_in(Makefile("", arguments, first_guess).expand(text)):
            add(path, name, value)
    for path, text in makefiles.items():
        for name, value in _makefile_defines(Makefile(text, arguments, first_guess), expected):
            add(path, name, value)
    return found


def _variables(text: str) -> Iterator[tuple[str, str]]:
    """Yields the variables of an options file. A line may set several, as in `bx=16 by=16`."""
    for line in text.split("\n"):
        _, *pieces = _OPTION.split(re.sub(r"-D +", "-D", line))
        for name, value in zip(pieces[::2], pieces[1::2], strict=True):
            value = value.strip(" \t,;\"'")
            yield name, value if value.startswith(("-", "$")) else re.split(r"\s+-D", value)[0]


def _makefile_defines(makefile: Makefile, expected: ExpectedFiles) -> list[tuple[str, str]]:
    """Returns the definitions that reach the assignment's files. The Makefile may build other programs with others."""
    stems = "|".join(re.escape(splitext(basename(name))[0]) for name in expected.required)
    names_source = re.compile(rf"(?<![\w-])(?:{stems})\.(?:cu|cpp|cc|c)\b", re.I)
    names_any_file = re.compile(rf"(?<![\w-])(?:{stems})[._]\w", re.I)
    rules = [(makefile.expand(rule.header), makefile.expand("\n".join(rule.recipe))) for rule in makefile.rules]
    rules = [(header, recipe) for header, recipe in rules if not header.startswith(("clean", ".PHONY"))]
    own = [rule for rule in rules if names_any_file.search(" ".join(rule))]
    general = [(header, recipe) for header, recipe in rules if re.match(r"[^:]*%|\.\w+\.o\b", header)]
    used = own + general if own else [(header, recipe) for header, recipe in rules if recipe]
    flags = set(_IMPLICIT_FLAGS)
    referenced = set(_REFERENCE.findall(" ".join(makefile.variables.values())))
    unused = makefile.variables.keys() - referenced
    if not any(recipe for _, recipe in rules):  # only settings, for rules that are in another file
        flags |= unused
    elif makefile.includes_others:
        flags |= {name for name in unused if name.endswith("FLAGS")}
    commands = [*map(" ".join, used), *(makefile.expand(makefile.variables.get(name, "")) for name in sorted(flags))]
    found = [pair for command in commands for pair in _defines_in(command)]
    # Of two targets that compile the same file, the first, which make builds by default, may lack the other's macro.
    compiling = [recipe for header, recipe in own if names_source.search(f"{header} {recipe}") and "nvcc" in recipe]
    in_first = dict(_defines_in(compiling[0])) if len(compiling) > 1 else dict(found)
    return [(name, NOT_DEFINED) for name, _ in found if name not in in_first] + found


def _defines_in(command: str) -> Iterator[tuple[str, str]]:
    """Yields the name and value of each -D in a command. As for a compiler, -DNAME alone means 1."""
    for match in _DEFINE.finditer(command):
        yield match["name"], "1" if match["value"] is None else match["value"].strip("\"'")
