"""Reads one answer: the fields of the answer sheet, if it has them, and the value that it gives for each blank.

Only a "value" or a "sentence" can get a final mark. `grader/rubric/answer_sheet.py` writes the sheet.
"""

import re
from collections.abc import Collection

from msgspec import Struct

from grader.answers.marking.amounts import Amount, amounts_in
from grader.answers.marking.glossary import Blank, Glossary
from grader.answers.marking.keys import shown
from grader.answers.marking.suggestion import suggested, with_named_units
from grader.answers.marking.tokens import english, says, tokenise

MAX_QUOTE = 300  # characters
FIELD = re.compile(r"(?im)\b(?:(?P<why>why)|(?P<kind>^\w+ )?ans(?:wer)? ?(?:\((?P<name>[^()\n]{1,60})\))?) ?[:|]")


class Fields(Struct, frozen=True):
    """One question's part of a sheet."""

    answers: dict[str, str]  # by the name of each blank
    why: str
    above: str  # what stands between the question and its fields


class Reading(Struct, frozen=True):
    """The value that a passage gives for one blank."""

    blank: Blank
    amount: Amount | None
    quote: str
    kind: str  # "value", "sentence" or "prose"
    part: str  # the blank's title, if the question has several
    value: str  # as a person would write it, or ""


class Passage(Struct, frozen=True):
    """Some text that may answer one question."""

    file: str
    label: str  # its kind, as in `Label`, or "" if none ties it to the question for certain
    words: str
    fields: Fields | None
    readings: list[Reading]
    values: list[str]  # of the readings
    is_stated: bool  # it gives a value for this question, and not just some number
    shows_working: bool
    notes: str  # what stands above the first answer in its file, or apart below the last


def read_passage(words: str, glossary: Glossary, file: str = "", label: str = "", notes: str = "") -> Passage:
    """Returns the passage with what it gives for each blank. It needs no key."""
    words = words if re.search(r"\w", FIELD.sub("", words)) else ""
    fields = _fields(words, glossary.question.asked)
    readings = [_reading(words, fields, blank, glossary) for blank in glossary.blanks]
    amounts, kinds = [r.amount for r in readings if r.amount], {reading.kind for reading in readings}
    is_on_topic = says(words if len(words) <= MAX_QUOTE else " ".join(r.quote for r in readings), glossary.topic)
    is_stated = any((label == "asked" and not a.is_doubtful) or (is_on_topic and a.has_unit) for a in amounts)
    is_stated |= bool(kinds - {"prose"}) if readings else label == "asked"
    shows_working = "prose" in kinds or bool(fields and fields.why) or any(a.is_calculated for a in amounts)
    return Passage(file, label, words, fields, readings, [r.value for r in readings], is_stated, shows_working, notes)


def _fields(words: str, names: Collection[str]) -> Fields | None:
    """Returns the fields, if the words are laid out as on the sheet. One that is given twice holds both texts."""
    heads = list(FIELD.finditer(words))
    first_why = next((head.start() for head in heads if head["why"]), len(words))
    heads = [head for head in heads if head.start() <= first_why or words[head.start() - 1] == "\n"]
    is_sheet = any(head["name"] for head in heads) or (len(names) == 1 and not all(head["why"] for head in heads))
    if not is_sheet or (heads[0].start() and not any(head["why"] or head["name"] for head in heads)):
        return None
    texts = dict.fromkeys([*names, "why:"], "")
    for head, end in zip(heads, [*(head.start() for head in heads[1:]), len(words)], strict=True):
        own = [name for name in names if name.lower() == (head["name"] or "").strip().lower()]
        for name in ["why:"] if head["why"] else own or names:
            # "Old answer: 16" is more than a value.
            texts[name] = f"{texts[name]}\n{head['kind'] or ''}{words[head.end() : end]}".strip(" \n|")
    return Fields(why=texts.pop("why:"), answers=texts, above=words[: heads[0].start()].strip())


def _reading(words: str, fields: Fields | None, blank: Blank, glossary: Glossary) -> Reading:
    own = fields.answers[blank.name] if fields else words if len(glossary.blanks) == 1 else ""
    short = own if len(own) <= MAX_QUOTE else ""
    quote, kind = " ".join(own.split()), "value" if (amount := _bare_value(short, blank)) else "sentence"
    if not (amount := amount or _plain_sentence(" ".join(short.split()), blank, glossary)):
        prose = own or (f"{fields.above}\n{fields.why}" if fields else words)
        best = suggested(prose, [blank] if own else glossary.blanks).get(blank.name)
        amount, quote, kind = best.amount if best else None, best.quote if best else quote * bool(fields), "prose"
    value = shown(amount.value_as(blank.form), blank.form) if amount else ""
    return Reading(blank, amount, quote[:MAX_QUOTE], kind, blank.title if blank.name else "", value)


def _bare_value(text: str, blank: Blank) -> Amount | None:
    """Returns the text's value if all of it is one value of the kind that the blank asks for."""
    text = text.strip().removeprefix("=").rstrip(".; \n")
    if blank.form == "dim3":  # as it is declared, or only its sides
        call = re.fullmatch(r"(?:dim3 +\w+ *=? *(?:dim3)?|dim3|(\w+) *=?)? *([({].*[)}])", text)
        is_own = call and (not call[1] or blank.about & {token.text for token in tokenise(call[1])})
        text = call[2] if call and is_own else f"({text})" if "," in text else text
    amounts = amounts_in(tokens := blank.tokens(text), blank)
    if len(amounts) != 1 or amounts[0].first or amounts[0].is_doubtful or not amounts[0].fits(blank):
        return None
    rest = [token.text for token in tokens[amounts[0].end :]]  # "per element" may end a unit
    return amounts[0] if not rest or (len(rest) == 2 and rest[0] in ("per", "/") and rest[1] in blank.about) else None


def _plain_sentence(text: str, blank: Blank, glossary: Glossary) -> Amount | None:
    """Returns the value of one sentence that gives it in the question's own words and units, and says nothing else."""
    amounts = amounts_in(tokens := blank.tokens(text.rstrip(".")), blank)
    words = [token.text for at, token in enumerate(tokens) if not any(a.first <= at < a.end for a in amounts)]
    units = {word: unit for word, unit in blank.units.items() if unit.worth == 1}
    own = {*glossary.asking.split(), *units, *(f"{word}ed" for word in units), *english("linking", "modifiers")}
    goes_on = re.search(r"(?i)\d ?(:|to) ?\d+ ?(:|to\b)|times (the|an?)\b", text) or words.count("each") > 1
    if not amounts or goes_on or not all(word in own or own.issuperset(word.split()) for word in words):
        return None
    first, *again = amounts = [with_named_units(amount, words, blank) for amount in amounts]
    if blank.form == "ratio":  # it names both terms or neither, and may give the ratio again in lower terms
        is_whole = first.form == "ratio" and len({units[word].is_second for word in words if word in units}) != 1
    else:  # a count that is asked for each thing is stated for each, with its unit
        subjects = re.findall(r"\b(?:each|per) (\w+)", glossary.asking)
        is_whole = not again and all(first.unit and re.search(rf"each (\w+ )?{x}\b", " ".join(words)) for x in subjects)
    is_one_value = all(a.fits(blank) and not a.is_doubtful and a.is_among(first.value) for a in amounts)
    return first if is_whole and is_one_value else None
