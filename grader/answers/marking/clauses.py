"""Cuts a passage into clauses, each with its words and the amounts among them."""

import itertools
from collections.abc import Sequence

from msgspec import Struct

from grader.answers.marking.amounts import Amount, amounts_in
from grader.answers.marking.glossary import Glossary
from grader.answers.marking.tokens import Token, english, tokenise

LONG_LINE = 50  # characters: such a line may have been broken by an editor
STOPS = frozenset(".;?!\n")
_PREPOSITIONS = ("by", "for", "from", "in", "of", "to")


class Clause(Struct):
    """A run of tokens. Words and amounts are placed by their positions among the passage's tokens."""

    first: int
    end: int
    words: dict[int, str] = {}  # all but the amounts, and the nouns that those count
    amounts: list[Amount] = []

    @property
    def opener(self) -> str:
        """The word or sign that it begins with."""
        return self.words.get(self.first, "")

    def around(self, amount: Amount) -> tuple[list[str], list[str]]:
        """Returns the words before and after an amount, as far as the next value on each side."""
        values = [other for other in self.amounts if not other.noun or len(other.terms) > 1]
        start = max((other.end for other in values if other.end <= amount.first), default=0)
        end = min((other.first for other in values if other.first >= amount.end), default=self.end)
        before = [word for at, word in self.words.items() if start <= at < amount.first]
        return before, [word for at, word in self.words.items() if amount.first <= at < end]


def clauses_of(tokens: Sequence[Token], glossary: Glossary) -> list[Clause]:
    """Cuts at stops and at words such as "so". Only after a value does a comma cut, so "Per row, 16" stays whole."""
    starts = {amount.first: amount for amount in amounts_in(tokens, glossary)}
    clauses, at = [Clause(0, 0)], 0
    while at < len(tokens):
        clause, word = clauses[-1], tokens[at].text
        if amount := starts.get(at):
            clause.amounts.append(amount)
            clause.words |= {amount.end - 1: amount.noun} if amount.noun else {}
            clause.end = at = amount.end
            continue
        may_end = clause.opener in english("explaining") and word == ","
        may_end |= word in english("joining") and list(clause.words.values()) == [","] and not clause.amounts
        may_end |= word in english("joining") and any(not other.noun or other.terms for other in clause.amounts)
        if word in STOPS:
            clause.words |= {at: word} if word == "?" else {}
            clauses.append(Clause(at + 1, at + 1))
        elif may_end or word in english("concluding", "explaining"):
            clauses.append(Clause(at, at + 1, {at: word}))
        else:
            clause.words[at], clause.end = word, at + 1
        at += 1
    joined: list[Clause] = []
    for clause in clauses:
        if joined and joined[-1].amounts and _qualifies(clause, glossary):
            last = joined.pop()
            joined.append(Clause(last.first, clause.end, last.words | clause.words, last.amounts + clause.amounts))
        elif clause.amounts or any(word[0].isalpha() and word != "and" for word in clause.words.values()):
            joined.append(clause)
    return joined


def unwrapped(text: str) -> str:
    """Joins the lines that were broken in mid-sentence."""
    joined, *lines = [line.strip() for line in text.split("\n")]
    for previous, line in zip([joined, *lines], lines, strict=False):
        last, first = previous.rpartition(" ")[2].lower(), line.partition(" ")[0]
        hangs = last[-1:] in tuple(",:+*/=") or last in english("function") - {"total", "it", "them", "a"}
        is_long = len(previous) > LONG_LINE and (first.islower() or first[:1].isdigit())
        goes_on = first in _PREPOSITIONS or (first.islower() and all(t.kind != "number" for t in tokenise(line)))
        is_wrapped = hangs or first in tuple("=/:+") or (last[-1:].isalnum() and (is_long or goes_on))
        joined += (" " if line and is_wrapped else "\n") + line
    return joined


def _qualifies(clause: Clause, glossary: Glossary) -> bool:
    """Returns whether a clause only adds to the value before it, as ", per thread" and "(in bytes)" do."""
    fillers = english("joining") | {"that is", "which", "this", "that", "it", "is", "so", "then", "now"}
    first, *rest = [*itertools.dropwhile(fillers.__contains__, clause.words.values())] or [""]
    opens_with_value = any(clause.words.get(amount.end) == first for amount in clause.amounts)  # "(one *, one +)"
    is_a_count = glossary.is_ratio and first in glossary.units and "by" not in rest[:2]  # "multiply and add are two"
    if first in english("carrying_on") and not opens_with_value and not is_a_count:
        return True
    if any(not amount.noun and not (amount.unit and amount.unit.is_loose) for amount in clause.amounts):
        return False
    is_about_it = (
        clause.opener in ("that is", "this", "which") and not glossary.blanks[1:]
    )  # "that is the count for a row"
    if is_about_it and {"for", "for each", "per", "of"}.intersection(rest):
        return True
    if first in english("distributing"):
        return not rest or first in english("against")
    if first in _PREPOSITIONS and (first == "for" or english("distributing").intersection(rest[:1])):
        return True
    names = glossary.units.keys() | {word for blank in glossary.blanks[1:] for word in blank.about}
    return not clause.amounts and {first, *rest} <= names | {"per", "/", ":", "to", "in", ")"}
