"""Reads a Makefile as text, to learn its variables and the commands that it would run. Nothing is ever run.

It knows assignments, conditionals, rules and plain references such as $(NAME). A function such as $(shell ...) expands
to UNKNOWN, so that the caller can tell a value that depends on one.
"""

import re
from collections.abc import Mapping

from msgspec import Struct

UNKNOWN = "\ufffd"
_MOST_EXPANDED = 1_000_000  # characters in all; a few lines of variables can expand to gigabytes
_DEEPEST = 30

_CONDITIONAL = re.compile(r"(?P<otherwise>else\b\s*)?(?:(?P<test>ifn?eq|ifn?def)\b\s*(?P<operands>.*))?")
_ASSIGNMENT = re.compile(
    r"(?:export\s+)?(?P<override>override\s+)?(?P<name>[\w.+-]+?)\s*(?P<operator>:{0,3}=|[?+!]=)\s*(?P<value>.*)"
)
_OPERANDS = re.compile(r"""\((.*?),\s*(.*)\)|["'](.*?)["']\s+["'](.*)["']""")


class MakefileTooComplexError(Exception):
    """A Makefile's variables refer to themselves, or expand without end."""


class MakeRule(Struct):
    """A rule, before its variables are expanded."""

    header: str  # "targets: prerequisites"
    recipe: list[str]


class Makefile:
    """The variables and rules of one Makefile, as make would see them."""

    def __init__(self, text: str, arguments: Mapping[str, str], unknown_is_true: bool) -> None:
        """`arguments` are the variables on make's command line. `unknown_is_true` decides conditions on UNKNOWN."""
        self.variables = dict(arguments)
        self.rules: list[MakeRule] = []
        self.includes_others = False
        self._arguments, self._unknown_is_true = arguments, unknown_is_true
        self._room = _MOST_EXPANDED
        self._branches: list[list[bool]] = []  # for each open conditional, whether each branch so far was true
        self._in_rule = False
        for line in re.sub(r"\\\n\s*", " ", text).split("\n"):
            self._read_line(line)

    def expand(self, text: str, depth: int = 0) -> str:
        """Returns the text with each variable replaced by its value."""
        self._room -= len(text) + 1
        if self._room < 0 or depth > _DEEPEST:
            raise MakefileTooComplexError
        pieces, position = [], 0
        while (start := text.find("$", position)) >= 0:
            end = _end_of_reference(text, start)
            name = text[start + 2 : end - 1] if end > start + 2 else text[start + 1 : end]
            pieces += [
                text[position:start],
                self._value_of(self.expand(name, depth + 1), depth) if name != "$" else UNKNOWN,
            ]
            position = end
        return "".join([*pieces, text[position:]])

    def _value_of(self, name: str, depth: int) -> str:
        function, _, argument = name.partition(" ")
        if function == "strip":
            return argument.strip()
        if argument or ":" in name:
            # The result may hold any of the argument's words. Its file names are kept, and its -D options doubted.
            doubted = re.sub(r"-D(\w*)[^\s,]*", lambda option: f" -D{option[1] or UNKNOWN}={UNKNOWN} ", argument)
            return f"{UNKNOWN} {doubted}"
        return self.expand(self.variables.get(name, ""), depth + 1)

    def _read_line(self, line: str) -> None:
        is_recipe = line.startswith("\t") and self._in_rule
        line = re.split(r"(?:^|(?<=\s))#" if is_recipe else r"(?<!\\)#", line, maxsplit=1)[0].strip()
        if not line or (not is_recipe and self._read_conditional(line)) or not self._is_active():
            return
        if is_recipe:
            self.rules[-1].recipe.append(line)
        elif assignment := _ASSIGNMENT.fullmatch(line):
            self._in_rule = False
            self._assign(assignment)
        elif re.match(r"[-s]?include\s", line):
            self.includes_others = True
        elif ":" in line and not (self._in_rule and " -" in line.partition(":")[0]):
            header, _, command = line.partition(";")
            self.rules.append(MakeRule(header, [command] if command else []))
            self._in_rule = True
        elif self._in_rule:  # an editor turned the recipe's tab into spaces
            self.rules[-1].recipe.append(line)

    def _assign(self, assignment: re.Match[str]) -> None:
        name, operator, value = assignment["name"], assignment["operator"], assignment["value"]
        if (name in self._arguments and not assignment["override"]) or (operator == "?=" and name in self.variables):
            return
        if operator == "+=":
            value = f"{self.variables.get(name, '')} {value}".strip()
        elif operator == "!=":
            value = UNKNOWN
        elif operator.startswith(":"):
            value = self.expand(value)
        self.variables[name] = value

    def _read_conditional(self, line: str) -> bool:
        """Follows an if, else or endif. Returns whether the line was one."""
        if line == "endif":
            del self._branches[-1:]
            return True
        match = _CONDITIONAL.fullmatch(line)
        if not match:
            return False
        if not (match["otherwise"] and self._branches):
            self._branches.append([])
        if len(self._branches) > _DEEPEST:
            raise MakefileTooComplexError
        earlier = self._branches[-1]
        earlier.append(not any(earlier) and (not match["test"] or self._is_true(match["test"], match["operands"])))
        return True

    def _is_active(self) -> bool:
        return all(branches[-1] for branches in self._branches)

    def _is_true(self, test: str, operands: str) -> bool:
        if test.endswith("def"):
            return bool(self.variables.get(self.expand(operands))) == (test == "ifdef")
        match = _OPERANDS.fullmatch(operands[:500])
        sides = [self.expand(side).strip() for side in match.groups() if side is not None] if match else [UNKNOWN]
        if any(UNKNOWN in side for side in sides):
            return self._unknown_is_true
        return (sides[0] == sides[1]) == (test == "ifeq")


def _end_of_reference(text: str, start: int) -> int:
    """Returns the position just after the $X, $(...) or ${...} that begins at `start`."""
    opening = text[start + 1 : start + 2]
    if opening not in ("(", "{"):
        return start + 2
    closing, depth = ")" if opening == "(" else "}", 0
    for position in range(start + 1, len(text)):
        depth += (text[position] == opening) - (text[position] == closing)
        if depth == 0:
            return position + 1
    return len(text)
