"""Text to tokens: numbers however they are spelled, the rubric's symbols, words and signs."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache, lru_cache
from pathlib import Path
from typing import Literal

import yaml
from msgspec import Struct
from msgspec.structs import replace

Phrases = frozenset[str]  # each the keys of its tokens, joined by spaces

_TOKEN = re.compile(
    r"""(?P<step>(?<=\n)\d[.)](?=\ [A-Za-z]))
      | (?P<opaque>\b(?:O|Θ)\([^()\n]{1,20}\) | (?<=[\w\]])\[[^\]\n]{0,60}\]
                  | _\{[^}\n]{0,20}\} | \d{1,4}(?:st|nd|rd|[dD])\b | \d{1,4}-(?!to|fold|time)[a-z]{3,12} | \d{16,}
                  | \d{1,4}[-/]\d\d?[-/]\d{2,4}\b | \d\d?:\d\d\ ?(?i:[ap]m)\b)
      | (?P<grouped>(?<![\d,])(?<!\w\()[1-9]\d{0,2}(?:,\d{3}){1,4}(?!\d|,\d))
      | (?P<number>(?<![\d,(])\d,\d{1,4}(?![\d:/]|,\d) | \d{1,15}(?:\.\d{1,15})?(?:e-?\d\b)? | (?<![\w.)])\.\d{1,15})
      | (?P<word>i\.e\.? | e\.g\.? | vs\. | approx\. | (?<=\d)x(?=[\dA-Z(n]) | \bx(?=\d) | (?<=\d)to(?=\d)
                | (?i:[kmg]i?b(?:ytes?)?|flops?|fmas|sms|ops)\b
                | [A-Z]{1,30}(?![a-z])\d{0,9} | [^\W\d_][^\W\d_A-Z]{0,30}\d{0,9}(?:'[a-z]{1,2})?)
      | (?P<joint>(?<=[^\W_])(?:_\d{0,9}|-(?=[a-zA-Z]{2})|(?<=to)-) | (?<=[a-zA-Z])\.(?=[a-z]) | [_"'`~$] | \#(?!\ )
                 | (?<![\w)])\*\*(?=\S) | \*\*(?![\w(]|\ \d))
      | (?P<sign><<<|>>>|-{1,2}>|={1,2}>|//|\*\*|==|\+=|\+\+|\n|\S)""",
    re.VERBOSE,
)
_SIGNS = {
    "=>": "->",
    "==>": "->",
    "-->": "->",
    "**": "^",
    "==": "=",
    "|": ":",
    "//": ";",
    "#": ";",
    "&": "and",
    "<<<": ",",
    ">>>": ",",
    "[": "(",
    "]": ")",
}
_SHORTHAND = dict.fromkeys(("bc", "bcs", "bcz", "cuz", "coz"), "because")
_UNITS = "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen"
_SMALL = {word: number for number, word in enumerate(f"{_UNITS} seventeen eighteen nineteen".split())}
_TENS = ["twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety"]
_NUMBERS = _SMALL | {word: 20 + 10 * place for place, word in enumerate(_TENS)} | {"unity": 1}
_SCALES = {"hundred": 100, "thousand": 1000, "million": 10**6}
_FRACTIONS = {"half": 2, "quarter": 4, "fourth": 4, "eighth": 8, "sixteenth": 16}
_TIMES = {"once": 1, "twice": 2, "thrice": 3}


class Token(Struct, frozen=True):
    kind: Literal["number", "symbol", "word", "sign"]
    key: str  # in lower case, and singular
    start: int
    end: int
    value: float = 0
    plural: bool = False


def stem(word: str) -> str:
    word = word.lower().removesuffix("'s").replace(".", "")
    if len(word) < 3 or not word.endswith("s") or word.endswith(("ss", "us", "is")) or word in ("has", "was", "its"):
        return word
    for ending, singular in (("ies", "y"), ("ices", "ix"), ("sses", "ss"), ("ches", "ch")):
        if word.endswith(ending):
            return word.removesuffix(ending) + singular
    return word[:-1]


@lru_cache(maxsize=64)
def scan(text: str) -> tuple[Token, ...]:
    """The plain tokens. Names such as tilesPerBlock and M.width come apart into their words."""
    tokens = []
    for match in _TOKEN.finditer(text):
        kind, written, span = match.lastgroup, match[0], match.span()
        if kind in ("number", "grouped"):
            digits = written.replace(",", "" if kind == "grouped" else ".")
            tokens.append(Token("number", digits, *span, float(digits)))
        elif kind == "word" and written.endswith("n't"):
            tokens.append(Token("word", "not", *span))
        elif kind == "word" and written.endswith(("'s", "'d", "'m", "'re")):
            word, _, ending = written.rpartition("'")
            verb = "would" if ending == "d" else "is" if word.lower() in ("it", "that", "there", "they", "i") else ""
            tokens += [Token("word", key, *span) for key in (stem(word), verb) if key]
        elif kind in ("word", "opaque"):
            key = _SHORTHAND.get(written) or stem(written)
            tokens.append(Token("word", key, *span, plural=kind == "word" and written[-1] == "s" != key[-1]))
        elif kind == "sign":
            tokens.append(Token("sign", _SIGNS.get(written, written), *span))
    return tuple(tokens)


def keys_of(tokens: Iterable[Token]) -> str:
    return " ".join(token.key for token in tokens)


@lru_cache(maxsize=4096)
def key_of(phrase: str) -> str:
    return keys_of(scan(phrase))


def phrases(written: Iterable[str]) -> Phrases:
    return frozenset(map(key_of, written))


def says(keys: str, wanted: Iterable[str]) -> bool:
    padded = f" {keys} "
    return any(f" {phrase} " in padded for phrase in wanted)


@cache
def english(*roles: str) -> Phrases:
    """The phrases that english.yaml lists under any of these."""
    return phrases(phrase for role in roles for phrase in _english()[role])


@cache
def _english() -> dict[str, list[str]]:
    lists: dict[str, list[str]] = yaml.load(Path(__file__).with_name("english.yaml").read_bytes(), yaml.CSafeLoader)
    return lists


def tokenise(text: str, units: Phrases, symbols: Mapping[str, float], nouns: Phrases = frozenset()) -> list[Token]:
    """With each unit, symbol, operator and spelled-out number as one token."""
    roles = ("equals", "multiplied", "divided", "against", "concluding", "negations", "bounds")
    known = units.union(symbols, english(*roles))
    vocabulary = units | nouns
    tokens = [_respelled(token, text[token.start : token.end].lower(), vocabulary) for token in scan(text)]
    return list(_with_number_words(list(_merged(tokens, known, symbols)), units))


def _respelled(token: Token, written: str, vocabulary: Phrases) -> Token:
    meant = _misspellings(vocabulary).get(written) if token.key not in vocabulary else None
    return replace(token, key=meant) if meant else token


@lru_cache(maxsize=64)
def _misspellings(vocabulary: Phrases) -> dict[str, str]:
    """The question's words and number words with two letters swapped or an inner letter dropped."""
    slips = {}
    for key in sorted(vocabulary | _NUMBERS.keys()):
        for word in (form for form in (key, key + "s") if len(form) >= 5 and form.isalpha()):
            for at in range(1, len(word) - 1):
                slips[word[:at] + word[at + 1 :]] = slips[word[:at] + word[at + 1] + word[at] + word[at + 2 :]] = key
    return {slip: key for slip, key in slips.items() if slip not in english("small") and slip not in _NUMBERS}


def _merged(tokens: Sequence[Token], known: Phrases, symbols: Mapping[str, float]) -> Iterator[Token]:
    starts = {phrase.partition(" ")[0] for phrase in known}
    at = 0
    while at < len(tokens):
        first = tokens[at]
        runs = (tokens[at : at + length] for length in (4, 3, 2)) if first.key in starts else ()
        run = next((run for run in runs if keys_of(run) in known), [first])
        key = keys_of(run)
        is_symbol = key in symbols and (len(run) > 1 or not first.plural)
        kind = "symbol" if is_symbol else "word" if len(run) > 1 else first.kind
        yield Token(kind, key, first.start, run[-1].end, symbols[key] if is_symbol else first.value, run[-1].plural)
        at += len(run)


def _with_number_words(tokens: Sequence[Token], units: Phrases) -> Iterator[Token]:
    at = 0
    while at < len(tokens):
        token = tokens[at]
        before = tokens[at - 1].key if at else ""
        after = tokens[at + 1].key if at + 1 < len(tokens) else ""
        value, length = _spelled([token.key for token in tokens[at : at + 12]])
        is_pronoun = token.key == "one" and before in english("pointing") and after not in units
        is_done_to_each = after == "each" and (before.endswith("ed") or before in ("read", "only"))
        is_conjunction = before == "at" or (after in english("once_as_conjunction") and not is_done_to_each)
        if skipped := _as_many_times(tokens, at):
            at += skipped
            yield replace(tokens[at], start=token.start)
            yield Token("word", "time", tokens[at].end, tokens[at].end, plural=True)
        elif token.key in _TIMES and not is_conjunction:
            yield Token("number", token.key, token.start, token.end, _TIMES[token.key])
            yield Token("word", "time", token.end, token.end, plural=True)
        elif length and not is_pronoun:
            length += 3 * (keys_of(tokens[at + length : at + length + 3]) == f"( {value:g} )")  # "sixteen (16)"
            yield Token("number", token.key, token.start, tokens[at + length - 1].end, value)
            at += length - 1
        elif token.key == "single" and before == "a" and after != "precision":
            yield Token("number", token.key, token.start, token.end, 1)
        else:
            yield token
        at += 1


def _as_many_times(tokens: Sequence[Token], at: int) -> int:
    """How far off the symbol is, if "as many times as the width" begins here and nothing scales it."""
    if tokens[at].key != "as" or keys_of(tokens[at : at + 5]) != "as many time as the" or at + 5 >= len(tokens):
        return 0
    is_scaled = at > 0 and tokens[at - 1].key in {*_TIMES, *_FRACTIONS, "time", "x"}
    return 5 if tokens[at + 5].kind == "symbol" and not is_scaled else 0


def _spelled(words: Sequence[str]) -> tuple[float, int]:
    """The number that the first words spell, and how many words that takes."""
    total, group, length = 0.0, 0.0, 0
    for at, word in enumerate(words):
        has_room = not length or (words[length - 1] in _SCALES) or (words[length - 1] in _TENS and word in _SMALL)
        if word in _NUMBERS and has_room:
            group += _NUMBERS[word]
        elif word == "hundred":
            group = (group or 1) * 100
        elif word in _SCALES:
            total, group = total + (group or 1) * _SCALES[word], 0
        elif word in _FRACTIONS and (length or word != "fourth"):
            return (total + group or 1) / _FRACTIONS[word], at + 1
        elif word == "and" and length == at > 0 and words[at - 1] in _SCALES:
            continue
        else:
            break
        length = at + 1
    return total + group, length
