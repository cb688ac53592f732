"""Cuts text into numbers, words and signs, and loads the word lists of english.yaml."""

import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import cache, lru_cache
from pathlib import Path
from typing import Literal

import yaml
from msgspec import Struct

Phrases = frozenset[str]  # each as the texts of its tokens, joined by spaces

MAX_PHRASE = 8  # tokens
_TOKEN = re.compile(
    r"""(?P<element>\b[A-Za-z]{1,2}(?:\[[\w*+,. ]{1,24}\])+ | \b[MNP]\(\w,\ ?\w\) | \b[MNP]_[ijk]{2}\b)
      | (?P<thousands>(?<![\d,({])[1-9]\d{0,2}(?:,\d{3}){1,4}(?!\d|,\d))
      | (?P<number>(?<![\d,({])\d,\d{1,4}(?![\d:/]|,\d) | \d{1,15}(?:\.\d{1,15})? | (?<![\w.)])\.\d{1,15})
      | (?P<word>i\.e\.? | vs\. | (?i:dim3 | \bn/a\b | [kmg]i?b(?:ytes?)?\b | flops?\b | fmas\b | sms\b | ops\b)
                | (?<=[\d)])[xX](?=[\dA-Z(n]) | \b[Nn](?=x[Nn]\b) | (?<=\b[Nn])x(?=[Nn]\b)
                | [A-Z]{1,30}(?![a-z]|'[dm]) | [^\W\d_][^\W\d_A-Z]{0,30}(?:'[a-z]{1,2})?)
      | (?P<joint>(?<=[^\W_])-(?=[a-zA-Z]{2}) | (?<=to)- | (?<=[a-zA-Z])\.(?=[a-z])
                 | _ | "(?=[A-Za-z]) | (?<=[A-Za-z])" | (?<=[A-Za-z\]])'s?(?!\w) | (?<!\d)\$ | \$(?!\w))
      | (?P<sign>[-=]{1,2}> | \*\* | == | != | \[\ ?\] | (?<![^\s(])-(?=\d) (?P<minus>) | <<< | >>> | // | \n | \S)""",
    re.VERBOSE,
)
_ARTICLE = re.compile(r"(?<![a-z\d,] )A (?!is |and |need|has |take)\w")  # any other A is a matrix
_SAME = {"=>": "->", "==>": "->", "-->": "->", "**": "^", "==": "=", "&": "and", "|": ":", "percent": "%"}
_SAME |= {"//": ";"}
_SAME |= dict.fromkeys("[{", "(") | dict.fromkeys("]}", ")")
_UP_TO_TWELVE = "zero one two three four five six seven eight nine ten eleven twelve"
_UP_TO_NINETEEN = f"{_UP_TO_TWELVE} thirteen fourteen fifteen sixteen seventeen eighteen nineteen"
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_NUMBERS = {word: number for number, word in enumerate(_UP_TO_NINETEEN.split())}
_NUMBERS |= {word: 20 + 10 * place for place, word in enumerate(_TENS.split())}
_NUMBERS["unity"] = 1
_SCALES = {"hundred": 100, "thousand": 1000}
_TIMES = {"once": 1, "twice": 2}


class Token(Struct, frozen=True):
    """A number, a word or a sign, and where it stands in the text."""

    kind: Literal["number", "word", "sign"]
    text: str  # a word is in lower case, and singular
    start: int
    end: int
    value: float = 0


def tokenise(text: str, known: Phrases = frozenset()) -> list[Token]:
    """Returns the tokens of a text. Each known phrase and each spelled-out number becomes one token."""
    return list(_with_number_words(list(_with_phrases(scan(text), known))))


@lru_cache(maxsize=256)
def scan(text: str) -> tuple[Token, ...]:
    """Returns the single words, numbers and signs. Names such as tilesPerBlock come apart into their words."""
    tokens = []
    for match in _TOKEN.finditer(text):
        kind, written, span = match.lastgroup, match[0], match.span()
        if kind in ("number", "thousands"):
            digits = written.replace(",", "" if kind == "thousands" else ".")
            tokens.append(Token("number", digits, *span, float(digits)))
        elif kind == "element":
            tokens.append(Token("word", "element", *span))
        elif kind == "word":
            is_matrix_a = written == "A" and not _ARTICLE.match(text, span[0])
            is_declared = text.endswith("dim3 ", 0, span[0])  # "dim3 blocks" is the grid, and "dim3 block" is not
            word = "A" if is_matrix_a else written.lower() if is_declared else _singular(written)
            tokens.append(Token("word", _SAME.get(word, word), *span))
        elif kind == "sign":
            is_launch = written in ("<<<", ">>>") and "<<<" in text and ">>>" in text
            written = ":" if is_launch else "minus" if match["minus"] is not None else written
            is_exclamation = written == "!" and text[: span[0]].rstrip("!)")[-1:].isalpha()  # 16! is a factorial
            tokens.append(Token("sign", "." if is_exclamation else _SAME.get(written, written), *span))
    return tuple(tokens)


def phrase_of(text: str) -> str:
    """Returns a phrase in the form in which tokens are compared."""
    return " ".join(token.text for token in scan(text))


def phrases(texts: Iterable[str]) -> Phrases:
    """Returns each phrase in the form in which tokens are compared."""
    return frozenset(map(phrase_of, texts))


def mentions(text: str, wanted: Iterable[str]) -> int:
    """Returns how many of the phrases the text has."""
    words = f" {phrase_of(text)} "
    return sum(f" {phrase} " in words for phrase in wanted)


def begins_with(words: str, wanted: Iterable[str]) -> bool:
    """Returns whether the words, in the form in which tokens are compared, begin with one of the phrases."""
    return f"{words} ".startswith(tuple(f"{phrase} " for phrase in wanted))


@cache
def english(*lists: str) -> Phrases:
    """Returns the phrases of these lists in english.yaml."""
    return phrases(phrase for name in lists for phrase in _word_lists()[name])


def with_endings(words: Iterable[str]) -> Phrases:
    """Returns the words, and their forms with -ed and -ing."""
    endings = ("ed", "ing")
    return frozenset(
        form for word in words for form in (word, *(word.removesuffix("e") + end for end in endings if len(word) > 2))
    )


@cache
def _word_lists() -> dict[str, list[str]]:
    path = Path(__file__).with_name("english.yaml")
    lists: dict[str, list[str]] = yaml.load(path.read_bytes(), yaml.CBaseLoader)  # so that "no" and "on" stay words
    return lists


def _singular(word: str) -> str:
    word = word.lower().removesuffix("'s").replace(".", "")
    if len(word) < 3 or not word.endswith("s") or word.endswith(("ss", "us", "is")) or word in ("has", "was", "its"):
        return word
    for ending, singular in (("ies", "y"), ("ices", "ix"), ("sses", "ss"), ("ches", "ch")):
        if word.endswith(ending):
            return word.removesuffix(ending) + singular
    return word[:-1]


@lru_cache(maxsize=64)
def _first_words(known: Phrases) -> Collection[str]:
    return {phrase.partition(" ")[0] for phrase in known if " " in phrase}


def _with_phrases(tokens: Sequence[Token], known: Phrases) -> Iterator[Token]:
    first_words, at = _first_words(known), 0
    while at < len(tokens):
        token, length = tokens[at], 1
        for end in range(at + 2, min(at + MAX_PHRASE, len(tokens)) + 1) if token.text in first_words else ():
            if (text := " ".join(word.text for word in tokens[at:end])) in known:
                token, length = Token("word", text, token.start, tokens[end - 1].end), end - at
        yield token
        at += length


def _with_number_words(tokens: Sequence[Token]) -> Iterator[Token]:
    at = 0
    while at < len(tokens):
        token = tokens[at]
        value, length = _spelled([word.text for word in tokens[at : at + 10]])
        if token.text in _TIMES:
            yield Token("number", token.text, token.start, token.end, _TIMES[token.text])
            yield Token("word", "time", token.end, token.end)
        elif token.text == "a single":
            yield Token("number", token.text, token.start, token.end, 1)
        elif length:
            yield Token("number", token.text, token.start, tokens[at + length - 1].end, value)
        else:
            yield token
        at += length or 1


def _spelled(words: Sequence[str]) -> tuple[float, int]:
    """Returns the number that the first words spell, and how many words that takes."""
    total = group = length = 0
    for at, word in enumerate(words):
        if word in _NUMBERS and (not length or group % (10 if _NUMBERS[word] < 10 else 100) == 0 < total + group):
            group += _NUMBERS[word]
        elif word == "hundred":
            group = (group or 1) * 100
        elif word == "thousand":
            total, group = total + (group or 1) * 1000, 0
        elif word == "and" and length and words[at - 1] in _SCALES:
            continue
        else:
            break
        length = at + 1
    return total + group, length
