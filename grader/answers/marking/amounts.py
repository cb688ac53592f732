"""Evaluates the arithmetic among the tokens: "2 * 16 loads / (16 mul + 16 add) = 1" becomes one amount."""

import math
from collections.abc import Callable, Sequence

from msgspec import Struct
from msgspec.structs import replace

from grader.answers.marking.keys import Key, Unit
from grader.answers.marking.tokens import Token, english, keys_of, says

MAX_DEPTH = 6  # of brackets
MAX_VALUE = 1e18
MAX_ASIDE_WORDS = 9  # between a term and its operator: "16 loads from global memory + ..."
_FUNCTIONS: dict[str, Callable[[float], float]] = {"ceil": math.ceil, "floor": math.floor, "sqrt": math.sqrt}
_END = Token("sign", "", 0, 0)


class Amount(Struct, frozen=True):
    value: float  # as written, whatever its unit; NaN if it has none
    start: int  # in the text
    end: int
    unit: Unit | None = None
    noun: str = ""  # what it counts, where that is none of the question's units
    # "product" is of plain numbers, as in 32 x 32; "rate" has a unit on both sides; "tuple" is as in dim3(32, 32).
    form: str = "number"  # or symbol, product, quotient, calculation, percent, ratio, rate, tuple
    terms: tuple[float, ...] = ()  # of a product, quotient, ratio, rate or tuple
    scale: float = 1  # of a rate: what its units are worth
    inverted: bool = False  # of a rate: the ratio's second unit came first
    plural: bool = False  # the noun is
    is_murky: bool = False  # it might be read another way: "8 kilo bytes", "8 / 2 * 4"
    places: int = 0  # decimal places written
    steps: tuple["Amount", ...] = ()  # the earlier sides of its equation


Item = Token | Amount
Parsed = tuple[Amount, int] | None  # with the position after it


def with_amounts(tokens: Sequence[Token], key: Key) -> list[Item]:
    parser, at = _Parser(tokens, key), 0
    items: list[Item] = []
    while at < len(tokens):
        item, at = parser.equation(at) or (tokens[at], at + 1)
        items.append(item)
    return items


class _Parser:
    """Recursive descent. Each method reads at a position, and gives None if its kind of thing is not there."""

    def __init__(self, tokens: Sequence[Token], key: Key) -> None:
        self.tokens, self.key, self.depth = tokens, key, 0
        self.operands: dict[tuple[int, int], Parsed] = {}  # so that backing out of brackets costs nothing twice

    def token(self, at: int) -> Token:
        return self.tokens[at] if 0 <= at < len(self.tokens) else _END

    def equation(self, at: int) -> Parsed:
        if not (parsed := self.side(at)):
            return None
        amount, at = parsed
        while following := self.after_operator(at, english("equals"), self.side):
            if amount.unit and following[0].noun and following[0].form == "number":
                break  # "1024 threads = 32 warps" is still about threads
            steps = (*amount.steps[-3:], replace(amount, steps=()))
            amount, at = replace(following[0], start=amount.start, steps=steps), following[1]
        return amount, at

    def side(self, at: int) -> Parsed:
        parsed, before = self.sum(at), self.token(at - 1)
        if not parsed or not self.key.is_ratio:
            return parsed
        return self.ratio(*parsed, before) or self.ratio(*self.with_companion(*parsed), before) or parsed

    def ratio(self, top: Amount, at: int, before: Token) -> Parsed:
        bars = english("against", "divided")
        for bar in self.operator_places(at):
            sign = self.token(bar).key
            if sign not in bars or not (parsed := self.sum(bar + 1) or self.bare_unit(bar + 1)):
                continue
            bottom, end = self.with_companion(*parsed)
            value = top.value / bottom.value if bottom.value else math.nan
            ratio = Amount(value, top.start, bottom.end, terms=(top.value, bottom.value), places=top.places)
            if top.unit and bottom.unit and top.unit.below != bottom.unit.below:
                unit = Unit(1, top.unit.firm and bottom.unit.firm)
                scale = top.unit.worth / bottom.unit.worth
                return replace(ratio, form="rate", unit=unit, scale=scale, inverted=top.unit.below), end
            is_range = sign == "to" and before.key in english("ranges") and top.value != bottom.value
            is_heading = sign == ":" and top.form == "product" and self.token(bar).start == top.end < bottom.start - 1
            if (
                bar > at
                or is_heading
                or top.noun
                or bottom.form in ("unit", "percent")
                or is_range
                or (top.unit and sign != "/")
            ):
                continue
            if sign in english("divided"):
                quotient = replace(ratio, form="quotient", unit=top.unit or bottom.unit, noun=bottom.noun)
                is_first_term = bottom.unit and not top.unit  # "1/16 loads per flop"
                return (is_first_term and self.ratio(quotient, end, before)) or (quotient, end)
            if sign in (":", "to", "vs"):
                # In "16:1 flops to loads" the words name the ratio, so they are left for the clause.
                end = next(p for p in range(end, bar, -1) if self.token(p - 1).kind != "word")
                return replace(ratio, form="ratio", end=self.token(end - 1).end), end
        return None

    def with_companion(self, term: Amount, at: int) -> tuple[Amount, int]:
        """ "1 multiply and 1 add" is one term, and so is "32 loads and 1 store"."""
        other = self.sum(at + 1) if self.token(at).key == "and" and term.unit else None
        if not other or not term.unit or other[0].unit != replace(term.unit, firm=False):
            return term, at
        return replace(term, value=term.value + other[0].value, end=other[0].end), other[1]

    def bare_unit(self, at: int) -> Parsed:
        """The "flop" of "per flop"."""
        token = self.token(at)
        at += token.key in ("a", "an", "each", "every")
        amount, end = self.labelled(Amount(1, token.start, token.end, form="unit"), at)
        if amount.unit and not amount.unit.firm and self.token(end).key == "and":
            return None
        return (amount, end) if amount.unit else None

    def sum(self, at: int) -> Parsed:
        if not (parsed := self.product(at)):
            return None
        total, at = parsed
        while True:
            if following := self.after_operator(at, english("added"), self.product):
                value = total.value + following[0].value
            elif self.is_less_one(total, at) and (following := self.product(at + 1)):
                value = total.value - following[0].value
            else:
                return total, at
            term, at = following
            unit = _firmest(total.unit, term.unit)
            is_murky = total.is_murky or bool(unit and (total.noun or term.noun))  # "1 load + 16 shared loads"
            noun = "" if unit else term.noun
            total = Amount(value, total.start, term.end, unit, noun, "calculation", is_murky=is_murky)

    def is_less_one(self, left: Amount, at: int) -> bool:
        """Any other dash is punctuation, or a range."""
        is_one = self.token(at).key == "-" and self.token(at + 1).key == "1" and left.value != 1
        return is_one and not (left.unit or left.noun) and self.token(at + 2).key not in english("against")

    def product(self, at: int) -> Parsed:
        if not (parsed := self.operand(at)):
            return None
        total, at = parsed
        while True:
            is_square = self.token(at).key == "by" and self.token(at - 1).key == self.token(at + 1).key  # "32 by 32"
            if following := self.after_operator(
                at, frozenset(["by"]) if is_square else english("multiplied"), self.operand
            ):
                is_plain = total.form in ("number", "product", "symbol") and not (total.unit or total.noun)
                value, form = total.value * following[0].value, "product" if is_plain else "calculation"
                unit = _firmest(total.unit, following[0].unit)
            elif following := self.divisor(total, at):
                value, form = total.value / (following[0].value or math.nan), "quotient"
                unit = following[0].unit if not (total.unit or total.noun) else None
            else:
                return total, at
            term, at = following
            terms = (*(total.terms if total.form == "product" else (total.value,)), term.value)
            value = value if abs(value) < MAX_VALUE else math.nan
            is_murky = total.is_murky or term.is_murky or total.form == "quotient"
            noun = "" if unit else term.noun
            total = Amount(value, total.start, term.end, unit, noun, form, terms[-4:], is_murky=is_murky)

    def divisor(self, left: Amount, at: int) -> Parsed:
        # Where a ratio is asked for, 2*n / 2*n is one: its bar binds last.
        if self.key.is_ratio or self.token(at).key not in english("divided"):
            return None
        parsed = self.operand(at + 1)
        is_pair = parsed and left.unit and left.unit == parsed[0].unit and len(self.key.targets) > 1
        return None if is_pair else parsed

    def after_operator(self, at: int, signs: frozenset[str], read: Callable[[int], Parsed]) -> Parsed:
        for place in self.operator_places(at):
            token = self.token(place)
            if token.key in signs and (place == at or token.kind == "sign"):
                return None if token.key == "time" and self.token(place + 1).kind != "number" else read(place + 1)
        return None

    def operator_places(self, at: int) -> list[int]:
        """Here, or after a few words that only describe the term: "per thread", "from M", "(row)"."""
        first, places, is_open = self.token(at).key, [at], False
        if first not in english("prepositions", "against") | {"(", "each", "/"}:
            return places
        stops = english("concluding", "explaining", "turning", "joining")
        for place in range(at, at + MAX_ASIDE_WORDS):
            token = self.token(place)
            if token.key in ("(", ")") and is_open == (token.key == ")"):
                is_open = not is_open
            elif is_open and token.key not in ("(", "or", "=", "", "\n"):
                continue
            elif token.kind == "number" or token.key in stops or (token.kind == "sign" and token.key != "/"):
                break
            if not is_open:
                places.append(place + 1)
        return places

    def operand(self, at: int) -> Parsed:
        if (at, self.depth) not in self.operands:
            parsed = self.power(at)
            if parsed and parsed[0].form != "tuple":
                parsed = self.labelled(*parsed)
            self.operands[at, self.depth] = parsed if parsed and not self.is_name(at, parsed[0]) else None
        return self.operands[at, self.depth]

    def is_name(self, at: int, amount: Amount) -> bool:
        """N is the matrix in "16 from N + 16", and width is a word in "the width of a row"."""
        if amount.form != "symbol" or (amount.unit and amount.unit.firm):
            return False
        is_letter = len(self.token(at).key) == 1 and not (amount.unit and amount.unit.below)
        is_a_term = self.key.is_ratio and self.token(at - 1).key == "to" and self.token(at - 2).kind == "number"
        is_object = self.token(at - 1).key in {*english("prepositions"), "and", "matrix"} and not is_a_term
        return bool(amount.noun) or (is_letter and is_object)

    def power(self, at: int) -> Parsed:
        if not (parsed := self.atom(at)):
            return None
        base, at = parsed
        if self.token(at).key == "^" and (exponent := self.atom(at + 1)):
            is_tame = 0 < base.value < 1e6 and abs(exponent[0].value) <= 40
            value = base.value ** exponent[0].value if is_tame else math.nan
            base, at = Amount(value if value < MAX_VALUE else math.nan, base.start, exponent[0].end), exponent[1]
        elif self.token(at).key in ("squared", "cubed"):
            value = math.prod([base.value] * (2 if self.token(at).key == "squared" else 3))
            base, at = Amount(value, base.start, self.token(at).end), at + 1
        following = self.token(at)
        if following.key == "k" and following.start == base.end and not (self.key.is_ratio or self.unit_at(at)):
            return Amount(base.value * 1024, base.start, following.end), at + 1
        if following.key in ("%", "percent"):
            return Amount(base.value / 100, base.start, following.end, form="percent", places=base.places + 2), at + 1
        touches = following.start == base.end and (following.kind == "symbol" or following.key == "(")
        is_coefficient = base.form == "number" and (touches or (following.kind == "symbol" and len(following.key) > 1))
        if is_coefficient and self.token(at - 1).kind == "number" and (factor := self.nested(self.power, at)):
            return Amount(base.value * factor[0].value, base.start, factor[0].end, form="calculation"), factor[1]
        return base, at

    def atom(self, at: int) -> Parsed:
        token = self.token(at)
        if token.kind in ("number", "symbol"):
            places = len(token.key.partition(".")[2])
            return Amount(token.value, token.start, token.end, form=token.kind, places=places), at + 1
        if token.key in _FUNCTIONS and self.token(at + 1).key == "(" and (inner := self.nested(self.sum, at + 2)):
            argument, end = inner
            if self.token(end).key == ")" and 0 <= argument.value < MAX_VALUE:
                value = float(_FUNCTIONS[token.key](argument.value))
                return Amount(value, token.start, self.token(end).end, form="calculation"), end + 1
        return self.nested(self.brackets, at) if token.key in ("(", "{") else None

    def nested(self, read: Callable[[int], Parsed], at: int) -> Parsed:
        self.depth += 1
        parsed = read(at) if self.depth <= MAX_DEPTH else None
        self.depth -= 1
        return parsed

    def brackets(self, at: int) -> Parsed:
        """A tuple, or a group within a calculation. Other brackets hold a remark, which is a clause of its own."""
        members: list[Amount] = []
        end = at
        while len(members) < 3 and (not members or self.token(end).key == ",") and (parsed := self.side(end + 1)):
            members.append(parsed[0])
            end = parsed[1]
        if not members or self.token(end).key not in (")", "}"):
            return None
        span = self.token(at).start, self.token(end).end
        is_argument = self.token(at - 1).kind == "word" and self.token(at - 1).end == span[0]  # "grid(64)"
        if len(members) > 1 or (is_argument and any(target.is_shape for target in self.key.targets)):
            if any(member.unit or member.noun for member in members):
                return None
            terms = tuple(member.value // 1 for member in members)  # C divides whole numbers
            return Amount(math.prod(terms), *span, form="tuple", terms=terms), end + 1
        operators = {"*", "/", "+", "^", ":", "x"}
        is_joined = self.token(at - 1).kind == "number" and self.token(at - 1).end == span[0]
        is_joined |= members[0].form != "number" and self.token(end + 1).plural  # "(4 + 4) tiles"
        if not (is_joined or operators & {self.token(at - 1).key, self.token(end + 1).key} or self.unit_at(end + 1)):
            return None
        return replace(members[0], start=span[0], end=span[1], form="calculation"), end + 1

    def unit_at(self, at: int) -> Unit | None:
        return self.key.units.get(self.token(at).key)

    def labelled(self, amount: Amount, at: int) -> tuple[Amount, int]:
        """With the noun that follows it: "32 global memory reads"."""
        if self.token(at).key == "(" and self.unit_at(at + 1) and self.token(at + 2).key == ")":
            return replace(amount, end=self.token(at + 2).end, unit=self.unit_at(at + 1)), at + 3  # "32 (loads)"
        words: list[Token] = []
        if self.token(at).key == "time" and not self.unit_at(at) and self.is_label(at + 1, words):
            at += 1  # "16 times multiply"
        while len(words) < 4 and self.is_label(at + len(words), words) and not (words and words[-1].plural):
            words.append(self.token(at + len(words)))
        nouns = [word for word in words if word.key not in english("modifiers") - self.key.units.keys() or word.plural]
        if not nouns:
            return amount, at
        # Only a plural shows where a noun phrase ends. In "1 thread loads" the plural is a verb.
        is_phrase = words[-1].plural and amount.value != 1
        if not is_phrase:
            last = next((n for n, word in enumerate(nouns) if word.key not in self.key.units), len(nouns))
            nouns = nouns[: max(last, 1)]
        unit = None
        if nouns[-1].key in self.key.units and not says(keys_of(nouns[:-1]), self.key.elsewhere):
            for word in nouns:
                unit = self.compound(unit, self.key.units.get(word.key))
        labelled = replace(
            amount, end=nouns[-1].end, unit=unit, noun="" if unit else nouns[0].key, plural=nouns[-1].plural
        )
        if unit and any(word.key not in self.key.units for word in nouns):
            labelled = replace(labelled, is_murky=True)
        return labelled, at + words.index(nouns[-1]) + 1

    def compound(self, first: Unit | None, second: Unit | None) -> Unit | None:
        """ "8K floats" is scaled twice. A ratio's "byte loads" are not."""
        if first and second and not self.key.is_ratio:
            return Unit(first.worth * second.worth, first.firm or second.firm)
        return _firmest(first, second)

    def is_label(self, at: int, earlier: Sequence[Token]) -> bool:
        token, following = self.token(at), self.token(at + 1)
        if token.key in english("multiplied"):
            is_operator = following.kind in ("number", "symbol") or (token.key == "x" and following.key == "(")
            is_unit = token.key in self.key.units and (not is_operator or following.start > token.end + 1)
            is_remark = token.key in self.key.units and following.key == "(" and token.start == self.token(at - 1).end
            return is_unit or is_remark
        if token.key == "total":
            return not earlier and following.kind == "word" and following.key not in english("small")
        is_grammar = token.key in english("small", "against", "equals", "divided", "added", "concluding", "negations")
        return token.kind == "word" and not is_grammar


def _firmest(earlier: Unit | None, later: Unit | None) -> Unit | None:
    return earlier if later is None or (earlier and earlier.firm and not later.firm) else later
