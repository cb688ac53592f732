"""Reads values out of sentences. It uses no key, so `check` reads the same value as `grade`."""

import itertools
import re
from collections.abc import Iterator, Sequence

from msgspec import Struct
from msgspec.structs import replace

from grader.answers.marking.amounts import ARITHMETIC, Amount, fits
from grader.answers.marking.clauses import STOPS, Clause, clauses_of, unwrapped
from grader.answers.marking.glossary import Blank, Glossary, Unit
from grader.answers.marking.tokens import begins_with, english, mentions, tokenise, with_endings

MAX_PROSE = 4000  # characters
MAX_NUMBERS = 120
# These come before a value that is being stated.
_LINKS = ("", "is", "are", "=", ":", "so", "->", "(", ".", "\n", "get", "be", "by")
_RELATING = ("to", "from", "after", "at", "per", "/", "every")  # "from 16" is a bound
_NAMED_NUMBER = r"\b[A-Z]{2,} ?\d"


class Mention(Struct, frozen=True):
    """A value that may be the answer."""

    amount: Amount
    quote: str  # its clause, as written
    is_plain: bool = False  # its clause has only the question's own words and linking words
    is_direct: bool = False  # it has the question's first unit, names its subject, or follows "is" or "so"
    is_remark: bool = False  # it stands in brackets, or after "because"
    is_shared_out: bool = False  # as in "once per thread", where the question is not about threads
    is_set_aside: bool = False  # as in "not 16" or "if it were 16"
    is_excluded: bool = False  # it is plainly not the answer: "not 256", or "with tiling it would be 1"
    is_alternative: bool = False  # it follows "or"
    is_correction: bool = False  # it comes after words such as "I meant"

    @property
    def is_statement(self) -> bool:
        """Whether it is plainly given as the answer."""
        return self.is_plain and not (self.is_remark or self.is_excluded)

    @property
    def rank(self) -> tuple[bool, ...]:
        """The highest is read as the answer, and of equals the last."""
        is_meant = not (self.is_set_aside or self.is_excluded or self.is_shared_out)
        has_unit = self.amount.unit is not None or self.amount.form != "number"
        return self.is_correction, is_meant, self.is_direct and not self.is_remark, self.is_statement, has_unit


class Prose(Struct, frozen=True):
    """What a passage says."""

    mentions: dict[str, list[Mention]]  # by the name of each blank
    counts: list[Amount]  # of a ratio's terms: "32 loads"
    others: list[Amount]  # of things that were not asked for: "256 threads"
    unknown: list[str]  # words and signs that are on no allow-list, as written

    def answer(self, blank: Blank) -> Mention | None:
        """Returns the value that is read as the answer. "16 or 32" has none."""
        unscaled = [found for found in self.mentions[blank.name] if not mentions(found.quote, english("scaling"))]
        # "Once for each column" is a rate, and the 2060 of "an RTX 2060 was used" is not stated as anything.
        unscaled = [
            found
            for found in unscaled
            if not (found.is_shared_out and found.amount.number == 1 and found.amount.form == "number")
            and (found.is_direct or found.is_plain or found.amount.unit or not re.search(_NAMED_NUMBER, found.quote))
        ]
        best = max(reversed(unscaled), key=lambda mention: mention.rank, default=None)
        choices = [found for pair in itertools.pairwise(unscaled) if pair[1].is_alternative for found in pair]
        is_hedged = (
            best is not None and best in choices and not all(c.amount.equals(best.amount.value) for c in choices)
        )
        return None if is_hedged else best


def read_prose(text: str, glossary: Glossary) -> Prose:
    """Returns the values in a passage, and the words in it that the marker does not know."""
    prose = _Reader(unwrapped(read := within_limits(text)), glossary).prose()
    return prose if read == text else replace(prose, unknown=[*prose.unknown, "..."])


def within_limits(text: str) -> str:
    """Returns as much of a passage as is read."""
    numbers = list(itertools.islice(re.finditer(r"\d+", text), MAX_NUMBERS, MAX_NUMBERS + 1))
    return text[: min(MAX_PROSE, numbers[0].start() if numbers else len(text))]


def ratio_terms(counts: Sequence[Amount], is_second: bool) -> list[float]:
    """Returns what the counts may come to for one term of a ratio, the likeliest first."""
    own = [count for count in counts if count.unit and count.unit.is_second == is_second]
    firm = [count.value for count in own if count.unit and not count.unit.is_loose]
    values = firm or [count.value for count in own]
    # "16 from M and 16 from N" add up. In "2 in a step, 32 in all" the last one stands.
    adds_up = not firm or (len(values) == 2 and values[0] == values[1])
    return [] if not values else [sum(values), *firm] if adds_up else [*reversed(values), sum(values)]


class _Reader:
    """Sorts a passage's amounts by what they may answer."""

    def __init__(self, text: str, glossary: Glossary) -> None:
        self.text, self.glossary = text, glossary
        self.tokens = [
            replace(token, text=glossary.misspellings.get(token.text, token.text))
            for token in tokenise(text, glossary.phrases)
        ]
        self.is_asked_of_each = mentions(glossary.question.text, ("each", "every", "per")) > 0
        self.found: dict[str, list[Mention]] = {blank.name: [] for blank in glossary.blanks}
        self.last: list[Blank] = []  # those that the latest value was for

    def word(self, at: int) -> str:
        return self.tokens[at].text if 0 <= at < len(self.tokens) else ""

    def prose(self) -> Prose:
        counts, others = [], []
        turning: set[int] = set()
        spent: set[int] = set()  # operators, and an "or" or "but" that is judged by the value that it brings
        is_in_reason = False
        for clause in clauses_of(self.tokens, self.glossary):
            is_in_reason &= self.word(clause.first - 1) not in STOPS
            is_in_reason |= self.is_reason(clause) or any(amount.noun for amount in clause.amounts)
            if not self.last and clause.opener not in english("explaining"):
                is_in_reason = False  # the clause that first gives a value excuses nothing after it
            if self.last and not clause.amounts and not is_in_reason:
                turning.update(at for at, word in clause.words.items() if word[0].isalpha())
            turning.update(self.turning_words(clause))
            if is_excluded := self.excludes(clause):
                spent.update(at for at, word in clause.words.items() if word in english("supposing", "other_designs"))
            for amount in (self.with_named_unit(written, clause) for written in clause.amounts):
                spent.update(at for at in range(amount.first, amount.end) if self.word(at) in english(*ARITHMETIC))
                if blanks := self.blanks_for(amount, clause):
                    self.last = blanks
                    for blank in blanks:
                        self.found[blank.name].append(self.mention(amount, clause, blank))
                elif is_excluded:
                    continue
                elif self.glossary.is_ratio and amount.unit:
                    counts.append(self.mention(amount, clause, self.glossary.blanks[0]))
                else:
                    others.append(amount)
                    continue
                spent |= {clause.first} if clause.opener in ("or", "but") else set()
        for blank in self.glossary.blanks:
            found = self.found[blank.name]
            if blank.form == "ratio" and not any(m.is_plain or m.amount.form == "ratio" for m in found):
                found += self.implied_ratio(counts)
            found += [] if found else self.last_resort(blank)
        unknown = [
            self.text[token.start : token.end]
            for at, token in enumerate(self.tokens)
            if at in turning or (token.kind != "number" and token.text not in self.glossary.known and at not in spent)
        ]
        return Prose(self.found, [count.amount for count in counts], others, list(dict.fromkeys(unknown)))

    def is_reason(self, clause: Clause) -> bool:
        """Returns whether the clause explains, where "That was before" or "For M only" would qualify the answer."""
        words = [*itertools.dropwhile((",", "(", "-", ":").__contains__, clause.words.values())]
        goes_on = self.word(clause.first - 1) not in STOPS and begins_with(" ".join(words), english("continuing"))
        if goes_on or clause.opener in english("explaining") or self.word(clause.end) in english("concluding"):
            return True
        words = [*itertools.dropwhile(("so", "thus", "hence", "therefore", "and").__contains__, words)]
        is_filler = all(" " in word and word in english("linking") for word in words if word[0].isalpha())
        return is_filler or begins_with(" ".join(words), english("reasons"))

    def excludes(self, clause: Clause) -> bool:
        """Returns whether the clause only denies one value, or says what another design would come to."""
        words = set(clause.words.values())
        if not clause.amounts or words & english("claiming", "own") or list(clause.words.values()).count("not") > 1:
            return False
        if "not" in words:
            is_plain = words <= self.glossary.linking | english("joining", "distributing") | {"not"}
            return is_plain and len(clause.amounts) == 1 and self.word(clause.amounts[0].first - 1) == "not"
        return (
            bool(words & {"would", "could"}) and mentions(" ".join(clause.words.values()), english("other_designs")) > 0
        )

    def turning_words(self, clause: Clause) -> Iterator[int]:
        """Yields the known words that may still give another answer: "mine is different", "n is the total"."""
        for at, word in clause.words.items():
            # "The same for B" adds to a total, though not to what the question asks of each.
            is_more = word in ("same", "likewise", "the same") and not self.is_asked_of_each
            if (word in english("claiming") or is_more) and self.last and not clause.amounts:
                yield at
        for at in range(clause.first, clause.end):
            said = {self.word(later) for later in range(at + 2, clause.end)}
            is_defined = self.word(at) in self.glossary.symbols and self.word(at + 1) in ("is", "be")
            is_defined &= self.word(at + 2) == "the"
            if is_defined and not said & {*english("sizes"), *self.glossary.symbols}:
                yield at

    def with_named_unit(self, amount: Amount, clause: Clause) -> Amount:
        """A value takes the units that its clause names: "loads: 32", "each flop needs 1 load"."""
        glossary, (before, after) = self.glossary, clause.around(amount)
        words = before + after * (amount.form == "ratio" or amount.unit is not None or not glossary.is_ratio)
        named = [glossary.units[word] for word in words if word in glossary.units and word[1:]]
        named = [unit for unit in named if not unit.is_loose] or named * glossary.is_ratio
        if amount.unit:
            per = [unit for unit in named if unit.is_second != amount.unit.is_second and not unit.is_loose]
            shared = [at for at, word in clause.words.items() if word in english("distributing")]
            if (
                amount.form == "number"
                and per
                and any(glossary.units.get(self.word(at + 1)) == per[0] for at in shared)
            ):
                return replace(amount, form="ratio", unit=replace(amount.unit, worth=amount.unit.worth / per[0].worth))
            return amount
        if amount.form == "dim3" or amount.noun not in ("", "time") or (amount.terms and glossary.blanks[1:]):
            return amount
        if glossary.inverse_names.intersection(words):
            return replace(amount, form="ratio", unit=Unit(1, is_second=True))
        other = next((unit for unit in named if unit.is_second != named[0].is_second), None)
        if named and (other or amount.form == "ratio" or "ratio" in words):
            unit = Unit(named[0].worth / (other.worth if other else 1), is_second=bool(other) and named[0].is_second)
            return replace(amount, form="ratio", unit=unit)
        return replace(amount, unit=named[-1], noun="") if named else amount

    def blanks_for(self, amount: Amount, clause: Clause) -> list[Blank]:
        """Returns the blanks that an amount may fill: those that its clause names, or else the next one in turn."""
        is_word_unknown = amount.noun.isalpha() and amount.noun not in self.glossary.known  # a unit, perhaps
        fitting = [b for b in self.glossary.blanks if fits(replace(amount, noun="") if is_word_unknown else amount, b)]
        if self.is_working(amount) or (len(fitting) < 2 and not self.glossary.blanks[1:]):
            return [] if self.is_working(amount) else fitting
        before, after = clause.around(amount)
        sides = (before[-3:], after, before) if amount.terms and not amount.noun else (after, before)
        for words in (
            sides[::-1]
            if amount is not clause.amounts[-1]
            and not amount.terms
            and clause.words.get(amount.first - 1) in (":", "=")
            else sides
        ):
            if named := [blank for blank in fitting if blank.about.intersection(words)]:
                return [blank for blank in named if blank.form == "dim3"] or named
        if amount.form != "dim3":
            fitting = [blank for blank in fitting if blank.form != "dim3"]
        if clause.opener == "(" and (repeated := [blank for blank in fitting if blank in self.last]):
            return repeated
        unfilled = [blank for blank in fitting if not any(found.is_direct for found in self.found[blank.name])]
        return unfilled[:1] or fitting[-1:]

    def is_working(self, amount: Amount) -> bool:
        """Returns whether a bare number is plainly not offered as the answer: "16 from N", or "where n = 16"."""
        before = self.word(amount.first - 1)
        if amount.unit or amount.form != "number":
            return False
        if self.word(amount.first) in self.glossary.symbols and self.word(amount.first + 1) == "=":
            return self.glossary.is_ratio or before in ("where", "with", "let", "for", "since")
        if self.glossary.is_ratio and "each" in (self.word(amount.end), self.word(amount.end + 1)):
            return before == "("  # "1:1 (32 of each)"
        return self.word(amount.end) in ("of", "from") and before not in _LINKS and not self.glossary.blanks[1:]

    def mention(self, amount: Amount, clause: Clause, blank: Blank) -> Mention:
        glossary, unit = self.glossary, amount.unit
        quote = self.text[self.tokens[clause.first].start : self.tokens[clause.end - 1].end].strip(" ,:->")
        openers = english("joining", "concluding", "explaining")
        words = {word for at, word in clause.words.items() if at > clause.first or word not in openers}
        if amount.form == "dim3":
            words = set(clause.around(amount)[0]) - openers | (words - glossary.known)
        elif glossary.blanks[1:]:  # the words past the next value belong to that one
            words &= set(itertools.chain(*clause.around(amount)))
        of_others = {word for other in glossary.blanks for word in other.about} - blank.about - blank.units.keys()
        is_shared_out = any(self.shares_out(at, clause) for at in clause.words)
        is_plain = (
            words <= glossary.linking | english("distributing")
            and not (is_shared_out or self.is_combined(amount, clause) or (words & of_others and amount.form != "dim3"))
            and clause.words.get(amount.end) not in ("the", "a", "it", "that", "this", "they", "we")  # "16 times the"
            and not (amount.first == clause.first + 1 and clause.opener in _RELATING and not glossary.blanks[1:])
            and not (unit and unit.is_loose and (amount.form == "ratio" or not blank.about & words))
        )
        has_first_unit = self.word(amount.end - 1) == next((w for w, u in blank.units.items() if not u.is_loose), "")
        is_stated = self.word(amount.first - 1) in _LINKS and not unit
        is_about = (
            bool(blank.about & words)
            and not (unit and unit.is_loose and not is_plain)
            and (is_plain or unit is not None)
        )
        return Mention(
            amount,
            quote,
            is_plain,
            is_direct=amount.form != "number"
            or has_first_unit
            or is_about
            or is_stated
            or (is_plain and bool(amount.operands or glossary.blanks[1:])),
            is_remark=clause.opener == "(" or clause.opener in english("explaining"),
            is_shared_out=is_shared_out,
            is_set_aside=mentions(quote, english("setting_aside") - glossary.subjects) > 0 or "?" in words,
            is_excluded=self.excludes(clause),
            is_alternative=clause.opener == "or",
            is_correction=mentions(self.text[: self.tokens[amount.first].start], english("correcting")) > 0,
        )

    def is_combined(self, amount: Amount, clause: Clause) -> bool:
        """Returns whether another value may combine with this one, as in "16 threads load it 16 times"."""
        glossary = self.glossary
        if glossary.blanks[1:] or (glossary.is_ratio and amount.form == "number" and amount.unit):
            return False
        if re.search(r"\d:\d+:\d", self.text):
            return True  # a ratio has two terms
        if list(clause.words.values()) == ["and"]:
            return True  # "8 KB and 8 KB"
        others = [other for other in clause.amounts if other.first != amount.first and not other.noun]
        # A ratio may have its counts beside it, and "16 times" may be followed by "by 16 threads".
        return not all(
            other.unit and (glossary.is_ratio or (other.first > amount.first and other.number == amount.number))
            for other in others
        )

    def shares_out(self, at: int, clause: Clause) -> bool:
        """Returns whether the token is a word such as "per", before a thing that the question does not name."""
        glossary = self.glossary
        if self.word(at) not in english("distributing"):
            return False
        skipped = english("modifiers", "distributing") | {"of", "the"}
        things = (t.text for t in self.tokens[at + 1 : clause.end] if t.kind != "number" and t.text not in skipped)
        thing = next(things, "")
        if glossary.is_ratio and thing in glossary.units and not glossary.units[thing].is_loose:
            return False  # "loads per flop: 1"
        verbs = with_endings(word for word, unit in glossary.units.items() if not unit.is_loose) - glossary.units.keys()
        if thing in ("", "is", "are", "get", "them", "only") or thing in verbs:  # "16 times each"
            return not self.is_asked_of_each
        is_each_of = self.word(at).endswith("each") and self.word(at + 1) == "of" and not self.is_asked_of_each
        return is_each_of or thing not in glossary.subjects

    def implied_ratio(self, counts: Sequence[Mention]) -> Iterator[Mention]:
        """Yields the ratio of "32 loads and 32 operations"."""
        amounts = [count.amount for count in counts if not count.is_set_aside] or [count.amount for count in counts]
        tops, bottoms = ratio_terms(amounts, is_second=False), ratio_terms(amounts, is_second=True)
        if tops and bottoms and bottoms[0]:
            ratio = Amount(tops[0] / bottoms[0], len(self.tokens), 0, "ratio", (tops[0], bottoms[0]))
            loose = [count for count in amounts if count.unit and count.unit.is_loose]
            is_plain = (len(amounts), len(loose)) in ((2, 0), (3, 2))
            is_plain &= all(count.is_plain or count.amount in loose for count in counts)
            yield Mention(ratio, " ... ".join(dict.fromkeys(count.quote for count in counts)), is_plain, is_direct=True)

    def last_resort(self, blank: Blank) -> Iterator[Mention]:
        """Yields a value to suggest where none is written: "they are equal", or "the width of the matrix"."""
        symbols = [self.glossary.symbols[t.text] for t in self.tokens if t.text in self.glossary.symbols and t.text[1:]]
        spare = [found[-1] for found in self.found.values() if found[1:] and fits(found[-1].amount, blank)]
        if blank.form == "ratio" and mentions(self.text, english("alike")):
            yield Mention(Amount(1, 0, 0, "ratio"), self.text)
        elif blank.form == "dim3" and spare:
            yield Mention(spare[0].amount, spare[0].quote)
        elif blank.form == "number" and symbols:
            yield Mention(Amount(symbols[0], 0, 0), self.text)
