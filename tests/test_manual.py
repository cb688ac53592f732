"""The manual's links lead somewhere, and the README lists every page."""

from urllib.parse import urlsplit

import pytest
from markdown_it import MarkdownIt
from support import ROOT

README = ROOT / "README.md"
PAGES = sorted((ROOT / "docs").glob("*.md"))


def parsed(page):
    return MarkdownIt().enable("table").parse(page.read_text())


def relative_links(page):
    """The file and the anchor of each link or picture that stays in the repository."""
    inline = [child for token in parsed(page) for child in token.children or ()]
    urls = [urlsplit(url) for token in inline if (url := token.attrGet("href") or token.attrGet("src"))]
    return [((page.parent / url.path).resolve() if url.path else page, url.fragment) for url in urls if not url.scheme]


def anchors(page):
    """The anchors that GitHub gives the headings."""
    tokens = parsed(page)
    headings = [tokens[index + 1].content for index, token in enumerate(tokens) if token.type == "heading_open"]
    return {"".join(c for c in text.lower() if c.isalnum() or c in " -_").replace(" ", "-") for text in headings}


@pytest.mark.parametrize("page", [README, *PAGES], ids=lambda page: page.name)
def test_every_link_resolves(page):
    links = relative_links(page)
    assert [link for link in links if not link[0].exists() or (link[1] and link[1] not in anchors(link[0]))] == []


def test_the_readme_lists_every_page():
    assert {page.resolve() for page in PAGES} <= {target for target, _ in relative_links(README)}
