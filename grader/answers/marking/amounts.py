"""Evaluates what a student writes as a value: "16", "2n loads / 2n flops = 1", "8 KB" or "(32, 32)".

Each token is given one letter, and a pattern over the letters finds a calculation. It is then worked out as a rubric's
formula is. The letters are n for a number or a symbol, f for a function, m for a modifier, u for a unit, and w for any
other noun. An operator stands for itself.
"""

import math
import re
from collections.abc import Sequence

from msgspec import Struct
from msgspec.structs import replace

from grader.answers.marking.glossary import Blank, Unit
from grader.answers.marking.tokens import ENGLISH, Token, english
from grader.rubric.formulas import Value, value_of
from grader.rubric.questions import Form

MAX_TOKENS = 100  # in a calculation
_INSIDE = r"(?:[-+*/^,nfmuw]|\(" * 6 + r"\))*" * 6  # a bracket, up to that depth
_TERM = rf"(?:n%?|f?\((?=[nf(]){_INSIDE}\))(?:m*u+|w)?"
_CALCULATION = re.compile(rf"{_TERM}(?:[-+*/^]{_TERM})*")
_RATIO_TERM = re.compile(rf"{_TERM}(?:[-+*^]{_TERM})*")  # a ratio's bar binds last: 2*n / 2*n is 1


class Amount(Struct, frozen=True):
    """A value among the tokens from `first` up to `end`."""

    number: float  # as written, whatever its unit
    first: int = 0
    end: int = 0
    form: Form = "number"
    sides: tuple[float, ...] = ()  # of a dim3, or of a product such as 32 x 32
    unit: Unit | None = None  # of a ratio: what its two units are worth together, and which came first
    noun: str = ""  # what it counts, if that is none of the question's units
    rounding: float = 0  # how far it may be from the value that it was rounded from
    is_calculated: bool = False
    is_doubtful: bool = False  # it can be read in two ways, or the sides of its equation differ

    @property
    def value(self) -> float:
        """The value in the question's own unit, and the question's way up."""
        value = self.number * (self.unit.worth if self.unit else 1)
        return 1 / (value or math.nan) if self.form == "ratio" and self.unit and self.unit.is_second else value

    @property
    def has_unit(self) -> bool:
        """Whether its unit or its form shows what it is a value of."""
        return self.unit is not None or self.form != "number"

    def value_as(self, form: Form) -> Value:
        """Returns the sides if a dim3 is wanted, less those of 1 at its end, and else the value."""
        return _without_ones(self.sides) if form == "dim3" else self.value

    def is_among(self, *values: Value) -> bool:
        """Returns whether this is one of the values, or one of them rounded."""
        return any(
            _without_ones(self.sides) == _without_ones(other)
            if isinstance(other, tuple)
            else math.isclose(self.value, other, rel_tol=self.rounding or 1e-9)
            for other in values
        )

    def fits(self, blank: Blank) -> bool:
        """Returns whether it is of the kind that the blank asks for."""
        is_kind = self.form == blank.form or (self.form == "number" and not self.unit)
        return bool(self.sides) if blank.form == "dim3" else is_kind and math.isfinite(self.value)


def amounts_in(tokens: Sequence[Token], blank: Blank) -> list[Amount]:
    """Returns every amount among the tokens, in order."""
    parser, amounts, at = _Parser(tokens, blank), [], 0
    while at < len(tokens):
        amount = parser.equation(at)
        amounts += [amount] if amount else []
        at = amount.end if amount else at + 1
    return amounts


def _without_ones(sides: tuple[float, ...]) -> tuple[float, ...]:
    return _without_ones(sides[:-1]) if len(sides) > 1 and sides[-1] == 1 else sides


class _Parser:
    """Each method reads at a position, and returns None if its kind of thing is not there."""

    def __init__(self, tokens: Sequence[Token], blank: Blank) -> None:
        self.tokens, self.blank = tokens, blank
        self.numbers = [blank.symbols.get(token.text, token.value) for token in tokens]
        self.letters = "".join(map(self.letter, range(len(tokens)))) + "."

    def letter(self, at: int) -> str:
        text, following = self.tokens[at].text, self.numbers[at + 1 : at + 2]
        if self.numbers[at] is not None:
            return "n"
        if text in self.blank.units and not (text in ENGLISH["operators"] and any(following)):
            return "u"
        if text == "-" and (following != [1] or self.numbers[at - 1] is None):
            return "."  # any other dash is a range, or punctuation
        if text in english("modifiers") or text in ("ceil", "floor", "sqrt"):
            return "m" if text in english("modifiers") else "f"
        is_noun = text[0].isalpha() and text not in english("function", "against", "concluding", "explaining")
        return str(ENGLISH["operators"].get(text, text if text in "+-*/^,()=:%" else "w" if is_noun else "."))

    def equation(self, at: int) -> Amount | None:
        left = self.ratio(at)
        while left and self.letters[left.end] == "=" and (right := self.ratio(left.end + 1)):
            if left.unit and right.noun:
                break  # "1024 threads = 32 warps"
            if right.is_among(left.number) and not right.unit:
                right = replace(right, unit=left.unit, form="ratio" if left.form == "ratio" else right.form)
            agrees = right.is_among(left.value) or (not left.unit and math.isclose(left.number, right.number))
            is_doubtful = left.is_doubtful or right.is_doubtful or not agrees
            left = replace(right, first=at, is_calculated=True, is_doubtful=is_doubtful)
        return left

    def ratio(self, at: int) -> Amount | None:
        top = self.calculation(at)
        while top and self.blank.form == "ratio" and top.form == "number" and top.end < len(self.tokens) - 1:
            bar, word = self.letters[top.end], self.tokens[top.end].text
            per = re.match("m*u+", self.letters[top.end + 1 : top.end + 9]) if word not in ("and", ",") else None
            if not (bottom := self.calculation(top.end + 1) or (per and self.counted(1, top.end + 1, len(per[0])))):
                break
            is_doubtful = top.is_doubtful or bottom.is_doubtful
            ratio = Amount(top.number / (bottom.number or math.nan), at, bottom.end, "ratio", is_doubtful=is_doubtful)
            is_bar = bar in "/:," or word in english("against") | {"and"}
            if is_bar and top.unit and bottom.unit and top.unit.is_second != bottom.unit.is_second:
                unit = Unit(top.unit.worth / bottom.unit.worth, top.unit.is_second)
                return replace(ratio, unit=unit, rounding=top.rounding)
            if top.unit or top.noun or bar not in "/:" or per or (bottom.noun and bar == "/"):
                break
            if not (bottom.unit and bar == "/"):  # in "16:1 flops to loads" the word names the whole ratio
                return replace(ratio, end=at + len(self.letters[at : ratio.end].rstrip("muw")))
            top = replace(ratio, form="number", unit=bottom.unit)  # "1/16 loads per flop"
        return top

    def calculation(self, at: int) -> Amount | None:
        match = (_RATIO_TERM if self.blank.form == "ratio" else _CALCULATION).match(self.letters, at, at + MAX_TOKENS)
        if not match:
            return None
        letters = re.sub("[muw]", "", match[0])
        written = zip(match[0], self.tokens[at : match.end()], self.numbers[at : match.end()], strict=True)
        formula = "".join({"n": str(number), "f": t.text}.get(x, x) for x, t, number in written if x not in "muw")
        try:
            value = value_of(formula.replace("%", "/100"), {})
        except ValueError:
            return None
        if isinstance(value, tuple):
            sides = tuple(side // 1 for side in value)  # C divides whole numbers
            has_nouns = match[0].rstrip("muw") != letters
            return None if has_nouns else Amount(math.prod(sides), at, match.end(), "dim3", sides)
        decimals = len(self.tokens[at].text.partition(".")[2]) if letters == "n" else 0
        amount = self.counted(value, at, len(match[0]))
        # As 0x10, 20% and 8 / 2 * 4 are, and 1.024, which is a thousand in much of the world.
        is_ambiguous = not value or bool(re.search("/n[*/]|%", letters)) or (decimals == 3 and value > 1)
        return replace(
            amount,
            sides=tuple(map(float, formula.split("*"))) if re.fullmatch(r"n(\*n)+", letters) else (),
            rounding=0.51 * 10**-decimals / value if decimals > 1 and value % 1 else 0,
            is_calculated=letters.count("n") > 1,
            is_doubtful=amount.is_doubtful or is_ambiguous,
        )

    def counted(self, number: float, at: int, length: int) -> Amount:
        """Returns the number in the last unit, or with the last noun, among these tokens."""
        words = [self.tokens[place].text for place in range(at, at + length) if self.letters[place] in "uw"]
        units = [self.blank.units.get(word) for word in words]
        noun = words[-1] if units and not units[-1] else ""
        is_doubtful = None in units or len(set(units)) > 1
        return Amount(number, at, at + length, unit=units[-1] if units else None, noun=noun, is_doubtful=is_doubtful)
