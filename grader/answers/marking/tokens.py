"""Cuts text into numbers, words and signs, and loads english.yaml."""

import re
from collections.abc import Iterable, Sequence
from functools import cache, lru_cache
from pathlib import Path
from typing import NamedTuple

import yaml

Phrases = frozenset[str]  # each as the texts of its tokens, joined by spaces

ENGLISH = yaml.load(Path(__file__).with_name("english.yaml").read_bytes(), yaml.CSafeLoader)
_NUMBERS: dict[str, int] = ENGLISH["numbers"]
_SMALL = rf"(?:{'|'.join(_NUMBERS)})(?:(?<=ty)[ -](?:{'|'.join(list(_NUMBERS)[:9])}))?\b"
_TOKEN = re.compile(
    rf"(?P<spelled>(?i:\b(?:{_SMALL}|a\ single\b|a(?=\ thousand))(?:\ (?:hundred|thousand)(?:(?:\ and)?\ {_SMALL})?)*))"
    r"""| (?P<element>\b[A-Za-z]{1,2}(?:\[[\w*+,. ]{1,24}\])+ | \b[MNP]\(\w,\ ?\w\) | \b[MNP]_[ijk]{2}\b)
      | (?P<thousands>(?<![\d,({])[1-9]\d{0,2}(?:,\d{3}){1,4}(?!\d|,\d))
      | (?P<number>(?<![\d,({])\d,\d{1,4}(?![\d:/]|,\d) | \d{1,15}(?:\.\d{1,15})? | (?<![\w.)])\.\d{1,15})
      | (?P<word>i\.e\.? | vs\. | (?i:dim3 | \bn/a\b | [kmg]i?b(?:ytes?)?\b | flops?\b | sms\b)
                | (?<=[\d)])[xX](?![a-z]) | [A-Z]{1,30}(?![a-z]) | [^\W\d_][^\W\d_A-Z]{0,30}(?:'[a-z]{1,2})?)
      | (?P<joint>(?<=[^\W_])-(?=[a-zA-Z]{2}) | (?<=to)- | (?<=[a-zA-Z])\.(?=[a-zA-Z]) | _)
      | (?P<sign>[-=]{1,2}> | \*\* | \n | \S)""",
    re.VERBOSE,
)


class Token(NamedTuple):
    """A number, a word or a sign, and where it stands in the text."""

    text: str  # a word is in lower case, and singular
    start: int
    end: int
    value: float | None = None  # of a number


@lru_cache(maxsize=256)
def tokenise(text: str, known: Phrases = frozenset(), symbols: Phrases = frozenset()) -> Sequence[Token]:
    """Returns the tokens of a text. Each known phrase is one token, and tilesPerBlock is three."""
    tokens: list[Token] = []
    for match in (match for match in _TOKEN.finditer(text) if not match["joint"]):
        tokens.append(_token(match))
        if tokens[-1].text in ("once", "twice"):
            tokens.append(Token("time", match.end(), match.end()))
        touches_number = len(tokens) > 1 and tokens[-2].value and tokens[-2].end == match.start()
        if touches_number and (match[0] == "(" or tokens[-1].text in symbols):
            tokens.insert(-1, Token("*", match.start(), match.start()))  # 2n, or 2(n + 1)
        for size in (4, 3, 2) if known else ():
            if len(tokens) >= size and (phrase := " ".join(token.text for token in tokens[-size:])) in known:
                tokens[-size:] = [Token(phrase, tokens[-size].start, match.end())]
    return tokens


@lru_cache(maxsize=1024)
def phrase_of(text: str) -> str:
    """Returns a phrase in the form in which tokens are compared."""
    return " ".join(token.text for token in tokenise(text))


def says(text: str, wanted: Iterable[str]) -> int:
    """Returns how many of the phrases the text has."""
    words = f" {phrase_of(text)} "
    return sum(f" {phrase_of(phrase)} " in words for phrase in wanted)


@cache
def english(*names: str) -> Phrases:
    """Returns the phrases of these lists in english.yaml."""
    return frozenset(phrase_of(phrase) for name in names for phrase in ENGLISH[name])


def _token(match: re.Match[str]) -> Token:
    text = "element" if match["element"] else match[0].lower()
    if match["spelled"]:
        value = 0
        for word in re.split("[ -]", text):
            scale = {"hundred": 100, "thousand": 1000}.get(word)
            value += value % 1000 * (scale - 1) if scale else _NUMBERS.get(word, word == "a")
        return Token(text, *match.span(), value)
    if match["number"] or match["thousands"]:
        text = text.replace(",", "" if match["thousands"] else ".")
        return Token(text, *match.span(), float(text))
    singular = re.sub(r"(?<=ss|ch)es$|(?<=\w[^\Wsui])s$", "", re.sub("ies$", "y", text)) if text[-1] == "s" else text
    return Token(ENGLISH["same"].get(text, singular), *match.span())
