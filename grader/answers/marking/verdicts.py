"""Holds the value that was read against the key, and says whether the mark can be final."""

import math
from collections.abc import Iterable, Sequence

from msgspec import Struct
from msgspec.structs import replace

from grader.answers.marking.amounts import Amount, bare_value
from grader.answers.marking.glossary import Blank, Glossary
from grader.answers.marking.keys import Key, PartKey, shown
from grader.answers.marking.passages import topic_score
from grader.answers.marking.prose import Mention, Prose, ratio_terms, read_prose
from grader.answers.marking.search import Source, is_blank
from grader.answers.marking.tokens import mentions, phrases, scan
from grader.rubric.formulas import Value
from grader.rubric.questions import NearMiss

MAX_QUOTE = 300  # characters


class Reading(Struct, frozen=True):
    """The value that one source gives for one blank."""

    blank: Blank
    amount: Amount | None  # None if no value could be read
    quote: str
    prose: Prose | None = None  # unless the field, or the whole answer, is a value and nothing more

    @property
    def value(self) -> str:
        """The value as a person would write it, or "" if there is none."""
        return shown(self.amount.value_as(self.blank.form), self.blank.form) if self.amount else ""


class Verdict(Struct, frozen=True):
    """The mark of one blank."""

    reading: Reading
    is_right: bool = False
    near_miss: NearMiss | None = None
    doubt: str = ""  # why a person must confirm it: an entry `doubt-...` of templates/findings/answers.yaml


def readings_of(source: Source, glossary: Glossary) -> list[Reading]:
    """Returns what the source gives for each blank. It needs no key."""
    readings = []
    for blank in glossary.blanks:
        text = source.fields.answers[blank.name] if source.fields else source.words
        is_own_text = source.fields is not None or len(glossary.blanks) == 1
        if source.fields and is_blank(text) and not is_blank(source.fields.why):
            text, is_own_text = source.fields.why, False  # only for a suggestion
        if is_own_text and ((amount := bare_value(text, blank, glossary)) or is_blank(text)):
            readings.append(Reading(blank, amount, " ".join(text.split())[:MAX_QUOTE]))
            continue
        prose = read_prose(text, replace(glossary, blanks=(blank,)) if source.fields and is_own_text else glossary)
        answer = prose.answer(blank)
        if answer and not (source.fields or source.is_labelled or _is_on_topic(answer, prose, text, glossary)):
            answer = None  # some number in a text on something else
        is_value = answer is not None and math.isfinite(answer.amount.value)
        quote = answer.quote if answer and not (source.fields and is_own_text) else text * is_own_text
        readings.append(
            Reading(blank, answer.amount if answer and is_value else None, " ".join(quote.split())[:MAX_QUOTE], prose)
        )
    return readings


def verdict_on(reading: Reading, source: Source, key: Key) -> Verdict:
    """Returns whether the value is right, and any reason why the mark cannot be final."""
    amount, part = reading.amount, key.parts[reading.blank.name]
    if amount is None:
        is_left_blank = reading.prose is None and source.fields is not None and not source.disturbance
        return Verdict(reading, doubt="" if is_left_blank else "no_value")
    misses = [miss for value, miss in part.near_misses if amount.equals(value) and _applies(miss, source)]
    is_right = _is_among(amount, part.right) and not (amount.rounding and misses)
    miss = None if is_right else next(iter(misses), None)
    warning = next((miss for miss in part.warnings if _applies(miss, source)), None)
    if not part.right:
        doubt = "no_key"
    elif warning and source.fields:
        return Verdict(reading, is_right, replace(warning, points=miss.points if miss else 0), "if_says")
    elif is_right:
        doubt = _doubt_of_right(reading, amount, source, key)
    else:
        doubt = _doubt_of_wrong(reading, amount, source, key, miss)
    return Verdict(reading, is_right, miss, doubt)


def shows_working(source: Source, readings: Sequence[Reading], glossary: Glossary) -> bool:
    """Returns whether an answer holds more than its values."""
    if any(reading.amount and reading.amount.operands and reading.amount.form == "number" for reading in readings):
        return True
    if source.fields:
        return not is_blank(source.fields.why) or any(reading.prose for reading in readings)
    words = [token for token in scan(source.words) if token.kind == "word" and token.text not in glossary.linking]
    has_numbers = any(r.prose and (r.prose.others or len(r.prose.mentions[r.blank.name]) > 1) for r in readings)
    return any(reading.prose for reading in readings) and (bool(words) or has_numbers)


def _is_on_topic(mention: Mention, prose: Prose, text: str, glossary: Glossary) -> bool:
    # A long text on anything has some "once" or "680: 8", so a value's form is no sign there.
    if len(text) > MAX_QUOTE and prose.unknown and not mentions(mention.quote, glossary.topic):
        return False
    return (mention.is_plain and not prose.unknown) or topic_score(mention.quote, glossary) > 0


def _is_among(amount: Amount, values: Iterable[Value]) -> bool:
    return any(map(amount.equals, values))


def _applies(miss: NearMiss, source: Source) -> bool:
    said = " ".join([*source.fields.answers.values(), source.fields.why]) if source.fields else source.words
    return not miss.if_says or mentions(said, phrases(miss.if_says)) > 0


def _doubt_of_wrong(reading: Reading, amount: Amount, source: Source, key: Key, miss: NearMiss | None) -> str:
    part, units = key.parts[reading.blank.name], reading.blank.units.values()
    if miss and miss.review:
        return "near_miss"
    if _is_among(amount, part.textbook):
        return "textbook"
    if key.basis == "unusual":
        return "unusual"
    if reading.prose:
        return "not_a_value" if source.fields else "wrong_in_prose"
    # The number may be right in a unit that was left out or mistaken, or the other way up.
    worths = {unit.worth for unit in units} if not amount.unit or amount.form == "number" else set()
    numbers = [amount.number * worth for worth in worths]
    if amount.number and reading.blank.form == "ratio" and not amount.unit:
        numbers += [worth / amount.number for worth in {1, *worths}]
    if not miss and any(_is_among(Amount(number, 0, 0), part.right) for number in numbers):
        return "unit"
    if amount.is_ambiguous or (amount.unit and amount.unit.is_loose):
        return "ambiguous"
    return "elsewhere" if source.disturbance else "" if source.fields or source.is_labelled else "misplaced"


def _doubt_of_right(reading: Reading, amount: Amount, source: Source, key: Key) -> str:
    prose, part = reading.prose, key.parts[reading.blank.name]
    if prose is None:
        is_loose = amount.form == "ratio" and amount.unit and amount.unit.is_loose  # "1 load per multiply"
        return "ambiguous" if is_loose else "elsewhere" if source.disturbance else ""
    if source.fields:
        return "not_a_value"
    found = prose.mentions[reading.blank.name]
    amounts = [*(mention.amount for mention in found), *prose.counts, *prose.others]
    statements = [mention for mention in found if mention.is_statement and _is_among(mention.amount, part.right)]
    steps = [step for other in amounts if _is_among(other, part.right) for step in other.operands]
    expected = [*key.expected, *steps]
    if prose.unknown:
        return "words"
    if any(other.has_slip for other in amounts):
        return "slip"
    if not statements:
        return "not_plain"
    if any(_is_rival(mention, statements[-1], part, expected) for mention in found):
        return "several"
    if not all(_is_among(other, expected) or _is_size(other, expected) for other in prose.others) or not _counts_agree(
        prose, part
    ):
        return "contradicted"
    return "elsewhere" if source.disturbance else ""


def _is_rival(mention: Mention, statement: Mention, part: PartKey, expected: Sequence[Value]) -> bool:
    """Returns whether a value could be meant as the answer in place of the right one.

    It is only working if sound working has that number, and it leads up to the answer or counts something else.
    """
    amount = mention.amount
    if mention.is_excluded:
        return _is_among(amount, part.right)
    if _is_among(amount, part.right):
        return (
            mention.is_direct
            and not mention.is_plain
            and amount.form == "number"
            and amount.value != 1
            and amount.unit is not None
            and not amount.unit.is_loose
            and not mention.is_remark
            and amount.first > statement.amount.first
        )
    is_incidental = mention.is_remark or amount.first < statement.amount.first
    if amount.form == "number" and amount.terms and not (amount.unit or mention.is_statement) and is_incidental:
        return not _is_size(amount, expected)
    if amount.form != "number" or not _is_among(amount, expected):
        return True
    if mention.is_remark and not mention.is_plain and _is_among(amount, part.working):
        return False
    if amount.first < statement.amount.first:
        return mention.is_plain and (mention.is_direct or not amount.unit) and not amount.operands
    ends_its_clause = not amount.unit and not mention.is_remark and mention.quote[-1:].isdigit()
    return mention.is_plain or ends_its_clause or (mention.is_direct and not mention.is_shared_out)


def _is_size(amount: Amount, expected: Sequence[Value]) -> bool:
    """Returns whether the amount is a size that sound working has, such as 16 x 16."""
    return amount.form == "number" and bool(amount.terms) and all(side in expected for side in amount.terms)


def _counts_agree(prose: Prose, part: PartKey) -> bool:
    """Returns whether the counts beside a ratio are sound, and come to that ratio."""
    tops, bottoms = ratio_terms(prose.counts, is_second=False), ratio_terms(prose.counts, is_second=True)
    sound = [top for top in tops if not part.working or top in part.working]
    if tops and not sound:
        return False
    pairs = [
        Amount(top / bottom, 0, 0)
        for top in sound or part.working
        for bottom in bottoms
        if bottom and isinstance(top, float)
    ]
    return not pairs or any(_is_among(pair, part.right) for pair in pairs)
