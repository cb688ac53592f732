"""Bytes in, and text that stays text out."""

import re

_CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def harmless(text: str) -> str:
    """Spells out the characters that could steer a terminal or reorder a line."""
    return _CONTROL.sub(lambda match: ascii(match[0])[1:-1], text)


def decoded(data: bytes) -> str | None:
    """A file as a person saved it, with plain line ends and no byte-order mark. None if it is not text."""
    from charset_normalizer import from_bytes

    best = from_bytes(data, cp_isolation=["ascii", "utf_8", "utf_16", "cp1252", "latin_1"], threshold=1.0).best()
    return None if best is None else re.sub("\r\n?", "\n", str(best).removeprefix("\ufeff"))
