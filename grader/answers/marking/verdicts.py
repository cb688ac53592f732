"""Holds the value that was read against the key, and says why the mark cannot be final, if it cannot."""

import re
from collections.abc import Mapping
from posixpath import basename

from msgspec import Struct

from grader.answers.marking.amounts import Amount, amounts_in
from grader.answers.marking.keys import Key
from grader.answers.marking.passage import Passage, Reading, read_passage
from grader.answers.marking.search import Found
from grader.answers.marking.tokens import says
from grader.intake.reading.documents import is_named_as_answers

# A sentence, as opposed to a title or a name. In a file of answers it is about them, and may disown them.
_REMARK = re.compile(r"(?<!\S)(?:\S{1,40} ){5}(?:\S{0,40}[.!?](?!\S)|(?:\S{1,40} ){7})")


class Verdict(Struct, frozen=True):
    """The mark of one blank."""

    reading: Reading
    doubt: str  # why a person must confirm it: an entry `doubt-...` of templates/findings/answers.yaml
    is_right: bool = False
    points: float = 0  # that a near miss still earns
    feedback: str = ""


def verdict_on(reading: Reading, passage: Passage, key: Key) -> Verdict:
    """Returns whether the value is right, and the first reason why a person must confirm that."""
    amount, part, fields = reading.amount, key.parts[reading.blank.name], passage.fields
    if amount is None:
        return Verdict(reading, "no_value")
    said = " ".join([*fields.answers.values(), fields.why]) if fields else passage.words
    misses = [miss for value, miss in part.near_misses if value is not None and amount.is_among(value)]
    misses = [miss for miss in misses if not miss.if_says or says(said, miss.if_says)]
    warnings = [m for value, m in part.near_misses if value is None and says(f"{said}\n{passage.notes}", m.if_says)]
    is_wrong = not amount.is_among(*part.right) or bool(amount.rounding and misses)
    misses = misses[:1] if is_wrong else []
    may_be_stray = is_wrong and not is_named_as_answers(passage.file) and (passage.notes.strip() or not amount.unit)
    # What follows a copy of the question may still be the question, as in "Width = 16".
    givens = passage.words if passage.label == "copy" and not fields and not amount.has_unit else passage.notes
    doubts = {
        "no_key": not part.right,
        "near_miss": misses and misses[0].review,
        "textbook": is_wrong and amount.is_among(*part.textbook),
        "unusual": is_wrong and key.basis == "unusual",
        "not_plain": reading.kind == "prose" or (is_wrong and reading.kind == "sentence"),
        "if_says": warnings,
        "remark": not fields and "answer" in basename(passage.file).lower() and _REMARK.search(passage.notes),
        "symbol": any(says(reading.quote, [name]) and says(givens, [name]) for name in reading.blank.symbols),
        "unlabelled": not fields and (passage.label in ("", "loose") or may_be_stray),
        "unit": is_wrong and not misses and any(x.is_among(*part.right) for x in _in_other_units(reading, amount)),
        "why": is_wrong and fields and any(x.is_among(*part.right) for x in _values_in(fields.why, reading)),
    }
    doubt = next((name for name, holds in doubts.items() if holds), "")
    feedback = next((miss.feedback for miss in (warnings if doubt == "if_says" else misses)), "")
    return Verdict(reading, doubt, not is_wrong, sum(miss.points for miss in misses), feedback)


def are_swapped(one: str, other: str, keys: Mapping[str, Key], found: Mapping[str, Found]) -> bool:
    """Returns whether the answer to each of two questions is right for the other."""
    pairs = [(p.words, keys[b]) for a, b in ((one, other), (other, one)) for p in found[a].passages[:1]]
    moved = [(r, key.parts[r.blank.name]) for text, key in pairs for r in read_passage(text, key.glossary).readings]
    return len(moved) > 1 and all(r.kind != "prose" and r.amount and r.amount.is_among(*p.right) for r, p in moved)


def _in_other_units(reading: Reading, amount: Amount) -> list[Amount]:
    """Returns what the number would be in a unit that was left out or mistaken, the other way up, or unrounded."""
    numbers = [amount.number, 1 / amount.number] if amount.number and reading.blank.form == "ratio" else [amount.number]
    worths = () if amount.unit and amount.form == "ratio" else {1, *(u.worth for u in reading.blank.units.values())}
    return [Amount(n * worth, rounding=0.05 * bool(amount.number % 1)) for n in numbers for worth in worths]


def _values_in(text: str, reading: Reading) -> list[Amount]:
    """Returns all in the text that could be the blank's value. The 1 of "1 multiply" is no ratio."""
    amounts = amounts_in(tokens := reading.blank.tokens(re.sub(r"(?i)\bq(uestion )?\d", "", text)), reading.blank)
    if reading.blank.form == "ratio":
        return [amount for amount in amounts if amount.fits(reading.blank) and not amount.noun]
    return amounts + [Amount(token.value) for token in tokens if token.value]
