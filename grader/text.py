"""Turns files into text, and makes text safe to print."""

import math
import re

_ENCODINGS = ["utf_8", "utf_16", "cp1252", "latin_1"]
_CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def escape_control_characters(text: str) -> str:
    """Spells out the characters that could steer a terminal or reorder a line."""
    return _CONTROL.sub(lambda match: ascii(match[0])[1:-1], text)


def encoding_of(data: bytes) -> str | None:
    """Returns the first of the usual encodings that fits."""
    if data.isascii():  # as most files are, and the library is slow to import
        return "utf_8"
    from charset_normalizer import from_bytes

    # A sample of one byte leaves nothing to rank by. Ranking by how the text looks takes some UTF-8 for cp1252.
    fit = from_bytes(
        data, steps=1, chunk_size=1, threshold=math.inf, cp_isolation=_ENCODINGS, preemptive_behaviour=False
    ).best()
    return fit.encoding if fit else None


def decoded(data: bytes) -> str | None:
    """Returns a file's text, with plain line ends and no byte-order mark, or None if it is not text."""
    encoding = encoding_of(data)
    return re.sub("\r\n?", "\n", data.decode(encoding, "replace").removeprefix("\ufeff")) if encoding else None
