"""Fills in the sentences of templates/findings/. A key is "FILE.ENTRY", such as "hazards.race"."""

from functools import cache
from typing import Any

import jinja2
import yaml

from grader.notebook_cells import shown_name
from grader.paths import TEMPLATES
from grader.records import Place
from grader.result import Finding, Severity
from grader.template_cache import template_cache


def sentence(key: str, **facts: object) -> str:
    """Returns the text of an entry that is a single template, with these facts filled in."""
    return _fill(key, facts)


def finding(key: str, severity: Severity, place: Place | None = None, detail: str = "", **facts: object) -> Finding:
    """Returns the finding for an entry that has a `code`, a `title`, a `message` and perhaps a `hint`."""
    return Finding(
        code=_text(f"{key}/code"),
        severity=severity,
        message=_fill(f"{key}/message", facts),
        file=place.file if place else None,
        line=place.line if place else None,
        title=_fill(f"{key}/title", facts),
        hint=_fill(f"{key}/hint", facts),
        detail=detail,
    )


def _text(name: str) -> str:
    """Returns the template of a key or, as "KEY/title", of one of its fields."""
    key, _, field = name.partition("/")
    file, _, entry = key.partition(".")
    found = _entries(file)[entry]
    return str(({"hint": ""} | found)[field] if field else found)


@cache
def _entries(file: str) -> Any:
    return yaml.load((TEMPLATES / "findings" / f"{file}.yaml").read_bytes(), yaml.CSafeLoader)


def _fill(name: str, facts: dict[str, object]) -> str:
    if "{" in (text := _text(name)):
        text = _environment().get_template(name).render(facts)
    return " ".join(text.split())


@cache
def _environment() -> jinja2.Environment:
    """Returns Jinja's settings. They give plain text, which pages escape."""
    environment = jinja2.Environment(
        loader=jinja2.FunctionLoader(_text),
        undefined=jinja2.StrictUndefined,
        cache_size=-1,
        bytecode_cache=template_cache("wording"),
    )
    environment.filters |= {
        "number": lambda value: f"{round(value, 2):g}",
        "figures": lambda value: f"{float(f'{value:.3g}'):,g}",
        "counted": lambda count, noun: f"{count:,} {noun}{'' if count == 1 else 's'}",
        "source": shown_name,
        "by": lambda sizes: " x ".join(map(str, sizes)),
    }
    return environment
