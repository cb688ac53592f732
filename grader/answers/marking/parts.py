"""Where a question asks for several values, which claim is for which."""

import itertools
from collections.abc import Sequence

from msgspec.structs import replace

from grader.answers.marking.amounts import Amount
from grader.answers.marking.claims import Claim, as_shape, claims_of
from grader.answers.marking.clauses import Clause, key_in, keys_in
from grader.answers.marking.keys import Key, Target
from grader.answers.marking.ratios import as_ratios
from grader.answers.marking.tokens import english, says


def claims_by_target(clauses: Sequence[Clause], key: Key) -> dict[str, list[Claim]]:
    """Each target's reading of every amount. What is another target's answer is only working to this one."""
    readings = {target.name: _reading(clauses, key, target) for target in key.targets}
    for target in key.targets:
        rivals = [other for other in key.targets if _are_alike(target, other)]
        if len(rivals) > 1 and target is rivals[0]:
            owners = _owners(readings, rivals)
            for rival in rivals:
                readings[rival.name] = [
                    claim if rival.name in owners.get(claim.amount.start, ()) else replace(claim, strength="working")
                    for claim in readings[rival.name]
                ]
    return readings


def _reading(clauses: Sequence[Clause], key: Key, target: Target) -> list[Claim]:
    claims = claims_of(clauses, key, target)
    if target.part.per:
        return as_ratios(claims, clauses, target)
    if target.is_shape:
        return [as_shape(claim) for claim in claims]
    has_shapes = any(other.is_shape for other in key.targets)
    return [replace(claim, strength="working") if _is_no_count(claim, has_shapes) else claim for claim in claims]


def _is_no_count(claim: Claim, has_shapes: bool) -> bool:
    """Whether it is another part's dim3, or a place such as "thread (2, 0)"."""
    if claim.amount.form == "tuple":
        return has_shapes or not claim.pointed
    return has_shapes and claim.amount.form == "product" and not claim.amount.unit


def _are_alike(one: Target, other: Target) -> bool:
    """Whether only the words around a value can tell which of the two it is for."""
    if one.is_shape or other.is_shape:
        return one.is_shape == other.is_shape
    return one.units.keys() == other.units.keys() or bool(one.units.keys() & other.units.keys())


def _owners(readings: dict[str, list[Claim]], rivals: Sequence[Target]) -> dict[int, list[str]]:
    """By where each claim starts. Claims that name no target go, in order, to the targets that none names."""
    offered = {c.amount.start: c for rival in rivals for c in readings[rival.name] if c.strength in ("firm", "weak")}
    if rivals[0].is_shape and sum(claim.strength == "firm" for claim in offered.values()) >= len(rivals):
        offered = {start: claim for start, claim in offered.items() if claim.strength == "firm"}
    owners = {start: _named(claim, list(offered.values()), rivals) for start, claim in sorted(offered.items())}
    for before, start in itertools.pairwise(sorted(offered)):
        claim, earlier = offered[start], offered[before]
        if claim.clause.bracketed and claim.value == earlier.value and not owners[start] and not rivals[0].is_shape:
            owners[start] = owners[before] or ["(a restatement, and so nobody's)"]
        # "A block is 2 tiles wide, so 4 tiles" and "inBlock = 2 * 2; // 4" stay with their subject.
        restates = claim.value == earlier.value and not rivals[0].is_shape
        follows = claim.clause.concluded and claim.clause.sentence == earlier.clause.sentence
        if not owners[start] and (restates or (follows and not _is_scaled_up(claim, earlier, readings, rivals))):
            owners[start] = owners[before]
    if len(offered) == len(rivals) and len({claim.value for claim in offered.values()}) == 1 and rivals[0].is_shape:
        return {
            start: [rival.name] for start, rival in zip(sorted(offered), rivals, strict=True)
        }  # alike, whichever is which
    unnamed = [start for start, names in owners.items() if not names]
    free = [rival.name for rival in rivals if not any(rival.name in names for names in owners.values())]
    if len(unnamed) <= len(free):
        return owners | {start: [name] for start, name in zip(unnamed, free, strict=False)}
    return owners | {start: free or [rival.name for rival in rivals] for start in unnamed}


def _is_scaled_up(claim: Claim, earlier: Claim, readings: dict[str, list[Claim]], rivals: Sequence[Target]) -> bool:
    """ "4 tiles in a block and 1024 blocks, so 4096 tiles" has left the one block behind."""
    between = (c.amount for c in readings[rivals[0].name] if earlier.amount.end <= c.amount.start < claim.amount.start)
    return any(amount.plural and amount.noun in rival.about for amount in between for rival in rivals)


def _named(claim: Claim, offered: Sequence[Claim], rivals: Sequence[Target]) -> list[str]:
    items, at = claim.clause.items, claim.at
    others = [other.at for other in offered if other.clause is claim.clause and other is not claim]
    head = items[max((n + 1 for n in others if n < at), default=0) : at]
    tail = items[at + 1 : min((n for n in others if n > at), default=len(items))]

    def named_in(words: str) -> list[str]:
        return [rival.name for rival in rivals if says(words, rival.about)]

    after = f"{_noun(claim.amount, rivals)} {keys_in(tail)}"
    if says(keys_in(head), ["both", "and the"]) and len(named_in(keys_in(head))) > 1 and not others:
        return named_in(keys_in(head))
    if says(keys_in(tail), ["for both"]) and not others and not named_in(keys_in([*head, *tail])):
        return [rival.name for rival in rivals]
    # In a clause with several values, the names all come before them or all after.
    names_lead = not others or bool(named_in(keys_in(items[: min(at, *others)])))
    is_scoped = bool(tail) and key_in(tail[0]).rpartition(" ")[2] in english("distributing") | {"in", "for"}
    words_before = [*(step.noun for step in claim.amount.steps[:1]), *keys_in(head).split()[::-1]]
    words_after = after.split()
    nearest_first = [*words_before, *words_after] if names_lead and not is_scoped else [*words_after, *words_before]
    for word in [*nearest_first, *keys_in(claim.clause.heading).split()[::-1]]:
        if names := named_in(word):
            return names
    return []


def _noun(amount: Amount, rivals: Sequence[Target]) -> str:
    """A shape's noun says what it is the shape of."""
    return amount.noun if rivals[0].is_shape else ""
