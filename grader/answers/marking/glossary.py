"""The words of one question: its units, its symbols and what it is about. It holds no key, so `check` has it too."""

import re
from collections.abc import Mapping, Sequence

from msgspec import Struct

from grader.answers.marking.tokens import ENGLISH, Phrases, Token, english, phrase_of, tokenise
from grader.rubric.questions import Form, Question, Units, with_definitions, worths_of


class Unit(Struct, frozen=True):
    """What a word such as "KB" means to a question."""

    worth: float
    is_second: bool = False  # it counts the second term of a ratio


class Blank(Struct, frozen=True):
    """One value that the student is to give, and the words that it is read by."""

    name: str  # empty if it is the question's only one
    title: str
    form: Form
    units: dict[str, Unit]
    symbols: dict[str, float]
    about: Phrases
    inverse_names: Phrases

    def tokens(self, text: str) -> Sequence[Token]:
        """Returns the tokens of a text, in which each of this blank's phrases is one."""
        known = english("operators", "against", "modifiers") | self.about | self.inverse_names
        return tokenise(text, known.union(self.units, self.symbols), frozenset(self.symbols))


class Glossary(Struct, frozen=True):
    """All that is needed to read an answer to one question."""

    question: Question
    blanks: tuple[Blank, ...]  # none, if the question asks for words
    asking: str  # its sentences that ask, in the form in which tokens are compared; the others are instructions
    topic: Phrases  # ties unlabelled text to the question


def glossary_of(question: Question, names: Mapping[str, float]) -> Glossary:
    """Returns the question's glossary. `names` gives the values that its units and symbols refer to."""
    symbols, blanks = _worked_out(question.symbols, names), []
    for name, part in question.asked.items():
        if form := question.form_of(part):
            units = _units(part.unit, names, False) | _units(part.per, names, True)
            inverse_names = frozenset(map(phrase_of, part.inverse_names))
            about = frozenset(map(phrase_of, part.about or name.split("_"))) - {""}
            blanks.append(Blank(name, part.title or name, form, units, symbols, about, inverse_names))
    asking = phrase_of(" ".join(re.findall(r"([^.?]*)\?", question.text)) or question.text.partition(". ")[0])
    topic = frozenset(map(phrase_of, question.topic)) or frozenset(filter(str.isalpha, asking.split()))
    return Glossary(question, tuple(blanks), asking, topic - english("function"))


def _worked_out(formulas: Units, names: Mapping[str, float]) -> dict[str, float]:
    values = {word: with_definitions(names, {"": formula}).get("") for word, formula in worths_of(formulas).items()}
    return {phrase_of(word): value for word, value in values.items() if value}


def _units(words: Units, names: Mapping[str, float], is_second: bool) -> dict[str, Unit]:
    worths = _worked_out(words, names)
    if size := next((word for word in worths if word in ENGLISH["bytes"]), None):  # one size of memory brings the rest
        worths = {word: worths[size] * n / ENGLISH["bytes"][size] for word, n in ENGLISH["bytes"].items()} | worths
    return {word: Unit(worth, is_second) for word, worth in worths.items()}
