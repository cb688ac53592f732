"""Which of a passage's amounts are offered as the answer, which are working, and how firmly each is meant."""

import math
from collections.abc import Iterator, Sequence
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from grader.answers.marking.amounts import Amount, Item
from grader.answers.marking.clauses import Clause, key_in, keys_in
from grader.answers.marking.keys import Key, Target, Unit
from grader.answers.marking.tokens import Token, english, says
from grader.rubric.formulas import Value

# A firm claim is in the question's unit, or stands where an answer stands. A weak one may be either answer or working.
# A scoped one is in the unit, but of something else: "once per thread".
Strength = Literal["firm", "weak", "scoped", "working"]
Stance = Literal["stated", "aside", "vague", "denied", "retracted"]


class Claim(Struct, frozen=True):
    value: Value  # in the key's unit
    amount: Amount
    clause: Clause
    at: int  # among the clause's items
    strength: Strength
    stance: Stance
    unit: Unit | None = None  # its own, or one that the words around it give
    opens: bool = False  # the passage begins with it
    pointed: bool = False  # nothing but the answer would be put this way
    slip: bool = False  # its equation does not hold


def claims_of(clauses: Sequence[Clause], key: Key, target: Target) -> list[Claim]:
    """One for each amount."""
    claims: list[Claim] = []
    for clause in clauses:
        for at, item in enumerate(clause.items):
            if isinstance(item, Amount):
                claims.append(_claim(item, clause, at, key, target, claims))
    return claims


def close(one: Value, other: Value, places: int = 0) -> bool:
    """Equal, or `one` is `other` cut or rounded to its decimal places. A shape's trailing ones do not count."""
    if isinstance(one, tuple) or isinstance(other, tuple):
        return isinstance(one, tuple) and isinstance(other, tuple) and (*one, 1, 1)[:3] == (*other, 1, 1)[:3]
    is_rounded = places > 0 and one % 1 != 0 and abs(one - other) < min(10.0**-places, 0.05 * abs(other))
    return is_rounded or math.isclose(one, other, rel_tol=1e-9)


def _claim(amount: Amount, clause: Clause, at: int, key: Key, target: Target, earlier: Sequence[Claim]) -> Claim:
    head, tail = clause.items[:at], clause.items[at + 1 :]
    if model := next((other for other in earlier[:-3:-1] if _follows_on(amount, clause, head, tail, other)), None):
        amount = replace(amount, unit=model.amount.unit, noun=model.amount.noun, plural=True)
    unit = _unit(amount, clause, head, key)
    # The noun of "a 32 x 32 block" names what is asked for. Those of "4 blocks" and "one block" are counted.
    is_bare = not amount.unit and (not amount.noun or _names_answer(amount, target))
    stands = is_bare and _stands_as_answer(amount, clause, head, tail, target)
    opens = not earlier and _is_neutral(head, target) and not clause.bracketed
    is_named = says(keys_in([*clause.heading, *clause.items]), target.about)
    strength: Strength = "working"
    if unit and unit in target.units.values():
        strength = "firm" if unit.firm or _is_done_to_each(tail, target) else "weak"
    elif stands and not unit:
        is_set_off = (not head or bool(amount.steps)) and not clause.bracketed
        strength = "firm" if opens or clause.concluded or is_named or is_set_off or len(key.targets) > 1 else "weak"
    elif is_bare and not unit and not tail and len(key.targets) == 1 and _ends_a_statement(amount, clause, head):
        strength = "weak"
    elif is_bare and not unit and is_named and sum(other.units == target.units for other in key.targets) > 1:
        strength = "weak"  # "4096 tiles in all, and each block has 4"
    if amount.form == "symbol" and key_in(clause.items[0]) in ("where", "let", "with"):
        strength, amount = "working", replace(amount, noun="symbol")
    if strength == "firm" and is_bare and len(key.targets) == 1 and not (opens or clause.concluded):
        strength = "weak" if is_a_share(tail) else strength
    if is_bare and not key.is_ratio and amount.form == "number" and 0 < amount.value < 1 and not amount.places:
        strength = "working"  # "half for A"
    if _defines_symbol(amount) and not amount.unit:
        strength = "weak" if opens or (stands and clause.concluded) else "working"
    if strength != "working" and _is_of_something_else(clause, head, tail, key, is_bare):
        strength = "scoped"
    amount = _unrounded(amount)
    value = amount.value * (unit.worth if unit else 1)
    pointed = opens or clause.concluded or is_named
    return Claim(value, amount, clause, at, strength, _stance(clause, head, tail), unit, opens, pointed, _slips(amount))


def _unrounded(amount: Amount) -> Amount:
    """ "33/32 = 1.03" means 33/32, though other fractions round the same way."""
    exact = amount.steps[-1] if amount.steps else amount
    is_rounded = exact.form in ("quotient", "ratio", "rate") and close(amount.value, exact.value, amount.places)
    return replace(amount, value=exact.value, places=0) if is_rounded and amount.steps and not exact.places else amount


def is_a_share(tail: Sequence[Item]) -> bool:
    """ "32 times, 16 for M and 16 for N"."""
    return len(tail) == 2 and key_in(tail[0]) in ("for", "from") and len(key_in(tail[1])) == 1


def _names_answer(amount: Amount, target: Target) -> bool:
    return amount.noun in target.about and not amount.plural and (amount.value != 1 or bool(target.part.per))


def _follows_on(amount: Amount, clause: Clause, head: Sequence[Item], tail: Sequence[Item], previous: Claim) -> bool:
    """The second 16 of "16 loads from M and 16 from N" counts what the first does."""
    if amount.unit or amount.noun or clause.concluded or previous.clause.sentence != clause.sentence:
        return False
    if clause.bracketed and keys_in(tail[:2]) in ("of", "of them", "of these", "of those"):
        return False  # "(15 of which are redundant)" only breaks the first down
    if keys_in(head) in ("and", ""):
        return keys_in(tail[:1]) in ("from", "for", "of", "in")
    # "The matrix is covered by 4096 tiles, and a block by 4"
    word_before = keys_in(previous.clause.items[: previous.at][-1:])
    return key_in(head[0]) == "and" and not tail and key_in(head[-1]) == word_before and bool(previous.amount.unit)


def _unit(amount: Amount, clause: Clause, head: Sequence[Item], key: Key) -> Unit | None:
    if amount.unit or amount.noun:
        return amount.unit
    if amount.steps and amount.steps[-1].unit and amount.steps[-1].form not in ("quotient", "rate"):
        return amount.steps[-1].unit
    # "Loads: 32", "the number of loads is 32"
    if not _is_linked(head) or amount.form == "symbol":
        return None
    words = (item for item in (head or clause.heading) if isinstance(item, Token))
    units = [key.units[word.key] for word in words if word.key in key.units and len(word.key) > 1]
    is_ratio_name = len({unit.below for unit in units if unit.firm}) > 1
    return None if is_ratio_name else max(reversed(units), key=lambda unit: unit.firm, default=None)


def _is_linked(head: Sequence[Item]) -> bool:
    """Whether the amount comes first in its clause, or after a word such as "is"."""
    words = [key for key in map(key_in, head) if key not in english("softeners")]
    openers = english("concluding", "joining", "turning")
    is_phrasal = len(words) > 1 and words[-1] in ("to", "of", "at")  # "comes to", "a ratio of"
    return not words or words[-1] in english("links") | openers or is_phrasal


def _is_neutral(words: Sequence[Item], target: Target) -> bool:
    """Whether they name no subject of their own."""
    known = english("small", "answer_names", "links", "concluding") | target.about
    return all(key in known or key in target.units or (len(key) == 1 and key != "#") for key in map(key_in, words))


def _stands_as_answer(
    amount: Amount, clause: Clause, head: Sequence[Item], tail: Sequence[Item], target: Target
) -> bool:
    """For a number with no unit: "16", "so it is 16", "whole matrix 4096"; not "k = 0" or "Date: 12"."""
    subject = head or clause.heading
    is_named = says(keys_in(subject), target.about | english("answer_names") | target.units.keys())
    if amount.form == "symbol" and not amount.steps:
        is_listed = not head and "," in clause.opener  # "M, N and P"
        is_last = not tail or (key_in(tail[0]) == "of" and key_in(tail[-1]) in english("modifiers") and len(tail) < 5)
        return is_last and not (amount.noun or is_listed) and _is_linked(head) and _is_neutral(head, target)
    if len(head) > 1 and key_in(head[-1]) == "=" and not is_named:
        return False
    is_subject = keys_in(tail[:1]) in ("is", "are", "of") and not amount.steps  # "16 is the width", "half of them"
    if is_subject and not says(keys_in(tail[1:4]), english("answer_names") | {"them", "ratio"}):
        return False
    if head and key_in(head[-1]).removeprefix("# ") in target.about and not tail:
        return True
    if amount.steps and amount.steps[0].noun and says(amount.steps[0].noun, target.about):
        return True  # "one block = 4"
    is_heading_foreign = not head and ":" in clause.opener and 0 < len(subject) < 4 and not _is_neutral(subject, target)
    return _is_linked(head) and (is_named or clause.concluded or (_is_neutral(head, target) and not is_heading_foreign))


def _ends_a_statement(amount: Amount, clause: Clause, head: Sequence[Item]) -> bool:
    """ "It drops to 4", "the store makes it 33"; not "the width is 16" or "k = 0"."""
    subject = head or clause.heading
    if amount.form != "number" or any(isinstance(item, Amount) and item.form == "symbol" for item in subject):
        return False
    if not head:
        return clause.sentence == 0
    last = key_in(head[-1])
    is_range = says(keys_in(head), english("ranges"))
    return not is_range and ((_is_linked(head) and last != "of") or last in english("softeners") | {"it", "x"})


def _defines_symbol(amount: Amount) -> bool:
    return bool(amount.steps) and amount.steps[0].form == "symbol" and not amount.steps[0].unit


def _is_done_to_each(tail: Sequence[Item], target: Target) -> bool:
    """ "16 threads load each element" counts an element's loads, though "16 threads" alone need not."""
    verb, each, *rest = [*map(key_in, tail), "", ""]
    is_unit = verb in target.units and target.units[verb].firm
    return is_unit and each in english("distributing") and says(" ".join(rest[:2]), target.about)


def _is_of_something_else(clause: Clause, head: Sequence[Item], tail: Sequence[Item], key: Key, is_bare: bool) -> bool:
    """ "Once per thread", "each warp has 32 threads", "warps of 32 threads", "16 times from shared memory"."""
    about = english("whole_run") | key.about
    heading = clause.heading if is_bare or says(keys_in(clause.heading), ["per"]) else ()
    own_tail = next((tail[:at] for at, item in enumerate(tail) if key_in(item) in ("is", "are", "that")), tail)
    scopes = [scope for words, reach in ((heading, 99), (head, 99), (own_tail, 3)) for scope in _scopes(words, reach)]
    if len(head) > 1 and key_in(head[-1]) == "of" and isinstance(head[-2], Amount) and head[-2].noun:
        scopes.append(head[-2].noun)
    if keys_in(tail) == "each" and head and isinstance(head[0], Amount) and head[0].unit and not head[0].unit.firm:
        return True  # "16 threads load it once each"
    is_elsewhere = tail and key_in(tail[0]) in ("from", "in", "out") and says(keys_in(tail[1:3]), key.elsewhere)
    return bool(is_elsewhere) or any(not says(scope, about) for scope in scopes)


def _scopes(items: Sequence[Item], reach: int) -> Iterator[str]:
    """The noun after each "per", "each" or "every" that is within reach."""
    keys = [key_in(item) for item in items[:reach]]
    for at, key in enumerate(keys):
        if key.rpartition(" ")[2] not in english("distributing"):
            continue
        skipped = english("modifiers") | {"of", "the", "these", "those", "#"}
        noun = next((item for item in items[at + 1 :] if key_in(item) not in skipped or _is_counted(item)), None)
        if isinstance(noun, Amount):
            yield from [noun.noun or "#"] if key != "/" else []
        elif noun and noun.kind != "sign" and noun.key not in english("small") and not _is_verb(noun):
            yield noun.key


def _is_verb(word: Token) -> bool:
    """After "each": "they are each loaded", "each takes"."""
    return word.plural or word.key.endswith("ed") or word.key == "read"


def _is_counted(item: Item) -> bool:
    return isinstance(item, Amount) and item.unit is not None


def _stance(clause: Clause, head: Sequence[Item], tail: Sequence[Item]) -> Stance:
    words = [key for key in map(key_in, head) if key not in english("softeners")]
    is_left_behind = words[-1:] == ["from"] and keys_in(tail[:1]) == "to" and says(keys_in(head), english("changing"))
    if clause.retracted or is_left_behind:
        return "retracted"
    if keys_in(tail) in ("is wrong", "is incorrect"):
        return "denied"
    if (words and words[-1] in english("bounds")) or keys_in(tail[:2]) in english("differences"):
        return "vague"
    for at, word in enumerate(words):
        if word in english("negations") and not says(" ".join(words[at + 1 : at + 2]), english("leaving_out")):
            is_reason = words[0] in english("explaining")
            if len(words) - at <= 2 or not is_reason:
                return "denied" if len(words) - at <= 2 and "#" not in words[at:] else "vague"
    return "aside" if clause.aside else "stated"


def _slips(amount: Amount) -> bool:
    if not amount.steps:
        return False
    step = amount.steps[-1]
    if step.form == "number" and (step.noun or amount.noun or step.unit != amount.unit):
        return False  # "4 tiles = 4 KB" converts, and does not calculate
    before, after = (side.value * side.scale * (side.unit.worth if side.unit else 1) for side in (step, amount))
    if step.inverted != amount.inverted and before and "rate" in (step.form, amount.form):
        before = before if close(after, before) else 1 / before
    runs_on = amount.terms and close(amount.terms[0], step.value)  # "32 / 16 = 2 * 2"
    agrees = any(close(one, other, amount.places) for one in (amount.value, after) for other in (step.value, before))
    return not (agrees or runs_on)


def as_shape(claim: Claim) -> Claim:
    """The same words, where a dim3 is asked for. "32 x 32" may be one, and "(32, 32)" is."""
    amount = claim.amount
    if amount.form == "tuple":
        return replace(claim, value=amount.terms, strength="firm", pointed=True)
    shape = next((side for side in (amount, *amount.steps) if side.form == "product" and len(side.terms) < 4), None)
    return replace(claim, value=shape.terms, strength="weak") if shape else replace(claim, strength="working")
