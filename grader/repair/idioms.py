"""Measures how odd a line looks beside the usual ways of writing a matrix product.

Each name is reduced to the part that it plays, so `by * TILE + tx` reads "block.y * tile + thread.x". No usual kernel
has that run of words, and an edit that makes it a familiar one is tried early. This only orders the edits.
"""

from collections.abc import Iterator
from functools import cache, cached_property
from pathlib import Path

from grader.repair.edits import Candidate, changed_text
from grader.repair.syntax.names import Names
from grader.repair.syntax.program import LOOPS, SIMPLE_STATEMENTS, parsed
from grader.repair.syntax.tree import Node, split_tokens
from grader.repair.syntax.words import INTEGER_TYPES, QUALIFIERS

Run = tuple[str, ...]
_RUN_LENGTHS = (3, 5)
_FOR_ANY_ODD_RUN = 3  # so that an edit that leaves nothing odd comes before one that only leaves less
_MIRRORED = {".x": ".y", ".y": ".x"}


class Oddness:
    """Counts the unfamiliar runs of words in a program's lines."""

    def __init__(self, names: Names, nodes: list[Node]) -> None:
        self._names = names
        self._reduced: dict[tuple[Node, str], str] = {}
        self._runs_now = {phrase: self._runs(phrase, phrase.text) for phrase in filter(_is_phrase, nodes)}

    def all_runs(self) -> list[Run]:
        """Returns the runs of words in every line."""
        return [run for runs in self._runs_now.values() for run in runs]

    def changes(self, candidates: list[Candidate]) -> Iterator[int]:
        """Yields how many unfamiliar runs each candidate adds. The number is negative if it removes some."""
        for candidate in candidates:
            node = candidate.node
            phrase = self._phrase_of(node)
            if phrase is None or not all(phrase.start <= c.start < c.end <= phrase.end for c in candidate.changes):
                yield 0
                continue
            text = changed_text(node.file.text, candidate.changes, phrase.start, phrase.end)
            yield self._count_odd(self._runs(phrase, text)) - self._odd_now[phrase] if text.strip() else 0

    def is_odd(self, node: Node) -> bool:
        """Says whether the phrase that holds a node has an unfamiliar run."""
        phrase = self._phrase_of(node)
        return phrase is not None and self._odd_now[phrase] > 0

    @cached_property
    def _familiar(self) -> frozenset[Run]:
        """A kernel may lay its rows along x. If most lines do, it is held against the idioms with x and y exchanged."""
        usual, mirrored = _familiar_runs()
        leads = [sum((run in mirrored) - (run in usual) for run in runs) for runs in self._runs_now.values()]
        return mirrored if sum(lead > 0 for lead in leads) > sum(lead < 0 for lead in leads) else usual

    @cached_property
    def _odd_now(self) -> dict[Node, int]:
        return {phrase: self._count_odd(runs) for phrase, runs in self._runs_now.items()}

    def _count_odd(self, runs: list[Run]) -> int:
        odd = sum(run not in self._familiar for run in runs)
        return odd + _FOR_ANY_ODD_RUN * (odd > 0)

    def _phrase_of(self, node: Node) -> Node | None:
        return next((each for each in (node, *node.ancestors()) if each in self._runs_now), None)

    def _runs(self, phrase: Node, text: str) -> list[Run]:
        spellings: list[str] = []
        for token in split_tokens(text):
            if spellings and (token.text == "." or spellings[-1].endswith(".")):
                spellings[-1] += token.text
            elif token.text not in QUALIFIERS | INTEGER_TYPES | {";", "auto", "std", "::"}:
                spellings.append(token.text)
        for spelling in spellings:
            if (phrase, spelling) not in self._reduced:
                self._reduced[phrase, spelling] = self._reduce(spelling, phrase)
        words = ["^", *(self._reduced[phrase, spelling] for spelling in spellings), "$"]
        return [tuple(words[i : i + length]) for length in _RUN_LENGTHS for i in range(len(words) - length + 1)]

    def _reduce(self, spelling: str, at: Node) -> str:
        if spelling[0].isdigit():
            digits = spelling.rstrip("fFuU").removesuffix(".0").rstrip(".")
            return digits if digits in ("0", "1") else "tile"
        if integer := self._names.integer_named(spelling, at):
            return integer.part
        variable = self._names.variable(spelling.partition(".")[0], at)
        return variable.part if variable else spelling


def _is_phrase(node: Node) -> bool:
    """A phrase is a first value, a simple statement, or a part of the head of an `if` or a loop."""
    if node.parent is None or node.kind in ("declaration", "bound", "block", "if", "switch", "lambda", *LOOPS):
        return False
    return node.kind in SIMPLE_STATEMENTS or node.parent.kind in ("declarator", "bound", "if", "for", "while")


@cache
def _familiar_runs() -> tuple[frozenset[Run], frozenset[Run]]:
    """Returns the runs of idioms.cu as they stand, and with x and y exchanged."""
    roots = parsed("idioms.cu", Path(__file__).with_name("idioms.cu").read_text(encoding="utf-8"))
    names, nodes = Names(roots), [node for root in roots for node in root.walk()]
    runs = Oddness(names, nodes).all_runs()  # for code in which we cannot tell one side from another
    names.learn_launch({side: side for side in ("rows", "inner", "cols")})
    runs += Oddness(names, nodes).all_runs()
    mirrored = (tuple(word[:-2] + _MIRRORED.get(word[-2:], word[-2:]) for word in run) for run in runs)
    return frozenset(runs), frozenset(mirrored)
