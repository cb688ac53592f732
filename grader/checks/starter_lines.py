"""Finds the lines of an upload that came with the starter, so that a printed report can leave them out."""

from collections.abc import Mapping
from difflib import SequenceMatcher

LineRanges = tuple[tuple[int, int], ...]  # the first and last line of each
MOST_LINES = 2000  # comparing is quadratic at worst, and no report lists more of a file


def starter_lines(sources: Mapping[str, str], starter: Mapping[str, str]) -> dict[str, LineRanges]:
    """Returns, for each source that the starter also has, the runs of lines that differ from it only by indentation."""
    return {name: _shared_lines(text, starter[name]) for name, text in sources.items() if name in starter}


def _shared_lines(text: str, original: str) -> LineRanges:
    theirs, ours = ([line.strip() for line in whole.split("\n")[:MOST_LINES]] for whole in (text, original))
    blocks = SequenceMatcher(None, ours, theirs).get_matching_blocks()
    return tuple((block.b + 1, block.b + block.size) for block in blocks if block.size)
