"""The manual's links lead somewhere, and it lists every page, option and code of a finding."""

import re
from urllib.parse import urlsplit

import pytest
import typer.main
from markdown_it import MarkdownIt
from support import ROOT

from grader.cli.app import app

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


@pytest.mark.parametrize("page", [README, ROOT / "CHANGELOG.md", *PAGES], ids=lambda page: page.name)
def test_every_link_resolves(page):
    links = relative_links(page)
    assert [link for link in links if not link[0].exists() or (link[1] and link[1] not in anchors(link[0]))] == []


def test_the_readme_lists_every_page():
    assert {page.resolve() for page in PAGES} <= {target for target, _ in relative_links(README)}


def test_the_pages_that_the_code_names_exist():
    files = [
        path
        for pattern in ("grader/**/*.py", "rubrics/**/*.yaml", "templates/**/*.yaml")
        for path in ROOT.glob(pattern)
    ]
    named = {page for path in files for page in re.findall(r"\bdocs/[\w-]+\.md", path.read_text())}
    assert named and [page for page in named if not (ROOT / page).exists()] == []


def test_every_command_and_option_is_listed():
    commands = typer.main.get_command(app).commands
    options = {name for command in commands.values() for each in command.params for name in each.opts if name[0] == "-"}
    listed = set(re.findall(r"[\w-]+", " ".join(re.findall(r"`([^`\n]+)`", (ROOT / "docs/commands.md").read_text()))))
    assert "--rubric" in options and {*commands, *options} - listed == set()


def test_every_code_of_a_finding_is_listed():
    wording = "".join(path.read_text() for path in (ROOT / "templates/findings").glob("*.yaml"))
    codes = set(re.findall(r"^  code: ([\w-]+)$", wording, re.MULTILINE))
    table = (ROOT / "docs/graded-folder.md").read_text().split("The codes of findings")[1]
    assert "race" in codes and codes - set(re.findall(r"`([\w-]+)`", table)) == set()
