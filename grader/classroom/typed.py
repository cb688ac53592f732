"""Reads numbers and names as people type them."""

import re
from collections.abc import Collection
from difflib import get_close_matches

NUMBER = r"[-+]?(?:\d+(?:\.\d+|,\d\d?)?|\.\d+)"
_MOST_CHOICES_LISTED = 12


def parse_number(text: str) -> float | None:
    """Returns the number, which may have a decimal point or a decimal comma, or None if it is not one."""
    return float(text.replace(",", ".")) if re.fullmatch(rf"{NUMBER}|[-+]?\d+\.", text) else None


def match_name(typed: str, known: Collection[str]) -> str | None:
    """Returns the known name that was typed, whatever its letter case, or None."""
    if typed in known:
        return typed
    alike = [name for name in known if name.casefold() == typed.strip().casefold()]
    return alike[0] if len(alike) == 1 else None


def unknown_name_message(kind: str, typed: str, known: Collection[str]) -> str:
    """Returns a message that there is no such name, with the nearest one or a short list to choose from."""
    message = f'there is no {kind} "{typed}".'
    if near := get_close_matches(typed, list(known), 1):
        return f"{message} Did you mean {near[0]}?"
    return f"{message} Choose from: {', '.join(known)}." if 0 < len(known) <= _MOST_CHOICES_LISTED else message
