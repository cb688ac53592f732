"""Turns LaTeX into text, whether it is a whole document or a formula in some other text."""

import re
from functools import cache
from typing import Any

from grader.answers.records import PICTURE

_LATEX_BODY = re.compile(r"\\(?:documentclass|begin|item|section|subsection|paragraph|textbf|textit|emph|noindent)\b")
_MATH = re.compile(
    r"\$\$[^$]{1,1000}\$\$ | \$(?!\s)[^$\n]{1,500}\$ | \\\([^\n]{1,500}?\\\) | \\\[.{1,1000}?\\\]"
    r"| \\[dt]?frac(?:\{[^{}\n]{0,60}\}){2} | \\(?:times|cdot|approx|div)\b",
    re.VERBOSE | re.DOTALL,
)
_FALSE_BRANCH = re.compile(
    r"\\if(?:false|0)\b.*?(?:\\else\b|\\fi\b|\Z)|\\begin\{comment\}.*?\\end\{comment\}", re.DOTALL
)
_WHITE = re.compile(r"\\color\{white\}.*?(?=\}|\\color\b|\\end\b|\Z)", re.DOTALL)
_SWALLOWING_MACRO = re.compile(r"\\(?:(?:re)?newcommand\{?(\\[a-zA-Z]+)\}?\[1\]|def(\\[a-zA-Z]+)#1)\s*\{[^#{}]*\}")


def has_latex(text: str) -> bool:
    """Returns whether the text has LaTeX commands or formulas."""
    return bool(_LATEX_BODY.search(text)) or any(re.search(r"[\\{]", math) for math in _MATH.findall(text))


def without_latex(text: str) -> str:
    """Returns the text that the LaTeX would print. Comments, phantoms and white text are left out."""
    for names in _SWALLOWING_MACRO.findall(text):
        text = re.sub(re.escape("".join(names)) + r"(?=\s*\{)", r"\\phantom", text)
    convert = _converter().latex_to_text
    if not _LATEX_BODY.search(text):
        return _MATH.sub(lambda math: str(convert(math[0])).strip(), text)
    # Only a whole document has a preamble and comments. In a fragment, 50% is a percentage.
    _, begins, body = text.rpartition(r"\begin{document}")
    body = body.partition(r"\end{document}")[0] if begins else re.sub(r"(?<=\d)%", r"\\%", body)
    return str(convert(_WHITE.sub("", _FALSE_BRANCH.sub("", body))))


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

    def coloured(node: Any, l2tobj: Any) -> str:
        colour, text = (l2tobj.nodelist_to_text([argument]) for argument in node.nodeargd.argnlist)
        return "" if colour.strip().lower() == "white" else str(text)

    def numbered(node: Any, l2tobj: Any) -> str:
        first, *items = re.split(r"\n  \* ", l2tobj.nodelist_to_text(node.nodelist))
        return first + "".join(f"\n{number}. " + item.replace("\n", "\n  ") for number, item in enumerate(items, 1))

    fractions, headings = (
        ("frac", "dfrac", "tfrac", "nicefrac"),
        ("section", "subsection", "subsubsection", "paragraph"),
    )
    unseen = ("sout", "st", "phantom", "hphantom", "vphantom", "invisible")
    wrappers = ("texttt", "boxed", "fbox", "mbox", "operatorname", "textsuperscript", *unseen)
    syntax, meaning = latexwalker.get_default_latex_context_db(), latex2text.get_default_latex_context_db()
    arguments = dict.fromkeys(fractions, "{{") | dict.fromkeys(headings, "*[{") | dict.fromkeys(wrappers, "{")
    arguments |= {"hypertarget": "{{", "textcolor": "{{", "def": "{{"}
    syntax.add_context_category("own", [macrospec.MacroSpec(*pair) for pair in arguments.items()], prepend=True)
    texts = dict.fromkeys(fractions, fraction) | dict.fromkeys(headings, "\n\n%(3)s\n") | dict.fromkeys(wrappers, "%s")
    texts |= {"textsuperscript": "^%s", "hypertarget": "%(2)s", "textcolor": coloured, "def": ""}
    texts |= {"includegraphics": PICTURE, "maketitle": "", "colon": ":", "question": "\n- "}
    texts |= dict.fromkeys(unseen, "")
    macros = [latex2text.MacroTextSpec(name, simplify_repl=text) for name, text in texts.items()]
    lists = [latex2text.EnvironmentTextSpec("enumerate", simplify_repl=numbered)]
    meaning.add_context_category("own", macros, lists, [latex2text.SpecialsTextSpec("&", " | ")], prepend=True)
    return Converter(meaning, strict_latex_spaces={"between-macro-and-chars": False, "between-latex-constructs": True})


def quotient(top: str, bottom: str) -> str:
    """Returns a built-up fraction on one line."""
    terms = (term.strip() for term in (top, bottom))
    return "/".join(f"({term})" if re.search(r"[-+*/x×·⋅]\s*[\w(]", term) and term[1:] else term for term in terms)
