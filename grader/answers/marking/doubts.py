"""Why a value that matches the key may not deserve its points, and why one that does not may deserve them.

Each doubt is named for its entry in templates/findings/answers.yaml.
"""

import itertools
import math
import re
from collections.abc import Sequence

from grader.answers.marking.claims import Claim, close, is_a_share
from grader.answers.marking.clauses import key_in, keys_in
from grader.answers.marking.keys import Key, Target
from grader.answers.marking.passages import Passage, is_among, later_clauses, offered_claims, shows_working
from grader.answers.marking.ratios import counts, ratios_of_working, sums
from grader.answers.marking.tokens import Token, english, keys_of, phrases, says, scan
from grader.rubric.questions import NearMiss

_REASONS = ("because", "since")


def is_half_read(claim: Claim, passage: Passage, target: Target) -> bool:
    """Whether arithmetic or a choice that was not understood goes on around it: "16 * k", "4 KB, doubled"."""
    clause, later = claim.clause, later_clauses(claim, passage)
    rest = [other for other in later if other.sentence == clause.sentence]
    continued = itertools.takewhile(lambda c: ":" not in c.opener and key_in(c.items[0]) not in _REASONS, rest)
    neighbours = keys_in(clause.items[max(claim.at - 1, 0) : claim.at + 2]).split()
    neighbours += [key_in(other.items[0]) for other in continued if other is rest[0] or not other.bracketed]
    if {"+", "*", "^", "plus", "minus"}.intersection(neighbours):
        return True
    if re.search(r"(?<!\S)-\Z", passage.text[: claim.amount.start]):
        return True  # a minus, or a dash
    tail = clause.items[claim.at + 1 :]
    is_operand = keys_in(tail[:1]) in english("multiplied", "divided") or (target.part.per and "#" in map(key_in, tail))
    if (_is_bare(claim) and is_operand) or (target.part.per and keys_in(tail[:2]) == "/ #"):
        return True  # "1 over the width", "1 in 16", "1 : 1/2"
    words = keys_in([item for other in (clause, *rest[:1]) for item in other.items])
    return says(words, english("arithmetic")) or any(key_in(c.items[0]) == "or" and not c.amounts for c in later[:1])


def is_asked(claim: Claim, passage: Passage) -> bool:
    """Whether its sentence is a question."""
    return any(other.closer == "?" and other.sentence == claim.clause.sentence for other in passage.clauses)


def doubt_of_right(claim: Claim, passage: Passage, key: Key, target: Target) -> str:
    claims = passage.claims[target.name]
    if says(passage.words, english("pleading")):
        return "pleads"
    if _is_disowned(claim, passage, target):
        return "disowned"
    if _has_loose_end(claim, passage, key, target):
        return "several"
    if all(_is_a_part(other, passage, target) for other in offered_claims(claims, target)):
        return "no_value"
    # 1.03 is 32:31, and also 33:32.
    exact = [claim.value, *(step.value for step in claim.amount.steps), *ratios_of_working(claims)]
    if not any(close(value, right) for value in exact for right in target.right) and near_miss_of(
        claim, passage, target
    ):
        return "several"
    if target.part.per and (_working_disagrees(claims, target) or _rounds_a_miss(claim, passage, target)):
        return "contradicted"
    if target.part.per and _reason_is_beside_the_point(claim, passage, target):
        return "contradicted"
    if key.needs_working and not shows_working(passage):
        return "no_working"
    return ""


def _is_a_part(claim: Claim, passage: Passage, target: Target) -> bool:
    """Whether it counts one of several things that the question adds up: "a load per multiply", "8 KB for A"."""
    amount, clause = claim.amount, claim.clause
    if amount.form == "counts":
        return says(passage.words, english("per_input"))
    if target.part.per:
        return amount.form == "rate" and amount.terms[1] == 1 and not (claim.unit and claim.unit.firm)
    beside = (other for other in passage.claims[target.name] if other.clause is clause and other.strength == "scoped")
    if claim.strength == "weak" and any(other.value != 1 for other in beside):
        return True  # "16 threads load it 16 times each"
    tail = [key_in(item) for item in clause.items[claim.at + 1 :]]
    if not says("total", target.about) or says(" ".join(tail), target.about):
        return False
    subject = keys_in(clause.items[:1] if claim.at == 2 else () if claim.at else clause.heading)  # "A needs", "A:"
    name = tail[1] if len(tail) == 2 and tail[0] == "for" else subject
    is_for_both = any(len(c.items) == 2 and key_in(c.items[0]) == "and" for c in later_clauses(claim, passage)[:1])
    return tail in (["each"], ["apiece"]) or (len(name) == 1 and name not in target.about | {"i"} and not is_for_both)


def _is_disowned(claim: Claim, passage: Passage, target: Target) -> bool:
    claims = passage.claims[target.name]
    if any(other.stance == "denied" and other.strength == "firm" and is_among(other, target.right) for other in claims):
        return True
    later = [claim.clause, *later_clauses(claim, passage)]
    words = _words_from(claim, passage)
    if says(words, english("disowning")) or says(passage.words, english("hearsay")) or says(words, ["# is not"]):
        return True
    if says(words, ["is my answer"]) and not is_among(claims[-1], target.right):
        return True
    # "It would be 16, but the cache helps", "..., but it is not".
    is_supposed = claim.clause.unreal or claim.stance == "aside"
    departures = english("own", "turning") | {"fewer", "less"}
    if is_supposed and any(says(keys_in(c.items), departures) and not c.unreal and not c.bracketed for c in later[1:]):
        return True
    return any(c.turned and key_in(c.items[-1]) in ("not", "no") for c in later[1:])


def _words_from(claim: Claim, passage: Passage) -> str:
    return " ".join(keys_in(clause.items) for clause in (claim.clause, *later_clauses(claim, passage)))


def _has_loose_end(claim: Claim, passage: Passage, key: Key, target: Target) -> bool:
    """Whether a later number, which nothing accounts for, may be the real answer: "16. No, make that 32"."""
    is_symbolic = claim.amount.form == "symbol" and not claim.amount.steps
    accounted = [other for claims in passage.claims.values() for other in claims if other.strength == "firm"]
    for other in passage.claims[target.name]:
        clause = other.clause
        if other.amount.start <= claim.amount.start or not _is_bare(other) or other.stance != "stated":
            continue
        is_answer = any(is_among(other, t.right) for t in key.targets) or any(
            a.amount is other.amount for a in accounted
        )
        is_set_off = other.at == len(clause.items) - 1 and (is_symbolic or not clause.bracketed)
        is_set_off |= all(is_a_share(c.clause.items[c.at + 1 :]) for c in (claim, other))  # "16 for M, 1 for N"
        if is_set_off and other.value and not (is_answer or _is_labelled(other) or other.amount.steps):
            return True
    return False


def _is_labelled(claim: Claim) -> bool:
    """ "Row 3", "k = 0", "up to 15", "Date: 12"."""
    if not claim.at:
        return bool(claim.clause.heading) and claim.strength == "working"
    before = claim.clause.items[claim.at - 1]
    is_verb = isinstance(before, Token) and (before.plural or before.key in english("small", "links"))
    return key_in(before) in english("ranges", "prepositions") or not is_verb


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


def _reason_is_beside_the_point(claim: Claim, passage: Passage, target: Target) -> bool:
    """ "1:1, since there is a thread for each element" counts neither term."""
    later = later_clauses(claim, passage)
    if not later or key_in(later[0].items[0]) not in _REASONS or ratios_of_working(passage.claims[target.name]):
        return False
    words = keys_of(scan(passage.text[claim.amount.end :]))
    terms = [word for word, unit in target.units.items() if unit.firm or unit.below]
    return not says(words, terms) and not says(words, ["both", "equal", "same"])


def _rounds_a_miss(claim: Claim, passage: Passage, target: Target) -> bool:
    """ "33 over 32, so roughly 1:1"."""
    tops, bottoms = (counts(passage.claims[target.name], below) for below in (False, True))
    ratios = {ratio for top in tops for bottom in bottoms for ratio in ratios_of_working([top, bottom])}
    near = [value for value, _ in target.near_misses if isinstance(value, float) and close(value, claim.value, 1)]
    return says(keys_in(claim.clause.items), english("roughly")) and any(
        close(r, miss) for r in ratios for miss in near
    )


def near_miss_of(claim: Claim, passage: Passage, target: Target) -> NearMiss | None:
    for value, miss in target.near_misses:
        if is_among(claim, [value]) and (not miss.if_says or says(passage.words, phrases(miss.if_says))):
            return miss
    return None


def may_deserve_points(claim: Claim, passage: Passage, key: Key, target: Target) -> bool:
    miss = near_miss_of(claim, passage, target)
    is_kind = miss is not None and (miss.review or miss.points > 0)
    return is_kind or is_among(claim, target.textbook) or _may_mean_right(claim, passage, key, target, miss)


def doubt_of_wrong(claim: Claim, passage: Passage, key: Key, target: Target, miss: NearMiss | None) -> str:
    claims = passage.claims[target.name]
    if is_among(claim, target.textbook):
        return "textbook"
    if key.basis == "unusual":
        return "unusual"
    if any(_asserts_right(other, target) for other in claims if not _is_replaced(other, claim, passage)):
        return "contradicted"
    if _may_mean_right(claim, passage, key, target, miss):
        return "unit"
    if _may_add_up(claim, passage, target):
        return "several"
    last_words = [other for other in offered_claims(claims, target) if is_among(other, [claim.value])]
    is_sure = any(_is_sure(other, passage, target) for other in last_words)
    if not is_sure or says(_words_from(claim, passage), english("disowning")):
        return "no_value"
    return "contradicted" if target.part.per and _working_may_be_meant(claim, claims, target) else ""


def _working_may_be_meant(claim: Claim, claims: Sequence[Claim], target: Target) -> bool:
    """Whether the counts give the right ratio and not this one, or it is a share: 50% of all that a thread does."""
    ratios = ratios_of_working(claims)
    is_right = any(close(ratio, right) for ratio in ratios for right in target.right)
    is_a_share = claim.amount.form == "percent" and not claim.amount.steps
    return (is_right and is_a_share) if is_among(claim, ratios) else (is_right or is_a_share)


def _may_add_up(claim: Claim, passage: Passage, target: Target) -> bool:
    """ "4 KB (A), 4 KB (B)" and "15 times after the first" leave the last addition to the reader."""
    offered = offered_claims(passage.claims[target.name], target)
    shares = [other for other in offered if not (other.clause.bracketed or other.clause.concluded)]
    totals = sums(shares)
    if isinstance(claim.value, float) and not target.part.per and says(passage.words, english("remainders")):
        totals.add(claim.value + 1)
    return bool(totals.intersection(target.right))


def _is_replaced(earlier: Claim, claim: Claim, passage: Passage) -> bool:
    """ "I had 16, but ... Final answer: 256". With no turn between them, the working says otherwise than the answer."""
    is_before = earlier.amount.start < claim.amount.start and not earlier.clause.final
    return is_before and claim.clause.final and any(clause.turned for clause in later_clauses(earlier, passage))


def _asserts_right(claim: Claim, target: Target) -> bool:
    if claim.stance in ("denied", "retracted") or not is_among(claim, target.right):
        return False
    is_count = bool(claim.amount.noun) or (bool(target.part.per) and claim.unit is not None)
    is_name = claim.amount.form == "symbol" and claim.at < len(claim.clause.items) - 1
    return claim.strength != "working" or not (is_count or is_name or claim.amount.form == "tuple")


def _is_sure(claim: Claim, passage: Passage, target: Target) -> bool:
    """Whether this can be nothing but the student's answer."""
    claims, amount, clause = passage.claims[target.name], claim.amount, claim.clause
    is_plain_zero = claim.opens and amount.form == "number" and len(clause.amounts) == 1
    if isinstance(claim.value, float) and not (math.isfinite(claim.value) and (claim.value > 0 or is_plain_zero)):
        return False
    # "2 loads per multiply" and "16 loads from M and 16 from N for 32 flops" give only a part of a term.
    is_joined = "and" in (key_in(clause.items[0]), clause.closer) and not amount.steps
    if amount.form == "rate" and (is_joined or not (claim.unit and claim.unit.firm)):
        return False
    is_a_result = clause.concluded or amount.steps or says(keys_in([*clause.heading, *clause.items]), target.about)
    if target.part.per and _is_bare(claim) and len(claims) > 1 and not is_a_result:
        return claim.opens and is_among(claim, ratios_of_working(claims))  # or else it may be one of the counts
    tail = keys_in(clause.items[claim.at + 1 : claim.at + 3])
    if amount.is_murky or (says(tail, english("distributing")) and says(tail, target.units)):  # "2:1 per FMA"
        return False
    # A bare number beside it is a sign of arithmetic that was not understood, and so is a "but" after it.
    later = later_clauses(claim, passage)
    if any(other.clause is clause and _is_bare(other) and other.strength == "working" for other in claims):
        return False
    if any(other.turned and not other.amounts and other.sentence == clause.sentence for other in later):
        return False
    if not target.part.per and is_among(claim, target.working) and not _ends_the_working(claim, passage, target):
        return False
    is_firm = claim.strength == "firm" and (claim.pointed or not later) and claim.stance == "stated"
    is_insisted = _is_bare(claim) and clause.turned and claim.stance == "stated" and not later
    return is_firm or is_insisted or (len(claims) == 1 and claim.opens)


def _ends_the_working(claim: Claim, passage: Passage, target: Target) -> bool:
    """A value on the way to the right one is the answer only if the student stops there."""
    head, tail = claim.clause.items[: claim.at], claim.clause.items[claim.at + 1 :]
    later = later_clauses(claim, passage)
    is_explained = bool(later) and key_in(later[0].items[0]) in _REASONS
    is_put_first = claim.opens and not head and (is_explained or not claim.amount.steps)
    is_end = keys_in(tail) in ("", "in total", "total", "overall", "altogether")
    counts_subject = not claim.unit and any(item.plural and key_in(item) in target.about for item in head)
    if is_end and (
        claim.clause.concluded or is_put_first or (says(keys_in(head), target.about) and not counts_subject)
    ):
        return True
    if len(passage.claims) > 1 and says(keys_in(tail[:4]), target.about):
        return True  # "64 tiles for the matrix" is followed by the other parts
    # The dim3 that follows a count is another part's answer.
    is_last = claim is [c for c in passage.claims[target.name] if c is claim or c.amount.form != "tuple"][-1] and all(
        any(amount.form == "tuple" for amount in clause.amounts) for clause in later
    )
    is_shared_out = says(keys_in(tail), english("distributing")) and not says(keys_in(tail), target.about)
    is_result = claim.clause.concluded or bool(claim.amount.steps) or len(passage.claims[target.name]) == 1
    return is_last and is_result and not is_shared_out


def _is_bare(claim: Claim) -> bool:
    return not (claim.unit or claim.amount.noun) and claim.amount.form == "number"


def _names_a_scale(passage: Passage, target: Target) -> bool:
    return says(passage.words.replace("-", " "), (word for word, unit in target.units.items() if unit.worth != 1))


def _may_mean_right(claim: Claim, passage: Passage, key: Key, target: Target, miss: NearMiss | None) -> bool:
    """Whether it is right in another unit, the other way up, in another layout or for another part."""
    if any(is_among(claim, other.right) for other in key.targets):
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
    # A bare 4 may be in bytes, and so may 128:32. "4:1" compares like with like.
    is_reduced = claim.amount.form == "ratio" and min(claim.amount.terms) == 1 and not _names_a_scale(passage, target)
    worths = {1.0} if claim.unit or is_reduced else {1.0, *(unit.worth for unit in target.units.values())}
    if target.part.per and claim.unit:
        readings = readings[1:] if claim.amount.scale == 1 else readings
    elif target.part.per:
        readings.append(1 / written if written else 0)
    places = claim.amount.places
    return any(close(value * worth, right, places) for value in readings for worth in worths for right in target.right)
