"""Builds many edits into one program, each behind a switch that is set at run time.

A build costs as much as twenty runs. So `int row = a;` becomes `int row = (choice == 0 ? (a) : (b));`, and one build
serves every edit. The types of the alternatives can affect each other, so an edit that works here is built again alone.
"""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from grader.records import Place
from grader.repair.edits import Candidate, Change, changed_text
from grader.repair.syntax.names import first_value
from grader.repair.syntax.program import LOOPS, StudentProgram
from grader.repair.syntax.tree import Node

CHOICES = "mmgrade_choices"  # as in switch.cuh
_PRELUDE = Path(__file__).with_name("switch.cuh")
_STATEMENTS = ("block", "if", "switch", *LOOPS, "jump", "expression")
_LABEL = "/*mmgrade {} {}*/"  # a switch and an alternative, so that a compiler's error can be traced to them


class Switch(NamedTuple):
    """A stretch of text that alternatives can stand in for."""

    file: str
    start: int
    end: int
    form: str = ""  # what an expression is wrapped in, such as "(bool)({})"; empty for a statement
    is_in_macro: bool = False  # and so it must stay on one line


class SwitchFinder:
    """Finds the switches that can hold a candidate's changes."""

    def __init__(self, program: StudentProgram) -> None:
        switches = [switch for node in program.own_nodes for switch in _switches_at(node, program)]
        self._smallest_first = sorted(switches, key=lambda switch: switch.end - switch.start)
        self._sources = program.sources

    def alternatives(self, candidate: Candidate) -> dict[Switch, str] | None:
        """Returns the text that each switch must take, or None if the candidate needs a build of its own."""
        changes: dict[Switch, list[Change]] = {}
        for change in candidate.changes:
            switch = next((switch for switch in self._smallest_first if _holds(switch, change)), None)
            if switch is None:
                return None
            changes.setdefault(switch, []).append(change)
        if any(outer != inner and _encloses(outer, inner) for outer in changes for inner in changes):
            return None
        return {s: changed_text(self._sources[s.file], found, s.start, s.end) for s, found in changes.items()}


class SwitchedProgram:
    """Sources that hold several edits, each given by its alternatives."""

    def __init__(self, sources: Mapping[str, str], edits: Sequence[Mapping[Switch, str]]) -> None:
        self._edits = edits
        self._texts: dict[Switch, list[str]] = {}
        for switch, text in (pair for edit in edits for pair in edit.items()):
            self._texts.setdefault(switch, []).append(text)
        self._numbers = {switch: number for number, switch in enumerate(self._texts)}
        prelude = f"#define MMGRADE_SWITCHES {len(self._texts)}\n{_PRELUDE.read_text(encoding='utf-8')}"
        self.sources = dict(sources)
        for name in {switch.file for switch in self._texts}:
            switches = sorted(
                (s for s in self._texts if s.file == name), key=lambda s: (s.start, s.start < s.end, -s.end)
            )
            self.sources[name] = prelude + self._with_switches(sources[name], 0, len(sources[name]), switches)

    def choices(self, edit: Mapping[Switch, str]) -> tuple[int, ...]:
        """Returns the setting of every switch that makes the program behave as one of the edits."""
        return tuple(texts.index(edit[s]) + 1 if s in edit else 0 for s, texts in self._texts.items())

    def edits_at(self, place: Place, written: Mapping[str, str]) -> list[Mapping[Switch, str]]:
        """Returns the edits that have an alternative starting on a line of the switched sources, as they were built."""
        lines = written.get(place.file, "").split("\n")
        line = lines[place.line - 1] if place.line <= len(lines) else ""
        return [edit for edit in self._edits if any(self._label(*pair) in line for pair in edit.items())]

    def _with_switches(self, text: str, start: int, end: int, switches: list[Switch]) -> str:
        parts = []
        while switches:
            outer, *switches = switches
            inner = [switch for switch in switches if _encloses(outer, switch)]
            switches = [switch for switch in switches if switch not in inner]
            original = self._with_switches(text, outer.start, outer.end, inner)
            parts += [text[start : outer.start], self._choice(outer, [original, *self._texts[outer]], 0)]
            start = outer.end
        return "".join(parts) + text[start:end]

    def _choice(self, switch: Switch, texts: list[str], first: int) -> str:
        """Returns code that picks among `texts` by halving. The student's own text, number 0, takes one test."""
        if len(texts) == 1:
            line_end, label = "" if switch.is_in_macro else "\n", self._label(switch, texts[0]) if first else ""
            return line_end + label + (switch.form or "{{ {} }}").format(texts[0]) + line_end
        half = len(texts) // 2 if first else 1
        low, high = self._choice(switch, texts[:half], first), self._choice(switch, texts[half:], first + half)
        test = f"MMGRADE_CHOICE({self._numbers[switch]}) < {first + half}"
        return f"({test} ? {low} : {high})" if switch.form else f"{{ if ({test}) {low} else {high} }}"

    def _label(self, switch: Switch, text: str) -> str:
        return _LABEL.format(self._numbers[switch], self._texts[switch].index(text))


def _switches_at(node: Node, program: StudentProgram) -> Iterator[Switch]:
    def switch(part: Node, form: str = "") -> Switch:
        return Switch(part.file.name, part.start, part.end, form, node.kind == "macro")

    if node.kind == "macro" and len(node.children) > 1:
        yield switch(node.children[-1], "({})")
    if node.root.kind != "function" or node.parent is None or node.parent is node.root:
        return
    is_first_of_for = node.parent.kind == "for" and node is node.parent.children[0]
    if node.kind in _STATEMENTS and not is_first_of_for and node.parent.kind != "switch":  # no `case` may come twice
        yield switch(node)
    if node.parent.kind == "block":
        yield Switch(node.file.name, node.end, node.end)
    if node.kind in ("if", "while") and "constexpr" not in node.file.text[node.start : node.children[0].start]:
        yield switch(node.children[0], "(bool)({})")
    elif node.kind == "for":
        parts = zip(node.children[1:3], ("(bool)({})", "(void)({})"), strict=True)
        yield from (switch(part, form) for part, form in parts if part.kind != "empty")
    elif node.kind == "declarator" and (value := first_value(node)) and _is_set_at_run_time(node, value, program):
        if value.kind not in ("list", "lambda"):
            yield switch(value, _form_of_value(node, value, program))
        elif node.parent.word == "dim3":
            yield Switch(node.file.name, value.start + 1, value.end - 1, "dim3({})")


def _form_of_value(declarator: Node, value: Node, program: StudentProgram) -> str:
    """Checks each alternative by itself, or the compiler would blame one of the wrong type on the line of another."""
    assert declarator.parent is not None
    written = declarator.parent.children[0].words
    if declarator.words[0] == "&" and "const" not in written:
        return "(*&({}))"
    is_pointer = program.names.sort_of(value) == "pointer" and "auto" not in written
    return f"(decltype({declarator.word}))({{}})" if is_pointer else "({})"


def _is_set_at_run_time(declarator: Node, value: Node, program: StudentProgram) -> bool:
    """A constant may be an array's size, and no switch can stand in for that."""
    assert declarator.parent is not None
    qualifiers = set(declarator.parent.children[0].words)
    is_constant = "const" in qualifiers and value.kind != "list" and program.names.is_constant(value)
    return declarator.parent.parent is not declarator.root and not is_constant and "constexpr" not in qualifiers


def _holds(switch: Switch, change: Change) -> bool:
    if switch.start == switch.end or change.start == change.end:
        return (switch.file, switch.start, switch.end) == change[:3]
    return switch.file == change.file and switch.start <= change.start and change.end <= switch.end


def _encloses(outer: Switch, inner: Switch) -> bool:
    return outer.file == inner.file and outer.start <= inner.start < outer.end and inner.end <= outer.end
