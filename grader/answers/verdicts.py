"""Compares a passage's claims with the key. Whatever is not sure is a doubt, for a person to settle."""

import itertools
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
    if all(other.clause.bracketed for other in right):
        return False
    is_put_as_answer = says(keys_in(clause.items), target.about) and not claim.amount.steps and claim.amount.form == "number"
    if claim.amount.start < right[-1].amount.start:
        is_reached = right[-1].clause.concluded or bool(right[-1].amount.steps) or says("total", target.about)
        return is_reached or not (is_put_as_answer or (claim.opens and len(clause.items) == 1))
    is_total = says(keys_in(clause.items), ["total", "overall"]) and not says("total", target.about)
    return is_total or clause.bracketed or not (clause.concluded or clause.turned or is_put_as_answer)


def _is_among(claim: Claim, values: Iterable[Value]) -> bool:
    return any(close(claim.value, value, claim.amount.places) for value in values)


def _agree(one: Claim, other: Claim, target: Target) -> bool:
    are_right = _is_among(one, target.right) and _is_among(other, target.right)
    return are_right or _is_among(one, [other.value]) or _is_among(other, [one.value])


def _is_left_out(passage: Passage, target: Target) -> bool:
    """Whether every clause is spent on the question's other parts."""
    answers = [claim for claims in passage.claims.values() for claim in claims if claim.strength == "firm"]
    spent = [claims[-1].amount for other in passage.claims.values() if (claims := [c for c in other if c in answers])]
    is_spent = all(c.amounts and all(amount in spent for amount in c.amounts) for c in passage.clauses)
    may_be_two = any(claim.amount.form in ("quotient", "product") and not claim.amount.steps for claim in answers)
    is_elsewhere = not any(claim.strength != "working" for claim in passage.claims[target.name])
    return bool(answers) and is_elsewhere and is_spent and not may_be_two and not says(passage.words, target.about)


def _doubt_of_right(claim: Claim, passage: Passage, key: Key, target: Target) -> str:
    claims = passage.claims[target.name]
    if says(passage.words, english("pleading")):
        return "pleads"
    if _is_disowned(claim, passage, target):
        return "disowned"
    if _has_loose_end(claim, passage, key, target):
        return "several"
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
    later = [claim.clause, *_later_clauses(claim, passage)]
    words = " ".join(keys_in(clause.items) for clause in later)
    if says(words, english("disowning")) or says(passage.words, english("hearsay")) or says(words, ["# is not"]):
        return True
    # "It would be 16, but the cache helps", "..., but it is not".
    is_supposed = claim.clause.unreal or claim.stance == "aside"
    departures = english("own") | english("turning") | {"fewer", "less"}
    if is_supposed and any(says(keys_in(c.items), departures) and not c.unreal and not c.bracketed for c in later[1:]):
        return True
    return any(c.turned and key_in(c.items[-1]) in ("not", "no") for c in later[1:])


def _has_loose_end(claim: Claim, passage: Passage, key: Key, target: Target) -> bool:
    """Whether a later number, which nothing accounts for, may be the real answer: "16. No, make that 32"."""
    is_symbolic = claim.amount.form == "symbol" and not claim.amount.steps
    accounted = [other for claims in passage.claims.values() for other in claims if other.strength == "firm"]
    for other in passage.claims[target.name]:
        clause = other.clause
        if other.amount.start <= claim.amount.start or not _is_bare(other) or other.stance != "stated":
            continue
        is_answer = any(_is_among(other, t.right) for t in key.targets) or any(a.amount is other.amount for a in accounted)
        is_set_off = other.at == len(clause.items) - 1 and (is_symbolic or not clause.bracketed)
        before = keys_in(clause.items[max(other.at - 1, 0) : other.at])
        is_labelled = before in english("ranges") | english("prepositions") or (clause.heading and other.strength == "working")
        if is_set_off and not is_answer and not is_labelled and not other.amount.steps:
            return True
    return False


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
    if not any(_is_sure(other, passage, target) for other in _offered(claims, target)) or says(passage.words, english("disowning")):
        return "no_value"
    if target.part.per and not any(_is_among(claim, [ratio]) for ratio in ratios_of_working(claims)):
        is_right = any(close(ratio, right) for ratio in ratios_of_working(claims) for right in target.right)
        return "contradicted" if is_right or claim.amount.form == "percent" else ""
    return ""


def _asserts_right(claim: Claim, target: Target) -> bool:
    if claim.stance in ("denied", "retracted") or not _is_among(claim, target.right):
        return False
    is_count = bool(claim.amount.noun) or (bool(target.part.per) and claim.unit is not None)
    is_name = claim.amount.form == "symbol" and claim.at < len(claim.clause.items) - 1
    return claim.strength != "working" or not (is_count or is_name or claim.amount.form == "tuple")


def _is_sure(claim: Claim, passage: Passage, target: Target) -> bool:
    """Whether this can be nothing but the student's answer."""
    claims, amount, clause = passage.claims[target.name], claim.amount, claim.clause
    if isinstance(claim.value, float) and not (math.isfinite(claim.value) and claim.value > 0):
        return False
    # "2 loads per multiply" and "16 loads from M and 16 from N for 32 flops" give only a part of a term.
    if amount.form == "rate" and (not (claim.unit and claim.unit.firm) or "and" in (key_in(clause.items[0]), clause.closer)):
        return False
    # A bare number beside it is a sign of arithmetic that was not understood, and so is a "but" after it.
    later = _later_clauses(claim, passage)
    if any(other.clause is clause and _is_bare(other) and other.strength == "working" for other in claims):
        return False
    if any(other.turned and not other.amounts and other.sentence == clause.sentence for other in later):
        return False
    if not target.part.per and _is_among(claim, target.working) and not _ends_the_working(claim, passage, target):
        return False
    is_firm = claim.strength == "firm" and claim.pointed and claim.stance == "stated"
    return is_firm or (len(claims) == 1 and claim.opens)


def _ends_the_working(claim: Claim, passage: Passage, target: Target) -> bool:
    """A value on the way to the right one is the answer only if the student stops there."""
    head, tail = claim.clause.items[: claim.at], claim.clause.items[claim.at + 1 :]
    if not tail and (claim.clause.concluded or (claim.opens and not head) or says(keys_in(head), target.about)):
        return True
    is_last = not _later_clauses(claim, passage) and claim is passage.claims[target.name][-1]
    is_shared_out = says(keys_in(tail), english("distributing")) and not says(keys_in(tail), target.about)
    return is_last and not is_shared_out and (claim.clause.concluded or len(_offered(passage.claims[target.name], target)) == 1)


def _later_clauses(claim: Claim, passage: Passage) -> list[Clause]:
    return list(itertools.dropwhile(lambda clause: clause is not claim.clause, passage.clauses))[1:]


def _is_bare(claim: Claim) -> bool:
    return not (claim.unit or claim.amount.noun) and claim.amount.form == "number"


def _may_mean_right(claim: Claim, key: Key, target: Target, miss: NearMiss | None) -> bool:
    """Whether it is right in another unit, the other way up, in another layout or for another part."""
    if any(_is_among(claim, other.right) for other in key.targets):
        return True
    if isinstance(claim.value, tuple):
        return any(isinstance(right, tuple) and math.prod(right) == math.prod(claim.value) for right in target.right)
    if not miss and any(isinstance(right, float) and abs(claim.value - right) < 0.03 * right for right in target.right):
        return True  # rounded, or 1,000 bytes to the kilobyte
    written = claim.amount.value
    readings = [written * 1000] if claim.amount.places == 3 else []  # 4.096
    readings += [written, *(step.value for step in claim.amount.steps if step.form == "rate" and not miss)]
    if claim.amount.form == "quotient" and not claim.amount.steps and not target.part.per:
        readings += claim.amount.terms
    worths = {1.0} if claim.unit else {1.0, *(unit.worth for unit in target.units.values())}
    if target.part.per and claim.unit:
        readings = readings[1:] if claim.amount.scale == 1 else readings
    elif target.part.per:
        readings.append(1 / written if written else 0)
    places = claim.amount.places
    return any(close(value * worth, right, places) for value in readings for worth in worths for right in target.right)
