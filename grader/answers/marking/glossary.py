"""The words of one question: its units, its symbols and what it is about. It holds no key, so `check` has it too."""

import re
from collections.abc import Mapping

from msgspec import Struct

from grader.answers.marking.tokens import Phrases, english, phrase_of, phrases, scan, with_endings
from grader.rubric.questions import Form, Part, Question, Units, with_definitions, worths_of

_BYTES = {"byte": 1, "b": 1} | dict.fromkeys(("kb", "kib", "kbyte", "kilobyte", "kibibyte"), 2**10)
_BYTES |= dict.fromkeys(("mb", "mib", "mbyte", "megabyte"), 2**20) | dict.fromkeys(("gb", "gib", "gigabyte"), 2**30)
_PHRASE_LISTS = (
    "linking",
    "claiming",
    "neutral",
    "modifiers",
    "multiplied",
    "divided",
    "against",
    "concluding",
    "explaining",
    "joining",
)


class Unit(Struct, frozen=True):
    """What a word such as "KB" means to a question."""

    worth: float
    is_loose: bool = False  # it may give the answer, but often counts only working
    is_second: bool = False  # it counts the second term of a ratio


class Blank(Struct, frozen=True):
    """One value that the student is to fill in."""

    name: str  # empty if it is the question's only one
    title: str
    form: Form
    units: dict[str, Unit]
    about: Phrases


class Glossary(Struct, frozen=True):
    """All that is needed to read an answer to one question."""

    question: Question
    blanks: tuple[Blank, ...]  # none, if the question asks for words
    units: dict[str, Unit]
    symbols: dict[str, float]
    inverse_names: Phrases
    topic: Phrases  # ties unnumbered prose to the question
    subjects: Phrases  # the question's own words, which may follow "per" or "each"
    linking: Phrases  # may stand in the same clause as the answer
    known: Phrases  # may stand anywhere in it
    misspellings: dict[str, str]  # slips of the keyboard in its own words, each with the word
    phrases: Phrases  # are read as one token

    @property
    def is_ratio(self) -> bool:
        """Whether the question asks for a ratio."""
        return any(blank.form == "ratio" for blank in self.blanks)


def glossary_of(question: Question, names: Mapping[str, float]) -> Glossary:
    """Returns the question's glossary. `names` gives the values that its units and symbols refer to."""
    blanks = tuple(
        Blank(name, part.title or name, form, _units(part, names), phrases(part.about or name.split("_")) - {""})
        for name, part in question.asked.items()
        if (form := question.form_of(part))
    )
    units = {word: unit for blank in blanks for word, unit in blank.units.items()}
    symbols = {phrase_of(name): value for name, value in _worked_out(question.symbols, names).items()}
    inverse_names = phrases(name for part in question.asked.values() for name in part.inverse_names)
    # Only the sentences that ask. The others are instructions, with words such as "ignore".
    asking = " ".join(re.findall(r"[^.?]*\?", question.text)) or question.text
    asked = {token.text for token in scan(asking) if token.kind == "word"} - english("setting_aside", "scaling")
    own = asked - english("function", "joining")
    subjects = frozenset(own).union(*(blank.about for blank in blanks))
    linking = with_endings(
        subjects
        | {word for word, unit in units.items() if word[1:] and not unit.is_loose}
        | english("linking", "modifiers")
    )
    linking |= inverse_names | (asked & english("function"))
    known = (
        linking
        | {"A", *symbols}
        | with_endings(units)
        | with_endings(english("neutral", "claiming", "function", "concluding", "explaining"))
    )
    return Glossary(
        question=question,
        blanks=blanks,
        units=units,
        symbols=symbols,
        inverse_names=inverse_names,
        topic=phrases(question.topic) or frozenset(own) - english("linking"),
        subjects=subjects,
        linking=linking,
        known=known | english("against", "distributing"),
        misspellings={
            slip: word for word in sorted(with_endings({*units, *subjects})) for slip in _slips(word) - known
        },
        phrases=english(*_PHRASE_LISTS).union(units, symbols, subjects, inverse_names),
    )


def _slips(word: str) -> set[str]:
    """Returns the word with two letters swapped, with one doubled, or with a double letter made single."""
    places = range(1, len(word) - 1) if word.isalpha() and len(word) > 3 else ()
    swapped = {word[:at] + word[at + 1] + word[at] + word[at + 2 :] for at in places}
    doubled = {word[: at + 1] + word[at:] for at in places}
    return swapped | doubled | {word[:at] + word[at + 1 :] for at in places if word[at] == word[at + 1]}


def _worked_out(formulas: Units, names: Mapping[str, float]) -> dict[str, float]:
    values = {word: with_definitions(names, {"": formula}).get("") for word, formula in worths_of(formulas).items()}
    return {word: value for word, value in values.items() if value}


def _units(part: Part, names: Mapping[str, float]) -> dict[str, Unit]:
    units: dict[str, Unit] = {}
    for words, is_loose, is_second in (
        (part.loose_unit, True, False),
        (part.loose_per, True, True),
        (part.unit, False, False),
        (part.per, False, True),
    ):
        worths = {phrase_of(word): worth for word, worth in _worked_out(words, names).items()}
        if size := next((word for word in worths if word in _BYTES), None):  # one size of memory brings the others
            worths = {word: worths[size] * count / _BYTES[size] for word, count in _BYTES.items()} | worths
        units |= {word: Unit(worth, is_loose, is_second) for word, worth in worths.items()}
    return units
