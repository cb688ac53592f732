"""Turns an HTML page into the text that a browser would show."""

import re
from html.parser import HTMLParser

from grader.answers.records import PICTURE, Document
from grader.text import decoded

# The styles and the attribute that keep text from being seen.
HIDING = (
    r"display\s*:\s*none|visibility\s*:\s*hidden|(?:font-size|opacity)\s*:\s*0(?![.\d])|\shidden(?=[\s>=])"
    r"|(?<![\w-])color\s*[:=]\s*[\"']?(?:white|transparent|#fff(?:fff)?\b|rgb\(255, ?255, ?255\))"
)
_UNSEEN, _RAISED = re.compile(rf"{HIDING}|line-through", re.I), re.compile(r"vertical-align\s*:\s*super", re.I)
_NEVER_SHOWN = {"head", "title", "script", "style", "template", "noscript", "del", "s", "strike"}
_VOID = {"area", "base", "br", "col", "embed", "hr", "img", "input", "link", "meta", "source", "track", "wbr"}
_BLOCKS = {"p", "div", "li", "tr", "br", "hr", "pre", "dt", "dd", "section", *(f"h{level}" for level in range(1, 7))}
_RULE = re.compile(r"([^{}]{1,500})\{([^{}]{0,2000})\}")


def is_html(text: str) -> bool:
    """Returns whether the text is a page, and not Markdown with a tag or two in it."""
    return bool(
        re.match(r"\s*(?:<\?xml|<!doctype html|<(?:html|head|body|style|ol|p|div|h\d)\b.*>\s*$)", text, re.I | re.S)
    )


def read_html(name: str, data: bytes) -> Document:
    """Returns the page's text, with its lists numbered and its hidden text left out."""
    source = decoded(data) or ""
    sheets = " ".join(re.findall(r"<style\b[^>]*>(.*?)</style>", source, re.IGNORECASE | re.DOTALL))
    rules = [
        (selector.strip(), style) for selectors, style in _RULE.findall(sheets) for selector in selectors.split(",")
    ]
    page = _Page(*({name for name, style in rules if pattern.search(style)} for pattern in (_UNSEEN, _RAISED)))
    page.feed(source)
    page.close()
    text = re.sub(r" *\n *", "\n", "".join(page.pieces))
    return Document(name, re.sub(r"(?m)^(\w{1,2}[.)]|-)\n++(?!\w{1,2}[.)]\s)", r"\1 ", text))


class _Page(HTMLParser):
    """Collects the visible text. Of a style sheet it follows only the selectors that name one tag, class or id."""

    def __init__(self, hidden_selectors: set[str], raised_selectors: set[str]) -> None:
        super().__init__()
        self.hidden_selectors, self.raised_selectors = hidden_selectors, raised_selectors
        self.pieces: list[str] = []
        self.open: list[tuple[str, bool]] = []  # each tag, and whether it is hidden
        self.lists: list[tuple[str, int]] = []  # each list's type, and its next number

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        given = {name: value or "" for name, value in attrs}
        names = ["", f"#{given.get('id')}", *(f".{name}" for name in given.get("class", "").split())]
        selectors = {prefix + name for prefix in ("", tag) for name in names}
        if self.open and (self.open[-1][0], tag) in (("p", "p"), ("li", "li"), ("head", "body")):
            self.open.pop()  # its end tag may be left out
        is_hidden = tag in _NEVER_SHOWN or bool(selectors & self.hidden_selectors) or self._is_hidden()
        is_hidden |= bool(_UNSEEN.search(self.get_starttag_text() or ""))
        is_raised = tag == "sup" or selectors & self.raised_selectors or _RAISED.search(given.get("style", ""))
        if tag not in _VOID:
            self.open.append((tag, is_hidden))
        if tag in ("ol", "ul"):
            start = given.get("start", "")
            self.lists.append((given.get("type", "1") if tag == "ol" else "-", int(start) if start.isdecimal() else 1))
        if not is_hidden:
            self.pieces += ["\n" * (tag in _BLOCKS), self._marker() if tag == "li" else ""]
            self.pieces.append("^" if is_raised else {"img": PICTURE, "td": " | "}.get(tag, ""))

    def handle_endtag(self, tag: str) -> None:
        if any(name == tag for name, _ in self.open):
            while self.open.pop()[0] != tag:
                pass
            self.lists = self.lists[:-1] if tag in ("ol", "ul") else self.lists
            self.pieces.append("\n" * (tag in _BLOCKS))

    def handle_data(self, data: str) -> None:
        if not self._is_hidden():
            is_preformatted = any(tag == "pre" for tag, _ in self.open)
            self.pieces.append((data if is_preformatted else re.sub(r"\s+", " ", data)).replace("¶", ""))

    def _is_hidden(self) -> bool:
        return bool(self.open) and self.open[-1][1]

    def _marker(self) -> str:
        kind, number = self.lists.pop() if self.lists else ("-", 1)
        self.lists.append((kind, number + 1))
        return "- " if kind == "-" else f"{chr(ord('a') + (number - 1) % 26)}) " if kind in "aA" else f"{number}. "
