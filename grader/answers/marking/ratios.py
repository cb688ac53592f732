"""Claims where a ratio is asked for: which way up it is, and what the counts beside it come to."""

import itertools
from collections.abc import Sequence

from msgspec.structs import replace

from grader.answers.marking.amounts import Amount
from grader.answers.marking.claims import Claim, close
from grader.answers.marking.clauses import Clause, key_in, keys_in
from grader.answers.marking.keys import Target, Unit
from grader.answers.marking.tokens import Token, english, phrases, says

MAX_COUNTS = 6  # of each term, that are tried in every combination
_ABOVE, _BELOW = Unit(1, firm=True), Unit(1, firm=True, below=True)
_WRITTEN_AS_RATIO = ("ratio", "rate", "quotient", "percent")


def as_ratios(claims: Sequence[Claim], clauses: Sequence[Clause], target: Target) -> list[Claim]:
    """Counts of either term become working. If no ratio is stated, the one that they imply is added."""
    names = _names(clauses, target)
    ratios = [_as_ratio(claim, names, target) for claim in claims]
    if multiple := _said_as_a_multiple(clauses, target):
        others = [claim for claim in ratios if claim.amount.start != multiple.amount.start]
        return sorted([*others, multiple], key=lambda claim: claim.amount.end)
    if any(claim.strength in ("firm", "weak") and claim.stance == "stated" for claim in ratios):
        return ratios
    implied = _implied(ratios) or _said_to_be_equal(clauses, target)
    return sorted([*ratios, *implied], key=lambda claim: claim.amount.end)


def counts(claims: Sequence[Claim], below: bool) -> list[Claim]:
    """The working's counts of one term."""
    return [
        claim
        for claim in claims
        if claim.strength == "working" and claim.unit and claim.unit.below == below and claim.amount.form != "rate"
        if claim.stance in ("stated", "aside")
    ]


def sums(claims: Sequence[Claim]) -> set[float]:
    """All that some of these counts add up to."""
    values = [claim.value for claim in claims[-MAX_COUNTS:] if isinstance(claim.value, float)]
    return {sum(some) for size in range(len(values)) for some in itertools.combinations(values, size + 1)}


def ratios_of_working(claims: Sequence[Claim]) -> set[float]:
    return {top / bottom for top in sums(counts(claims, False)) for bottom in sums(counts(claims, True)) if bottom}


def _as_ratio(claim: Claim, names: dict[int, tuple[bool, float]], target: Target) -> Claim:
    amount = _with_distant_unit(claim, target)
    claim = replace(claim, amount=amount)
    rate = next((side for side in (amount, *reversed(amount.steps)) if side.form == "rate"), None)
    is_count = claim.unit and not rate and (amount.form not in _WRITTEN_AS_RATIO or amount.unit)
    is_named = says(keys_in([*claim.clause.heading, *claim.clause.items]), target.about)
    is_of_both = amount.form == "number" and keys_in(claim.clause.items[claim.at + 1 :]) in ("each", "of each")
    if is_of_both or (is_count and not (is_named and not amount.unit)):
        return replace(claim, strength="working")
    is_foreign = amount.noun and amount.noun not in target.about
    forms = {side.form for side in (amount, *(amount.steps if claim.opens else ()))}
    is_ratio = rate or amount.form == "ratio" or (forms & set(_WRITTEN_AS_RATIO) and not is_foreign) or is_count
    if not is_ratio and claim.strength == "working":
        return claim
    if rate and (rate is amount or close(amount.value, rate.value, amount.places)):
        inverted, scale = rate.inverted, rate.scale
    else:
        inverted, scale = names.get(claim.clause.sentence, (False, 1))
    value = amount.value * scale
    is_firm = is_ratio or is_named or claim.strength == "firm"
    return replace(
        claim,
        value=1 / value if inverted and value else value,
        strength="firm" if is_firm and (is_ratio or claim.strength != "scoped") else "weak",
        unit=rate.unit if rate else None,
        pointed=claim.pointed
        or bool(rate)
        or amount.form == "ratio"
        or any(step.form in _WRITTEN_AS_RATIO for step in amount.steps),
    )


def _with_distant_unit(claim: Claim, target: Target) -> Amount:
    """ "For each load the thread does 16 operations" is a rate too."""
    amount, clause = claim.amount, claim.clause
    if amount.form != "number" or not amount.unit or len(clause.amounts) > 1:
        return amount
    keys = [key for key in map(key_in, (*clause.lead, *clause.items)) if key not in english("modifiers")]
    for at, key in enumerate(keys):
        run = [target.units[word] for word in itertools.takewhile(target.units.__contains__, keys[at + 1 :])]
        if (
            key in ("for each", "for every", "per", "each", "every")
            and run
            and run[-1].firm
            and run[-1].below != amount.unit.below
        ):
            unit, scale = Unit(1, amount.unit.firm), amount.unit.worth / run[-1].worth
            return replace(
                amount, form="rate", terms=(amount.value, 1), unit=unit, scale=scale, inverted=amount.unit.below
            )
    return amount


def _names(clauses: Sequence[Clause], target: Target) -> dict[int, tuple[bool, float]]:
    """For each sentence, whether the ratio was last named upside down ("flops to loads"), and its units' worth."""
    names: dict[int, tuple[bool, float]] = {}
    current, inverse_names = (False, 1.0), phrases(target.part.inverse_names)
    for sentence, members in itertools.groupby(clauses, lambda clause: clause.sentence):
        first, is_joined = None, False
        for clause in members:
            current = (True, 1.0) if says(keys_in(clause.items), inverse_names) else current
            is_joined = is_joined or (first is not None and clause.opener.strip() == ":")
            for item in clause.items:
                unit = target.units.get(item.key) if isinstance(item, Token) else None
                if isinstance(item, Amount):
                    first, is_joined = None, False
                elif unit and unit.firm and first and is_joined and unit.below != first.below:
                    current, first, is_joined = (first.below, first.worth / unit.worth), None, False
                elif unit and unit.firm:
                    first, is_joined = unit, False
                elif item.key in english("against", "divided"):
                    is_joined = first is not None
        names[sentence] = current
    return names


def _implied(claims: Sequence[Claim]) -> list[Claim]:
    """ "32 loads and 32 flops", from the last counts given."""
    tops, bottoms = (_last_counts(counts(claims, below)) for below in (False, True))
    if not tops or not bottoms or not _total(bottoms):
        return []
    members = sorted([*tops, *bottoms], key=lambda claim: claim.amount.start)
    terms = (_total(tops), _total(bottoms))
    amount = Amount(terms[0] / terms[1], members[0].amount.start, members[-1].amount.end, form="counts", terms=terms)
    slip = any(claim.slip for claim in members)
    return [replace(members[-1], value=amount.value, amount=amount, strength="weak", unit=None, slip=slip)]


def _said_to_be_equal(clauses: Sequence[Clause], target: Target) -> list[Claim]:
    """ "As many loads as operations" is 1:1 with no number."""
    for _, members in itertools.groupby(clauses, lambda clause: clause.sentence):
        plain = list(itertools.takewhile(lambda c: not (c.amounts or c.aside or c.retracted or c.unreal), members))
        items = [item for clause in plain for item in clause.items]
        terms = {unit.below for key in map(key_in, items) if (unit := target.units.get(key)) and unit.firm}
        is_qualified = says(keys_in(items), english("negations", "arithmetic", "roughly"))
        if len(terms) == 2 and says(keys_in(items), english("alike")) and not is_qualified:
            amount = Amount(1.0, items[0].start, items[-1].end, form="counts", terms=(1, 1))
            return [Claim(1.0, amount, plain[-1], 0, "weak", "stated")]
    return []


def _said_as_a_multiple(clauses: Sequence[Clause], target: Target) -> Claim | None:
    """ "Twice as many loads as operations". Each "as" begins a clause."""
    for clause, more, fewer in zip(clauses, clauses[1:], clauses[2:], strict=False):
        if keys_in(clause.items[-2:]) not in ("# time", "# x") or more.amounts or fewer.amounts:
            continue
        factor, sides = clause.amounts[-1], [keys_in(side.items).split() for side in (more, fewer)]
        units = [{unit for word in side if (unit := target.units.get(word)) and unit.firm} for side in sides]
        is_plain = factor.value > 0 and not (clause.aside or clause.retracted or clause.unreal)
        is_plain &= not says(keys_in(clause.items), english("negations", "bounds", "roughly"))
        is_compared = sides[0][:2] == ["as", "many"] and sides[1][0] == "as"
        if is_plain and is_compared and units in ([{_ABOVE}, {_BELOW}], [{_BELOW}, {_ABOVE}]):
            terms = (factor.value, 1.0) if _ABOVE in units[0] else (1.0, factor.value)
            amount = Amount(terms[0] / terms[1], factor.start, fewer.items[-1].end, form="counts", terms=terms)
            return Claim(amount.value, amount, fewer, 0, "firm", "stated", pointed=True)
    return None


def _last_counts(claims: Sequence[Claim]) -> list[Claim]:
    firm = [claim for claim in claims if claim.unit and claim.unit.firm] or claims
    last = [claim for claim in firm if claim.clause.sentence == firm[-1].clause.sentence]
    conclusion = max((at for at, claim in enumerate(last) if claim.clause.concluded), default=0)
    return [claim for claim in last[conclusion:] if not claim.clause.bracketed] or last


def _total(claims: Sequence[Claim]) -> float:
    values = [claim.value for claim in claims if isinstance(claim.value, float)]
    # "32 loads: 16 from M and 16 from N" holds its own total.
    return max(values) if len(values) > 2 and 2 * max(values) == sum(values) else sum(values)
