"""Compares a passage's claims with the key. Whatever is not sure is a doubt, for a person to settle."""

from collections.abc import Sequence
from typing import Literal

from msgspec import Struct

from grader.answers.marking.claims import Claim
from grader.answers.marking.doubts import (
    doubt_of_right,
    doubt_of_wrong,
    is_asked,
    is_half_read,
    may_deserve_points,
    near_miss_of,
)
from grader.answers.marking.keys import Key, Target
from grader.answers.marking.passages import Passage, is_a_choice, is_among, offered_claims, read_passage
from grader.answers.marking.ratios import sums
from grader.answers.marking.tokens import english, says
from grader.rubric.questions import NearMiss


class Verdict(Struct, frozen=True):
    outcome: Literal["right", "wrong", "missing", "doubt"]
    doubt: str = ""  # an entry of templates/findings/answers.yaml
    claim: Claim | None = None
    near_miss: NearMiss | None = None


def verdicts_on(text: str, key: Key) -> dict[str, Verdict]:
    """By the name of each target."""
    passage = read_passage(text, key)
    if passage.text != text:
        return {target.name: Verdict("doubt", "long") for target in key.targets}
    return {target.name: _verdict(passage, key, target) for target in key.targets}


def _verdict(passage: Passage, key: Key, target: Target) -> Verdict:
    claims = passage.claims[target.name]
    offered = offered_claims(claims, target)
    if not offered:
        return Verdict("missing") if _is_left_out(passage, target) else Verdict("doubt", "no_value")
    claim = offered[-1]
    if not target.right:
        return Verdict("doubt", "no_key", claim)
    if says(passage.words, english("hedging")) or any(is_asked(other, passage) for other in offered):
        return Verdict("doubt", "hedged", claim)
    if claim.slip or any(other.slip and is_among(other, target.right) for other in claims):
        return Verdict("doubt", "slip", claim)
    if any(is_half_read(other, passage, target) for other in offered):
        return Verdict("doubt", "no_value", claim)
    rivals = [other for other in offered if not _agree(other, claim, target)]
    if rivals and not _leads_to_a_result(offered, passage, key, target):
        return Verdict("doubt", "several", claim)
    if is_among(claim, target.right):
        doubt = doubt_of_right(claim, passage, key, target)
        return Verdict("doubt" if doubt else "right", doubt, claim)
    miss = near_miss_of(claim, passage, target)
    doubt = "near_miss" if miss and miss.review else doubt_of_wrong(claim, passage, key, target, miss)
    return Verdict("doubt" if doubt else "wrong", doubt, claim, miss)


def _leads_to_a_result(offered: Sequence[Claim], passage: Passage, key: Key, target: Target) -> bool:
    """Whether the values are the steps to a last one, and all are wrong whichever is meant."""
    last = offered[-1]
    if not (last.clause.concluded or last.amount.steps) or sums(offered).intersection(target.right):
        return False
    return not any(is_a_choice(claim.clause) or may_deserve_points(claim, passage, key, target) for claim in offered)


def _agree(one: Claim, other: Claim, target: Target) -> bool:
    are_right = is_among(one, target.right) and is_among(other, target.right)
    return are_right or is_among(one, [other.value]) or is_among(other, [one.value])


def _is_left_out(passage: Passage, target: Target) -> bool:
    """Whether every clause is spent on the question's other parts."""
    answers = [claim for claims in passage.claims.values() for claim in claims if claim.strength == "firm"]
    spent = [claims[-1].amount for other in passage.claims.values() if (claims := [c for c in other if c in answers])]
    is_spent = all(c.amounts and all(amount in spent for amount in c.amounts) for c in passage.clauses)
    may_be_two = any(claim.amount.form in ("quotient", "product") and not claim.amount.steps for claim in answers)
    is_elsewhere = not any(claim.strength != "working" for claim in passage.claims[target.name])
    return bool(answers) and is_elsewhere and is_spent and not may_be_two and not says(passage.words, target.about)
