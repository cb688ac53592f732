"""Takes LaTeX, Markdown and typography off a text, so that the same answer reads the same from every format."""

import re
import unicodedata
from functools import cache
from typing import Any

from grader.answers.records import PICTURE

_LATEX_BODY = re.compile(r"\\(?:documentclass|begin|item|section|subsection|paragraph|textbf|textit|emph|noindent)\b")
_MATH = re.compile(
    r"\$\$[^$]{1,1000}\$\$ | \$(?!\s)[^$\n]{1,500}\$ | \\\([^\n]{1,500}?\\\) | \\\[.{1,1000}?\\\]"
    r"| \\[dt]?frac(?:\{[^{}\n]{0,60}\}){2} | \\(?:times|cdot|approx|div)\b",
    re.VERBOSE | re.DOTALL,
)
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
    | {"∶": ":", "。": ". ", "、": ". ", "≠": " is not ", "≤": "<", "≥": ">", "\t": " "}
)
_REWRITES = tuple(
    (re.compile(pattern, re.MULTILINE), replacement)
    for pattern, replacement in (
        (r"!\[[^\]\n]{0,200}\]\([^)\n]{0,500}\)|<img\b[^<>]{0,500}>", PICTURE),
        (r"\x1b\[[\d;]{0,20}m", ""),  # a terminal's colours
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


def plain(text: str) -> str:
    # Normalising alone would turn 16² into 162, and ① into 1.
    text = re.sub("[⁰¹²³⁴-⁹]+", r"^\g<0>", text)
    text = re.sub("[①-⑨]", r"(\g<0>)", text)
    text = unicodedata.normalize("NFKC", text.translate(_SIGNS)).translate(_SIGNS)
    for pattern, replacement in _REWRITES:
        text = pattern.sub(replacement, text)
    return _BROKEN_WORD.sub(_mended, text).strip("\n")


def _mended(broken: re.Match[str]) -> str:
    return broken[1] + "-" * (broken[1].lower() in _HYPHENATED)


def has_latex(text: str) -> bool:
    return bool(_LATEX_BODY.search(text)) or any(re.search(r"[\\{]", math) for math in _MATH.findall(text))


def without_latex(text: str) -> str:
    convert = _converter().latex_to_text
    if not _LATEX_BODY.search(text):
        return _MATH.sub(lambda math: str(convert(math[0])).strip(), text)
    # Only a whole document has a preamble and comments. In a fragment, 50% is a percentage.
    _, begins, body = text.rpartition(r"\begin{document}")
    body = body.partition(r"\end{document}")[0] if begins else re.sub(r"(?<=\d)%", r"\\%", body)
    return str(convert(body))


@cache
def _converter() -> Any:
    from pylatexenc import latex2text, latexwalker, macrospec

    class Converter(latex2text.LatexNodes2Text):  # type: ignore[misc]
        def latex_to_text(self, latex: str) -> str:
            # The library drops braces, which would leave 2^{n+1} and M_{i,15} as other sums and lists.
            latex = re.sub(r"\^\{([^{}]{3,40})\}", r"^(\1)", re.sub(r"_\{([^{}]{1,40})\}", r"[\1]", latex))
            return str(super().latex_to_text(latex, latex_context=syntax))

    def fraction(node: Any, l2tobj: Any) -> str:
        return quotient(*(l2tobj.nodelist_to_text([term]) for term in node.nodeargd.argnlist))

    def numbered(node: Any, l2tobj: Any) -> str:
        first, *items = re.split(r"\n  \* ", l2tobj.nodelist_to_text(node.nodelist))
        return first + "".join(f"\n{number}. " + item.replace("\n", "\n  ") for number, item in enumerate(items, 1))

    fractions, headings = (
        ("frac", "dfrac", "tfrac", "nicefrac"),
        ("section", "subsection", "subsubsection", "paragraph"),
    )
    wrappers = ("texttt", "boxed", "fbox", "mbox", "operatorname", "sout", "st", "textsuperscript")
    syntax, meaning = latexwalker.get_default_latex_context_db(), latex2text.get_default_latex_context_db()
    arguments = dict.fromkeys(fractions, "{{") | dict.fromkeys(headings, "*[{") | dict.fromkeys(wrappers, "{")
    arguments |= {"hypertarget": "{{", "textcolor": "{{", "def": "{{"}
    syntax.add_context_category("own", [macrospec.MacroSpec(*pair) for pair in arguments.items()], prepend=True)
    texts = dict.fromkeys(fractions, fraction) | dict.fromkeys(headings, "\n\n%(3)s\n") | dict.fromkeys(wrappers, "%s")
    texts |= {"textsuperscript": "^%s", "hypertarget": "%(2)s", "textcolor": "%(2)s", "def": "", "st": ""}
    texts |= {"includegraphics": PICTURE, "sout": "", "maketitle": "", "colon": ":", "question": "\n- "}
    macros = [latex2text.MacroTextSpec(name, simplify_repl=text) for name, text in texts.items()]
    lists = [latex2text.EnvironmentTextSpec("enumerate", simplify_repl=numbered)]
    meaning.add_context_category("own", macros, lists, [latex2text.SpecialsTextSpec("&", " | ")], prepend=True)
    return Converter(meaning, strict_latex_spaces={"between-macro-and-chars": False, "between-latex-constructs": True})


def quotient(top: str, bottom: str) -> str:
    """A built-up fraction on one line."""
    terms = (term.strip() for term in (top, bottom))
    return "/".join(f"({term})" if re.search(r"[-+*/x×·⋅]\s*[\w(]", term) and term[1:] else term for term in terms)
