"""A passage, read; and which of its claims the student stands by."""

import itertools
from collections.abc import Iterable, Sequence
from functools import lru_cache

from msgspec import Struct

from grader.answers.marking.claims import Claim, close
from grader.answers.marking.clauses import Clause, clauses_of, key_in, keys_in
from grader.answers.marking.keys import Key, Target
from grader.answers.marking.parts import claims_by_target
from grader.answers.marking.tokens import english, keys_of, says, scan
from grader.rubric.formulas import Value

MAX_PASSAGE = 4000  # characters
MAX_NUMBERS = 120


class Passage(Struct, frozen=True):
    text: str
    words: str  # the keys of its tokens
    clauses: list[Clause]
    claims: dict[str, list[Claim]]


@lru_cache(maxsize=16)
def read_passage(text: str, key: Key) -> Passage:
    """As far as the limits allow."""
    numbers = [token for token in scan(text[:MAX_PASSAGE]) if token.kind == "number"]
    text = text[: numbers[MAX_NUMBERS].start if len(numbers) > MAX_NUMBERS else MAX_PASSAGE]
    clauses = clauses_of(text, key)
    return Passage(text, keys_of(scan(text)), clauses, claims_by_target(clauses, key))


def offered_claims(claims: Sequence[Claim], target: Target) -> list[Claim]:
    """The claims that the student stands by, in order."""
    live = [claim for claim in claims if claim.strength in ("firm", "weak") and claim.stance in ("stated", "aside")]
    finals = [at for at, claim in enumerate(live) if claim.clause.final and _is_plainly_stated(claim)]
    live = live[finals[0] :] if finals else live
    if not live:
        return []
    best = min(map(_remoteness, live))
    main = [claim for claim in live if _remoteness(claim) == best]
    # An aside or a loose word still counts where the student goes on to insist on it, or offers it as a choice.
    main = [claim for claim in live if claim in main or _is_pressed(claim, main[-1])]
    if _is_broken_down(main):
        return main[:1]
    right = [claim for claim in main if is_among(claim, target.right)]
    main = [claim for claim in main if claim in right or not _is_used_up(claim, main)]
    return [claim for claim in main if not (right and _is_working_for(claim, right, target))]


def _is_used_up(claim: Claim, claims: Sequence[Claim]) -> bool:
    """Whether a later calculation starts from it: "1024 / 16 = 64, and 64 * 64 = 4096"."""
    later = (other.amount for other in claims if other.amount.start > claim.amount.start)
    products = (step for amount in later for step in amount.steps if step.form in ("product", "calculation"))
    return bool(claim.amount.steps) and any(claim.amount.value in step.terms for step in products)


def _is_plainly_stated(claim: Claim) -> bool:
    return claim.stance == "stated" and (claim.strength == "firm" or not claim.unit)


def _remoteness(claim: Claim) -> tuple[bool, ...]:
    """Only the least remote claims are the answer. What would be so is further off than what is so in some case."""
    is_aside, clause = claim.stance == "aside", claim.clause
    return is_aside and clause.unreal, claim.strength != "firm", is_aside, is_aside and clause.bracketed


def _is_broken_down(claims: Sequence[Claim]) -> bool:
    """ "Twice: once for M and once for N"."""
    whole, *shares = claims
    is_plain = not any(c.clause.concluded or c.clause.turned or is_a_choice(c.clause) for c in shares)
    return (
        len(shares) > 1 and is_plain and close(sum(c.value for c in shares if isinstance(c.value, float)), whole.value)
    )


def is_a_choice(clause: Clause) -> bool:
    return key_in(clause.items[0]) in ("or", "otherwise") or clause.closer == "or"


def _is_pressed(claim: Claim, last: Claim) -> bool:
    clause = claim.clause
    if is_a_choice(clause):
        return True
    if claim.amount.start < last.amount.start or clause.unreal or clause.bracketed:
        return False
    is_total = says(keys_in(clause.items), ["total", "overall"])
    is_conceded = says(keys_in(clause.items), ["though", "although", "whereas", "while"])
    return (
        (clause.turned or clause.concluded)
        and not (is_total or is_conceded)
        and (claim.strength == "firm" or not claim.unit)
    )


def _is_working_for(claim: Claim, right: Sequence[Claim], target: Target) -> bool:
    """A value that sound working passes through, on the way to the answer or in explaining it."""
    clause = claim.clause
    if target.part.per and claim not in right:  # "loads and flops both come to 32"
        words = keys_in([*clause.heading, *clause.items])
        is_count = claim.amount.form == "number" and not claim.amount.steps and says(words, target.units)
        return is_count and claim.amount.start < right[-1].amount.start and not says(words, target.about)
    if claim in right or not is_among(claim, target.working):
        return False
    if is_a_choice(clause) or says(keys_in(clause.items), english("answer_names")):
        return False
    if all(other.clause.bracketed for other in right):
        return False
    is_put_as_answer = (
        says(keys_in(clause.items), target.about) and not claim.amount.steps and claim.amount.form == "number"
    )
    if claim.amount.start < right[-1].amount.start:
        is_reached = right[-1].clause.concluded or bool(right[-1].amount.steps) or says("total", target.about)
        return is_reached or not (is_put_as_answer or (claim.opens and len(clause.items) == 1))
    if len(right) > 1 and close(claim.value, sum(other.value for other in right if isinstance(other.value, float))):
        return False  # "16 for M and 16 for N, 32 in all"
    is_total = says(keys_in(clause.items), ["total", "overall"]) and not says("total", target.about)
    stands_out = clause.concluded or clause.turned or is_put_as_answer or len(clause.items) == 1
    return is_total or clause.bracketed or not stands_out


def is_among(claim: Claim, values: Iterable[Value]) -> bool:
    return any(close(claim.value, value, claim.amount.places) for value in values)


def later_clauses(claim: Claim, passage: Passage) -> list[Clause]:
    return list(itertools.dropwhile(lambda clause: clause is not claim.clause, passage.clauses))[1:]


def shows_working(passage: Passage) -> bool:
    amounts = [amount for clause in passage.clauses for amount in clause.amounts]
    is_calculated = any(amount.steps or amount.form in ("calculation", "quotient") for amount in amounts)
    is_derived = any(amount.noun for amount in amounts) and len(amounts) > len(passage.claims)
    return is_calculated or is_derived or says(passage.words, ["because", "since"])
