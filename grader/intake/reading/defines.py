"""Reads the student's own -D options, for the macros and from the files that the rubric's `student_defines` lists.

A listed file is a Makefile, or else a file of options: `-DNAME=VALUE`, or `name=value` as on make's command line.
A macro is certain only if every command that may compile the assignment's files gives it the same plain value.
"""

import re
from collections import Counter
from collections.abc import Collection, Iterator, Mapping
from fnmatch import fnmatchcase
from itertools import islice
from posixpath import basename, dirname, join, normpath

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
_MOST_VARIABLES = 200  # of the files that a Makefile includes
_MOST_COPIES = 10  # of one listed file
_MAKEFILE = re.compile(r"(gnu)?makefile.*|.*\.(mk|mak)", re.I)
_DEFINE = re.compile(
    r"""(?<![\w-])(?:-D ?|--define-macro[ =])["']?(?P<name>\w*+\ufffd|[A-Za-z_]\w*+)"""
    r"""(?:=(?P<value>"[^"\n]*"|'[^'\n]*'|[^\s"';]*+))?""",
    re.A,
)
_OPTION = re.compile(r"""(?<![^\s,;"'])(?P<name>[A-Za-z_][\w+]*+) *[:?]?= *""")
_PLAIN_VALUE = re.compile(r"(?!.*/[/*])[\w.+*/%() <>-]{1,100}", re.A)


class DefinesFound(Struct, frozen=True):
    """The values to compile with, and the reasons not to trust them."""

    values: dict[str, str] = {}
    conflicts: dict[str, dict[str, str]] = {}  # for a macro, each value that it may have and a file that gives it
    unresolved: dict[str, str] = {}  # a macro whose value cannot be read as text, and its file; "" for any
    unreadable: tuple[str, ...] = ()  # files
    unused: dict[str, str] = {}  # an argument for make that no Makefile uses, and its file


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
    makefiles = {path: text for path, text in readable.items() if _MAKEFILE.fullmatch(basename(path))}
    options = {path: re.sub(r"(#|//).*", "", text) for path, text in readable.items() if path not in makefiles}
    try:
        definitions, unused = _definitions(makefiles, options, expected, allowed)
    except MakefileTooComplexError:
        return DefinesFound(unreadable=tuple(texts))
    for path, text in makefiles.items():
        unread = _not_followed(text, files, texts)
        variables = {name for name, _ in _variables(unread)}
        is_used = any(
            re.search(rf"\$[({{]{re.escape(name)}[)}}]", text) for name in islice(sorted(variables), _MOST_VARIABLES)
        )
        definitions += [(path, name, UNKNOWN) for name, _ in _defines_in(f"{unread} {text if is_used else ''}")]
    found: dict[str, dict[str, str]] = {}
    for path, name, value in definitions:
        if UNKNOWN in name or any(fnmatchcase(name, pattern) for pattern in allowed.names):
            found.setdefault(name, {}).setdefault(value, path)
    values, conflicts, unresolved = {}, {}, {}
    for name, given in found.items():
        plain = [value for value in given if _PLAIN_VALUE.fullmatch(value) and UNKNOWN not in name]
        if len(plain) < len(given):
            unresolved["" if UNKNOWN in name else name] = next(iter(given.values()))
        elif len(given) > 1:
            conflicts[name] = given
        if plain and plain[0] != NOT_DEFINED:
            values[name] = plain[0]
    return DefinesFound(values, conflicts, unresolved, tuple(unreadable), unused)


def _not_followed(makefile: str, files: Mapping[str, bytes], listed: Collection[str]) -> str:
    """Returns what make would read and we do not: each $(eval ...), and the uploaded files that it includes."""
    lines = re.findall(r"(?m)^[ \t]*+[-s]?include[ \t]([^#\n]*)", makefile)
    names = {basename(word) for line in lines for word in line.split()}
    included = (data for path, data in files.items() if basename(path) in names and path not in listed)
    texts = (decoded(data[: limits.MAKEFILE_BYTES]) or "" for data in included)
    return re.sub(r"#.*", "", "\n".join([*texts, *re.findall(r"(?m)^[^#\n]*?\$[({]eval\b.*", makefile)]))


def _locate(name: str, files: Mapping[str, bytes], solution: SolutionFiles, expected: ExpectedFiles) -> list[str]:
    """Returns the nearest copies of a listed file: beside the solution, above it, below it, or else naming it."""
    spellings = (name, f"GNU{name}") if _MAKEFILE.fullmatch(name) else (name,)
    copies = [path for path in files if any(is_spelling_of(path, spelling) for spelling in spellings)]
    beside = [folder_of(file.path) for name, file in solution.chosen.items() if name in expected.required]
    for folders in (beside, *([above] for above in ancestors(solution.root))):
        places = {normpath(join(folder, dirname(name))).casefold() for folder in folders}
        if found := [path for path in copies if normpath(folder_of(path)).casefold() in places]:
            return found
    below = [path for path in copies if is_under(path, solution.root) and not is_in_any(path, solution.other_labs)]
    from_sibling = re.compile(
        rb"\.\./%b(?![\w.-])|(?<![\w.-])%b/\w+\.cu" % ((re.escape(basename(solution.root).encode()),) * 2)
    )
    return below or [path for path in copies if from_sibling.search(files[path], endpos=limits.MAKEFILE_BYTES)]


def _definitions(
    makefiles: Mapping[str, str], options: Mapping[str, str], expected: ExpectedFiles, allowed: StudentDefines
) -> tuple[list[tuple[str, str, str]], dict[str, str]]:
    """Returns the file, name and value of each definition, and the arguments for make that nothing uses."""
    given = [(path, name, value) for path, text in options.items() for name, value in _variables(text)]
    arguments: dict[str, str] = {}
    for _, name, value in given:
        arguments[name] = value if arguments.get(name, value) == value else UNKNOWN
    definitions, unused = [], {}
    for path, name, value in given:
        is_for_make = re.search(rf"(\$[({{]|def\s+){re.escape(name)}(?!\w)", "\n".join(makefiles.values()))
        is_listed = any(fnmatchcase(name, pattern) for pattern in allowed.names if pattern.strip("*"))
        if name in allowed.names or (is_listed and not is_for_make):
            definitions.append((path, name, value))
        elif not is_for_make and not value.startswith("-"):
            unused[name] = path
    for path, text in options.items():
        definitions += [(path, *pair) for pair in _defines_in(Makefile("", arguments).expand(text))]
    commands = [
        (path, list(_defines_in(command)))
        for path, text in makefiles.items()
        for command in _compile_commands(Makefile(text, arguments), expected)
    ]
    every_name = dict.fromkeys(name for _, pairs in commands for name, _ in pairs)
    if len(commands) * len(every_name) > limits.MAKEFILE_BYTES:
        raise MakefileTooComplexError
    for path, pairs in commands:
        lacking = every_name.keys() - dict(pairs).keys()
        definitions += [(path, *pair) for pair in (*pairs, *((name, NOT_DEFINED) for name in sorted(lacking)))]
    return definitions, unused


def plain_defines(makefile_text: str) -> dict[str, str]:
    """Returns the macros to which a Makefile gives one plain value, wherever it uses them."""
    try:
        makefile = Makefile(makefile_text[: limits.MAKEFILE_BYTES], {})
        options = [*makefile.commands, *(f"$({name})" for name, value in makefile.variables.items() if "-D" in value)]
        found = {match.group("name", "value") for each in options for match in _DEFINE.finditer(makefile.expand(each))}
    except MakefileTooComplexError:
        return {}
    counts = Counter(name for name, _ in found)
    return {name: value for name, value in found if counts[name] == 1 and _PLAIN_VALUE.fullmatch(value or "")}


def _compile_commands(makefile: Makefile, expected: ExpectedFiles) -> list[str]:
    """Returns the nvcc commands that name a file of the assignment, or else any .cu file, or else all that has options.

    The variables are all that there is where the course keeps its rules in another file.
    """
    commands = ((command, makefile.expand(command)) for command in makefile.commands)
    nvcc = [expanded for command, expanded in commands if "nvcc" in f"{command} {expanded}".lower()]
    own = "|".join(re.escape(basename(name)) for name in expected.required)
    for source in (rf"(?<![\w-])(?:{own})\b", r"%\.cu\b|\.cu\.o\b", r"\.cu\b"):
        if found := [command for command in nvcc if re.search(source, command, re.I)]:
            return found
    flags = (f"$({name})" for name, value in makefile.variables.items() if "FLAGS" in name or "-D" in value)
    literal = (command for command in makefile.commands if "-D" in command)
    return [" ".join([*nvcc, *map(makefile.expand, (*literal, *flags))])]


def _variables(text: str) -> Iterator[tuple[str, str]]:
    """Yields the variables of an options file. A line may set several, as in `bx=16 by=16`."""
    for line in text.split("\n"):
        _, *pieces = _OPTION.split(re.sub(r"-D +", "-D", line))
        for name, value in zip(pieces[::2], pieces[1::2], strict=True):
            value = value.strip(" \t,;\"'")
            yield name, value if value.startswith(("-", "$")) else re.split(r"\s+-D", value)[0]


def _defines_in(command: str) -> Iterator[tuple[str, str]]:
    """Yields the name and value of each -D in a command. As for a compiler, -DNAME alone means 1."""
    for match in _DEFINE.finditer(command):
        yield match["name"], "1" if match["value"] is None else match["value"].strip("\"'")
