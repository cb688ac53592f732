"""Takes Markdown and typography off a text, so that the same answer reads the same from every format."""

import re
import unicodedata

from grader.answers.reading.html import HIDING
from grader.answers.records import PICTURE

_BROKEN_WORD = re.compile(r"\b([A-Za-z]{2,20})-\n {0,12}(?=[a-z]{2})")
# These keep their hyphen at the end of a line.
_HYPHENATED = frozenset(
    {"floating", "multiply", "off", "on", "per", "non", "memory", "single", "to", "one"}
    | {"twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety"}
)
_SIGNS = str.maketrans(
    dict.fromkeys("‐‑‒–—−―•●◦▪■·\uf0b7\uf0a7", "-")
    | dict.fromkeys("×✕⨯", "x")
    | dict.fromkeys("·⋅∗∙", "*")
    | dict.fromkeys("÷⁄∕", "/")
    | dict.fromkeys("→⇒⟹⟶➔∴\uf0e0\uf0e8", "->")
    | dict.fromkeys("‘’", "'")
    | dict.fromkeys("“”", '"')
    | dict.fromkeys("≈≃≅", "=")
    | dict.fromkeys("\u200b\u200c\u200d\ufeff\xad\0\x1a", "")
    | dict.fromkeys("\v\f\x85\u2028\u2029", "\n")
    | {"【": "[", "】": "] ", "∶": ":", "。": ". ", "、": ". ", "≠": " is not ", "≤": "<", "≥": ">", "\t": " "}
)
_REWRITES = tuple(
    (re.compile(pattern, re.MULTILINE), replacement)
    for pattern, replacement in (
        (r"!\[[^\]\n]{0,200}\]\([^)\n]{0,500}\)|<img\b[^<>]{0,500}>", PICTURE),
        (r"\x1b\[[\d;]{0,20}m", ""),  # a terminal's colours
        (r"<!--[\s\S]{0,2000}?-->|<(del|s|strike)>[^<>]{0,500}</\1>", ""),
        (rf"<(\w+)(?=[^<>]{{0,200}}(?:{HIDING}))[^<>]{{0,300}}>[\s\S]{{0,2000}}?</\1>", ""),
        (r"&nbsp;", " "),
        (r"~~[^~\n]{1,200}~~", ""),  # struck out
        (r"<sup>([^<\n]{1,20})</sup>|\^(\w{1,4})\^", r"^\1\2"),
        (r"</(?:p|li|h\d|div|tr)>|<br ?/?>", "\n"),
        (r"</?(?:p|li|h\d|div|tr|td|table|[ou]l|html|body|span|sub|strong|em|b|i|u|code|pre)\b[^<>\n]{0,200}>", ""),
        (r"(?<![\w*)])(\*{1,3}|_{1,2})(?=[^\s*_])([^\n]{0,200}?[^\s*_])\1(?![\w*(])", r"\2"),  # emphasis
        (r"^#{1,6} +(\w)$", r"\1."),
        (r"^ {0,3}(?:#{1,6} +|> ?|```.{0,20})|`", ""),
        (r"\\([*_#.()\[\]<>|-])", r"\1"),
        (r"^[-=_*|: ]{3,}$", ""),  # a rule
        (r"(?<=[a-z)]) ?\.{5,} ?(?=\w)", ": "),  # a leader
        (r"^ {0,3}\| | \|$| {1,200}$", ""),
        (r"^ {0,200}[Pp]age \d{1,3}(?: ?(?:of|/) ?\d{1,3})?$\n?", ""),
        (r"(?<=\S) {2,}", " "),
        (r"\n{3,}", "\n\n"),
    )
)


def plain_text(text: str) -> str:
    """Returns the text with one spelling for each sign, and without markup or what markup hides."""
    # Normalising alone would turn 16² into 162, and ① into 1.
    text = re.sub("[⁰¹²³⁴-⁹]+", r"^\g<0>", text)
    text = re.sub("[①-⑨]", r"(\g<0>)", text)
    text = unicodedata.normalize("NFKC", text.translate(_SIGNS)).translate(_SIGNS)
    for pattern, replacement in _REWRITES:
        text = pattern.sub(replacement, text)
    return _BROKEN_WORD.sub(_rejoined, text).strip("\n")


def _rejoined(broken: re.Match[str]) -> str:
    return broken[1] + "-" * (broken[1].lower() in _HYPHENATED)
