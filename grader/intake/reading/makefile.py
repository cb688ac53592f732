"""Reads a Makefile as text: its plain variables, and its commands with those filled in. Nothing is ever run.

Whatever else make can do, such as $(shell ...), gives UNKNOWN, and so does each -D option that depends on it.
"""

import re
from collections.abc import Mapping

UNKNOWN = "\ufffd"
_MOST_EXPANDED = 200_000  # characters in all; a few lines of variables can expand to gigabytes
_DEEPEST = 30

_ASSIGNMENT = re.compile(
    r"(?P<unusual>override\s++|[^=:]++:\s*+)??(?:export\s++)?(?P<name>[\w.+-]+?)\s*+(?P<operator>:{0,3}=|[?+!]=)(?P<value>.*)"
)
_PLAIN_TEST = re.compile(r"if(?P<negated>n?)(?:def\s++(?P<name>\w++)|eq\s*+\((?P<left>[^,]*+),(?P<right>[^,]*)\))")
_INNERMOST = re.compile(r"\$(?:\(([^()]*+)\)|\{([^{}]*+)\}|(\w))")
_FROM_ELSEWHERE = re.compile(r"`[^`\n]{0,500}`|--options-file|(?<= )-optf\b")
_LONG_VARIABLE = re.compile(r"^define[ \t]++([\w.+-]++).*+\n((?:(?!endef|define).*+\n)*+)endef", re.M)


class MakefileTooComplexError(Exception):
    """A Makefile's variables refer to themselves, or expand without end."""


class Makefile:
    """The variables and commands of one Makefile."""

    def __init__(self, text: str, arguments: Mapping[str, str]) -> None:
        """`arguments` are the variables on make's command line."""
        self.variables = dict(arguments)
        self.commands: list[str] = []  # not yet expanded; one that takes its files from its rule starts with that
        self._arguments, self._room = arguments, _MOST_EXPANDED
        self._unusual: dict[str, str] = {}  # further values that a variable may have, as by `override`
        self._is_fixed: dict[str, bool] = {}  # whether it was set with :=, so that += adds expanded text
        self._rule = ""  # the line of the rule that is being read
        self._conditions: list[bool | None] = []  # None where we cannot tell
        text = _LONG_VARIABLE.sub(lambda match: f"override {match[1]} = {' '.join(match[2].split())}", text)
        text = _FROM_ELSEWHERE.sub("$(shell unknown)", text)
        for line in re.sub(r"\\\n\s*", " ", text).split("\n"):
            self._read_line(line.partition("#")[0].strip(), is_command=line.startswith("\t") and bool(self._rule))

    def expand(self, text: str, depth: int = 0) -> str:
        """Returns the text with each variable replaced by its value."""
        self._room -= len(text) + 1
        if self._room < 0 or depth > _DEEPEST:
            raise MakefileTooComplexError
        expanded = _INNERMOST.sub(lambda match: self._value_of("".join(match.groups("")), depth), text)
        if expanded != text:
            return self.expand(expanded, depth + 1)
        return _doubted(text) if "$(" in text else text

    def _value_of(self, name: str, depth: int) -> str:
        if re.fullmatch(r"[\w.+-]+", name):
            value = self.variables.get(name, "")
            return self.expand(f"$(? {value} {self._unusual[name]})" if name in self._unusual else value, depth + 1)
        may_give_any_option = name.startswith(("shell", "file"))
        return _doubted(self.expand(name, depth + 1) + " -D" * may_give_any_option)

    def _read_line(self, line: str, is_command: bool) -> None:
        word = "" if is_command else re.split(r"[\s(]", line, maxsplit=1)[0]
        if word in ("ifdef", "ifndef", "ifeq", "ifneq"):
            self._conditions.append(self._test(line))
        elif word == "else" and self._conditions:
            taken = self._conditions.pop()
            self._conditions.append(not taken if taken is not None and line == "else" else None)
        elif word == "endif":
            del self._conditions[-1:]
        elif len(self._conditions) > _DEEPEST:
            raise MakefileTooComplexError
        elif False in self._conditions or not line:
            return
        elif not is_command and (assignment := _ASSIGNMENT.fullmatch(line)):
            self._assign(assignment)
        elif not is_command and ":" in line and " -" not in line.partition(":")[0]:
            self._rule, _, command = line.partition(";")
            self._read_line(command.strip(), is_command=True)
        else:  # an editor may have turned the command's tab into spaces
            command = f"{self._rule[:1000]} {line}" if re.search(r"\$[<^]", line) else line
            self.commands.append(f"$(? {command})" if None in self._conditions else command)

    def _assign(self, assignment: re.Match[str]) -> None:
        name, operator, value = assignment["name"], assignment["operator"], assignment["value"].strip()
        self._rule, old = "", self.variables.get(name, "")
        if operator == "!=":
            value = f"$(shell {value})"
        is_default = operator == "?=" and name in self.variables
        if assignment["unusual"] or (is_default and ("$(?" in old or name in self._unusual)):
            self.variables.setdefault(name, "")
            self._unusual[name] = f"{self._unusual.get(name, '')} {value}"
        elif name not in self._arguments and not is_default:
            if operator != "+=":
                self._is_fixed[name] = operator.startswith(":")
            value = self.expand(value) if self._is_fixed.get(name) else value
            if None in self._conditions:  # passing the value to a function makes it unknown
                value = f"$(? {value})" if operator == "+=" else f"$(? {old} {value})"
            self.variables[name] = f"{old} {value}".strip() if operator == "+=" else value

    def _test(self, line: str) -> bool | None:
        """Returns the outcome of a test of plain variables, and None for any other."""
        if not (test := _PLAIN_TEST.fullmatch(line)):
            return None
        sides = (f"$({test['name']})", "") if test["name"] else (test["left"], test["right"])
        left, right = (self.expand(side).strip() for side in sides)
        if UNKNOWN in left + right:
            return None
        return (bool(self.variables.get(test["name"])) if test["name"] else left == right) != bool(test["negated"])


def _doubted(text: str) -> str:
    """Returns what a function makes of the text: something unknown, in which its files and -D options may recur."""
    return UNKNOWN + re.sub(r"-D(\w*+)[^\s,]*+", lambda option: f" -D{option[1] or UNKNOWN}={UNKNOWN}", f" {text}")
