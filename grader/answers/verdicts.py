"""Compares a passage's claims with the key. Whatever is not sure is a doubt, for a person to settle."""

import math
from collections.abc import Iterable, Sequence
from typing import Literal

from msgspec import Struct

from grader.answers.claims import Claim, close
from grader.answers.clauses import Clause, clauses_of, key_in, keys_in
from grader.answers.keys import Key, Target
from grader.answers.parts import claims_by_target
from grader.answers.ratios import counts, ratios_of_working, sums
from grader.answers.tokens import english, keys_of, phrases, says, scan
from grader.rubric.formulas import Value
from grader.rubric.questions import NearMiss

MAX_PASSAGE = 4000  # characters


class Verdict(Struct, frozen=True):
    outcome: Literal["right", "wrong", "missing", "doubt"]
    doubt: str = ""  # an entry of templates/findings/answers.yaml
    claim: Claim | None = None
    near_miss: NearMiss | None = None


class Passage(Struct, frozen=True):
    words: str  # the keys of its tokens
    clauses: list[Clause]
    claims: dict[str, list[Claim]]


def verdicts_on(text: str, key: Key) -> dict[str, Verdict]:
    """By the name of each target."""
    if len(text) > MAX_PASSAGE:
        return {target.name: Verdict("doubt", "long") for target in key.targets}
    passage = read_passage(text, key)
    return {target.name: _verdict(passage, key, target) for target in key.targets}


def read_passage(text: str, key: Key) -> Passage:
    clauses = clauses_of(text[:MAX_PASSAGE], key)
    return Passage(keys_of(scan(text[:MAX_PASSAGE])), clauses, claims_by_target(clauses, key))


def _verdict(passage: Passage, key: Key, target: Target) -> Verdict:
    claims = passage.claims[target.name]
    offered = _offered(claims, target)
    if not offered:
        return Verdict("missing") if _is_left_out(passage, target) else Verdict("doubt", "no_value")
    claim = offered[-1]
    if not target.right:
        return Verdict("doubt", "no_key", claim)
    if says(passage.words, english("hedging")) or any(other.clause.closer == "?" for other in offered):
        return Verdict("doubt", "hedged", claim)
    if claim.slip or any(other.slip and _is_among(other, target.right) for other in claims):
        return Verdict("doubt", "slip", claim)
    if not all(_agree(other, claim, target) for other in offered):
        return Verdict("doubt", "several", claim)
    if _is_among(claim, target.right):
        doubt = _doubt_of_right(claim, passage, key, target)
        return Verdict("doubt" if doubt else "right", doubt, claim)
    miss = _near_miss(claim, passage, target)
    doubt = "near_miss" if miss and miss.review else _doubt_of_wrong(claim, passage, key, target, miss)
    return Verdict("doubt" if doubt else "wrong", doubt, claim, miss)


def _offered(claims: Sequence[Claim], target: Target) -> list[Claim]:
    """The claims that the student stands by, in order."""
    live = [claim for claim in claims if claim.strength in ("firm", "weak") and claim.stance in ("stated", "aside")]
    finals = [at for at, claim in enumerate(live) if claim.clause.final]
    live = live[finals[0] :] if finals else live
    firm = [claim for claim in live if claim.strength == "firm"]
    stated = [claim for claim in firm if claim.stance == "stated"]
    main = stated or firm or [claim for claim in live if claim.stance == "stated"] or live
    if not main:
        return []
    # An aside or a loose word still counts where the student goes on to insist on it, or offers it as a choice.
    main = [claim for claim in live if claim in main or _is_pressed(claim, main[-1])]
    right = [claim for claim in main if _is_among(claim, target.right)]
    return [claim for claim in main if not (right and _is_working_for(claim, right, target))]


def _is_pressed(claim: Claim, last: Claim) -> bool:
    clause = claim.clause
    if key_in(clause.items[0]) == "or" or clause.closer == "or":
        return True
    if claim.amount.start < last.amount.start or clause.unreal or clause.bracketed:
        return False
    is_total = says(keys_in(clause.items), ["total", "overall"])
    return (clause.turned or clause.concluded) and not is_total and (claim.strength == "firm" or not claim.unit)


def _is_working_for(claim: Claim, right: Sequence[Claim], target: Target) -> bool:
    """A value that sound working passes through, on the way to the answer or in explaining it."""
    if claim in right or target.part.per or not _is_among(claim, target.working):
        return False
    clause = claim.clause
    if "or" in (key_in(clause.items[0]), clause.closer) or says(keys_in(clause.items), english("answer_names")):
        return False
    if claim.amount.start < right[-1].amount.start:
        return not claim.opens or bool(claim.amount.steps) or bool(clause.items[1:]) or claim.amount.form != "number"
    is_total = says(keys_in(clause.items), ["total", "overall"]) and not says("total", target.about)
    return is_total or clause.bracketed or not (clause.concluded or clause.turned)


def _is_among(claim: Claim, values: Iterable[Value]) -> bool:
    return any(close(claim.value, value, claim.amount.places) for value in values)


def _agree(one: Claim, other: Claim, target: Target) -> bool:
    are_right = _is_among(one, target.right) and _is_among(other, target.right)
    return are_right or _is_among(one, [other.value]) or _is_among(other, [one.value])


def _is_left_out(passage: Passage, target: Target) -> bool:
    """Whether every clause is spent on the question's other parts."""
    answers = [claim for claims in passage.claims.values() for claim in claims if claim.strength == "firm"]
    spent = [claim.amount for claim in answers]
    is_spent = all(c.amounts and all(amount in spent for amount in c.amounts) for c in passage.clauses)
    may_be_two = any(claim.amount.form in ("quotient", "product") and not claim.amount.steps for claim in answers)
    return bool(answers) and is_spent and not may_be_two and not says(passage.words, target.about)


def _doubt_of_right(claim: Claim, passage: Passage, key: Key, target: Target) -> str:
    claims = passage.claims[target.name]
    if says(passage.words, english("pleading")):
        return "pleads"
    if _is_disowned(claim, passage, target):
        return "disowned"
    # 1.03 is 32:31, and also 33:32.
    if not any(close(claim.value, value) for value in target.right) and _near_miss(claim, passage, target):
        return "several"
    if target.part.per and (_working_disagrees(claims, target) or _rounds_a_miss(claim, passage, target)):
        return "contradicted"
    if key.needs_working and not shows_working(passage):
        return "no_working"
    return ""


def _is_disowned(claim: Claim, passage: Passage, target: Target) -> bool:
    claims = passage.claims[target.name]
    if any(other.stance == "denied" and other.strength == "firm" and _is_among(other, target.right) for other in claims):
        return True
    later = passage.clauses[passage.clauses.index(claim.clause) :]
    words = " ".join(keys_in(clause.items) for clause in later)
    if says(words, english("disowning")) or says(passage.words, english("hearsay")) or says(words, ["# is not"]):
        return True
    # "It would be 16, but the cache helps", "..., but it is not".
    is_supposed = claim.clause.unreal or claim.stance == "aside"
    return any(c.turned and (is_supposed or key_in(c.items[-1]) in ("not", "no")) for c in later[1:])


def _working_disagrees(claims: Sequence[Claim], target: Target) -> bool:
    """Whether the counts give another ratio, or give the right one from a wrong count."""
    ratios = ratios_of_working(claims)
    if ratios and not any(close(ratio, right) for ratio in ratios for right in target.right):
        return True
    tops = sums(counts(claims, below=False))
    for side in (side for claim in claims if claim.stance == "stated" for side in (claim.amount, *claim.amount.steps)):
        if side.form == "rate" and min(side.terms) > 1 and side.scale == 1:
            tops.add(side.terms[side.inverted])
    has_both = bool(ratios) or tops != sums(counts(claims, below=False))
    return has_both and bool(target.working) and not any(close(top, sound) for top in tops for sound in target.working)


def _rounds_a_miss(claim: Claim, passage: Passage, target: Target) -> bool:
    """ "33 over 32, so roughly 1:1"."""
    tops, bottoms = (counts(passage.claims[target.name], below) for below in (False, True))
    ratios = {ratio for top in tops for bottom in bottoms for ratio in ratios_of_working([top, bottom])}
    near = [value for value, _ in target.near_misses if isinstance(value, float) and close(value, claim.value, 1)]
    return says(keys_in(claim.clause.items), english("roughly")) and any(close(r, miss) for r in ratios for miss in near)


def shows_working(passage: Passage) -> bool:
    amounts = [amount for clause in passage.clauses for amount in clause.amounts]
    is_calculated = any(amount.steps or amount.form in ("calculation", "quotient") for amount in amounts)
    is_derived = any(amount.noun for amount in amounts) and len(amounts) > len(passage.claims)
    return is_calculated or is_derived or says(passage.words, ["because", "since"])


def _near_miss(claim: Claim, passage: Passage, target: Target) -> NearMiss | None:
    for value, miss in target.near_misses:
        if _is_among(claim, [value]) and (not miss.if_says or says(passage.words, phrases(miss.if_says))):
            return miss
    return None


def _doubt_of_wrong(claim: Claim, passage: Passage, key: Key, target: Target, miss: NearMiss | None) -> str:
    claims = passage.claims[target.name]
    if _is_among(claim, target.textbook):
        return "textbook"
    if key.basis == "unusual":
        return "unusual"
    if any(_asserts_right(other, target) for other in claims if other is not claim):
        return "contradicted"
    if _may_mean_right(claim, key, target, miss):
        return "unit"
    if not any(_is_sure(other, claims, target) for other in _offered(claims, target)) or says(passage.words, english("disowning")):
        return "no_value"
    if target.part.per and not any(_is_among(claim, [ratio]) for ratio in ratios_of_working(claims)):
        is_right = any(close(ratio, right) for ratio in ratios_of_working(claims) for right in target.right)
        return "contradicted" if is_right or claim.amount.form == "percent" else ""
    return ""


def _asserts_right(claim: Claim, target: Target) -> bool:
    if claim.stance in ("denied", "retracted") or not _is_among(claim, target.right):
        return False
    is_count = bool(claim.amount.noun) or (bool(target.part.per) and claim.unit is not None)
    is_name = claim.amount.form == "symbol" and len(claim.clause.items) > 1 and claim.clause.items[-1] != claim.amount
    return claim.strength != "working" or not (is_count or is_name or claim.amount.form == "tuple")


def _is_sure(claim: Claim, claims: Sequence[Claim], target: Target) -> bool:
    """Whether this can be nothing but the student's answer."""
    if isinstance(claim.value, float) and not (math.isfinite(claim.value) and claim.value > 0):
        return False
    is_loose_rate = claim.amount.form == "rate" and claim.unit is not None and not claim.unit.firm
    is_alone = len(claims) == 1 and claim.opens
    # Working that is followed by more words may lead to an answer that was not understood.
    is_unfinished = _is_among(claim, target.working) and not target.part.per and not (claim.opens or claim.clause.concluded)
    is_unfinished = is_unfinished and claim is not claims[-1]
    is_firm = claim.strength == "firm" and claim.pointed and claim.stance == "stated"
    return (is_firm or is_alone) and not is_loose_rate and not is_unfinished


def _may_mean_right(claim: Claim, key: Key, target: Target, miss: NearMiss | None) -> bool:
    """Whether it is right in another unit, the other way up, in another layout or for another part."""
    if any(_is_among(claim, other.right) for other in key.targets):
        return True
    if isinstance(claim.value, tuple):
        return any(isinstance(right, tuple) and math.prod(right) == math.prod(claim.value) for right in target.right)
    written = claim.amount.value
    readings = [written * 1000] if claim.amount.places == 3 else []  # 4.096
    readings += [written, *(step.value for step in claim.amount.steps if step.form == "rate" and not miss)]
    if claim.amount.form == "quotient" and len(key.targets) > 1:
        readings += claim.amount.terms
    worths = {1.0} if claim.unit else {1.0, *(unit.worth for unit in target.units.values())}
    if target.part.per and claim.unit:
        readings = readings[1:] if claim.amount.scale == 1 else readings
    elif target.part.per:
        readings.append(1 / written if written else 0)
    places = claim.amount.places
    return any(close(value * worth, right, places) for value in readings for worth in worths for right in target.right)
