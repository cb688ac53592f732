"""Fills in the templates of templates/pages/ and templates/web/. Jinja is imported only when a page is drawn."""

import shlex
from base64 import b64encode
from functools import cache
from hashlib import sha256
from typing import TYPE_CHECKING
from urllib.parse import quote

from markupsafe import Markup
from msgspec import Struct

from grader.notebook_cells import cell_at, shown_name
from grader.paths import TEMPLATES
from grader.reports import phrases
from grader.reports.step_links import step_link
from grader.text import escape_control_characters

if TYPE_CHECKING:
    from jinja2 import Environment

PAGES = TEMPLATES / "pages"


class InlineAsset(Struct, frozen=True):
    """A style sheet or script of ours, and the digest by which the page's security policy allows it and no other."""

    text: Markup
    digest: Markup


def render(template: str, **values: object) -> str:
    """Returns the filled template. Every value is escaped, unless it is `Markup`."""
    return escape_control_characters(_environment().get_template(template).render(values))


def compile_pages() -> None:
    """Compiles the reports' templates into the cache folder, from which every other process can take them."""
    for path in PAGES.glob("*.html"):
        _environment().get_template(path.name)


@cache
def inline(*names: str) -> InlineAsset:
    """Returns the named files of templates/pages/, joined, for a page to hold within itself."""
    text = "".join((PAGES / name).read_text(encoding="utf-8") for name in names)
    return InlineAsset(Markup(text), Markup(f"'sha256-{b64encode(sha256(text.encode()).digest()).decode()}'"))


@cache
def _environment() -> "Environment":
    import jinja2

    from grader.template_cache import template_cache

    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader([PAGES, TEMPLATES / "web"]),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
        bytecode_cache=template_cache("page"),
    )
    environment.filters |= {
        "points": phrases.points,
        "figures": phrases.figures,
        "counted": phrases.counted,
        "clipped": phrases.clipped,
        "joined": phrases.joined,
        "capitalised": phrases.capitalised,
        "for_staff": phrases.for_staff,
        "step_link": step_link,
        "source": shown_name,
        "cell": cell_at,
        "shell": shlex.quote,
        "heading": lambda finding: phrases.capitalised(phrases.title_of(finding)),
        "percent": lambda part, whole: f"{100 * part / whole if whole else 0:.4g}%",
        "by": lambda sizes: " × ".join(map(str, sizes)),
        "link": lambda path: quote(path, errors="replace"),
    }
    return environment
