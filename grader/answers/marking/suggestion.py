"""Picks the value that an answer in prose most likely gives. It uses no key, and never makes a mark final."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from msgspec import Struct
from msgspec.structs import replace

from grader.answers.marking.amounts import Amount, amounts_in
from grader.answers.marking.glossary import Blank, Unit
from grader.answers.marking.tokens import ENGLISH, english

MAX_PROSE = 4000  # characters
_EACH = frozenset({"each", "per", "for each"})


class Mention(Struct, frozen=True):
    """A value in a text, with the words of its clause."""

    amount: Amount
    start: int  # in the text
    quote: str
    before: list[str] = []  # as far as the clause's start
    after: list[str] = []  # as far as the next value, or the clause's end
    is_remark: bool = False  # it stands in brackets, or after "because"


def suggested(text: str, blanks: Sequence[Blank]) -> dict[str, Mention]:
    """Returns the likeliest value for each blank that has one, by its name. "16 or 32" has none."""
    text = text[:MAX_PROSE]
    if blanks[1:]:  # the slash of "4096 / 4" parts two answers
        text = re.sub(r" / (?![^()]*\)|.*=)", " ; ", text)
    options = []
    for order, blank in enumerate(blanks):
        mentions, rivals = list(_mentions(text, blank)), [other for other in blanks if other.form == blank.form]
        fitting = [mention for mention in mentions if mention.amount.fits(blank)]
        if blank.form == "ratio" and all(mention.amount.form != "ratio" for mention in fitting):
            fitting += _ratio_of_counts(mentions)
        hedges = [(a, b) for a, b in pairwise(fitting) if a.after == ["or"] and a.amount.value != b.amount.value]
        turn = 1 if rivals[-1] is blank else -1  # of equals the last is taken, unless a later blank may want it
        options += [
            (_weight(m, blank, rivals), -order, turn * m.start, any(m in h for h in hedges), m) for m in fitting
        ]
    found: dict[str, Mention | None] = {}
    taken = set()
    for weight, order, place, is_hedged, mention in sorted(options, key=lambda option: option[:3], reverse=True):
        name, use = blanks[-order].name, (abs(place), blanks[-order].form)
        is_free = use not in taken or "both" in mention.before + mention.after
        if is_free and name not in found and weight >= ENGLISH["least_weight"]:
            found[name] = None if is_hedged else mention
            taken.add(use)
    return {name: mention for name, mention in found.items() if mention}


def with_named_units(amount: Amount, words: Sequence[str], blank: Blank) -> Amount:
    """Returns a ratio, or one of its terms, in the units that are named beside it: "flops to loads is 16"."""
    named = [*filter(None, [amount.unit]), *(blank.units[word] for word in words if word in blank.units and word[1:])]
    other = next((unit for unit in named if unit.is_second != named[0].is_second), None)
    if blank.form != "ratio" or amount.noun or (amount.unit and (amount.form == "ratio" or not _EACH & {*words})):
        return amount
    if other:
        return replace(amount, form="ratio", unit=Unit(named[0].worth / other.worth, named[0].is_second))
    if blank.inverse_names.intersection(words):
        return replace(amount, form="ratio", unit=Unit(1, is_second=True))
    is_ratio = not amount.unit and ("ratio" in words or amount.form == "ratio")
    return replace(amount, form="ratio") if is_ratio else replace(amount, unit=named[0] if named else None)


def _mentions(text: str, blank: Blank) -> Iterator[Mention]:
    tokens = blank.tokens(text)
    amounts = {a.first: a for a in amounts_in(tokens, blank) if not (blank.name and a.noun and a.number == 1)}
    inside = {at for amount in amounts.values() for at in range(amount.first, amount.end)}
    openers = {*".;?!\n,()-", "but"} | english("concluding", "explaining")
    follows_value = {amount.end + gap for amount in amounts.values() for gap in range(4)}
    cuts = [at for at, t in enumerate(tokens) if t.text in openers or (t.text == "and" and at in follows_value)]
    depth = 0
    for first, end in pairwise([0, *(at for at in cuts if at and at not in inside), len(tokens)]):
        words = {at: tokens[at].text for at in range(first, end) if at not in inside}
        depth = 0 if words.get(first) == "\n" else max(0, depth + {"(": 1, ")": -1}.get(words.get(first, ""), 0))
        for at, following in pairwise([*(at for at in range(first, end) if at in amounts), end]):
            before = [word for place, word in words.items() if place < at]
            after = [word for place, word in words.items() if at < place < following]
            amount = with_named_units(amounts[at], before + after * amounts[at].has_unit, blank)
            is_name = tokens[at].text in ("one", *blank.symbols) and not (amount.is_calculated or amount.unit)
            if not (is_name and before and before[-1] in english("function") - english("stating") - {"the"}):
                is_remark = depth > 0 or words.get(first) in english("explaining")
                is_remark |= tokens[at].text == "(" and amount.form != "dim3" and at - 1 in inside
                quote = text[tokens[first].start : tokens[end - 1].end].lstrip(" \n.,;?!()->")
                yield Mention(amount, tokens[at].start, quote, before, after, is_remark)


def _subject(mention: Mention, blank: Blank, rivals: Sequence[Blank]) -> int:
    """Returns 1 if the nearest word that names one of the blanks names this one, -1 if another, and else 0."""
    before, after = mention.before[::-1], [mention.amount.noun, *mention.after]
    nearest = before[:2] + after + before if blank.form == "dim3" else after + before
    signs = (1 if word in blank.about else -any(word in rival.about for rival in rivals) for word in nearest)
    return next(filter(None, signs), 0)


def _weight(mention: Mention, blank: Blank, rivals: Sequence[Blank]) -> float:
    amount, before, after = mention.amount, mention.before, mention.after
    words, subject = {*before, *after}, _subject(mention, blank, rivals)
    signs = {
        "has_unit": amount.has_unit,
        "has_noun": amount.noun,
        "is_a_size": amount.sides and blank.form != "dim3",
        "names_subject": subject > 0,
        "names_another": subject < 0,
        "has_verb": any(f"{unit}ed" in words for unit in blank.units),
        "opens": mention.start == 0,
        "stands_alone": not after and len(before) < 2,
        "is_stated": english("stating").intersection(before[-1:]),
        "concludes": words & english("concluding"),
        "corrects": words & english("correcting"),
        "is_remark": mention.is_remark,
        "is_set_aside": words & english("setting_aside"),
        "is_shared_out": _EACH & {*after[:2]} and after[1:] and not blank.about & {*after[:3]},
    }
    return sum(float(ENGLISH["weights"][sign]) for sign, holds in signs.items() if holds)


def _ratio_of_counts(mentions: Sequence[Mention]) -> Iterator[Mention]:
    """Yields the ratio that the last count of each term comes to, as in "Loads: 32. Operations: 32"."""
    last = {m.amount.unit.is_second: m for m in mentions if m.amount.unit and m.amount.value}
    if len(last) == 2:
        ratio = Amount(last[False].amount.value / last[True].amount.value, form="ratio")
        yield Mention(ratio, -1, " ... ".join(dict.fromkeys(mention.quote for mention in last.values())))
