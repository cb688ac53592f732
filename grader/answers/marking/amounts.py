"""Evaluates what a student writes as a value: "16", "2n loads / 2n flops = 1", "8 KB" or "dim3 grid(32, 32)"."""

import math
import re
from collections.abc import Callable, Sequence
from contextlib import suppress

from msgspec import Struct
from msgspec.structs import replace

from grader.answers.marking.glossary import Blank, Glossary, Unit
from grader.answers.marking.tokens import Token, english, tokenise
from grader.rubric.formulas import Value
from grader.rubric.questions import Form

MAX_DEPTH = 6  # of brackets
MAX_TOKENS = 100  # in a bare value
_FUNCTIONS: dict[str, Callable[[float], float]] = {"ceil": math.ceil, "floor": math.floor, "sqrt": math.sqrt}
_OPERATORS = frozenset("*/+^=:x")
ARITHMETIC = ("multiplied", "divided", "added", "against", "calculating")  # lists in english.yaml
_END = Token("sign", "", -1, -1)


class Amount(Struct, frozen=True):
    """A value among the tokens from `first` up to `end`."""

    number: float  # as written, whatever its unit
    first: int
    end: int
    form: Form = "number"
    terms: tuple[float, ...] = ()  # of a ratio, a dim3, or a product such as 32 x 32
    unit: Unit | None = None  # of a ratio: what its two units are worth together, and which came first
    noun: str = ""  # what it counts, if that is none of the question's units
    rounding: float = 0  # how far it may be from the value that it was rounded from
    operands: tuple[float, ...] = ()  # the numbers that it was calculated from
    has_slip: bool = False  # the sides of its equation differ
    is_ambiguous: bool = False  # as "8 / 2 * 4" and "1.024" are

    @property
    def value(self) -> float:
        """The value in the question's own unit, and the question's way up."""
        value = self.number * (self.unit.worth if self.unit else 1)
        return 1 / (value or math.nan) if self.form == "ratio" and self.unit and self.unit.is_second else value

    def value_as(self, form: Form) -> Value:
        """Returns the sides if a dim3 is wanted, and else the value."""
        return without_ones(self.terms or (self.number,)) if form == "dim3" else self.value

    def equals(self, other: Value) -> bool:
        """Returns whether this is the other value, or that value rounded."""
        if isinstance(other, tuple):
            return self.value_as("dim3") == without_ones(other)
        return math.isclose(self.value, other, rel_tol=self.rounding or 1e-9)


def without_ones(sides: tuple[float, ...]) -> tuple[float, ...]:
    """Returns a dim3 without the sides of 1 at its end, which change nothing."""
    return without_ones(sides[:-1]) if len(sides) > 1 and sides[-1] == 1 else sides


def amounts_in(tokens: Sequence[Token], glossary: Glossary) -> list[Amount]:
    """Returns every amount among the tokens, in order."""
    parser, amounts, at = _Parser(tokens, glossary), [], 0
    while at < len(tokens):
        if (amount := parser.equation(at)) and not parser.is_only_a_name(amount):
            amounts.append(amount)
            at = amount.end
        else:
            at += 1
    return amounts


def bare_value(text: str, blank: Blank, glossary: Glossary) -> Amount | None:
    """Returns the text's value if all of it is one value of the kind that the blank asks for."""
    text = text.strip().removeprefix("=").rstrip(".; \n")
    if twice := re.fullmatch(r"([^()]{1,80}) \(([^()]{1,80})\)", text):  # "2 loads : 2 flops (1:1)"
        first, second = (bare_value(half, blank, glossary) for half in twice.groups())
        if first and second and first.equals(second.value):
            return first
    if blank.form == "dim3":  # as it is declared, or only its sides
        sides = re.fullmatch(r"(?:dim3 +\w+ *=? *)?(?:dim3|(\w*))(?: *=)? *([({].*[)}])", text)
        is_named = sides and (not sides[1] or any(token.text in blank.about for token in tokenise(sides[1])))
        text = sides[2] if sides and is_named else f"({text})" if "," in text else text
    tokens = tokenise(text, glossary.phrases)
    amount = _Parser(tokens, glossary).equation(0) if len(tokens) <= MAX_TOKENS else None
    if amount is None or amount.has_slip or not math.isfinite(amount.value) or not fits(amount, blank):
        return None
    words = {token.text for token in tokens[: amount.end] if token.kind == "word"}
    if words - english(*ARITHMETIC, "modifiers") - glossary.units.keys() - glossary.symbols.keys():
        return None
    rest = [token.text for token in tokens[amount.end :]]  # "per element" may end a unit
    if rest == ["each"] and re.search(r"\beach\b", glossary.question.text):
        return amount
    return amount if not rest or (len(rest) == 2 and rest[0] in ("per", "/") and rest[1] in blank.about) else None


def fits(amount: Amount, blank: Blank) -> bool:
    """Returns whether the amount is of the kind that the blank asks for."""
    if blank.form == "dim3":
        return amount.form == "dim3" or (len(amount.terms) > 1 and not amount.unit)
    if blank.form == "ratio":
        return not amount.noun and (amount.form == "ratio" or (amount.form == "number" and not amount.unit))
    return amount.form == "number" and not amount.noun and (not amount.unit or bool(blank.units))


class _Parser:
    """Recursive descent. Each method reads at a position, and returns None if its kind of thing is not there."""

    def __init__(self, tokens: Sequence[Token], glossary: Glossary) -> None:
        self.tokens, self.glossary, self.depth = tokens, glossary, 0
        self.groups: dict[int, Amount | None] = {}  # so that no bracket is read twice

    def token(self, at: int) -> Token:
        return self.tokens[at] if 0 <= at < len(self.tokens) else _END

    def is_only_a_name(self, amount: Amount) -> bool:
        """N is a matrix in "from N", and width is a word in "the width of a row"."""
        if amount.operands or amount.unit or self.token(amount.first).text not in self.glossary.symbols:
            return False
        is_after_a_link = self.token(amount.first - 1).text in ("", "is", "=", ":", "->", "(", "so")
        return bool(amount.noun) or not is_after_a_link or self.token(amount.end).kind == "word"

    def equation(self, at: int) -> Amount | None:
        left = self.ratio(at)
        while left and self.token(left.end).text == "=" and (right := self.ratio(left.end + 1)):
            if (left.noun and not left.operands) or (left.unit and right.noun):
                break  # "32 warps = 1024 threads" converts a unit that we do not know
            if right.equals(left.number) and not right.unit:
                right = replace(right, unit=left.unit, form="ratio" if left.form == "ratio" else right.form)
            agrees = right.equals(left.value) or (not left.unit and math.isclose(left.number, right.number))
            operands = (*left.operands, left.value, *right.operands)
            left = replace(right, first=at, operands=operands, has_slip=left.has_slip or not agrees)
        return left

    def ratio(self, at: int) -> Amount | None:
        """Where a ratio is asked for, its bar binds last: 2*n / 2*n is 1."""
        top = self.sum(at)
        while top and self.glossary.is_ratio and not top.noun and top.form == "number":
            bar = self.token(top.end).text
            if bar not in english("divided", "against") or not (bottom := self.second_term(top.end + 1)):
                break
            terms = (top.number, bottom.number)
            operands = (*top.operands, *bottom.operands, *terms)
            ratio = Amount(top.number / (bottom.number or math.nan), at, bottom.end, "ratio", terms, operands=operands)
            if top.unit and bottom.unit and top.unit.is_second != bottom.unit.is_second:
                unit = Unit(top.unit.worth / bottom.unit.worth, bottom.unit.is_loose, top.unit.is_second)
                return replace(ratio, unit=unit, rounding=top.rounding)
            if (
                top.unit
                or bar not in {*english("divided"), ":", "to"}
                or self.token(top.end + 1).text in self.glossary.units
            ):
                break
            if bottom.unit and bar == "/":  # "1/16 loads per flop"
                top = replace(ratio, form="number", terms=(), unit=bottom.unit)
                continue
            while self.token(ratio.end - 1).text in {*self.glossary.units, *english("modifiers"), bottom.noun}:
                ratio = replace(ratio, end=ratio.end - 1)  # in "16:1 flops to loads" the words name the whole ratio
            return ratio
        return top

    def second_term(self, at: int) -> Amount | None:
        """A sum, "1 multiply and 1 add", or only a unit, as in "per flop"."""
        term = self.sum(at) or self.with_unit(Amount(1, at, at))
        if term.end == at or (term.noun and self.token(at).kind == "word"):
            return None
        other = self.sum(term.end + 1) if self.token(term.end).text == "and" else None
        return (
            _added(term, other, 1) if other and term.unit and term.unit.is_loose and term.unit == other.unit else term
        )

    def sum(self, at: int) -> Amount | None:
        total = self.product(at)
        while total:
            sign = self.token(place := self.after_remark(total.end))
            term = self.product(place + 1) if sign.text in {*english("added"), "-"} else None
            if term is None:
                break
            # A dash is a minus only between plain numbers, and 32-16 is a range.
            is_minus = not (total.unit or total.noun) and (term.number == 1 or sign.start > self.token(place - 1).end)
            if sign.text == "-" and not (is_minus and term.number < total.number):
                break
            total = _added(total, term, -1 if sign.text == "-" else 1)
        return total

    def after_remark(self, at: int) -> int:
        """Passes over the "from M" of "16 loads from M + 16 loads from N"."""
        is_remark = self.token(at).text in ("from", "of", "for") and len(self.token(at + 1).text) == 1
        return at + 2 if is_remark and self.token(at + 2).text == "+" else at

    def product(self, at: int) -> Amount | None:
        total, has_divided = self.factor(at), False
        while total:
            sign = self.token(total.end).text
            divides = sign in english("divided") and (not self.glossary.is_ratio or self.depth > 0)
            multiplies = sign in english("multiplied") or (sign == "of" and bool(total.noun))  # "8 tiles of 1 KB"
            multiplies |= sign == "by" and self.token(total.end - 1).text == self.token(total.end + 1).text
            factor = self.factor(total.end + 1) if divides or multiplies else None
            if (
                factor is None
                or "dim3" in (total.form, factor.form)
                or (divides and factor.unit and not total.noun and self.is_pair(total, factor))
            ):
                break
            is_plain = multiplies and not (total.unit or total.noun or has_divided)
            unit = total.unit if divides and total.unit else factor.unit or (None if divides else total.unit)
            total = Amount(
                total.number / (factor.number or math.nan) if divides else total.number * factor.number,
                at,
                factor.end,
                terms=(*(total.terms or (total.number,)), factor.number) if is_plain else (),
                unit=unit,
                noun="" if unit or divides else factor.noun,
                operands=(*total.operands, total.value, *factor.operands, factor.value),
                is_ambiguous=total.is_ambiguous or factor.is_ambiguous or has_divided or not total.number,
            )
            has_divided |= divides
        return total

    def is_pair(self, left: Amount, right: Amount) -> bool:
        """The slash of "4096 tiles / 4 tiles" parts two answers, and that of "2 loads / 2 flops" is a ratio's bar."""
        return bool(left.unit and right.unit) and (self.glossary.is_ratio or len(self.glossary.blanks) > 1)

    def factor(self, at: int) -> Amount | None:
        base = self.atom(at)
        if base is None or base.form != "number":
            return base
        following = self.token(base.end)
        touches = following.start == self.token(base.end - 1).end
        number, is_coefficient = base.number, touches and self.token(base.end - 1).kind != "word"  # 2n, 2(n + 1)
        if restated := self.restated(base):
            base = replace(base, end=restated)
        elif following.text == "^" and (exponent := self.atom(base.end + 1)):
            base = _calculated(lambda: math.pow(number, exponent.number), base, exponent.end)
        elif following.text == "squared":
            base = _calculated(lambda: math.pow(number, 2), base, base.end + 1)
        elif following.text == "%":
            return replace(base, number=base.number / 100, end=base.end + 1, noun="" if self.glossary.is_ratio else "%")
        elif is_coefficient and following.kind != "number" and (other := self.nested(self.factor, base.end)):
            return replace(other, number=number * other.number, first=at, operands=(number, other.number))
        return self.with_unit(base)

    def restated(self, amount: Amount) -> int:
        """Returns the position after the bracket of "width (= 16)" or "sixteen (16)", or else 0."""
        at = amount.end + 1 + (self.token(amount.end + 1).text == "=")
        is_bracket = (self.token(amount.end).text, self.token(at + 1).text) == ("(", ")")
        is_apart = self.token(amount.end).start > self.token(amount.end - 1).end
        return at + 2 if is_bracket and is_apart and self.token(at).value == amount.number else 0

    def atom(self, at: int) -> Amount | None:
        token = self.token(at)
        if token.kind == "number":
            decimals = token.text.partition(".")[2]
            is_rounded = len(decimals) > 1 and token.value % 1
            rounding = 0.51 * 10 ** -len(decimals) / token.value if is_rounded else 0
            is_ambiguous = len(decimals) == 3 and token.value >= 1  # a thousand, in much of the world
            return Amount(token.value, at, at + 1, rounding=rounding, is_ambiguous=is_ambiguous)
        if token.text in self.glossary.symbols:
            return Amount(self.glossary.symbols[token.text], at, at + 1)
        if token.text in _FUNCTIONS and self.token(at + 1).text == "(" and (inner := self.atom(at + 1)):
            return _calculated(lambda: _FUNCTIONS[token.text](inner.number), replace(inner, first=at), inner.end)
        if token.text == "(" and at not in self.groups:
            self.groups[at] = self.nested(self.brackets, at)
        return self.groups.get(at)

    def nested(self, read: Callable[[int], Amount | None], at: int) -> Amount | None:
        self.depth += 1
        amount = read(at) if self.depth <= MAX_DEPTH else None
        self.depth -= 1
        return amount

    def brackets(self, at: int) -> Amount | None:
        """A dim3, or a group within a calculation. Other brackets hold a remark, which is a clause of its own."""
        members: list[Amount] = []
        end = at
        while len(members) < 3 and (not members or self.token(end).text == ",") and (member := self.ratio(end + 1)):
            members.append(member)
            end = member.end
        if not members or self.token(end).text != ")":
            return None
        before, after = self.token(at - 1), self.token(end + 1)
        is_joined = before.end == self.token(at).start or (after.start == self.token(end).end and after.kind == "word")
        wants_dim3 = any(blank.form == "dim3" for blank in self.glossary.blanks)
        if len(members) > 1 or (
            wants_dim3
            and (before is _END or (is_joined and before.kind == "word"))
            and before.text not in _FUNCTIONS
            and after.text not in _OPERATORS
        ):
            if any(member.unit or member.noun for member in members):
                return None
            sides = tuple(member.number // 1 for member in members)  # C divides whole numbers
            return Amount(math.prod(sides), at, end + 1, "dim3", sides)
        is_operand = is_joined or before is _END or after.text in self.glossary.units
        if (
            is_operand
            or {before.text, after.text} & (_OPERATORS - {"=", ":"})
            or (members[0].operands and {before.text, after.text} & _OPERATORS)
        ):
            return replace(
                members[0], first=at, end=end + 1, terms=members[0].terms if members[0].form == "ratio" else ()
            )
        return None

    def with_unit(self, amount: Amount) -> Amount:
        """Adds the words that say what a number counts: "32 global memory reads"."""
        units, at = self.glossary.units, amount.end
        if self.token(at).text == "(" and self.token(at + 1).text in units and self.token(at + 2).text == ")":
            return replace(amount, unit=units[self.token(at + 1).text], end=at + 3)
        while self.token(at).text in english("modifiers") and self.token(at).text not in units:
            at += 1
        word, following = self.token(at), self.token(at + 1)
        is_operator = word.text in english("multiplied") and (
            following.kind == "number"
            or following.text in self.glossary.symbols
            or (following.text == "(" and word.text not in units)
        )
        if is_operator and word.start < word.end:
            return amount
        if unit := units.get(word.text):
            while (
                not unit.is_loose
                and (more := units.get(self.token(at + 1).text))
                and more.is_second == unit.is_second
                and more.worth == 1
            ):
                at += 1
            return replace(amount, unit=unit, end=at + 1)
        is_noun = (
            word.kind == "word"
            and word.text
            not in english(
                "function",
                "concluding",
                "explaining",
                "against",
                "divided",
                "added",
                "distributing",
                "joining",
                "linking_verbs",
            )
            and " " not in word.text
        )
        return replace(amount, noun=word.text, end=at + 1) if is_noun else amount


def _added(left: Amount, right: Amount, sign: int) -> Amount:
    unit = left.unit or right.unit
    if unit and left.unit and right.unit:  # 16 multiplies and 16 adds are 32 operations, and 4 KB + 4096 B is 8 KB
        right = replace(right, number=right.value / unit.worth)
        unit = replace(unit, is_loose=unit.is_loose and not unit.is_second)
    operands = (*left.operands, left.value, *right.operands, right.number * (unit.worth if unit else 1))
    noun = "" if unit else right.noun
    is_ambiguous = left.is_ambiguous or right.is_ambiguous
    return Amount(
        left.number + sign * right.number,
        left.first,
        right.end,
        unit=unit,
        noun=noun,
        operands=operands,
        is_ambiguous=is_ambiguous,
    )


def _calculated(calculate: Callable[[], float], argument: Amount, end: int) -> Amount:
    number = math.nan
    with suppress(ArithmeticError, ValueError):
        number = float(calculate())
    return Amount(number, argument.first, end, operands=(*argument.operands, argument.number))
